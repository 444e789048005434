#include "ingest/evidence.h"

#include <algorithm>

#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

void add_number(Evidence& column, const Value& value, const Number& number, std::uint64_t line) {
  column.numbers.add(line, value.text);
  const bool ambiguous = number.is_ambiguous();
  if (ambiguous) column.either_mark.add(line, value.text);
  if (!number.with_comma) column.point_only.add(line, value.text);
  if (!number.with_point) column.comma_only.add(line, value.text);
  if (number.has_leading_zero()) column.leading_zero.add(line, value.text);
  column.compact_dates += value.moment ? 1 : 0;
  column.integers_with_point = column.integers_with_point && number.is_integer(DecimalMark::point);
  column.integers_with_comma = column.integers_with_comma && number.is_integer(DecimalMark::comma);

  const double amount = number.approximate(DecimalMark::point);
  column.sum += amount;
  column.sum_with_comma += ambiguous ? number.approximate(DecimalMark::comma) : amount;

  if (number.unit.empty()) {
    if (amount != 0) column.unitless.add(line, value.text);
  } else if (column.unit.empty()) {
    column.unit = number.unit;
  } else if (column.unit != number.unit) {
    column.other_unit.add(line, value.text);
  }
}

void add_moment(Evidence& column, const Value& value, const Moment& moment, std::uint64_t line) {
  column.moments.add(line, value.text);
  (moment.zone ? column.zoned : column.unzoned).add(line, value.text);
  if (moment.second_date) column.second_date.add(line, value.text);
  column.has_time = column.has_time || moment.has_time();
  if (moment.order) return;

  column.dotted = column.dotted || moment.dotted;
  const std::optional<Date> day_first = moment.date(DateOrder::dmy);
  const std::optional<Date> month_first = moment.date(DateOrder::mdy);
  if (day_first && month_first) {
    if (day_first != month_first) column.either_order.add(line, value.text);
  } else if (day_first || month_first) {
    (day_first ? column.day_first : column.month_first).add(line, value.text);
  } else {
    column.year_first.add(line, value.text);
  }
}

}  // namespace

void Sighting::add(std::uint64_t on_line, std::string_view cell) {
  if (count++ > 0) return;
  line = on_line;
  text = clip(cell, 100);
}

void Evidence::add(const Value& value, std::uint64_t line) {
  longest = std::max(longest, value.text.size());
  if (value.number) {
    add_number(*this, value, *value.number, line);
  } else if (value.moment) {
    add_moment(*this, value, *value.moment, line);
  } else if (value.is_empty()) {
    ++empty;
    if (value.kind == Value::Kind::no_figure) no_figures.add(line, value.text);
  } else {
    (value.kind == Value::Kind::boolean ? booleans : texts).add(line, value.text);
  }
}

}  // namespace fundqa::ingest
