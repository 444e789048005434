#pragma once

#include <optional>
#include <string>
#include <utility>

#include "catalog/report_facts.h"
#include "check/check.h"

namespace fundqa {

// The step and the column that a lookup reads.
std::pair<std::size_t, std::size_t> place_of(const Term& lookup, const CheckedPlan& checked);

// The figure of a report that a step reads, if it is such a step.
std::optional<Fact> fact_read_by(const Step& step, Catalog& catalog);

// The unit of a column of a step. A report's figures each have their own, which only the report knows.
std::string unit_of(const CheckedPlan& checked, std::size_t step, std::size_t column, Catalog& catalog);

}  // namespace fundqa
