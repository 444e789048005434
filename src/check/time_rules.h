#pragma once

#include "check/binder.h"
#include "check/query.h"

namespace fundqa {

// What a key is on each row, and the column whose time it tells.
const Term& on_rows(const Term& key);
const Term& clock_of(const Term& key);

// Binds the step's `where` into a query whose results are bound. With history windows, conditions that would
// hide a neighbour from them wait until those have run, and the rows read are the period's surroundings.
void bind_where(const Step& step, Binder& binder, Query& query);

}  // namespace fundqa
