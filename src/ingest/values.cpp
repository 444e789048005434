#include "ingest/values.h"

#include <algorithm>

#include "ingest/vocabulary.h"

namespace fundqa::ingest {

bool is_year(std::string_view cell) {
  return cell.size() == 4 && is_digits(cell) && (cell.starts_with("19") || cell.starts_with("20"));
}

bool is_no_figure(std::string_view cell, const Options& options) {
  return cell == padded_dash || (!options.nulls && is_one_of(cell, vocabulary().no_figure));
}

std::optional<bool> read_boolean(std::string_view cell) {
  const auto is = [&](std::string_view word) { return std::ranges::equal(cell, word, {}, ascii_lower); };
  if (is("true")) return true;
  return is("false") ? std::optional(false) : std::nullopt;
}

void Value::read(std::string_view cell, const Options& options) {
  text = cell;
  number.reset();
  moment.reset();
  kind = Kind::null;
  if (is_null(cell, options)) return;
  const bool dashed = cell.size() >= 10 && cell[4] == '-' && cell[7] == '-';  // as no number is
  if (!dashed) number = read_number(cell);
  if (!number || (number->plain && cell.size() == 8)) moment = read_moment(cell);
  if (!number && !moment && !is_digit(cell.back())) {
    number = read_scaled_number(cell);
    // 3M may be a company or three months, so its whole column must decide.
    if (number && number->unit.empty() && is_digits(number->digits)) number.reset();
  }
  if (number) {
    kind = Kind::number;
  } else if (moment) {
    kind = Kind::moment;
  } else if (is_no_figure(cell, options)) {
    kind = Kind::no_figure;
  } else {
    kind = read_boolean(cell) ? Kind::boolean : Kind::text;
  }
}

}  // namespace fundqa::ingest
