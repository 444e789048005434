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
  static const std::vector<std::string> kinds = {"plan",         "sql",       "unknown_name", "not_in_data",
                                                 "out_of_scope", "clarify",   "concept",      "meta",
                                                 "chitchat",     "terminate", "candidate"};
  return kinds;
}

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

// Appends the plans of the turns that are named. Beside the plan's own steps, they get names that none has.
class TurnInliner {
 public:
  TurnInliner(Plan& plan, const Turns& turns) : plan_(plan) {
    for (std::size_t i = 0; i < turns.size(); ++i) named_["t" + std::to_string(i + 1)] = &turns[i];
    for (const Step& step : plan.steps) named_.erase(step.name);
  }

  void resolve(Step& step) {
    rename(step.from);
    for (StepJoin& join : step.joins) rename(join.step);
    for (std::string& name : step.unions) rename(name);
    for (Expr* expr : expressions_of(step)) expr->rewrite([&](Expr& part) { resolve_operands(part); });
    for (Output& output : step.select) resolve_operand(output.expr, false);
  }

 private:
  void rename(std::string& name) {
    if (!named_.contains(name)) return;
    const std::optional<Plan>& earlier = named_.at(name)->plan;
    if (!earlier) throw Refusal(Reason::invalid_plan, name + " has no plan to build on.");
    if (!inlined_.contains(name)) inlined_[name] = append_steps(plan_, *earlier);
    name = inlined_[name];
  }

  void resolve_operand(Expr& operand, bool is_set) {
    if (operand.kind != Expr::Kind::name || !operand.qualifier.empty() || !named_.contains(operand.text))
      return;
    std::string step = operand.text;
    rename(step);
    operand =
        is_set ? Expr::name(step) : Expr::name(figure_column(*named_.at(operand.text), operand.text), step);
  }

  void resolve_operands(Expr& expr) {
    if (expr.kind == Expr::Kind::name) rename(expr.qualifier);
    for (Expr& operand : expr.args)
      resolve_operand(operand, expr.is_call("in") && expr.args.size() == 2 && &operand == &expr.args.back());
  }

  Plan& plan_;
  std::map<std::string, const Turn*> named_;
  std::map<std::string, std::string> inlined_;
};

}  // namespace

Json type_schema(const std::string& type) { return {{"type", type}}; }

Json list_schema(const Json& items) { return {{"type", "array"}, {"items", items}}; }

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
                                     {"union", texts},
                                     {"join", texts},
                                     {"where", texts},
                                     {"each_row", type_schema("boolean")},
                                     {"by", texts},
                                     {"with_zeros", type_schema("boolean")},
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
  Plan plan = plan_from_json({{"steps", steps}});
  inline_turns(plan, turns);
  return plan;
}

void inline_turns(Plan& plan, const Turns& turns) {
  // The check would name these by their places, which are about to move.
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    if (plan.steps[i].name.empty()) plan.steps[i].name = "s" + std::to_string(i + 1);
  }
  std::vector<Step> own = plan.steps;
  TurnInliner inliner(plan, turns);
  for (Step& step : own) inliner.resolve(step);
  plan.steps.erase(plan.steps.begin(), plan.steps.begin() + std::ssize(own));
  plan.steps.insert(plan.steps.end(), own.begin(), own.end());
}

}  // namespace fundqa
