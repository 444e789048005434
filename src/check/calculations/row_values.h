#pragma once

#include "check/calculations/calculations.h"

namespace fundqa {

// Once a query's `where` is final: decides which rows its row values see, and tells each of their windows
// which of those to take.
void settle_row_values(Query& query, const Needs& needs, Scope& scope);

}  // namespace fundqa
