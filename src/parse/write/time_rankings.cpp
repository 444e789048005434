// "The first" and "the latest": rankings by time.
#include "parse/write/plan_writer.h"

namespace fundqa::parse {

// A level or a balance is the latest anyway.
bool PlanWriter::asks_for_state() const {
  const auto holds_state = [&](const Expr& figure) {
    const Field* field = words_.field_of(figure);
    return field != nullptr && (field->balance || field->rollup == Rollup::last ||
                                (is_held(base_) && (!base_.time.empty() || field->concept_name == "price")));
  };
  const auto is_name = [&](const Expr& label) {
    return is_series(base_) && words_.stands_for(label, base_.series);
  };
  const bool lists_names =
      head_ && head_->kind == Unit::Kind::key && is_name(head_->expr) && !figures_.empty();
  return std::ranges::all_of(labels_, is_name) && (labels_.empty() || !figures_.empty()) &&
         (!lists_head_ || lists_names) && tests_.empty() &&
         (figures_.empty() ? is_series(base_) && (base_.field_of_concept("price") != nullptr ||
                                                  base_.field_of_concept("return") == nullptr)
                           : std::ranges::all_of(figures_, holds_state));
}

// "The first date" is a figure. Gives whether that is all that is asked.
bool PlanWriter::take_edge_date(const Unit& dates, bool last) {
  const Expr& when = dates.expr;
  const bool is_plain = dates.kind == Unit::Kind::key || when.args.empty() || when.is_call("day");
  const auto is_other = [&](const Expr& label) { return label != when && !contains(when.args, label); };
  if (!is_plain || !tests_.empty() || !figures_.empty() || std::ranges::any_of(labels_, is_other))
    return false;
  figures_ = {unary(last ? "max" : "min", when.args.empty() ? when : when.args.at(0))};
  std::tie(totals_, lists_head_) = std::pair(true, false);
  labels_.clear();
  head_.reset();
  return true;
}

Expr PlanWriter::ranked_date() {
  const Meaning& said = request_.option("ranked_date")[0];
  if (!said.given()) return words_.time_or_year();
  const Column when = words_.column(said);
  require(when.field->is_temporal() || holds_years(*when.field));
  return when.expr;
}

// The first or last date of things that have several rows.
Expr PlanWriter::date_of_group(const Meaning& ranking, const Unit& ranked, const Ranking& order) const {
  // "Products that first appeared in 2023" tests when they did.
  require(!is_plural(request_.head) || ranking[Request::count].given() || !words_.times);
  // All the names of a series may have the latest date. After their returns, "the last" is the worst.
  require(!is_series(base_) || (figures_.empty() && !request_.has("same")) || ranked.kind != Unit::Kind::key);
  return ranked.dataset == &base_ ? unary(order.descending ? "max" : "min", order.by) : order.by;
}

void PlanWriter::read_figure_at_edge(const Meaning& ranking) {
  // "When did I first buy shares" asks for no number of them.
  const bool asks_only_when =
      request_.ask == "when" && base_.shape == TableShape::ledger && request_.outputs.empty();
  require(!asks_only_when || ranking[Request::figure].is_any({"none", "MEASURE", "size", "cash"}));
  if (ranking[Request::figure].given() && !asks_only_when)
    figures_.push_back(words_.figure(ranking[Request::figure]));
  // "The latest monthly return" is that of the last month.
  if (const std::optional<Unit> per = words_.per;
      is_series(base_) && per && per->kind == Unit::Kind::time && !head_) {
    list(*per);
    words_.per.reset();
  }
}

void PlanWriter::rank_by_time(const Meaning& ranking, Ranking order) {
  const bool is_one = order.limit == 1 && order.offset == 0;
  read_figure_at_edge(ranking);
  const Unit ranked = head_.value_or(Unit{Unit::Kind::rows, &base_});
  const bool asks_date = ranked.field != nullptr && ranked.field->is_temporal();
  const bool is_dated = asks_date || (ranked.kind == Unit::Kind::key && ranked.field->is_numeric() &&
                                      ranked.field->role != Role::identifier);
  if (is_one && order.descending && !asks_date && !request_.option("ranked_date").given() &&
      asks_for_state()) {
    if (figures_.empty()) figures_.push_back(words_.level_figure());
    return;
  }
  if (is_dated && is_one && take_edge_date(ranked, order.descending)) return;
  order.by = is_dated ? ranked.expr : ranked_date();
  order.by_time = true;
  require_order_in_time(order, is_one);
  if ((!head_ || request_.head.is("things")) && request_.filters.empty() && figures_.empty() && is_one)
    ask_for(attempt_.lexicon.say("which_context"), {});
  if (head_groups_rows() && !asks_date) order.by = date_of_group(ranking, ranked, order);
  const bool of_days = !head_ && is_series(base_);
  list(ranked);
  if (of_days) {
    list(words_.day());
    order.by = words_.day().expr;
  }
  if (is_series(base_) && figures_.empty() && tests_.empty() && head_is(Unit::Kind::time))
    figures_.push_back(words_.level_figure());
  ranking_ = order;
}

void PlanWriter::require_order_in_time(const Ranking& order, bool is_one) {
  // Rows of snapshots are those of the newest date, and so none is the first.
  require(!base_.snapshots || order.descending || !head_is_own_rows() || order.by != Expr::name(base_.time) ||
          request_.ask == "when");
  // The average or the return "in the first 10 days" is one figure, and none for each day.
  const auto is_of_all = [](const Meaning& output) {
    const Meaning& figure = output[0];
    const bool is_return = figure.is("MEASURE") && !is_plural(figure) &&
                           figure.mention->referents.at(0).field->kind == MeasureKind::period_return;
    return is_return || figure[0].is_any({"avg", "total_return"});
  };
  require(is_one || !head_is(Unit::Kind::time) || request_.lists_head ||
          std::ranges::none_of(request_.outputs, is_of_all));
}

}  // namespace fundqa::parse
