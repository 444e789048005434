#include "grammar/plan_writer.h"

namespace fundqa::grammar {

Plan PlanWriter::write() {
  step_.from = dataset_.name;
  keys_ = request_.splits;
  if (!request_.rows) keys_.insert(keys_.end(), request_.asked.begin(), request_.asked.end());
  figures_ = request_.figures;
  if (request_.operation == Operation::place) apply_place();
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

std::string PlanWriter::add(Step step) {
  step.name = "s" + std::to_string(plan_.steps.size() + 1);
  return plan_.steps.emplace_back(std::move(step)).name;
}

bool PlanWriter::has_key(const Expr& expr) const { return std::ranges::count(keys_, expr, &Key::expr) > 0; }

bool PlanWriter::is_negative_where(const Expr& figure, const Expr& test) const {
  const Field* field = context_.field_of(figure);
  return field != nullptr && field->negative_when == test;
}

Expr PlanWriter::named(Expr expr, const std::string& name) {
  names_.emplace_back(expr, name);
  return expr;
}

Output PlanWriter::output(const Expr& expr) const {
  const auto name = std::ranges::find(names_, expr, &std::pair<Expr, std::string>::first);
  const bool first_of_name =
      name != names_.end() && std::ranges::count(step_.select, name->second, &Output::name) == 0;
  return {expr, first_of_name ? name->second : ""};
}

// A ranking of holdings adds lots up by security, and one of trades adds up their allocations.
bool PlanWriter::groups_items() const {
  if (dataset_.item.empty()) return false;
  if (picks_by_rows() || !having_.empty() || request_.operation != Operation::none) return true;
  const Field* figure = figures_.empty() ? nullptr : context_.field_of(figures_[0]);
  const bool spread = !dataset_.field(dataset_.item.back())->counted_by.empty() ||
                      (figure != nullptr && !figure->repeated_per.empty());
  const auto is_level = [&](const Expr& part) {
    const Field* field = context_.field_of(part);
    return field != nullptr && !rolls_up(*field);
  };
  return request_.ranking.on && !request_.single_rows && spread && !figures_.empty() &&
         !figures_[0].any(is_aggregate) && (figure != nullptr || !figures_[0].any(is_level));
}

void PlanWriter::list_rows() {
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
bool PlanWriter::names_few() const {
  return std::ranges::any_of(request_.selections, [&](const Selection& selection) {
    const Field* field = context_.field_of(selection.key);
    return selection.mode == Selection::Mode::any && field != nullptr && field->priority < telling_priority &&
           (field->role == Role::identifier || field->name == dataset_.subject ||
            contains(dataset_.item, field->name) || context_.has_many_values(selection.key));
  });
}

// A level such as a price has no total: it is listed as it stands, or ranked by its extreme.
void PlanWriter::settle_levels() {
  for (Expr& figure : figures_) {
    const Field* field = context_.field_of(figure);
    if (field == nullptr || rolls_up(*field)) continue;
    const auto names_item = [&](const Key& key) {
      return key.joined || contains(dataset_.item, key.expr.text) || key.expr.text == dataset_.subject;
    };
    if (request_.ranking.on && std::ranges::any_of(keys_, names_item)) {
      figure = Expr::call(request_.ranking.descending ? "max" : "min", {figure});
    } else if (request_.ranking.on ||
               (request_.asked.empty() && !request_.rows && request_.splits.empty() && !names_few()) ||
               (!request_.splits.empty() && !std::ranges::all_of(keys_, names_item))) {
      context_.unsure();
    } else {
      keys_.push_back({std::exchange(figure, Expr{}), {}});
    }
  }
  std::erase(figures_, Expr{});
}

// The tickets that have no agent are no answer to "which agent has the most". They do count in a share's
// whole.
void PlanWriter::leave_out_nameless() {
  const bool picks = (request_.ranking.on && request_.ranking.limit > 0) || !having_.empty();
  if (!picks || request_.asked.size() != 1 || request_.rows) return;
  const Expr& key = request_.asked[0].expr;
  const Field* field = context_.field_of(key);
  const bool always_named = field == nullptr || field->role == Role::measure || field->role == Role::time ||
                            contains(dataset_.item, field->name) || field->name == dataset_.series ||
                            (field->name == dataset_.subject && !dataset_.intents.empty());
  if (always_named) return;
  add_once(request_.operation == Operation::share ? having_ : step_.where, is_given(key));
}

void PlanWriter::group() {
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
  leave_out_nameless();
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

void PlanWriter::rank(const std::vector<Key>& within) {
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
  const bool of_one_kind = std::ranges::any_of(request_.selections, [&](const Selection& selection) {
    const Field* field = context_.field_of(selection.key);
    return field != nullptr && field->priority >= telling_priority;
  });
  const bool by_magnitude = ranking.by_size && of_one_kind && context_.may_be_signed(figure);
  step_.order = {{by_magnitude ? Expr::call("abs", {figure}) : figure, ranking.descending != all_negative}};
  step_.offset = ranking.offset;
  if (ranking.limit == 0) return;
  step_.limit = ranking.limit;
  for (const Key& key : within) step_.limit_per.push_back(output_name(output(key.expr)));
}

Plan plan_of(const Request& request, const Context& context) { return PlanWriter(request, context).write(); }

}  // namespace fundqa::grammar
