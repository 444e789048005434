#pragma once

#include <string>
#include <vector>

#include "answer/answer.h"

namespace fundqa {

enum class Glyphs { ascii, blocks };

// An answer as lines for a terminal: the sentence; the rows aligned, with bars for a ranking or a sparkline
// for a trend; then what was assumed, or why there is no answer.
std::vector<std::string> display(const Answer& answer, Glyphs glyphs);

}  // namespace fundqa
