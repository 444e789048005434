// What the steps over a series of prices or bars need that others do not.
#include "catalog/concepts/column_concepts.h"
#include "catalog/functions.h"
#include "parse/write/plan_writer.h"

namespace fundqa::parse {

namespace {

bool is_hourly(const Expr& expr) {
  return expr.any([](const Expr& part) { return part.is_call("hour"); });
}

}  // namespace

// In a series, tests, counts and statistics are of whole days, and of each name apart.
void PlanWriter::settle_series() {
  const bool hourly = std::ranges::any_of(keys_, is_hourly) || std::ranges::any_of(step_.where, is_hourly);
  const bool one_day = words_.times && words_.times->is_one_day();
  const auto recurs = [](const Expr& key) { return is_time_key(key) && !is_calendar_key(key); };
  if (!one_day && !totals_ && !contains(keys_, words_.day().expr) &&
      (hourly || !weekdays_.empty() || std::ranges::any_of(keys_, recurs)))
    average_over_days();
  // One day has a return, but no volatility.
  const auto needs_many_days = [](const Expr& figure) {
    return contains(std::array{"volatility", "return_corr", "beta", "sharpe", "sortino", "tracking_error"},
                    figure.text) &&
           figure.kind == Expr::Kind::call;
  };
  require(words_.time().field->type != FieldType::date || !contains(keys_, words_.day().expr) ||
          std::ranges::none_of(figures_, needs_many_days));
  const bool per_hour = words_.per && is_hourly(words_.per->expr);
  if (per_hour) words_.per.reset();
  if (!stage_ && !words_.per) choose_days(head_is_own_rows() || hourly || per_hour, one_day);
  keep_series_apart();
  leave_out_benchmark();
  list_days_of_levels();
}

// Nothing tracks a benchmark as well as it does itself.
void PlanWriter::leave_out_benchmark() {
  if (!ranking_ || !head_is_key(base_.subject)) return;
  const Expr& by = ranking_->by;
  if (by.args.size() == 2 && by.args.at(1).kind == Expr::Kind::string && !by.is_call("filter") && head_)
    step_.having.push_back(binary("<>", head_->expr, by.args.at(1)));
}

// "Prices for August" are each day's.
void PlanWriter::list_days_of_levels() {
  const Field* field = figures_.size() == 1 ? words_.field_of(figures_.at(0)) : nullptr;
  const bool is_several = request_.outputs.size() == 1 && request_.outputs.at(0)[0].is("MEASURE") &&
                          is_plural(request_.outputs.at(0)[0]);
  const auto is_at_end = [](const Meaning& filter) { return filter.find("end_of") != nullptr; };
  const bool is_period =
      words_.times && !words_.times->is_one_day() && std::ranges::none_of(request_.filters, is_at_end);
  const bool of_sessions = std::ranges::any_of(request_.filters, is_few_days);
  // So are the "monthly returns" of a year each month's, where its "returns" may be one.
  const bool are_of_each_row =
      field != nullptr && field->kind == MeasureKind::period_return && is_several &&
      is_concept_word("frequency", words_of(request_.outputs.at(0)[0].mention->text).at(0));
  if (field != nullptr && (field->kind == MeasureKind::level || are_of_each_row) &&
      (keys_.empty() || (of_sessions && std::ranges::none_of(keys_, is_time_key))) && !stage_ && !ranking_ &&
      (of_sessions || (is_several && is_period)))
    keys_.push_back(words_.day().expr);
}

// "The range on Mondays" is the average of those days.
void PlanWriter::average_over_days() {
  for (Expr& figure : figures_) {
    const Field* field = words_.field_of(figure);
    if (words_.is_aggregate(figure) ||
        (field != nullptr && (field->rollup == Rollup::max || field->rollup == Rollup::min)))
      continue;
    if (ranking_ && ranking_->by == figure) ranking_->by = unary("avg", figure);
    figure = unary("avg", figure);
  }
}

bool PlanWriter::is_statistic_of_days(const Expr& figure) {
  const bool is_daily = words_.time().field->type == FieldType::date;
  return figure.any([&](const Expr& part) {
    if (!calls(part, Family::aggregate) || part.args.empty() || part.is_call("count_distinct")) return false;
    const Field* field = words_.field_of(part.args.at(0));
    return field == nullptr || field->formula ||
           (!is_daily && field->rollup != Rollup::none && field->rollup != Rollup::avg &&
            field->role == Role::measure && !part.is_call("max") && !part.is_call("min"));
  });
}

// Statistics are of the days' own figures, and a figure that looks back is that of the last day.
void PlanWriter::choose_days(bool of_rows, bool one_day) {
  const auto day_test =
      std::ranges::find(tests_, Unit::Kind::time, [](const Test& test) { return test.unit.kind; });
  const bool tests_days = day_test != tests_.end();
  const Unit days = tests_days ? day_test->unit : words_.day();
  if (std::ranges::any_of(figures_, [&](const Expr& figure) { return words_.is_aggregate(figure); })) {
    const auto is_of_days = [&](const Expr& figure) { return is_statistic_of_days(figure); };
    if (tests_days || (!of_rows && std::ranges::any_of(figures_, is_of_days))) stage_ = days;
    return;
  }
  if (std::ranges::any_of(keys_, is_calendar_key)) return;
  const bool looks_back =
      std::ranges::any_of(figures_, [&](const Expr& figure) { return words_.looks_back(figure); });
  if (tests_days || looks_back) keys_.push_back(days.expr);
  if (looks_back && !one_day && !tests_days) {
    require(!ranking_);
    ranking_ = Ranking{keys_.back(), true, 1, 0, true};
  }
}

// Volumes and assets add up to one total of all names. A plan has no way to add up those of a group, such as
// a sector.
bool PlanWriter::add_series_up(const Field& series) {
  const auto is_group = [&](const Expr& key) {
    return words_.field_of(key) != nullptr && words_.field_of(key)->type == FieldType::text;
  };
  const auto is_flow = [&](const Expr& figure) {
    const Field* field = words_.field_of(figure);
    return field != nullptr && (field->kind == MeasureKind::flow || field->kind == MeasureKind::stock) &&
           adds_up(*field);
  };
  const auto has_sum = [](const Meaning& output) {
    return output.find([](const Meaning& part) { return is_sum(part); }) != nullptr;
  };
  const bool asks_total = std::ranges::any_of(request_.outputs, has_sum);
  const auto lists_names = [&](const Expr& test) {
    return test.is_call("in") && words_.stands_for(test.args.at(0), series.name);
  };
  const bool is_of_assets =
      figures_ == std::vector{Expr::name(base_.size_measure)} && keys_.empty() &&
      (step_.where.size() <= (words_.times ? 1 : 0) || std::ranges::any_of(step_.where, lists_names)) &&
      (asks_total || request_.has("combined"));
  const bool is_of_all = request_.splits.empty() && ((request_.has("all") && asks_total) || is_of_assets);
  const bool is_of_groups = std::ranges::any_of(keys_, is_group) && std::ranges::any_of(figures_, is_flow);
  if ((!is_of_all && !is_of_groups) || has_one_subject()) return false;
  require(keys_.empty() && tests_.empty() && !ranking_ && !stage_ && !words_.per &&
          std::ranges::all_of(figures_, is_flow));
  for (Expr& figure : figures_) figure = unary("sum", figure);
  stage_ = Unit{Unit::Kind::key, &base_, &series, Expr::name(series.name)};
  return true;
}

// The levels and returns of different names are never added up.
void PlanWriter::keep_series_apart() {
  const Field* series = base_.field(base_.series);
  if (series == nullptr ||
      std::ranges::any_of(keys_, [&](const Expr& key) { return words_.stands_for(key, series->name); }) ||
      (stage_ && stage_->field == series) || (words_.per && words_.per->field == series))
    return;
  const auto names_one = [&](const Expr& test) {
    return test.any([&](const Expr& part) {
      return part.is_call("=") && (words_.stands_for(part.args.at(0), series->name) ||
                                   words_.stands_for(part.args.at(0), base_.subject));
    });
  };
  if (add_series_up(*series)) return;
  // A wide table's other columns are the same for all its names.
  const auto is_other_column = [&](const Expr& figure) {
    const auto is_own = [&](const Expr& part) {
      return part.kind == Expr::Kind::name && part.text != base_.wide_value &&
             words_.field_of(part) != nullptr && words_.field_of(part)->role == Role::measure;
    };
    return figure.any(is_own) && !figure.any([&](const Expr& part) { return part.text == base_.wide_value; });
  };
  if (!base_.wide_columns.empty() && !figures_.empty() && tests_.empty() &&
      std::ranges::all_of(figures_, is_other_column))
    return;
  // The days of a table are the same for all its names.
  if (figures_ == std::vector{Expr::call("count")} && tests_.empty() && words_.shown.empty() &&
      words_.sides.empty() && words_.per && words_.per->kind == Unit::Kind::time)
    return;
  const auto counts_names = [&](const Expr& figure) {
    return figure == unary("count_distinct", Expr::name(series->name)) ||
           (figure.is_call("count_distinct") && words_.field_of(figure.args.at(0)) != nullptr &&
            names_security(words_.field_of(figure.args.at(0)))) ||
           figure == unary("count_distinct", Expr::name(base_.subject)) ||
           (!figure.args.empty() && figure.args.at(0).text == base_.time);
  };
  if (std::ranges::any_of(step_.where, names_one) ||
      std::ranges::any_of(tests_, names_one, &Test::condition) || std::ranges::any_of(figures_, names_one) ||
      (hit_ && names_one(*hit_)) || std::ranges::any_of(figures_, counts_names) ||
      (figures_.empty() && tests_.empty()) ||
      (figures_.size() == 1 && is_count(figures_.at(0)) && tests_.empty() && !base_.wide_columns.empty())) {
    return;
  }
  refuse_return_of_group(*series);
  keys_.insert(keys_.begin(), words_.readable(words_.column(base_, series->name)).expr);
  if (ranking_ &&
      (head_is(Unit::Kind::time) || ranking_->by_time || std::ranges::any_of(labels_, is_time_key)))
    splits_.push_back(keys_.at(0));
}

void PlanWriter::refuse_return_of_group(const Field& series) {
  // A sector has no return of its own, and those of its names are no answer.
  const auto is_group = [&](const Expr& key) {
    const Field* field = words_.field_of(key);
    return field != nullptr && field->type == FieldType::text && !words_.stands_for(key, base_.subject) &&
           !names_security(field) && !is_pinned(field->name);
  };
  const auto is_return = [&](const Expr& part) {
    const Field* field = words_.field_of(part);
    return part.is_call("total_return") || (field != nullptr && field->kind == MeasureKind::period_return);
  };
  if (const auto group = std::ranges::find_if(keys_, is_group);
      group != keys_.end() && !figures_.empty() && figures_.at(0).any(is_return))
    throw Misfit(attempt_.lexicon.say("no_group_return",
                                      {words_.label(*words_.field_of(*group)), words_.label(series)}),
                 Reason::not_in_data);
}

}  // namespace fundqa::parse
