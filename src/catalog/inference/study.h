// All that inference has to go on.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "catalog/evidence/findings.h"
#include "catalog/inference/column_roles.h"

namespace fundqa {

// What the owner overrides, of the facts from which others follow.
struct Given {
  std::string shape;                            // or empty
  std::optional<std::string> time;              // empty where the owner says that there is none
  std::map<std::string, std::string> concepts;  // by column; empty where it has none
  std::string linked_value;                     // see definitions/build.h

  bool operator==(const Given&) const = default;
};

struct Study {
  const Table& table;
  std::vector<ColumnRole> columns;
  Findings findings;
  Name name;  // the table's
  Given given;

  [[nodiscard]] bool shows(const std::string& column, std::string_view trait) const {
    return table.has_trait(column, trait);
  }

  // A download often has its last day twice: once as it opened, and once as it stands.
  [[nodiscard]] bool has_a_row_each(const std::string& time) const {
    return shows(time, "unique") || shows(time, "nearly unique");
  }

  // `column` must be the name of one.
  [[nodiscard]] const ColumnRole& role(const std::string& column) const {
    return *std::ranges::find(columns, table.column(column), &ColumnRole::column);
  }
};

}  // namespace fundqa
