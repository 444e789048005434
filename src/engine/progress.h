#pragma once

#include <chrono>
#include <string>

#include "engine/engine.h"
#include "llm/context.h"

namespace fundqa {

// Times the stages of one call for the trace, and announces them where fundqa.events is on.
class Progress {
 public:
  explicit Progress(const Backend& backend) : backend_(backend) {}

  // Runs `body` as the named stage. A stage that runs again adds to its time.
  template <typename Body>
  auto stage(const char* name, Body body) {
    event("start", name);
    const Clock::time_point began = Clock::now();
    try {
      auto result = body();
      end(name, began);
      return result;
    } catch (const Refusal&) {
      end(name, began);
      throw;
    }
  }

  void event(const char* name, const char* key, const std::string& value) const;

  // The trace. This is the last event too.
  [[nodiscard]] Json finish(const Answer& answer) const;

  std::string planner = "rules";
  LlmUsage usage;

 private:
  using Clock = std::chrono::steady_clock;

  void event(const char* name, const char* stage) const { event(name, "stage", stage); }
  void announce(const char* name, Json detail) const;
  void end(const char* stage, Clock::time_point began);

  const Backend& backend_;
  Clock::time_point began_ = Clock::now();
  std::map<std::string, Clock::duration> stages_;
};

}  // namespace fundqa
