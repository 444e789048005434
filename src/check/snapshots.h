#pragma once

#include "check/query.h"
#include "check/scope.h"

namespace fundqa {

// Limits a query on snapshots or balances to one date for each figure.
void choose_snapshots(Query& query, const Scope& scope);

}  // namespace fundqa
