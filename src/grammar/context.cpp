#include "grammar/context.h"

#include "base/text.h"

namespace fundqa::grammar {

void Context::unread(const std::string& words) const {
  throw Unread(Reason::not_understood, lexicon.say("unread", {words}));
}

void Context::unsure() const { throw Unread(Reason::not_understood, lexicon.say("unsure")); }

void Context::no_dates(const std::string& words) const {
  throw Unread(Reason::not_in_data, lexicon.say("no_dates", {dataset.name, words}));
}

void Context::ask_back(const std::string& text, std::size_t begin, std::size_t end,
                       const std::vector<std::string>& replies) const {
  const auto with = [&](std::string_view words) {
    return std::string(trim(question.text.substr(0, begin))) + " " + std::string(words) + " " +
           std::string(trim(question.text.substr(end)));
  };
  Clarification clarification{text, {}};
  for (const std::string& reply : replies)
    clarification.choices.push_back({reply, std::string(trim(with(reply)))});
  throw AskBack(std::move(clarification), with(AskBack::gap));
}

std::string Context::either(const std::vector<std::string>& choices) const {
  if (choices.size() < 2) return join(choices, "");
  return join({choices.begin(), choices.end() - 1}, ", ") + " " + lexicon.say("or") + " " + choices.back();
}

Expr Context::reference(const Dataset& owner, const Field& field) const {
  return Expr::name(field.name, &owner == &dataset ? "" : owner.name);
}

const Field* Context::field_of(const Expr& name) const {
  if (name.kind != Expr::Kind::name) return nullptr;
  const Dataset* owner = name.qualifier.empty() ? &dataset : catalog.find(name.qualifier);
  return owner != nullptr ? owner->field(name.text) : nullptr;
}

Key Context::time_key(const std::string& grain) const {
  return {Expr::call(grain, {Expr::name(dataset.time)}), {}};
}

std::optional<std::string> Context::with_number(const Field& field, const std::string& example,
                                                const std::string& number) const {
  const std::size_t digits = example.find_last_not_of("0123456789") + 1;
  if (digits == example.size() || !is_digits(number)) return std::nullopt;
  std::string value = example.substr(0, digits) + number;
  if (!catalog.is_stored(dataset, field, value))
    throw Refusal(Reason::unknown_name, lexicon.say("unknown_name", {value, dataset.name}));
  return value;
}

bool Context::has_many_values(const Expr& key) const {
  constexpr std::size_t handful = 12;
  const Field* field = field_of(key);
  if (field == nullptr || field->type != FieldType::text) return true;
  const Dataset* owner = key.qualifier.empty() ? &dataset : catalog.find(key.qualifier);
  return catalog.first_values(*owner, *field, handful + 1).size() > handful;
}

bool Context::may_be_signed(const Expr& figure) const {
  const Field* field = field_of(figure);
  return field != nullptr && field->name == dataset.size_measure && !dataset.snapshots &&
         dataset.intents.empty() && field->up_words.empty();
}

const Field* Context::level() const {
  const auto found = std::ranges::find(dataset.fields, Rollup::last, &Field::rollup);
  return found == dataset.fields.end() || dataset.time.empty() ? nullptr : &*found;
}

bool Context::calls(const Expr& expr, std::initializer_list<std::string_view> functions) const {
  return expr.any([&](const Expr& part) {
    if (part.kind == Expr::Kind::call) return contains(functions, part.text);
    if (const Field* field = field_of(part)) return field->formula && calls(*field->formula, functions);
    const Condition* condition = part.kind == Expr::Kind::name ? dataset.condition(part.text) : nullptr;
    return condition != nullptr && calls(condition->formula, functions);
  });
}

bool Context::looks_back(const Expr& expr) const {
  return calls(expr, {"prev", "next", "sma", "ema", "rsi", "macd", "macd_signal", "running_max", "streak"});
}

bool is_statistic(const Expr& expr) {
  return expr.kind == Expr::Kind::call &&
         contains(std::array{"sum", "avg", "min", "max", "median", "stddev", "corr"}, expr.text);
}

bool is_count(const Expr& expr) { return expr.is_call("count") || expr.is_call("count_distinct"); }

bool is_one_day(const Period& period) {
  return period.from && period.is_single() && period.from->grain == Grain::day;
}

bool rolls_up(const Field& field) { return field.formula || field.rollup != Rollup::none; }

Expr binary(const std::string& function, Expr left, Expr right) {
  return Expr::call(function, {std::move(left), std::move(right)});
}

Expr is_given(Expr value) { return Expr::call("not", {Expr::call("is_null", {std::move(value)})}); }

Expr rows_that(const Expr& test) { return binary("filter", Expr::call("count"), test); }

Expr percentage(Expr part, Expr whole) {
  return binary("/", binary("*", Expr::number("100"), std::move(part)), std::move(whole));
}

}  // namespace fundqa::grammar
