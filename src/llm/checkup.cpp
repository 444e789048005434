#include "llm/checkup.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "llm/client.h"
#include "llm/prompt.h"
#include "llm/reply.h"

namespace fundqa {
namespace {

// A probe that expects neither a plan nor SQL expects no answer.
bool passes(const Json& probe, const Json& reply, const std::string& rows, Database& database) {
  const std::string kind = kind_of(reply);
  if (probe.contains("sql_gives")) {
    std::string sql = text_at(reply, "/sql");
    sql.erase(sql.find_last_not_of("; \n") + 1);
    return kind == "sql" &&
           database.run_guarded(rows + " SELECT * FROM (" + sql + "\n) probe", {}, 1).rows.single() ==
               text_at(probe, "/sql_gives");
  }
  if (!probe.contains("plan_has"))
    return contains(std::array{"unknown_name", "not_in_data", "out_of_scope", "clarify"}, kind);
  if (kind != "plan") return false;
  const std::string plan = json_text(plan_to_json(plan_in(reply, {})));
  const auto is_there = [&](const Json& part) { return plan.find(text_at(part, "")) != std::string::npos; };
  return std::ranges::all_of(probe["plan_has"], is_there) &&
         std::ranges::none_of(member_at(probe, "/plan_lacks"), is_there);
}

// Empty if the model can be reached and keeps to a schema.
std::string set_up_fault(Http& http, const Settings& settings) {
  if (settings.provider == Provider::none)
    return "No LLM is in use. Set fundqa.provider, fundqa.model and, for a hosted one, fundqa.api_key_file.";
  LlmUsage usage;
  try {
    const Prompt prompt{
        "Reply in JSON.", {R"(Reply {"ready": true}.)"}, object_schema({{"ready", type_schema("boolean")}})};
    if (object_in(LlmClient(http, settings, usage).complete(prompt)).is_object()) return {};
    return "The model does not reply in JSON. Try another fundqa.llm_reply_mode, or another fundqa.model.";
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

}  // namespace

Checkup check_llm(Database& database, Http& http, const Settings& settings) {
  Checkup checkup;
  checkup.advice = set_up_fault(http, settings);
  checkup.works = checkup.advice.empty();
  if (!checkup.works) return checkup;

  const Json file = parse_json(prompt_file("probes.json"));
  Trust trust = Trust::sql;
  std::string first_miss;
  for (const Json& probe : file["probes"]) {
    constexpr int reply_tokens = 400;
    const std::string question = text_at(probe, "/question");
    const bool wants_sql = probe.contains("sql_gives");
    const Prompt prompt{query_instructions(wants_sql ? Trust::sql : Trust::plans),
                        {text_at(file, "/tables") + "Question: " + question},
                        query_reply_schema(),
                        reply_tokens};
    LlmUsage usage;  // each probe has the whole time limit
    bool passed = false;
    std::string why;
    try {
      passed = passes(probe, object_in(LlmClient(http, settings, usage).complete(prompt)),
                      text_at(file, "/rows"), database);
    } catch (const Refusal& refusal) {
      why = std::string(" ") + refusal.what();
    }
    ++checkup.probes;
    checkup.probes_passed += static_cast<int>(passed);
    if (passed) continue;
    trust = std::min(trust, wants_sql ? Trust::plans : Trust::low);
    if (first_miss.empty()) first_miss.append(" It missed \"").append(question).append("\"").append(why);
    if (trust == Trust::low) break;  // a small model takes minutes for each probe
  }
  checkup.advised_trust = trust;
  checkup.advice = std::string("The set-up works. ") +
                   (settings.llm_trust > trust   ? "Lower fundqa.llm_trust as advised."
                    : settings.llm_trust < trust ? "You may raise fundqa.llm_trust as advised."
                                                 : "fundqa.llm_trust suits this model.") +
                   first_miss;
  return checkup;
}

}  // namespace fundqa
