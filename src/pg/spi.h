#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "base/database.h"

namespace fundqa::pg {

struct SpiOptions {
  bool read_only = true;  // on the active snapshot; otherwise on a new one
  std::size_t max_rows = std::numeric_limits<std::size_t>::max();
};

// Runs SQL with text parameters, parsing it once and leaving parallel query intact. Throws PgError.
Rows run_spi(const std::string& sql, const std::vector<Cell>& parameters, const SpiOptions& options);

}  // namespace fundqa::pg
