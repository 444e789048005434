#pragma once

#include <variant>

#include "base/error.h"
#include "plan/turn.h"
#include "reading/reading.h"

namespace fundqa {

// The rules cannot account for the question. With no LLM to try, this is the refusal.
struct Pass {
  Refusal refusal;
};

// Plans a question without an LLM. Throws Refusal for what code knows to have no answer.
std::variant<Proposal, Pass> plan_with_rules(const Question& question, const Turns& turns, Catalog& catalog);

}  // namespace fundqa
