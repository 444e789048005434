#pragma once

#include <vector>

#include "check/query.h"
#include "compile/compile.h"
#include "compile/select.h"

namespace fundqa {

// Adds the layers that work out a query's row values, and makes the last of them its source. The terms of
// `extra` are then on that layer too.
void add_row_layers(Query& query, std::vector<QueryColumn>& extra, CommonTables& tables, Catalog& catalog,
                    Periods periods);

}  // namespace fundqa
