#include "llm/codec.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace fundqa {
namespace {

constexpr const char* reply_name = "reply";
constexpr std::array garbled_codes = {"schema_enforcement_failed", "malformed_tool_use",
                                      "malformed_model_output"};

std::string usual_endpoint(Provider provider, const std::string& region) {
  switch (provider) {
    case Provider::openai:
      return "https://api.openai.com/v1";
    case Provider::gemini:
      return "https://generativelanguage.googleapis.com/v1beta/openai";
    case Provider::anthropic:
      return "https://api.anthropic.com/v1";
    case Provider::llama:
      return "http://127.0.0.1:8080/v1";
    case Provider::ollama:
      return "http://127.0.0.1:11434/v1";
    case Provider::vllm:
      return "http://127.0.0.1:8000/v1";
    case Provider::bedrock:
      if (!region.empty()) return "https://bedrock-runtime." + region + ".amazonaws.com";
      break;
    case Provider::azure:
    case Provider::none:
      break;
  }
  throw Refusal(Reason::llm_failed, "This provider needs fundqa.endpoint.");
}

// A query string, such as Azure's api-version, stays at the end.
std::string url_with_path(const std::string& endpoint, const std::string& path) {
  if (!endpoint.starts_with("http://") && !endpoint.starts_with("https://")) {
    throw Refusal(Reason::llm_failed, "fundqa.endpoint must start with http:// or https://.");
  }
  const std::size_t query_at = std::min(endpoint.find('?'), endpoint.size());
  std::string base = endpoint.substr(0, query_at);
  while (base.ends_with('/') && !base.ends_with("://")) base.pop_back();
  return (base.ends_with(path) ? base : base + path) + endpoint.substr(query_at);
}

std::string region_in(const std::string& endpoint) {
  const std::vector<std::string> labels = split(endpoint, '.');
  for (std::size_t i = 0; i + 1 < labels.size(); ++i) {
    if (labels[i].find("bedrock-runtime") != std::string::npos) return labels[i + 1];
  }
  return {};
}

// The provider `openai` also stands for any other server that has its format.
bool is_openai_itself(const Settings& settings) {
  if (settings.provider != Provider::openai) return settings.provider == Provider::azure;
  const std::vector<std::string> parts = split(fold(settings.endpoint), '/');
  if (parts.size() < 2) return true;
  const std::string host = parts[1].substr(0, parts[1].find_first_of(":?"));
  return host.ends_with(".openai.com") || host.ends_with(".azure.com");
}

// Hidden reasoning uses up the limit, but a server rejects one above its model's own.
int reply_token_limit(const Prompt& prompt, const Settings& settings) {
  constexpr int for_reasoning = 16'384;
  if (settings.llm_max_tokens > 0) return settings.llm_max_tokens;
  if (is_local(settings.provider)) return prompt.local_max_tokens;
  if (settings.provider == Provider::bedrock)
    return settings.model.find("claude") != std::string::npos ? for_reasoning : for_reasoning / 4;
  const bool is_unknown = settings.provider == Provider::openai && !is_openai_itself(settings);
  return is_unknown ? for_reasoning / 2 : for_reasoning;
}

std::string system_text(const Prompt& prompt, ReplyMode mode) {
  if (mode != ReplyMode::prompt) return prompt.system;
  return prompt.system + "\nReply with JSON alone, under this schema: " + json_text(prompt.schema);
}

Json message_list(const Prompt& prompt, bool in_blocks) {
  Json messages = Json::array();
  for (const std::string& text : prompt.messages) {
    const Json content = in_blocks ? Json::array({{{"text", text}}}) : Json(text);
    messages.push_back({{"role", messages.size() % 2 == 0 ? "user" : "assistant"}, {"content", content}});
  }
  return messages;
}

Json chat_body(const Prompt& prompt, const Settings& settings, Dialect dialect) {
  const Provider provider = settings.provider;
  Json body = {{"model", settings.model}, {"messages", message_list(prompt, false)}};
  const Json system = {{"role", "system"}, {"content", system_text(prompt, dialect.reply_mode)}};
  body["messages"].insert(body["messages"].begin(), system);
  body[dialect.counts_reasoning ? "max_completion_tokens" : "max_tokens"] =
      reply_token_limit(prompt, settings);
  if (is_openai_itself(settings)) body["store"] = false;
  if (is_local(provider)) body["temperature"] = 0;  // hosted reasoning models reject it
  if (provider == Provider::ollama) body["reasoning_effort"] = "none";
  if (provider == Provider::llama || provider == Provider::vllm) {
    body["chat_template_kwargs"]["enable_thinking"] = false;
  }
  if (dialect.reply_mode == ReplyMode::schema) {
    body["response_format"] = {
        {"type", "json_schema"},
        {"json_schema", {{"name", reply_name}, {"strict", true}, {"schema", prompt.schema}}}};
  } else if (dialect.reply_mode == ReplyMode::tool) {
    const Json function = {{"name", reply_name}, {"parameters", prompt.schema}};
    body["tools"] = Json::array({{{"type", "function"}, {"function", function}}});
    body["tool_choice"] = {{"type", "function"}, {"function", {{"name", reply_name}}}};
  }
  return body;
}

Json anthropic_body(const Prompt& prompt, const Settings& settings, Dialect dialect) {
  const Json system = {{"type", "text"},
                       {"text", system_text(prompt, dialect.reply_mode)},
                       {"cache_control", {{"type", "ephemeral"}}}};
  Json body = {{"model", settings.model},
               {"max_tokens", reply_token_limit(prompt, settings)},
               {"system", Json::array({system})},
               {"messages", message_list(prompt, false)}};
  if (dialect.reply_mode == ReplyMode::schema) {
    body["output_config"]["format"] = {{"type", "json_schema"}, {"schema", prompt.schema}};
  } else if (dialect.reply_mode == ReplyMode::tool) {
    body["tools"] = Json::array({{{"name", reply_name}, {"input_schema", prompt.schema}}});
    body["tool_choice"] = {{"type", "tool"}, {"name", reply_name}};
  }
  return body;
}

Json bedrock_body(const Prompt& prompt, const Settings& settings, Dialect dialect) {
  Json body = {{"system", Json::array({{{"text", system_text(prompt, dialect.reply_mode)}}})},
               {"messages", message_list(prompt, true)},
               {"inferenceConfig", {{"maxTokens", reply_token_limit(prompt, settings)}}}};
  if (dialect.reply_mode == ReplyMode::schema) {
    const Json schema = {{"name", reply_name}, {"schema", json_text(prompt.schema)}};
    body["outputConfig"]["textFormat"] = {{"type", "json_schema"}, {"structure", {{"jsonSchema", schema}}}};
  } else if (dialect.reply_mode == ReplyMode::tool) {
    const Json tool = {{"name", reply_name}, {"inputSchema", {{"json", prompt.schema}}}};
    body["toolConfig"]["tools"] = Json::array({{{"toolSpec", tool}}});
    body["toolConfig"]["toolChoice"]["tool"]["name"] = reply_name;
  }
  return body;
}

void authorise(HttpRequest& request, Provider provider, const Credentials& credentials) {
  if (provider == Provider::bedrock && !credentials.aws_access_key_id.empty()) {
    if (credentials.region.empty()) {
      throw Refusal(Reason::llm_failed, "Signing needs a line \"region = ...\" in fundqa.api_key_file.");
    }
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    sign_for_bedrock(request, credentials, now);
  } else if (credentials.key.empty()) {
    return;
  } else if (provider == Provider::anthropic) {
    request.headers.emplace_back("x-api-key", credentials.key);
    if (!credentials.workspace_id.empty())
      request.headers.emplace_back("anthropic-workspace-id", credentials.workspace_id);
  } else if (provider == Provider::azure) {
    request.headers.emplace_back("api-key", credentials.key);
  } else {
    request.headers.emplace_back("Authorization", "Bearer " + credentials.key);
  }
}

long tokens_at(const Json& reply, std::initializer_list<const char*> names) {
  constexpr unsigned long most = 1'000'000'000;
  unsigned long total = 0;
  for (const char* name : names) {
    const Json& count = member_at(reply, std::string("/usage/") + name);
    if (count.is_number_unsigned()) total += std::min(count.get<unsigned long>(), most);
  }
  return static_cast<long>(total);
}

std::string stop_fault(const std::string& stop) {
  if (contains(std::array{"", "stop", "tool_calls", "end_turn", "tool_use", "stop_sequence"}, stop))
    return {};
  if (stop == "length" || stop == "max_tokens")
    return "was cut off at a token limit. Raise fundqa.llm_max_tokens, or the size of the model's context";
  if (stop == "model_context_window_exceeded") return "was cut off at the end of the model's context";
  if (contains(garbled_codes, stop)) return "does not follow the schema";
  if (contains(std::array{"content_filter", "content_filtered", "guardrail_intervened"}, stop)) {
    return "was withheld by the provider's content filter";
  }
  return stop == "refusal" ? "was a refusal by the model" : "did not end properly";
}

// Thinking comes in blocks of its own, which have neither member.
std::string text_of_blocks(const Json& blocks, const std::string& tool_input) {
  std::string text;
  if (!blocks.is_array()) return text;
  for (const Json& block : blocks) {
    if (const Json& input = member_at(block, tool_input); input.is_object()) return json_text(input);
    text += text_at(block, "/text");
  }
  return text;
}

}  // namespace

bool is_local(Provider provider) {
  return provider == Provider::llama || provider == Provider::ollama || provider == Provider::vllm;
}

Dialect usual_dialect(const Settings& settings) {
  return {settings.llm_reply_mode, is_openai_itself(settings)};
}

std::optional<Dialect> dialect_after(const std::string& message, Dialect dialect) {
  // Without case and separators, since each provider spells the same member in its own way.
  const std::string letters = join(words_of(message), "");
  const auto mentions = [&](const char* words) { return letters.find(words) != std::string::npos; };
  constexpr std::array about_form = {"schema",           "responseformat", "outputconfig", "outputformat",
                                     "structuredoutput", "grammar",        "tool"};
  if (!dialect.counts_reasoning && mentions("maxcompletiontokens") && mentions("support")) {
    dialect.counts_reasoning = true;  // a gateway to one of OpenAI's models
  } else if (dialect.reply_mode != ReplyMode::prompt && std::ranges::any_of(about_form, mentions)) {
    dialect.reply_mode = ReplyMode::prompt;
  } else {
    return std::nullopt;
  }
  return dialect;
}

HttpRequest encode_request(const Prompt& prompt, const Settings& settings, Dialect dialect,
                           Credentials credentials) {
  const Provider provider = settings.provider;
  if (provider == Provider::none) throw Refusal(Reason::llm_failed, "fundqa.provider is none.");
  // llama-server serves one model, whatever its name.
  if (settings.model.empty() && provider != Provider::llama) {
    throw Refusal(Reason::llm_failed, "fundqa.model is not set.");
  }
  const std::string endpoint =
      settings.endpoint.empty() ? usual_endpoint(provider, credentials.region) : settings.endpoint;
  HttpRequest request;
  request.headers.emplace_back("Content-Type", "application/json");
  if (provider == Provider::anthropic) {
    request.url =
        url_with_path(endpoint, endpoint.find("/v1") == std::string::npos ? "/v1/messages" : "/messages");
    request.headers.emplace_back("anthropic-version", "2023-06-01");
    request.body = json_text(anthropic_body(prompt, settings, dialect));
  } else if (provider == Provider::bedrock) {
    request.url = url_with_path(endpoint, "/model/" + percent_encoded(settings.model) + "/converse");
    request.body = json_text(bedrock_body(prompt, settings, dialect));
    if (const std::string region = region_in(endpoint); !region.empty()) credentials.region = region;
  } else {
    request.url = url_with_path(endpoint, "/chat/completions");
    request.body = json_text(chat_body(prompt, settings, dialect));
  }
  authorise(request, provider, credentials);
  return request;
}

Completion decode_completion(Provider provider, const std::string& body) {
  const Json reply = json_or_null(body);
  Completion completion;
  std::string stop;
  if (provider == Provider::anthropic) {
    stop = text_at(reply, "/stop_reason");
    completion.text = text_of_blocks(member_at(reply, "/content"), "/input");
    completion.input_tokens =
        tokens_at(reply, {"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"});
    completion.output_tokens = tokens_at(reply, {"output_tokens"});
  } else if (provider == Provider::bedrock) {
    stop = text_at(reply, "/stopReason");
    completion.text = text_of_blocks(member_at(reply, "/output/message/content"), "/toolUse/input");
    completion.input_tokens =
        tokens_at(reply, {"inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"});
    completion.output_tokens = tokens_at(reply, {"outputTokens"});
  } else {
    const Json& message = member_at(reply, "/choices/0/message");
    const std::string arguments = text_at(message, "/tool_calls/0/function/arguments");
    stop = text_at(message, "/refusal").empty() ? text_at(reply, "/choices/0/finish_reason") : "refusal";
    completion.text = arguments.empty() ? text_at(message, "/content") : arguments;
    completion.input_tokens = tokens_at(reply, {"prompt_tokens"});
    completion.output_tokens = tokens_at(reply, {"completion_tokens"});
  }
  completion.fault = stop_fault(stop);
  completion.garbled = contains(garbled_codes, stop);
  if (completion.fault.empty() && trim(completion.text).empty()) {
    completion.fault = "was empty, or not in the format of fundqa.provider";
  }
  return completion;
}

ProviderError decode_error(const std::string& body) {
  const Json parsed = json_or_null(body);
  const Json& reply = parsed.is_array() ? member_at(parsed, "/0") : parsed;
  ProviderError error;
  for (const char* pointer : {"/error/message", "/error", "/message", "/Message"}) {
    if (error.message.empty()) error.message = text_at(reply, pointer);
  }
  if (error.message.empty()) error.message = body;
  constexpr std::array billing_codes = {"insufficient_quota",
                                        "credit_balance_exhausted",
                                        "organization_spend_limit_exceeded",
                                        "project_spend_limit_exceeded",
                                        "organization_usage_limit_exceeded",
                                        "billing_error",
                                        "enforced_spend_limit_reached"};
  for (const char* pointer : {"/error/type", "/error/code", "/error/details/error_code"}) {
    error.billing = error.billing || contains(billing_codes, text_at(reply, pointer));
    error.garbled = error.garbled || contains(garbled_codes, text_at(reply, pointer));
  }
  return error;
}

const Json& member_at(const Json& json, const std::string& pointer) {
  static const Json null;
  const Json::json_pointer path(pointer);
  return json.contains(path) ? json.at(path) : null;
}

std::string text_at(const Json& json, const std::string& pointer) {
  const Json& member = member_at(json, pointer);
  if (!member.is_string()) return {};
  std::string text = member.get<std::string>();
  std::erase(text, '\0');  // PostgreSQL's text cannot hold it
  return text;
}

Json json_or_null(std::string_view text) {
  try {
    return parse_json(text);
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace fundqa
