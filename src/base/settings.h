#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

namespace fundqa {

enum class Provider { none, openai, azure, gemini, llama, ollama, vllm, anthropic, bedrock };
enum class Trust { low, plans, sql };
enum class PlannerChoice { automatic, rules, llm };

// How a provider is made to follow the reply's schema. No one way suits every Bedrock model.
enum class ReplyMode { schema, tool, prompt };

// The fundqa.* settings as they stand for one call. Each member has its setting's name.
struct Settings {
  // For superusers.
  Provider provider = Provider::none;
  std::string endpoint;  // empty: the provider's usual one
  std::string model;
  std::string api_key_file;
  Trust llm_trust = Trust::sql;  // the provider's default is already applied
  ReplyMode llm_reply_mode = ReplyMode::schema;
  std::chrono::milliseconds llm_timeout{120'000};  // for all calls of one question together
  int llm_max_tokens = 0;                          // of one reply; 0: as suits the provider
  bool llm_send_values = true;
  std::vector<std::string> intents;  // empty: all
  bool log = false;

  // For anyone.
  std::size_t max_rows = 1000;
  std::chrono::milliseconds query_timeout{30'000};
  bool memory = true;
  PlannerChoice planner = PlannerChoice::automatic;
  std::vector<std::string> datasets;  // empty: all
  bool narrate = false;
  bool events = false;
};

}  // namespace fundqa
