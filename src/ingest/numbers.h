#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fundqa::ingest {

enum class DecimalMark : char { point = '.', comma = ',' };

// A number as printed: 1,234.56  1.234,56  1 234,56  (123)  -$694.48  11.75%  1.5E+10
// It points into the text that it was read from.
struct Number {
  std::string_view digits;    // with their separators
  std::string_view exponent;  // "E+10"
  std::string_view unit;      // a currency, or %
  int scale = 0;              // the power of ten of a suffix: 66.5K
  bool negative = false;
  bool with_point = false;  // it can be read with a decimal point
  bool with_comma = false;
  bool simple = false;  // as PostgreSQL reads it: -123.45
  bool plain = false;   // nothing but digits

  [[nodiscard]] bool reads_with(DecimalMark mark) const {
    return mark == DecimalMark::point ? with_point : with_comma;
  }

  // `preferred`, unless only the other mark can read it.
  [[nodiscard]] DecimalMark mark(DecimalMark preferred) const;

  // Whether the mark changes its value, as for 1,234.
  [[nodiscard]] bool is_ambiguous() const;

  // Whether it looks like a code: 007.
  [[nodiscard]] bool has_leading_zero() const;

  // Whether it is written without a fraction and fits a bigint.
  [[nodiscard]] bool is_integer(DecimalMark preferred) const;

  // Appends it, digit for digit, as PostgreSQL reads a numeric.
  void append_to(std::string& text, DecimalMark preferred) const;

  // Good only for recognising a total row.
  [[nodiscard]] double approximate(DecimalMark preferred) const;

  // What its last digit is worth: 0.01 for 12.50.
  [[nodiscard]] double step(DecimalMark preferred) const;
};

std::optional<Number> read_number(std::string_view text);

// A number with a suffix, and no other: 66.5K  $1.2bn  (3M)
std::optional<Number> read_scaled_number(std::string_view text);

}  // namespace fundqa::ingest
