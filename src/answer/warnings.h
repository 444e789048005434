#pragma once

#include <string>
#include <vector>

#include "answer/evidence.h"
#include "check/phrasebook.h"

namespace fundqa {

// What a reader should know before relying on the figures.
struct Warnings {
  std::vector<std::string> all;
  std::vector<std::string> caveats;  // those that change what a figure means, and that the sentence must add
};

// Their cost does not grow with the table.
Warnings warnings_for(const CheckedPlan& checked, const Evidence& evidence, const Execution& execution);

std::string truncation_warning(const Rows& rows, const Phrasebook& book);

}  // namespace fundqa
