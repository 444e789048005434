#pragma once

#include <string>

#include "answer/describer.h"

namespace fundqa {

// Restates what was computed, with figures that all come from the result. The describer must have evidence.
std::string plan_sentence(const Describer& describer);

// A heading for the result as a table or a chart. The describer must have evidence.
std::string plan_title(const Describer& describer);

// What the plan computes, without its result.
std::string plan_summary(const Describer& describer);

// For written SQL, of which only the names of the columns are known.
std::string rows_sentence(const Rows& rows, const Phrasebook& book);

}  // namespace fundqa
