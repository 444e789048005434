#include "ingest/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t max_number_bytes = 100;

std::size_t leading_digits(std::string_view text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  return count;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Whether the text is digits, perhaps in groups of three (or of two, as in India) with one separator.
bool is_grouped(std::string_view text, DecimalMark mark) {
  const std::size_t first = leading_digits(text);
  if (first == text.size()) return true;
  if (first == 0 || first > 3 || text.front() == '0') return false;
  text.remove_prefix(first);
  const std::array<std::string_view, 7> separators = {
      mark == DecimalMark::point ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2009", "’"};
  const auto* separator =
      std::ranges::find_if(separators, [&](std::string_view each) { return text.starts_with(each); });
  if (separator == separators.end()) return false;
  std::size_t inner = 0;  // the size of the groups before the last
  while (take_prefix(text, *separator)) {
    const std::size_t group = leading_digits(text);
    text.remove_prefix(group);
    if (text.empty()) return group == 3;
    const bool indian = group == 2 && first <= 2 && *separator == ",";
    if ((group != 3 && !indian) || (inner != 0 && group != inner)) return false;
    inner = group;
  }
  return false;
}

bool is_readable(std::string_view digits, DecimalMark mark) {
  const std::size_t at = digits.find(static_cast<char>(mark));
  if (at == std::string_view::npos) return is_grouped(digits, mark);
  return leading_digits(digits.substr(at + 1)) == digits.size() - at - 1 &&
         is_grouped(digits.substr(0, at), mark);
}

// The signs, brackets and units around the digits.
struct Affixes {
  int minus = 0;
  int plus = 0;
  int units = 0;
  int opened = 0;
  int closed = 0;
  std::string_view unit;
  const char* digits = nullptr;
  bool has_fraction = false;  // 24.4x is a multiple, but 2x may be a name

  bool read(std::string_view text, bool before) {
    while (!(text = strip(text)).empty()) {
      // Exports put an apostrophe before a minus, lest a spreadsheet take it for a formula.
      if (before && text.starts_with("'-")) text.remove_prefix(1);
      if (before && take_prefix(text, "@")) continue;  // the price of an order
      if (take_prefix(text, "-") || take_prefix(text, "−") || (before && take_prefix(text, "–"))) {
        ++minus;
      } else if (before && take_prefix(text, "+")) {
        ++plus;
      } else if (take_prefix(text, before ? "(" : ")")) {
        ++(before ? opened : closed);
      } else if (!take_unit(text, before)) {
        return false;
      }
    }
    return true;
  }

  bool take_unit(std::string_view& text, bool before) {
    const auto take = [&](std::string_view each) {
      if (text.front() != each.front() || !text.starts_with(each)) return false;
      // Letters that touch the digits make a code: CAD123.
      const bool touches = before && text.size() == each.size() && ascii_lower(each.back()) >= 'a' &&
                           ascii_lower(each.back()) <= 'z' && text.data() + text.size() == digits;
      if (touches) return false;
      unit = text.substr(0, each.size());
      text.remove_prefix(each.size());
      ++units;
      return true;
    };
    return (!before && (take("%") || (has_fraction && take("x")))) ||
           std::ranges::any_of(vocabulary().currency, take);
  }
};

// An exponent needs a sign or a fraction before it, since 12345E104 is a CUSIP.
bool split_exponent(Number& number) {
  const std::size_t at = number.digits.find_first_of("eE");
  if (at == std::string_view::npos) return true;
  number.exponent = number.digits.substr(at);
  number.digits = number.digits.substr(0, at);
  std::string_view power = number.exponent.substr(1);
  const bool has_sign = take_prefix(power, "+") || take_prefix(power, "-");
  return !number.digits.empty() && is_digit(number.digits.back()) && !power.empty() && power.size() <= 3 &&
         leading_digits(power) == power.size() &&
         (has_sign || number.digits.find_first_of(".,") != std::string_view::npos);
}

// Excel's accounting format prints zero as a dash beside the currency: "$   -".
std::optional<Number> read_dash(std::string_view text) {
  if (text.size() < 2 || (text.back() != '-' && text.front() != '-')) return std::nullopt;
  const std::string_view unit = strip(text.back() == '-' ? text.substr(0, text.size() - 1) : text.substr(1));
  if (!contains(vocabulary().currency, unit)) return std::nullopt;
  return Number{.digits = "0", .exponent = {}, .unit = unit, .with_point = true, .with_comma = true};
}

// Takes the suffix that the text starts with, and gives its power of ten, or 0.
int take_scale(std::string_view& text) {
  text = strip(text);
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_ascii_letter));
  const auto found = vocabulary().suffixes.find(word);
  text.remove_prefix(word.size());
  return found == vocabulary().suffixes.end() ? 0 : found->second;
}

std::optional<Number> read_decorated(std::string_view text, bool scaled = false) {
  if (is_ascii_letter(text.front()) && !vocabulary().currency_starts[first_two_bytes(text)])
    return std::nullopt;
  auto first = static_cast<std::size_t>(std::ranges::find_if(text, is_digit) - text.begin());
  if (first == text.size()) return scaled ? std::nullopt : read_dash(text);
  if (first > 0 && (text[first - 1] == '.' || text[first - 1] == ',')) --first;
  std::size_t end = text.size();
  while (!is_digit(text[end - 1])) --end;

  std::string_view after = text.substr(end);
  const bool may_be_metres = strip(after) == "m";
  const int scale = scaled ? take_scale(after) : 0;
  if (scaled && scale == 0) return std::nullopt;

  Affixes affixes;
  affixes.digits = text.data() + first;
  affixes.has_fraction = contains(text.substr(first, end - first), '.');
  if (!affixes.read(text.substr(0, first), true) || !affixes.read(after, false) || affixes.units > 1 ||
      affixes.opened != affixes.closed || affixes.minus + affixes.plus + affixes.opened > 1) {
    return std::nullopt;
  }
  Number number;
  number.digits = text.substr(first, end - first);
  number.unit = affixes.unit;
  number.negative = affixes.minus + affixes.opened > 0;
  number.scale = scale;
  if (!split_exponent(number)) return std::nullopt;
  if (scaled && (!number.exponent.empty() || number.unit == "%" || (may_be_metres && number.unit.empty()))) {
    return std::nullopt;
  }
  number.with_point = is_readable(number.digits, DecimalMark::point);
  number.with_comma = is_readable(number.digits, DecimalMark::comma);
  if (!number.exponent.empty() && number.is_ambiguous()) {
    number.with_point = number.digits.find('.') != std::string_view::npos;
    number.with_comma = !number.with_point;
  }
  return number.with_point || number.with_comma ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<Number> read_number(std::string_view text) {
  if (text.empty() || text.size() > max_number_bytes) return std::nullopt;

  // Most cells are as simple as -123.45.
  const bool negative = text.front() == '-';
  std::string_view digits = text;
  digits.remove_prefix(negative ? 1 : 0);
  const std::size_t whole = leading_digits(digits);
  const bool integer = whole == digits.size();
  const std::size_t decimals = integer ? 0 : digits.size() - whole - 1;
  if (whole == 0 || (!integer && (digits[whole] != '.' ||
                                  leading_digits({digits.end() - decimals, digits.end()}) != decimals))) {
    return read_decorated(text);
  }
  std::optional<Number> number(std::in_place);
  number->digits = digits;
  number->negative = negative;
  number->with_point = number->simple = true;
  number->with_comma = integer || (decimals == 3 && whole <= 3 && digits.front() != '0');
  number->plain = integer && !negative;
  return number;
}

std::optional<Number> read_scaled_number(std::string_view text) {
  return text.empty() || text.size() > max_number_bytes ? std::nullopt : read_decorated(text, true);
}

DecimalMark Number::mark(DecimalMark preferred) const {
  if (reads_with(preferred)) return preferred;
  return preferred == DecimalMark::point ? DecimalMark::comma : DecimalMark::point;
}

bool Number::is_ambiguous() const {
  if (!with_point || !with_comma || digits.size() < 4) return false;
  const char separator = digits[digits.size() - 4];
  return separator == '.' || separator == ',';
}

bool Number::has_leading_zero() const {
  return digits.size() > 1 && digits[0] == '0' && leading_digits(digits) == digits.size() && unit.empty() &&
         scale == 0;
}

bool Number::is_integer(DecimalMark preferred) const {
  constexpr std::size_t bigint_digits = 18;
  if (plain) return digits.size() <= bigint_digits;
  return exponent.empty() && scale == 0 &&
         digits.find(static_cast<char>(mark(preferred))) == std::string_view::npos &&
         static_cast<std::size_t>(std::ranges::count_if(digits, is_digit)) <= bigint_digits;
}

void Number::append_to(std::string& text, DecimalMark preferred) const {
  const char decimal = static_cast<char>(mark(preferred));
  if (negative) text += '-';
  if (std::ranges::all_of(digits, [&](char c) { return is_digit(c) || (c == '.' && decimal == '.'); })) {
    text += digits;
  } else {
    for (const char c : digits) {
      if (is_digit(c) || c == decimal) text += c == decimal ? '.' : c;
    }
  }
  if (!exponent.empty()) text += exponent;
  if (scale != 0) text += "E+" + std::to_string(scale);
}

double Number::step(DecimalMark preferred) const {
  const std::size_t at = digits.find(static_cast<char>(mark(preferred)));
  return std::pow(10.0, scale - static_cast<int>(at == std::string_view::npos ? 0 : digits.size() - at - 1));
}

double Number::approximate(DecimalMark preferred) const {
  const char decimal = static_cast<char>(mark(preferred));
  static constexpr std::array<double, 8> powers = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
  constexpr std::uint64_t enough = 100'000'000'000'000'000;
  std::uint64_t leading = 0;
  int power = scale;
  int in_fraction = 0;
  for (const char c : digits) {
    if (!is_digit(c)) {
      in_fraction |= c == decimal ? 1 : 0;
    } else if (leading < enough) {
      leading = leading * 10 + static_cast<std::uint64_t>(c - '0');
      power -= in_fraction;
    } else {
      power += 1 - in_fraction;
    }
  }
  if (!exponent.empty()) power += std::stoi(std::string(exponent.substr(1)));
  const double value = static_cast<double>(leading) * (negative ? -1 : 1);
  const bool listed = power <= 0 && -power < std::ssize(powers);
  return listed ? value / powers[static_cast<std::size_t>(-power)] : value * std::pow(10.0, power);
}

}  // namespace fundqa::ingest
