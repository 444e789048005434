// Sides, and what is made of them: differences, ratios, growth and shares.
#include "grammar/plan_writer.h"

namespace fundqa::grammar {

// Several choices or periods: one row for each, or the two sides of an operation.
void PlanWriter::apply_sides() {
  const bool two_sided = request_.operation > Operation::share && request_.operation != Operation::whether;
  const bool only_filters =
      request_.combined || (!request_.asked.empty() && (figures_.empty() || request_.ranking.on)) ||
      request_.rows || (!request_.unit.empty() && !context_.is_series() && !having_.empty());
  if (request_.periods.size() > 1) {
    std::vector<Period> periods = request_.periods;
    std::ranges::sort(periods, std::greater{},
                      [&](const Period& period) { return period.dates(context_.now()).first; });
    const std::optional<CalendarUnit> unit = periods[0].from;
    const bool alike = unit && std::ranges::all_of(periods, [&](const Period& period) {
                         return period.is_single() && period.from.value().grain == unit->grain;
                       });
    if (two_sided) {
      for (const Period& period : periods) sides_.push_back(during(period));
    } else if (!only_filters && std::ranges::none_of(keys_, &Key::is_time)) {
      if (!alike) return side_by_side(periods);
      keys_.push_back({Expr::call(std::string(grain_name(unit->grain)), {Expr::name(request_.time)}), {}});
    }
  }
  for (const Selection& selection : request_.selections) {
    if (selection.mode != Selection::Mode::any || selection.choices.size() < 2 || selection.part) continue;
    const bool over_time = request_.operation == Operation::growth || request_.operation == Operation::change;
    // Withdrawals may be stored with a minus, which taking them from the deposits would turn round.
    const Field* kind = context_.field_of(selection.key);
    if (request_.operation == Operation::difference && kind != nullptr &&
        kind->priority >= telling_priority && figures_.size() == 1 && context_.may_be_signed(figures_[0]))
      context_.unsure();
    if (two_sided && sides_.empty() && !over_time) {
      for (const Selection::Choice& choice : selection.choices) sides_.push_back(selection.test(choice));
      if (selection.key == Expr::name(dataset_.series)) series_named_ = true;
    } else if (!only_filters && !has_key(selection.key)) {
      keys_.insert(request_.asked.empty() ? keys_.end() : keys_.begin(), key_of(selection));
    }
  }
}

void PlanWriter::side_by_side(const std::vector<Period>& periods) {
  if (figures_.size() != 1 || !request_.unit.empty() || context_.is_series()) context_.unsure();
  const Expr figure = figures_[0];
  figures_.clear();
  for (const Period& period : periods) figures_.push_back(binary("filter", figure, during(period)));
}

// A declared group is one side, however many values it has.
Key PlanWriter::key_of(const Selection& selection) {
  if (std::ranges::all_of(selection.choices,
                          [](const Selection::Choice& choice) { return choice.values.size() == 1; }))
    return {selection.key, {}};
  Expr label = Expr::string(selection.choices.back().label);
  for (auto choice = selection.choices.rbegin() + 1; choice != selection.choices.rend(); ++choice) {
    label = Expr::call("if", {selection.test(*choice), Expr::string(choice->label), label});
  }
  names_.emplace_back(label, selection.key.text);
  return {label, {}};
}

void PlanWriter::apply_operation() {
  if (request_.operation == Operation::none) return;
  if (request_.operation == Operation::whether) return apply_whether();
  if (request_.operation == Operation::share) return apply_share();
  if (sides_.size() > 2 || (figures_.size() != 1 && !sides_.empty())) context_.unsure();
  if (!request_.unit.empty() && request_.operation != Operation::exceeds &&
      (!having_.empty() || !is_count(figures_.at(0))))
    context_.unsure();
  const std::vector<Expr> figures = std::exchange(figures_, {});
  for (const Expr& figure : figures) {
    if (!sides_.empty()) {
      compare_sides(figure);
      continue;
    }
    if (request_.operation == Operation::ratio || request_.operation == Operation::exceeds) context_.unsure();
    const auto back = [&](const std::string& function) {
      return request_.lag == 1 ? Expr::call(function, {figure})
                               : binary(function, figure, Expr::number(std::to_string(request_.lag)));
    };
    if (request_.operation != Operation::growth) figures_.push_back(binary("-", figure, back("prev")));
    if (request_.operation != Operation::difference) figures_.push_back(back("growth"));
    figures_.push_back(figure);
  }
  if (request_.direction != 0 && !request_.ranking.on && !request_.asked.empty()) {
    having_.push_back(binary(request_.direction > 0 ? ">" : "<", figures_[0], Expr::number("0")));
  }
  if (request_.direction < 0) request_.ranking.descending = !request_.ranking.descending;
}

void PlanWriter::compare_sides(Expr figure) {
  const bool counts_groups = is_count(figure) && !request_.unit.empty() &&
                             request_.operation == Operation::exceeds && context_.is_series();
  if (counts_groups) figure = Expr::name(dataset_.default_measure);
  const Expr first = binary("filter", figure, sides_[0]);
  const Expr second = binary("filter", figure, sides_[1]);
  // A group that has rows on one side only has a total of 0 on the other.
  const Field* field = context_.field_of(figure);
  const bool adds =
      field != nullptr && field->rollup == Rollup::sum && !keys_.empty() && !context_.is_series();
  const auto total = [&](const Expr& side) {
    return adds ? binary("coalesce", side, Expr::number("0")) : side;
  };
  const auto size = [&](const Expr& side) {
    return is_negative_where(figure, side.args[1]) ? Expr::call("abs", {side}) : side;
  };
  const Expr difference = named(binary("-", total(first), total(second)), "difference");
  const Expr growth = named(percentage(binary("-", first, second), second), "growth");
  switch (request_.operation) {
    case Operation::ratio:
      figures_ = {named(binary("/", size(first), size(second)), "ratio")};
      break;
    case Operation::growth:
      figures_ = {growth};
      break;
    case Operation::change:
      figures_ = {difference, growth};
      break;
    case Operation::exceeds:
      figures_ = counts_groups ? request_.figures : std::vector{first, second};
      if (keys_.empty() && !counts_groups) {
        figures_.insert(figures_.begin(), named(binary(">", first, second), "is_greater"));
      } else {
        having_.push_back(binary(">", total(first), total(second)));
      }
      break;
    default:
      figures_ = {difference};
  }
}

void PlanWriter::apply_whether() {
  if (having_.empty()) {
    figures_ = {named(binary(">", Expr::call("count"), Expr::number("0")), "holds"), Expr::call("count")};
  } else {
    if (context_.is_series() && (request_.periods.size() != 1 || context_.looks_back(joined("and", having_))))
      context_.unsure();
    figures_ = tested_;
    figures_.insert(figures_.begin(), named(joined("and", having_), "holds"));
    having_.clear();
  }
  request_.rows = false;
}

// The name picks its row only after all have been ranked.
void PlanWriter::apply_place() {
  const Selection named_one = request_.selections.at(0);
  request_.selections.clear();
  keys_ = {{named_one.key, {}}};
  having_.push_back(named_one.test());
  figures_ = {named(Expr::call("rank", {figures_.at(0)}), "rank"), figures_.at(0)};
  request_.ranking = {};
  request_.operation = Operation::none;
}

void PlanWriter::apply_share() {
  if (part_.empty() && keys_.empty() && !request_.rows) context_.unsure();
  for (Expr& figure : figures_) {
    if (is_statistic(figure)) context_.unsure();
    const Expr test = part_of_groups_ ? Expr::name("hit") : part_.empty() ? Expr{} : joined("and", part_);
    figure = named(
        part_.empty() ? Expr::call("share", {figure}) : percentage(binary("filter", figure, test), figure),
        "share");
    // "Each fund's weights by asset class" could be of the fund or of all.
    if (part_.empty() && keys_.size() > 1) context_.unsure();
  }
  if (part_of_groups_ && request_.unit.empty()) context_.unsure();
}

}  // namespace fundqa::grammar
