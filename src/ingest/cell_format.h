#pragma once

#include <string>
#include <string_view>

namespace fundqa::ingest {

// What a workbook's number format says of the numbers that have it.
struct CellFormat {
  enum class Kind { number, percent, date, time, duration };

  Kind kind = Kind::number;
  std::string currency;
  std::size_t whole_digits = 0;  // at least: 00000 keeps the zeros of a postcode
  std::size_t decimals = 0;      // at least
  bool hides_thousands = false;  // "#,##0," shows 5000 as 5

  static CellFormat built_in(std::size_t id);
  static CellFormat parse(std::string_view code);

  // Appends a stored number as a CSV file would have it, with all the 15 digits that a spreadsheet keeps.
  // False if it is no number.
  bool append_to(std::string& text, std::string_view stored, bool days_from_1904) const;
};

}  // namespace fundqa::ingest
