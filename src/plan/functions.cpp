#include "plan/functions.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace fundqa {
namespace {

const std::vector<Function>& all_functions() {
  using enum Family;
  using enum FieldType;
  constexpr std::nullopt_t same = std::nullopt;
  static const std::vector<Function> functions = {
      {"+", operation, "aa", same},
      {"-", operation, "aa", same},
      {"*", operation, "nn", same},
      {"/", operation, "nn", decimal},
      {"neg", operation, "n", same, same},
      {"=", operation, "aa", boolean},
      {"<>", operation, "aa", boolean},
      {"<", operation, "aa", boolean},
      {"<=", operation, "aa", boolean},
      {">", operation, "aa", boolean},
      {">=", operation, "aa", boolean},
      {"in", operation, "aa*", boolean},
      {"is_null", operation, "a", boolean},
      {"and", operation, "bb", boolean},
      {"or", operation, "bb", boolean},
      {"not", operation, "b", boolean},
      {"true", operation, "", boolean},
      {"false", operation, "", boolean},

      {"abs", scalar, "n", same, same},
      {"power", scalar, "nn", decimal},
      {"round", scalar, "nN", decimal, same},
      {"coalesce", scalar, "aa*", same, same},
      {"greatest", scalar, "aa*", same, same},
      {"least", scalar, "aa*", same, same},
      {"if", scalar, "baa", same, same},
      {"contains", scalar, "xs", boolean},
      {"starts_with", scalar, "xs", boolean},
      {"ends_with", scalar, "xs", boolean},
      {"during", scalar, "ts", boolean},
      {"filter", scalar, "ab", same, same},

      {"day", calendar, "t", date},
      {"week", calendar, "t", date},
      {"month", calendar, "t", date},
      {"quarter", calendar, "t", date},
      {"year", calendar, "t", integer},
      {"hour", calendar, "t", integer},
      {"weekday", calendar, "t", text},
      {"month_of_year", calendar, "t", integer},

      {"count", aggregate, "A", integer},
      {"count_distinct", aggregate, "a", integer},
      {"sum", aggregate, "n", same, same},
      {"avg", aggregate, "n", decimal, same},
      {"min", aggregate, "a", same, same},
      {"max", aggregate, "a", same, same},
      {"median", aggregate, "n", decimal, same},
      {"stddev", aggregate, "n", decimal, same},
      {"corr", aggregate, "nn", decimal},
      {"first", aggregate, "a", same, same},
      {"last", aggregate, "a", same, same},

      {"running_total", running, "n", same, same},
      {"running_max", running, "n", same, same},
      {"running_min", running, "n", same, same},
      {"streak", running, "b", integer},
      {"share", overall, "nA*", decimal, "%"},
      {"rank", overall, "aA*", integer},
      {"overall_avg", overall, "nA*", decimal, same},

      {"prev", history, "aI", same, same, "1"},
      {"next", history, "aI", same, same, "1"},
      {"growth", history, "nI", decimal, "%", "1", "100 * (a - prev(a, b)) / prev(a, b)"},
      {"crosses_above", history, "nn", boolean, "", "", "a > b and prev(a) <= prev(b)"},
      {"crosses_below", history, "nn", boolean, "", "", "a < b and prev(a) >= prev(b)"},
      {"sma", history, "ni", decimal, same},

      // Indicators. One without a definition is the aggregate of its name in sql/extension/6*.sql.
      {"ema", history, "ni", decimal, same},
      {"rsi", history, "nI", decimal, "", "14"},
      {"macd", history, "nII", decimal, "", "12, 26", "ema(a, b) - ema(a, c)"},
      {"macd_signal", history, "nIII", decimal, "", "12, 26, 9", "ema(macd(a, b, c), d)"},
  };
  return functions;
}

bool is_length(const Expr& expr) {
  return expr.kind == Expr::Kind::number && is_digits(expr.text) && expr.text.size() <= 4 &&
         std::stoi(expr.text) > 0;
}

[[noreturn]] void reject_unknown_function(const std::string& name) {
  std::vector<std::string> names;
  for (const Function& function : all_functions()) {
    if (function.family != Family::operation) names.emplace_back(function.name);
  }
  reject("there is no function " + name + "(); there are " + join(names, ", "));
}

}  // namespace

const Function* find_function(std::string_view name) {
  const auto found = std::ranges::find(all_functions(), name, &Function::name);
  return found == all_functions().end() ? nullptr : &*found;
}

char parameter_of(const Function& function, std::size_t position) {
  const std::string_view letters = function.parameters.substr(0, function.parameters.find('*'));
  const char letter = letters[std::min(position, letters.size() - 1)];
  return letter < 'a' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

const Function& function_of(const Expr& call) {
  const Function* function = find_function(call.text);
  if (function == nullptr) reject_unknown_function(call.text);
  const std::string_view letters = function->parameters;
  const auto fewest =
      static_cast<std::size_t>(std::ranges::count_if(letters, [](char c) { return c >= 'a'; }));
  const bool open_ended = letters.ends_with('*');
  if (call.args.size() < fewest || (!open_ended && call.args.size() > letters.size())) {
    const std::string most = open_ended                 ? " or more"
                             : letters.size() == fewest ? ""
                                                        : " to " + std::to_string(letters.size());
    reject(call.text + "() takes " + std::to_string(fewest) + most + " argument(s), not " +
           std::to_string(call.args.size()));
  }
  for (std::size_t at = 0; at < call.args.size(); ++at) {
    const char wanted = parameter_of(*function, at);
    const std::string place = "argument " + std::to_string(at + 1) + " of " + call.text + "() must be ";
    if (wanted == 'i' && !is_length(call.args[at])) reject(place + "a whole number from 1 to 9999");
    if (wanted == 's' && call.args[at].kind != Expr::Kind::string) reject(place + "a text in quotes");
  }
  return *function;
}

bool calls(const Expr& expr, Family family) {
  const Function* function = expr.kind == Expr::Kind::call ? find_function(expr.text) : nullptr;
  return function != nullptr && function->family == family;
}

Expr expand(const Function& function, const Expr& call) {
  Expr whole = call;
  const std::vector<std::string> defaults = split(function.defaults, ',');
  while (!defaults.empty() && whole.args.size() < function.parameters.size()) {
    whole.args.push_back(
        Expr::number(defaults[defaults.size() - (function.parameters.size() - whole.args.size())]));
  }
  if (function.definition.empty()) return whole;
  Expr definition = parse_expr(function.definition);
  definition.rewrite([&](Expr& part) {
    if (part.kind == Expr::Kind::name) part = whole.args.at(static_cast<std::size_t>(part.text[0] - 'a'));
  });
  return definition;
}

const std::vector<std::string>& weekday_names() {
  static const std::vector<std::string> names =
      split("Monday Tuesday Wednesday Thursday Friday Saturday Sunday", ' ');
  return names;
}

}  // namespace fundqa
