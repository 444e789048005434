#pragma once

#include <optional>
#include <string>

#include "answer/describer.h"
#include "catalog/report_facts.h"

namespace fundqa {

// The figure of a report that a step reads, if it is such a step.
std::optional<Fact> fact_read_by(const Step& step, Catalog& catalog);

// The unit of a column of a step. A report's figures each have their own, which only the report knows.
std::string unit_of(const CheckedPlan& checked, std::size_t step, std::size_t column, Catalog& catalog);

// provenance.program: {"steps": "subtract(75.95, 100), divide(#0, 100)", "operands": [...]}.
// Null unless the last step is arithmetic on earlier ones.
Json program_of(const CheckedPlan& checked, const Evidence& evidence, const Describer& describer,
                Catalog& catalog);

}  // namespace fundqa
