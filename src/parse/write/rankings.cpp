// "Top 5" and "the largest": what is ranked, by what, and how many are kept.
#include "parse/write/plan_writer.h"

namespace fundqa::parse {
namespace {

constexpr std::size_t usual_limit = 10;

}  // namespace

// The meaning of the figure that ranks, wherever the question says it; or none.
Meaning PlanWriter::ranking_basis(const Meaning& ranking) {
  const Meaning& best = ranking[Request::best];
  const Meaning& stated = request_.option("basis")[0];
  Meaning own = ranking[Request::figure].given() ? ranking[Request::figure] : best[2];
  // The worst drawdown is the deepest there was, unless it is said to be that of now.
  if (own.is("loss") && own[0][0].is("drawdown") && !request_.has("now"))
    own.args.at(0).set(0, {"max_drawdown"});
  // "The cheapest on average"; the best on average had not the highest prices.
  require(!own.is("apply") || own[1].given() || !best[1].is("performance") || !is_series(base_));
  if (own.is("apply") && !own[1].given()) own.set(1, best[2]);
  // "The widest average range" names its figure twice.
  const auto is_it = [&](const Meaning& part) {
    return part.is("MEASURE") &&
           part.mention->referents.at(0).field == best[2].mention->referents.at(0).field;
  };
  if (best[2].given() && ranking[Request::figure].given()) {
    require(!best[2].is("called") || own[1].is("called"));
    if (best[2].mention && own.find(is_it) == nullptr) {
      // In "the cheapest mid cap fund", the second figure describes the fund.
      require(!own.is("MEASURE"));
      attempt_.guess(Guess::idle_noun, 4);
    }
  }
  // "Top 5 stocks by weight" says more exactly what "most stocks" or "most traded" does.
  if (stated.given())
    require(!own.given() || own.is("count") || best[2].given() || own.text() == stated.text());
  // The most diversified has the lowest concentration, which says nothing of the direction of another figure.
  require(!stated.given() || !best[2].is("call") || best[0].is("desc"));
  return stated.given() ? stated : own;
}

// "The most purchases" are many, where "the most dividends" are much.
bool PlanWriter::counts_events() const {
  const auto names_events = [](const Meaning& filter) {
    constexpr std::array events = {"buy", "sell", "trade", "purchase", "refund", "withdrawal"};
    const Meaning& name = filter[0][0];
    return name.is("CONDITION") && is_plural(name) &&
           contains(events, name.mention->referents.at(0).condition->concept_name);
  };
  return request_.ask != "how_much" && words_.kinds.size() == 1 && !request_.has("paid") &&
         std::ranges::any_of(request_.filters, names_events);
}

// Where the question names no figure.
Expr PlanWriter::usual_ranking_figure(const std::string& kind) {
  require(!head_ || head_->kind != Unit::Kind::key || !head_->field->concept_name.empty() ||
          !words_.holds_amounts(*head_));
  // Who has the most of one security has the largest holding of it.
  const bool is_one_held = is_held(base_) && std::ranges::any_of(base_.item, [&](const std::string& name) {
                             return is_pinned(name);
                           });
  if (ranks_shares_traded(kind, is_one_held)) return words_.concept_column("quantity").expr;
  if (kind == "count" && counts_events()) return Expr::call("count");
  if (kind == "count" && !is_one_held && request_.ask != "how_much" && !request_.has("paid") &&
      (base_.shape != TableShape::ledger || request_.filters.empty()) && !is_series(base_))
    return Expr::call("count");
  // The largest of several funds is not the one that rose most.
  if (is_series(base_) && kind == "size" && request_.ask != "when" && !head_is(Unit::Kind::time)) {
    require(head_is(Unit::Kind::key));
    return words_
        .concept_column(base_.field_of_concept("market_cap") != nullptr ? "market_cap" : "market_value")
        .expr;
  }
  // Shares of different prices are no measure of size, where some other column may be.
  const Field* size = base_.field(base_.size_measure);
  const auto is_unknown_amount = [](const Field& field) {
    return field.concept_name.empty() && adds_up(field);
  };
  if (is_held(base_) && !is_one_held && size != nullptr && size->concept_name == "quantity" &&
      std::ranges::any_of(base_.fields, is_unknown_amount))
    ask_for_measure();
  if (is_series(base_))
    return kind == "value" || request_.ask == "when" ? words_.level_figure() : words_.performance_figure();
  if (base_.size_measure.empty() && kind == "size" && head_ && head_->kind == Unit::Kind::key &&
      !contains(base_.item, head_->field->name))
    return Expr::call("count");
  require(kind != "value" || base_.shape != TableShape::rows);
  if (const Field* balance = balance_meant(); balance != nullptr && kind == "value")
    return Expr::name(balance->name);
  return words_.size_figure();
}

// What was sold the most had the most shares sold.
bool PlanWriter::ranks_shares_traded(const std::string& kind, bool is_one_held) {
  const auto trade = std::ranges::find_if(request_.filters, is_traded_filter);
  if (trade == request_.filters.end() || !shows_trading(base_)) return false;
  if (!is_one_held && head_ && head_groups_rows() && !names_security(head_->field)) return false;
  // The biggest sale is not the biggest of what is left.
  require(kind == "count" ? !request_.has("percent") : (*trade)[0][0].is("new"));
  return kind == "count";
}

// "The largest positions, with their coupons" are not those of the highest coupons.
bool PlanWriter::is_only_shown(const std::string& kind) const {
  if (!request_.has("beside")) return false;
  if (kind == "performance") return is_series(base_);
  if (base_.size_measure.empty()) return false;
  const Field* shown = words_.field_of(figures_.at(0));
  const bool ranks_holdings = is_held(base_) && !head_is(Unit::Kind::key);
  return kind == "size" || (kind == "top" && base_.shape != TableShape::rows && !is_series(base_) &&
                            (ranks_holdings || (shown != nullptr && !adds_up(*shown))));
}

Expr PlanWriter::ranking_figure(const Meaning& basis, const std::string& kind) {
  if (basis.given()) return words_.figure(basis);
  if (words_.variant.given() && !words_.used_variant && figures_.empty()) return words_.performance_figure();
  const auto streak =
      std::ranges::find_if(words_.shown, [](const Expr& shown) { return shown.is_call("streak"); });
  if (streak != words_.shown.end()) return *streak;
  // "The sector where the average position is biggest" ranks no positions.
  require(figures_.empty() || kind != "size" || !figures_.at(0).is_call("avg") || !head_is_own_rows() ||
          labels_.empty());
  const bool own_figure = !figures_.empty() && (kind != "size" || lists_head_ || !head_) &&
                          !is_only_shown(kind) && (kind != "performance" || lists_head_ || !head_);
  if (own_figure) return figures_.at(0);
  // The best month for dividends is that of the most.
  const auto is_income = [](const std::string& any) { return any == "dividend" || any == "inflow"; };
  if (kind == "performance" && head_is(Unit::Kind::time) && std::ranges::any_of(words_.kinds, is_income))
    return words_.size_figure();
  if (take("perform") || kind == "performance") return words_.performance_figure();
  if (request_.has("share")) return {};
  return usual_ranking_figure(kind);
}

bool PlanWriter::is_cost(const Expr& figure) const {
  const Field* field = words_.field_of(figure.is_call("avg") ? figure.args.at(0) : figure);
  return field != nullptr ? contains(std::array{"cpa", "cpc", "cpm", "expense_ratio"}, field->concept_name)
                          : figure.is_call("volatility") || figure.is_call("tracking_error");
}

// Whether the best or the biggest is the lowest: of costs, of falls, and of what is all below zero.
bool PlanWriter::ranks_reversed(const std::string& kind, const Meaning& basis, const Expr& by) const {
  const Field* ranked = words_.field_of(by);
  // The best rank is the first. The "highest" may be that or the last.
  if (ranked != nullptr && contains(std::array{"rank", "ranking"}, ranked->wording.label)) {
    require(kind != "value");
    return kind == "performance" || kind == "top";
  }
  if (kind == "performance") return is_cost(by);
  const auto is_fall = [](const Meaning& meaning) {
    return meaning.find([](const Meaning& part) {
      return part.is_any({"FALL", "falling", "loss"});
    }) != nullptr;
  };
  if (basis.given() ? is_fall(basis) : std::ranges::any_of(request_.outputs, is_fall)) return true;
  if (kind != "size" && kind != "top" && kind != "count") return false;
  const Field* field = words_.field_of(by);
  const Expr is_negative = binary("<", by, Expr::number("0"));
  if (field != nullptr && contains(words_.kinds, "short"))
    return contains(std::array{"market_value", "quantity", "weight"}, field->concept_name);
  return (field != nullptr && field->negative_when && contains(step_.where, *field->negative_when)) ||
         (words_.magnitude(by, true) == by &&
          (contains(step_.where, is_negative) ||
           std::ranges::count(tests_, is_negative, &Test::condition) > 0));
}

void PlanWriter::require_rankable(const Expr& by) {
  // What was paid is not the largest amount in either direction.
  require(!request_.has("paid") || !words_.kinds.empty() || !by.is_call("abs") ||
          words_.field_of(by.args.at(0)) == nullptr || words_.field_of(by.args.at(0))->outflow ||
          !head_is_own_rows() || condition_of_concept(base_, "outflow") == nullptr);
  // What is tested to be one number ranks nothing.
  require(std::ranges::none_of(tests_, [&](const Test& test) {
    return test.condition.is_call("=") && test.condition.args.at(0) == by;
  }));
  // One thing cannot be ranked: "the top holdings of VOO" are not in a list of funds.
  const auto names_one = [&](const Expr& test) {
    return test.is_call("=") && words_.stands_for(test.args.at(0), base_.subject);
  };
  const bool ranks_names = is_series(base_) ? head_is_key(base_.subject)
                                            : base_.lists_things() && base_.loaded && head_is_own_rows();
  require(!ranks_names || std::ranges::none_of(step_.where, names_one));
  // "The peak fund value" of one fund is that of some date.
  require(!base_.snapshots || !head_is_key(base_.subject) || !request_.ask.empty() ||
          request_.outputs.empty() || !has_one_subject());
  // Each ticker is one security, so "the top 5, by ticker" are not five for each.
  const auto is_security = [&](const Expr& key) { return names_security(words_.field_of(key)); };
  require(
      !is_held(base_) || std::ranges::none_of(splits_, is_security) ||
      (head_groups_rows() && !(head_is(Unit::Kind::key) && names_security(head_.value_or(Unit{}).field))));
  // One holding "at its peak" is not that of the newest date.
  const auto pins_one = [&](const Expr& test) {
    return test.is_call("=") && names_security(words_.field_of(test.args.at(0)));
  };
  require(!base_.snapshots || words_.times || !head_is_own_rows() || !has_one_subject() ||
          request_.ask == "when" || std::ranges::none_of(step_.where, pins_one));
  // "The longest history" ranks no prices.
  require(!request_.has("trend") || !head_is(Unit::Kind::key));
  const bool of_days = head_ && head_->kind == Unit::Kind::time && head_->expr.is_call("day");
  // Each day of a series has one row.
  require(!is_series(base_) || !of_days || !by.is_call("count") ||
          words_.time().field->type != FieldType::date);
  // Nor can one day be ranked among days, or one month among months.
  if (head_is(Unit::Kind::time) && words_.times && words_.times->listed.size() == 1) {
    const Period& period = words_.times->listed.at(0);
    require(!period.is_single() ||
            parse_grain(head_.value_or(Unit{}).expr.text) != period.from.value_or(CalendarUnit{}).grain);
  }
}

// A sector has not done as well as its best stock.
void PlanWriter::require_own_performance(const Meaning& best, const Meaning& basis) const {
  const Field* field = ranking_ ? words_.field_of(ranking_->by) : nullptr;
  if (field == nullptr || rolls_up(*field) || !head_ || head_->kind != Unit::Kind::key ||
      !base_.lists_things() || base_.shape == TableShape::rows || words_.names_each_row(*head_) ||
      names_security(head_->field))
    return;
  if (best[1].is("performance") || basis.is_any({"falling", "FALL", "RISE", "performance"}))
    throw Misfit(attempt_.lexicon.say("of_members", {words_.label(*field), words_.label(*head_->field)}),
                 Reason::not_in_data);
}

// "The best 12 month return" is that of twelve months together. Of one series it is not that of the last
// twelve.
void PlanWriter::require_no_rolling_return(const Meaning& noun) const {
  if (!noun.is("GRAIN") || is_plural(noun) || figures_.empty() || !is_series(base_)) return;
  const Field* field = words_.field_of(figures_.at(0));
  if (!figures_.at(0).is_call("total_return") &&
      (field == nullptr || field->kind != MeasureKind::period_return))
    return;
  require(has_one_subject() || is_pinned(base_.series));
  throw Refusal(Reason::not_understood, attempt_.lexicon.say("unsure"));
}

// The direction of a ranking, and which of its places are kept.
PlanWriter::Ranking PlanWriter::kept_places(const Meaning& ranking) {
  const Meaning& best = ranking[Request::best];
  const Meaning& noun = ranking[Request::noun];
  const Meaning& count =
      ranking[Request::count].given() ? ranking[Request::count] : request_.option("limit")[0];
  Ranking order{{}, best[0].is("desc"), count.given() ? std::stoul(count.value()) : 1};
  if (order.limit > 1) require_no_rolling_return(noun);
  if (ranking[Request::place].given()) order.offset = std::stoul(ranking[Request::place].value()) - 1;
  const Meaning& said = ranking[Request::figure];
  const bool names_one_mover = said.is_any({"RISE", "FALL"}) && !is_plural(said);
  const bool is_several = noun.given() ? (is_plural(noun) && lists_head_ && noun.mention != nullptr) ||
                                             (noun.is("item") && !noun[0].given())
                                       : best[1].is("top") && !head_ && !names_one_mover;
  const bool is_own_many = best[1].is_any({"top", "performance"}) || (best[1].is("size") && !said.given()) ||
                           base_.shape != TableShape::rows || !base_.default_measure.empty();
  if (!count.given() && is_several && order.offset == 0 && is_own_many && !request_.has("one_of")) {
    order.limit = usual_limit;
    attempt_.assume("default_limit", {std::to_string(usual_limit)});
  }
  return order;
}

// The most shares that were sold are not the most that are left, nor is the biggest sale.
Expr PlanWriter::as_traded(const Expr& figure, const Meaning& ranking) {
  const auto trade = std::ranges::find_if(request_.filters, is_traded_filter);
  const Field* field = words_.field_of(figure);
  if (trade == request_.filters.end() || !shows_trading(base_) || field == nullptr ||
      field->concept_name.ends_with("_change"))
    return figure;
  const Meaning& kind = (*trade)[0][0];
  const bool is_quantity = field->concept_name == "quantity";
  const bool ranks_trades = !kind.is("new") && (!ranking[Request::noun].given() || kind.is("exit") ||
                                                !request_.option("basis").given());
  if (!ranks_trades && !(is_quantity && ranking[Request::best][1].is("count"))) return figure;
  // Between snapshots, prices move a value too.
  require(is_quantity || (field->concept_name == "market_value" && (!base_.snapshots || kind.is("exit"))));
  Expr amount = unary("abs", words_.closing_less_opening(figure, false));
  words_.names.emplace_back(amount, is_quantity ? "shares_traded" : "value_traded");
  return amount;
}

void PlanWriter::read_ranking() {
  if (request_.rankings.empty()) return read_place();
  const Meaning& ranking = request_.rankings.at(0);
  const Meaning& best = ranking[Request::best];
  const Meaning& noun = ranking[Request::noun];
  words_.describe(noun.given() ? noun : request_.head);
  words_.tested = head_;
  Ranking order = kept_places(ranking);
  if (best[1].is("time")) return rank_by_time(ranking, order);

  const Meaning basis = ranking_basis(ranking);
  // The "longest maturity" is the latest.
  if (best[1].is("value") && !basis.given() && figures_.empty() && head_ && head_is(Unit::Kind::key) &&
      head_->field->is_temporal() && head_->field->name != base_.time)
    return rank_by_time(ranking, order);
  Expr by = weighed_for(ranking_figure(basis, best[1].name), head_);
  totals_ = totals_ || (basis.is("apply") && basis[0].is("sum"));
  if (take("average")) by = unary("avg", by);
  by = as_traded(by, ranking);
  // The highest NAV "ever", or in 2020, is not the highest of the latest.
  const bool spans_days = best[1].is("value") && words_.times && !words_.times->is_one_day() &&
                          std::ranges::none_of(request_.filters, [](const Meaning& filter) {
                            return filter.find("end_of") != nullptr;
                          });
  if (const Field* level = words_.field_of(by); level != nullptr && level->kind == MeasureKind::level &&
                                                is_series(base_) && (request_.has("ever") || spans_days) &&
                                                head_is(Unit::Kind::key))
    by = unary(order.descending ? "max" : "min", by);
  // The smallest loss is not the highest gain.
  const auto is_move = [](const Meaning& filter) { return filter[0].is("move"); };
  require(!basis.is("falling") || order.descending || best[1].is("performance") ||
          std::ranges::any_of(request_.filters, is_move));
  order.descending = order.descending != ranks_reversed(best[1].name, basis, by);
  if (by != Expr{} && !contains(figures_, by)) figures_.push_back(by);
  if (is_count(by) && !head_groups_rows() && labels_.empty()) take_numbers_for_labels(true);
  if (!best[1].is("performance")) by = words_.magnitude(by, !basis.is("MEASURE") || best[1].is("size"));
  order.by = by;
  ranking_ = order;
  choose_ranked();
  require_rankable(by);
  require_own_performance(best, basis);
}

Unit PlanWriter::usually_ranked(const Meaning& ranking) {
  const bool by_performance = ranking[Request::best][1].is("performance");
  if (is_series(base_)) {
    const Meaning& basis = request_.option("basis")[0];
    const bool is_bare_top = ranking[Request::best][1].is("top") && !basis.given() &&
                             request_.outputs.empty() && !ranking[Request::figure].given();
    // A day has no volatility, drawdown or Sharpe ratio.
    const auto is_of_many_days = [](const Meaning& figure) {
      return figure.is("call") && !figure[0].is("total_return");
    };
    const bool is_of_risk =
        is_of_many_days(ranking[Request::best][2]) || is_of_many_days(ranking[Request::figure]);
    const bool of_performers =
        (by_performance || is_bare_top || is_of_risk || basis.is_any({"call", "loss", "apply"})) &&
        request_.ask != "when" && !has_one_subject();
    const bool of_names =
        (request_.ask == "which" || of_performers) && !base_.series.empty() && !is_pinned(base_.series);
    const auto has_loss = [](const Meaning& any) { return any.find("loss") != nullptr; };
    require(of_names || (!has_loss(ranking) && std::ranges::none_of(request_.outputs, has_loss)));
    return of_names ? Unit{Unit::Kind::key, &base_, base_.field(base_.series), Expr::name(base_.series)}
                    : words_.day();
  }
  // Funds have a P&L, and the securities in an account their gains.
  const bool lists_gains = base_.field_of_concept("gain") != nullptr;
  if (by_performance && !lists_gains && base_.shape != TableShape::ledger && !base_.subject.empty() &&
      !is_pinned(base_.subject) && !has_one_subject())
    return words_.unit({"subject"});
  // Rows that have no name but their subject's and their date are not what "the top 3 by sales" are.
  if (base_.shape == TableShape::rows && base_.item.empty() && !base_.time.empty() &&
      request_.option("basis").given() && !is_pinned(base_.subject) && !has_one_subject())
    return words_.unit({"subject"});
  const bool is_of_holdings = is_held(base_) && (lists_gains || has_one_subject() || !splits_.empty()) &&
                              (ranking[Request::count].given() || by_performance);
  if (request_.filters.empty() && !ranking[Request::figure].given() && !request_.option("basis").given() &&
      !is_of_holdings)
    ask_for(attempt_.lexicon.say("which_context"), {});
  return {Unit::Kind::rows, &base_};
}

// With no noun, a ranking is of the split, of the names that are compared, of days, or of the rows.
void PlanWriter::choose_ranked() {
  if (head_ || !labels_.empty()) {
    lists_head_ = lists_head_ || labels_.empty();
    const bool is_hourly = request_.ask == "when" && words_.times && words_.times->is_one_day() && head_ &&
                           head_->kind == Unit::Kind::time && head_->field->type != FieldType::date;
    if (is_hourly) head_->expr.text = "hour";
    return;
  }
  const auto side = std::ranges::find_if(
      words_.sides, [&](const Sides& sides) { return sides.key && !contains(splits_, *sides.key); });
  const bool within_splits =
      request_.splits.size() == 1 && request_.splits.at(0)[1].is("each") && !request_.has("same");
  if (side != words_.sides.end()) {
    labels_.push_back(side->key.value_or(Expr{}));
    words_.sides.erase(side);
  } else if (words_.times && words_.times->listed.size() > 1 && words_.times->listed.at(0).is_single() &&
             !words_.used_percent) {
    labels_.push_back(
        unary(std::string(grain_name(words_.times->listed.at(0).from.value_or(CalendarUnit{}).grain)),
              words_.times->column));
  } else if (!splits_.empty() && !within_splits &&
             (request_.splits.empty() || !request_.splits.at(0)[0].is("holding"))) {
    labels_ = std::exchange(splits_, {});
  } else {
    list(usually_ranked(request_.rankings.at(0)));
  }
}

// "Where does Alder rank?": the name picks its row only after all have been ranked.
void PlanWriter::read_place() {
  if (!request_.has("rank")) return;
  if (figures_.empty() && !request_.option("basis").given() && request_.sorts.empty())
    figures_.push_back(base_.default_measure.empty() ? words_.size_figure() : words_.performance_figure());
  if (head_ || !labels_.empty() || !splits_.empty() || !words_.sides.empty()) {
    require(!head_ || lists_head_ || !labels_.empty() || !splits_.empty() ||
            (is_plural(request_.head) && (figures_.empty() || !is_count(figures_.at(0)))));
    if (!request_.option("basis").given() && request_.sorts.empty()) sorts_.push_back({figures_.at(0), true});
    return;
  }
  // Other filters say among whom.
  const auto names_it = [&](const Expr& test) {
    return test.is_call("=") &&
           (step_.where.size() == 1 || words_.stands_for(test.args.at(0), base_.subject) ||
            contains(base_.item, test.args.at(0).text));
  };
  require(std::ranges::count_if(step_.where, names_it) == 1);
  std::ranges::stable_partition(step_.where, names_it);
  if (figures_.empty()) figures_.push_back(words_.figure(request_.option("basis")[0]));
  const Expr key = step_.where.at(0).args.at(0);
  tests_.push_back({step_.where.at(0), {Unit::Kind::key, &base_, words_.field_of(key), key}});
  step_.where.erase(step_.where.begin());
  splits_ = {key};
  words_.names.emplace_back(unary("rank", figures_.at(0)), "rank");
  figures_.insert(figures_.begin(), unary("rank", figures_.at(0)));
}

}  // namespace fundqa::parse
