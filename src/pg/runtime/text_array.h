#pragma once

#include <string>
#include <vector>

#include "pg/runtime/boundary.h"

namespace fundqa::pg {

// A value of type text[].
Datum text_array(const std::vector<std::string>& texts);

}  // namespace fundqa::pg
