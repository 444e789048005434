#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "ingest/moments.h"
#include "ingest/numbers.h"

namespace fundqa::ingest {

enum class ColumnType { text, bigint, numeric, boolean, date, timestamp, timestamptz };

constexpr bool is_numeric(ColumnType type) {
  return type == ColumnType::bigint || type == ColumnType::numeric;
}
constexpr bool is_temporal(ColumnType type) { return type >= ColumnType::date; }

std::string_view type_name(ColumnType type);
std::optional<ColumnType> parse_type(std::string_view name);

// Runs of line numbers, each with its first and last.
struct Lines {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> runs;

  [[nodiscard]] bool has(std::uint64_t line) const;
};

// One of several sheets or tables, by its name or by its number from 1.
struct Choice {
  std::string name = {};
  std::uint64_t number = 0;

  [[nodiscard]] bool picks(std::size_t its_number, std::string_view its_name) const;
  [[nodiscard]] std::string text() const;  // for a message
};

// What the caller of load_csv settles. Everything else is worked out from the file.
struct Options {
  std::optional<Choice> sheet;
  std::optional<Choice> table;
  std::optional<std::string> encoding;
  std::optional<char> delimiter;
  std::optional<std::uint64_t> header_line;  // 0: there is none
  std::uint64_t header_lines_above = 0;      // which the header also takes
  std::optional<DecimalMark> decimal_mark;
  std::optional<DateOrder> date_order;
  std::optional<std::vector<std::string>> nulls;  // in lower case
  std::map<std::string, std::string> names;       // by the name that the column would get
  std::map<std::string, ColumnType> types;        // by column name or header
  std::optional<std::vector<std::string>> indexes;
  Lines skip_lines;
  Lines keep_lines;
  bool skip_existing = false;
};

// Throws Error for an unknown option or a bad value.
Options parse_options(const Json& json);

}  // namespace fundqa::ingest
