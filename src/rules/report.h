#pragma once

#include <variant>

#include "rules/rules.h"

namespace fundqa {

// Plans look-ups and arithmetic on the one report that the question or the conversation picks.
std::variant<Proposal, Pass> plan_report(const Question& question, const Turns& turns, Catalog& catalog);

}  // namespace fundqa
