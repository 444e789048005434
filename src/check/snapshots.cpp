#include "check/snapshots.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "check/time_rules.h"

namespace fundqa {
namespace {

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

void choose_snapshots(Query& query, const Scope& scope) {
  const Field* field = query.dataset == nullptr ? nullptr : query.dataset->field(query.dataset->time);
  if (field == nullptr || field->formula) return;
  const Term time = column_term(*query.dataset, *field);
  const auto needs_one_date = [&](const Term& term) {
    if (term.kind != Term::Kind::aggregate) return false;
    if (!query.dataset->snapshots || term.text == "sum") return term.text == "sum" && term.balance;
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
