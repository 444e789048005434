#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace fundqa::pg {

// A text that differs when the current role's privileges or policies on a relation do. Nothing if the
// relation is gone. It takes no lock on the relation, and does not look behind a view.
std::optional<std::string> rights_on(std::uint32_t relation);

}  // namespace fundqa::pg
