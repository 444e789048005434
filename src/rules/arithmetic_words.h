#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/tokens.h"

namespace fundqa::arithmetic {

// What a phrase does in a question of arithmetic. data/arithmetic/ gives each language's phrases.
// clang-format off
#define FUNDQA_CUES(X) \
  X(filler, "filler") X(ask, "ask") X(again, "again") X(also, "also") X(be, "be") X(part, "part") X(of, "of") \
  X(conjunction, "and") X(alternative, "or") X(comma, "comma") X(from, "from") X(to, "to") \
  X(by, "by") X(between, "between") X(open, "open") X(close, "close") \
  X(that, "that") X(it, "it") X(former, "former") X(latter, "latter") X(those, "those") X(both, "both") \
  X(all_three, "all_three") X(that_year, "that_year") X(year_before, "year_before") \
  X(year_after, "year_after") X(figure, "figure") X(original, "original") \
  X(plus, "plus") X(minus, "minus") X(taken_from, "taken_from") X(times, "times") X(over, "over") \
  X(percent_of, "percent_of") X(power, "power") X(squared, "squared") X(greater, "greater") \
  X(smaller, "smaller") X(change, "change") X(decrease, "decrease") X(difference, "difference") \
  X(growth, "growth") X(sum, "sum") X(total, "total") X(average, "average") X(maximum, "maximum") \
  X(minimum, "minimum") X(ratio, "ratio") X(product, "product") X(portion, "portion") X(percent, "percent") \
  X(negative, "negative") X(absolute, "absolute") X(add, "add") X(subtract, "subtract") \
  X(multiply, "multiply") X(divide, "divide") X(in_units, "in_units") X(in_thousands, "in_thousands") \
  X(in_millions, "in_millions") X(in_billions, "in_billions")
// clang-format on

#define FUNDQA_CUE_ENUMERATOR(cue, key) cue,
enum class Cue : std::uint8_t { word, number, year, FUNDQA_CUES(FUNDQA_CUE_ENUMERATOR) };
#undef FUNDQA_CUE_ENUMERATOR

// A phrase of a question.
struct Item {
  Cue cue = Cue::word;
  std::string text;      // a word's stem, a number's digits, a year
  std::string typed;     // as in the question
  std::size_t end = 0;   // in bytes of the question
  bool percent = false;  // of a number
  bool scaled = false;   // of a number: "million" followed, and is written out in `text`
};

using Items = std::span<const Item>;

bool has(Items items, std::initializer_list<Cue> cues);
std::size_t position(Items items, std::initializer_list<Cue> cues);  // of the first, or the size
std::string typed(Items items);

class Words {
 public:
  static const Words& of(const std::string& language);  // English, if there are none for it

  Words(std::string language, std::string_view json);

  // Tokens with one spelling for what means the same: "December 31" and "closing" both become "end".
  [[nodiscard]] std::vector<Token> tokens(std::string_view text) const;

  // The stems that a label is known by, without small words and footnote marks.
  [[nodiscard]] std::vector<std::string> stems(std::string_view label) const;

  // Where the question quotes one of `labels`, its words are only words: "less than 1 year".
  [[nodiscard]] std::vector<Item> read(const std::string& question,
                                       const std::vector<std::string>& labels) const;

  // A weak word may go unmatched, as "price" in "the price of the S&P 500".
  [[nodiscard]] bool is_weak(const std::string& stem) const;
  [[nodiscard]] bool is_closing(const std::string& stem) const;  // it marks the row that sums a table up
  [[nodiscard]] bool is_negating(const std::string& stem) const;

  [[nodiscard]] std::string say(const std::string& key,
                                std::initializer_list<std::string> arguments = {}) const;

 private:
  [[nodiscard]] std::pair<Cue, std::size_t> cue_at(std::span<const Token> tokens) const;
  [[nodiscard]] bool is_small(const Token& token) const;
  [[nodiscard]] std::vector<bool> quoted(const std::vector<Token>& asked,
                                         const std::vector<std::string>& labels) const;
  std::size_t read_figure(const std::string& question, std::span<const Token> rest, Item& item) const;

  std::string language_;
  std::map<std::string, Cue> cues_;
  std::map<std::string, std::string> same_;
  std::vector<std::string> weak_;
  std::vector<std::string> closing_;
  std::vector<std::string> negating_;
  std::map<std::string, std::string> replies_;
};

}  // namespace fundqa::arithmetic
