#pragma once

#include <string>

#include "answer/describer.h"

namespace fundqa {

// A sentence on how a plan's calculations were worked out, and between which dates. Empty if it has none.
// The describer must have evidence.
std::string conventions_of(const Describer& describer);

}  // namespace fundqa
