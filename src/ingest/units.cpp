#include "ingest/units.h"

#include <algorithm>

#include "ingest/numbers.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t longest_unit = 40;

std::string currency_of(const std::string& word) {
  const auto named = vocabulary().currency_names.find(fold(word));
  if (named != vocabulary().currency_names.end()) return named->second;
  return is_currency(word) ? word : "";
}

int scale_of(std::string_view word) {
  const auto found = vocabulary().scales.find(fold(word));
  return found == vocabulary().scales.end() ? 0 : found->second;
}

// "($000s)" gives ( $ 000s.
WordList unit_words(std::string_view text) {
  std::string spaced = replace_all(replace_all(std::string(text), "’", " "), "(", " ( ");
  std::ranges::replace_if(
      spaced, [](char c) { return contains(std::string_view(")[],:;'"), c); }, ' ');
  WordList words;
  for (std::string word : split(spaced, ' ')) {
    if (word.size() > 1 && word.ends_with('.') && !is_currency(word)) word.pop_back();
    const auto sign = std::ranges::find_if(vocabulary().currency, [&](const std::string& each) {
      return word.starts_with(each) && scale_of(word.substr(each.size())) != 0;
    });
    if (sign != vocabulary().currency.end()) words.push_back(*sign);
    words.push_back(word.substr(sign != vocabulary().currency.end() ? sign->size() : 0));
  }
  return words;
}

// Nothing unless every word is part of a currency, a percentage or a scale.
std::optional<Unit> read_money_unit(std::string_view text) {
  Unit unit;
  bool lone_letters = false;  // m is also a metre
  for (const std::string& word : unit_words(text)) {
    if (word == "%" || !currency_of(word).empty()) {
      unit.name = word == "%" ? word : currency_of(word);
    } else if (scale_of(word) != 0) {
      unit.scale = scale_of(word);
      lone_letters = word.size() < 3;
    } else if (word != "(" && !is_one_of(word, vocabulary().before_currency)) {
      return std::nullopt;
    }
  }
  if (unit.name.empty() && (unit.scale == 0 || lone_letters)) return std::nullopt;
  return unit;
}

}  // namespace

bool is_currency(std::string_view unit) { return contains(vocabulary().currency, unit); }

std::optional<Unit> read_unit(std::string_view cell) {
  if (cell.size() > longest_unit || is_digits(cell)) return std::nullopt;
  if (std::optional<Unit> unit = read_money_unit(cell)) return unit;
  const bool bracketed =
      cell.size() > 2 && ((cell.front() == '(' && cell.back() == ')' && !read_number(cell)) ||
                          (cell.front() == '[' && cell.back() == ']'));
  if (bracketed) return Unit{std::string(strip(cell.substr(1, cell.size() - 2)))};
  if (is_one_of(cell, vocabulary().unit)) return Unit{std::string(cell)};
  return std::nullopt;
}

Unit unit_in_header(std::string_view header) {
  const std::size_t open = header.find_last_of("([");
  if (open == std::string_view::npos || header.size() - open > longest_unit) return {};
  return read_money_unit(header.substr(open)).value_or(Unit{});
}

Unit unit_in_title(std::string_view title) {
  if (std::optional<Unit> unit = read_money_unit(title); unit && unit->name != "%") return *unit;
  const WordList words = unit_words(title);
  Unit unit;
  bool announced = false;  // by "in" or a bracket; a fund's own name may hold USD or "million"
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool american = at > 0 && is_one_of(words[at - 1], {"us", "u.s"}) && currency_of(words[at]) == "$";
    const std::string currency = american ? "USD" : currency_of(words[at]);
    const int scale = scale_of(words[at]);
    const bool after_bracket = at > 0 && words[at - 1] == "(";
    const bool more = at + 1 < words.size();
    const bool before_scale =
        more && scale_of(words[at + 1]) != 0 && (after_bracket || at + 2 == words.size());
    const bool before_in = more && is_one_of(words[at + 1], {"in"});
    if (!currency.empty() && unit.name.empty() &&
        ((announced && !after_bracket) || before_scale || before_in)) {
      unit.name = currency;
    }
    if (scale != 0 && announced && unit.scale == 0 && (words[at].size() > 2 || !unit.name.empty()))
      unit.scale = scale;
    const bool is_country = announced && is_one_of(words[at], {"us", "u.s"});
    announced = words[at] == "(" || is_country || (!currency.empty() && currency == unit.name) ||
                contains(vocabulary().before_currency, fold(words[at]));
  }
  return unit;
}

std::string currency_code(const std::string& unit) {
  const auto codes = vocabulary().currency_signs.find(unit);
  return codes != vocabulary().currency_signs.end() && codes->second.size() == 1 ? codes->second.front()
                                                                                 : unit;
}

bool may_be_same_unit(const std::string& one, const std::string& other) {
  const auto stands_for = [](const std::string& sign, const std::string& unit) {
    const auto codes = vocabulary().currency_signs.find(sign);
    return codes != vocabulary().currency_signs.end() && contains(codes->second, currency_code(unit));
  };
  return fold(one) == fold(other) || stands_for(one, other) || stands_for(other, one);
}

}  // namespace fundqa::ingest
