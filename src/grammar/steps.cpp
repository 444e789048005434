// From a complete request to the steps of a plan.
#include "grammar/draft.h"

namespace fundqa::grammar {
namespace {

using Operation = Request::Operation;

Expr has_rows(const Expr& test) { return binary(">", rows_that(test), Expr::number("0")); }

class PlanWriter {
 public:
  PlanWriter(Request request, const Context& context)
      : request_(std::move(request)), context_(context), dataset_(context.dataset) {}

  Plan write() {
    step_.from = dataset_.name;
    keys_ = request_.splits;
    if (!request_.rows) keys_.insert(keys_.end(), request_.asked.begin(), request_.asked.end());
    figures_ = request_.figures;
    apply_filters();
    apply_sides();
    apply_operation();
    apply_memberships();
    if (request_.rows && !groups_items()) {
      list_rows();
    } else {
      group();
    }
    add(step_);
    return std::move(plan_);
  }

 private:
  std::string add(Step step) {
    step.name = "s" + std::to_string(plan_.steps.size() + 1);
    return plan_.steps.emplace_back(std::move(step)).name;
  }

  [[nodiscard]] Expr during(const Period& period) const {
    return binary("during", Expr::name(request_.time), Expr::string(period.text()));
  }

  [[nodiscard]] bool has_key(const Expr& expr) const {
    return std::ranges::count(keys_, expr, &Key::expr) > 0;
  }

  [[nodiscard]] bool picks_by_rows() const {
    return std::ranges::any_of(request_.selections, [](const Selection& selection) {
      return selection.mode > Selection::Mode::without;
    });
  }

  void apply_filters() {
    std::vector<Expr> wanted;  // rows that the things asked for must have
    const auto lacks_same_key = [&](const Selection& selection) {
      return std::ranges::any_of(request_.selections, [&](const Selection& other) {
        return other.mode == Selection::Mode::absent && other.key == selection.key;
      });
    };
    const bool has_absence =
        std::ranges::count(request_.selections, Selection::Mode::absent, &Selection::mode) > 0;
    for (const Selection& selection : request_.selections) {
      const bool bounds_all = selection.key == Expr::name(dataset_.subject) && !lacks_same_key(selection);
      if (selection.part) {
        part_.push_back(selection.test());
      } else if (selection.mode == Selection::Mode::absent) {
        having_.push_back(binary("=", rows_that(selection.test()), Expr::number("0")));
      } else if (selection.mode == Selection::Mode::every) {
        for (const Selection::Choice& choice : selection.choices)
          having_.push_back(has_rows(selection.test(choice)));
      } else if (has_absence && selection.mode == Selection::Mode::any && !bounds_all) {
        wanted.push_back(selection.test());
      } else if (context_.is_series() && selection.key.is_call("weekday")) {
        weekdays_.push_back(selection.test());
      } else {
        step_.where.push_back(selection.test());
      }
    }
    if (!wanted.empty()) having_.insert(having_.begin(), has_rows(joined("and", wanted)));
    if (picks_by_rows() &&
        !std::ranges::all_of(figures_, [](const Expr& figure) { return figure.is_call("count_distinct"); }))
      context_.unsure();
    std::vector<Expr> periods;
    for (const Period& period : request_.periods) periods.push_back(during(period));
    if (!periods.empty()) step_.where.push_back(joined("or", periods));
    for (const Test& test : request_.tests) apply_test(test);
  }

  void apply_test(const Test& test) {
    if (test.part) {
      part_.push_back(test.expr);
      part_of_groups_ = !test.on_rows;
      return;
    }
    for (const Expr& figure : test.figures) add_once(tested_, figure);
    if (!test.on_rows) {
      // Groups without any such row would be missing from "fewer than 5 bonds".
      const bool counts_down =
          !test.figures.empty() && is_count(test.figures[0]) &&
          (test.expr.text.starts_with('<') || test.expr.args.back() == Expr::number("0"));
      if (counts_down && !step_.where.empty() && !context_.is_series()) context_.unsure();
      return having_.push_back(test.expr);
    }
    Expr expr = test.expr;
    expr.rewrite([&](Expr& part) {
      if (!part.is_call("overall_avg")) return;
      Step average = step_;
      average.select = {{Expr::call("avg", part.args), "average"}};
      part = Expr::name("average", add(average));
    });
    step_.where.push_back(expr);
  }

  // Several choices or periods: one row for each, or the two sides of an operation.
  void apply_sides() {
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
      const bool over_time =
          request_.operation == Operation::growth || request_.operation == Operation::change;
      if (two_sided && sides_.empty() && !over_time) {
        for (const Selection::Choice& choice : selection.choices) sides_.push_back(selection.test(choice));
        if (selection.key == Expr::name(dataset_.series)) series_named_ = true;
      } else if (!only_filters && !has_key(selection.key)) {
        keys_.insert(request_.asked.empty() ? keys_.end() : keys_.begin(), key_of(selection));
      }
    }
  }

  void side_by_side(const std::vector<Period>& periods) {
    if (figures_.size() != 1 || !request_.unit.empty() || context_.is_series()) context_.unsure();
    const Expr figure = figures_[0];
    figures_.clear();
    for (const Period& period : periods) figures_.push_back(binary("filter", figure, during(period)));
  }

  // A declared group is one side, however many values it has.
  Key key_of(const Selection& selection) {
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

  [[nodiscard]] bool is_negative_where(const Expr& figure, const Expr& test) const {
    const Field* field = context_.field_of(figure);
    return field != nullptr && field->negative_when == test;
  }

  Expr named(Expr expr, const std::string& name) {
    names_.emplace_back(expr, name);
    return expr;
  }

  void apply_operation() {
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
      if (request_.operation == Operation::ratio || request_.operation == Operation::exceeds)
        context_.unsure();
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

  void compare_sides(Expr figure) {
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

  void apply_whether() {
    if (having_.empty()) {
      figures_ = {named(binary(">", Expr::call("count"), Expr::number("0")), "holds"), Expr::call("count")};
    } else {
      if (context_.is_series() &&
          (request_.periods.size() != 1 || context_.looks_back(joined("and", having_))))
        context_.unsure();
      figures_ = tested_;
      figures_.insert(figures_.begin(), named(joined("and", having_), "holds"));
      having_.clear();
    }
    request_.rows = false;
  }

  void apply_share() {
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

  void apply_memberships() {
    const Step scope = step_;
    for (const Membership& membership : request_.memberships) {
      Step members;
      if (membership.dataset.empty()) {
        members = scope;
        members.by = {{membership.key, {}}};
        const Expr& figure = membership.leaders.by.at(0);
        const Field* field = context_.field_of(figure);
        members.order = {{field != nullptr && !rolls_up(*field) ? Expr::call("max", {figure}) : figure,
                          membership.leaders.descending}};
        members.limit = membership.leaders.limit;
        // "Bonds of the largest fund": the largest in bonds, or the largest?
        if (!membership.within_filters && (!request_.selections.empty() || !request_.tests.empty()))
          context_.unsure();
      } else {
        members.from = membership.dataset;
        members.by = {{membership.other_key, {}}};
      }
      const Expr test = binary("in", membership.key, Expr::name(add(members)));
      step_.where.push_back(membership.negated ? Expr::call("not", {test}) : test);
    }
  }

  [[nodiscard]] Output output(const Expr& expr) const {
    const auto name = std::ranges::find(names_, expr, &std::pair<Expr, std::string>::first);
    const bool first_of_name =
        name != names_.end() && std::ranges::count(step_.select, name->second, &Output::name) == 0;
    return {expr, first_of_name ? name->second : ""};
  }

  // A ranking of holdings adds lots up by security, and one of trades adds up their allocations.
  [[nodiscard]] bool groups_items() const {
    if (dataset_.item.empty()) return false;
    if (picks_by_rows() || !having_.empty() || request_.operation != Operation::none) return true;
    const Field* figure = figures_.empty() ? nullptr : context_.field_of(figures_[0]);
    const bool spread = !dataset_.field(dataset_.item.back())->counted_by.empty() ||
                        (figure != nullptr && !figure->repeated_per.empty());
    return request_.ranking.on && !request_.single_rows && spread && figure != nullptr;
  }

  void list_rows() {
    constexpr std::size_t narrow = 14;
    if (!having_.empty() || request_.operation != Operation::none) context_.unsure();
    std::vector<Expr> columns;
    const auto show = [&](const std::string& name) {
      if (dataset_.field(name) != nullptr) add_once(columns, Expr::name(name));
    };
    for (const Key& key : keys_) add_once(columns, key.expr);
    std::ranges::for_each(dataset_.item, show);
    for (const Key& key : request_.asked) add_once(columns, key.expr);
    show(dataset_.subject);
    if (!dataset_.snapshots || !request_.ranking.by.empty()) show(request_.time);
    for (const auto* figures : {&figures_, &tested_, &request_.ranking.by}) {
      for (const Expr& figure : *figures) add_once(columns, figure);
    }
    if (figures_.empty()) {
      const bool all = std::ranges::count_if(dataset_.fields, [](const Field& field) {
                         return !field.formula;
                       }) <= static_cast<std::ptrdiff_t>(narrow);
      for (const Field& field : dataset_.fields) {
        const bool telling = field.name == dataset_.size_measure || field.name == dataset_.default_measure ||
                             field.priority >= telling_priority;
        if (!field.formula && (all ? field.name != dataset_.row_id : telling)) show(field.name);
      }
    }
    step_.each_row = true;
    for (const Expr& column : columns) step_.select.push_back({column, {}});
    step_.where.insert(step_.where.end(), weekdays_.begin(), weekdays_.end());
    rank(request_.splits);
  }

  // Whether the filters name the things themselves, and not a kind of thing.
  [[nodiscard]] bool names_few() const {
    return std::ranges::any_of(request_.selections, [&](const Selection& selection) {
      const Field* field = context_.field_of(selection.key);
      return selection.mode == Selection::Mode::any && field != nullptr &&
             field->priority < telling_priority &&
             (field->role == Role::identifier || field->name == dataset_.subject ||
              contains(dataset_.item, field->name) || context_.has_many_values(selection.key));
    });
  }

  // A level such as a price has no total: it is listed as it stands, or ranked by its extreme.
  void settle_levels() {
    for (Expr& figure : figures_) {
      const Field* field = context_.field_of(figure);
      if (field == nullptr || rolls_up(*field)) continue;
      const auto names_item = [&](const Key& key) {
        return key.joined || contains(dataset_.item, key.expr.text) || key.expr.text == dataset_.subject;
      };
      if (request_.ranking.on && std::ranges::any_of(keys_, names_item)) {
        figure = Expr::call(request_.ranking.descending ? "max" : "min", {figure});
      } else if (request_.ranking.on || (keys_.empty() && !names_few()) ||
                 (!request_.splits.empty() && !std::ranges::all_of(keys_, names_item))) {
        context_.unsure();
      } else {
        keys_.push_back({std::exchange(figure, Expr{}), {}});
      }
    }
    std::erase(figures_, Expr{});
  }

  [[nodiscard]] const Key* calendar_key() const {
    const auto found = std::ranges::find_if(
        keys_, [](const Key& key) { return key.is_time() && parse_grain(key.expr.text); });
    return found == keys_.end() ? nullptr : &*found;
  }

  // In a series, tests, counts and statistics are of whole days.
  void settle_series() {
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
      if (!figures_.empty() && !pools) context_.unsure();  // the figure of each such day, or of all together?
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

  void separate_series() {
    const Field* series = dataset_.field(dataset_.series);
    if (series == nullptr || series_named_) return;
    const Key key{Expr::name(series->name), {}};
    const auto pins = [&](const Expr& test) {
      return test.any([&](const Expr& part) { return part.is_call("=") && part.args[0] == key.expr; });
    };
    if (has_key(key.expr) || std::ranges::any_of(step_.where, pins) || std::ranges::any_of(having_, pins))
      return;
    keys_.insert(keys_.begin(), key);
    constexpr std::size_t few = 3;
    const bool by_time = !request_.ranking.by.empty();
    if (by_time || context_.catalog.first_values(dataset_, *series, few + 1).size() <= few)
      request_.splits.push_back(key);
  }

  void group() {
    if (request_.rows) {
      for (const std::string& name : dataset_.item) add_once(keys_, Key{Expr::name(name), {}});
      for (const Key& key : request_.asked) add_once(keys_, key);
    }
    settle_levels();
    if (context_.is_series()) {
      settle_series();
    } else if (!request_.unit.empty() && std::ranges::none_of(figures_, is_statistic) && !part_of_groups_) {
      const bool looks_back =
          std::ranges::any_of(figures_, [&](const Expr& figure) { return context_.looks_back(figure); });
      if (looks_back && calendar_key() == nullptr) keys_.push_back(request_.unit[0]);
      if (having_.empty() || looks_back || !request_.asked.empty()) request_.unit.clear();
    }
    const bool of_nothing = keys_.empty() && request_.unit.empty();
    if (of_nothing && (!having_.empty() || figures_.empty())) context_.unsure();
    const bool shows_tested =
        figures_.empty() || (!keys_.empty() && request_.unit.empty() && !request_.ranking.on);
    for (const Expr& figure : shows_tested ? tested_ : std::vector<Expr>{}) {
      const Field* field = context_.field_of(figure);
      const bool of_group = std::ranges::any_of(having_, [&](const Expr& test) {
        return test.any([&](const Expr& part) { return part == figure; });
      });
      if (of_group && (field == nullptr || rolls_up(*field))) add_once(figures_, figure);
    }
    if (!request_.unit.empty()) roll_up_to_unit();

    for (const Key& key : keys_) {
      step_.by.push_back(output(key.expr));
      if (key.joined && !key.identity.empty() && request_.unit.empty())
        step_.by.push_back({key.identity[0], {}});
    }
    for (const Expr& figure : figures_) step_.select.push_back(output(figure));
    step_.having = having_;
    rank(request_.splits);
    if (request_.operation == Operation::share && request_.combined && request_.ranking.on) {
      Step total;
      total.from = add(step_);
      total.select = {{Expr::call("sum", {Expr::name("share")}), "share"}};
      step_ = total;
    }
  }

  // Writes the step of totals for each unit, and leaves `step_` reading from it.
  void roll_up_to_unit() {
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

  void rank(const std::vector<Key>& within) {
    const Ranking& ranking = request_.ranking;
    if (!ranking.on) {
      // Groups read best from the largest down; time reads best in order.
      const bool sortable = !step_.each_row && keys_.size() == 1 && !figures_.empty() &&
                            !(keys_[0].is_time() && !keys_[0].expr.is_call("if"));
      if (sortable && request_.unit.empty()) step_.order = {{figures_[0], true}};
      return;
    }
    if (ranking.by.empty() && figures_.empty()) context_.unsure();
    const Expr& figure = ranking.by.empty() ? figures_[0] : ranking.by[0];
    const bool all_negative = ranking.by_size && std::ranges::any_of(step_.where, [&](const Expr& test) {
                                return is_negative_where(figure, test);
                              });
    step_.order = {{figure, ranking.descending != all_negative}};
    step_.offset = ranking.offset;
    if (ranking.limit == 0) return;
    step_.limit = ranking.limit;
    for (const Key& key : within) step_.limit_per.push_back(output_name(output(key.expr)));
  }

  Request request_;
  const Context& context_;
  const Dataset& dataset_;
  Plan plan_;
  Step step_;
  std::vector<Key> keys_;
  std::vector<Expr> figures_;
  std::vector<Expr> tested_;  // the figures of tests
  std::vector<Expr> having_;
  std::vector<Expr> weekdays_;
  std::vector<Expr> part_;
  std::vector<Expr> sides_;
  std::vector<std::pair<Expr, std::string>> names_;  // of outputs
  bool part_of_groups_ = false;
  bool series_named_ = false;
};

}  // namespace

Plan plan_of(const Request& request, const Context& context) { return PlanWriter(request, context).write(); }

}  // namespace fundqa::grammar
