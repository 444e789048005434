// A plan as JSON: the format that docs/plans.md promises.
#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "plan/plan.h"

namespace fundqa {
namespace {

constexpr std::array<std::string_view, 4> join_kinds = {"inner", "left", "full", "as_of"};

[[noreturn]] void fault_at(const std::string& path, const std::string& fault) {
  throw Refusal(Reason::invalid_plan, path + ": " + fault);
}

Expr expr_at(const std::string& path, std::string_view text) {
  try {
    return parse_expr(text);
  } catch (const Error& error) {
    throw Refusal(error.sqlstate == "54000" ? Reason::too_large : Reason::invalid_plan,
                  path + ": " + error.what());
  }
}

std::string ascii_lower(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

// Where the word stands outside any quotes.
std::size_t find_keyword(const std::string& text, std::string_view word) {
  const std::string lower = ascii_lower(text);
  char quote = 0;
  for (std::size_t at = 0; at < lower.size(); ++at) {
    if (quote == 0 && lower.compare(at, word.size(), word) == 0) return at;
    if (lower[at] == quote) {
      quote = 0;
    } else if (quote == 0 && (lower[at] == '\'' || lower[at] == '"')) {
      quote = lower[at];
    }
  }
  return std::string::npos;
}

Output output_at(const std::string& path, const std::string& text) {
  const std::size_t alias = find_keyword(text, " as ");
  if (alias == std::string::npos) return {expr_at(path, text), {}};
  const Expr name = expr_at(path, text.substr(alias + 4));
  if (name.kind == Expr::Kind::call || !name.qualifier.empty()) fault_at(path, "a name must follow \"as\"");
  return {expr_at(path, text.substr(0, alias)), name.text};
}

Ordering ordering_at(const std::string& path, const std::string& whole) {
  std::string text(trim(whole));
  const auto take = [&](std::string_view ending) {
    const bool found = ascii_lower(text).ends_with(ending);
    if (found) text.resize(text.size() - ending.size());
    return found;
  };
  take(" nulls last");
  const bool descending = take(" desc");
  if (!descending) take(" asc");
  return {expr_at(path, text), descending};
}

void add_join_conditions(std::vector<Expr>& conditions, const Expr& condition) {
  if (!condition.is_call("and")) return conditions.push_back(condition);
  for (const Expr& part : condition.args) add_join_conditions(conditions, part);
}

StepJoin join_at(const std::string& path, const std::string& whole) {
  const std::string text(trim(whole));
  const std::size_t space = text.find(' ');
  const std::size_t on = find_keyword(text, " on ");
  const auto* const kind = std::ranges::find(join_kinds, ascii_lower(text.substr(0, space)));
  if (kind == join_kinds.end() || space == on || space == std::string::npos)
    fault_at(path, "must be inner, left, full or as_of, then a step, as in \"left s2 on id = s2.fund_id\"");
  const Expr step = expr_at(path, text.substr(space, on - space));
  if (step.kind != Expr::Kind::name || !step.qualifier.empty()) fault_at(path, "must name one step");
  StepJoin join{static_cast<StepJoin::Kind>(kind - join_kinds.begin()), step.text};
  if (on != std::string::npos) add_join_conditions(join.on, expr_at(path, text.substr(on + 4)));
  return join;
}

std::string join_text(const StepJoin& join) {
  const std::string kind(join_kinds.at(static_cast<std::size_t>(join.kind)));
  const std::string on = join.on.empty() ? "" : " on " + expr_text(joined("and", join.on));
  return kind + " " + expr_text(Expr::name(join.step)) + on;
}

bool needs_version_2(const Step& step) {
  return !step.joins.empty() || !step.unions.empty() || step.with_zeros;
}

std::string name_at(const std::string& /*path*/, const std::string& name) { return name; }

bool flag_at(const std::string& path, const Json& json) {
  if (!json.is_boolean()) fault_at(path, "must be true or false");
  return json.get<bool>();
}

std::string text_at(const std::string& path, const Json& json) {
  if (!json.is_string()) fault_at(path, "must be a string");
  return json.get<std::string>();
}

std::size_t count_at(const std::string& path, const Json& json) {
  if (!json.is_number_integer() || json < 0 || json > 1'000'000'000) {
    fault_at(path, "must be a whole number from 0 to 1000000000");
  }
  return json.get<std::size_t>();
}

// A lone string is as good as a list of one.
template <typename Read>
auto list_at(const std::string& path, const Json& json, Read read) {
  std::vector<decltype(read(path, path))> items;
  if (!json.is_array() && !json.is_string()) fault_at(path, "must be an array of strings");
  for (const Json& item : json) {
    const std::string place = path + "[" + std::to_string(items.size()) + "]";
    items.push_back(read(place, text_at(place, item)));
  }
  return items;
}

bool is_blank(const Json& json) {
  return json.is_string() ? json.get_ref<const std::string&>().empty() : !json.is_object() && json.empty();
}

void read_step_member(Step& step, const std::string& key, const Json& value, const std::string& path) {
  if (key == "name") {
    step.name = text_at(path, value);
  } else if (key == "from") {
    step.from = text_at(path, value);
  } else if (key == "where" || key == "having") {
    (key == "where" ? step.where : step.having) = list_at(path, value, expr_at);
  } else if (key == "by" || key == "select") {
    (key == "by" ? step.by : step.select) = list_at(path, value, output_at);
  } else if (key == "each_row") {
    step.each_row = flag_at(path, value);
  } else if (key == "with_zeros") {
    step.with_zeros = flag_at(path, value);
  } else if (key == "join") {
    step.joins = list_at(path, value, join_at);
  } else if (key == "union") {
    step.unions = list_at(path, value, name_at);
  } else if (key == "order") {
    step.order = list_at(path, value, ordering_at);
  } else if (key == "limit") {
    step.limit = count_at(path, value);
  } else if (key == "offset") {
    step.offset = count_at(path, value);
  } else if (key == "limit_per") {
    step.limit_per = list_at(path, value, name_at);
  } else {
    fault_at(path,
             "is no member of a step; those are name, from, union, join, where, each_row, by, with_zeros, "
             "select, having, order, limit, offset and limit_per");
  }
}

Step step_at(const std::string& path, const Json& json) {
  if (!json.is_object()) fault_at(path, "must be an object");
  Step step;
  for (const auto& member : json.items()) {
    if (!is_blank(member.value()))
      read_step_member(step, member.key(), member.value(), path + "." + member.key());
  }
  return step;
}

std::string output_text(const Output& output) {
  const bool implied = output.name.empty() || output.name == output_name({output.expr, {}});
  return expr_text(output.expr) + (implied ? "" : " as " + expr_text(Expr::name(output.name)));
}

Json step_to_json(const Step& step) {
  Json json = Json::object();
  if (!step.name.empty()) json["name"] = step.name;
  if (!step.from.empty()) json["from"] = step.from;
  if (!step.unions.empty()) json["union"] = step.unions;
  for (const StepJoin& join : step.joins) json["join"].push_back(join_text(join));
  for (const Expr& condition : step.where) json["where"].push_back(expr_text(condition));
  if (step.each_row) json["each_row"] = true;
  for (const Output& key : step.by) json["by"].push_back(output_text(key));
  if (step.with_zeros) json["with_zeros"] = true;
  for (const Output& output : step.select) json["select"].push_back(output_text(output));
  for (const Expr& condition : step.having) json["having"].push_back(expr_text(condition));
  for (const Ordering& ordering : step.order) {
    json["order"].push_back(expr_text(ordering.expr) + (ordering.descending ? " desc" : ""));
  }
  if (step.limit) json["limit"] = *step.limit;
  if (step.offset > 0) json["offset"] = step.offset;
  if (!step.limit_per.empty()) json["limit_per"] = step.limit_per;
  return json;
}

}  // namespace

Json plan_to_json(const Plan& plan) {
  Json json = {{"version", std::ranges::any_of(plan.steps, needs_version_2) ? 2 : 1},
               {"steps", Json::array()}};
  for (const Step& step : plan.steps) json["steps"].push_back(step_to_json(step));
  return json;
}

Plan plan_from_json(const Json& json) {
  if (!json.is_object()) fault_at("plan", "must be an object");
  for (const auto& member : json.items()) {
    if (is_blank(member.value()) || member.key() == "steps") continue;
    if (member.key() != "version")
      fault_at(member.key(), "is no member of a plan; those are version and steps");
    if (member.value() != 1 && member.value() != 2) fault_at("version", "must be 1 or 2");
  }
  const auto steps = json.find("steps");
  if (steps == json.end() || !steps->is_array() || steps->empty()) {
    fault_at("steps", "must be an array of at least one step");
  }
  Plan plan;
  for (const Json& step : *steps) {
    plan.steps.push_back(step_at("steps[" + std::to_string(plan.steps.size()) + "]", step));
  }
  return plan;
}

}  // namespace fundqa
