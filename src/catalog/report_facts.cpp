#include "catalog/report_facts.h"

namespace fundqa {

std::vector<Fact> read_facts(Database& database, const Dataset& report) {
  const Rows rows = database.query(
      "SELECT id, row_label, column_label, period, value, unit, scale, cell_row, cell_column, sentence "
      "FROM " +
          report.relation + " ORDER BY id",
      {});
  std::vector<Fact> facts;
  for (const std::vector<Cell>& cells : rows.cells) {
    const auto text = [&](std::size_t at) { return cells.at(at).value_or(""); };
    const auto number = [&](std::size_t at) { return std::stoi(cells.at(at).value_or("0")); };
    facts.push_back(
        {number(0), text(1), text(2), text(3), text(4), text(5), number(6), number(7), number(8), text(9)});
  }
  return facts;
}

}  // namespace fundqa
