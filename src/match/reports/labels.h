// One label of a report's table, as the words that a question can name it by.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "match/reports/words.h"

namespace fundqa::reports {

using Stems = std::vector<std::string>;

// The same stem, or a little less of it: "amort" and "amortiz". Numbers must be equal.
bool has_stem(const Stems& stems, const std::string& stem);

// The tokens as stems, for finding where a question quotes a label. Fillers and punctuation are empty.
Stems quotable(const std::vector<Token>& tokens, const Words& words);

class Label {
 public:
  // `known` has the words of the report and the question, by which to part two that a PDF has run together.
  Label(std::string text, const Words& words, const std::set<std::string>& known);

  void add_alias(const std::string& alias);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& year() const { return year_; }
  [[nodiscard]] const Stems& wording() const { return wording_; }  // as `quotable` gives it, less the gaps
  [[nodiscard]] const Stems& stems() const { return stems_; }

  // Its words less its date: the same for "2007 net revenue" and "2008 net revenue".
  [[nodiscard]] const Stems& subject() const { return subject_; }

  // Where in its year it stands, in an order that sorts: a date's stem, or empty.
  [[nodiscard]] const std::string& date() const { return date_; }

  [[nodiscard]] bool has(const std::string& stem) const;
  [[nodiscard]] bool has(WordClass kind) const;

  // Whether all its words, "net", "total" and "to" among them, stand in this order in a question's wording.
  [[nodiscard]] bool is_quoted_in(const Stems& wording) const;

  // How many of its words, apart from hints, dates and what is in brackets, are not among `said`.
  [[nodiscard]] std::size_t unsaid(const Stems& said) const;

  // Its head is what comes before any preposition: "changes" in "changes in development costs".
  [[nodiscard]] bool head_is_said(const Stems& said) const;
  [[nodiscard]] bool head_is_touched(const Stems& said) const;

  // Whether a word that is left unsaid makes it another figure: "non-tower cash flow" for "tower cash flow",
  // "profit margin" for "profit".
  [[nodiscard]] bool is_other_than(const Stems& said) const;

 private:
  struct Part {
    std::string stem;
    bool in_head = false;
  };

  struct Alias {
    Stems stems;
    bool whole = false;  // it stands for the whole label, not for its start
  };

  void read_word(const Token& token, bool in_head, bool in_brackets);
  void add_initials();
  [[nodiscard]] bool alias_is_said(const Stems& said) const;

  const Words* words_;
  std::string text_;
  std::string year_;
  std::string date_;
  Stems wording_;
  Stems name_;  // its wording, less footnotes and what is in brackets
  Stems stems_;
  Stems subject_;
  std::vector<Part> needed_;
  std::string initials_;
  std::vector<Alias> aliases_;
};

}  // namespace fundqa::reports
