// Tables whose traits come from rows, by the product's own sampling.
#pragma once

#include <string>
#include <vector>

#include "catalog/inference/sample.h"
#include "support/fake_catalog.h"

namespace fundqa::test {

// `header` is as "day date, fund text". A row is its cells between bars; an empty one is null.
inline Table sampled_table(const std::string& name, const std::string& header, const WordList& lines,
                           const std::string& definition = "{}") {
  Columns columns;
  for (const std::string& column : split(header, ','))
    columns.emplace_back(split(column, ' ').at(0), split(column, ' ').at(1));
  Table table = make_table(name, columns, definition);
  CellRows rows;
  for (const std::string& line : lines) {
    std::vector<Cell>& row = rows.emplace_back();
    for (const std::string& cell : split("=" + replace_all(line, "|", "|="), '|'))
      row.push_back(cell == "=" ? Cell{} : cell.substr(1));
  }
  table.traits = facts_of_rows(table, rows, rows.size(), {});
  return table;
}

inline Dataset sampled_dataset(const std::string& name, const std::string& header, const WordList& lines,
                               const std::string& definition = "{}") {
  return present(build_dataset(sampled_table(name, header, lines, definition)));
}

}  // namespace fundqa::test
