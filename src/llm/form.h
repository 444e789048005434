#pragma once

#include "dialogue/turn.h"
#include "llm/context.h"
#include "match/reading.h"

namespace fundqa {

// Planning at trust `low`. Code fixes the names, period and measures that it recognised; the model fills in
// three fields that arrange them; and every word must be tied to the result. Where no filling could pass,
// the model is not called. Throws Refusal.
Proposal plan_with_form(const LlmContext& context, const Question& question, const Turns& turns);

}  // namespace fundqa
