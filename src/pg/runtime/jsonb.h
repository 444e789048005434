#pragma once

#include "base/json.h"
#include "pg/runtime/boundary.h"

namespace fundqa::pg {

// An object or array as jsonb. What jsonb cannot hold, a NUL or invalid UTF-8, is replaced.
Datum to_jsonb_datum(const Json& json);

}  // namespace fundqa::pg
