// From the meaning of a question to its program. interpreter.cpp has the operations, functions.cpp the
// changes, sums and shares, and years.cpp the questions for a year.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parse/reports/operands.h"

namespace fundqa::reports {

struct Program {
  Term term;
  std::string output;  // the name of its column, which gives its unit: value, percent, millions, year...
  std::vector<std::string> assumptions;
};

// Its functions throw Unread.
class Interpreter {
 public:
  // `cells` is null unless a report is asked about. Each figure that is tried takes one of `tries_left`.
  Interpreter(const Meaning& question, const Words& words, const Cells* cells, const Memory& memory,
              int& tries_left)
      : question_(question),
        words_(words),
        cells_(cells),
        memory_(memory),
        tries_left_(tries_left),
        operands_(question, words, cells, memory) {}

  Program program();

 private:
  // A function of the grammar, with what it is of.
  struct Call {
    std::string kind;
    const Meaning& of;  // `none` if it is only a name, which is then in the scope
    Naming said;        // all of it
    Scope scope;
  };

  Term answer(const Meaning& question);
  [[nodiscard]] std::optional<Term> repeated(const Meaning& question) const;
  Term years_where(const Meaning& question);
  Term figure(const Meaning& meaning, const Scope& scope);
  [[nodiscard]] Term number(const Meaning& meaning, const Scope& scope) const;
  Terms together(const std::vector<const Meaning*>& parts, const Scope& scope, std::string_view joint);
  Terms in_order(const std::vector<const Meaning*>& parts, const std::vector<std::size_t>& order, Scope scope,
                 std::string_view joint);
  Term apply(const std::string& operation, Term left, Term right);
  [[nodiscard]] Term as_percent(const Term& term) const;
  Term rescaled(const Term& term, int scale);

  [[nodiscard]] Call call_of(const std::string& kind, const Meaning& of, const Meaning& lead,
                             Scope scope) const;
  Term function(const Meaning& meaning, const Scope& scope);
  Terms over(const Call& call, const std::vector<Time>& times);
  Terms named_figures(const Call& call);
  Term change(const Call& call, const std::string& kind);
  Term change_in_mind(const Call& call, const std::string& kind);
  Term change_over_implied_years(const Call& call, const std::string& kind);
  std::optional<Term> change_over_years_in_mind(const Call& call, const std::string& kind);
  Term subtraction(const std::string& kind, Term first, Term second, bool from_first);
  Term growth(Call call);
  Term ratio(const Call& call);
  Term share(const Call& call);
  Terms list(const Call& call);
  [[nodiscard]] Terms list_in_mind(const Call& call) const;
  [[nodiscard]] std::vector<Time> years_spanned(const Naming& said) const;
  [[nodiscard]] Terms pair_in_mind(const Call& call) const;
  Term fold(const std::string& kind, const Terms& terms);
  std::optional<Term> total_in_mind(const Naming& said, const Scope& scope);
  Term including(const Meaning& meaning, const Scope& scope);

  const Meaning& question_;
  const Words& words_;
  const Cells* cells_;
  const Memory& memory_;
  int& tries_left_;
  Operands operands_;
  std::vector<std::string> assumptions_;
};

}  // namespace fundqa::reports
