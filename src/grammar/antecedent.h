// Makes the last request into the one that a follow-up then edits.
#pragma once

#include "grammar/draft.h"

namespace fundqa::grammar {

// "It" and "those" after a ranking or a search are what it found.
void narrow_to_results(Request& request, const Turn& turn, const Draft& draft, const Context& context);

// "And trades?" keeps whom the question is about, in another dataset.
void move_to_dataset(Request& request, const Draft& draft, const Context& context);

}  // namespace fundqa::grammar
