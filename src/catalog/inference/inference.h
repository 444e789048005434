#pragma once

#include <string>

#include "base/json.h"
#include "catalog/table.h"

namespace fundqa {

// The definition that a table's types, names, keys, comments and traits suggest, without relationships. It
// has a field for every column, and follows from any shape, time or concept that the owner gives.
Json infer_definition(const Table& table, const std::string& linked_value);

}  // namespace fundqa
