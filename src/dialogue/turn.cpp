#include "dialogue/turn.h"

#include "base/error.h"

namespace fundqa {
namespace {

Json cell_to_json(const Cell& cell) { return cell ? Json(*cell) : Json(); }
Cell cell_from_json(const Json& json) { return json.is_string() ? Cell(json.get<std::string>()) : Cell(); }

Json turn_to_json(const Turn& turn) {
  Json json = {{"question", turn.question},   {"sql", turn.sql},
               {"notes", turn.notes},         {"columns", turn.columns},
               {"first_rows", Json::array()}, {"row_count", turn.row_count},
               {"unit", turn.unit},           {"value", cell_to_json(turn.value)}};
  if (turn.plan) json["plan"] = plan_to_json(*turn.plan);
  for (const std::vector<Cell>& row : turn.first_rows) {
    Json& cells = json["first_rows"].emplace_back(Json::array());
    for (const Cell& cell : row) cells.push_back(cell_to_json(cell));
  }
  json["clarification_round"] = turn.clarification_round;
  if (turn.clarification) {
    Json& asked = json["clarification"] = {{"text", turn.clarification->text}, {"choices", Json::array()}};
    for (const Clarification::Choice& choice : turn.clarification->choices) {
      asked["choices"].push_back({{"reply", choice.reply}, {"question", choice.question}});
    }
  }
  return json;
}

Turn turn_from_json(const Json& json) {
  Turn turn;
  json.at("question").get_to(turn.question);
  json.at("sql").get_to(turn.sql);
  json.at("notes").get_to(turn.notes);
  json.at("columns").get_to(turn.columns);
  json.at("row_count").get_to(turn.row_count);
  json.at("unit").get_to(turn.unit);
  json.at("clarification_round").get_to(turn.clarification_round);
  turn.value = cell_from_json(json.at("value"));
  if (json.contains("plan")) turn.plan = plan_from_json(json["plan"]);
  for (const Json& row : json.at("first_rows")) {
    std::vector<Cell>& cells = turn.first_rows.emplace_back();
    for (const Json& cell : row) cells.push_back(cell_from_json(cell));
    cells.resize(turn.columns.size());
  }
  if (const auto asked = json.find("clarification"); asked != json.end()) {
    turn.clarification = {asked->at("text").get<std::string>(), {}};
    for (const Json& choice : asked->at("choices")) {
      turn.clarification->choices.push_back(
          {choice.at("reply").get<std::string>(), choice.at("question").get<std::string>()});
    }
  }
  return turn;
}

}  // namespace

const Turn* last_answered(const Turns& turns) {
  const auto found =
      std::find_if(turns.rbegin(), turns.rend(), [](const Turn& turn) { return turn.answered(); });
  return found == turns.rend() ? nullptr : &*found;
}

const Dataset* dataset_in_mind(const Turns& turns, const Catalog& catalog) {
  const Turn* last = last_answered(turns);
  if (last == nullptr || !last->plan) return nullptr;
  const std::vector<Step>& steps = last->plan->steps;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (const Dataset* dataset = catalog.find(step->from)) return dataset;
  }
  return nullptr;
}

Json turns_to_json(const Turns& turns) {
  Json json = Json::array();
  for (const Turn& turn : turns) json.push_back(turn_to_json(turn));
  return json;
}

Turns turns_from_json(const Json& json) {
  Turns turns;
  try {
    for (const Json& turn : json) turns.push_back(turn_from_json(turn));
  } catch (const Json::exception&) {
    turns.clear();  // a conversation that cannot be read starts afresh, so that nothing refers to half of it
  } catch (const Refusal&) {
    turns.clear();
  }
  return turns;
}

}  // namespace fundqa
