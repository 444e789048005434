#include "ingest/values.h"

#include <algorithm>

#include "ingest/vocabulary.h"

namespace fundqa::ingest {

bool is_null(std::string_view cell, const Options& options) {
  if (cell.empty()) return true;
  if (options.nulls) return is_one_of(cell, *options.nulls);
  return !is_digit(cell.back()) && is_one_of(cell, vocabulary().null);
}

bool is_no_figure(std::string_view cell, const Options& options) {
  if (options.nulls) return false;
  // Excel's accounting format pads its dash: "$   -".
  const bool padded_dash = cell.starts_with('$') && strip(cell.substr(1)) == "-";
  return padded_dash || is_one_of(cell, vocabulary().no_figure);
}

std::optional<bool> read_boolean(std::string_view cell) {
  const auto is = [&](std::string_view word) { return std::ranges::equal(cell, word, {}, ascii_lower); };
  if (is("true")) return true;
  return is("false") ? std::optional(false) : std::nullopt;
}

Value read_value(std::string_view cell, const Options& options) {
  Value value;
  value.text = cell;
  if (is_null(cell, options)) return value;
  if (std::ranges::any_of(cell, is_digit)) {
    value.number = read_number(cell);
    if (!value.number || (value.number->plain && cell.size() == 8)) value.moment = read_moment(cell);
  }
  if (value.number) {
    value.kind = Value::Kind::number;
  } else if (value.moment) {
    value.kind = Value::Kind::moment;
  } else if (is_no_figure(cell, options)) {
    value.kind = Value::Kind::no_figure;
  } else {
    value.kind = read_boolean(cell) ? Value::Kind::boolean : Value::Kind::text;
  }
  return value;
}

}  // namespace fundqa::ingest
