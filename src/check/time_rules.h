#pragma once

#include "check/binder.h"
#include "check/query.h"

namespace fundqa {

// What a key is on each row, and the column whose time it tells.
const Term& on_rows(const Term& key);
const Term& clock_of(const Term& key);

// Whether the term mentions the column, and no other.
bool is_only_about(const Term& term, const Term& column);

// Of a during(): whether it is one of a single day, and whether it has a start.
bool is_one_day(const Term& condition);
bool has_start(const Term& during);
// The times up to its end, which is `true` if it has none; and those before its start, which it must have.
Term up_to_end_of(Term during);
Term before_start_of(Term during);

// Binds the step's `where` into a query whose results are bound. With history windows, conditions that would
// hide a neighbour from them wait until those have run, and the rows read are the period's surroundings.
void bind_where(const Step& step, Binder& binder, Query& query);

}  // namespace fundqa
