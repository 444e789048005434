// Plans that an LLM has already written.
#pragma once

#include <optional>

#include "llm/planner.h"

namespace fundqa {

// Also finds the plan of the same question about another value of one dimension.
std::optional<Proposal> find_cached(const LlmContext& context, const Question& question);

// Keeps an LLM's plan or SQL once it has given an answer. Ignores what may not be kept, such as a follow-up.
void remember_plan(const LlmContext& context, const Question& question, const Proposal& proposal);

}  // namespace fundqa
