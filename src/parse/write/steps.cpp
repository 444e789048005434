// The last step of a plan that has groups, perhaps over an earlier step of each thing's own totals.
#include "catalog/functions.h"
#include "parse/write/plan_writer.h"

namespace fundqa::parse {

bool is_count(const Expr& expr) { return expr.is_call("count") || expr.is_call("count_distinct"); }
bool is_time_key(const Expr& key) { return calls(key, Family::calendar); }
bool is_calendar_key(const Expr& key) { return is_time_key(key) && parse_grain(key.text); }
Expr is_given(const Expr& value) { return unary("not", unary("is_null", value)); }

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

// Two things may share a name, so their figures are kept apart by what they are.
bool PlanWriter::tells_namesakes_apart(const Unit& head) const {
  const auto is_its = [&](const Expr& label) {
    const Field* field = words_.field_of(label);
    return field != nullptr && (contains(head.dataset->item, label.text) || field->role == Role::identifier);
  };
  if (figures_.empty() && tests_.empty() && !ranking_) return false;
  return std::ranges::any_of(labels_, is_its) || std::ranges::count(tests_, head, &Test::unit) > 0 ||
         (ranking_ && request_.rankings.at(0)[Request::noun].text() == request_.head.text());
}

void PlanWriter::gather_keys() {
  const auto add_keys = [&](const std::vector<Expr>& keys) {
    for (const Expr& key : keys) add_once(keys_, key);
  };
  keys_ = splits_;
  if (!lists_head_ || request_.lists_head) add_keys(labels_);
  if (!head_) return add_keys(labels_);
  const Unit head = *head_;
  const bool is_other_table = head.kind == Unit::Kind::rows && head.dataset != &base_;
  const bool is_labelled = !lists_head_ && !labels_.empty();
  // "The name of Ada's advisor" is not in the row that has the advisor's number.
  if (is_labelled && head.kind == Unit::Kind::key && head.field->is_numeric() &&
      !contains(labels_, head.expr) && !contains(head.dataset->item, head.field->name) &&
      !is_pinned(head.field->name) && !ranking_ && tests_.empty())
    require(base_.shape != TableShape::rows);
  if (is_labelled && is_other_table) {
    if (tells_namesakes_apart(head)) add_once(keys_, words_.identity_of(*head.dataset));
  } else if (lists_head_ || (is_labelled && !words_.groups_rows(head) &&
                             (ranks_items() || std::ranges::count(tests_, head, &Test::unit) > 0))) {
    add_keys(words_.keys_of(head));
  }
  add_keys(labels_);
  if (is_other_table && (lists_head_ || is_labelled) && !step_.with_zeros)
    add_once(step_.where, is_given(words_.identity_of(*head.dataset)));
}

// A test holds in the last step if that groups by its things; else an earlier step picks them.
void PlanWriter::settle_tests() {
  if (!stage_) stage_ = words_.per;
  for (const Test& test : std::vector(tests_)) settle_test(test);
}

// A weight or a trade is one fund's.
void PlanWriter::test_within_subject(const Test& test) {
  const auto is_subject = [&](const Expr& key) { return words_.stands_for(key, base_.subject); };
  const auto is_of_own_fund = [](const Meaning& filter) {
    return filter[0].is("test") && filter[0][0].is("weight") && filter[0][0][0].is("own");
  };
  if ((base_.snapshots || std::ranges::any_of(request_.filters, is_of_own_fund)) && !base_.subject.empty() &&
      !test.condition.any(is_count) && !is_pinned(base_.subject) && std::ranges::none_of(keys_, is_subject))
    keys_.insert(keys_.begin(), words_.column({"subject"}).expr);
}

void PlanWriter::settle_test(const Test& test) {
  const bool is_item = !words_.groups_rows(test.unit);
  const std::vector<Expr> keys = is_item && base_.item.empty() ? splits_ : words_.keys_of(test.unit);
  const auto is_key = [&](const Expr& key) { return contains(keys_, key); };
  if (is_item && !splits_.empty() && !head_) return;
  if (std::ranges::any_of(keys, is_key) &&
      (is_item ? is_key(keys.back()) : is_key(words_.own_key(test.unit)))) {
    if (is_item) test_within_subject(test);
    return;
  }
  if (is_item && figures_.empty() && !keys_.empty() && !test.condition.any(is_count) && !base_.item.empty() &&
      is_pinned(base_.item.back()))
    return;
  const bool is_counted = !figures_.empty() && is_count(figures_.at(0)) && (head_ == test.unit || !head_);
  if (!stage_ && (is_counted || test.unit.kind == Unit::Kind::time)) stage_ = test.unit;
  if (stage_ == test.unit) return;
  if (is_item && !totals_ && (!ranking_ || labels_.empty())) {
    for (const Expr& key : keys) add_once(keys_, key);
    return;
  }
  Step picked;
  picked.where = words_.inherited;
  picked.having = {test.condition};
  step_.where.push_back(words_.is_among(test.unit, std::move(picked)));
  std::erase_if(tests_, [&](const Test& other) { return other.condition == test.condition; });
}

// "The average age of the players in each club" has a player once, however many rows tie him to the club.
void PlanWriter::count_each_once() {
  if (stage_ || !head_is(Unit::Kind::rows) || lists_head_ || !tests_.empty() || ranking_ ||
      base_.shape != TableShape::rows)
    return;
  // So has "the average age of the referees", whose ages are in a table of people.
  const auto is_average_of_other = [](const Expr& figure) {
    return figure.is_call("avg") && !figure.args.at(0).qualifier.empty();
  };
  if (head_is_own_rows() && contains(base_.item, base_.row_id) && request_.related.empty() &&
      !figures_.empty() && std::ranges::all_of(figures_, is_average_of_other))
    stage_ = head_;
  if (!head_ || head_is_own_rows() || splits_.empty()) return;
  const Expr identity = words_.identity_of(*head_->dataset);
  const auto is_of_head = [&](const Expr& figure) {
    return calls(figure, Family::aggregate) && figure.args.size() == 1 &&
           figure.args[0].qualifier == identity.qualifier;
  };
  const auto is_count_of_other = [&](const Expr& figure) {
    return is_count(figure) && figure.args.at(0) != identity;
  };
  if (!std::ranges::all_of(figures_, is_of_head) || std::ranges::all_of(figures_, is_count) ||
      std::ranges::any_of(figures_, is_count_of_other))
    return;
  stage_ = head_;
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
    // A figure "per year" is one for each.
    require((!request_.has("combined") && std::ranges::none_of(splits_, is_calendar_key)) || is_parents ||
            (is_held(base_) && !request_.has("combined")));
    require(lists_head_ || !keys_.empty() || std::ranges::none_of(request_.outputs, is_sum));
    keys_.push_back(std::exchange(figure, Expr{}));
  }
  std::erase(figures_, Expr{});
}

void PlanWriter::show_tested_figures() {
  for (const Expr& figure : words_.shown) {
    const auto uses_it = [&](const Test& test) {
      return test.condition.any([&](const Expr& part) { return part == figure; });
    };
    if (std::ranges::any_of(tests_, uses_it)) add_once(figures_, figure);
  }
}

// "Ticker ACM" says by which of its names a thing is given.
bool PlanWriter::names_column() const {
  return std::ranges::any_of(
      request_.filters, [](const Meaning& filter) { return filter[0].is("is") && filter[0][1].given(); });
}

// Groups that could only give a trivial answer show that the question was misread.
void PlanWriter::require_telling_groups() const {
  require_telling_counts();
  // "Which" asks for things, and not for their total.
  require(!keys_.empty() || stage_ || request_.ask != "which" || request_.has("which_is") ||
          request_.has("same") || !is_held(base_) || words_.shown.empty());
  require(!keys_.empty() || request_.ask != "who");
  require(!keys_.empty() || stage_ || !request_.has("each") || base_.shape != TableShape::rows);
  // Each month is its own latest.
  require(!ranking_ || !ranking_->by_time || !contains(splits_, ranking_->by));
  require(!keys_.empty() || stage_ || (tests_.empty() && !figures_.empty()));
  const bool by_own_rows =
      base_.shape == TableShape::rows && !base_.loaded && contains(keys_, Expr::name(base_.row_id));
  for (const Expr& figure : figures_) {
    if (!calls(figure, Family::aggregate) || stage_) continue;
    require(!by_own_rows && !(figure.is_call("count_distinct") && contains(keys_, figure.args.at(0))));
  }
  // "How many acts does Tosca have", where each opera is one row, asks for a figure in that row.
  const bool is_one_row = base_.shape == TableShape::rows && base_.lists_things() &&
                          (base_.item.size() == 1 || is_referred_to(base_, attempt_.datasets)) &&
                          is_pinned(base_.subject);
  require(!is_one_row || !keys_.empty() || figures_.size() != 1 || !is_count(figures_.at(0)) ||
          request_.head.is("ROWS"));
}

void PlanWriter::require_telling_counts() const {
  // Where each row is one thing that other tables refer to, it is their rows that there may be many of.
  const auto counts = [](const Expr& expr) { return expr.any(is_count); };
  const auto is_own = [&](const Expr& key) {
    return key.qualifier.empty() && (key.text == base_.row_id || base_.item == WordList{key.text});
  };
  const bool compares_counts =
      (request_.has("same") && !request_.splits.empty() && contains(figures_, Expr::call("count"))) ||
      (ranking_ && counts(ranking_->by)) || std::ranges::any_of(tests_, counts, &Test::condition);
  const auto is_named = [&](const Expr& key) {
    return key.qualifier.empty() && contains(base_.item, key.text);
  };
  require(!compares_counts || base_.shape != TableShape::rows || !base_.loaded || !base_.lists_things() ||
          std::ranges::none_of(keys_, is_named) || !is_referred_to(base_, attempt_.datasets));
  require(!compares_counts || base_.shape != TableShape::rows || base_.loaded ||
          std::ranges::none_of(keys_, is_own) ||
          (!contains(keys_, Expr::name(base_.row_id)) && !is_referred_to(base_, attempt_.datasets)));
  // Nor has a holding that is known to be one row.
  const auto shape = base_.bases.find("shape");
  const bool is_each_once = base_.shape == TableShape::one_snapshot &&
                            (base_.subject.empty() || base_.lists_things()) && shape != base_.bases.end() &&
                            shape->second == Basis::proven;
  const auto names_item = [&](const Expr& key) {
    const Field* field = words_.field_of(key);
    return field != nullptr && (field->concept_name == "ticker" || base_.item == WordList{key.text});
  };
  require(!compares_counts || !is_each_once || std::ranges::none_of(keys_, names_item));
}

// The answer would only repeat a name from the question, or count that one name.
void PlanWriter::require_more_than_name() const {
  const bool lists_one_key = keys_.size() == 1 && figures_.empty() && tests_.empty();
  for (const Expr& test : step_.where) {
    if (!test.is_call("=")) continue;
    const bool is_typed = fold(attempt_.question).find(fold(test.args.at(1).text)) != std::string::npos;
    require(!lists_one_key || test.args.at(0) != keys_.at(0) ||
            (!is_typed && names_column() && request_.ask != "who"));
    require(!contains(figures_, unary("count_distinct", test.args.at(0))) || !test.args.at(1).is_constant());
  }
}

// The rows that have no agent are no answer to "which agent has the most".
void PlanWriter::leave_out_unnamed() {
  const bool lists_traded = base_.shape == TableShape::ledger && figures_.empty() && !labels_.empty() &&
                            contains(base_.item, labels_.at(0).text);
  if ((!ranking_ && tests_.empty() && !lists_traded) || labels_.size() != 1) return;
  const Field* field = words_.field_of(labels_.at(0));
  const bool always_named = field == nullptr || field->is_numeric() || field->is_temporal() ||
                            (contains(base_.item, field->name) && base_.shape != TableShape::ledger &&
                             (field->concept_name != "ticker" || tests_.empty())) ||
                            field->name == base_.series || (field->name == base_.subject && is_held(base_)) ||
                            step_.with_zeros;
  const bool has_share =
      std::ranges::any_of(figures_, [](const Expr& figure) { return figure.is_call("share"); });
  if (!always_named) add_once(has_share ? step_.having : step_.where, is_given(labels_.at(0)));
}

void PlanWriter::write_groups() {
  const bool counts_rows = ranking_ && is_count(ranking_->by) && !ranking_->descending;
  step_.with_zeros = counts_rows && head_ && head_->dataset != &base_ && (lists_head_ || !labels_.empty());
  gather_keys();
  if (is_series(base_)) settle_series();
  // "The largest weight in any fund" is one fund's.
  if (ranking_ && request_.has("all") && is_held(base_) && !base_.subject.empty() && !base_.lists_things() &&
      head_ && words_.field_of(ranking_->by) != nullptr &&
      words_.field_of(ranking_->by)->kind == MeasureKind::weight) {
    // The largest sector "across all funds" is not.
    require(!head_groups_rows() || names_security(head_->field) || head_is_key(base_.subject));
    add_once(keys_, words_.column({"subject"}).expr);
  }
  settle_tests();
  count_each_once();
  settle_levels();
  if (!stage_ && !keys_.empty() && (figures_.empty() || !ranking_)) show_tested_figures();
  require_telling_groups();
  require_more_than_name();
  leave_out_unnamed();
  const bool is_daily =
      is_series(base_) && (contains(keys_, words_.day().expr) || (stage_ && stage_->expr.is_call("day")));
  std::vector<Expr>& place = is_daily ? step_.having : step_.where;
  place.insert(place.end(), weekdays_.begin(), weekdays_.end());
  step_.joins = words_.joins;
  if (stage_) write_stage(Unit(*stage_));
  for (const Expr& key : keys_) step_.by.push_back(output(key));
  for (const Expr& figure : figures_) step_.select.push_back(output(figure));
  for (const Test& test : tests_) step_.having.push_back(test.condition);
  write_order();
}

Expr PlanWriter::stage_column(std::vector<Output>& outputs, const Expr& expr) const {
  auto found = std::ranges::find(outputs, expr, &Output::expr);
  if (found == outputs.end()) {
    std::string name = output(expr).name.empty() ? output_name({expr, {}}) : output(expr).name;
    while (std::ranges::count(outputs, name, &Output::name) > 0) name += "_2";
    found = outputs.insert(outputs.end(), {expr, name});
  }
  return Expr::name(found->name);
}

// Gives the stage its keys, and has the last step's keys read them. Gives the name of the unit's own.
Expr PlanWriter::key_stage(const Unit& unit, Step& inner) {
  const auto rename = [&](const auto& change) {
    std::ranges::for_each(keys_, change);
    std::ranges::for_each(splits_, change);
  };
  rename([&](Expr& key) {
    if (unit.kind != Unit::Kind::time || !is_time_key(key)) key = stage_column(inner.by, key);
  });
  const Expr last_key = words_.own_key(unit);
  const Field* named =
      words_.groups_rows(unit) || base_.item.empty() ? unit.field : base_.field(base_.item.at(0));
  const bool has_id = named != nullptr && !named->counted_by.empty() && unit.dataset == &base_;
  Expr own = stage_column(inner.by, has_id ? Expr::name(named->counted_by) : last_key);
  rename([&](Expr& key) {
    if (is_time_key(key)) key = key == unit.expr ? own : unary(key.text, own);
  });
  return own;
}

// Moves what the aggregates in `expr` are of into the stage.
void PlanWriter::lift(Expr& expr, const Unit& unit, const Expr& own, Step& inner) {
  if (is_count(expr)) {
    expr = Expr::call("count");
    return;
  }
  const bool is_aggregate = calls(expr, Family::aggregate);
  require(expr.kind != Expr::Kind::name || expr.text == "hit");
  for (Expr& argument : expr.args) {
    if (!is_aggregate) {
      lift(argument, unit, own, inner);
    } else if (unit.kind == Unit::Kind::time && contains(unit.expr.args, argument)) {
      argument = own;
    } else if (!argument.is_constant()) {
      // What a row refers to has one figure, which is its highest too.
      const bool is_referred = unit.kind == Unit::Kind::rows && words_.field_of(argument) != nullptr &&
                               !argument.qualifier.empty() && base_.shape == TableShape::rows;
      if (is_referred) words_.names.emplace_back(unary("max", argument), argument.text);
      argument = stage_column(inner.select, is_referred ? unary("max", argument) : argument);
    }
  }
}

// Writes the step of each thing's own figures, and leaves `step_` reading from it.
void PlanWriter::write_stage(const Unit& unit) {
  Step inner = step_;
  const Expr own = key_stage(unit, inner);
  if (hit_) inner.select.push_back({*hit_, "hit"});
  // The first day of a series has no return to test.
  const auto is_return = [](const Expr& part) { return part.is_call("total_return"); };
  if (hit_ && is_series(base_) && hit_->args.size() == 2 && !hit_->is_call("and") && !hit_->is_call("or") &&
      hit_->args.at(0).any(is_return))
    inner.having.push_back(is_given(hit_->args.at(0)));
  for (Expr& figure : figures_) {
    const std::string name = output(figure).name;
    lift(figure, unit, own, inner);
    if (!name.empty()) words_.names.emplace_back(figure, name);
  }
  if (ranking_) lift(ranking_->by, unit, own, inner);
  for (Test& test : std::exchange(tests_, {})) {
    if (test.unit == unit) {
      inner.having.push_back(test.condition);
    } else {
      lift(test.condition, unit, own, inner);
      tests_.push_back(test);
    }
  }
  // A month with no rows counts in an average of flows. Weeks do not, as a period seldom holds whole ones.
  inner.with_zeros = unit.kind == Unit::Kind::time && !is_series(base_) && !base_.snapshots &&
                     inner.having.empty() && !hit_ && !unit.expr.is_call("day") &&
                     !unit.expr.is_call("week") && is_calendar_key(unit.expr) && !figures_.empty() &&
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
  // The entries of one day are in the order of the file.
  if (ranking_->by_time && step_.each_row && base_.shape == TableShape::ledger && base_.loaded &&
      ranking_->by == Expr::name(base_.time) && step_.where.empty() && splits_.empty() && sorts_.empty())
    step_.order.push_back({Expr::name(base_.row_id), ranking_->descending != base_.newest_first});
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
