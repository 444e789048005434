// The columns `definition` and `traits` of fundqa.definitions tell of rows and columns that a caller may not
// see, so no user can select them. Whoever reads them here must leave that out of what the caller gets.
#pragma once

#include <string>
#include <vector>

#include "base/database.h"

namespace fundqa {

// What a Database must also be for the catalog to read definitions from it.
class PrivateColumns {
 public:
  virtual ~PrivateColumns() = default;

  // As Database::query_often, with the rights of the owner of fundqa.definitions. It must read no other
  // table.
  virtual Rows query_definitions(const std::string& sql, const std::vector<Cell>& parameters) = 0;
};

inline Rows read_private_columns(Database& database, const std::string& sql,
                                 const std::vector<Cell>& parameters) {
  return dynamic_cast<PrivateColumns&>(database).query_definitions(sql, parameters);
}

}  // namespace fundqa
