#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "check/check.h"

namespace fundqa {

// A SELECT of the rows that the evidence columns count; empty if the plan reads no table. `head` is where a
// result was cut.
std::string compile_source(const CheckedPlan& checked, Catalog& catalog, std::optional<std::size_t> head);

// A SELECT of the subjects that have rows before the snapshot of day $1, and none in it. In a large table it
// looks only one snapshot back.
std::string compile_laggards(const Dataset& dataset, std::size_t limit);

// Whether the step shows rows of a table as they are, so that those shown are those used.
bool is_plain_list(const Query& query);

// The field of this name, unless there is none or it is a formula.
std::optional<Term> plain_column(const Dataset& dataset, const std::string& name);

}  // namespace fundqa
