#include "plan/spelling.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "plan/functions.h"

namespace fundqa {
namespace {

const std::map<std::string, std::string>& mirrored_comparisons() {
  static const std::map<std::string, std::string> mirrors = {{"=", "="},   {"<>", "<>"}, {"<", ">"},
                                                             {"<=", ">="}, {">", "<"},   {">=", "<="}};
  return mirrors;
}

// The stored values that a text stands for: itself, itself in another case, or what it is a name of.
std::vector<std::string> stored_values(const std::string& text, const Traits& column, Catalog& catalog) {
  const Dataset& dataset = *column.dataset;
  const Field& field = *column.field;
  if (catalog.is_stored(dataset, field, text)) return {text};
  std::vector<std::string> near = catalog.candidates(dataset, field, words_of(text));
  const std::string folded = fold(trim(text));
  std::vector<std::string> values;
  std::ranges::copy_if(near, std::back_inserter(values),
                       [&](const std::string& value) { return fold(value) == folded; });
  if (values.size() == 1) return values;
  values.clear();
  if (const auto declared = dataset.names.find(field.name); declared != dataset.names.end()) {
    for (const auto& [name, members] : declared->second) {
      if (fold(name) != folded) continue;
      std::ranges::copy_if(members, std::back_inserter(values), [&](const std::string& value) {
        return catalog.is_stored(dataset, field, value);
      });
    }
  }
  for (const Field& alias : dataset.fields) {
    if (values.empty() && alias.names == field.name) values = catalog.named_by(dataset, alias, text);
  }
  if (!values.empty()) return values;

  constexpr std::size_t most_suggestions = 5;
  if (near.empty()) near = catalog.first_values(dataset, field, most_suggestions);
  std::ranges::stable_sort(near, {},
                           [&](const std::string& value) { return edit_distance(fold(value), folded); });
  near.resize(std::min(near.size(), most_suggestions));
  const std::string& label = field.wording.label.empty() ? field.name : field.wording.label;
  throw Refusal(Reason::unknown_name, "There is no " + label + " \"" + text + "\" in " + dataset.name + ".",
                near);
}

void respell_stored(Expr& test, const Traits& column, Catalog& catalog) {
  std::vector<Expr> args = {test.args[0]};
  for (std::size_t at = 1; at < test.args.size(); ++at) {
    for (const std::string& value : stored_values(test.args[at].text, column, catalog))
      add_once(args, Expr::string(value));
  }
  const bool negated = test.is_call("<>");
  if (args.size() == 2) {
    test = Expr::call(negated ? "<>" : "=", args);
  } else {
    test = negated ? Expr::call("not", {Expr::call("in", args)}) : Expr::call("in", args);
  }
}

// The place of a name, or of its first three letters or more, among `names`; counted from 1.
std::size_t place_among(const std::vector<std::string>& names, const Expr& constant) {
  for (std::size_t at = 0; at < names.size(); ++at) {
    const bool named = constant.text.size() >= 3 && fold(names[at]).starts_with(fold(constant.text));
    if (named || constant.text == std::to_string(at + 1)) return at + 1;
  }
  reject(expr_text(constant) + " is not one of " + join(names, ", "));
}

void respell_calendar_names(Expr& test, const std::string& calendar) {
  static const std::vector<std::string> months =
      split("January February March April May June July August September October November December", ' ');
  for (std::size_t at = 1; at < test.args.size(); ++at) {
    Expr& constant = test.args[at];
    if (calendar == "weekday")
      constant = Expr::string(weekday_names()[place_among(weekday_names(), constant) - 1]);
    if (calendar == "month_of_year") constant = Expr::number(std::to_string(place_among(months, constant)));
  }
}

// `year(t) = 2024` and `t >= '2024-03-01'` are periods, so they can use an index and are held to the data.
void respell_as_period(Expr& test, const Traits& compared) {
  if (test.args.size() != 2 || test.is_call("<>")) return;
  std::optional<Period> period = Period::parse(test.args[1].text);
  if (!period || period->is_relative() || !period->is_single()) return;
  if (compared.grain() && test.args[1].kind == Expr::Kind::number && compared.grain() != Grain::year) return;
  if (compared.grain() > period->from->grain) period = Period::of(*compared.grain(), *period->from->start);
  if (test.text == "<" || test.text == ">")
    period = period->shifted(period->from->grain, test.text == "<" ? -1 : 1, {});
  if (test.text[0] == '<') period->from.reset();
  if (test.text[0] == '>') period->to.reset();
  const Expr time = calls(test.args[0], Family::calendar) ? test.args[0].args[0] : test.args[0];
  test = Expr::call("during", {time, Expr::string(period->text())});
}

// What a name or a calendar function of a name gives.
std::optional<Traits> plain_traits(const Expr& expr, Scope& scope) {
  if (calls(expr, Family::calendar) && expr.args.size() == 1) {
    Traits traits;
    traits.calendar = expr.text;
    return traits;
  }
  const std::optional<Meaning> meaning = expr.kind == Expr::Kind::name ? scope.find(expr) : std::nullopt;
  if (!meaning || meaning->formula) return std::nullopt;
  return meaning->value;
}

void respell_comparison(Expr& test, Scope& scope) {
  if (test.args.size() < 2) return;
  if (!test.is_call("in") && test.args[0].is_constant() && !test.args[1].is_constant()) {
    test = Expr::call(mirrored_comparisons().at(test.text), {test.args[1], test.args[0]});
  }
  if (!std::all_of(test.args.begin() + 1, test.args.end(), std::mem_fn(&Expr::is_constant))) return;
  const std::optional<Traits> compared = plain_traits(test.args[0], scope);
  if (!compared) return;
  if (compared->is_time()) {
    respell_as_period(test, *compared);
  } else if (!compared->calendar.empty()) {
    respell_calendar_names(test, compared->calendar);
  } else if (compared->type == FieldType::text && compared->field != nullptr && !compared->field->formula &&
             contains(std::array{"=", "<>", "in"}, test.text)) {
    respell_stored(test, *compared, scope.catalog());
  }
}

Period period_of(const Expr& during) {
  function_of(during);
  const std::optional<Period> period = Period::parse(during.args[1].text);
  if (!period) {
    reject(expr_text(during.args[1]) +
           " is no period; write one like '2022', '2022-Q3', '2022-07', '2022-07-04/week', '2022-07-04', "
           "'quarter-1', '2021..2022' or '2022-07..'");
  }
  return *period;
}

void require_in_data(const Expr& during, Scope& scope) {
  const std::optional<Traits> time = plain_traits(during.args[0], scope);
  if (!time || !time->is_time() || time->field == nullptr || !time->field->is_temporal()) return;
  const Period period = period_of(during);
  const DateRange asked = period.dates(period.is_relative() ? scope.catalog().now(*time->dataset) : Date{});
  if (asked.first && asked.last && asked.first > asked.last) {
    reject("the period " + period.text() + " ends before it starts");
  }
  const DateRange held = scope.catalog().date_range(*time->dataset, *time->field);
  const std::string column = time->dataset->name + "." + time->field->name;
  if (!held.first || !held.last) throw Refusal(Reason::not_in_data, column + " holds no dates.");
  if ((!asked.first || asked.first <= held.last) && (!asked.last || asked.last >= held.first)) return;
  const std::string span = held.first == held.last
                               ? "holds only " + iso_date(*held.first)
                               : "runs from " + iso_date(*held.first) + " to " + iso_date(*held.last);
  const std::string name =
      period.is_relative() && asked.first ? "from " + iso_date(*asked.first) : period.text();
  throw Refusal(Reason::not_in_data,
                "The period " + name + " is outside the data: " + column + " " + span + ".");
}

// A period that is left out need not be in the data.
void require_periods_in_data(const Expr& expr, Scope& scope) {
  if (expr.is_call("not")) return;
  if (expr.is_call("during")) require_in_data(expr, scope);
  for (const Expr& arg : expr.args) require_periods_in_data(arg, scope);
}

void add_conjuncts(std::vector<Expr>& conditions, const Expr& condition) {
  if (!condition.is_call("and")) return add_once(conditions, condition);
  for (const Expr& part : condition.args) add_conjuncts(conditions, part);
}

// Makes one period of a start and an end.
bool merge_periods(Expr& into, const Expr& other) {
  if (!into.is_call("during") || !other.is_call("during") || into.args[0] != other.args[0]) return false;
  const Period a = period_of(into);
  const Period b = period_of(other);
  if ((a.from && b.from) || (a.to && b.to)) return false;
  into.args[1].text = Period{a.from ? a.from : b.from, a.to ? a.to : b.to}.text();
  return true;
}

std::vector<Expr> one_to_an_entry(const std::vector<Expr>& conditions) {
  std::vector<Expr> parts;
  for (const Expr& condition : conditions) add_conjuncts(parts, condition);
  std::vector<Expr> merged;
  for (const Expr& part : parts) {
    if (std::ranges::none_of(merged, [&](Expr& known) { return merge_periods(known, part); }))
      merged.push_back(part);
  }
  return merged;
}

// `own` are the names of outputs, which come before those of the source.
void respell_expr(Expr& expr, Scope& scope, const std::vector<std::string>& own) {
  const auto is_own = [&](const Expr& part) {
    return part.kind == Expr::Kind::name && part.qualifier.empty() && contains(own, part.text);
  };
  if (expr.kind == Expr::Kind::name && !is_own(expr)) {
    if (const std::optional<Meaning> meaning = scope.find(expr)) expr = meaning->name;
  }
  if (expr.kind != Expr::Kind::call) return;
  if (scope.listed_step(expr) != nullptr) return respell_expr(expr.args[0], scope, own);
  for (Expr& arg : expr.args) respell_expr(arg, scope, own);
  if (expr.is_call("during")) expr.args.at(1).text = period_of(expr).text();
  const bool compares = expr.is_call("in") || mirrored_comparisons().contains(expr.text);
  if (compares && std::ranges::none_of(expr.args, is_own)) respell_comparison(expr, scope);
}

}  // namespace

void respell(Step& step, Scope& scope) {
  for (Expr& condition : step.where) respell_expr(condition, scope, {});
  std::vector<std::string> own;
  for (std::vector<Output>* outputs : {&step.by, &step.select}) {
    for (Output& output : *outputs) {
      respell_expr(output.expr, scope, {});
      if (output.expr != Expr::name(output_name(output))) own.push_back(output_name(output));
    }
  }
  for (Expr& condition : step.having) respell_expr(condition, scope, own);
  for (Ordering& ordering : step.order) respell_expr(ordering.expr, scope, own);
  step.where = one_to_an_entry(step.where);
  step.having = one_to_an_entry(step.having);
  for (const Expr* expr : expressions_of(step)) require_periods_in_data(*expr, scope);
}

}  // namespace fundqa
