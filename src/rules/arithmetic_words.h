// The words of arithmetic and of reports' labels in one language, from data/arithmetic/LANGUAGE.json.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "language/tokens.h"

namespace fundqa::arithmetic {

// What a phrase does in a question, with its key under "cues".
// clang-format off
#define FUNDQA_CUES(X) \
  X(filler, "filler") X(the, "the") X(ask, "ask") X(also, "also") X(be, "be") X(part, "part") X(of, "of") \
  X(conjunction, "and") X(alternative, "or") X(comma, "comma") X(from, "from") X(to, "to") X(by, "by") \
  X(between, "between") X(versus, "versus") X(open, "open") X(close, "close") \
  /* These point at earlier turns. */ \
  X(that, "that") X(it, "it") X(one, "one") X(former, "former") X(latter, "latter") X(previous, "previous") \
  X(those, "those") X(both, "both") X(all, "all") X(figure, "figure") X(original, "original") \
  X(period, "period") X(that_year, "that_year") X(year_before, "year_before") X(year_after, "year_after") \
  /* Operators. */ \
  X(plus, "plus") X(including, "including") X(minus, "minus") X(taken_from, "taken_from") X(times, "times") \
  X(over, "over") X(percent_of, "percent_of") X(power, "power") X(squared, "squared") X(greater, "greater") \
  X(smaller, "smaller") X(add, "add") X(subtract, "subtract") X(multiply, "multiply") X(divide, "divide") \
  X(excess, "excess") X(shortfall, "shortfall") X(multiple, "multiple") \
  /* Functions. */ \
  X(change, "change") X(decrease, "decrease") X(difference, "difference") X(growth, "growth") \
  X(shrinkage, "shrinkage") X(yield, "yield") X(rate_of_return, "rate_of_return") X(sum, "sum") \
  X(total, "total") X(average, "average") X(maximum, "maximum") X(minimum, "minimum") X(ratio, "ratio") \
  X(product, "product") X(portion, "portion") X(percent, "percent") X(negative, "negative") \
  X(absolute, "absolute") \
  /* Units of the result. */ \
  X(in_percent, "in_percent") X(in_decimal, "in_decimal") X(in_units, "in_units") \
  X(in_thousands, "in_thousands") X(in_millions, "in_millions") X(in_billions, "in_billions")
// clang-format on

#define FUNDQA_CUE_ENUMERATOR(cue, key) cue,
enum class Cue : std::uint8_t {
  word,     // for a label or the caption to match
  hint,     // a word that may go unmatched: "the balance of cash"
  number,   //
  year,     //
  several,  // "those three", "the five year period"
  FUNDQA_CUES(FUNDQA_CUE_ENUMERATOR)
};
#undef FUNDQA_CUE_ENUMERATOR

// What a word means in a label. The keys under "classes" have the same names, in this order.
enum class WordClass : std::uint8_t {
  hint,
  total,
  net,
  opening,  // of a balance
  closing,
  quarter,  // the ordinals, in order
  time,
  index,  // these all name the figures of a table that starts at 100
  negating,
  amount,
  derived,  // beside an amount, it makes another figure of it: "margin", "per share"
  count,
  worth,
  price,
  preposition,  // it ends the head of a label
};

// The grammar cannot account for the question.
struct Unread : Refusal {
  using Refusal::Refusal;

  // Where several cells fit: the labels to choose from, for the words that end at this byte of the question.
  struct Tie {
    std::vector<std::string> labels;
    std::string words;
    std::size_t end = 0;
    bool near = false;  // the words are in each of the labels; otherwise the question left this open
  };
  Tie tie;
};

class ArithmeticWords {
 public:
  static const ArithmeticWords& of(const std::string& language);  // English, if there are none for it

  ArithmeticWords(std::string language, std::string_view json);

  [[nodiscard]] const std::string& language() const { return language_; }

  // Tokens with one spelling for what means the same: "revenue" is "sales", "S & P" is "sp", and "12/31/09"
  // and "Dec. 31, 2009" both become a date ("@12-31") and a year.
  [[nodiscard]] std::vector<Token> tokens(std::string_view text) const;

  // A number's word gives its digits.
  [[nodiscard]] std::string stem(const Token& token) const;

  // The longest phrase that the tokens start with, and its length; else one word.
  [[nodiscard]] std::pair<Cue, std::size_t> cue_at(std::span<const Token> tokens) const;
  [[nodiscard]] Cue cue_of(const Token& token) const { return cue_at({&token, 1}).first; }

  // Whether it only holds a label's words together.
  [[nodiscard]] bool is_small(const Token& token) const;

  [[nodiscard]] const std::vector<std::string>& stems_of(WordClass kind) const;
  [[nodiscard]] bool is(WordClass kind, const std::string& stem) const;
  [[nodiscard]] bool any_is(WordClass kind, const std::vector<std::string>& stems) const;

  [[nodiscard]] std::string say(const std::string& key,
                                std::initializer_list<std::string> arguments = {}) const;

  // Throws Unread, with what `say` gives.
  [[noreturn]] void fail(const std::string& key, std::initializer_list<std::string> arguments = {}) const;

 private:
  std::string language_;
  std::map<std::string, Cue> cues_;
  std::map<std::string, std::string> same_;
  std::vector<std::vector<std::string>> classes_;
  std::map<std::string, std::string> replies_;
};

// Of the stems that ArithmeticWords::tokens makes of dates: "@03" is March, and "@03-31" its last day.
constexpr std::string_view first_day_of_year = "@01-01";
constexpr std::string_view last_day_of_year = "@12-31";
inline bool is_date(std::string_view stem) { return stem.size() > 1 && stem.front() == '@'; }
inline std::string month_of_date(const std::string& stem) { return stem.substr(0, 3); }
inline bool is_day(const std::string& stem) { return is_date(stem) && stem != month_of_date(stem); }

}  // namespace fundqa::arithmetic
