// The last steps of a plan: a list of rows, or groups, perhaps over an earlier step of each thing's own
// totals.
#include "parse/plan_writer.h"
#include "plan/functions.h"

namespace fundqa::parse {
namespace {

bool is_count(const Expr& expr) { return expr.is_call("count") || expr.is_call("count_distinct"); }
bool is_time_key(const Expr& key) { return calls(key, Family::calendar); }
bool is_calendar_key(const Expr& key) { return is_time_key(key) && parse_grain(key.text); }

bool is_hourly(const Expr& expr) {
  return expr.any([](const Expr& part) { return part.is_call("hour"); });
}

Expr is_given(const Expr& value) { return unary("not", unary("is_null", value)); }

}  // namespace

Output PlanWriter::output(const Expr& expr) const {
  const auto name = std::ranges::find(words_.names, expr, &std::pair<Expr, std::string>::first);
  const bool is_first =
      name != words_.names.end() && std::ranges::count(step_.select, name->second, &Output::name) == 0;
  return {expr, is_first ? name->second : ""};
}

bool PlanWriter::is_bare(const Expr& figure) const {
  return !words_.needs_group(figure) && !figure.any([](const Expr& part) { return part.is_call("filter"); });
}

// Whether the figure has a value for each row, and none for several together.
bool PlanWriter::is_per_row(const Expr& figure) const {
  return is_bare(figure) && figure.any([&](const Expr& part) {
    const Field* field = words_.field_of(part);
    return field != nullptr &&
           (!rolls_up(*field) || (!part.qualifier.empty() && field->role != Role::measure));
  });
}

// A ranking of holdings adds lots up by security, and one of trades adds up their allocations.
bool PlanWriter::ranks_items() const {
  if (!ranking_ || ranking_->by_time || !head_ || words_.groups_rows(*head_) || head_->single ||
      base_.item.empty())
    return false;
  const Field* field = words_.field_of(ranking_->by);
  return !is_per_row(ranking_->by) &&
         ((is_held(base_) && !base_.lists_things()) || (field != nullptr && !field->repeated_per.empty()));
}

bool PlanWriter::lists_rows() const {
  const auto is_bare_figure = [&](const Expr& figure) { return is_bare(figure); };
  const bool of_rows = head_ && !words_.groups_rows(*head_);
  if (totals_ || words_.tests_items || !tests_.empty() || stage_ ||
      !std::ranges::all_of(figures_, is_bare_figure) ||
      !std::ranges::all_of(sorts_, is_bare_figure, &Ordering::expr) || (ranking_ && !is_bare(ranking_->by))) {
    return false;
  }
  if (head_ && !of_rows && head_->kind != Unit::Kind::key)
    return head_->kind == Unit::Kind::rows && !labels_.empty() && figures_.empty() &&
           std::ranges::any_of(labels_, [](const Expr& label) { return label.qualifier.empty(); });
  const auto is_figure_of_row = [&](const Expr& figure) {
    const Field* field = words_.field_of(figure);
    return is_per_row(figure) || (base_.shape == TableShape::rows && field != nullptr && !field->formula &&
                                  field->concept_name.empty() && base_.lists_things());
  };
  if (ranking_)
    return of_rows ? !ranks_items()
                   : splits_.empty() && !ranking_->by_time && ranking_->limit == 1 &&
                         is_figure_of_row(ranking_->by);
  const auto is_other_column = [&](const Ordering& sort) {
    return !contains(labels_, sort.expr) &&
           (of_rows || is_figure_of_row(sort.expr) || words_.field_of(sort.expr)->role != Role::measure);
  };
  if (figures_.empty()) {
    if (labels_.empty()) return of_rows && lists_head_;
    if (std::ranges::any_of(sorts_, [&](const Ordering& sort) {
          return words_.field_of(sort.expr) != nullptr && is_other_column(sort);
        }))
      return true;
    return of_rows && !request_.has("distinct") && (lists_head_ || base_.lists_things());
  }
  if (request_.has("distinct") || (!splits_.empty() && !(of_rows && lists_head_))) return false;
  if (of_rows && (lists_head_ || !labels_.empty())) return true;
  const bool is_plural_figure = std::ranges::any_of(request_.outputs, [](const Meaning& output) {
    return output[0].is("MEASURE") && is_plural(output[0]);
  });
  if (of_rows && is_plural_figure && base_.shape == TableShape::rows && base_.default_measure.empty() &&
      request_.ask != "how_much")
    return true;
  const auto is_named = [&](const std::string& field) { return is_pinned(field); };
  const bool names_few =
      std::ranges::any_of(base_.item, is_named) || std::ranges::any_of(base_.fields, [&](const Field& field) {
        return field.role == Role::identifier && is_named(field.name);
      });
  return std::ranges::any_of(figures_, is_figure_of_row) && !request_.has("combined") &&
         (!names_few || !labels_.empty() || (base_.shape == TableShape::rows && base_.lists_things()));
}

void PlanWriter::write_rows() {
  constexpr std::ptrdiff_t narrow = 14;
  std::vector<Expr> columns = splits_;
  const auto show = [&](const std::string& name) {
    if (base_.field(name) != nullptr) add_once(columns, words_.readable(words_.column(base_, name)).expr);
  };
  const bool whole_rows =
      (lists_head_ && (!head_ || !words_.groups_rows(*head_))) ||
      (labels_.empty() && !(head_ && base_.lists_things() && !figures_.empty() && !ranking_));
  const bool is_set = !labels_.empty() && labels_.at(0).text == base_.row_id && whole_rows;
  if (is_set) add_once(columns, labels_.at(0));
  if (whole_rows) std::ranges::for_each(base_.item, show);
  if (lists_head_ && head_ && head_->kind == Unit::Kind::key) add_once(columns, head_->expr);
  for (const Expr& label : labels_) add_once(columns, label);
  if (whole_rows) show(base_.subject);
  if (whole_rows && (!base_.snapshots || (ranking_ && ranking_->by_time))) show(base_.time);
  for (const Expr& figure : figures_) add_once(columns, figure);
  for (const Expr& figure : whole_rows ? words_.shown : std::vector<Expr>{}) {
    if (is_bare(figure)) add_once(columns, figure.is_call("abs") ? figure.args.at(0) : figure);
  }
  const bool only_ranked =
      figures_.empty() ||
      (ranking_ && figures_.size() == 1 && base_.shape == TableShape::rows && base_.default_measure.empty());
  if (whole_rows && only_ranked && !is_set && labels_.empty()) {
    const bool all = request_.has("details") || std::ranges::count_if(base_.fields, [](const Field& field) {
                                                  return !field.formula;
                                                }) <= narrow;
    for (const Field& field : base_.fields) {
      const bool telling = field.name == base_.size_measure || field.name == base_.default_measure ||
                           field.priority >= telling_priority ||
                           (base_.intents.empty() && contains(std::array{"quantity", "price", "amount",
                                                                         "weight", "fee", "description"},
                                                              field.concept_name));
      const bool is_own_id =
          field.name == base_.row_id && (base_.loaded || (!request_.has("details") && base_.lists_things()));
      if (!field.formula && !base_.is_unpivoted(field) && (all ? !is_own_id : telling)) show(field.name);
    }
  }
  step_.each_row = true;
  for (const Expr& column : columns) step_.select.push_back(output(column));
  // A row that refers to nothing has none of the things asked for.
  for (const Expr& label : labels_) {
    const Dataset* other = attempt_.catalog.find(label.qualifier);
    if (other != nullptr && other != &base_ && contains(attempt_.named, other))
      add_once(step_.where, is_given(words_.identity_of(*other)));
  }
  step_.where.insert(step_.where.end(), weekdays_.begin(), weekdays_.end());
  step_.joins = words_.joins;
  write_order();
}

void PlanWriter::gather_keys() {
  keys_ = splits_;
  const bool is_listed =
      head_ &&
      (lists_head_ || (!labels_.empty() && head_->kind == Unit::Kind::rows && words_.groups_rows(*head_)));
  const bool has_names = head_ && head_->kind == Unit::Kind::rows && !lists_head_;
  for (const Expr& label : lists_head_ && !request_.lists_head ? std::vector<Expr>{} : labels_)
    add_once(keys_, label);
  if (is_listed && has_names) {
    // Two things may share a name, unless only different names are wanted.
    const bool is_each = !figures_.empty() || !tests_.empty() || ranking_;
    const auto is_its = [&](const Expr& label) {
      return words_.field_of(label) != nullptr &&
             (contains(head_->dataset->item, label.text) || words_.field_of(label)->role == Role::identifier);
    };
    const bool is_own = std::ranges::any_of(labels_, is_its) ||
                        std::ranges::any_of(tests_, [&](const Test& test) { return test.unit == head_; }) ||
                        (ranking_ && request_.rankings.at(0)[Request::noun].text() == request_.head.text());
    if (is_each && is_own) add_once(keys_, words_.identity_of(*head_->dataset));
  } else if (is_listed) {
    for (const Expr& key : words_.keys_of(*head_)) add_once(keys_, key);
  } else if (head_ && labels_.empty() == false && !words_.groups_rows(*head_) &&
             (ranks_items() || std::ranges::count(tests_, *head_, &Test::unit) > 0)) {
    for (const Expr& key : words_.keys_of(*head_)) add_once(keys_, key);
  }
  for (const Expr& label : labels_) add_once(keys_, label);
  if (is_listed && head_->kind == Unit::Kind::rows && head_->dataset != &base_ && !step_.with_zeros)
    add_once(step_.where, is_given(words_.identity_of(*head_->dataset)));
}

// In a series, tests, counts and statistics are of whole days, and of each name apart.
void PlanWriter::settle_series() {
  const bool hourly = std::ranges::any_of(keys_, is_hourly) || std::ranges::any_of(step_.where, is_hourly);
  const bool one_day = words_.times && words_.times->is_one_day();
  const bool by_calendar = std::ranges::any_of(keys_, is_calendar_key);
  const bool pools = !one_day && !contains(keys_, words_.day().expr) &&
                     (hourly || !weekdays_.empty() || std::ranges::any_of(keys_, [](const Expr& key) {
                        return is_time_key(key) && !is_calendar_key(key);
                      }));
  const auto is_aggregate = [&](const Expr& figure) { return words_.is_aggregate(figure); };
  for (Expr& figure : figures_) {
    const Field* field = words_.field_of(figure);
    if (!pools || is_aggregate(figure) || totals_ ||
        (field != nullptr && (field->rollup == Rollup::max || field->rollup == Rollup::min)))
      continue;
    if (ranking_ && ranking_->by == figure) ranking_->by = unary("avg", figure);
    figure = unary("avg", figure);
  }
  const bool is_daily = words_.time().field->type == FieldType::date;
  const auto is_of_days = [&](const Expr& figure) {
    return figure.any([&](const Expr& part) {
      if (!calls(part, Family::aggregate) || part.args.empty() || part.is_call("count_distinct"))
        return false;
      const Field* field = words_.field_of(part.args.at(0));
      return field == nullptr
                 ? true
                 : field->formula ||
                       (!is_daily && field->rollup != Rollup::none && field->rollup != Rollup::avg &&
                        field->role == Role::measure && !part.is_call("max") && !part.is_call("min"));
    });
  };
  const bool of_rows = (head_ && !words_.groups_rows(*head_)) ||
                       (words_.per && !words_.groups_rows(*words_.per)) || hourly ||
                       (words_.per && is_hourly(words_.per->expr));
  const auto day_test =
      std::ranges::find(tests_, Unit::Kind::time, [](const Test& test) { return test.unit.kind; });
  if (words_.per && is_hourly(words_.per->expr)) words_.per.reset();
  if (!stage_ && !words_.per && std::ranges::any_of(figures_, is_aggregate)) {
    if (day_test != tests_.end()) stage_ = day_test->unit;
    if (!stage_ && !of_rows && std::ranges::any_of(figures_, is_of_days)) stage_ = words_.day();
  } else if (!stage_ && !words_.per && !by_calendar) {
    const bool looks_back =
        std::ranges::any_of(figures_, [&](const Expr& figure) { return words_.looks_back(figure); });
    if (day_test != tests_.end() || looks_back)
      keys_.push_back(day_test != tests_.end() ? day_test->unit.expr : words_.day().expr);
    if (looks_back && !one_day && day_test == tests_.end()) {
      require(!ranking_);
      ranking_ = Ranking{keys_.back(), true, 1, 0, true};
    }
  }
  const Field* series = base_.field(base_.series);
  if (series == nullptr ||
      std::ranges::any_of(keys_, [&](const Expr& key) { return words_.stands_for(key, series->name); }) ||
      (stage_ && stage_->field == series) || (words_.per && words_.per->field == series))
    return;
  const auto names_one = [&](const Expr& test) {
    return test.any([&](const Expr& part) {
      return part.is_call("=") && words_.stands_for(part.args.at(0), series->name);
    });
  };
  const auto counts_names = [&](const Expr& figure) {
    return figure == unary("count_distinct", Expr::name(series->name)) ||
           (!figure.args.empty() && figure.args.at(0).text == base_.time);
  };
  if (std::ranges::any_of(step_.where, names_one) ||
      std::ranges::any_of(tests_, names_one, &Test::condition) || std::ranges::any_of(figures_, names_one) ||
      std::ranges::any_of(figures_, counts_names) || (figures_.empty() && tests_.empty()) ||
      (figures_.size() == 1 && is_count(figures_.at(0)) && tests_.empty() && !base_.wide_columns.empty())) {
    return;
  }
  keys_.insert(keys_.begin(), words_.readable(words_.column(base_, series->name)).expr);
  if (ranking_ && ((head_ && head_->kind == Unit::Kind::time) || ranking_->by_time ||
                   std::ranges::any_of(labels_, is_time_key)))
    splits_.push_back(keys_.at(0));
}

// A test holds in the last step if that groups by its things; else an earlier step picks them.
void PlanWriter::settle_tests() {
  if (!stage_) stage_ = words_.per;
  const bool only_counts = !figures_.empty() && is_count(figures_.at(0));
  for (const Test& test : std::vector(tests_)) {
    const bool is_item = !words_.groups_rows(test.unit);
    const std::vector<Expr> keys = is_item && base_.item.empty() ? splits_ : words_.keys_of(test.unit);
    const auto is_key = [&](const Expr& key) { return contains(keys_, key); };
    if (is_item && !splits_.empty() && !head_) continue;
    if (std::ranges::any_of(keys, is_key) && (test.unit.kind != Unit::Kind::rows || is_key(keys.back()))) {
      // A weight or a trade is one fund's.
      const bool is_each_funds = is_item && base_.snapshots && !base_.subject.empty() &&
                                 !test.condition.any(is_count) && !is_pinned(base_.subject);
      const auto is_subject = [&](const Expr& key) { return words_.stands_for(key, base_.subject); };
      if (is_each_funds && std::ranges::none_of(keys_, is_subject))
        keys_.insert(keys_.begin(), words_.column({"subject"}).expr);
      continue;
    }
    if (is_item && figures_.empty() && !keys_.empty() && !test.condition.any(is_count) &&
        is_pinned(base_.item.back()))
      continue;
    if (!stage_ && ((only_counts && (head_ == test.unit || !head_)) || test.unit.kind == Unit::Kind::time))
      stage_ = test.unit;
    if (stage_ == test.unit) continue;
    if (is_item && !totals_ && (!ranking_ || labels_.empty())) {
      for (const Expr& key : keys) add_once(keys_, key);
      continue;
    }
    Step picked;
    picked.where = words_.inherited;
    picked.having = {test.condition};
    step_.where.push_back(words_.is_among(test.unit, std::move(picked)));
    std::erase_if(tests_, [&](const Test& other) { return other.condition == test.condition; });
  }
}

// A level such as a price has no total: it is listed as it stands, or ranked by its extreme.
void PlanWriter::settle_levels() {
  for (Expr& figure : figures_) {
    const Field* field = words_.field_of(figure);
    const bool is_parents = field != nullptr && !figure.qualifier.empty() && !field->formula && head_ &&
                            words_.groups_rows(*head_);
    if (!is_per_row(figure) && !is_parents) continue;
    if (ranking_ && ranking_->by == figure && !is_parents) {
      figure = ranking_->by = unary(ranking_->descending ? "max" : "min", figure);
      continue;
    }
    require(splits_.empty() || is_held(base_) ||
            std::ranges::all_of(figures_, [&](const Expr& other) { return is_bare(other); }) || is_parents);
    keys_.push_back(std::exchange(figure, Expr{}));
  }
  std::erase(figures_, Expr{});
}

void PlanWriter::write_groups() {
  const bool counts_rows = ranking_ && is_count(ranking_->by) && !ranking_->descending;
  step_.with_zeros = counts_rows && head_ && head_->dataset != &base_ && (lists_head_ || !labels_.empty());
  gather_keys();
  if (is_series(base_)) settle_series();
  settle_tests();
  settle_levels();
  if (!stage_ && !keys_.empty() && (figures_.empty() || !ranking_)) {
    for (const Expr& figure : words_.shown) {
      const auto uses_it = [&](const Test& test) {
        return test.condition.any([&](const Expr& part) { return part == figure; });
      };
      if (std::ranges::any_of(tests_, uses_it)) add_once(figures_, figure);
    }
  }
  // Where each row is one thing that other tables refer to, it is their rows that there may be many of.
  const auto counts = [](const Expr& expr) { return expr.any(is_count); };
  const auto is_own = [&](const Expr& key) {
    return key.qualifier.empty() && (key.text == base_.row_id || base_.item == WordList{key.text});
  };
  const bool compares_counts =
      (ranking_ && counts(ranking_->by)) || std::ranges::any_of(tests_, counts, &Test::condition);
  require(!compares_counts || base_.shape != TableShape::rows || base_.loaded ||
          std::ranges::none_of(keys_, is_own) ||
          (!contains(keys_, Expr::name(base_.row_id)) && !is_referred_to(base_, attempt_.datasets)));
  require(!keys_.empty() || stage_ || (tests_.empty() && !figures_.empty()));
  // An answer that only repeats a name from the question has missed what was asked.
  if (keys_.size() == 1 && figures_.empty() && tests_.empty()) {
    require(std::ranges::none_of(
        step_.where, [&](const Expr& test) { return test.is_call("=") && test.args.at(0) == keys_.at(0); }));
  }
  for (const Expr& test : step_.where)
    require(!test.is_call("=") || !contains(figures_, unary("count_distinct", test.args.at(0))) ||
            !test.args.at(1).is_constant());
  // The rows that have no agent are no answer to "which agent has the most".
  if ((ranking_ || !tests_.empty()) && labels_.size() == 1) {
    const Field* field = words_.field_of(labels_.at(0));
    const bool always_named = field == nullptr || field->is_numeric() || field->is_temporal() ||
                              contains(base_.item, field->name) || field->name == base_.series ||
                              (field->name == base_.subject && is_held(base_)) || step_.with_zeros;
    const bool has_share =
        std::ranges::any_of(figures_, [](const Expr& figure) { return figure.is_call("share"); });
    if (!always_named) add_once(has_share ? step_.having : step_.where, is_given(labels_.at(0)));
  }
  const bool is_daily = contains(keys_, Expr(is_series(base_) ? words_.day().expr : Expr{})) ||
                        (stage_ && stage_->expr.is_call("day") && is_series(base_));
  std::vector<Expr>& place = is_daily ? step_.having : step_.where;
  place.insert(place.end(), weekdays_.begin(), weekdays_.end());
  step_.joins = words_.joins;
  if (stage_) write_stage(Unit(*stage_));
  for (const Expr& key : keys_) step_.by.push_back(output(key));
  for (const Expr& figure : figures_) step_.select.push_back(output(figure));
  for (const Test& test : tests_) step_.having.push_back(test.condition);
  write_order();
}

// Writes the step of each thing's own figures, and leaves `step_` reading from it.
void PlanWriter::write_stage(const Unit& unit) {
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
  const bool by_time = unit.kind == Unit::Kind::time;
  const auto rename = [&](const auto& change) {
    for (std::vector<Expr>* keys : {&keys_, &splits_}) std::ranges::for_each(*keys, change);
  };
  std::vector<Expr> outer_keys;
  rename([&](Expr& key) { key = by_time && is_time_key(key) ? key : column(inner.by, key); });
  const Field* named =
      unit.kind == Unit::Kind::rows && !words_.groups_rows(unit) ? base_.field(base_.item.at(0)) : unit.field;
  const bool has_id = named != nullptr && !named->counted_by.empty() && unit.dataset == &base_;
  const Expr own = column(inner.by, has_id ? Expr::name(named->counted_by) : words_.keys_of(unit).back());
  rename([&](Expr& key) { key = !is_time_key(key) ? key : key == unit.expr ? own : unary(key.text, own); });
  if (hit_) inner.select.push_back({*hit_, "hit"});
  const std::function<void(Expr&)> lift = [&](Expr& expr) {
    if (is_count(expr)) {
      expr = Expr::call("count");
    } else if (calls(expr, Family::aggregate)) {
      for (Expr& argument : expr.args) {
        if (!argument.is_constant())
          argument = by_time && argument == unit.expr.args.at(0) ? own : column(inner.select, argument);
      }
    } else {
      require(expr.kind != Expr::Kind::name || expr.text == "hit");
      std::ranges::for_each(expr.args, lift);
    }
  };
  for (Expr& figure : figures_) {
    const std::string name = output(figure).name;
    lift(figure);
    if (!name.empty()) words_.names.emplace_back(figure, name);
  }
  if (ranking_) lift(ranking_->by);
  for (Test& test : std::exchange(tests_, {})) {
    if (test.unit == unit) {
      inner.having.push_back(test.condition);
    } else {
      lift(test.condition);
      tests_.push_back(test);
    }
  }
  // A month with no rows counts in an average of flows.
  inner.with_zeros = by_time && !is_series(base_) && !base_.snapshots && inner.having.empty() && !hit_ &&
                     !unit.expr.is_call("day") && is_calendar_key(unit.expr) &&
                     figures_.at(0).is_call("avg") && inner.by.size() == 1;
  step_ = {};
  step_.from = attempt_.add(std::move(inner));
}

void PlanWriter::write_order() {
  if (!ranking_) {
    step_.order = sorts_;
    // Groups read best from the largest down; time reads best in order.
    if (sorts_.empty() && !step_.each_row && keys_.size() == 1 && !figures_.empty() &&
        !is_time_key(keys_.at(0)) && !stage_ &&
        !(words_.field_of(keys_.at(0)) != nullptr && words_.field_of(keys_.at(0))->is_temporal())) {
      step_.order = {{figures_.at(0), true}};
    }
    return;
  }
  step_.order = {{ranking_->by, ranking_->descending}};
  step_.offset = ranking_->offset;
  step_.limit = ranking_->limit;
  for (const Expr& key : splits_) step_.limit_per.push_back(output_name(output(key)));
  if (sorts_.empty() || sorts_ == step_.order) return;
  // "The top 3, in ascending order" are still the highest.
  Step sorted;
  for (const Ordering& sort : sorts_) {
    const bool is_shown = std::ranges::count(step_.select, sort.expr, &Output::expr) +
                              std::ranges::count(step_.by, sort.expr, &Output::expr) >
                          0;
    if (!is_shown) step_.select.push_back({sort.expr, {}});
    sorted.order.push_back({Expr::name(output_name(output(sort.expr))), sort.descending});
  }
  sorted.each_row = true;
  sorted.from = attempt_.add(std::exchange(step_, {}));
  step_ = sorted;
}

}  // namespace fundqa::parse
