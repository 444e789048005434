#pragma once

#include <chrono>
#include <functional>

namespace fundqa::pg {

// Runs `work` under a time limit, in a read-only subtransaction that is always rolled back. All that it
// pallocs is freed. A PostgreSQL error becomes a Refusal, but for cancels and the like, which pass.
void run_in_sandbox(std::chrono::milliseconds time_limit, const std::function<void()>& work);

}  // namespace fundqa::pg
