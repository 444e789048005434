#include "pg/runtime/settings.h"

#include <climits>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "pg/runtime/backend.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "utils/guc.h"
}

namespace fundqa::pg {
namespace {

template <typename Enum>
constexpr config_enum_entry choice(const char* name, Enum value) {
  return {name, static_cast<int>(value), false};
}

constexpr config_enum_entry end_of_choices = {nullptr, 0, false};
constexpr int trust_by_provider = -1;

constexpr std::array providers = {
    choice("none", Provider::none),       choice("openai", Provider::openai),
    choice("azure", Provider::azure),     choice("gemini", Provider::gemini),
    choice("llama", Provider::llama),     choice("ollama", Provider::ollama),
    choice("vllm", Provider::vllm),       choice("anthropic", Provider::anthropic),
    choice("bedrock", Provider::bedrock), end_of_choices};
constexpr std::array trusts = {choice("low", Trust::low), choice("plans", Trust::plans),
                               choice("sql", Trust::sql), choice("auto", trust_by_provider), end_of_choices};
constexpr std::array reply_modes = {choice("schema", ReplyMode::schema), choice("tool", ReplyMode::tool),
                                    choice("prompt", ReplyMode::prompt), end_of_choices};
constexpr std::array planners = {choice("auto", PlannerChoice::automatic),
                                 choice("rules", PlannerChoice::rules), choice("llm", PlannerChoice::llm),
                                 end_of_choices};

// Where PostgreSQL keeps the values.
struct {
  int provider, llm_trust, llm_reply_mode, llm_timeout, llm_max_tokens, max_rows, query_timeout, planner;
  char *endpoint, *model, *api_key_file, *intents, *datasets;
  bool llm_send_values, log, memory, narrate, events;
} stored;

Trust effective_trust() {
  if (stored.llm_trust != trust_by_provider) return static_cast<Trust>(stored.llm_trust);
  const auto provider = static_cast<Provider>(stored.provider);
  return provider == Provider::ollama || provider == Provider::llama ? Trust::low : Trust::sql;
}

const char* show_trust() { return trust_name(effective_trust()); }

void define_text(const char* name, const char* help, char** value, GucContext context, int flags = 0) {
  DefineCustomStringVariable(name, help, nullptr, value, "", context, flags, nullptr, nullptr, nullptr);
}

void define_switch(const char* name, const char* help, bool* value, bool initial, GucContext context) {
  DefineCustomBoolVariable(name, help, nullptr, value, initial, context, 0, nullptr, nullptr, nullptr);
}

void define_duration(const char* name, const char* help, int* value, std::chrono::milliseconds initial,
                     GucContext context) {
  DefineCustomIntVariable(name, help, nullptr, value, static_cast<int>(initial.count()), 1, INT_MAX, context,
                          GUC_UNIT_MS, nullptr, nullptr, nullptr);
}

// The first choice is the default.
void define_choice(const char* name, const char* help, int* value, const config_enum_entry* choices,
                   GucContext context) {
  DefineCustomEnumVariable(name, help, nullptr, value, choices->val, choices, context, 0, nullptr, nullptr,
                           nullptr);
}

void define_superuser_settings(const Settings& defaults) {
  define_choice("fundqa.provider", "The kind of LLM server to use; with none, nothing leaves this server.",
                &stored.provider, providers.data(), PGC_SUSET);
  define_text("fundqa.endpoint", "The base URL of the LLM server.", &stored.endpoint, PGC_SUSET,
              GUC_SUPERUSER_ONLY);
  define_text("fundqa.model", "The name of the LLM.", &stored.model, PGC_SUSET);
  define_text("fundqa.api_key_file", "The file that holds the key for the LLM server.", &stored.api_key_file,
              PGC_SUSET, GUC_SUPERUSER_ONLY);
  DefineCustomEnumVariable("fundqa.llm_trust", "How far the LLM is believed.",
                           "The default is low with ollama and llama, and sql otherwise.", &stored.llm_trust,
                           trust_by_provider, trusts.data(), PGC_SUSET, 0, nullptr, nullptr, show_trust);
  define_choice("fundqa.llm_reply_mode", "How the LLM is made to follow the schema of its reply.",
                &stored.llm_reply_mode, reply_modes.data(), PGC_SUSET);
  define_duration("fundqa.llm_timeout", "The time limit for all LLM calls of one question.",
                  &stored.llm_timeout, defaults.llm_timeout, PGC_SUSET);
  DefineCustomIntVariable("fundqa.llm_max_tokens", "The most tokens of one reply, with its hidden reasoning.",
                          "0 means a limit that suits the provider.", &stored.llm_max_tokens,
                          defaults.llm_max_tokens, 0, INT_MAX, PGC_SUSET, 0, nullptr, nullptr, nullptr);
  define_switch("fundqa.llm_send_values", "Whether prompts may hold stored values.", &stored.llm_send_values,
                defaults.llm_send_values, PGC_SUSET);
  define_text("fundqa.intents", "The only intents allowed; empty for all.", &stored.intents, PGC_SUSET,
              GUC_LIST_INPUT);
  define_switch("fundqa.log", "Whether questions are recorded.", &stored.log, defaults.log, PGC_SUSET);
}

void define_user_settings(const Settings& defaults) {
  constexpr int most_rows = 10'000'000;
  DefineCustomIntVariable("fundqa.max_rows", "The most rows that an answer holds.", nullptr, &stored.max_rows,
                          static_cast<int>(defaults.max_rows), 1, most_rows, PGC_USERSET, 0, nullptr, nullptr,
                          nullptr);
  define_duration("fundqa.query_timeout", "The time limit for each query that a question runs.",
                  &stored.query_timeout, defaults.query_timeout, PGC_USERSET);
  define_switch("fundqa.memory", "Whether the connection remembers its conversation.", &stored.memory,
                defaults.memory, PGC_USERSET);
  define_choice("fundqa.planner", "What plans a question.", &stored.planner, planners.data(), PGC_USERSET);
  define_text("fundqa.datasets", "The only datasets asked about; empty for all.", &stored.datasets,
              PGC_USERSET, GUC_LIST_INPUT);
  define_switch("fundqa.narrate", "Whether the LLM words the answer.", &stored.narrate, defaults.narrate,
                PGC_USERSET);
  define_switch("fundqa.events", "Whether each stage of a question sends a notice.", &stored.events,
                defaults.events, PGC_USERSET);
}

// An option's value as SET would take it.
std::string option_text(const std::string& name, const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number() || value.is_boolean()) return json_text(value);
  if (name == "datasets" && value.is_array() &&
      std::ranges::all_of(value, [](const Json& item) { return item.is_string(); })) {
    return join(value.get<std::vector<std::string>>(), ",");
  }
  throw Error("22023", "invalid value for option \"" + name + "\"");
}

}  // namespace

const char* trust_name(Trust trust) { return trusts.at(static_cast<std::size_t>(trust)).name; }

void define_settings() {
  static const Settings defaults;
  define_superuser_settings(defaults);
  define_user_settings(defaults);
  MarkGUCPrefixReserved("fundqa");
}

Settings current_settings() {
  return {.provider = static_cast<Provider>(stored.provider),
          .endpoint = stored.endpoint,
          .model = to_utf8(stored.model),
          .api_key_file = stored.api_key_file,
          .llm_trust = effective_trust(),
          .llm_reply_mode = static_cast<ReplyMode>(stored.llm_reply_mode),
          .llm_timeout = std::chrono::milliseconds(stored.llm_timeout),
          .llm_max_tokens = stored.llm_max_tokens,
          .llm_send_values = stored.llm_send_values,
          .intents = split(to_utf8(stored.intents), ','),
          .log = stored.log,
          .max_rows = static_cast<std::size_t>(stored.max_rows),
          .query_timeout = std::chrono::milliseconds(stored.query_timeout),
          .memory = stored.memory,
          .planner = static_cast<PlannerChoice>(stored.planner),
          .datasets = split(to_utf8(stored.datasets), ','),
          .narrate = stored.narrate,
          .events = stored.events};
}

Settings settings_with(const std::string& options_json) {
  static const std::vector<std::string> names = {"datasets", "events",  "max_rows",     "memory",
                                                 "narrate",  "planner", "query_timeout"};
  const Json options = parse_json(options_json);
  if (!options.is_object()) throw Error("22023", "options must be a JSON object");
  if (options.empty()) return current_settings();

  // PostgreSQL validates each value as it would for SET. After an error, the abort undoes them.
  const int level = NewGUCNestLevel();
  for (const auto& option : options.items()) {
    if (!contains(names, option.key())) {
      throw Error("22023", "unrecognized option \"" + option.key() + "\"", "",
                  "The options are " + join(names, ", ") + ".");
    }
    if (option.value().is_null()) continue;
    const std::string setting = "fundqa." + option.key();
    const char* value = to_server(option_text(option.key(), option.value()));
    call([&]() noexcept {
      set_config_option(setting.c_str(), value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
    });
  }
  Settings settings = current_settings();
  call([&]() noexcept { AtEOXact_GUC(true, level); });
  return settings;
}

}  // namespace fundqa::pg
