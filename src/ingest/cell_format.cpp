#include "ingest/cell_format.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/date.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

// A format's first section, which is for positive numbers, in its two kinds of characters.
struct FormatCode {
  std::string symbols;   // in lower case
  std::string literals;  // shown as they are
  bool elapsed = false;  // [h]

  explicit FormatCode(std::string_view code) {
    while (!code.empty() && code.front() != ';') code.remove_prefix(std::min(take(code), code.size()));
  }

  std::size_t take(std::string_view code) {
    const char c = code.front();
    if (c == '"' || c == '[') {
      const std::string_view inside = code.substr(1, code.find(c == '"' ? '"' : ']', 1) - 1);
      if (c == '"') literals += inside;
      if (c == '[' && inside.starts_with('$')) literals += inside.substr(1, inside.find('-') - 1);
      elapsed = elapsed || (c == '[' && is_one_of(inside, {"h", "hh", "m", "mm", "s", "ss"}));
      return inside.size() + 2;
    }
    if (c == '\\') literals += code.substr(1, 1);
    if (c == '\\' || c == '_' || c == '*') return 2;
    if (is_one_of(code.substr(0, 7), {"general"})) return 7;
    (c == '$' || static_cast<unsigned char>(c) >= 0x80 ? literals : symbols) += ascii_lower(c);
    return 1;
  }

  [[nodiscard]] bool has(const char* any) const { return symbols.find_first_of(any) != std::string::npos; }
};

// A stored number: 0.digits times ten to the power of `point`.
struct StoredNumber {
  bool negative = false;
  std::string digits;  // with no zeros at either end
  int point = 0;

  bool read(std::string_view text) {
    negative = text.starts_with('-');
    if (negative) text.remove_prefix(1);
    std::size_t at = 0;
    bool in_fraction = false;
    for (; at < text.size() && (is_digit(text[at]) || (text[at] == '.' && !in_fraction)); ++at) {
      if (text[at] == '.') {
        in_fraction = true;
      } else if (text[at] != '0' || !digits.empty()) {
        digits += text[at];
        point += in_fraction ? 0 : 1;
      } else {
        point -= in_fraction ? 1 : 0;
      }
    }
    return at > 0 && (at == text.size() || read_exponent(text.substr(at)));
  }

  bool read_exponent(std::string_view text) {
    if (ascii_lower(text.front()) != 'e') return false;
    text.remove_prefix(text.substr(1).starts_with('+') ? 2 : 1);
    int power = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), power);
    if (fault != std::errc() || end != text.data() + text.size() || power < -400 || power > 400) return false;
    point += power;
    return true;
  }

  // Further digits are the noise of binary arithmetic: 0.30000000000000004.
  void keep_digits(std::size_t count) {
    const bool up = digits.size() > count && digits[count] >= '5';
    digits.resize(std::min(count, digits.size()));
    while (!digits.empty() && digits.back() == (up ? '9' : '0')) digits.pop_back();
    if (up && digits.empty()) {
      digits = "0";
      ++point;
    }
    if (up) ++digits.back();
    if (digits.empty()) *this = {};
  }

  void append_to(std::string& text, const CellFormat& format) const {
    if (negative) text += '-';
    if (point > 15 || point < -20) {
      text.append(digits, 0, 1).append(digits.size() > 1 ? "." : "").append(digits, 1);
      text.append(point > 0 ? "E+" : "E").append(std::to_string(point - 1));
      return;
    }
    const auto whole = static_cast<std::size_t>(std::max(point, 0));
    const std::size_t written = std::min(whole, digits.size());
    text.append(std::max({format.whole_digits, whole, std::size_t{1}}) - whole, '0');
    text.append(digits, 0, written).append(whole - written, '0');
    const auto zeros = static_cast<std::size_t>(std::max(-point, 0));
    const std::size_t decimals = zeros + digits.size() - written;
    if (decimals + format.decimals == 0) return;
    text.append(1, '.').append(zeros, '0').append(digits, written);
    text.append(std::max(format.decimals, decimals) - decimals, '0');
  }
};

void append_clock(std::string& text, std::int64_t milliseconds) {
  const auto padded = [](std::int64_t number, std::size_t width) {
    const std::string digits = std::to_string(number);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
  };
  const std::int64_t seconds = milliseconds / 1000;
  text += padded(seconds / 3600, 2) + ":" + padded(seconds / 60 % 60, 2) + ":" + padded(seconds % 60, 2);
  if (milliseconds % 1000 != 0) text += "." + padded(milliseconds % 1000, 3);
}

bool append_days(std::string& text, std::string_view stored, CellFormat::Kind kind, bool from_1904) {
  constexpr std::int64_t day = 86'400'000;
  constexpr double year_9999 = 2'957'000;
  double count = -1;
  std::from_chars(stored.data(), stored.data() + stored.size(), count);
  if (!(count >= 0 && count < year_9999)) return false;
  const std::int64_t time = std::llround(count * day);
  const bool dateless = time < day && (kind == CellFormat::Kind::time || !from_1904);
  if (kind == CellFormat::Kind::duration || dateless) {
    if (time > 0 || kind != CellFormat::Kind::date) append_clock(text, time);  // day 0 stands for no date
    return true;
  }
  using namespace std::chrono;
  // The count from 1900 includes a 29 February that there never was.
  const Date start = from_1904 ? year(1904) / January / 1 : year(1899) / December / (count < 61 ? 31 : 30);
  text += iso_date(start + days(time / day));
  if (time % day != 0) append_clock(text += ' ', time % day);
  return true;
}

}  // namespace

CellFormat CellFormat::built_in(std::size_t id) {
  if (id == 2 || id == 4 || id == 7 || id == 8 || id == 39 || id == 40 || id == 43 || id == 44)
    return parse("0.00");
  if (id == 9 || id == 10) return parse(id == 9 ? "0%" : "0.00%");
  if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47) return parse("h:mm");
  if (id == 46) return parse("[h]:mm");
  const bool date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return parse(date ? "yyyy" : "");
}

CellFormat CellFormat::parse(std::string_view code) {
  const FormatCode parts(code);
  const std::string& symbols = parts.symbols;
  CellFormat format;
  if (parts.elapsed) {
    format.kind = Kind::duration;
  } else if (parts.has("ydmhs") && !parts.has("#")) {
    format.kind = parts.has("hs") && !parts.has("yd") ? Kind::time : Kind::date;
  } else if (parts.has("%")) {
    format.kind = Kind::percent;
  } else if (contains(vocabulary().currency, strip(parts.literals))) {
    format.currency = strip(parts.literals);
  }
  if (format.kind != Kind::number && format.kind != Kind::percent) return format;
  if (symbols.find_first_not_of('0') == std::string::npos) format.whole_digits = symbols.size();
  if (const std::size_t point = symbols.find('.'); point != std::string::npos && !parts.has("e")) {
    format.decimals = std::min(symbols.find_first_not_of('0', point + 1), symbols.size()) - point - 1;
  }
  const std::size_t last_digit = symbols.find_last_of("0#");
  format.hides_thousands = last_digit != std::string::npos && symbols[last_digit + 1] == ',';
  return format;
}

bool CellFormat::append_to(std::string& text, std::string_view stored, bool days_from_1904) const {
  StoredNumber number;
  if (stored.size() > 64 || !number.read(stored)) return false;
  const bool is_figure = kind == Kind::number || kind == Kind::percent;
  if (!is_figure && append_days(text, stored, kind, days_from_1904)) return true;
  constexpr std::size_t kept_digits = 15;
  if (kind == Kind::number && stored.size() > kept_digits && is_digits(stored)) {
    text += stored;  // an id, which some programs store whole
    return true;
  }
  number.point += kind == Kind::percent ? 2 : 0;
  number.keep_digits(kept_digits);
  number.append_to(text, *this);
  if (kind == Kind::percent) text += '%';
  if (!currency.empty()) text.append(" ").append(currency);
  return true;
}

}  // namespace fundqa::ingest
