// Figures of a unit, such as the day of a series, and statistics over those units.
#include "grammar/plan_writer.h"

namespace fundqa::grammar {

const Key* PlanWriter::calendar_key() const {
  const auto found =
      std::ranges::find_if(keys_, [](const Key& key) { return key.is_time() && parse_grain(key.expr.text); });
  return found == keys_.end() ? nullptr : &*found;
}

// In a series, tests, counts and statistics are of whole days.
void PlanWriter::settle_series() {
  const auto by_hour = [](const Expr& expr) {
    return expr.any([](const Expr& part) { return part.is_call("hour"); });
  };
  const bool hourly =
      std::ranges::any_of(keys_, by_hour, &Key::expr) || std::ranges::any_of(step_.where, by_hour);
  const bool one_day = request_.periods.size() == 1 && request_.periods[0].is_single() &&
                       request_.periods[0].from.value().grain == Grain::day;
  const bool pools =
      !one_day &&
      (hourly || !weekdays_.empty() ||
       std::ranges::any_of(keys_,
                           [](const Key& key) { return key.is_time() && !parse_grain(key.expr.text); })) &&
      !has_key(context_.time_key("day").expr);
  if (request_.streak.on) {
    if (having_.empty()) context_.unsure();
    const Expr length = named(Expr::call("streak", {joined("and", having_)}), "streak");
    having_ = {binary(request_.streak.comparison, length, Expr::number(request_.streak.length))};
    tested_ = {length};
    if (request_.ranking.on) figures_ = {length};
  }
  const auto aggregated = [](const Expr& expr) {
    return expr.any([](const Expr& part) { return is_aggregate(part); });
  };
  if (!having_.empty() && calendar_key() == nullptr && std::ranges::none_of(figures_, aggregated) &&
      request_.operation != Operation::whether) {
    const bool of_next_days = context_.calls(joined("and", having_), {"prev"}) &&
                              figures_ == std::vector{Expr::name(dataset_.default_measure)};
    if (of_next_days && !pools) keys_.push_back(context_.time_key("day"));
    if (!figures_.empty() && !pools && !of_next_days)
      context_.unsure();  // the figure of each such day, or of all together?
    if (figures_.empty() && std::ranges::none_of(keys_, &Key::is_time) && keys_.empty())
      keys_.push_back(context_.time_key("day"));
  }
  for (Expr& figure : figures_) {
    const Field* field = context_.field_of(figure);
    if (pools && !aggregated(figure) &&
        !(field != nullptr && (field->rollup == Rollup::max || field->rollup == Rollup::min)))
      figure = Expr::call("avg", {figure});
  }
  const bool needs_days =
      std::ranges::any_of(figures_, aggregated) || std::ranges::any_of(having_, aggregated);
  if (needs_days && request_.unit.empty() && !hourly &&
      !std::ranges::any_of(figures_, [](const Expr& figure) { return figure.is_call("count"); }))
    request_.unit = {context_.time_key("day")};
  if (hourly && (!having_.empty() || !request_.unit.empty()) && !one_day) context_.unsure();
  if (!needs_days && calendar_key() == nullptr &&
      std::ranges::any_of(figures_, [&](const Expr& figure) { return context_.looks_back(figure); })) {
    keys_.push_back(request_.unit.empty() ? context_.time_key("day") : request_.unit[0]);
    if (request_.ranking.on && !request_.asked.empty()) context_.unsure();
    if (!one_day) request_.ranking = {.on = true, .limit = 1, .by = {keys_.back().expr}};
  }
  if (!needs_days) request_.unit.clear();
  const bool daily = has_key(context_.time_key("day").expr) ||
                     (!request_.unit.empty() && request_.unit[0].expr.is_call("day"));
  std::vector<Expr>& place = daily ? having_ : step_.where;
  place.insert(place.end(), weekdays_.begin(), weekdays_.end());
  separate_series();
}

void PlanWriter::separate_series() {
  const Field* series = dataset_.field(dataset_.series);
  if (series == nullptr || series_named_) return;
  const Key key{Expr::name(series->name), {}};
  const auto pins = [&](const Expr& test) {
    return test.any([&](const Expr& part) { return part.is_call("=") && part.args[0] == key.expr; });
  };
  if (has_key(key.expr) || std::ranges::any_of(step_.where, pins) || std::ranges::any_of(having_, pins) ||
      std::ranges::any_of(figures_, pins))
    return;
  keys_.insert(keys_.begin(), key);
  constexpr std::size_t few = 3;
  const bool by_time = !request_.ranking.by.empty();
  if (by_time || context_.catalog.first_values(dataset_, *series, few + 1).size() <= few)
    request_.splits.push_back(key);
}

// Writes the step of totals for each unit, and leaves `step_` reading from it.
void PlanWriter::roll_up_to_unit() {
  const Key unit = request_.unit[0];
  Step inner = step_;
  const auto column = [&](std::vector<Output>& outputs, const Expr& expr) {
    auto found = std::ranges::find(outputs, expr, &Output::expr);
    if (found == outputs.end()) {
      std::string name = output(expr).name.empty() ? output_name({expr, {}}) : output(expr).name;
      while (std::ranges::count(outputs, name, &Output::name) > 0) name += "_2";
      found = outputs.insert(outputs.end(), {expr, name});
    }
    return Expr::name(found->name);
  };
  for (std::vector<Key>* keys : {&keys_, &request_.splits}) {
    for (Key& key : *keys) {
      if (!(key.is_time() && unit.is_time() && !key.expr.is_call("if")))
        key.expr = column(inner.by, key.expr);
    }
  }
  const Expr unit_column = column(inner.by, unit.identity.empty() ? unit.expr : unit.identity[0]);
  for (std::vector<Key>* keys : {&keys_, &request_.splits}) {
    for (Key& key : *keys) {
      if (key.is_time())
        key.expr = key.expr == unit.expr ? unit_column : Expr::call(key.expr.text, {unit_column});
    }
  }
  if (part_of_groups_) inner.select.push_back({joined("and", part_), "hit"});

  const std::function<void(Expr&)> lift = [&](Expr& expr) {
    if (is_statistic(expr)) {
      for (Expr& argument : expr.args) argument = column(inner.select, argument);
    } else if (is_count(expr)) {
      expr = Expr::call("count");
    } else if (expr.kind == Expr::Kind::name && expr.text != "hit") {
      context_.unsure();
    } else {
      std::ranges::for_each(expr.args, lift);
    }
  };
  for (Expr& figure : figures_) {
    const std::string name = output(figure).name;
    lift(figure);
    if (!name.empty()) named(figure, name);
  }
  const bool has_outer_groups = !request_.asked.empty();
  for (Expr& test : std::exchange(having_, {})) {
    if (has_outer_groups && test.any([](const Expr& part) { return is_aggregate(part); })) {
      lift(test);
      having_.push_back(test);
    } else {
      inner.having.push_back(test);
    }
  }
  step_ = {};
  step_.from = add(inner);
}

}  // namespace fundqa::grammar
