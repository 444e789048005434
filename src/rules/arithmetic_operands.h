// What the operands of a question stand for: numbers, cells and earlier results.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rules/arithmetic_memory.h"
#include "rules/arithmetic_phrase.h"

namespace fundqa::arithmetic {

// What the rest of a question tells one of its operands.
struct Scope {
  std::string year;
  Facts anchors;            // of the other operands
  std::vector<Term> taken;  // the other operands
  std::optional<Cue> kind;  // that another operand names, as in "the return of A less that of B"
  bool is_whole = false;    // a share is asked of it
  bool is_base = false;     // a change is divided by it
  bool is_operand = false;  // it is not the whole question
};

// Its functions throw Unread.
class Operands {
 public:
  // `cells` is null unless a report is asked about.
  Operands(const ArithmeticWords& words, const Cells* cells, const Memory& memory)
      : words_(words), cells_(cells), memory_(memory) {}

  // The phrase with "that year" and "the initial investment" as years. Fails for a word that the report
  // lacks.
  [[nodiscard]] Phrase settled(Phrase phrase) const;

  // One operand with no arithmetic in it.
  [[nodiscard]] Term single(const Phrase& phrase, const Scope& scope) const;

  // The last result of this kind (change, sum, ratio...) on what the phrase names; else the last of the kind,
  // moved there.
  [[nodiscard]] std::optional<Term> earlier(Cue kind, const Phrase& phrase, const Scope& scope) const;

  // The same program on the row, column or years that the phrase names, or on those of `beside`. Nothing if
  // that would leave out or merge any of its cells.
  [[nodiscard]] std::optional<Term> moved(const Term& term, const Phrase& phrase,
                                          const Fact* beside = nullptr) const;

  // Text that sorts terms by time; empty for one without a date.
  [[nodiscard]] std::string moment(const Term& term) const;

  // What a change started from.
  [[nodiscard]] Term base_of(const Term& change) const;

  // The count of its words that are in labels, or could be. Hints and times name nothing.
  [[nodiscard]] std::size_t names_in(const Phrase& phrase) const;

  // It says when, as "the end of" and "first quarter" do, but is no year.
  [[nodiscard]] bool is_time_word(const Item& item) const;

  // It names nothing and no time: "that value", "the total".
  [[nodiscard]] bool is_bare(const Phrase& phrase) const;

 private:
  [[nodiscard]] Phrase with_years(Phrase phrase) const;
  [[nodiscard]] std::optional<Term> constant(const Phrase& phrase, const Scope& scope) const;
  [[nodiscard]] std::optional<Term> reference(const Phrase& phrase, const Scope& scope) const;
  [[nodiscard]] Wanted wanted_by(const Phrase& phrase) const;
  [[nodiscard]] Term cell(const Phrase& phrase, const Scope& scope) const;
  [[noreturn]] void fail_for_tie(const Facts& facts, const Wanted& wanted, const Phrase& phrase) const;

  const ArithmeticWords& words_;
  const Cells* cells_;
  const Memory& memory_;
};

}  // namespace fundqa::arithmetic
