#pragma once

#include <map>
#include <string_view>

namespace fundqa {

// The files of data/, built into the library, by path: "lexicon/en.txt".
const std::map<std::string_view, std::string_view>& resources();

}  // namespace fundqa
