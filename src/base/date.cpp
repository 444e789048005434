#include "base/date.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace fundqa {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 5> grain_names = {"day", "week", "month", "quarter", "year"};

std::string zero_padded(int number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(width - std::min(width, digits.size()), '0') + digits;
}

int months_in(Grain grain) { return grain == Grain::year ? 12 : grain == Grain::quarter ? 3 : 1; }

}  // namespace

std::string_view grain_name(Grain grain) { return grain_names.at(static_cast<std::size_t>(grain)); }

std::optional<Grain> parse_grain(std::string_view name) {
  const auto* found = std::ranges::find(grain_names, name);
  if (found == grain_names.end()) return std::nullopt;
  return static_cast<Grain>(found - grain_names.begin());
}

std::optional<Date> make_date(int year, int month, int day) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const chrono::year_month_day date = chrono::year(year) / month / day;
  return date.ok() ? std::optional<Date>(date) : std::nullopt;
}

std::optional<Date> parse_date(std::string_view iso) {
  if (iso.size() < 10 || iso[4] != '-' || iso[7] != '-') return std::nullopt;
  const auto number = [&](std::size_t at, std::size_t length) {
    const std::string_view digits = iso.substr(at, length);
    return is_digits(digits) ? std::stoi(std::string(digits)) : 0;
  };
  return make_date(number(0, 4), number(5, 2), number(8, 2));
}

std::string iso_date(Date date) {
  return zero_padded(year_of(date), 4) + "-" + zero_padded(month_of(date), 2) + "-" +
         zero_padded(day_of(date), 2);
}

int year_of(Date date) { return static_cast<int>(chrono::year_month_day(date).year()); }

int month_of(Date date) {
  return static_cast<int>(static_cast<unsigned>(chrono::year_month_day(date).month()));
}

int day_of(Date date) { return static_cast<int>(static_cast<unsigned>(chrono::year_month_day(date).day())); }

Date start_of(Date date, Grain grain) {
  if (grain == Grain::day) return date;
  if (grain == Grain::week) return date - (chrono::weekday(date) - chrono::Monday);
  const int month = month_of(date) - (month_of(date) - 1) % months_in(grain);
  return chrono::year(year_of(date)) / month / 1;
}

Date advance(Date date, Grain grain, int count) {
  if (grain == Grain::day) return date + chrono::days(count);
  if (grain == Grain::week) return date + chrono::weeks(count);
  const chrono::year_month_day moved =
      chrono::year_month_day(date) + chrono::months(count * months_in(grain));
  return moved.ok() ? Date(moved) : Date(moved.year() / moved.month() / chrono::last);
}

}  // namespace fundqa
