#pragma once

#include <vector>

#include "match/match.h"
#include "match/mention.h"
#include "match/reports/cells.h"

namespace fundqa::reports {

// What the tokens of a question may be. Without a report (`cells` is null) there are no labels and no years.
//
//   LABEL    a word of the report, or a run that quotes one of its labels; the value has the stems
//   MOMENT   a part of a year: a date, "end", "first", "quarter"; likewise
//   YEAR     in four digits
//   NUMBER   in exact digits
//   COUNT    a small whole number, which may count figures or years
//
// The sentence has the tokens of Words::tokens. Those that are `in_rules`, in some phrase of the
// grammar, cost more as a label's.
std::vector<MentionPtr> find_mentions(const Sentence& sentence, const Words& words, const Cells* cells,
                                      const std::vector<bool>& in_rules);

}  // namespace fundqa::reports
