#pragma once

#include <cstdint>
#include <optional>

#include "pg/runtime/boundary.h"

namespace fundqa::pg {

// As Database::rows_digest, on the active snapshot. Throws PgError.
std::optional<std::uint64_t> digest_rows(Oid relation);

}  // namespace fundqa::pg
