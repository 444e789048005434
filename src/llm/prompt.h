#pragma once

#include "dialogue/turn.h"
#include "llm/codec.h"
#include "llm/context.h"
#include "llm/values.h"
#include "match/reading.h"

namespace fundqa {

// The planning prompt for tables: what is fixed first, the question last, and no clock or chance in it.
Prompt query_prompt(const LlmContext& context, const Question& question, const Turns& turns,
                    ValueGate& values);

// Its instructions alone.
std::string query_instructions(Trust trust);

}  // namespace fundqa
