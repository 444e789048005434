#pragma once

#include <string>

#include "base/json.h"
#include "llm/context.h"

namespace fundqa {

// The model's draft of a dataset's definition, in the form that fundqa.define takes. Each part that the data
// or the owner contradicts is left out, with a notice. Changes nothing. Throws Error.
Json draft_definition(const LlmContext& context, const std::string& name);

}  // namespace fundqa
