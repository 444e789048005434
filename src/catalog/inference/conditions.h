#pragma once

#include "base/json.h"
#include "catalog/inference/column_roles.h"

namespace fundqa {

// Adds the named conditions that a column suggests, such as "active" for is_active, to an inferred
// definition.
void infer_conditions(const Table& table, const std::vector<ColumnRole>& all, const ColumnRole& guess,
                      Json& definition);

}  // namespace fundqa
