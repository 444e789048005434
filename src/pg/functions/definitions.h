#pragma once

#include <map>
#include <string>

#include "pg/runtime/boundary.h"

namespace fundqa::pg {

// Makes a table that fundqa has just filled, indexed and analyzed askable as `name`. A definition that it
// already has is kept. `units` gives the currency or % that the numbers of a column were written with.
void register_loaded(Oid relation, const std::string& name,
                     const std::map<std::string, std::string>& units = {});

}  // namespace fundqa::pg
