#pragma once

#include <optional>
#include <string>

#include "base/database.h"
#include "base/http.h"
#include "base/settings.h"

namespace fundqa {

struct Checkup {
  bool works = false;
  int probes_passed = 0;
  int probes = 0;
  std::optional<Trust> advised_trust;
  std::string advice;
};

// Tries the configured LLM on data/prompts/probes.json. Nothing of the user's data is sent.
Checkup check_llm(Database& database, Http& http, const Settings& settings);

}  // namespace fundqa
