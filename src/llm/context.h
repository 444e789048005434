#pragma once

#include "base/http.h"
#include "base/settings.h"
#include "catalog/catalog.h"

namespace fundqa {

struct LlmUsage {
  int calls = 0;
  long input_tokens = 0;
  long output_tokens = 0;
  std::chrono::milliseconds waited{};  // counts against fundqa.llm_timeout
};

struct LlmContext {
  Database& database;
  Http& http;
  Catalog& catalog;
  const Settings& settings;
  LlmUsage& usage;
};

}  // namespace fundqa
