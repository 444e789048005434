#pragma once

#include "base/json.h"
#include "catalog/table.h"

namespace fundqa {

// The definition that a table's types, names, keys, comments and traits suggest, without relationships.
// It has a field for every column.
Json infer_definition(const Table& table);

}  // namespace fundqa
