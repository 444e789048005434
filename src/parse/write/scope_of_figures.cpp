// What each figure is of: several names or periods apart or together, each thing or their totals.
#include "catalog/inference/naming.h"
#include "parse/write/plan_writer.h"

namespace fundqa::parse {
namespace {

bool is_in_and_out(const Sides& sides) {
  const auto are = [&](const char* one, const char* other) {
    return std::ranges::is_permutation(sides.tests, std::array{Expr::name(one), Expr::name(other)});
  };
  return are("is_inflow", "is_outflow") || are("is_buy", "is_sell") || are("is_deposit", "is_withdrawal");
}

}  // namespace

// Whether the sides are values of the listed rows themselves.
bool PlanWriter::names_head(const Sides& sides) const {
  if (!head_ || !request_.head.is("ROWS")) return false;
  return head_->dataset == &base_ || (sides.key && sides.key->qualifier == head_->dataset->name);
}

// What went out is told without its minus, beside what came in too.
Expr PlanWriter::of_side(const Expr& figure, const Expr& test) {
  const Field* field = words_.field_of(figure);
  if (field == nullptr || field->concept_name != "amount" || test != Expr::name("is_outflow"))
    return binary("filter", figure, test);
  Expr spent = binary("filter", unary("sum", unary("abs", figure)), test);
  words_.names.emplace_back(spent, "spent");
  return spent;
}

// "Alder and Juniper" gives a figure for each, unless the question wants them together.
void PlanWriter::apply_sides() {
  for (const Sides& sides : words_.sides) {
    const bool together =
        request_.has("combined") || request_.has("total") || std::ranges::any_of(request_.outputs, is_sum);
    // Money in and money out have a total each.
    const bool is_opposed =
        is_in_and_out(sides) && !request_.has("combined") && std::ranges::none_of(figures_, is_count);
    if (!sides.apart || (together && !sides.compared && !is_opposed) || ranking_) continue;
    if (figures_.empty()) {
      // "Funds that hold bonds and equities" may mean either or both.
      const bool relates =
          request_.has_verb || (!request_.related.empty() && base_.shape == TableShape::rows);
      require(!relates || (labels_.empty() && !head_groups_rows()) || names_head(sides));
      continue;
    }
    if (sides.key) {
      if (!contains(labels_, *sides.key)) add_once(splits_, *sides.key);
      continue;
    }
    std::vector<Expr> figures;
    for (const Expr& figure : figures_) {
      for (const Expr& test : sides.tests) figures.push_back(of_side(figure, test));
    }
    figures_ = figures;
  }
}

void PlanWriter::apply_times() {
  if (!words_.times) return;
  if (words_.split_grain.empty() && tests_.empty() && !words_.per && !hit_ && !head_is(Unit::Kind::time) &&
      figures_.size() == 1 && !figures_.at(0).args.empty() &&
      words_.field_of(figures_.at(0).args.at(0)) != nullptr &&
      words_.field_of(figures_.at(0).args.at(0))->kind == MeasureKind::level)
    words_.span_return(figures_.at(0));
  const Times times = words_.times.value_or(Times{});
  std::vector<Expr> tests;
  for (const Period& period : times.listed) tests.push_back(times.test(period));
  step_.where.push_back(joined("or", tests));
  const bool by_time = !words_.split_grain.empty() ||
                       std::ranges::any_of(labels_, [](const Expr& label) { return !label.args.empty(); });
  // What is held or returned in two periods is no total of both, so each has its own ranking.
  const bool ranks_together = ranking_ && (ranking_->by_time || !(base_.snapshots || is_series(base_)));
  if (tests.size() < 2 || !times.apart || figures_.empty() || request_.has("combined") || by_time ||
      ranks_together)
    return;
  const Grain grain = times.listed.at(0).from.value_or(CalendarUnit{}).grain;
  const auto is_alike = [&](const Period& period) {
    return period.is_single() && period.from.value_or(CalendarUnit{}).grain == grain;
  };
  if (std::ranges::all_of(times.listed, is_alike))
    return splits_.push_back(unary(std::string(grain_name(grain)), times.column));
  require(!ranking_);
  std::vector<Expr> figures;
  for (const Expr& figure : figures_) {
    for (const Expr& test : tests) figures.push_back(binary("filter", figure, test));
  }
  figures_ = figures;
}

bool PlanWriter::is_statistic_of_totals(const Expr& figure) const {
  if (figure.args.size() != 1 || figure.text == "sum" || figure.text == "count_distinct" ||
      !words_.is_aggregate(figure))
    return false;
  const Field* field = words_.field_of(figure.args.at(0));
  return field != nullptr ? adds_up(*field) && figure.args.at(0).qualifier.empty()
                          : words_.needs_group(figure.args.at(0));
}

// "The average value per fund" is one figure; "the average price per region" is one for each.
void PlanWriter::settle_per() {
  if (!words_.per || figures_.empty()) return;
  const Unit per = *words_.per;
  if (per.kind == Unit::Kind::time) {
    // "The 5 worst daily returns" are those of the days that are ranked.
    if (ranking_ && lists_head_ && head_ == per && !words_.is_aggregate(figures_.at(0)))
      return words_.per.reset();
    const Field* field = figures_.at(0).is_call("avg") ? words_.field_of(figures_.at(0).args.at(0)) : nullptr;
    if (field == nullptr || field->kind != MeasureKind::level || !is_calendar_key(per.expr) ||
        per.expr.is_call("day"))
      return;
    splits_.push_back(per.expr);
    return words_.per.reset();
  }
  if (!words_.groups_rows(per)) {
    // "The total value per position" is one for each.
    if (!head_ && splits_.empty() && std::ranges::any_of(request_.outputs, is_sum)) {
      require(!base_.item.empty() && base_.shape != TableShape::ledger);
      splits_ = words_.keys_of(words_.unit({"item"}));
    }
    return words_.per.reset();
  }
  const auto is_of_total = [](const Meaning& part) { return part.is("per") && is_sum(part); };
  const bool says_total = !request_.outputs.empty() && request_.outputs.at(0).find(is_of_total) != nullptr;
  const bool is_thing =
      says_total || per.kind == Unit::Kind::rows || per.field->name == base_.subject ||
      contains(base_.item, per.field->name) ||
      (!per.field->concept_name.empty() && per.field->priority < telling_priority && !base_.lists_things());
  const bool counts = figures_.at(0).any([](const Expr& part) { return part.text.starts_with("count"); });
  if (counts || (is_thing && is_statistic_of_totals(figures_.at(0)))) return;
  for (const Expr& key : words_.keys_of(per)) add_once(splits_, key);
  words_.per.reset();
}

// "Weights" and "market values" are one for each thing, where "fees" and "shares" may be a total.
bool PlanWriter::asks_for_several() const {
  const Field* field = figures_.size() == 1 ? words_.field_of(figures_.at(0)) : nullptr;
  if (field == nullptr || request_.outputs.size() != 1 || !request_.outputs.at(0)[0].is("MEASURE") ||
      totals_ || request_.has("combined"))
    return false;
  const bool is_of_things = !base_.loaded && request_.head.is("ROWS") && is_plural(request_.head) &&
                            request_.ask != "how_much" && field->kind != MeasureKind::flow;
  return is_plural(request_.outputs.at(0)[0]) && singular(field->wording.label) == field->wording.label &&
         (is_of_things ||
          (is_held(base_) && contains(std::array{"weight", "market_value"}, field->concept_name)));
}

// "Weights" are each holding's. So is the "allocation" of a whole fund, which would only come to 100%.
bool PlanWriter::asks_for_each_weight() const {
  const Field* field = figures_.size() == 1 ? words_.field_of(figures_.at(0)) : nullptr;
  if (field == nullptr || field->kind != MeasureKind::weight || base_.item.empty() ||
      is_pinned(base_.item.at(0)))
    return false;
  const bool is_of_all =
      request_.filters.empty() && !totals_ && !request_.has("combined") && !request_.has("same");
  return asks_for_several() || is_of_all;
}

void PlanWriter::require_figures_fit(const Unit& head) const {
  require(head.kind != Unit::Kind::key || figures_ != std::vector{Expr::call("count")} ||
          !request_.filters.empty() || !splits_.empty());
  require(head.kind != Unit::Kind::time || !tests_.empty() || !words_.shown.empty());
  // In "the average buy price", a column of text is not what some other figure is the average for.
  require(head.kind != Unit::Kind::key || is_plural(request_.head) || !head.field->concept_name.empty() ||
          request_.outputs.empty() || request_.outputs.at(0)[0].text() != "apply(avg)");
  // "The average return of the insurers" is not each one's average day.
  const auto averages_returns = [&](const Expr& figure) {
    const Field* field = figure.is_call("avg") ? words_.field_of(figure.args.at(0)) : nullptr;
    return field != nullptr && field->kind == MeasureKind::period_return;
  };
  require(!is_series(base_) || head.kind != Unit::Kind::key || words_.per || request_.has("each") ||
          std::ranges::none_of(figures_, averages_returns));
  // "The average number of channels" is no count of the rows for each number.
  require(head.kind != Unit::Kind::key || !head.field->wording.label.starts_with("number of "));
}

// What a figure "of the funds" is: their total, the average of their totals, or one for each.
void PlanWriter::settle_domain() {
  const bool is_whole = !head_ && labels_.empty() && splits_.empty() && !ranking_ && words_.sides.empty();
  if (is_whole && asks_for_each_weight()) return list({Unit::Kind::rows, &base_});
  if (!head_ || lists_head_ || !labels_.empty() || !words_.groups_rows(*head_) || figures_.empty() || stage_)
    return;
  const Unit head = *head_;
  const auto is_head = [&](const Meaning& part) { return part.text() == request_.head.text(); };
  if (!request_.outputs.empty() && request_.outputs.at(0)[0].is("count") &&
      request_.outputs.at(0)[0].find(is_head) != nullptr)
    return;
  require_figures_fit(head);
  if (!is_plural(request_.head) && tests_.empty() && request_.filters.empty() && splits_.empty())
    ask_for_value(request_.head, head);
  const auto is_of_totals = [&](const Expr& figure) { return is_statistic_of_totals(figure); };
  const auto is_each_ones = [&](const Expr& figure) {
    return is_per_row(figure) || is_series(base_) ||
           (!is_bare(figure) && !(figure.is_call("weighted_avg") && base_.lists_things())) ||
           !figure.qualifier.empty();
  };
  // "For the departments in Paris, the average salary" is that of their people.
  const auto is_of_column = [](const Meaning& output) {
    return output[0].is("apply") && output[0][1].is("MEASURE");
  };
  if (base_.shape == TableShape::rows && head.kind == Unit::Kind::rows && head.dataset != &base_ &&
      !request_.has("each") && std::ranges::all_of(request_.outputs, is_of_column) &&
      std::ranges::all_of(figures_, is_of_totals))
    return;
  if (std::ranges::all_of(figures_, is_of_totals) && !words_.per && is_plural(request_.head)) {
    stage_ = head;
  } else if (!totals_ && !request_.has("combined") &&
             (request_.has("each") || asks_for_several() || std::ranges::all_of(figures_, is_each_ones))) {
    lists_head_ = true;
  }
}

}  // namespace fundqa::parse
