#pragma once

#include "check/scope.h"

namespace fundqa {

// For with_zeros: gives the query the lists of all the values that its keys could have.
void list_key_values(Query& query, Scope& scope);

}  // namespace fundqa
