#pragma once

#include <string>
#include <vector>

#include "check/check.h"

namespace fundqa {

// How a plan gets its result: a line of plain instructions for each of its steps.
std::vector<std::string> method_of(const CheckedPlan& checked, Catalog& catalog, const std::string& language);

}  // namespace fundqa
