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

std::string_view type_name(ColumnType type);
std::optional<ColumnType> parse_type(std::string_view name);

// Runs of line numbers, each with its first and last.
struct Lines {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> runs;

  [[nodiscard]] bool has(std::uint64_t line) const;
};

// What the caller of load_csv settles. Everything else is worked out from the file.
struct Options {
  std::optional<std::string> encoding;
  std::optional<char> delimiter;
  std::optional<std::uint64_t> header_line;  // 0: there is none
  std::optional<DecimalMark> decimal_mark;
  std::optional<DateOrder> date_order;
  std::optional<std::vector<std::string>> nulls;  // in lower case
  std::map<std::string, std::string> names;       // by the name that the column would get
  std::map<std::string, ColumnType> types;        // by column name or header
  std::optional<std::vector<std::string>> indexes;
  Lines skip_lines;
  Lines keep_lines;
};

// Throws Error for an unknown option or a bad value.
Options parse_options(const Json& json);

}  // namespace fundqa::ingest
