// Plans that a person approved. They need no provider.
#pragma once

#include <optional>
#include <string>

#include "llm/planner.h"

namespace fundqa {

std::optional<Proposal> find_verified(const LlmContext& context, const Question& question);

// Stores a question as verified. `plan` is as in fundqa.answer.plan. Throws Error if it does not pass.
void approve(const LlmContext& context, const std::string& question, const Json& plan);

}  // namespace fundqa
