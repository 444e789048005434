#include "grammar/request.h"

#include <nlohmann/json.hpp>

namespace fundqa {

// nlohmann finds these by their arguments' namespace.
static void to_json(nlohmann::json& json, const Expr& expr) { json = expr_text(expr); }
static void from_json(const nlohmann::json& json, Expr& expr) { expr = parse_expr(json.get<std::string>()); }
static void to_json(nlohmann::json& json, const Period& period) { json = period.text(); }
static void from_json(const nlohmann::json& json, Period& period) {
  period = Period::parse(json.get<std::string>()).value_or(Period{});
}

}  // namespace fundqa

namespace fundqa::grammar {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Key, expr, identity, joined)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Selection::Choice, label, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Selection, key, choices, mode, part)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Test, expr, figures, on_rows, part)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ranking, on, descending, by_size, limit, offset, by)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Membership, key, dataset, other_key, leaders, within_filters, negated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Streak, on, comparison, length)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, dataset, figures, asked, single_rows, rows, splits, unit,
                                   selections, tests, memberships, periods, time, ranking, streak, operation,
                                   direction, lag, combined)

Expr Selection::test(const Choice& choice) const {
  Expr test = Expr::call(choice.values.size() == 1 ? "=" : "in", {key});
  test.args.insert(test.args.end(), choice.values.begin(), choice.values.end());
  return test;
}

Expr Selection::test() const {
  Choice all;
  for (const Choice& choice : choices)
    all.values.insert(all.values.end(), choice.values.begin(), choice.values.end());
  if (mode != Mode::without) return test(all);
  return all.values.size() == 1 ? Expr::call("<>", {key, all.values[0]}) : Expr::call("not", {test(all)});
}

std::string request_text(const Request& request) {
  return nlohmann::json(request).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<Request> request_from_text(const std::string& text) {
  if (!text.starts_with('{')) return std::nullopt;
  try {
    return nlohmann::json::parse(text).get<Request>();
  } catch (const std::exception&) {
    return std::nullopt;  // a named conversation may outlive the format
  }
}

}  // namespace fundqa::grammar
