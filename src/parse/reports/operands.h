// What the names of a question stand for: cells and earlier results.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "match/reports/cells.h"
#include "parse/meaning.h"
#include "parse/reports/memory.h"

namespace fundqa::reports {

using parse::Meaning;
using Terms = std::vector<Term>;

std::vector<const Meaning*> all_named(const Meaning& meaning, std::string_view name);

struct Time {
  std::string year;
  Stems moment = {};  // where in the year
  bool operator==(const Time&) const = default;
};

// All that a meaning says of its figures, in no order.
struct Naming {
  Stems words;
  std::vector<Time> times;
  WordList marks;         // the constructors and constants in it: "that", "span", "several"
  std::size_t count = 0;  // of "several", if it is said
  WordList typed;
  std::size_t end = 0;  // in bytes of the question

  [[nodiscard]] bool has(std::initializer_list<std::string_view> any) const;
  [[nodiscard]] bool points_back() const { return has({"that", "it", "those"}); }
  [[nodiscard]] Naming at(std::vector<Time> others) const;  // with these in place of its times and count
  Naming& operator+=(const Naming& more);
};

// What the rest of a question tells one of its operands.
struct Scope {
  Naming shared;
  std::optional<Time> time;  // of those named, the one to take now
  std::string year;          // of another operand
  Facts anchors;             // of the other operands
  Terms taken;               // the other operands
  std::string kind;          // that another operand names, as in "the return of A less that of B"
  bool is_whole = false;     // a share is asked of it
  bool is_base = false;      // a change is divided by it
  bool is_operand = false;   // it is not the whole question
};

// Its functions throw Unread.
class Operands {
 public:
  // `cells` is null unless a report is asked about.
  Operands(const Meaning& question, const Words& words, const Cells* cells, const Memory& memory);

  [[nodiscard]] Naming naming(const Meaning& meaning) const;

  // With what the scope adds. An operand keeps its own times, if it has any.
  [[nodiscard]] Naming naming(const Meaning& meaning, const Scope& scope) const;

  // One operand with no arithmetic in it.
  [[nodiscard]] Term single(const Meaning& name, const Scope& scope) const;

  // The last result of this kind (change, sum, ratio...) on what is named; else the last of the kind, moved
  // there.
  [[nodiscard]] std::optional<Term> earlier(std::string_view kind, const Naming& said,
                                            const Scope& scope) const;

  // The same program on the row, column or years that are named, or on those of `beside`. Nothing if that
  // would leave out or merge any of its cells.
  [[nodiscard]] std::optional<Term> moved(const Term& term, const Naming& said,
                                          const Fact* beside = nullptr) const;

  // Text that sorts terms by time; empty for one without a date.
  [[nodiscard]] std::string moment(const Term& term) const;

  // What a change started from.
  [[nodiscard]] Term base_of(const Term& change) const;

  // The count of its words that are in labels, or could be. Hints and times name nothing.
  [[nodiscard]] std::size_t names_in(const Naming& said) const;

  // It names nothing and no time: "that value", "the total".
  [[nodiscard]] bool is_bare(const Naming& said) const;

  [[nodiscard]] bool says(const Naming& said, WordClass kind) const {
    return words_.any_is(kind, said.words);
  }
  [[nodiscard]] bool is_total(const Term& term) const;

 private:
  void gather(const Meaning& meaning, Naming& said) const;
  void add_time(const Meaning& time, Naming& said) const;
  [[nodiscard]] std::string year_in_mind(bool but_named) const;
  [[nodiscard]] std::optional<Term> reference(const Naming& said, const Scope& scope) const;
  [[nodiscard]] Wanted wanted_by(const Naming& said) const;
  [[nodiscard]] Term cell(const Naming& said, const Scope& scope) const;
  [[noreturn]] void fail_for_tie(const Facts& facts, const Wanted& wanted, const Naming& said) const;

  const Words& words_;
  const Cells* cells_;
  const Memory& memory_;
  WordList years_named_;
  bool has_number_;
};

}  // namespace fundqa::reports
