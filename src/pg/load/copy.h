#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "pg/runtime/boundary.h"

namespace fundqa::pg {

// Runs COPY FROM into the columns of a table that the caller owns. `next` gives UTF-8 in COPY's text
// format, a piece at a time, then nothing. It may throw.
void copy_into(Oid relation, const std::vector<std::string>& columns,
               const std::function<std::string_view()>& next);

}  // namespace fundqa::pg
