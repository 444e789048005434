// The rows and groups that a plan keeps.
#include "grammar/plan_writer.h"

namespace fundqa::grammar {
namespace {

Expr has_rows(const Expr& test) { return binary(">", rows_that(test), Expr::number("0")); }

}  // namespace

Expr PlanWriter::during(const Period& period) const {
  return binary("during", Expr::name(request_.time), Expr::string(period.text()));
}

bool PlanWriter::picks_by_rows() const {
  return std::ranges::any_of(request_.selections, [](const Selection& selection) {
    return selection.mode > Selection::Mode::without;
  });
}

void PlanWriter::apply_filters() {
  std::vector<Expr> wanted;  // rows that the things asked for must have
  const auto lacks_same_key = [&](const Selection& selection) {
    return std::ranges::any_of(request_.selections, [&](const Selection& other) {
      return other.mode == Selection::Mode::absent && other.key == selection.key;
    });
  };
  const bool has_absence =
      std::ranges::count(request_.selections, Selection::Mode::absent, &Selection::mode) > 0;
  for (const Selection& selection : request_.selections) {
    const bool bounds_all = selection.key == Expr::name(dataset_.subject) && !lacks_same_key(selection);
    if (selection.part) {
      part_.push_back(selection.test());
    } else if (selection.mode == Selection::Mode::absent) {
      having_.push_back(binary("=", rows_that(selection.test()), Expr::number("0")));
    } else if (selection.mode == Selection::Mode::alone) {
      having_.push_back(binary("=", rows_that(selection.test()), Expr::call("count")));
    } else if (selection.mode == Selection::Mode::every) {
      for (const Selection::Choice& choice : selection.choices)
        having_.push_back(has_rows(selection.test(choice)));
    } else if (has_absence && selection.mode == Selection::Mode::any && !bounds_all) {
      wanted.push_back(selection.test());
    } else if (context_.is_series() && selection.key.is_call("weekday")) {
      weekdays_.push_back(selection.test());
    } else {
      step_.where.push_back(selection.test());
    }
  }
  // Rows without a symbol are no symbol that "never paid".
  const Field* thing =
      has_absence && request_.asked.size() == 1 ? context_.field_of(request_.asked[0].expr) : nullptr;
  if (thing != nullptr && thing->priority < telling_priority && !dataset_.snapshots)
    step_.where.push_back(is_given(request_.asked[0].expr));
  if (!wanted.empty()) having_.insert(having_.begin(), has_rows(joined("and", wanted)));
  const bool only_picks =
      std::ranges::all_of(figures_, [](const Expr& figure) { return figure.is_call("count_distinct"); });
  if (picks_by_rows() && !only_picks) context_.unsure();
  std::vector<Expr> periods;
  for (const Period& period : request_.periods) periods.push_back(during(period));
  // "channels used in 2021 but not in 2023"
  const bool lacks_period = std::ranges::any_of(request_.tests, [](const Test& test) {
    return !test.on_rows && test.expr.any([](const Expr& part) { return part.is_call("during"); }) &&
           !test.part;
  });
  if (!periods.empty() && lacks_period) {
    if (!only_picks) context_.unsure();
    having_.push_back(has_rows(joined("or", periods)));
  } else if (!periods.empty()) {
    step_.where.push_back(joined("or", periods));
  }
  for (const Test& test : request_.tests) apply_test(test);
}

void PlanWriter::apply_test(const Test& test) {
  if (test.part) {
    part_.push_back(test.expr);
    part_of_groups_ = !test.on_rows;
    return;
  }
  for (const Expr& figure : test.figures) add_once(tested_, figure);
  if (!test.on_rows) {
    // Groups without any such row would be missing from "fewer than 5 bonds".
    const bool counts_down = !test.figures.empty() && is_count(test.figures[0]) &&
                             (test.expr.text.starts_with('<') || test.expr.args.back() == Expr::number("0"));
    if (counts_down && !step_.where.empty() && !context_.is_series()) context_.unsure();
    // "Channels with no spend in 2023" may or may not include those without rows then.
    if (test.expr.is_call("=") && test.expr.args[0].is_call("coalesce") && !request_.periods.empty())
      context_.unsure();
    Expr expr = test.expr;
    expr.rewrite([&](Expr& part) {
      if (!part.is_call(rival_function)) return;
      Step rival = step_;
      rival.where.push_back(part.args[1]);
      rival.select = {{part.args[0], "rival"}};
      part = Expr::name("rival", add(rival));
    });
    return having_.push_back(expr);
  }
  Expr expr = test.expr;
  expr.rewrite([&](Expr& part) {
    if (!part.is_call("overall_avg")) return;
    Step average = step_;
    average.select = {{Expr::call("avg", part.args), "average"}};
    part = Expr::name("average", add(average));
  });
  step_.where.push_back(expr);
}

void PlanWriter::apply_memberships() {
  const Step scope = step_;
  for (const Membership& membership : request_.memberships) {
    Step members;
    if (membership.dataset.empty()) {
      members = scope;
      members.by = {{membership.key, {}}};
      const Expr& figure = membership.leaders.by.at(0);
      const Field* field = context_.field_of(figure);
      members.order = {{field != nullptr && !rolls_up(*field) ? Expr::call("max", {figure}) : figure,
                        membership.leaders.descending}};
      members.limit = membership.leaders.limit;
      // "Bonds of the largest fund": the largest in bonds, or the largest?
      if (!membership.within_filters && (!request_.selections.empty() || !request_.tests.empty()))
        context_.unsure();
    } else {
      members.from = membership.dataset;
      members.by = {{membership.other_key, {}}};
    }
    const Expr test = binary("in", membership.key, Expr::name(add(members)));
    step_.where.push_back(membership.negated ? Expr::call("not", {test}) : test);
  }
}

}  // namespace fundqa::grammar
