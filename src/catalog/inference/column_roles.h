// The first step of inference: what each column is, taken by itself.
#pragma once

#include <string>
#include <vector>

#include "base/text.h"
#include "catalog/inference/naming.h"
#include "catalog/table.h"

namespace fundqa {

struct ColumnRole {
  const TableColumn* column = nullptr;
  Name name;
  Name own;  // less the table's noun: "order date" in orders is "date"
  Role role = Role::dimension;
  bool adds = false;    // of a measure
  bool flag = false;    // it holds yes or no
  bool unique = false;  // by a constraint, or so far
  bool holds_countries = false;
  std::string label;
  WordList synonyms;
  std::string unit;
};

// `noun` is what one row is called, and `head` the word of it that says what a row is. No label or synonym is
// given to two columns.
std::vector<ColumnRole> column_roles(const Table& table, const std::string& noun, const std::string& head);

bool names_a_column(const std::string& word, const std::vector<ColumnRole>& guesses);

// The right sides of a list's `left=right` entries.
WordList paired_with(const std::string& list, const std::string& left);

}  // namespace fundqa
