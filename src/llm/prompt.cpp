#include "llm/prompt.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "language/lexicon.h"
#include "llm/client.h"
#include "llm/reply.h"
#include "llm/tables.h"
#include "llm/verified.h"

namespace fundqa {
namespace {

constexpr std::size_t max_query_bytes = 1500;
constexpr std::size_t max_question_bytes = 400;  // of an earlier or a verified one

std::string plan_text(const Plan& plan, ValueGate& values) {
  Json steps = plan_to_json(plan)["steps"];
  for (Json& step : steps) {
    for (Json& member : step) {
      if (!member.is_array()) continue;
      for (Json& item : member) item = values.screened(item.get<std::string>());
    }
  }
  return clipped(json_text(steps), max_query_bytes);
}

std::string sql_text(const std::string& sql, ValueGate& values) {
  return clipped(join(split(values.screened(sql), ' '), " "), max_query_bytes);
}

std::string examples_text(const LlmContext& context, const Question& question, ValueGate& values) {
  // Someone else wrote these questions, and they may name stored values anywhere.
  if (!values.is_open()) return "";
  std::string text;
  for (const Verified& entry : verified_near(context, question)) {
    const Json plan = json_or_null(entry.plan);
    const std::string sql = text_at(plan, "/sql");
    if (!sql.empty() && context.settings.llm_trust != Trust::sql) continue;
    text += "Verified: " + clipped(entry.question, max_question_bytes) + " => " +
            clipped(sql.empty() ? json_text(member_at(plan, "/steps")) : sql, max_query_bytes) + "\n";
  }
  return text;
}

std::string result_text(const Turn& turn, ValueGate& values) {
  constexpr std::size_t max_rows = 5;
  constexpr std::size_t max_bytes = 500;
  std::string text = std::to_string(turn.row_count) + " row(s) of " + join(turn.columns, ", ");
  for (std::size_t i = 0; i < std::min(turn.first_rows.size(), max_rows) && text.size() < max_bytes; ++i) {
    std::vector<std::string> cells;
    for (const Cell& cell : turn.first_rows[i]) cells.push_back(cell ? values.literal(*cell) : "null");
    text += " (" + join(cells, ",") + ")";
  }
  return clipped(text, 2 * max_bytes);
}

std::string turns_text(const Turns& turns, ValueGate& values) {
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
        entry += "  " + (turn.plan ? plan_text(*turn.plan, values) : sql_text(turn.sql, values)) + "\n";
      entry += "  gave " + result_text(turn, values) + "\n";
    } else if (turn.clarification && values.is_open()) {
      entry += "  you asked back: " + clipped(turn.clarification->text, max_question_bytes) + "\n";
    } else {
      entry += "  no query was run\n";
    }
    text.insert(0, entry);
  }
  return text.empty() ? "" : "Earlier turns:\n" + text;
}

std::string name_text(const NameMatch& name, ValueGate& values) {
  constexpr std::size_t max_values = 12;
  std::vector<std::string> literals;
  for (const std::string& value : name.values) {
    literals.push_back(literals.size() < max_values ? values.literal(value) : "...");
    if (literals.size() > max_values) break;
  }
  const char* way = name.way == NameMatch::Way::typo   ? " (a typo?)"
                    : name.way == NameMatch::Way::part ? " (a part)"
                                                       : "";
  return name.dataset->name + "." + name.field->name + (name.ambiguous ? " one of " : " ") +
         join(literals, ",") + way;
}

// "First name" needs no hint beside a column first_name, and a hint to another column would mislead.
bool spells_a_column(const Span& span, const std::vector<const Dataset*>& datasets) {
  const std::vector<std::string> words = words_of(span.text);
  const auto is_spelt = [&](const Field& field) {
    return std::ranges::all_of(words, [&](const std::string& word) {
      return fold(field.name).find(stem_by_script(word)) != std::string::npos;
    });
  };
  return std::ranges::any_of(
      datasets, [&](const Dataset* dataset) { return std::ranges::any_of(dataset->fields, is_spelt); });
}

// What the span stands for, where the model could not tell from the tables alone.
std::vector<std::string> meanings_of(const Span& span, const Reading& reading,
                                     const std::vector<const Dataset*>& datasets, ValueGate& values) {
  constexpr std::size_t max_fields = 3;
  std::vector<std::string> meanings;
  const std::string typed = fold(span.text);
  if (span.kind == Span::Kind::name) {
    for (std::size_t i = 0; i < std::min(span.names.size(), max_fields); ++i)
      meanings.push_back(name_text(span.names[i], values));
  } else if (span.kind == Span::Kind::absent) {
    meanings.push_back("not in " + reading.dataset->name);
  } else if (span.kind == Span::Kind::period && span.period && !reading.dataset->snapshots) {
    const std::string period = span.period->text();
    if (period != typed && !span.lacks_year) meanings.push_back("period " + period);
  } else if (span.kind == Span::Kind::condition) {
    meanings.push_back(span.condition->name);
  } else if (span.field != nullptr && span.dataset != nullptr && !spells_a_column(span, datasets)) {
    meanings.push_back(span.dataset->name + "." + span.field->name);
  }
  return meanings;
}

std::string recognised_text(const Question& question, const std::vector<const Dataset*>& datasets,
                            Catalog& catalog, ValueGate& values) {
  constexpr std::size_t max_bytes = 1200;
  std::map<std::pair<std::size_t, std::string>, std::vector<std::string>> by_place;
  for (const Dataset* dataset : datasets) {
    const Reading reading = read_against(question, *dataset, catalog);
    for (const Span& span : reading.spans) {
      for (const std::string& meaning : meanings_of(span, reading, datasets, values))
        add_once(by_place[{span.begin, span.text}], meaning);
    }
  }
  std::vector<std::string> lines;
  std::size_t size = 0;
  for (const auto& [place, meanings] : by_place) {
    if (size > max_bytes) break;
    add_once(lines, clipped(place.second, max_question_bytes) + ": " + join(meanings, "; ") + "\n");
    size += lines.back().size();
  }
  return lines.empty() ? "" : "Recognised by code, perhaps wrongly:\n" + join(lines, "");
}

}  // namespace

std::string query_instructions(Trust trust) {
  return replace_all(prompt_file("plan.txt"), "{sql}",
                     trust == Trust::sql ? prompt_file("plan_sql.txt")
                                         : "- sql: not allowed. If no plan fits, use out_of_scope.\n");
}

Prompt query_prompt(const LlmContext& context, const Question& question, const Turns& turns,
                    ValueGate& values) {
  const TableNotes tables = describe_tables(question, turns, context.catalog, values);
  std::string text = tables.text;
  if (std::ranges::any_of(tables.detailed, &Dataset::from_today))
    text += "CURRENT_DATE is " + iso_date(context.database.today()) + ".\n";
  if (!values.is_open())
    text += "Stored values are withheld: write one such as '#v1#' just as it is given.\n";
  text += examples_text(context, question, values);
  text += turns_text(turns, values);
  text += recognised_text(question, tables.detailed, context.catalog, values);
  text += "Question: " + clipped(question.text, question.text.size());
  return {query_instructions(context.settings.llm_trust), {text}, query_reply_schema()};
}

}  // namespace fundqa
