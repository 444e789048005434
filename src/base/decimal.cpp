#include "base/decimal.h"

#include <algorithm>

#include "base/text.h"

namespace fundqa {

bool is_decimal_text(const std::string& text) {
  return has_digit(text) && text.find_first_not_of("-.0123456789") == std::string::npos;
}

std::string rounded(const std::string& digits, std::size_t decimals) {
  const bool negative = digits.starts_with('-');
  const std::size_t point = std::min(digits.find('.'), digits.size());
  std::string fraction = digits.substr(std::min(point + 1, digits.size()));
  fraction.resize(decimals + 1, '0');
  std::string kept =
      digits.substr(negative ? 1 : 0, point - (negative ? 1 : 0)) + fraction.substr(0, decimals);
  if (fraction.back() >= '5') {
    std::size_t at = kept.size();
    while (at > 0 && kept[at - 1] == '9') kept[--at] = '0';
    if (at == 0) {
      kept.insert(0, "1");
    } else {
      ++kept[at - 1];
    }
  }
  const bool is_zero = kept.find_first_not_of('0') == std::string::npos;
  if (decimals > 0) kept.insert(kept.size() - decimals, ".");
  return (negative && !is_zero ? "-" : "") + kept;
}

std::string without_padding(std::string digits) {
  if (digits.find('.') == std::string::npos || !is_decimal_text(digits)) return digits;
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits;
}

}  // namespace fundqa
