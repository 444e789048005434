// What the guard admits of PostgreSQL's own. Anything not listed is refused.
#pragma once

#include "pg/runtime/boundary.h"

extern "C" {
#include "nodes/nodes.h"
}

namespace fundqa::pg {

bool is_listed_function(std::string_view name) noexcept;
bool is_listed_type(Oid type) noexcept;  // of a scalar
bool is_listed_expression(NodeTag tag) noexcept;
bool is_listed_clause(NodeTag tag) noexcept;  // a node that has no type

}  // namespace fundqa::pg
