#include "llm/client.h"

#include <algorithm>
#include <charconv>
#include <ctime>
#include <iomanip>
#include <map>
#include <sstream>

#include "base/error.h"
#include "base/resources.h"
#include "base/text.h"

namespace fundqa {
namespace {

using std::chrono::milliseconds;

constexpr int max_retries = 2;
constexpr milliseconds first_back_off{500};

std::string header_of(const HttpResponse& response, const std::string& name) {
  const auto found = response.headers.find(name);
  return found == response.headers.end() ? "" : std::string(trim(found->second));
}

bool worth_retrying(const HttpResponse& response) {
  const int status = response.status;
  if (status == 200 || header_of(response, "x-should-retry") == "false") return false;
  if (status == 0) return response.failure_may_pass;
  const bool passing = status == 408 || status == 409 || status == 429 || status >= 500;
  return passing && !decode_error(response.body).billing;
}

milliseconds back_off(const HttpResponse& response, int retry) {
  if (const auto wait = wait_asked(response, std::chrono::system_clock::now())) return *wait;
  // Backends that failed together should not come back together.
  const auto jitter = std::chrono::steady_clock::now().time_since_epoch().count() % 25;
  return first_back_off * (1 << retry) * (100 - jitter) / 100;
}

std::string remedy(int status, bool billing) {
  if (billing || status == 402) return "Check the account's credit and spending limit.";
  if (status == 401 || status == 403)
    return "Check the key in fundqa.api_key_file, and its access to the model.";
  if (status == 404) return "Check fundqa.endpoint and fundqa.model.";
  if (status / 100 == 3) return "Redirects are not followed: set fundqa.endpoint to the final address.";
  if (status == 400 || status == 422)
    return "Check fundqa.model, fundqa.llm_reply_mode and fundqa.llm_max_tokens.";
  return "Try again later.";
}

std::string failure_text(const HttpResponse& response, const Credentials& credentials) {
  constexpr std::size_t max_quoted = 300;
  if (response.status == 0) {
    return "The call to the LLM failed (" + clipped(credentials.redacted(response.failure), max_quoted) +
           "). Check fundqa.endpoint, and that its server is up.";
  }
  const ProviderError error = decode_error(response.body);
  // Providers quote a part of the key that they reject, which redacting would miss.
  const bool about_key = response.status == 401 || response.status == 403;
  const std::string quoted = about_key ? "" : clipped(credentials.redacted(error.message), max_quoted);
  return "The LLM's server answered HTTP " + std::to_string(response.status) +
         (quoted.empty() ? "" : " (" + quoted + ")") + ". " + remedy(response.status, error.billing);
}

// Ollama drops the front of a prompt that overflows its context, and says nothing.
bool lost_part_of(const Prompt& prompt, long tokens_read) {
  constexpr long smallest_cut = 1024;
  constexpr long most_bytes_a_token = 6;
  std::size_t bytes = prompt.system.size();
  for (const std::string& message : prompt.messages) bytes += message.size();
  return tokens_read >= smallest_cut && tokens_read * most_bytes_a_token < static_cast<long>(bytes);
}

}  // namespace

LlmClient::LlmClient(Http& http, const Settings& settings, LlmUsage& usage)
    : http_(http),
      settings_(settings),
      usage_(usage),
      deadline_(std::chrono::steady_clock::now() + settings.llm_timeout - usage.waited) {}

milliseconds LlmClient::time_left() const {
  return std::chrono::ceil<milliseconds>(deadline_ - std::chrono::steady_clock::now());
}

HttpResponse LlmClient::post_with_retries(HttpRequest request) {
  constexpr milliseconds too_short{5};
  for (int retry = 0;; ++retry) {
    request.timeout = time_left();
    HttpResponse response = request.timeout < too_short ? HttpResponse{} : http_.post(request);
    if (response.status == 0 && time_left() < too_short) {
      throw Refusal(Reason::timed_out, "The LLM did not answer within fundqa.llm_timeout (" +
                                           std::to_string(settings_.llm_timeout.count()) + " ms).");
    }
    if (retry == max_retries || !worth_retrying(response)) return response;
    const milliseconds wait = back_off(response, retry);
    if (wait >= time_left()) return response;
    http_.sleep(wait);
  }
}

HttpResponse LlmClient::post_in_its_dialect(const Prompt& prompt, const Credentials& credentials) {
  static std::map<std::string, Dialect> learnt;  // for as long as the connection lasts
  const std::string server =
      json_text({settings_.provider, settings_.endpoint, settings_.model, settings_.llm_reply_mode});
  Dialect dialect = learnt.contains(server) ? learnt.at(server) : usual_dialect(settings_);
  for (bool changed = false;; changed = true) {
    HttpResponse response = post_with_retries(encode_request(prompt, settings_, dialect, credentials));
    if (response.status == 200 && changed) learnt[server] = dialect;
    if (response.status != 400 && response.status != 422) return response;
    const ProviderError error = decode_error(response.body);
    const std::optional<Dialect> other = dialect_after(error.message, dialect);
    if (!other || error.garbled) return response;
    dialect = *other;
  }
}

Completion LlmClient::complete_once(const Prompt& prompt, const Credentials& credentials) {
  ++usage_.calls;
  const HttpResponse response = post_in_its_dialect(prompt, credentials);
  usage_.waited = settings_.llm_timeout - time_left();
  if (response.status != 200) {
    if (!decode_error(response.body).garbled)
      throw Refusal(Reason::llm_failed, failure_text(response, credentials));
    return {.text = "", .fault = "does not follow the schema", .garbled = true};
  }
  Completion completion = decode_completion(settings_.provider, response.body);
  usage_.input_tokens += completion.input_tokens;
  usage_.output_tokens += completion.output_tokens;
  return completion;
}

std::string LlmClient::complete(const Prompt& prompt) {
  const Credentials credentials = read_credentials(settings_.api_key_file);
  Completion completion = complete_once(prompt, credentials);
  if (completion.garbled) completion = complete_once(prompt, credentials);
  if (!completion.fault.empty())
    throw Refusal(Reason::llm_failed, "The LLM's reply " + completion.fault + ".");
  if (settings_.provider == Provider::ollama && lost_part_of(prompt, completion.input_tokens)) {
    throw Refusal(Reason::llm_failed, "Ollama read only a part of the prompt. Raise OLLAMA_CONTEXT_LENGTH.");
  }
  return credentials.redacted(completion.text);
}

std::optional<milliseconds> wait_asked(const HttpResponse& response,
                                       std::chrono::system_clock::time_point now) {
  constexpr double longest = 1e12;
  for (const auto& [name, unit] : {std::pair{"retry-after-ms", 1}, std::pair{"retry-after", 1000}}) {
    const std::string text = header_of(response, name);
    double count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error == std::errc{} && *end == '\0' && count >= 0)
      return milliseconds(static_cast<long>(std::min(count * unit, longest)));
  }
  std::istringstream text(header_of(response, "retry-after"));
  text.imbue(std::locale::classic());
  std::tm date{};
  if (!(text >> std::get_time(&date, "%a, %d %b %Y %H:%M:%S GMT"))) return std::nullopt;
  const milliseconds since_epoch = std::chrono::floor<milliseconds>(now.time_since_epoch());
  return std::max(std::chrono::seconds(timegm(&date)) - since_epoch, milliseconds(0));
}

Json object_in(std::string_view reply) {
  if (const std::size_t thought = reply.find("</think>"); thought != std::string_view::npos) {
    reply.remove_prefix(thought);
  }
  const std::size_t first = reply.find('{');
  const std::size_t last = reply.rfind('}');
  if (last == std::string_view::npos || first > last) return nullptr;
  return json_or_null(reply.substr(first, last - first + 1));
}

std::string prompt_file(const std::string& name) { return std::string(resources().at("prompts/" + name)); }

std::string clipped(std::string_view text, std::size_t max_bytes) {
  std::string line(trim(text.substr(0, max_bytes)));
  std::ranges::replace_if(
      line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  // Writing it as JSON mends a character that was cut in two, or never was UTF-8.
  return parse_json(json_text(line)).get<std::string>() + (text.size() > max_bytes ? "..." : "");
}

}  // namespace fundqa
