#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "check/phrasebook.h"
#include "check/query.h"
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
  Scope(const std::string& from, const std::vector<Query>& earlier, Catalog& catalog, const Phrasebook& book);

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

  // What tells the source's rows apart.
  [[nodiscard]] std::vector<Term> row_keys() const;
  // The source's column whose values are never added together, unless the source compares them already.
  [[nodiscard]] std::optional<Term> series() const;

  // Whether a part of the expression, or of a formula that it names, passes the test.
  bool reaches(const Expr& expr, const std::function<bool(const Expr&)>& test, int depth = 0);

 private:
  std::optional<Join> join(const std::string& qualifier);

  Catalog& catalog_;
  const Phrasebook& book_;
  const std::vector<Query>& earlier_;
  const Dataset* dataset_ = nullptr;
  const Query* source_step_ = nullptr;
  std::vector<Join> joins_;
};

// A column of a step, as a later step reads it.
Term column_term(const QueryColumn& column);

}  // namespace fundqa
