// Counts, totals, averages and extremes.
#include "base/text.h"
#include "catalog/functions.h"
#include "catalog/inference/naming.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {
namespace {

bool is_of_fall(const Meaning& statistic) {
  return statistic[1].find([](const Meaning& part) { return part.is_any({"falling", "FALL"}); }) != nullptr;
}

// The biggest fall is the lowest change.
std::string function_of(const Meaning& statistic) {
  return is_of_fall(statistic) && statistic[0].is("max") ? "min" : statistic[0].name;
}

}  // namespace

Expr Translator::counted(const Meaning& meaning) {
  // "How many fees" is not how much they came to.
  const Column units = column(meaning[0]);
  require(units.field->currency.empty() &&
          (units.field->type == FieldType::integer || units.field->wording.label.starts_with("number ") ||
           (!adds_up(*units.field) && !is_series(base()) && !(is_held(base()) && units.field->unit == "%")) ||
           (base().shape == TableShape::rows && has_reader_word("score", *units.field)) ||
           contains(std::array{"quantity", "volume", "position", "contracts", "clicks", "impressions",
                               "conversions"},
                    units.field->concept_name)));
  // A column "round" numbers the rounds; one called "rounds" counts them.
  const WordList name = words_of(units.field->wording.label);
  require(!units.field->concept_name.empty() || name.size() > 1 || !meaning[0].mention->plural ||
          !contains(attempt().lexicon.singulars(fold(meaning[0].mention->text)), name.at(0)));
  return units.expr;
}

// A column of text such as "1,204" or "12 (2019)" holds amounts, which to count would be absurd.
bool Translator::holds_amounts(const Unit& unit) const {
  if (unit.field->type != FieldType::text || unit.field->role == Role::identifier ||
      (!unit.dataset->loaded && !unit.dataset->relationships.empty()))
    return false;
  constexpr std::size_t sample = 9;
  const WordList values = attempt().catalog.first_values(*unit.dataset, *unit.field, sample);
  const auto is_amount = [](const std::string& value) {
    return 2 * std::ranges::count_if(value, [](char c) { return c >= '0' && c <= '9'; }) >= std::ssize(value);
  };
  return 2 * std::ranges::count_if(values, is_amount) > std::ssize(values);
}

Expr Translator::count_of_values(const Meaning& noun, const Unit& counted) {
  // "Number of floors" is no count of the numbers there are.
  require(counted.field->role != Role::measure || noun.is("distinct"));
  require(noun.is("distinct") || !counted.field->concept_name.empty() || !holds_amounts(counted));
  // Nor is "the number of channels" one of the entries in a column so called.
  require(!noun.mention || noun.is("distinct") || !counted.field->wording.label.starts_with("number of "));
  require(!noun.mention || noun.mention->cost < 5 || !counted.field->is_numeric());
  if (counted.dataset == &base() && counted.field->name == base().row_id) return Expr::call("count");
  // An issuer is one, however many securities it has.
  const bool of_issuers = noun.find([](const Meaning& part) {
    return part.mention && fold(part.mention->text) == "issuers";
  }) != nullptr;
  const std::string id = of_issuers ? "" : counted.field->counted_by;
  return unary("count_distinct", id.empty() ? counted.expr : column(*counted.dataset, id).expr);
}

Expr Translator::count_of(const Meaning& noun) {
  if (!noun.given()) return Expr::call("count");
  if (noun.is("with")) return binary("filter", count_of(noun[0]), filter(noun[1]));
  const Unit counted = unit(noun);
  if (counted.kind == Unit::Kind::time) {
    per = counted;
    return Expr::call("count");
  }
  if (counted.kind == Unit::Kind::key) return count_of_values(noun, counted);
  if (counted.dataset != &base()) return unary("count_distinct", identity_of(*counted.dataset));
  require(!noun.is("distinct") || !noun[0].is("things") || base().lists_things());
  if (splits_positions(base()) && !counted.single && !noun.is("distinct"))
    return unary("count_distinct", concept_column("cusip").expr);
  // A stock that several funds hold is one stock.
  const bool is_once_each =
      noun.is("distinct") || (is_held(base()) && !base().subject.empty() && noun.mention &&
                              is_reader_word("no cash", singular(fold(noun.mention->text))));
  if (!is_once_each || base().item.empty() || base().lists_things()) return Expr::call("count");
  // "Different orders" are not different securities.
  require(base().shape != TableShape::ledger || !noun[0].is("ROWS"));
  const Field* item = base().field(base().item[0]);
  const bool has_code = base().item.size() == 2 && is_held(base());
  return unary("count_distinct", Expr::name(!item->counted_by.empty() ? item->counted_by
                                            : has_code                ? base().item[1]
                                                                      : item->name));
}

bool is_plain_statistic(const Expr& figure) {
  return figure.args.size() == 1 && contains(std::array{"sum", "avg", "median", "min", "max"}, figure.text);
}

Expr Translator::total_of(const Expr& figure) const {
  const Field* field = field_of(figure);
  if (field == nullptr || (rolls_up(*field) && field->kind != MeasureKind::level)) return figure;
  const bool is_known = base().shape != TableShape::rows || !field->concept_name.empty();
  if (is_known && field->kind != MeasureKind::unknown && field->kind != MeasureKind::flow)
    throw Misfit(attempt().lexicon.say("no_total", {label(*field)}), Reason::not_in_data);
  return unary("sum", figure);
}

// "The total losses" are not offset by gains.
Expr Translator::total_said(const Meaning& words, const Expr& figure) const {
  const bool is_of_losses =
      words.is("FALL") && is_plural(words) && (is_held(base()) || base().shape == TableShape::ledger);
  return is_of_losses ? binary("filter", total_of(figure), binary("<", figure, Expr::number("0")))
                      : total_of(figure);
}

// The average cost per click is all the cost over all the clicks.
bool Translator::is_rate(const Expr& figure) const {
  const auto is_flow = [&](const Expr& side) {
    return field_of(side) != nullptr && adds_up(*field_of(side));
  };
  return figure.is_call("/") && std::ranges::all_of(figure.args, is_flow) && !base().lists_things();
}

void Translator::choose_what_is_averaged(const Meaning& meaning, bool is_extreme) {
  // The average of a total is over the dates.
  const bool is_of_whole = meaning[1].mention
                               ? is_reader_word("whole", words_of(meaning[1].mention->text).at(0))
                               : meaning[1].is("apply") && meaning[1][0].is("sum");
  if (base().snapshots && is_of_whole) {
    per = day();
  } else if (splits_positions(base()) && !is_extreme) {
    const Column code = concept_column("cusip");
    per = Unit{Unit::Kind::key, &base(), code.field, code.expr};
  }
}

Expr Translator::statistic(const Meaning& meaning) {
  const std::string function = function_of(meaning);
  Expr of = meaning[1].given() ? figure(meaning[1]) : usual_figure();
  if (of.is_call("filter")) {
    const Expr test = of.args.at(1);
    return binary("filter", function == "sum" ? of.args.at(0) : unary(function, of.args.at(0)), test);
  }
  const Field* field = field_of(of);
  const bool is_extreme = function == "max" || function == "min";
  if (field != nullptr) require(field->is_numeric() || (is_extreme && field->is_temporal()));
  if (function == "sum") return total_said(meaning[1], of);
  require_statistic_fits(meaning, function, field);
  if (field != nullptr && adds_up(*field) && !per) choose_what_is_averaged(meaning, is_extreme);
  // A statement may fill the side that a row is not on with zero, and what is no trade has no traded value.
  if (field != nullptr && function != "max" && !per &&
      contains(std::array{"debit", "credit", "traded_value", "sale_proceeds"}, field->concept_name))
    return binary("filter", unary(function, function == "min" ? unary("abs", of) : of),
                  binary("<>", of, Expr::number("0")));
  if (field == nullptr) {
    // "The largest drawdown" is the deepest, and is one figure already. So is a Sharpe ratio.
    require(per || !contains(std::array{"sharpe", "sortino"}, of.text));
    require(!meaning[1].is("loss") && !(meaning[1].is("per") && meaning[1][0].is("loss")));
    return function == "avg" && is_rate(of) ? of : unary(function, of);
  }
  if (function == "avg" && !field->weighted_by.empty())
    return binary("weighted_avg", of, Expr::name(field->weighted_by, of.qualifier));
  return is_extreme && meaning[0].is(function) ? extreme(meaning, of) : unary(function, of);
}

void Translator::require_statistic_fits(const Meaning& meaning, const std::string& function,
                                        const Field* field) {
  // The smallest or the average fall would be of the changes that are below zero, and not of all.
  require(!meaning[0].is("min") || !is_of_fall(meaning));
  require(!meaning[0].is("avg") || meaning[1].find("FALL") == nullptr);
  require(!meaning[1].is("apply") || !meaning[1][1].is("per") || !meaning[1][0].is("sum"));
  // Buys and sells would cancel in the average of their cash.
  require(function != "avg" || !meaning[1].is("size") || field == nullptr ||
          field->concept_name != "amount" || base().item.empty() || !kinds.empty() ||
          !base().default_measure.empty());
  // "The average December return" is of every December, and one month has no average.
  require(!is_series(base()) || !times || times->listed.size() != 1 || !times->listed.at(0).is_single() ||
          times->listed.at(0).from.value_or(CalendarUnit{}).grain != Grain::month ||
          days_between_rows(time()) < shortest_month);
}

// The highest price of a bar is its high, unless the close is named.
Expr Translator::extreme(const Meaning& meaning, Expr of) {
  const bool is_highest = meaning[0].is("max");
  const Field* edge = base().field_of_concept(is_highest ? "high" : "low");
  const Meaning* named = meaning[1].find("MEASURE");
  const bool names_close = named != nullptr && fold(named->mention->text).find("clos") != std::string::npos;
  if (edge != nullptr && field_of(of)->concept_name == "price" && !names_close) of = Expr::name(edge->name);
  if (field_of(of)->rollup == (is_highest ? Rollup::max : Rollup::min) && !per) return of;
  return unary(meaning[0].name, magnitude(of, !meaning[1].given()));
}

}  // namespace fundqa::parse
