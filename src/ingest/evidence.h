#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ingest/values.h"

namespace fundqa::ingest {

// How often something was seen, and where first.
struct Sighting {
  std::uint64_t count = 0;
  std::uint64_t line = 0;
  std::string text;

  void add(std::uint64_t on_line, std::string_view cell);
  explicit operator bool() const { return count > 0; }
};

// All that one column's cells say about its type. Its size does not grow with the file.
struct Evidence {
  std::uint64_t empty = 0;
  std::size_t longest = 0;
  Sighting no_figures;
  Sighting numbers;
  Sighting moments;
  Sighting booleans;
  Sighting texts;

  // Of the numbers.
  Sighting point_only;
  Sighting comma_only;
  Sighting either_mark;  // 1,234
  Sighting leading_zero;
  Sighting other_unit;  // than `unit`
  Sighting unitless;    // and not zero
  std::string unit;
  std::uint64_t compact_dates = 0;  // 20240604
  bool integers_with_point = true;
  bool integers_with_comma = true;
  double sum = 0;  // roughly, to recognise total rows
  double sum_with_comma = 0;

  // Of the dates.
  Sighting day_first;
  Sighting month_first;
  Sighting either_order;  // 04/06/2024
  Sighting year_first;    // 45/06/04, which is no date unless the options say so
  Sighting zoned;
  Sighting unzoned;
  Sighting second_date;
  bool dotted = false;
  bool has_time = false;

  void add(const Value& value, std::uint64_t line);

  [[nodiscard]] std::uint64_t filled() const {
    return numbers.count + moments.count + booleans.count + texts.count;
  }

  // Whether it has held only numbers or dates so far.
  [[nodiscard]] bool holds_figures() const { return (numbers || moments) && !texts; }
};

}  // namespace fundqa::ingest
