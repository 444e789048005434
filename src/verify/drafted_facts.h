#pragma once

#include <map>
#include <string>
#include <vector>

#include "catalog/catalog.h"

namespace fundqa {

// Holds what a model says of a dataset against its rows, and against what is declared or proven. Each method
// throws Refusal for a contradiction.
class DraftedFacts {
 public:
  DraftedFacts(const Dataset& dataset, Catalog& catalog, Database& database);

  // The dataset's time, subject or shape, in that order; a field's kind or currency. False if it is known
  // already.
  bool take(const std::string& key, const std::string& value);
  bool take(const Field& field, const std::string& key, const std::string& value);

  // The words must mean nothing else in this dataset. `own` must outlive this.
  void claim_words(const std::string& words, const Wording& own);

  // It must pass the check and give a figure; or, as a condition, hold for some row.
  void test_formula(const Expr& formula, bool is_condition);

  void test_name(const Field& field, const std::string& name, const std::vector<std::string>& values);

 private:
  // `test` is a condition on the aggregates of the dataset's rows, or of each group of them.
  void require(const std::string& test, const std::vector<std::string>& keys, const std::string& fault);
  void test_shape(const std::string& shape);
  void test_kind(const Field& field, const std::string& kind);

  const Dataset& dataset_;
  Catalog& catalog_;
  Database& database_;
  std::string time_;
  std::string subject_;
  std::map<std::string, const Wording*> meanings_;  // by folded words
};

}  // namespace fundqa
