#pragma once

#include "check/query.h"
#include "check/scope.h"

namespace fundqa {

// Gives the figures of a query that stand at the opening or the close of a period their rows, and the others
// theirs. False if it has no such figure, or choose_snapshots() can do that as well.
bool choose_boundaries(Query& query, Scope& scope);

}  // namespace fundqa
