#pragma once

#include <optional>

#include "dialogue/turn.h"
#include "match/reading.h"

namespace fundqa {

// Plans arithmetic over earlier single figures and the question's own numbers, on any dataset: "what is
// the difference?", "divide that by 100", "that in millions". Nothing unless that is all the question says.
std::optional<Proposal> plan_arithmetic(const Question& question, const Turns& turns, Catalog& catalog);

}  // namespace fundqa
