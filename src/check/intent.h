#pragma once

#include <string>
#include <vector>

#include "check/query.h"
#include "plan/plan.h"

namespace fundqa {

// The name that the dataset gives to this shape of plan, else the general kind of question that it is.
std::string intent_of(const Plan& plan, const std::vector<Query>& queries);

}  // namespace fundqa
