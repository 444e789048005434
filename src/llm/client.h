#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "llm/codec.h"
#include "llm/context.h"

namespace fundqa {

// A model's first reply, and two more after being told what was wrong.
constexpr int max_llm_attempts = 3;

// Calls the configured model. All calls and retries under one LlmUsage share fundqa.llm_timeout.
class LlmClient {
 public:
  LlmClient(Http& http, const Settings& settings, LlmUsage& usage);

  // The text of the reply. Throws Refusal with llm_failed or timed_out, saying what to change.
  std::string complete(const Prompt& prompt);

 private:
  [[nodiscard]] std::chrono::milliseconds time_left() const;
  HttpResponse post_with_retries(HttpRequest request);
  HttpResponse post_in_its_dialect(const Prompt& prompt, const Credentials& credentials);
  Completion complete_once(const Prompt& prompt, const Credentials& credentials);

  Http& http_;
  const Settings& settings_;
  LlmUsage& usage_;
  std::chrono::steady_clock::time_point deadline_;
};

// The wait that a response asks for, in seconds or milliseconds or until a date; nothing if it asks for none.
std::optional<std::chrono::milliseconds> wait_asked(const HttpResponse& response,
                                                    std::chrono::system_clock::time_point now);

// The JSON object in a reply, which may be wrapped in a code fence or follow thoughts. Null if there is none.
Json object_in(std::string_view reply);

// A file of data/prompts/.
std::string prompt_file(const std::string& name);

// At most so many bytes of valid UTF-8 on one line, with "..." where it was cut.
std::string clipped(std::string_view text, std::size_t max_bytes);

}  // namespace fundqa
