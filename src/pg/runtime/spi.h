#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "base/database.h"

struct _SPI_plan;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming): PostgreSQL's

namespace fundqa::pg {

struct SpiOptions {
  bool read_only = true;  // on the active snapshot; otherwise on a new one
  std::size_t max_rows = std::numeric_limits<std::size_t>::max();
};

// Runs SQL with text parameters, parsing it once and leaving parallel query intact. Throws PgError.
Rows run_spi(const std::string& sql, const std::vector<Cell>& parameters, const SpiOptions& options);

// A SELECT with one plan for all values of its text parameters. It outlasts the transaction; PostgreSQL
// analyses it again when a table, the role or the search path has changed. The methods throw PgError.
class Prepared {
 public:
  Prepared(const std::string& sql, std::size_t parameter_count);
  ~Prepared();
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;

  // Locks its tables, and brings its analysis and plan up to date.
  void revalidate() const;

  [[nodiscard]] Rows run(const std::vector<Cell>& parameters, const SpiOptions& options) const;

 private:
  _SPI_plan* plan_ = nullptr;
};

}  // namespace fundqa::pg
