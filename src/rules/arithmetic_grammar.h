// Reads a question as a program, from the loosest operator down:
//
//   question   term, perhaps with "in millions" or "as a percentage"
//   term       term OPERATOR term | VERB term by term | FUNCTION of list | share of term is term | operand
//   list       term and term... | operand in several years | nothing, for the last results
//
// arithmetic_grammar.cpp has the operators, arithmetic_changes.cpp the changes and growth rates, and
// arithmetic_functions.cpp the other functions.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rules/arithmetic_operands.h"

namespace fundqa::arithmetic {

struct Program {
  Term term;
  std::string output;  // the name of its column, which gives its unit: value, percent, millions...
  std::vector<std::string> assumptions;
};

class Grammar {
 public:
  // `cells` is null unless a report is asked about.
  Grammar(const ArithmeticWords& words, const Cells* cells, const Memory& memory)
      : words_(words), cells_(cells), memory_(memory), operands_(words, cells, memory) {}

  // Throws Unread.
  Program read(const std::string& question);

 private:
  using Terms = std::vector<Term>;
  using Reading = std::function<Term()>;

  // arithmetic_grammar.cpp
  Term whole_question(Phrase phrase, std::string& output);
  Term first_of(const std::vector<Reading>& readings);
  std::optional<Term> repeated(const Phrase& phrase);
  Term term(const Phrase& whole, const Scope& scope);
  Term command(const Phrase& phrase, std::size_t verb, const Scope& scope);
  Term infix(const Phrase& phrase, std::size_t at, const Scope& scope);
  [[nodiscard]] std::size_t loosest_operator(const Phrase& phrase) const;
  Terms together(const std::vector<Phrase>& parts, const Scope& scope, Cue joint);
  Terms in_order(const std::vector<Phrase>& parts, const std::vector<std::size_t>& order, const Scope& scope,
                 Cue joint);
  Term combined(Cue cue, const Phrase& left, const Phrase& right, const Scope& scope);
  Term apply(Cue cue, Term left, Term right);
  [[nodiscard]] Term as_percent(const Term& term) const;
  Term rescaled(const Term& term, int scale);

  // arithmetic_functions.cpp
  static std::size_t first_function(const Phrase& phrase);
  Term function_or_label(const Phrase& phrase, std::size_t at, const Scope& scope);
  Term function(const Phrase& phrase, std::size_t at, const Scope& scope);
  [[nodiscard]] bool labels_have(const Term& term, const Item& item) const;
  Term total(const Phrase& phrase, const Scope& scope);
  Term including(const Phrase& left, const Phrase& right, const Scope& scope);
  Term ratio(const Phrase& phrase, const Scope& scope);
  Term share(const Phrase& lead, const Phrase& rest, const Scope& scope);
  Term share_in_mind();
  Term fold(Cue cue, const Terms& terms);
  Terms list(const Phrase& phrase, const Scope& scope, Cue function);
  Terms list_in_mind(const Phrase& phrase, Cue function);
  Term of_two(const Phrase& phrase, Cues joints, const Scope& scope,
              const std::function<Term(const Terms&, bool)>& make);
  [[nodiscard]] std::vector<Phrase> by_time(const Phrase& phrase) const;
  [[nodiscard]] std::vector<std::string> years_spanned(const std::vector<std::string>& named,
                                                       std::size_t count) const;
  [[nodiscard]] Terms pair_in_mind(const Phrase& phrase) const;

  // arithmetic_changes.cpp
  Term change(Cue cue, const Phrase& phrase, const Scope& scope);
  Term comparison(const Phrase& phrase, std::size_t at, const Scope& scope);
  Term change_in_mind(Cue cue, const Phrase& phrase);
  Term change_over_implied_years(Cue cue, const Phrase& phrase, const Scope& scope);
  Term change_within_year(Cue cue, const Phrase& phrase, const Scope& scope);
  Term growth(Cue cue, const Phrase& phrase, const Scope& scope);
  Term subtraction(Cue cue, Term first, Term second, bool from_first);

  const ArithmeticWords& words_;
  const Cells* cells_;
  const Memory& memory_;
  Operands operands_;
  std::vector<std::string> assumptions_;
  int terms_tried_ = 0;
};

}  // namespace fundqa::arithmetic
