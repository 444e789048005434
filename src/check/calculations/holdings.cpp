// Figures of holdings. Their definitions may use, for each row:
//   whole                    the total of its subject on its date
//   item_total, place        the total of its item within the group, and that item's place from the largest
//   total_so_far             the total of the items up to that place; group_total: of them all
// and for the group:
//   total                    what its shares are shares of
//   distance, both_weights   between two sets of weights: the sum of their gaps item by item, and their sum
//   gain                     the opening quantities times the changes of their prices
#include <algorithm>

#include "base/text.h"
#include "check/calculations/calculations.h"
#include "check/time_rules.h"
#include "check/typing.h"

namespace fundqa {
namespace {

// Null where the rows that it adds up are in several currencies.
Term total_over(const Term& value, const Frame& frame, const Group& group) {
  Term total = row_window("sum", {value}, frame);
  if (value.currency_field == nullptr) return total;
  const Term currency = group.on_row(Expr::name(value.currency_field->name));
  const Term mixed =
      call_on("<", {row_window("min", {currency}, frame), row_window("max", {currency}, frame)});
  return Term::of(Term::Scalar{}, "if", total, {call_on("not", {mixed}), total});
}

bool is_stored_weight(const Term& value) { return value.measure == MeasureKind::weight; }

Term all_of_weights(const Term& weight) { return Term::integer(weight.fraction ? 1 : 100); }

class Holdings {
 public:
  Holdings(const std::vector<Term>& args, const Group& group)
      : group_(group),
        dataset_(*group.scope.dataset()),
        value_(args[0]),
        formula_(group.filter,
                 dataset_.snapshots || value_.balance ? Term::Dates::one : Term::Dates::by_rule) {
    formula_.name_arguments(args);
  }

  Formula& formula() { return formula_; }

  void define_whole() {
    formula_.set("whole", is_stored_weight(value_) ? all_of_weights(value_) : whole("subject_total", {}));
  }

  void define_items() {
    const Frame group_rows{{mark(Mark::in_group)}, group_.keys};
    const Term& item_total = formula_.set("item_total", of_item("item_total", value_));
    Frame ranking = group_rows;
    ranking.along = together(reversed({item_total}), items());
    Term so_far = row_window("sum", {value_}, ranking);
    so_far.as<Term::RowWindow>().with_peers = true;
    formula_.set("total_so_far", row_value("total_so_far", so_far));
    ranking.filter.clear();
    formula_.set("place", row_value("place", row_window("dense_rank", {}, ranking)));

    // Stored weights are taken as they stand, though they may not come to quite all.
    const auto is_whole = [&](const Term& term) { return is_about_whole(term) || is_boundary_mark(term); };
    if (is_stored_weight(value_) && std::ranges::all_of(together(group_.keys, group_.conditions), is_whole)) {
      formula_.set("group_total", formula_.set("total", all_of_weights(value_)));
      return;
    }
    formula_.set("group_total", row_value("group_total", total_over(value_, group_rows, group_)));
    formula_.define("total", value_.currency_field == nullptr ? "sum(a)" : "max(group_total)");
  }

  // With `as_stored`, a file's own weights are not scaled up to a whole.
  void define_distance(const Term& one, const Term& other, bool as_stored = false) {
    formula_.limit_to(call_on("or", {one, other}));
    formula_.set("is_one", one);
    formula_.set("is_other", other);
    formula_.set("one_whole", as_stored ? all_of_weights(value_) : whole("first_total", {one}));
    formula_.set("other_whole", as_stored ? all_of_weights(value_) : whole("second_total", {other}));
    formula_.define("one", "if(is_one, a, 0) / one_whole");
    formula_.define("other", "if(is_other, a, 0) / other_whole");
    const Term& gap = formula_.set("gap", row_value("weight_gap", formula_("other - one")));
    formula_.set("item_gap", of_item("item_gap", gap));
    formula_.define("distance", "sum(gap * sign(item_gap))");
    formula_.define("both_weights", "sum(one + other)");
  }

  // A total is null unless every holding in it has a closing price.
  void define_gain(const Term& price) {
    const auto is_period = [](const Term& condition) { return condition.is_scalar("during"); };
    if (std::ranges::any_of(group_.filter, is_period))
      reject("the period of a gain or a contribution belongs in `where`, not in filter()");
    formula_.limit_to(mark(Mark::at_opening));
    formula_.set("closing_price", closing_price(price));
    value_ = formula_("a * b");
    formula_.define("gain", "if(count(a * b) = count(a * b * closing_price), sum(a * (closing_price - b)))");
  }

  void require_snapshots() const {
    if (!dataset_.snapshots)
      throw Refusal(Reason::not_in_data, group_.scope.book().say("refused.no_snapshots", {dataset_.name}));
  }

 private:
  [[nodiscard]] bool is_about_whole(const Term& term) const {
    return group_.scope.things().is_about(term, {dataset_.subject, dataset_.time});
  }

  Term whole(const std::string& name, const std::vector<Term>& further) {
    Frame frame{together({mark(Mark::in_whole)}, further), group_.keys};
    // Where each row is one subject, its share is of them all.
    std::erase_if(frame.apart, [&](const Term& key) {
      return dataset_.lists_things() ? !key.plays(&Dataset::time) : !is_about_whole(key);
    });
    group_.needs.whole_subject = true;
    return row_value(name, total_over(value_, frame, group_));
  }

  [[nodiscard]] std::vector<Term> items() const {
    std::vector<Term> values = group_.values_of(dataset_.item.empty() ? std::vector{dataset_.row_id}
                                                                      : priced_things(dataset_, false));
    if (values.empty()) reject("the definition of " + dataset_.name + " has no `item` to say what is held");
    return values;
  }

  [[nodiscard]] Term of_item(const std::string& name, const Term& value) const {
    return row_value(name,
                     row_window("sum", {value}, {{mark(Mark::in_group)}, together(group_.keys, items())}));
  }

  // From the table of prices if there is one; else from whoever holds the item on that date.
  Term closing_price(const Term& price) {
    const std::vector<Join>& joins = group_.scope.joins();
    const auto has_the_price = [&](const Join& join) {
      return join.condition.is_scalar("and") && !price.any([&](const Term& part) {
        return part.is<Term::Column>() && part.table() != join.alias;
      });
    };
    const auto related = std::ranges::find_if(joins, has_the_price);
    const bool is_related = related != joins.end();
    Query prices;
    prices.grouped = true;
    std::vector<Term> here;
    std::vector<Term> there;
    if (!is_related) {
      here = items();
      there = together(here, {group_.time()});
      prices.dataset = &dataset_;
      prices.joins = joins;
    } else {
      const std::vector<Term>& same = related->condition.args;
      here = {same[0].args[1]};
      there = {same[0].args[0], same[1].args[0]};
      prices.dataset = related->dataset;
    }
    for (const Term& value : there) {
      prices.keys.push_back(Term::of(Term::Key{}, key_value_name(prices.keys.size()), value, {value}));
      prices.columns.push_back({prices.keys.back().text, prices.keys.back(), true});
    }
    prices.columns.push_back({"price", call_on("max", {price})});
    if (is_related) drop_qualifiers(prices);
    here.push_back(mark(Mark::closing_date));
    return join_prices(prices, here);
  }

  static void drop_qualifiers(Query& query) {
    const auto drop = [](Term& part) {
      if (part.is<Term::Column>()) part.node = Term::Column{};
      return false;
    };
    for (Term& key : query.keys) key.rewrite(drop);
    for (QueryColumn& column : query.columns) column.term.rewrite(drop);
  }

  Term join_prices(const Query& prices, const std::vector<Term>& here) {
    Scope& scope = group_.scope;
    const auto is_the_same = [&](const Query& helper) {
      return !helper.columns.empty() && helper.columns.back().term == prices.columns.back().term;
    };
    const auto number = std::ranges::find_if(scope.helpers(), is_the_same) - scope.helpers().begin();
    const std::string name =
        scope.add_helper(number == 0 ? "prices" : "prices_" + std::to_string(number + 1), prices);
    JoinedStep join{StepJoin::Kind::left, name, name};
    for (std::size_t at = 0; at < here.size(); ++at)
      join.on.push_back(Term::test("=", {here[at], column_term(prices.columns[at], name)}));
    if (scope.step_join(name) == nullptr) scope.step_joins().push_back(join);
    return column_term(prices.columns.back(), name);
  }

  const Group& group_;
  const Dataset& dataset_;
  Term value_;
  Formula formula_;
};

void require_table(std::string_view function, const Term& value, const Group& group) {
  const Dataset* dataset = group.scope.dataset();
  if (dataset == nullptr)
    reject(std::string(function) + "() needs a dataset in `from`; on a step, use share()");
  const bool is_running = value.balance && dataset->shape == TableShape::ledger;
  if (value.measure == MeasureKind::level || value.measure == MeasureKind::period_return ||
      value.measure == MeasureKind::ratio || is_running)
    reject(std::string(function) + "() needs an amount that adds up, which " + value.text + " is not");
}

}  // namespace

Term holdings_figure(const Function& function, const std::vector<Term>& args, const Group& group) {
  require_table(function.name, args[0], group);
  const auto uses = [&](const std::string& name) { return uses_name(function.definition, name); };
  Holdings holdings(args, group);
  if (function.has(Trait::two_subjects)) {
    const std::string& subject = group.scope.dataset()->subject;
    if (subject.empty())
      throw Refusal(Reason::not_in_data, group.scope.book().say("refused.no_benchmark", {args[2].text}));
    holdings.define_distance(group.is_named(subject, args[1]), group.is_named(subject, args[2]),
                             is_stored_weight(args[0]));
  } else if (uses("distance")) {
    holdings.require_snapshots();
    holdings.define_distance(mark(Mark::at_opening), mark(Mark::at_closing));
  } else if (uses("gain")) {
    holdings.require_snapshots();
    holdings.define_gain(args[1]);
  } else if (!uses("whole")) {
    holdings.define_items();
  }
  if (uses("whole")) holdings.define_whole();
  Term figure = holdings.formula()(function.definition);
  if (function.name == "weight") {
    figure.measure = MeasureKind::weight;
    figure.balance = group.scope.dataset()->snapshots;
  }
  return figure;
}

Term weight_of_row(const Term& value, const Group& group) {
  require_table("weight", value, group);
  const Dataset& dataset = *group.scope.dataset();
  Formula formula({}, Term::Dates::by_rule);
  formula.set("a", value);
  Frame frame;
  if (!dataset.lists_things()) frame.apart = group.values_of({dataset.subject});
  if (dataset.snapshots) frame.apart.push_back(group.time());
  group.needs.whole_subject = true;
  formula.set("whole", is_stored_weight(value) ? all_of_weights(value)
                                               : row_value("subject_total", total_over(value, frame, group)));
  Term weight = formula("100 * a / whole");
  weight.unit = "%";
  weight.balance = dataset.snapshots;
  return weight;
}

}  // namespace fundqa
