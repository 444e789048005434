#pragma once

#include <string>
#include <vector>

#include "answer/answer.h"

namespace fundqa {

enum class Glyphs { ascii, blocks };

// An answer as a screenful for a terminal: the sentence, or else a titled table with bars for a ranking or a
// sparkline for a trend; then what was assumed, or why there is no answer; then what to ask next.
std::vector<std::string> display(const Answer& answer, Glyphs glyphs);

}  // namespace fundqa
