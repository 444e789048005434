#pragma once

#include "plan/query.h"
#include "plan/scope.h"

namespace fundqa {

// Limits a query on snapshots or balances to one date for each figure.
void choose_snapshots(Query& query, const Scope& scope);

}  // namespace fundqa
