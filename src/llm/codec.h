// The providers' wire formats.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/http.h"
#include "base/json.h"
#include "base/settings.h"
#include "llm/credentials.h"

namespace fundqa {

struct Prompt {
  std::string system;                 // the same for many questions, so that providers can cache it
  std::vector<std::string> messages;  // the user's and the model's by turns, the user's first and last
  Json schema;                        // of the reply
  int local_max_tokens = 1024;        // hosted models get thousands, since hidden reasoning uses them up
};

struct Completion {
  std::string text;
  std::string fault;  // why the text cannot be used: "was cut off"
  long input_tokens = 0;
  long output_tokens = 0;
  bool garbled = false;  // the model broke the schema or the tool's form, and may not do so twice
};

// The forms in which a server takes the same request. Only its errors tell which it needs.
struct Dialect {
  ReplyMode reply_mode = ReplyMode::schema;
  bool counts_reasoning = false;  // the limit is max_completion_tokens, and not max_tokens
};

struct ProviderError {
  std::string message;
  bool billing = false;  // no retry can help
  bool garbled = false;  // as in Completion
};

// Whether the provider is a server that users run themselves.
bool is_local(Provider provider);

// What to try first.
Dialect usual_dialect(const Settings& settings);

// What to try once a request was rejected with this message; nothing if it is not about the dialect.
std::optional<Dialect> dialect_after(const std::string& message, Dialect dialect);

// Throws Refusal if a setting is missing.
HttpRequest encode_request(const Prompt& prompt, const Settings& settings, Dialect dialect,
                           Credentials credentials);

Completion decode_completion(Provider provider, const std::string& body);
ProviderError decode_error(const std::string& body);

// A member of JSON from outside, by pointer ("/usage/total"); null or empty if it is not there.
const Json& member_at(const Json& json, const std::string& pointer);
std::string text_at(const Json& json, const std::string& pointer);

// Null if the text is no JSON.
Json json_or_null(std::string_view text);

}  // namespace fundqa
