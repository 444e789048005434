#pragma once

#include <string>

#include "base/settings.h"

namespace fundqa::pg {

// Called once, as the library loads.
void define_settings();

// As fundqa.llm_trust spells it.
const char* trust_name(Trust trust);

// The current settings, with those that anyone may set overridden by the members of a JSON object.
Settings settings_with(const std::string& options_json);

}  // namespace fundqa::pg
