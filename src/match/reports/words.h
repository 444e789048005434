// The words of reports' labels in one language, and the replies about them, from data/reports/LANGUAGE.json.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "language/tokens.h"

namespace fundqa::reports {

// What a word means in a label. The keys under "classes" have the same names, in this order.
enum class WordClass : std::uint8_t {
  hint,       // it may go unmatched: "the balance of cash"
  figure,     // "value", "amount": it counts only where nothing else decides
  operation,  // it is a label's word only where the question quotes the label
  qualifier,  // "average", "minimum": a label's word first, and an operation second
  prefix,     // it is no word of its own at the start of another: "indirect"
  sign,       // it opens a label without naming it: "Less: allowance"
  conjunction,
  year,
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

class Words {
 public:
  static const Words& of(const std::string& language);  // English, if there are none for it

  Words(std::string language, std::string_view json);

  [[nodiscard]] const std::string& language() const { return language_; }

  // Tokens with one spelling for what means the same: "revenue" is "sales", "S & P" is "sp", and "12/31/09"
  // and "Dec. 31, 2009" both become a date ("@12-31") and a year.
  [[nodiscard]] std::vector<Token> tokens(std::string_view text) const;

  // A number's word gives its digits.
  [[nodiscard]] std::string stem(const Token& token) const;

  // Whether a quote of a label may add or drop it: an article, "of", punctuation.
  [[nodiscard]] bool is_gap(const Token& token) const;

  // Whether it only holds a label's words together: a gap, "and", "from".
  [[nodiscard]] bool is_small(const Token& token) const;

  [[nodiscard]] const std::vector<std::string>& stems_of(WordClass kind) const;
  [[nodiscard]] bool is(WordClass kind, const std::string& stem) const;
  [[nodiscard]] bool any_is(WordClass kind, const std::vector<std::string>& stems) const;

  [[nodiscard]] std::string say(const std::string& key,
                                std::initializer_list<std::string> arguments = {}) const;

 private:
  std::string language_;
  std::set<std::string> gaps_;
  std::set<std::string> links_;
  std::map<std::string, std::string> same_;
  std::vector<std::vector<std::string>> classes_;
  std::map<std::string, std::string> replies_;
};

// Of the stems that Words::tokens makes of dates: "@03" is March, and "@03-31" its last day.
constexpr std::string_view first_day_of_year = "@01-01";
constexpr std::string_view last_day_of_year = "@12-31";
inline bool is_date(std::string_view stem) { return stem.size() > 1 && stem.front() == '@'; }
inline std::string month_of_date(const std::string& stem) { return stem.substr(0, 3); }
inline bool is_day(const std::string& stem) { return is_date(stem) && stem != month_of_date(stem); }

}  // namespace fundqa::reports
