#pragma once

#include "base/json.h"
#include "catalog/table.h"

namespace fundqa {

// Lays the template of data/templates/ that fits the table best, if any does, over its inferred definition.
void apply_template(const Table& table, Json& definition);

}  // namespace fundqa
