// Which earlier results a question means when it names none: "that", "the change", "those two".
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "parse/reports/term.h"
#include "parse/reports/unread.h"

namespace fundqa::reports {

inline bool is_change_kind(std::string_view kind) {
  return kind == "change" || kind == "decrease" || kind == "difference";
}

inline bool is_growth_kind(std::string_view kind) {
  return kind == "growth" || kind == "shrinkage" || kind == "return" || kind == "rate_of_return";
}

// Whether a term is what a function of the grammar would call it: a change, a sum, a percentage.
bool is_kind(const Term& term, std::string_view kind);

// Its functions throw Unread where the conversation has nothing that fits.
class Memory {
 public:
  // `results` come newest first. `has_turns` may be true without any, if the last turn gave no figure.
  Memory(std::vector<Term> results, bool has_turns) : results_(std::move(results)), has_turns_(has_turns) {}

  [[nodiscard]] const std::vector<Term>& results() const { return results_; }
  [[nodiscard]] const Term& newest() const;

  // Each once, newest first; with the changes that growth rates were made of.
  [[nodiscard]] std::vector<Term> of_kind(std::string_view kind) const;

  // The two that a difference or a ratio would be of, in the order asked.
  [[nodiscard]] std::vector<Term> pair() const;

  // Those that a sum or an average would be of, in the order asked: `count` of them, or if that is 0, as
  // many as belong together.
  [[nodiscard]] std::vector<Term> group(std::size_t count) const;

  // The last change, if all that came after it only repeated its figures or built on it.
  [[nodiscard]] std::optional<Term> standing_change() const;

  // The facts of all results, the nearest first.
  [[nodiscard]] std::vector<const Fact*> facts() const;

  // Whether the conversation has left the table: "it" then means something that is not in a cell.
  [[nodiscard]] bool is_off_the_table() const;

 private:
  [[nodiscard]] std::vector<Term> run_of_figures() const;

  std::vector<Term> results_;
  bool has_turns_;
};

}  // namespace fundqa::reports
