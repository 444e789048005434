#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "answer/evidence.h"
#include "answer/plan_view.h"
#include "check/phrasebook.h"

namespace fundqa {

struct Noun {
  std::string one;
  std::string many;
  bool operator==(const Noun&) const = default;
};

// Puts the expressions of a plan into words. A step is given by its position.
class Describer {
 public:
  // How a condition is said: "cost is above 5", or "cost above 5" to follow "with".
  enum class Voice { clause, attribute };

  // `evidence` may be null; with it, the dates that were read can be named.
  Describer(const CheckedPlan& checked, Catalog& catalog, const Phrasebook& book, const Evidence* evidence)
      : view_(checked), catalog_(catalog), book_(book), evidence_(evidence) {}

  [[nodiscard]] const PlanView& view() const { return view_; }
  [[nodiscard]] Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Phrasebook& book() const { return book_; }
  [[nodiscard]] const Evidence* evidence() const { return evidence_; }

  [[nodiscard]] std::string words(const Expr& expr, std::size_t step) const;
  [[nodiscard]] std::string column_words(std::size_t column, std::size_t step) const;
  [[nodiscard]] std::string period_words(const Expr& during, std::size_t step) const;
  [[nodiscard]] std::string test_words(const Expr& test, std::size_t step, Voice voice,
                                       bool negated = false) const;

  // A figure of a step with its scope, to stand on its own: "YTD P&L for Alder as of 28 June 2024".
  [[nodiscard]] std::string figure_words(const std::string& step_name, const std::string& column) const;

  [[nodiscard]] std::string fact_words(const Fact& fact) const;

  // Whether the step's one figure is the size of the money that went out, and so is called "spent".
  [[nodiscard]] bool says_spent(std::size_t step) const;

  [[nodiscard]] Noun source_noun(std::size_t step) const;  // what its source's rows are
  [[nodiscard]] Noun result_noun(std::size_t step) const;  // what its own rows are
  [[nodiscard]] std::optional<Noun> counted_noun(const Expr& expr, std::size_t step) const;

  // For a step that has an order: "highest cost", "most trades"; and "3 days with the highest cost".
  [[nodiscard]] std::string extreme_words(std::size_t step) const;
  [[nodiscard]] std::string leaders_words(std::size_t step, std::size_t count) const;

  // The form for one date of a table: "day", or in a series with fewer rows than that "month" or "date".
  [[nodiscard]] std::string day_called(const Dataset& dataset) const;

  // Counts one more part as said. Steps that each use the one before twice would double the words.
  [[nodiscard]] bool has_said_too_much() const;

 private:
  [[nodiscard]] std::string name_words(const Expr& name, std::size_t step) const;
  [[nodiscard]] std::string call_words(const Expr& call, std::size_t step) const;
  [[nodiscard]] std::string arithmetic_words(const Expr& call, std::size_t step) const;
  [[nodiscard]] std::string size_words(const Expr& size, std::size_t step) const;
  [[nodiscard]] bool keeps_only(std::size_t step, std::initializer_list<const char*> concepts) const;
  [[nodiscard]] std::string change_words(const Expr& change, std::size_t step) const;
  [[nodiscard]] std::string share_words(const Expr& share, std::size_t step) const;
  [[nodiscard]] std::string aggregate_words(const Expr& call, std::size_t step) const;
  [[nodiscard]] std::string per_words(const Expr& aggregate, std::size_t step) const;
  [[nodiscard]] std::string calculation_words(const Expr& call, std::size_t step) const;
  [[nodiscard]] std::string window_words(const Expr& call, std::size_t step) const;
  [[nodiscard]] std::string limited(const std::string& words, const Expr& test, std::size_t step,
                                    bool are_rows) const;
  [[nodiscard]] Date now_for(const Expr& during, std::size_t step) const;
  [[nodiscard]] std::string calendar_form(const Expr& call, std::size_t step) const;
  [[nodiscard]] bool names_same_thing(const Expr& key, const Expr& other, std::size_t step) const;
  [[nodiscard]] Noun noun_of(const Dataset* dataset) const;
  [[nodiscard]] const Dataset* told_apart_by(const std::vector<Expr>& keys, std::size_t step) const;
  [[nodiscard]] Noun key_noun(const Expr& key, std::size_t step) const;

  // In describer_conditions.cpp.
  [[nodiscard]] std::string stated(const std::string& subject, const std::string& predicate, Voice voice,
                                   bool negated) const;
  [[nodiscard]] std::string comparison_words(const Expr& test, std::size_t step, Voice voice,
                                             bool negated) const;
  [[nodiscard]] std::string compound_words(const Expr& test, std::size_t step, Voice voice,
                                           bool negated) const;
  [[nodiscard]] std::string choice_words(const Expr& compared, const Expr& choice, std::size_t step) const;

  PlanView view_;
  Catalog& catalog_;
  const Phrasebook& book_;
  const Evidence* evidence_;
  mutable std::size_t parts_said_ = 0;
};

// For `streak(x) >= 3` or `streak(x) > 2`, the 3; nothing for any other condition.
std::optional<std::size_t> shortest_streak(const Expr& test);

// Whether these are `x >= 1` and `x <= 5`.
bool is_range(const Expr& from, const Expr& to);

// The texts of `x = 'a'` or `x in ('a', 'b')`; empty for any other condition.
std::vector<std::string> named_values(const Expr& test);

// That a missing figure counts as zero goes without saying.
const Expr& without_zero_default(const Expr& expr);

}  // namespace fundqa
