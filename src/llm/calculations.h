#pragma once

#include <string>
#include <vector>

#include "catalog/dataset.h"

namespace fundqa {

// Tells the model of those named calculations of the function table that these datasets can have. Empty if
// there are none.
std::string calculations_text(const std::vector<const Dataset*>& datasets);

}  // namespace fundqa
