#include "engine/progress.h"

namespace fundqa {
namespace {

double in_milliseconds(std::chrono::steady_clock::duration duration) {
  return static_cast<double>(std::chrono::duration_cast<std::chrono::microseconds>(duration).count()) / 1000;
}

}  // namespace

void Progress::announce(const char* name, Json detail) const {
  detail["event"] = name;
  backend_.database.notice(std::string("fundqa event: ") + name, json_text(detail));
}

void Progress::event(const char* name, const char* key, const std::string& value) const {
  if (backend_.settings.events) announce(name, {{key, value}});
}

void Progress::end(const char* stage, Clock::time_point began) {
  stages_[stage] += Clock::now() - began;
  event("end", stage);
}

Json Progress::finish(const Answer& answer) const {
  Json trace = {{"planner", planner},
                {"llm_calls", usage.calls},
                {"input_tokens", usage.input_tokens},
                {"output_tokens", usage.output_tokens},
                {"ms", in_milliseconds(Clock::now() - began_)}};
  for (const auto& [stage, time] : stages_) trace[stage + "_ms"] = in_milliseconds(time);
  if (backend_.settings.events) {
    if (usage.calls > 0) {
      announce("usage", {{"llm_calls", usage.calls},
                         {"input_tokens", usage.input_tokens},
                         {"output_tokens", usage.output_tokens}});
    }
    announce("done", {{"status", status_name(answer.status)}, {"ms", trace["ms"]}});
  }
  return trace;
}

}  // namespace fundqa
