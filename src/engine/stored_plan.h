#pragma once

#include <vector>

#include "llm/planner.h"

namespace fundqa {

// A verified or cached plan as a proposal, which has still to be checked and run like any other. SQL is held
// against the data anew, which throws Refusal.
Proposal stored_proposal(const LlmContext& context, const Json& plan, const std::vector<Readable>& readable);

}  // namespace fundqa
