#pragma once

#include "fuzz.h"

namespace fundqa::fuzz {

std::vector<Target> workbook_targets();

}  // namespace fundqa::fuzz
