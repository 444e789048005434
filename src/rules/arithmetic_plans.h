// Between terms and plans. A conversation keeps only plans, so the rules can build on an LLM's turn and the
// reverse.
#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "dialogue/turn.h"
#include "rules/arithmetic_terms.h"

namespace fundqa::arithmetic {

struct Report {
  const Dataset& dataset;
  std::vector<Fact> facts;  // terms point into these
};

// What the turns before `question` computed, newest first, back to one that gave no single figure. With a
// report, only arithmetic on its own facts counts; without, only figures of ordinary datasets.
std::vector<Term> recent_results(const Turns& turns, const std::string& question, const Report* report,
                                 Catalog& catalog);

// The term's operands as steps, and its formula as a last step with one column named `output`.
Plan plan_of(const Term& term, const Report* report, const std::string& output);

}  // namespace fundqa::arithmetic
