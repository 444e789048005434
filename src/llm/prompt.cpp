#include "llm/prompt.h"

#include <algorithm>

#include "base/text.h"
#include "llm/calculations.h"
#include "llm/client.h"
#include "llm/hints.h"
#include "llm/privacy.h"
#include "llm/reply.h"
#include "llm/tables.h"
#include "llm/verified.h"

namespace fundqa {
namespace {

constexpr std::size_t max_query_bytes = 1500;
constexpr std::size_t max_question_bytes = 400;  // of an earlier or a verified one

std::string plan_text(const Plan& plan, const Catalog& catalog, ValueGate& values) {
  Json steps = plan_to_json(plan)["steps"];
  const bool is_private = names_private_column(json_text(steps), catalog);
  for (Json& step : steps) {
    for (Json& member : step) {
      if (!member.is_array()) continue;
      for (Json& item : member) item = values.screened(item.get<std::string>(), is_private);
    }
  }
  return clipped(json_text(steps), max_query_bytes);
}

std::string sql_text(const std::string& sql, const Catalog& catalog, ValueGate& values) {
  return clipped(join(split(values.screened(sql, names_private_column(sql, catalog)), ' '), " "),
                 max_query_bytes);
}

std::string examples_text(const LlmContext& context, const Question& question, ValueGate& values) {
  // Someone else wrote these questions, and they may name stored values anywhere.
  if (!values.is_open()) return "";
  std::string text;
  for (const Verified& entry : verified_near(context, question)) {
    const Json plan = json_or_null(entry.plan);
    const std::string sql = text_at(plan, "/sql");
    if (!sql.empty() && context.settings.llm_trust != Trust::sql) continue;
    if (names_private_column(entry.plan, context.catalog) || looks_private(entry.question + " " + entry.plan))
      continue;
    text += "Verified: " + clipped(entry.question, max_question_bytes) + " => " +
            clipped(sql.empty() ? json_text(member_at(plan, "/steps")) : sql, max_query_bytes) + "\n";
  }
  return text;
}

std::string result_text(const Turn& turn, const Catalog& catalog, ValueGate& values) {
  constexpr std::size_t max_rows = 5;
  constexpr std::size_t max_bytes = 500;
  std::string text = std::to_string(turn.row_count) + " row(s) of " + join(turn.columns, ", ");
  const std::string query = turn.plan ? json_text(plan_to_json(*turn.plan)) : turn.sql;
  const bool is_private = names_private_column(query + " " + text, catalog);
  for (std::size_t i = 0; i < std::min(turn.first_rows.size(), max_rows) && text.size() < max_bytes; ++i) {
    std::vector<std::string> cells;
    for (const Cell& cell : turn.first_rows[i])
      cells.push_back(cell ? values.literal(*cell, is_private || looks_private(*cell)) : "null");
    text += " (" + join(cells, ",") + ")";
  }
  return clipped(text, 2 * max_bytes);
}

std::string turns_text(const Turns& turns, const Catalog& catalog, ValueGate& values) {
  constexpr std::size_t max_turns = 6;
  constexpr std::size_t max_with_query = 3;
  std::string text;
  std::size_t answered = 0;
  for (std::size_t number = turns.size(); number > 0 && turns.size() - number < max_turns; --number) {
    const Turn& turn = turns[number - 1];
    std::string entry =
        "t" + std::to_string(number) + ": " + clipped(turn.question, max_question_bytes) + "\n";
    if (turn.answered()) {
      if (++answered <= max_with_query)
        entry += "  " +
                 (turn.plan ? plan_text(*turn.plan, catalog, values) : sql_text(turn.sql, catalog, values)) +
                 "\n";
      entry += "  gave " + result_text(turn, catalog, values) + "\n";
    } else if (turn.clarification && values.is_open() && !looks_private(turn.clarification->text)) {
      entry += "  you asked back: " + clipped(turn.clarification->text, max_question_bytes) + "\n";
    } else {
      entry += "  no query was run\n";
    }
    text.insert(0, entry);
  }
  return text.empty() ? "" : "Earlier turns:\n" + text;
}

std::string candidates_text(const Candidates& candidates, const Catalog& catalog, ValueGate& values) {
  std::string text;
  for (std::size_t at = 0; at < std::min(candidates.size(), max_candidates_shown); ++at) {
    const Pass::Candidate& candidate = candidates[at];
    const Plan* plan = std::get_if<Plan>(&candidate.proposal.content);
    if (plan == nullptr) continue;
    const std::string json = json_text(plan_to_json(*plan));
    const bool may_quote = values.is_open() && !names_private_column(json, catalog) && !looks_private(json);
    text += std::to_string(at + 1) + ". " +
            (may_quote ? clipped(candidate.question, max_question_bytes) + " => " : "") +
            plan_text(*plan, catalog, values) + "\n";
  }
  return text.empty() ? "" : "Candidates, which code read with doubts; all may be wrong:\n" + text;
}

}  // namespace

std::string query_instructions(Trust trust) {
  return replace_all(prompt_file("plan.txt"), "{sql}",
                     trust == Trust::sql ? prompt_file("plan_sql.txt")
                                         : "- sql: not allowed. If no plan fits, use out_of_scope.\n");
}

Prompt query_prompt(const LlmContext& context, const Question& question, const Turns& turns,
                    const Candidates& candidates, ValueGate& values) {
  const TableNotes tables = describe_tables(context, question, turns, values);
  std::string text = tables.text + calculations_text(tables.detailed);
  if (std::ranges::any_of(tables.detailed, &Dataset::from_today))
    text += "CURRENT_DATE is " + iso_date(context.database.today()) + ".\n";
  text += examples_text(context, question, values);
  text += turns_text(turns, context.catalog, values);
  text += hints_text(context, question, tables.detailed, values);
  text += candidates_text(candidates, context.catalog, values);
  if (!values.is_open() || values.withholds_any())
    text += "A stored value that is withheld stands as '#v1#' or the like: write it just as it is given.\n";
  text += "Question: " + clipped(question.text, question.text.size());
  return {query_instructions(context.settings.llm_trust), {text}, query_reply_schema()};
}

}  // namespace fundqa
