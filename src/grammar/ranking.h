#pragma once

#include "grammar/draft.h"

namespace fundqa::grammar {

bool is_superlative(const Phrase& phrase);
bool is_limit(const Phrase& phrase);
Draft::Basis basis_of(const Phrase& superlative);

// Sets the direction. "Lost the most" is the lowest figure; "worst loss" is that already.
void orient(Ranking& ranking, const Phrase& superlative, const Phrase& measure, const Context& context);

}  // namespace fundqa::grammar
