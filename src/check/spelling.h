#pragma once

#include "check/scope.h"
#include "plan/plan.h"

namespace fundqa {

// Gives a step its one proper spelling: names and stored values as they are stored, one condition to an
// entry, and comparisons with dates as periods. Throws Refusal for a value or a period that the data lacks.
void respell(Step& step, Scope& scope);

}  // namespace fundqa
