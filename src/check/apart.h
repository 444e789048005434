#pragma once

#include <string>
#include <vector>

#include "check/scope.h"
#include "plan/plan.h"

namespace fundqa {

// Adds the keys without which a figure would mix what is never put together: series, the prices of different
// things, the stored weights of different subjects, and currencies.
void keep_apart(Step& step, Scope& scope, std::vector<std::string>& assumptions);

// Whether the column that holds each row's currency has more than one.
bool has_several_values(const Dataset& dataset, const Field& field, Catalog& catalog);

}  // namespace fundqa
