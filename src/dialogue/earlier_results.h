// A conversation keeps only plans, so the rules can build on an LLM's turn and the reverse.
#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "dialogue/turn.h"
#include "parse/reports/term_plan.h"

namespace fundqa::reports {

// What the turns before `question` computed, newest first, back to one that gave no single figure. With a
// report, only arithmetic on its own facts counts; without, only figures of ordinary datasets.
std::vector<Term> recent_results(const Turns& turns, const std::string& question, const Report* report,
                                 Catalog& catalog);

}  // namespace fundqa::reports
