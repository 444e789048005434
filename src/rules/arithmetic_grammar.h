#pragma once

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

// Reads a question as a program, from the loosest operator down. Throws Unread.
//
//   question   term, perhaps with "in millions" or "as a percentage"
//   term       term OPERATOR term | VERB term by term | FUNCTION of list | share of term is term | operand
//   list       term and term... | operand in several years | nothing, for the last results
class Grammar {
 public:
  Grammar(const Words& words, Operands& operands) : words_(words), operands_(operands) {}

  Program read(std::vector<Item> items);

 private:
  // arithmetic_grammar.cpp: operators.
  Term term(Items items, const Scope& scope);
  std::optional<Term> infix(Items items, const Scope& scope);
  std::optional<Term> command(Items items, const Scope& scope);
  std::optional<Term> repeated(Items items);
  std::pair<Term, Term> pair(Items left, Items right, Scope scope);
  Term apply(Cue cue, Term left, Term right);
  Term as_percent(Term term);
  Term rescaled(Term term, int scale, bool points_back);

  // arithmetic_functions.cpp: functions of lists.
  std::optional<Term> function(Items items, const Scope& scope);
  Term call(Cue cue, Items rest, const Scope& scope);
  Term change(Cue cue, Items rest, const Scope& scope);
  Term change_in_mind(Cue cue, Items rest);
  Term ordered_change(Cue cue, Term first, Term second, bool from_first);
  Term share(Items items, const Scope& scope);
  Term fold_list(Cue cue, Items rest, const Scope& scope);
  std::vector<Term> list(Items items, Scope scope);
  std::vector<Term> list_in_mind(Items items);

  const Words& words_;
  Operands& operands_;
  std::vector<std::string> assumptions_;
  int depth_ = 0;  // of the term being read: 1 for the whole question
};

std::vector<Item> without(Items items, std::initializer_list<Cue> cues);

}  // namespace fundqa::arithmetic
