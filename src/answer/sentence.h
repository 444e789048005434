#pragma once

#include <string>

#include "answer/describer.h"

namespace fundqa {

// Restates what was computed, with figures that all come from the result.
std::string plan_sentence(const CheckedPlan& checked, const Evidence& evidence, const Phrasebook& book,
                          Catalog& catalog);

// The words for a plan, followed by those for its order and limit.
std::string with_order(std::string text, const Describer& describer, const CheckedPlan& checked,
                       const Phrasebook& book);

// For written SQL, of which only the names of the columns are known.
std::string rows_sentence(const Rows& rows, const Phrasebook& book);

}  // namespace fundqa
