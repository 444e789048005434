#pragma once

#include "dialogue/turn.h"
#include "llm/codec.h"
#include "llm/context.h"
#include "llm/values.h"
#include "match/reading.h"

namespace fundqa {

using Candidates = std::vector<Pass::Candidate>;

constexpr std::size_t max_candidates_shown = 5;

// The planning prompt for tables: what is fixed first, the question last, and no clock or chance in it.
Prompt query_prompt(const LlmContext& context, const Question& question, const Turns& turns,
                    const Candidates& candidates, ValueGate& values);

// Its instructions alone.
std::string query_instructions(Trust trust);

}  // namespace fundqa
