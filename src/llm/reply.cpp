#include "llm/reply.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "llm/client.h"
#include "verify/usage.h"

namespace fundqa {
namespace {

const std::vector<std::string>& reply_kinds() {
  static const std::vector<std::string> kinds = {"plan",         "sql",      "unknown_name", "not_in_data",
                                                 "out_of_scope", "clarify",  "concept",      "meta",
                                                 "chitchat",     "terminate"};
  return kinds;
}

Json list_schema(const Json& items) { return {{"type", "array"}, {"items", items}}; }

// The readings come first, so that a model has settled them before it writes the query.
Json reply_schema(const Json& query_members) {
  const Json text = type_schema("string");
  Json members = {{"readings", list_schema(object_schema({{"words", text}, {"meaning", text}}))},
                  {"follows_up", type_schema("boolean")},
                  {"kind", choice_schema(reply_kinds())}};
  members.update(query_members);
  members["text"] = text;
  members["choices"] = list_schema(text);
  return object_schema(members);
}

// The column that holds a turn's one figure.
std::string figure_column(const Turn& turn, const std::string& name) {
  if (turn.value && turn.row_count == 1 && !turn.first_rows.empty()) {
    const std::vector<Cell>& row = turn.first_rows.front();
    for (std::size_t i = std::min(row.size(), turn.columns.size()); i > 0; --i) {
      if (row[i - 1] == turn.value) return turn.columns[i - 1];
    }
  }
  if (turn.row_count == 1 && turn.columns.size() == 1) return turn.columns.front();
  throw Refusal(Reason::invalid_plan, name + " is not one figure.");
}

}  // namespace

Json type_schema(const std::string& type) { return {{"type", type}}; }

Json choice_schema(const std::vector<std::string>& values) { return {{"type", "string"}, {"enum", values}}; }

Json object_schema(const Json& properties) {
  Json required = Json::array();
  for (const auto& property : properties.items()) required.push_back(property.key());
  return {{"type", "object"},
          {"properties", properties},
          {"required", required},
          {"additionalProperties", false}};
}

const Json& query_reply_schema() {
  static const Json schema = [] {
    const Json text = type_schema("string");
    const Json texts = list_schema(text);
    const Json step = object_schema({{"name", text},
                                     {"from", text},
                                     {"where", texts},
                                     {"each_row", type_schema("boolean")},
                                     {"by", texts},
                                     {"select", texts},
                                     {"having", texts},
                                     {"order", texts},
                                     {"limit", type_schema("integer")},
                                     {"offset", type_schema("integer")},
                                     {"limit_per", texts}});
    return reply_schema({{"steps", list_schema(step)}, {"sql", text}});
  }();
  return schema;
}

const std::vector<std::string>& formula_units() {
  static const std::vector<std::string> units = {"value", "percent", "thousands", "millions", "billions"};
  return units;
}

const Json& report_reply_schema() {
  static const Json schema =
      reply_schema({{"formula", type_schema("string")}, {"unit", choice_schema(formula_units())}});
  return schema;
}

std::string kind_of(const Json& reply) {
  const std::string kind = fold(text_at(reply, "/kind"));
  return contains(reply_kinds(), kind) ? kind : "";
}

std::vector<Gloss> glosses_in(const Json& reply) {
  constexpr std::size_t max_glosses = 12;
  constexpr std::size_t max_bytes = 200;
  std::vector<Gloss> glosses;
  for (const Json& item : member_at(reply, "/readings")) {
    Gloss gloss{clipped(text_at(item, "/words"), max_bytes), clipped(text_at(item, "/meaning"), max_bytes)};
    if (!gloss.words.empty() && !gloss.meaning.empty() && glosses.size() < max_glosses)
      glosses.push_back(std::move(gloss));
  }
  return glosses;
}

Plan plan_in(const Json& reply, const Turns& turns) {
  Json steps = member_at(reply, "/steps");
  for (Json& step : steps) {
    if (member_at(step, "/limit") == 0) step.erase("limit");
  }
  Plan plan = plan_from_json({{"version", 1}, {"steps", steps}});
  inline_turns(plan, turns);
  return plan;
}

void inline_turns(Plan& plan, const Turns& turns) {
  // The check would name these by their places, which are about to move.
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    if (plan.steps[i].name.empty()) plan.steps[i].name = "s" + std::to_string(i + 1);
  }
  const std::vector<Step> own = plan.steps;
  std::map<std::string, const Turn*> named;
  for (std::size_t i = 0; i < turns.size(); ++i) named["t" + std::to_string(i + 1)] = &turns[i];
  for (const Step& step : own) named.erase(step.name);

  // Appending beside the plan's own steps keeps all names apart.
  std::map<std::string, std::string> inlined;
  const auto step_for = [&](const std::string& name) {
    const Turn& turn = *named.at(name);
    if (!turn.plan) throw Refusal(Reason::invalid_plan, name + " has no plan to build on.");
    if (!inlined.contains(name)) inlined[name] = append_steps(plan, *turn.plan);
    return inlined[name];
  };
  const auto resolve_operands = [&](Expr& expr) {
    if (expr.kind == Expr::Kind::name && named.contains(expr.qualifier))
      expr.qualifier = step_for(expr.qualifier);
    for (Expr& operand : expr.args) {
      if (operand.kind != Expr::Kind::name || !operand.qualifier.empty() || !named.contains(operand.text))
        continue;
      const bool is_set = expr.is_call("in") && expr.args.size() == 2 && &operand == &expr.args.back();
      const std::string step = step_for(operand.text);
      operand =
          is_set ? Expr::name(step) : Expr::name(figure_column(*named.at(operand.text), operand.text), step);
    }
  };
  std::vector<Step> resolved = own;
  for (Step& step : resolved) {
    if (named.contains(step.from)) step.from = step_for(step.from);
    for (Expr* expr : expressions_of(step)) expr->rewrite(resolve_operands);
    for (Output& output : step.select) {
      Expr wrapper = Expr::call("", {output.expr});
      resolve_operands(wrapper);
      output.expr = wrapper.args.front();
    }
  }
  plan.steps.erase(plan.steps.begin(), plan.steps.begin() + static_cast<std::ptrdiff_t>(own.size()));
  plan.steps.insert(plan.steps.end(), resolved.begin(), resolved.end());
}

}  // namespace fundqa
