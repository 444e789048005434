#pragma once

#include <string>
#include <vector>

#include "base/database.h"

namespace fundqa::pg {

// Until the subtransaction is rolled back, the current role is the owner of the table fundqa.`table`.
void become_owner_of(const char* table);

// Runs a statement of fundqa's own as the owner of the table fundqa.`table`, on which users have no right
// to write. Unlike a SECURITY DEFINER function, this gives them nothing to call.
Rows execute_as_owner(const char* table, const std::string& sql, const std::vector<Cell>& parameters);

}  // namespace fundqa::pg
