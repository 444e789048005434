#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "check/phrasebook.h"
#include "check/query.h"
#include "check/things.h"
#include "plan/plan.h"

namespace fundqa {

// What a name stands for: a value, or a formula of other names.
struct Meaning {
  Expr name;  // as it is properly spelt
  Term value;
  std::optional<Expr> formula;
  bool is_measure = false;
  Rollup rollup = Rollup::none;
};

// The names that one step may use.
class Scope {
 public:
  // Throws Refusal if `from` is neither empty, an earlier step nor a dataset.
  Scope(Step& step, const std::vector<Query>& earlier, Catalog& catalog, const Phrasebook& book);
  Scope(const Scope&) = delete;  // it points into itself
  Scope& operator=(const Scope&) = delete;

  [[nodiscard]] Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Phrasebook& book() const { return book_; }
  [[nodiscard]] const Dataset* dataset() const { return dataset_; }
  [[nodiscard]] const Query* source_step() const { return source_step_; }
  [[nodiscard]] const Query* step(const std::string& name) const;

  // The step that `x in (s1)` names, if this is such a test.
  [[nodiscard]] const Query* listed_step(const Expr& expr) const;

  // A name of a related dataset joins that dataset.
  std::optional<Meaning> find(const Expr& name);
  [[noreturn]] void reject_unknown(const Expr& name) const;
  [[nodiscard]] const std::vector<Join>& joins() const { return joins_; }

  // Which columns of the dataset speak of the same thing. The source must be a dataset.
  [[nodiscard]] Things things() const { return {*dataset_, joins_}; }
  // Whether the step reads a wide series by its names, one row for each.
  [[nodiscard]] bool unpivots() const { return unpivots_; }
  // The dataset's time, if that is a column of dates or timestamps.
  [[nodiscard]] std::optional<Term> time() const;

  [[nodiscard]] const std::vector<Query>& unions() const { return unions_; }
  [[nodiscard]] std::vector<JoinedStep>& step_joins() { return step_joins_; }
  [[nodiscard]] const JoinedStep* step_join(const std::string& alias) const;
  [[nodiscard]] const std::vector<Query>& helpers() const { return helpers_; }
  // Names a query after the step and `purpose`, for the step to read. One purpose has one helper.
  std::string add_helper(const std::string& purpose, Query helper);

  // What tells the source's rows apart.
  [[nodiscard]] std::vector<Term> row_keys() const;
  // The source's column whose values are never added together, unless the source compares them already.
  [[nodiscard]] std::optional<Term> series() const;

  // Whether a part of the expression, or of a formula that it names, passes the test.
  bool reaches(const Expr& expr, const std::function<bool(const Expr&)>& test, int depth = 0);

 private:
  std::optional<Join> join(const std::string& qualifier);
  [[nodiscard]] std::optional<Meaning> find_in_step(const Expr& name, const Query& owner) const;

  Catalog& catalog_;
  const Phrasebook& book_;
  const std::vector<Query>& earlier_;
  const Dataset* dataset_ = nullptr;
  const Query* source_step_ = nullptr;
  std::vector<Join> joins_;
  std::string step_name_;
  bool unpivots_ = false;
  Query united_;  // stands for the source step where others are added to it
  std::vector<Query> unions_;
  std::vector<JoinedStep> step_joins_;
  std::vector<Query> helpers_;
};

// A column of a step, as a later step reads it.
Term column_term(const QueryColumn& column, std::string table = {});

}  // namespace fundqa
