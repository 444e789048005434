#pragma once

#include "match/reading.h"

namespace fundqa {

// Whether the words have a capital that the start of a sentence does not explain.
bool is_capitalised(const Span& span);

// Whether the words are likely to be meant as the stored value. Among many tickers or surnames, some spell
// any ordinary word.
bool is_likely_name(const Span& span, const NameMatch& name, Catalog& catalog);

}  // namespace fundqa
