#pragma once

#include <string>

#include "answer/answer.h"
#include "base/http.h"
#include "base/settings.h"
#include "dialogue/turn.h"

namespace fundqa {

// What one call works with.
struct Backend {
  Database& database;
  Http& http;
  const Settings& settings;
};

// Takes a question through every stage, and adds it to `turns`. Never throws Refusal.
Answer ask(const Backend& backend, const std::string& question, Turns& turns);

// The same up to compiling: `answer` holds the reading, and nothing is run or remembered.
Answer explain(const Backend& backend, const std::string& question, const Turns& turns);

Answer run_plan(const Backend& backend, const std::string& plan_json);
Answer run_sql(const Backend& backend, const std::string& sql);

}  // namespace fundqa
