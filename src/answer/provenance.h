#pragma once

#include <vector>

#include "answer/describer.h"

namespace fundqa {

// The column `provenance` of an answer. The describer must have evidence.
Json plan_provenance(const Describer& describer, const CompiledPlan& compiled, const Execution& execution);
Json sql_provenance(const Rows& rows, const std::vector<const Dataset*>& tables, const Execution& execution);

}  // namespace fundqa
