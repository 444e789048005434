#include "plan/time_rules.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace fundqa {
namespace {

constexpr long all_history = -1;

const Term& on_rows(const Term& key) { return key.kind == Term::Kind::key ? key.args[0] : key; }

// The column whose time a key tells.
const Term& clock_of(const Term& key) {
  const Term& value = on_rows(key);
  return value.kind == Term::Kind::scalar && !value.calendar.empty() ? value.args[0] : value;
}

// How many units before, or after, a row the term looks.
long reach_of(const Term& term, bool before) {
  long inner = 0;
  for (const Term& arg : term.args) {
    const long reach = reach_of(arg, before);
    if (reach == all_history) return all_history;
    inner = std::max(inner, reach);
  }
  if (!term.is_history_window() || before == (term.text == "next")) return inner;
  if (term.text == "prev" || term.text == "next") return inner + std::stol(term.args[1].text);
  // A moving average counts rows, and a month without any would put its start further back.
  const bool bounded = term.text == "sma" && term.along[0].grain() <= Grain::day;
  return bounded ? inner + std::stol(term.args[1].text) - 1 : all_history;
}

long reach_of(Query& query, bool before) {
  Term all = Term::test("and", {});
  for (const Term* term : query.results()) all.args.push_back(*term);
  return reach_of(all, before);
}

// Whether the key alone decides the condition, as a day decides its weekday and a month its year.
bool is_decided_by(const Term& condition, const Term& key) {
  const bool of_clock = !condition.args.empty() && condition.args[0] == clock_of(key);
  if (of_clock && condition.is_scalar("during")) return true;
  if (of_clock && condition.kind == Term::Kind::scalar && !condition.calendar.empty()) {
    if (!key.grain() || condition.calendar == key.calendar) return true;
    const Grain needed =
        condition.grain().value_or(condition.calendar == "month_of_year" ? Grain::month : Grain::day);
    return condition.calendar != "hour" && key.grain() != Grain::week && key.grain() <= needed;
  }
  if (condition.kind == Term::Kind::column) return condition == on_rows(key);
  return std::ranges::all_of(condition.args, [&](const Term& arg) { return is_decided_by(arg, key); });
}

// Whether a condition on listed rows picks whole series, and so hides no neighbour.
bool picks_series(const Term& condition, const Query& query, const std::vector<Term>& other_keys) {
  return !condition.any([&](const Term& part) {
    if (part.kind != Term::Kind::column || contains(other_keys, part)) return false;
    return query.dataset == nullptr || part.is_temporal() || part.field->role == Role::measure;
  });
}

bool mentions(const Term& term, const Term& column) {
  return term.any([&](const Term& part) { return part == column; });
}

// Whether the term mentions no other column.
bool is_only_about(const Term& term, const Term& column) {
  return mentions(term, column) &&
         !term.any([&](const Term& part) { return part.kind == Term::Kind::column && part != column; });
}

class SnapshotChoice {
 public:
  SnapshotChoice(const Query& query, Term time) : time_(std::move(time)), where_(query.where) {
    for (const Term& key : query.keys) {
      if (clock_of(key) != time_) continue;
      by_date_ = by_date_ || key.calendar.empty() || key.grain() == Grain::day;
      periods_.push_back(on_rows(key));
    }
  }

  [[nodiscard]] bool by_date() const { return by_date_ && time_.type == FieldType::date; }
  [[nodiscard]] bool is_trend() const {
    return std::ranges::any_of(periods_, [](const Term& period) { return !period.calendar.empty(); });
  }

  [[nodiscard]] bool matters(const Term& condition) const {
    return is_only_about(condition, time_) || condition.kind == Term::Kind::surroundings ||
           subject_in(condition) != nullptr;
  }

  // The test for the rows of the right snapshot, given further conditions on them.
  [[nodiscard]] Term newest(const std::vector<Term>& further) const {
    Term test = Term::test({}, {time_});
    test.kind = Term::Kind::newest;
    test.apart = periods_;
    for (const std::vector<Term>* conditions : {&where_, &further}) {
      for (const Term& condition : *conditions) {
        if (!matters(condition)) continue;
        test.filter.push_back(condition);
        const Term* subject = subject_in(condition);
        if (subject != nullptr && pinned_by(condition).values.size() > 1) add_once(test.apart, *subject);
      }
    }
    return test;
  }

 private:
  static const Term* subject_in(const Term& condition) {
    const Term* column = pinned_by(condition).column;
    return column != nullptr && column->table.empty() && column->plays(&Dataset::subject) ? column : nullptr;
  }

  Term time_;
  std::vector<Term> where_;
  std::vector<Term> periods_;
  bool by_date_ = false;
};

}  // namespace

void bind_where(const Step& step, Binder& binder, Query& query) {
  const bool looks_around = query.any_result(std::mem_fn(&Term::is_history_window));
  // A row without a time has no place in a series: SQL would make it the neighbour of the newest.
  if (query.any_result(
          [](const Term& term) { return term.kind == Term::Kind::window && !term.along.empty(); })) {
    query.where.push_back(Term::test("not", {Term::test("is_null", {clock_of(*binder.time_key())})}));
  }
  std::optional<Term> period;
  for (const Expr& written : step.where) {
    const Term condition = binder.on_row(written);
    if (condition.type != FieldType::boolean) reject(expr_text(written) + " in `where` is no condition");
    const bool waits = looks_around && (query.grouped ? is_decided_by(condition, *binder.time_key())
                                                      : !picks_series(condition, query, binder.other_keys()));
    if (!waits) {
      query.where.push_back(condition);
      continue;
    }
    query.in_period.push_back(binder.output(written));
    if (!period && condition.is_scalar("during") && condition.args[0] == clock_of(*binder.time_key()))
      period = condition;
  }
  const auto needs_period_first = [](const Term& term) {
    return term.is_history_window() && term.any([](const Term& part) {
      return part.kind == Term::Kind::window && !part.is_history_window();
    });
  };
  if (!query.in_period.empty() && query.any_result(needs_period_first)) {
    reject(
        "a window over all history cannot take one that keeps within the period; select the inner one in an "
        "earlier step");
  }
  if (!period) return;
  Term around =
      Term::test({}, {*period, Term::integer(reach_of(query, true)), Term::integer(reach_of(query, false))});
  around.kind = Term::Kind::surroundings;
  around.filter = query.where;
  around.along = {on_rows(*binder.time_key())};
  for (const Term& key : binder.other_keys()) around.apart.push_back(on_rows(key));
  query.where.push_back(around);
}

void choose_snapshots(Query& query, const Scope& scope) {
  const Field* field = query.dataset == nullptr ? nullptr : query.dataset->field(query.dataset->time);
  if (field == nullptr || field->formula) return;
  const Term time = column_term(*query.dataset, *field);
  const auto needs_one_date = [&](const Term& term) {
    if (term.kind != Term::Kind::aggregate) return false;
    if (!query.dataset->snapshots) return term.text == "sum" && term.balance;
    return term.args.empty() || term.text == "count" || !is_only_about(term.args[0], time);
  };
  const auto tells_time = [&](const QueryColumn& column) { return is_only_about(column.term, time); };
  const bool has_figures = query.any_result(needs_one_date);
  const bool lists_rows = query.dataset->snapshots && query.aggregates().empty() &&
                          !std::ranges::all_of(query.columns, tells_time);
  if (!has_figures && !lists_rows) return;

  const SnapshotChoice choice(query, time);
  const auto runs_along_time = [&](const Term& term) {
    return term.kind == Term::Kind::window && !term.along.empty() && mentions(term.along[0], time);
  };
  if ((choice.is_trend() || query.any_result(runs_along_time)) && field->is_temporal()) {
    const DateRange held = scope.catalog().date_range(*query.dataset, *field);
    if (held.first && held.first == held.last) {
      throw Refusal(
          Reason::not_in_data,
          scope.book().say("refused.one_snapshot", {query.dataset->name, scope.book().day(*held.first)}));
    }
  }
  if (choice.by_date()) return;

  const bool differ = query.any_result([&](const Term& term) {
    return term.kind == Term::Kind::aggregate &&
           (!needs_one_date(term) ||
            std::ranges::any_of(term.filter, [&](const Term& test) { return choice.matters(test); }));
  });
  if (!differ) return query.where.push_back(choice.newest({}));
  std::vector<Term> chosen;
  bool all_chosen = true;
  for (Term* result : query.results()) {
    result->rewrite([&](Term& term) {
      if (term.kind != Term::Kind::aggregate) return false;
      all_chosen = all_chosen && needs_one_date(term);
      if (needs_one_date(term)) add_once(chosen, term.filter.emplace_back(choice.newest(term.filter)));
      return true;
    });
  }
  if (all_chosen) query.where.push_back(joined("or", chosen));
}

}  // namespace fundqa
