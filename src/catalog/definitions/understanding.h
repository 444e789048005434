#pragma once

#include <string>

#include "catalog/table.h"

namespace fundqa {

// Says in a sentence or two how a registered table was understood, and what of that is only a guess.
std::string understanding(const Table& table);

}  // namespace fundqa
