#pragma once

#include "dialogue/turn.h"
#include "llm/codec.h"
#include "llm/context.h"
#include "llm/values.h"
#include "match/reading.h"

namespace fundqa {

// One way in which the rules could read a question that they have doubts about.
struct CandidatePlan {
  std::string question;  // whole, in words that have only this reading
  Plan plan;
  std::vector<std::string> assumptions = {};  // these two as in Proposal
  std::string notes = {};
};

constexpr std::size_t max_candidates = 5;

// The planning prompt for tables: what is fixed first, the question last, and no clock or chance in it.
Prompt query_prompt(const LlmContext& context, const Question& question, const Turns& turns,
                    const std::vector<CandidatePlan>& candidates, ValueGate& values);

// Its instructions alone.
std::string query_instructions(Trust trust);

}  // namespace fundqa
