#include "catalog/evidence/column_traits.h"

#include <cmath>
#include <set>

#include "catalog/concepts/column_concepts.h"
#include "catalog/concepts/currencies.h"
#include "catalog/names/codes.h"

namespace fundqa {
namespace {

using TextTest = std::function<bool(const std::string&)>;
using TraitTests = std::vector<std::pair<const char*, bool>>;

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

// The first few hundred values say enough.
bool mostly(const SampledColumn& sampled, const TextTest& test) {
  const auto looked_at = std::min<std::ptrdiff_t>(std::ssize(sampled.distinct), 300);
  return 4 * std::count_if(sampled.distinct.begin(), sampled.distinct.begin() + looked_at, test) >=
         3 * looked_at;
}

bool is_prose(const SampledColumn& sampled) {
  std::size_t spaces = 0;
  std::size_t bytes = 0;
  for (const std::string& value : sampled.distinct) {
    spaces += static_cast<std::size_t>(std::ranges::count(value, ' '));
    bytes += value.size();
  }
  return spaces > 10 * sampled.distinct.size() || bytes > 120 * sampled.distinct.size();
}

bool holds_places(const SampledColumn& sampled, const std::string& standard) {
  return sampled.distinct.size() <= 300 &&
         mostly(sampled, [&](const std::string& value) { return is_place_code(standard, value); });
}

bool is_isin(const std::string& text) {
  const auto is_code_letter = [](char c) { return is_capital(c) || (c >= '0' && c <= '9'); };
  return text.size() == 12 && is_capital(text[0]) && is_capital(text[1]) && is_digits(text.substr(11)) &&
         std::ranges::all_of(text, is_code_letter) && is_place_code("country", text.substr(0, 2));
}

// Nine characters, of which the last checks the others.
bool is_cusip(const std::string& text) {
  if (text.size() != 9 || !is_digits(text.substr(1, 2))) return false;
  int sum = 0;
  for (std::size_t at = 0; at < 8; ++at) {
    const int value = (is_capital(text[at]) ? text[at] - 'A' + 10 : text[at] - '0') * (at % 2 == 0 ? 1 : 2);
    sum += value / 10 + value % 10;
  }
  return text[8] - '0' == (10 - sum % 10) % 10;
}

// From 0 or 1 on, as a data frame numbers its rows. Some may have been dropped, or the count start again.
bool numbers_rows(const std::vector<double>& numbers) {
  std::size_t steps = 0;
  for (std::size_t at = 1; at < numbers.size(); ++at) steps += numbers[at] == numbers[at - 1] + 1 ? 1 : 0;
  return numbers.size() > 2 && (numbers.front() == 0 || numbers.front() == 1) &&
         at_least(75, steps, numbers.size() - 1);
}

bool is_short_code(const std::string& text) {
  return text.size() <= 8 && std::ranges::any_of(text, is_capital) &&
         std::ranges::none_of(text, [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); });
}

// "Cash & Cash Investments", but not "Cash America".
bool has_cash_rows(const SampledColumn& sampled) {
  bool found = false;
  for (const std::string& value : sampled.distinct) {
    if (fold(value.substr(0, 4)) != "cash") continue;
    const WordList words = words_of(value);
    if (words[0] != "cash" || (words.size() > 1 && !is_concept_word("after cash", words[1]))) return false;
    found = true;
  }
  return found;
}

// Only a column of few values is a status or a type.
WordList few_values(const SampledColumn& sampled) {
  constexpr std::size_t most = 30;
  WordList values;
  if (sampled.distinct.size() > most) return values;
  for (const std::string& value : sampled.distinct) values.push_back(join(words_of(value), " "));
  return values;
}

bool has_unfilled(const SampledColumn& sampled) {
  return std::ranges::any_of(few_values(sampled), [](const std::string& value) {
    return concept_lists().has_part("unfilled", split(value, ' '));
  });
}

// "Add 5%" and "Reduce", and not the buy, hold and sell of a rating.
bool tells_position_changes(const SampledColumn& sampled) {
  const auto is_step = [](const std::string& value) {
    const std::string word = fold(value.substr(0, value.find(' ')));
    return is_concept_word("is_added", word) || is_concept_word("is_trimmed", word);
  };
  const auto is_short = [](const std::string& value) { return std::ranges::count(value, ' ') < 2; };
  return mostly(sampled, is_short) && std::ranges::any_of(sampled.distinct, is_step);
}

// `side` 0 looks for the names of coins, and 1 for their symbols. One alone may be a stock's ticker.
bool holds_coins(const SampledColumn& sampled, std::size_t side) {
  std::set<std::string> starts;
  for (const std::string& value : few_values(sampled)) starts.insert(value.substr(0, value.find(' ')));
  const auto found = std::ranges::count_if(concept_lists().list("coin"), [&](const std::string& entry) {
    return starts.contains(fold(split(entry, '=').at(side)));
  });
  return found > 1 && 4 * found >= std::ssize(starts);
}

TraitTests text_traits(const SampledColumn& sampled) {
  const bool holds_countries = holds_places(sampled, "country");
  return {{"prose", is_prose(sampled)},
          {"gaps", sampled.filled < sampled.codes.size()},
          {"countries", holds_countries},
          {"country names",
           holds_countries && mostly(sampled, [](const std::string& value) { return value.size() > 3; })},
          {"us_states", holds_places(sampled, "us_state")},
          {"currencies", mostly(sampled, is_currency_code)},
          {"isins", mostly(sampled, is_isin)},
          {"cusips", sampled.distinct.size() > 3 && mostly(sampled, is_cusip) &&
                         !std::ranges::all_of(sampled.distinct, is_digits)},
          {"codes", mostly(sampled, is_short_code)},
          {"links", mostly(sampled, [](const std::string& value) { return value.starts_with("http"); })},
          {"starred", std::ranges::any_of(sampled.distinct,
                                          [](const std::string& value) { return value.ends_with("**"); })},
          {"percentages", mostly(sampled, [](const std::string& value) { return value.ends_with('%'); })},
          {"position changes", tells_position_changes(sampled)},
          {"cash", has_cash_rows(sampled)},
          {"unfilled", has_unfilled(sampled)},
          {"coin names", holds_coins(sampled, 0)},
          {"coin symbols", holds_coins(sampled, 1)},
          {"repeats", 3 * sampled.distinct.size() < 2 * sampled.filled}};
}

TraitTests number_traits(const SampledColumn& sampled) {
  double sum = 0;
  double largest = 0;
  std::size_t negative = 0;
  std::size_t positive = 0;
  std::size_t large = 0;
  for (const double number : sampled.numbers) {
    sum += number;
    largest = std::max(largest, std::abs(number));
    negative += number < 0 ? 1 : 0;
    positive += number > 0 ? 1 : 0;
    large += number >= 1e7 ? 1 : 0;
  }
  const auto lie_below = [&](double limit, std::size_t percent) {
    const auto is_below = [&](double number) { return number != 0 && std::abs(number) < limit; };
    const auto below = static_cast<std::size_t>(std::ranges::count_if(sampled.numbers, is_below));
    return below > 0 && at_least(percent, below, positive + negative);
  };
  const auto all = [&](const TextTest& test) { return std::ranges::all_of(sampled.distinct, test); };
  std::set<double> values;  // `numbers` has a 0 for each null too
  for (const std::string& value : sampled.distinct) values.insert(std::strtod(value.c_str(), nullptr));
  const auto is_year = [](const std::string& value) {
    return value.size() == 4 && is_digits(value) && value >= "1800" && value <= "2100";
  };
  const auto is_in_cents = [](const std::string& value) {
    return value.find('.') == std::string::npos || value.find_last_not_of('0') <= value.find('.') + 2;
  };
  return {{"whole", all(is_digits)},
          {"binary", all([](const std::string& value) { return value == "0" || value == "1"; })},
          {"years", all(is_year)},
          {"finer than cents", !all(is_in_cents)},
          {"negative", negative > 0},
          {"vast", positive > 0 && at_least(70, large, positive + negative)},
          {"under ten million", large == 0},
          {"0 for none", negative == 0 && positive > 0 && values.contains(0)},
          {"-99.99 for none", values.contains(-99.99)},
          {"-999 for none", values.contains(-999)},
          {"mostly positive", at_least(70, positive, positive + negative)},
          {"mostly negative", negative > 0 && at_least(90, negative, positive + negative)},
          {"hundred in all", sum > 95 && sum < 105},
          {"up to a hundred", largest > 1 && largest <= 100},
          {"up to one", largest <= 1},
          {"down to minus one", negative > 0 && *values.begin() >= -1},
          {"fractions", lie_below(0.5, 80)},
          {"full", sampled.filled == sampled.numbers.size()},
          {"tenths", lie_below(0.15, 75)},
          {"hundredths", lie_below(0.025, 90)},
          {"row numbers", numbers_rows(sampled.numbers)}};
}

TraitTests time_traits(const SampledColumn& sampled) {
  const WordList& times = sampled.distinct;
  std::size_t falls = 0;
  for (std::size_t at = 1; at < times.size(); ++at) falls += times[at] < times[at - 1] ? 1 : 0;
  std::set<std::string> days;
  for (const std::string& time : times) days.insert(time.substr(0, std::string_view("2024-12-31").size()));
  std::set<std::string> months;
  for (const std::string& day : days) months.insert(day.substr(0, std::string_view("2024-12").size()));
  return {{"most days", days.size() >= 10 * months.size()},
          {"daily", sampled.column->type != FieldType::date && at_least(90, days.size(), times.size())},
          {"scattered", times.size() > 20 && 4 * times.size() > sampled.filled},
          {"nearly unique", times.size() < sampled.filled && is_nearly_unique(sampled)},
          {"descending", falls > 0 && at_least(75, falls, times.size() - 1)}};
}

}  // namespace

// A download often has a day or two twice.
bool is_nearly_unique(const SampledColumn& time) {
  constexpr std::size_t fewest_times = 40;
  const std::size_t times = time.distinct.size();
  return at_least(99, times, time.filled) || (times >= fewest_times && times + 2 >= time.filled);
}

WordList column_traits(const SampledColumn& sampled) {
  if (sampled.distinct.empty()) return sampled.codes.empty() ? WordList{} : WordList{"sparse"};
  TraitTests tests;
  if (sampled.is_numeric()) tests = number_traits(sampled);
  if (sampled.is_temporal()) tests = time_traits(sampled);
  if (sampled.is_text()) tests = text_traits(sampled);
  tests.emplace_back("recurs", sampled.distinct.size() < sampled.filled);
  tests.emplace_back("sparse", sampled.is_sparse());
  WordList traits;
  for (const auto& [trait, holds] : tests) {
    if (holds) traits.emplace_back(trait);
  }
  if (!sampled.is_text()) return traits;
  for (const std::string& value : few_values(sampled)) {
    if (is_concept_word("type of cash", singular(value))) add_once(traits, "says " + singular(value));
  }
  for (const std::string& value : sampled.distinct) {
    constexpr std::size_t longest = 48;
    const std::string folded = value.size() <= longest ? fold(value) : "";
    const std::string phrase = folded.substr(0, folded.find(" as of "));
    if (is_concept_word("balance row", phrase)) add_once(traits, "says " + phrase);
  }
  return traits;
}

}  // namespace fundqa
