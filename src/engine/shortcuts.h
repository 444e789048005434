// Plans that need no planner: those that a person approved, and those that an LLM has already written.
// What is found here has still to be checked and run like any other proposal.
#pragma once

#include <optional>
#include <string>

#include "llm/planner.h"

namespace fundqa {

// Needs no provider.
std::optional<Proposal> find_verified(const LlmContext& context, const Question& question);

// Also finds the plan of the same question about another value of one dimension.
std::optional<Proposal> find_cached(const LlmContext& context, const Question& question);

// Keeps an LLM's plan or SQL once it has given an answer. Ignores what may not be kept, such as a follow-up.
void remember_plan(const LlmContext& context, const Question& question, const Proposal& proposal);

// Stores a question as verified. `plan` is as in fundqa.answer.plan. Throws Error if it does not pass.
void approve(const LlmContext& context, const std::string& question, const Json& plan);

}  // namespace fundqa
