#pragma once

#include <vector>

#include "base/database.h"
#include "base/fact.h"
#include "catalog/dataset.h"

namespace fundqa {

// All facts of a dataset that is a report, by id. Most callers want Catalog::facts.
std::vector<Fact> read_facts(Database& database, const Dataset& report);

}  // namespace fundqa
