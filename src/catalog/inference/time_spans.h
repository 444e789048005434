// Lengths of time in the names of columns: the "10 Yr" of a yield, the "3Y" of a stored return.
#pragma once

#include <optional>
#include <string>

#include "catalog/inference/study.h"

namespace fundqa {

struct TimeSpan {
  WordList spellings;  // "3 year", "3y", "three year"; the first is the same however the name writes it
  WordList rest;       // the other words of the name
};

std::optional<TimeSpan> span_in(const WordList& words);

bool has_stored_returns(const Study& study);

// In a list of things, "3 year return" is a column, and nothing to work out from prices.
void add_stored_returns(const Study& study, Json& definition);

}  // namespace fundqa
