#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/date.h"

namespace fundqa::ingest {

enum class DateOrder { dmy, mdy, ymd };

std::string_view order_name(DateOrder order);
std::optional<DateOrder> parse_order(std::string_view name);

// A date, perhaps with a time, as printed: 2024-06-04T09:30:00Z  04/06/24  20240604  June 4, 2024 9:30 AM
// It points into the text that it was read from.
struct Moment {
  std::array<int, 3> parts{};
  std::optional<DateOrder> order;  // of the parts, where the form itself says
  bool simple = false;             // a date alone, as PostgreSQL reads it: 2024-06-04
  bool dotted = false;             // 04.06.2024, which nobody writes month first
  bool second_date = false;        // another date followed, and was not read

  int seconds = 0;  // after midnight
  std::string_view fraction;
  std::optional<int> zone;  // minutes east of UTC

  // Nothing if there is no such day. `assumed` counts only where the form does not say.
  [[nodiscard]] std::optional<Date> date(DateOrder assumed) const;

  [[nodiscard]] bool has_time() const {
    return seconds != 0 || fraction.find_first_not_of('0') != std::string_view::npos;
  }

  [[nodiscard]] bool has_short_year_before_2000() const;

  // Appends the time and zone as they follow an ISO date.
  void append_time_to(std::string& text) const;
};

// A spreadsheet's count of days: 45447.5 is noon on 4 June 2024.
std::optional<Moment> read_serial_day(std::string_view text);

// The first day of a month: 2024-01  01/2024  2024M01  Jan-24  January 2024
// Or the last day of a quarter: 2024Q1  2024-Q1  Q1 2024
std::optional<Moment> read_month(std::string_view text);

// Nothing unless the text names a real day in some order.
std::optional<Moment> read_moment(std::string_view text);

}  // namespace fundqa::ingest
