#pragma once

namespace fundqa {

// Parses the built-in data now, and not at a first question. In a preloaded library, all backends inherit the
// result.
void warm_up();

}  // namespace fundqa
