#pragma once

#include "answer/describer.h"

namespace fundqa {

// provenance.program: {"steps": "subtract(75.95, 100), divide(#0, 100)", "operands": [...]}.
// Null unless the last step is arithmetic on earlier ones.
Json program_of(const CheckedPlan& checked, const Evidence& evidence, const Describer& describer,
                Catalog& catalog);

}  // namespace fundqa
