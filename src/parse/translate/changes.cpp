// Changes over time, and differences between two sides.
#include "base/text.h"
#include "catalog/functions.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {
namespace {

bool is_state(const Field* field) {
  return field != nullptr && (field->kind == MeasureKind::stock || field->kind == MeasureKind::level ||
                              field->kind == MeasureKind::weight);
}

// The column in which a list of one date says how a figure has changed; or null.
const Field* stated_change(const Dataset& dataset, const Field* figure) {
  if (figure == nullptr || dataset.shape != TableShape::one_snapshot) return nullptr;
  if (figure->concept_name == "quantity") return dataset.field_of_concept("quantity_change");
  return figure->concept_name == "market_value" ? dataset.field_of_concept("value_change") : nullptr;
}

}  // namespace

Expr Translator::figure_of_sides(const Meaning& said, bool is_ratio) {
  if (said.given() && !said.is("either")) return figure(said);
  if (holds_yields() || (is_series(base()) && times && times->is_one_day())) return level_figure();
  return is_ratio || (said.is("either") && !is_series(base())) ? size_figure() : performance_figure();
}

// "The difference between Alder and Juniper", "the long/short ratio"
Expr Translator::between_sides(const Meaning& meaning) {
  const bool is_ratio = meaning[0].is("/");
  const bool of_times = sides.empty() && times && (times->ends || times->listed.size() == 2);
  if (of_times && !is_ratio && !meaning[2].is("in_order"))
    return change({"change", {meaning[1], {"amount"}}});
  if (times && of_times && !times->ends) {
    sides.push_back({{times->test(times->listed.at(0)), times->test(times->listed.at(1))}});
    times->apart = false;
  }
  require(sides.size() == 1 && sides.at(0).tests.size() == 2);
  const Expr of = figure_of_sides(meaning[1], is_ratio);
  const Field* field = field_of(of);
  require(!of_times || (field != nullptr && field->kind == MeasureKind::flow));
  std::vector<Expr> each;
  for (const Expr& test : sides.at(0).tests) {
    each.push_back(binary("filter", field != nullptr && !rolls_up(*field) ? unary("max", of) : of, test));
    if ((is_ratio && field != nullptr && field->negative_when == test) || is_paid_out(of))
      each.back() = unary("abs", each.back());
  }
  sides.clear();
  return called(Expr::call(meaning[0].name, each), is_ratio ? "ratio" : "difference");
}

Expr Translator::change(const Meaning& meaning) {
  const bool percent = meaning[1].is("percent") || in_percent;
  used_percent = true;
  // The prices of different names grow by their returns, and not by points.
  if (meaning[1].is("growth") && is_series(base())) return performance_figure();
  if (!meaning[0].given() && has_bars(base())) return Expr::name(base().default_measure);
  const Expr of = meaning[0].given() ? figure(meaning[0]) : usual_figure();
  if (compared_years) return change_of_years(of, percent);
  // The volatility of a period is not one that stands at its end.
  require(!is_series(base()) || !calls(of, Family::series) || of.is_call("total_return"));
  // The quantities of a ledger are the changes of its positions.
  if (base().shape == TableShape::ledger && field_of(of) != nullptr &&
      field_of(of)->concept_name.ends_with("quantity") && !percent) {
    const Field* signed_quantity = base().field_of_concept("signed_quantity");
    return signed_quantity != nullptr ? Expr::name(signed_quantity->name) : of;
  }
  const bool is_flow = field_of(of) != nullptr && field_of(of)->kind == MeasureKind::flow;
  const bool holds_state =
      !is_flow && reaches(of, [&](const Expr& part) { return is_state(field_of(part)); });
  return holds_state || (base().snapshots && of.is_call("count")) ? change_of_state(of, percent)
                                                                  : change_of_flow(of, percent);
}

// From A to B is from the close of A, so the period starts after it.
Expr Translator::change_of_state(const Expr& figure, bool percent) {
  const Date now = attempt().catalog.now(base());
  if (times && !times->ends && times->listed.size() == 2) {
    std::ranges::sort(times->listed, {}, [&](const Period& period) { return period.dates(now).first; });
    times->ends = {times->listed.at(0), times->listed.at(1)};
  }
  if (times && times->ends && times->ends->first.to) {
    const Period first = times->ends->first;
    times->listed = {
        {first.shifted(first.to.value_or(CalendarUnit{}).grain, 1, now).to, times->ends->second.to}};
    times->ends.reset();
    times->apart = false;
  }
  if (times && std::exchange(times->is_start, false)) times->listed.at(0).to.reset();
  if (times && times->listed.size() == 1 && !times->listed.at(0).to && !times->starts_after) {
    const Grain grain = times->listed.at(0).from.value_or(CalendarUnit{}).grain;
    if (base().snapshots || grain == Grain::day)
      times->listed.at(0) = times->listed.at(0).shifted(grain, 1, now);
    times->starts_after = true;
  }
  // With no period, the change in a fund's assets or shares is that over all its history.
  if (const Field* held = field_of(figure); !times && compared_grain.empty() && split_grain.empty() &&
                                            is_series(base()) && held != nullptr &&
                                            held->kind == MeasureKind::stock) {
    const Date first = attempt().catalog.date_range(base(), *time().field).first.value_or(now);
    times = {{{Period::of(Grain::day, first + std::chrono::days(1)).from, std::nullopt}}, {}, time().expr};
  }
  if (!times && compared_grain == "year") times = {{trailing(1, Grain::year, time())}, {}, time().expr};
  const Field* field = field_of(figure);
  if (percent && field != nullptr && field->kind == MeasureKind::level) return unary("total_return", figure);
  return closing_less_opening(figure, percent);
}

Expr Translator::closing_less_opening(const Expr& figure, bool percent) {
  Expr before = unary("opening", figure);
  Expr difference = binary("-", unary("closing", figure), before);
  if (const Field* stated = stated_change(base(), field_of(figure)); stated != nullptr && !times) {
    difference = Expr::name(stated->name);
    if (!percent) return difference;
    before = binary("-", figure, difference);
  }
  return percent ? called(percent_of(difference, unary("abs", before)), "growth")
                 : called(difference, "change");
}

Expr Translator::change_of_years(const Expr& figure, bool percent) {
  const Field* field = field_of(figure);
  require(figure.is_call("count") ||
          (field != nullptr && rolls_up(*field) && !(percent && field->unit == "%")));
  const auto [earlier, later] = compared_years.value_or(std::pair<Expr, Expr>{});
  const Expr before = binary("filter", figure, earlier);
  const Expr difference = binary("-", binary("filter", figure, later), before);
  return percent ? called(percent_of(difference, unary("abs", before)), "growth")
                 : called(difference, "difference");
}

Expr Translator::change_by_period(const Expr& figure, bool percent) {
  static const std::map<std::string, const char*> in_a_year = {
      {"month", "12"}, {"quarter", "4"}, {"week", "52"}, {"year", "1"}};
  require(compared_grain.empty() || compared_grain == split_grain ||
          (compared_grain == "year" && in_a_year.contains(split_grain)));
  std::vector<Expr> arguments = {figure};
  if (compared_grain == "year" && split_grain != "year")
    arguments.push_back(Expr::number(in_a_year.at(split_grain)));
  return percent ? Expr::call("growth", arguments)
                 : called(binary("-", figure, Expr::call("prev", arguments)), "change");
}

// A flow is held against that of the period before, or of the one that is named.
Expr Translator::change_of_flow(const Expr& flow, bool percent) {
  // Spending that grows is stored as a figure that falls.
  const Expr figure = is_paid_out(flow) ? unary("sum", unary("abs", flow)) : flow;
  const Date now = attempt().catalog.now(base());
  if (split_grain.empty() && !times) split_grain = compared_grain;
  if (!split_grain.empty()) return change_by_period(figure, percent);
  if (!times) throw Misfit();
  std::vector<Period>& periods = times->listed;
  if (times->ends) periods = {times->ends->first, times->ends->second};
  if (periods.size() == 1) {
    const std::optional<CalendarUnit> from = periods.at(0).from;
    if (!from || !periods.at(0).to || !(periods.at(0).is_single() || compared_grain == "year"))
      throw Misfit();
    // The change "from last month" is this month's.
    require(!times->is_start || (periods.at(0).is_relative() && from->offset == -1));
    periods.push_back(periods.at(0).shifted(parse_grain(compared_grain).value_or(from->grain),
                                            times->is_start ? 1 : -1, now));
  }
  require(periods.size() == 2);
  times->ends.reset();
  times->apart = false;
  const bool in_order = periods.at(0).dates(now).first < periods.at(1).dates(now).first;
  Expr before = binary("filter", figure, times->test(periods[in_order ? 0 : 1]));
  Expr after = binary("filter", figure, times->test(periods[in_order ? 1 : 0]));
  if (percent) return called(percent_of(binary("-", after, before), before), "growth");
  const Field* field = field_of(figure);
  if (tested && groups_rows(*tested) && field != nullptr && adds_up(*field)) {
    for (Expr* side : {&before, &after}) *side = binary("coalesce", *side, Expr::number("0"));
  }
  return called(binary("-", after, before), "difference");
}

}  // namespace fundqa::parse
