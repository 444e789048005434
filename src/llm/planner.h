#pragma once

#include <functional>

#include "dialogue/turn.h"
#include "llm/context.h"
#include "llm/prompt.h"
#include "match/reading.h"

namespace fundqa {

// Checks and runs a proposal; throws Refusal if it fails.
using Attempt = std::function<void(const Proposal&)>;

// Asks the model, holds its reply against the question, and hands it to `attempt`. A fault that the model
// could mend goes back to it, for three attempts in all. It may also pick one of the `candidates`, of which
// the likeliest come first. Throws Refusal.
Proposal plan_with_llm(const LlmContext& context, const Question& question, const Turns& turns,
                       const Attempt& attempt, const Candidates& candidates = {});

}  // namespace fundqa
