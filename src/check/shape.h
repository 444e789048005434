#pragma once

#include <string>
#include <vector>

#include "check/scope.h"
#include "plan/plan.h"

namespace fundqa {

// Makes explicit what a step leaves unsaid, and mends the slips whose meaning is beyond doubt: whether it
// lists or groups, its keys, which conditions are on results, and the name of every output.
void settle_shape(Step& step, Scope& scope, std::vector<std::string>& assumptions);

// Arithmetic on steps that have a row for each series is done for each series.
void take_series_source(Step& step, const std::vector<Query>& earlier);

}  // namespace fundqa
