#pragma once

#include <cstdint>
#include <optional>

#include "pg/boundary.h"

namespace fundqa::pg {

// As Database::stamp, on the active snapshot. Throws PgError.
std::optional<std::uint64_t> stamp_rows(Oid relation);

}  // namespace fundqa::pg
