// Figures of a ledger. First in, first out, the nth unit bought is matched with the nth unit sold, whichever
// came first. The definitions may use, for each row:
//   size, cash                its units, and its money: negative for a purchase
//   matched, matched_before   how many of those units are matched by the close of the period, and by its
//   opening
#include <algorithm>

#include "base/text.h"
#include "check/calculations/calculations.h"
#include "check/time_rules.h"
#include "check/typing.h"

namespace fundqa {
namespace {

// How many units of each row are matched among the rows of the frame.
Term matched_units(Formula& formula, const Frame& frame, const std::string& name) {
  formula.set("bought", row_window("sum", {formula("greatest(a, 0)")}, frame));
  formula.set("sold", row_window("sum", {formula("greatest(-a, 0)")}, frame));
  formula.set("closed", row_value(name, formula("coalesce(least(bought, sold), 0)")));
  return formula("greatest(0, least(size, closed - earlier))");
}

// Whether the group's rows all belong to one subject.
bool has_one_owner(const Group& group) {
  const std::string& subject = group.scope.dataset()->subject;
  const Things things = group.scope.things();
  const auto is_named = [&](const Term& condition) {
    const Pinned pinned = pinned_by(condition);
    return pinned.values.size() == 1 && things.names(*pinned.column, subject);
  };
  return subject.empty() || std::ranges::any_of(group.conditions, is_named) ||
         std::ranges::any_of(group.keys,
                             [&](const Term& key) { return things.names(on_rows(key), subject); });
}

}  // namespace

Term lots_figure(const Function& function, const std::vector<Term>& args, const Group& group) {
  const Dataset* dataset = group.scope.dataset();
  if (dataset == nullptr || dataset->snapshots)
    throw Refusal(Reason::not_in_data, group.scope.book().say("refused.no_trades"));
  const Term time = group.time();
  Formula formula(group.filter, Term::Dates::all);
  formula.name_arguments(args);
  // Most brokers store the size of a trade, and its side apart.
  const Field* with_sign = dataset->field_of_concept("signed_quantity");
  if (with_sign != nullptr && args[0].field != nullptr && args[0].field->concept_name == "quantity")
    formula.set("a", group.on_row(Expr::name(with_sign->name)));
  if (std::ranges::none_of(group.filter, is_boundary_mark)) formula.limit_to(mark(Mark::at_closing));
  formula.limit_to(formula("abs(a) > 0"));
  formula.define("size", "abs(a)");
  formula.define("cash", "-sign(a) * abs(b)");

  std::vector<std::string> fields = priced_things(*dataset, false);
  add_once(fields, dataset->subject);
  const Frame item{{mark(Mark::in_group)}, together(group.values_of(fields), group.keys)};
  const Frame side{item.filter, together(item.apart, {formula("sign(a)")}), in_time_order(time, group.scope)};
  formula.set("so_far", row_window("sum", {formula.at("size")}, side));
  formula.set("earlier", row_value("units_earlier", formula("so_far - size")));
  formula.set("matched", row_value("units_matched", matched_units(formula, item, "units_closed")));
  // Units that came with no amount, as in a split or a transfer, have no known cost. That bears on no gain
  // while none of that security is sold.
  const bool is_gain = uses_name(function.definition, "matched_before");
  formula.define("is_known", is_gain ? "max(if(b is null and closed > 0, 1, 0)) = 0" : "count(b) = count()");
  if (is_gain) {
    const Frame before{together(item.filter, {mark(Mark::at_opening)}), item.apart};
    formula.set("matched_before",
                row_value("units_matched_before", matched_units(formula, before, "units_closed_before")));
  }
  formula.set("figure", formula(function.definition));
  return formula("if(is_known, rounded(figure, 10))");
}

Term last_balance(const Term& balance, const Group& group) {
  const Dataset& dataset = *group.scope.dataset();
  const Term time = group.time();
  Formula formula(group.filter, Term::Dates::all);
  formula.set("balance", balance);
  formula.set("time", time);
  formula.limit_to(Term::is_given(balance));
  // An owner with no rows in a period still has its balance from before.
  const bool carries_over = !group.has_time_key() || !has_one_owner(group);
  if (carries_over && std::ranges::none_of(group.filter, is_boundary_mark))
    formula.limit_to(mark(Mark::at_closing));

  const bool is_running = dataset.shape == TableShape::ledger;
  std::vector<std::string> owners = is_running ? std::vector<std::string>{} : dataset.item;
  owners.push_back(dataset.subject);
  Frame frame{{mark(Mark::in_group)}, together(group.values_of(owners), group.keys)};
  if (is_running) {
    frame.along = reversed(in_time_order(time, group.scope));
    formula.set("place", row_value("place_from_last", row_window("count", {balance}, frame)));
  } else {
    formula.set("last_time", row_value("last_date", row_window("max", {time}, frame)));
  }
  group.tell("as_of", formula(time.has_clock() ? "day(max(time))" : "max(time)"));
  formula.limit_to(formula(is_running ? "place = 1" : "time = last_time"));
  return formula("sum(balance)");
}

}  // namespace fundqa
