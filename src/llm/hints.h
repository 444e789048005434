#pragma once

#include <string>
#include <vector>

#include "llm/context.h"
#include "llm/values.h"
#include "match/reading.h"

namespace fundqa {

// What the question's words stand for in these datasets, and which of its names they lack, where the model
// could not tell from the tables' descriptions.
std::string hints_text(const LlmContext& context, const Question& question,
                       const std::vector<const Dataset*>& datasets, ValueGate& values);

}  // namespace fundqa
