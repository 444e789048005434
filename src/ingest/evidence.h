#pragma once

#include <array>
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

  void add(std::uint64_t on_line, std::string_view cell) {
    if (count++ == 0) keep(on_line, cell);
  }
  void add(const Sighting& later);
  void keep(std::uint64_t on_line, std::string_view cell);
  explicit operator bool() const { return count > 0; }
};

// The start of a message: line 7 (and 2 more)
std::string about_lines(const Sighting& lines);

// The first day of a month that is written as 202406.
std::optional<Moment> read_compact_month(std::string_view cell);

// A number with a footnote's mark or a letter after it: 12*, 3S. The letter is no scale, debit or credit.
std::optional<Number> read_marked_number(std::string_view cell);

// Of texts such as Jan-24 and 2024-01.
struct Months {
  Sighting cells;
  Sighting last_century;           // Jan-75
  bool quarters = false;           // 2024Q1
  bool may_be_days = true;         // Jan-24, the 24th
  bool may_be_spans = true;        // 2011-12, a financial year
  std::int64_t month_changes = 0;  // from one cell to the next
  std::int64_t year_changes = 0;
  std::array<int, 3> last{};

  void add(const Moment& month, std::uint64_t line, std::string_view cell);
};

// Of dates such as 24-06-04, whose year could be the first part as well as the last.
struct ShortYears {
  Sighting dates;
  bool year_may_lead = true;
  bool month_ends = true;                    // read with the day first
  std::array<int, 2> first_parts = {99, 0};  // the least and the greatest
  std::array<int, 2> last_parts = {99, 0};

  void add(const Moment& moment, std::uint64_t line, std::string_view cell);

  // Whether the first part changes less than the last, as a year does.
  [[nodiscard]] bool year_seems_to_lead() const;
};

// All that one column's cells say about its type. Its size does not grow with the file.
struct Evidence {
  std::uint64_t empty = 0;
  std::size_t longest = 0;
  bool simple = true;        // every cell is null, or a number or date that PostgreSQL reads as it is
  Sighting failed_formulas;  // #DIV/0!
  Sighting numbers;
  Sighting moments;
  Sighting booleans;
  Sighting texts;

  // Of the texts, for as long as all are of one such kind.
  Months months;
  std::uint64_t suffixed = 0;  // 3M
  std::uint64_t marked = 0;    // 12*

  // Of the numbers.
  bool scaled = false;      // 1.5M
  unsigned scales = 0;      // a bit for each power of ten, those of the suffixed texts included
  Sighting rounded;         // 1.23457E+11
  std::uint64_t lists = 0;  // 4,11
  Sighting point_only;
  Sighting comma_only;
  Sighting either_mark;  // 1,234
  Sighting leading_zero;
  Sighting other_unit;  // than `unit`
  Sighting unitless;    // and not zero
  std::string unit;
  std::uint64_t compact_dates = 0;   // 20240604
  std::uint64_t compact_months = 0;  // 202406
  std::uint64_t plain = 0;           // nothing but digits
  bool integers_with_point = true;
  bool integers_with_comma = true;
  double sum = 0;  // roughly, to recognise total rows
  double sum_with_comma = 0;
  double last = 0;
  std::uint64_t last_line = 0;

  // Of the dates.
  Sighting day_first;
  Sighting month_first;
  Sighting either_order;  // 04/06/2024
  Sighting year_first;    // 45/06/04, which is no date unless the options say so
  Sighting zoned;
  Sighting unzoned;
  Sighting second_date;
  Sighting last_century;  // 8/1/75
  ShortYears short_years;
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
