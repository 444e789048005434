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
  column.plain += number.plain ? 1 : 0;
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
  if (moment.has_short_year_before_2000()) column.last_century.add(line, value.text);
  column.has_time = column.has_time || moment.has_time();
  if (moment.order) return;

  column.short_years.add(moment, line, value.text);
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

void Sighting::keep(std::uint64_t on_line, std::string_view cell) {
  line = on_line;
  text = clip(cell, 100);
}

void Sighting::add(const Sighting& later) {
  if (count == 0) keep(later.line, later.text);
  count += later.count;
}

void ShortYears::add(const Moment& moment, std::uint64_t line, std::string_view cell) {
  dates.add(line, cell);
  const auto [first, middle, last] = moment.parts;
  year_may_lead = year_may_lead && last < 100 && first >= 10 && moment.date(DateOrder::ymd);
  if (!year_may_lead) return;
  month_ends = month_ends && first >= 28 && !make_date(2000 + last, middle, first + 1);
  first_parts = {std::min(first_parts[0], first), std::max(first_parts[1], first)};
  last_parts = {std::min(last_parts[0], last), std::max(last_parts[1], last)};
}

bool ShortYears::year_seems_to_lead() const {
  return dates && year_may_lead && !month_ends &&
         first_parts[1] - first_parts[0] < last_parts[1] - last_parts[0];
}

void Evidence::add(const Value& value, std::uint64_t line) {
  longest = std::max(longest, value.text.size());
  if (value.number) {
    add_number(*this, value, *value.number, line);
  } else if (value.moment) {
    add_moment(*this, value, *value.moment, line);
  } else if (value.is_empty()) {
    ++empty;
    if (value.kind == Value::Kind::no_figure && value.text.starts_with('#'))
      failed_formulas.add(line, value.text);
  } else {
    (value.kind == Value::Kind::boolean ? booleans : texts).add(line, value.text);
  }
}

}  // namespace fundqa::ingest
