#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace fundqa {

// A text broken between words, into lines of so many characters at most unless one word is longer.
std::vector<std::string> wrapped(const std::string& text, std::size_t width);

}  // namespace fundqa
