#pragma once

#include <string>

#include "base/text.h"

namespace fundqa {

// A list of data/prompts/words.txt.
const WordList& listed_words(const std::string& name);

}  // namespace fundqa
