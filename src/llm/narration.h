#pragma once

#include <optional>
#include <string>

#include "llm/context.h"

namespace fundqa {

// The answer in the LLM's words, with every figure, date and name found in `sentence` or `rows`.
// Nothing if the LLM fails, cannot keep to them, or may not see the values. Never throws Refusal.
std::optional<std::string> narrate(const LlmContext& context, const std::string& question,
                                   const std::string& sentence, const Rows& rows);

// Why the text may not stand in for the sentence; empty if it may.
std::string narration_fault(const std::string& text, const std::string& sentence, const Rows& rows,
                            Catalog& catalog);

}  // namespace fundqa
