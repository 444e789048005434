#pragma once

#include "base/json.h"
#include "catalog/dataset.h"
#include "catalog/table.h"

namespace fundqa {

// A table's whole definition, as far as the caller may see it, in a form that can be defined again.
// `dataset` is the table as the catalog has linked it; null if the caller may not ask about it.
Json exported_definition(Table table, const Dataset* dataset);

}  // namespace fundqa
