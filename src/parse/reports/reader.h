#pragma once

#include <string>
#include <variant>

#include "match/reports/words.h"
#include "parse/grammar.h"
#include "parse/reports/memory.h"
#include "parse/reports/term_plan.h"
#include "plan/proposal.h"

namespace fundqa::reports {

const parse::Grammar& grammar_of(const std::string& language);

// Plans `text` by the cheapest parses that make sense, if they agree. Without a report, it plans only
// arithmetic on earlier results. A question back is worded from `question`, which is `text` before any of
// its words were blanked out.
std::variant<Proposal, Pass> read(const std::string& text, const Words& words, const Report* report,
                                  const Memory& memory, const std::string& question);

// Whether the text is no more than "and for?" or "what about?".
bool says_nothing(const std::string& text, const Words& words);

}  // namespace fundqa::reports
