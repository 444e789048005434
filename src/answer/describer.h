#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "answer/evidence.h"
#include "answer/phrasebook.h"
#include "plan/check.h"

namespace fundqa {

// Puts the parts of a plan into words. A step is given by its position.
class Describer {
 public:
  // `evidence` may be null; with it, the date of a snapshot can be named.
  Describer(const CheckedPlan& checked, Catalog& catalog, const Phrasebook& book, const Evidence* evidence)
      : checked_(checked), catalog_(catalog), book_(book), evidence_(evidence) {}

  // Which rows a step is about.
  struct Setting {
    std::vector<std::string> who;  // the subjects that it names
    std::string before_who;        // "per week"
    std::string after_who;         // "where ... in 2022 ..."
  };

  [[nodiscard]] Setting setting(std::size_t step) const;
  [[nodiscard]] std::string scope(std::size_t step) const;  // all of the setting

  [[nodiscard]] std::string words(const Expr& expr, std::size_t step) const;
  [[nodiscard]] std::string result_words(const Expr& expr, std::size_t step) const;  // in `having` or `order`
  [[nodiscard]] std::string column_words(std::size_t column, std::size_t step) const;

  // A figure of a step with its scope, to stand on its own: "YTD P&L for Alder as of 28 June 2024".
  [[nodiscard]] std::string figure_words(const std::string& step_name, const std::string& column) const;

  [[nodiscard]] std::string source_noun(std::size_t step) const;  // what its source's rows are, in the plural
  [[nodiscard]] std::string result_noun(std::size_t step) const;  // what its own rows are
  [[nodiscard]] std::string summary(std::size_t step) const;      // what it computes, less its order

 private:
  // Where a name leads: to a step that reads a table, and a field or condition of that.
  struct Origin {
    Expr expr;
    std::size_t step = 0;
  };
  struct Conditions;

  [[nodiscard]] const Step& step_at(std::size_t step) const { return checked_.plan().steps[step]; }
  [[nodiscard]] std::optional<std::size_t> find_step(const std::string& name, std::size_t before) const;
  [[nodiscard]] Origin origin(const Expr& expr, std::size_t step) const;
  [[nodiscard]] const Dataset* dataset_of(const Origin& name) const;
  [[nodiscard]] const Field* field_of(const Expr& expr, std::size_t step) const;
  [[nodiscard]] bool plays(const Expr& expr, std::size_t step, std::string Dataset::*part) const;
  [[nodiscard]] Expr with_outputs_in_place(Expr expr, std::size_t step) const;

  [[nodiscard]] std::string name_words(const Expr& name, std::size_t step) const;
  [[nodiscard]] std::string call_words(const Expr& call, std::size_t step) const;
  [[nodiscard]] std::string operation_words(const Expr& call, std::size_t step) const;
  [[nodiscard]] std::string comparison_words(const Expr& test, const std::string& form,
                                             std::size_t step) const;
  [[nodiscard]] std::string aggregate_words(const Expr& call, std::size_t step) const;
  [[nodiscard]] std::string window_words(const Expr& call, std::size_t step) const;
  [[nodiscard]] std::string period_words(const Expr& during, std::size_t step) const;
  [[nodiscard]] std::string condition_words(const Expr& condition, std::size_t step) const;
  void add_condition(Conditions& conditions, const Expr& condition, std::size_t step) const;
  [[nodiscard]] std::string table_scope(std::size_t table_step, std::size_t step) const;

  const CheckedPlan& checked_;
  Catalog& catalog_;
  const Phrasebook& book_;
  const Evidence* evidence_;
  mutable std::size_t parts_said_ = 0;  // steps that each use the one before twice would double the words
};

// The parts that are not empty, with spaces between.
std::string spaced(std::vector<std::string> parts);

}  // namespace fundqa
