#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/database.h"

namespace fundqa::pg {

// Until the subtransaction is rolled back, the current role is the owner of the table fundqa.`table`.
void become_owner_of(const char* table);

// Runs a statement of fundqa's own as the owner of the table fundqa.`table`, on which users have no right
// to write. Unlike a SECURITY DEFINER function, this gives them nothing to call.
Rows execute_as_owner(const char* table, const std::string& sql, const std::vector<Cell>& parameters);

// Throws Error unless the caller has the rights of the relation's owner, whom it gives.
std::uint32_t require_owner(std::uint32_t relation);

// As Database::act_as_owner.
void run_as_owner_of(std::uint32_t relation, const std::function<void()>& work);

}  // namespace fundqa::pg
