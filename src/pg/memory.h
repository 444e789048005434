// Where conversations are kept. Each belongs to the current role.
#pragma once

#include <optional>
#include <string>

#include "plan/turn.h"

namespace fundqa::pg {

// Without a name, the connection's own conversation.
using ConversationName = std::optional<std::string>;

Turns recall(const ConversationName& name);
void remember(const ConversationName& name, Turns turns);

// Makes DISCARD ALL clear what this backend holds. Called once, as the library loads.
void install_discard_hook();

}  // namespace fundqa::pg
