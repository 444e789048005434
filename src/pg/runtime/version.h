#pragma once

namespace fundqa::pg {

// Throws Error if the database still has the SQL objects of another release than this library's.
void require_updated_extension();

}  // namespace fundqa::pg
