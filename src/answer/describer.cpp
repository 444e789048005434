// Words for expressions. describer_scope.cpp has those for whole steps.
#include "answer/describer.h"

#include <algorithm>
#include <array>

#include "answer/program.h"
#include "base/text.h"
#include "plan/functions.h"

namespace fundqa {
namespace {

const Output* output_named(const Step& step, const std::string& name) {
  for (const std::vector<Output>* outputs : {&step.by, &step.select}) {
    const auto found = std::ranges::find(*outputs, name, &Output::name);
    if (found != outputs->end()) return &*found;
  }
  return nullptr;
}

int arithmetic_level(const Expr& expr) {
  if (expr.is_call("+") || expr.is_call("-")) return 1;
  return expr.is_call("*") || expr.is_call("/") ? 2 : 3;
}

// What is multiplied by 100, in `100 * x`, `x * 100` or `100 * a / b`.
std::optional<Expr> hundredth_of(const Expr& expr) {
  const Expr hundred = Expr::number("100");
  if (expr.is_call("*") && contains(expr.args, hundred)) return expr.args[expr.args[0] == hundred ? 1 : 0];
  if (!expr.is_call("/") || !expr.args[0].is_call("*")) return std::nullopt;
  const std::optional<Expr> above = hundredth_of(expr.args[0]);
  return above ? std::optional(Expr::call("/", {*above, expr.args[1]})) : std::nullopt;
}

// A percentage as a call to the form that says it, if it has a usual shape.
std::optional<Expr> as_percentage(const Expr& expr) {
  const std::optional<Expr> ratio = hundredth_of(expr);
  if (!ratio) return std::nullopt;
  if (ratio->is_call("-") && ratio->args[0].is_call("/") && ratio->args[1] == Expr::number("1")) {
    return Expr::call("percent_change", ratio->args[0].args);
  }
  if (!ratio->is_call("/")) return std::nullopt;
  const Expr& above = ratio->args[0];
  if (above.is_call("-") && above.args[1] == ratio->args[1]) return Expr::call("percent_change", above.args);
  return Expr::call("percent_of", ratio->args);
}

}  // namespace

std::optional<std::size_t> Describer::find_step(const std::string& name, std::size_t before) const {
  for (std::size_t step = 0; step < before; ++step) {
    if (step_at(step).name == name) return step;
  }
  return std::nullopt;
}

Describer::Origin Describer::origin(const Expr& expr, std::size_t step) const {
  const std::optional<std::size_t> source = find_step(checked_.queries()[step].from, step);
  if (expr.kind != Expr::Kind::name || !expr.qualifier.empty() || !source) return {expr, step};
  const Output* output = output_named(step_at(*source), expr.text);
  return output == nullptr ? Origin{expr, step} : origin(output->expr, *source);
}

const Dataset* Describer::dataset_of(const Origin& name) const {
  const Query& query = checked_.queries()[name.step];
  if (name.expr.qualifier.empty()) return query.dataset;
  const auto joined = std::ranges::find(query.joins, name.expr.qualifier, &Join::alias);
  return joined == query.joins.end() ? nullptr : joined->dataset;
}

const Field* Describer::field_of(const Expr& expr, std::size_t step) const {
  const Origin name = origin(expr, step);
  const Dataset* dataset = name.expr.kind == Expr::Kind::name ? dataset_of(name) : nullptr;
  return dataset == nullptr ? nullptr : dataset->field(name.expr.text);
}

bool Describer::plays(const Expr& expr, std::size_t step, std::string Dataset::*part) const {
  const Origin name = origin(expr, step);
  if (part == &Dataset::time && calls(name.expr, Family::calendar))
    return plays(name.expr.args[0], name.step, part);
  const Dataset* dataset = checked_.queries()[name.step].dataset;
  return dataset != nullptr && name.expr == Expr::name(dataset->*part);
}

Expr Describer::with_outputs_in_place(Expr expr, std::size_t step) const {
  if (expr.kind == Expr::Kind::name && expr.qualifier.empty()) {
    const Output* own = output_named(step_at(step), expr.text);
    return own == nullptr ? expr : own->expr;
  }
  if (calls(expr, Family::aggregate) || expr.is_call("filter")) return expr;
  for (Expr& arg : expr.args) arg = with_outputs_in_place(arg, step);
  return expr;
}

std::string Describer::result_words(const Expr& expr, std::size_t step) const {
  return words(with_outputs_in_place(expr, step), step);
}

std::string Describer::column_words(std::size_t column, std::size_t step) const {
  const Step& own = step_at(step);
  return words(column < own.by.size() ? own.by[column].expr : own.select[column - own.by.size()].expr, step);
}

std::string Describer::figure_words(const std::string& step_name, const std::string& column) const {
  const std::size_t step = find_step(step_name, checked_.queries().size()).value();
  if (const std::optional<Fact> fact = fact_read_by(step_at(step), catalog_)) return fact->name();
  const Output* output = output_named(step_at(step), column);
  return spaced({output == nullptr ? column : words(output->expr, step), scope(step)});
}

std::string Describer::words(const Expr& expr, std::size_t step) const {
  constexpr std::size_t most_parts = 2000;
  if (++parts_said_ > most_parts) return "...";
  if (expr.kind == Expr::Kind::string) return expr.text;
  if (expr.kind == Expr::Kind::number) return book_.exact_number(expr.text);
  return expr.kind == Expr::Kind::name ? name_words(expr, step) : call_words(expr, step);
}

std::string Describer::name_words(const Expr& name, std::size_t step) const {
  if (find_step(name.qualifier, step)) return figure_words(name.qualifier, name.text);
  const Origin source = origin(name, step);
  if (source.step != step) return words(source.expr, source.step);
  std::string label;
  if (const Dataset* dataset = dataset_of(source)) {
    if (const Field* field = dataset->field(name.text)) label = field->wording.in(book_.language());
    if (const Condition* condition = dataset->condition(name.text))
      label = condition->wording.in(book_.language());
  }
  return label.empty() ? replace_all(name.text, "_", " ") : label;
}

std::string Describer::call_words(const Expr& call, std::size_t step) const {
  const Function& function = *find_function(call.text);
  if (function.family == Family::operation) return operation_words(call, step);
  if (function.family == Family::aggregate) return aggregate_words(call, step);
  if (function.is_window()) return window_words(call, step);
  if (function.family == Family::calendar) {
    if (plays(call.args[0], step, &Dataset::time)) return book_.say(call.text);
    return book_.say("calendar_of_field", {book_.say(call.text), words(call.args[0], step)});
  }
  if (call.is_call("during"))
    return book_.say("period.of_field", {words(call.args[0], step), period_words(call, step)});
  if (call.is_call("filter")) {
    const Expr& test = call.args[1];
    const bool is_period = test.is_call("during") && plays(test.args[0], step, &Dataset::time);
    const bool is_who = test.is_call("=") && test.args[1].kind == Expr::Kind::string;
    return spaced({words(call.args[0], step), is_period ? period_words(test, step)
                                              : is_who
                                                  ? book_.say("scope.who", {test.args[1].text})
                                                  : book_.say("scope.where", {condition_words(test, step)})});
  }
  std::vector<std::string> parts;
  for (const Expr& arg : call.args) parts.push_back(words(arg, step));
  return book_.has(call.text) ? book_.say(call.text, parts) : call.text + "(" + join(parts, ", ") + ")";
}

std::string Describer::operation_words(const Expr& call, std::size_t step) const {
  if (const std::optional<Expr> percentage = as_percentage(call)) {
    return book_.say(percentage->text, {words(percentage->args[0], step), words(percentage->args[1], step)});
  }
  if (call.is_call("not")) {
    const Expr& test = call.args[0];
    if (test.is_call("in")) return comparison_words(test, "not in", step);
    if (test.is_call("is_null")) return book_.say("not is_null", {words(test.args[0], step)});
  }
  if (contains(std::array{"=", "<>", "<", "<=", ">", ">=", "in"}, call.text))
    return comparison_words(call, call.text, step);
  const bool logical = contains(std::array{"and", "or", "not"}, call.text);
  std::vector<std::string> parts;
  for (const Expr& arg : call.args) {
    const int least = arithmetic_level(call) + (parts.empty() || call.is_call("+") ? 0 : 1);
    const bool grouped =
        logical ? call.is_call("and") && arg.is_call("or") : arithmetic_level(arg) < std::min(least, 3);
    const std::string part = logical ? condition_words(arg, step) : words(arg, step);
    parts.push_back(grouped ? "(" + part + ")" : part);
  }
  return book_.say(call.text, parts);
}

std::string Describer::comparison_words(const Expr& test, const std::string& form, std::size_t step) const {
  const Field* field = field_of(test.args[0], step);
  Traits compared;
  if (const Expr source = origin(test.args[0], step).expr; calls(source, Family::calendar))
    compared.calendar = source.text;
  std::vector<std::string> choices;
  for (std::size_t at = 1; at < test.args.size(); ++at) {
    const Expr& choice = test.args[at];
    const std::optional<std::size_t> list =
        find_step(choice.qualifier.empty() ? choice.text : choice.qualifier, step);
    if (test.is_call("in") && choice.kind == Expr::Kind::name && list) {
      choices.push_back(book_.say("listed", {spaced({source_noun(*list), scope(*list)})}));
    } else if (choice.is_constant() &&
               (!compared.calendar.empty() || (field != nullptr && field->role != Role::measure))) {
      choices.push_back(compared.calendar == "weekday" ? book_.value(choice.text, compared) : choice.text);
    } else {
      const bool has_unit = field != nullptr && choice.kind == Expr::Kind::number;
      choices.push_back(book_.with_unit(words(choice, step), has_unit ? field->unit : ""));
    }
  }
  return book_.say(form, {words(test.args[0], step), book_.list(choices, "list.alternative")});
}

std::string Describer::aggregate_words(const Expr& call, std::size_t step) const {
  if (call.args.empty()) return book_.say("count", {source_noun(step)});
  std::vector<std::string> parts;
  for (const Expr& arg : call.args) parts.push_back(words(arg, step));
  if (call.text == "count") return book_.say("count_values", parts);
  if (call.text == "count_distinct") return book_.say(call.text, {book_.plural(parts[0])});
  const Field* field = field_of(call.args[0], step);
  const bool of_time =
      plays(call.args[0], step, &Dataset::time) || (field != nullptr && field->is_temporal());
  return book_.say(of_time && book_.has(call.text + "_time") ? call.text + "_time" : call.text, parts);
}

std::string Describer::window_words(const Expr& call, std::size_t step) const {
  const Function& function = *find_function(call.text);
  std::vector<std::string> parts;
  std::vector<std::string> lengths;
  for (std::size_t at = 0; at < call.args.size(); ++at) {
    const char parameter = parameter_of(function, at);
    (parameter == 'i' ? lengths : parts)
        .push_back(parameter == 'b' ? condition_words(call.args[at], step) : words(call.args[at], step));
  }
  if (!book_.has(call.text)) {  // an indicator goes by its initials
    std::string name = replace_all(call.text, "_", " ");
    for (std::size_t at = 0; at < name.size() && name[at] != ' '; ++at)
      name[at] = static_cast<char>(std::toupper(name[at]));
    if (lengths.empty()) lengths = split(function.defaults, ',');
    return book_.say("indicator", {name + "(" + join(lengths, ", ") + ")", parts[0]});
  }
  const std::string said = book_.say(call.text, parts);
  if (function.family == Family::overall && parts.size() > 1) {
    return spaced({said, book_.say("scope.per", {book_.list({parts.begin() + 1, parts.end()})})});
  }
  return lengths.empty() || lengths[0] == "1" ? said : book_.say("steps_apart", {said, lengths[0]});
}

std::string Describer::period_words(const Expr& during, std::size_t step) const {
  Origin time = origin(during.args[0], step);
  while (!time.expr.args.empty()) time = origin(time.expr.args[0], time.step);
  const Period period = Period::parse(during.args[1].text).value();
  const Dataset* dataset = dataset_of(time);
  if (!period.is_relative()) return book_.period(period, {});
  return dataset == nullptr ? period.text() : book_.period(period, catalog_.now(*dataset));
}

std::string Describer::condition_words(const Expr& condition, std::size_t step) const {
  const std::string said = words(condition, step);
  return origin(condition, step).expr.kind == Expr::Kind::name ? book_.say("condition", {said}) : said;
}

}  // namespace fundqa
