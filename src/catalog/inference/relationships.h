#pragma once

#include <functional>
#include <string>
#include <vector>

#include "catalog/dataset.h"
#include "catalog/table.h"

namespace fundqa {

// A column by which a dataset might be joined to others.
struct JoinColumn {
  std::string field;
  std::string thing;  // what its values stand for: "customer id", "fund"
  bool home = false;  // its table is that of those things, and has one row for each
};

struct Joinable {
  const Table* table = nullptr;
  const Dataset* dataset = nullptr;
  const std::vector<JoinColumn>* columns = nullptr;
};

std::vector<JoinColumn> join_columns(const Table& table, const Dataset& dataset);

// For each dataset, its relationships to the others: the defined ones, foreign keys, and then guesses from
// the names of columns in the same schema, unless its owner has listed its relationships.
std::vector<std::vector<Relationship>> find_relationships(const std::vector<Joinable>& all);

// For holdings with quantities but no values, the formula that values them at the prices of a related dataset
// on the same date, for build_dataset. Otherwise empty. `find` gives a dataset by its name.
std::string linked_value(const Dataset& holdings, const std::vector<Relationship>& relationships,
                         const std::function<const Dataset*(const std::string&)>& find);

}  // namespace fundqa
