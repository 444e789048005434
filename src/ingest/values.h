#pragma once

#include <optional>
#include <string_view>

#include "ingest/moments.h"
#include "ingest/numbers.h"
#include "ingest/options.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {

// Excel's comma style prints zero so. It is no figure until its column proves to hold numbers.
constexpr std::string_view padded_dash = " - ";

// What one cell could be, before its column's type is known.
struct Value {
  enum class Kind { null, no_figure, number, moment, boolean, text };

  Kind kind = Kind::null;
  std::string_view text;
  std::optional<Number> number;
  std::optional<Moment> moment;  // 20240604 has both, and counts as a number

  // In place, since a large file has hundreds of millions of cells.
  void read(std::string_view cell, const Options& options);

  [[nodiscard]] bool is_empty() const { return kind == Kind::null || kind == Kind::no_figure; }
  [[nodiscard]] bool is_figure() const { return kind == Kind::number || kind == Kind::moment; }
};

bool is_year(std::string_view cell);

inline bool is_null(std::string_view cell, const Options& options) {
  if (cell.empty()) return true;
  if (options.nulls) return is_one_of(strip(cell), *options.nulls);
  return !is_digit(cell.back()) && vocabulary().null.has(cell);
}

bool is_no_figure(std::string_view cell, const Options& options);
std::optional<bool> read_boolean(std::string_view cell);

}  // namespace fundqa::ingest
