#pragma once

#include "base/json.h"
#include "catalog/inference/study.h"

namespace fundqa {

// Gives each measure of an inferred definition its kind, with the basis and the roll-up that follow. `topic`
// is that of the table's concepts, or empty.
void add_kinds(const Study& study, const std::string& topic, Json& definition);

}  // namespace fundqa
