#pragma once

#include <cstddef>
#include <string>

#include "answer/compiled.h"
#include "dialogue/suggester.h"
#include "engine/engine.h"

namespace fundqa {

// One that rehearses with the rules and the check. No query of an answer runs, and no LLM is called.
Suggester make_suggester(const Backend& backend, Catalog& catalog, const std::string& language,
                         std::size_t wanted);

// Adds follow-ups to an answer from a plan, and the nearest questions to a refusal. `compiled` may be null,
// and `question` may not have been read. Never throws Refusal.
void add_suggestions(Answer& answer, const Question& question, const CompiledPlan* compiled, Catalog& catalog,
                     const Backend& backend);

}  // namespace fundqa
