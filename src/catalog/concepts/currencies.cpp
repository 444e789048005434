#include "catalog/concepts/currencies.h"

#include <unicode/ucurr.h>
#include <unicode/unistr.h>

#include <cmath>

#include "catalog/inference/naming.h"

namespace fundqa {
namespace {

const WordLists& currency_lists() {
  static const WordLists lists("concepts/currencies.txt");
  return lists;
}

// How far the rates are from those per `base`, as the largest factor; with `inverse`, from its prices.
double misfit(const std::map<std::string, double>& rates, const std::string& base, bool inverse) {
  const auto per_dollar = [](const std::string& code) {
    const WordList& typical = currency_lists().paired_with("per dollar", code);
    return typical.empty() ? 0 : std::stod(typical.front());
  };
  double worst = 0;
  for (const auto& [code, rate] : rates) {
    if (per_dollar(code) == 0 || rate <= 0) continue;
    if (code == base && rate != 1) return HUGE_VAL;
    const double factor = (inverse ? 1 / rate : rate) * per_dollar(base) / per_dollar(code);
    worst = std::max({worst, factor, 1 / factor});
  }
  return worst == 0 ? HUGE_VAL : worst;
}

}  // namespace

bool is_currency_code(const std::string& text) {
  if (currency_lists().has("further code", text)) return true;
  if (text.size() != 3 || !std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; }))
    return false;

  UErrorCode status = U_ZERO_ERROR;
  return ucurr_isAvailable(icu::UnicodeString::fromUTF8(text).getTerminatedBuffer(), U_DATE_MIN, U_DATE_MAX,
                           &status) != 0;
}

std::string currency_of(const std::string& text) {
  const WordList& signed_as = currency_lists().paired_with("sign", text);
  if (!signed_as.empty()) return signed_as.front();
  return is_currency_code(text) ? text : "";
}

std::string currency_in_name(const std::string& word) {
  return currency_lists().has("in names", word) ? upper_case(word) : "";
}

std::string likely_base(const std::map<std::string, double>& rates) {
  std::multimap<double, std::string> fits;  // an inverse fit names no base
  for (const char* base : {"USD", "EUR", "GBP"}) {
    fits.emplace(misfit(rates, base, false), base);
    fits.emplace(misfit(rates, base, true), "");
  }
  constexpr double farthest = 1.45;
  constexpr double margin = 1.08;
  const double best = fits.begin()->first;
  return best < farthest && std::next(fits.begin())->first > margin * best ? fits.begin()->second : "";
}

}  // namespace fundqa
