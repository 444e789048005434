// What a view, or a table under row security, depends on for the current role. These belong inside the
// sandbox.
#pragma once

#include <cstdint>
#include <optional>

namespace fundqa::pg {

// Whether it is such a relation.
bool is_filtered(std::uint32_t relation);

// As Database::view_key.
std::optional<std::uint64_t> circumstances_of(std::uint32_t relation);

// A digest of the rows of the tables beneath it; nothing if reading the relation itself is cheaper than that.
std::optional<std::uint64_t> digest_sources(std::uint32_t relation);

}  // namespace fundqa::pg
