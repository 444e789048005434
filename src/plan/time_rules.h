#pragma once

#include "plan/binder.h"
#include "plan/query.h"

namespace fundqa {

// Binds the step's `where` into a query whose results are bound. With history windows, conditions that would
// hide a neighbour from them wait until those have run, and the rows read are the period's surroundings.
void bind_where(const Step& step, Binder& binder, Query& query);

// Limits a query on snapshots or balances to one date for each figure.
void choose_snapshots(Query& query, const Scope& scope);

}  // namespace fundqa
