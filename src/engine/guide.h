#pragma once

#include <optional>
#include <string>

#include "engine/engine.h"

namespace fundqa {

// The reply to "help", "describe X", "how did you calculate that", "show me the SQL", "that is wrong" or
// "start over"; nothing for any other text. These are no turns of the conversation, so a follow-up reaches
// past them. Only the last changes `turns`. Never throws Refusal.
std::optional<Answer> guide(const Backend& backend, const std::string& text, Turns& turns);

}  // namespace fundqa
