#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "plan/proposal.h"
#include "rules/arithmetic_terms.h"
#include "rules/arithmetic_words.h"
#include "rules/report_labels.h"

namespace fundqa::arithmetic {

// The grammar cannot account for the question.
struct Unread : std::runtime_error {
  using runtime_error::runtime_error;

  // For a near tie: the labels to choose from, for the words that end at this byte of the question.
  std::vector<std::string> choices;
  std::string words;
  std::size_t end = 0;
};

// What the rest of a question tells one of its operands.
struct Scope {
  std::string year;
  std::vector<const Fact*> anchors;
  std::optional<Cue> kind;  // of earlier result, as in "the change of A and B"
};

// Finds what the operands of a question stand for: numbers, facts and earlier results. Throws Unread.
class Operands {
 public:
  Operands(const Words& words, const Labels* labels, Results results)
      : words_(words), labels_(labels), results_(std::move(results)) {}

  // One operand with no arithmetic in it.
  Term single(Items items, const Scope& scope);

  // An earlier result of this kind (change, sum, ratio, percent...), moved to any row or year that the
  // items name. Nothing if there is none.
  std::optional<Term> earlier(Cue kind, Items items);

  // The fact that the items name in a given year.
  Term in_year(Items items, const std::string& year, const Scope& scope);

  // The last results, oldest first. With a kind, the last of that kind.
  std::vector<Term> last(std::size_t count, std::optional<Cue> kind = std::nullopt);

  // The same program on the row or year that the items name. Nothing if that would merge its facts.
  std::optional<Term> moved(const Term& term, Items items);

  // The same program on the row or column of a fact that could stand in for one of its own.
  std::optional<Term> moved_beside(const Term& term, const Fact& fact);

  // Fails unless the items say no more than "that" or "those values".
  void require_only_pointing(Items items) const;

  // The results since the last turn that gave none, newest first.
  [[nodiscard]] std::vector<Term> recent() const;

  [[nodiscard]] std::vector<std::string> years(Items items) const;
  [[nodiscard]] bool names_something(Items items) const;  // they hold a word that is not weak
  [[nodiscard]] bool is_label_word(const Item& item) const;
  [[nodiscard]] std::vector<std::string> periods() const;

  [[noreturn]] void fail(const std::string& key, std::initializer_list<std::string> arguments = {}) const;

  bool followed_up = false;  // the conversation was used

 private:
  [[nodiscard]] std::optional<Term> constant(Items items) const;
  [[nodiscard]] std::vector<std::string> stems(Items items) const;
  [[nodiscard]] std::vector<const Fact*> in_mind() const;
  Term reference(Items items, const Scope& scope);
  const Fact& one_fact(const Wanted& wanted, Items items) const;

  const Words& words_;
  const Labels* labels_;  // null unless a report is asked about
  Results results_;
};

// Whether a term is what the word would call it: a change, a sum, a percentage.
bool is_kind(const Term& term, Cue kind);

}  // namespace fundqa::arithmetic
