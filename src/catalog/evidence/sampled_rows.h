// Some rows of a table, by column, for inference to look at. The numbers only serve to guess by, so they are
// doubles.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "base/database.h"
#include "catalog/table.h"

namespace fundqa {

// For each row, a number that it shares with the rows of its group; from 0 up.
using Grouping = std::vector<std::size_t>;

struct SampledColumn {
  const TableColumn* column = nullptr;
  std::vector<std::string> distinct = {};  // in the order in which they came
  Grouping codes = {};                     // 0 for null, or else 1 + the value's place in `distinct`
  std::vector<double> numbers = {};        // of a numeric column; 0 for null
  std::size_t filled = 0;
  double rounding = 0;  // half the last digit that its numbers are written to; 0 for whole ones

  [[nodiscard]] const std::string& name() const { return column->name; }
  [[nodiscard]] bool is_text() const { return column->type == FieldType::text; }
  [[nodiscard]] bool is_numeric() const;
  [[nodiscard]] bool is_temporal() const;
  [[nodiscard]] bool is_sparse() const { return 2 * filled < codes.size(); }
};

using SampledColumns = std::vector<const SampledColumn*>;
using CellRows = std::vector<std::vector<Cell>>;

struct SampledRows {
  std::vector<SampledColumn> columns;
  std::size_t rows = 0;
  std::size_t leading = 0;  // so many are the table's first rows, in order; the rest are from all over it
  bool complete = false;    // the table has no others

  [[nodiscard]] const SampledColumn* find(const std::string& name) const;
  [[nodiscard]] SampledColumns first(std::size_t most,
                                     const std::function<bool(const SampledColumn&)>& test) const;
};

// The columns whose values can be compared, in the table's order.
std::vector<const TableColumn*> sampled_columns(const Table& table);

// Each row starts with a cell for each of sampled_columns().
SampledRows by_column(const Table& table, const CellRows& rows, std::size_t leading, bool complete);

// The rows that agree in all of these columns are one group. With no columns, all are.
Grouping grouped_by(const SampledColumns& columns, std::size_t rows);
std::size_t group_count(const Grouping& grouping);

// Whether `part` is at least so many percent of `whole`.
constexpr bool at_least(std::size_t percent, std::size_t part, std::size_t whole) {
  return 100 * part >= percent * whole;
}

}  // namespace fundqa
