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
  WordList spellings;  // see concepts/column_concepts.h
  WordList traits;     // as the table has them

  [[nodiscard]] bool shows(std::string_view trait) const { return contains(traits, trait); }
};

// No label or synonym is given to two columns.
std::vector<ColumnRole> column_roles(const Table& table);

// The index that a data frame writes beside its columns.
bool only_numbers_rows(const ColumnRole& guess);

bool names_a_column(const std::string& word, const std::vector<ColumnRole>& guesses);

// Where loan_no is the primary key, a row is a loan, whatever the table is called. Otherwise empty.
std::string thing_of_key(const Table& table);

// "Transaction" for broker_transactions; "trade" for trade_confirmations, and "order" for order_lines.
std::string what_rows_are(const Table& table, const Name& name);

}  // namespace fundqa
