#include "ingest/evidence.h"

#include <algorithm>

#include "base/text.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

// Small numbers in rising order, with a comma between.
bool could_be_list(std::string_view cell) {
  if (cell.size() > 5 || !is_digit(cell.front()) || !is_digit(cell.back())) return false;
  const std::string_view first = cell.substr(0, cell.find(','));
  const std::string_view second = cell.substr(cell.find(',') + 1);
  return first.front() != '0' && second.front() != '0' && second.size() <= 2 &&
         std::pair(first.size(), first) < std::pair(second.size(), second);
}

// A spreadsheet shows a long number by its first digits, and saves what it shows.
bool has_lost_digits(const Number& number) {
  if (!number.exponent.starts_with("E+")) return false;
  const int power = std::stoi(std::string(number.exponent.substr(2)));
  return power >= 7 && std::ssize(number.digits) < power + 2;
}

void add_text(Evidence& column, std::string_view cell, std::uint64_t line) {
  if (column.months.cells.count == column.texts.count) {
    if (const std::optional<Moment> month = read_month(cell)) column.months.add(*month, line, cell);
  }
  if (column.suffixed == column.texts.count) {
    if (const std::optional<Number> number = read_scaled_number(cell)) {
      ++column.suffixed;
      column.scales |= 1U << static_cast<unsigned>(number->scale);
    }
  }
  if (column.marked == column.texts.count && read_marked_number(cell)) ++column.marked;
  column.texts.add(line, cell);
}

void add_number(Evidence& column, const Value& value, const Number& number, std::uint64_t line) {
  column.numbers.add(line, value.text);
  column.simple = column.simple && number.simple;
  const bool ambiguous = number.is_ambiguous();
  if (ambiguous) column.either_mark.add(line, value.text);
  if (!number.with_comma) column.point_only.add(line, value.text);
  if (!number.with_point) {
    column.comma_only.add(line, value.text);
    column.lists += could_be_list(value.text) ? 1 : 0;
  }
  if (has_lost_digits(number)) column.rounded.add(line, value.text);
  column.scaled = column.scaled || number.scale != 0;
  if (number.has_leading_zero()) column.leading_zero.add(line, value.text);
  column.plain += number.plain ? 1 : 0;
  column.compact_dates += value.moment ? 1 : 0;
  if (column.compact_months + 1 == column.numbers.count && read_compact_month(value.text))
    ++column.compact_months;
  column.integers_with_point = column.integers_with_point && number.is_integer(DecimalMark::point);
  column.integers_with_comma = column.integers_with_comma && number.is_integer(DecimalMark::comma);

  const double amount = number.approximate(DecimalMark::point);
  column.sum += amount;
  column.last = amount;
  column.last_line = line;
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
  column.simple = column.simple && moment.simple;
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

std::optional<Moment> read_compact_month(std::string_view cell) {
  if (cell.size() != 6 || !is_digits(cell) || !is_year(cell.substr(0, 4))) return std::nullopt;
  const int digits = std::stoi(std::string(cell));
  Moment month;
  month.parts = {digits / 100, digits % 100, 1};
  month.order = DateOrder::ymd;
  return month.date(DateOrder::ymd) ? std::optional(month) : std::nullopt;
}

std::optional<Number> read_marked_number(std::string_view cell) {
  if (cell.size() < 2 || !is_digit(cell[cell.size() - 2])) return std::nullopt;
  const char mark = ascii_lower(cell.back());
  const bool is_flag = is_ascii_letter(mark) && !contains(std::string_view("bcdklmt"), mark);
  return mark == '*' || is_flag ? read_number(cell.substr(0, cell.size() - 1)) : std::nullopt;
}

void Sighting::keep(std::uint64_t on_line, std::string_view cell) {
  line = on_line;
  text = clip(cell, 100);
}

void Sighting::add(const Sighting& later) {
  if (count == 0) keep(later.line, later.text);
  count += later.count;
}

std::string about_lines(const Sighting& lines) {
  const std::string more = lines.count > 1 ? " (and " + std::to_string(lines.count - 1) + " more)" : "";
  return "line " + std::to_string(lines.line) + more;
}

void Months::add(const Moment& month, std::uint64_t line, std::string_view cell) {
  const int year = month.parts[0];
  if (cells) {
    year_changes += year != last[0] ? 1 : 0;
    month_changes += month.parts[1] != last[1] ? 1 : 0;
  }
  quarters = quarters || month.parts[2] != 1;
  cells.add(line, cell);
  if (month.has_short_year_before_2000()) last_century.add(line, cell);
  may_be_days = may_be_days && year >= 1 && year <= 31;
  may_be_spans = may_be_spans && is_year(cell.substr(0, 4)) && (year + 1) % 100 == month.parts[1];
  last = month.parts;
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
    simple = simple && value.kind == Value::Kind::null;
    if (value.kind == Value::Kind::no_figure && value.text.starts_with('#'))
      failed_formulas.add(line, value.text);
  } else if (value.kind == Value::Kind::boolean) {
    booleans.add(line, value.text);
  } else {
    add_text(*this, value.text, line);
  }
}

}  // namespace fundqa::ingest
