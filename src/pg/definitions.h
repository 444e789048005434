#pragma once

#include <string>

#include "pg/boundary.h"

namespace fundqa::pg {

// Makes a table that fundqa has just filled, indexed and analyzed askable as `name`. A definition that it
// already has is kept. To replace a table by a new one, call this for the new table before the old one is
// dropped: the definition moves over.
void register_loaded(Oid relation, const std::string& name);

}  // namespace fundqa::pg
