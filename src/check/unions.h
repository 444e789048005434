#pragma once

#include <vector>

#include "check/query.h"

namespace fundqa {

// The rows of several steps as one source, under the name and the columns of the first. Throws Refusal unless
// their columns are alike.
Query united(const std::vector<const Query*>& steps);

}  // namespace fundqa
