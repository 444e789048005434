#pragma once

#include <vector>

#include "match/match.h"

namespace fundqa {

// Whether a word that nothing explains may be taken for part of a name, or a slip for one.
enum class NearNames { no, yes };

// Cuts a sentence into the spans that explain most of it against one dataset. `general` holds the matches
// that need no dataset; the nouns of `others` are recognised too.
std::vector<Span> segment(const Sentence& sentence, const std::vector<Match>& general, const Dataset* dataset,
                          const std::vector<const Dataset*>& others, Catalog& catalog, NearNames guess);

}  // namespace fundqa
