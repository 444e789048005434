#include "check/calculations/row_values.h"

#include <algorithm>

#include "base/text.h"
#include "check/typing.h"

namespace fundqa {
namespace {

bool needs_row_values(const Term& term) { return term.has(Term::Kind::row_value); }

class RowsRead {
 public:
  RowsRead(Query& query, const Needs& needs, const Scope& scope)
      : query_(query), needs_(needs), scope_(scope) {}

  void settle() {
    const bool all_have_values = skip_rows_without_values();
    for (const Term& condition : query_.where) {
      if (needs_row_values(condition) || (needs_.whole_subject && !is_about_whole(condition))) continue;
      if (needs_.history == Needs::History::none || contains(given_, condition)) {
        query_.read.push_back(condition);
      } else if (picks_whole_series(condition)) {
        query_.read.push_back(joined("or", together({condition}, needs_.benchmarks)));
      }
    }
    if (needs_.history != Needs::History::none && !needs_.whole_subject) bound_history(all_have_values);
    for (Term* result : query_.results()) {
      result->rewrite([&](Term& term) {
        if (term.kind == Term::Kind::aggregate) fill_marks(term);
        return term.kind == Term::Kind::aggregate;
      });
    }
  }

 private:
  [[nodiscard]] bool is_about_whole(const Term& condition) const {
    const Dataset& dataset = *query_.dataset;
    const Things things = scope_.things();
    return condition.kind == Term::Kind::surroundings ||
           things.is_about(condition, {dataset.lists_things() ? "" : dataset.subject, dataset.time}) ||
           !condition.has(Term::Kind::column);
  }

  // Whether the condition keeps or drops all the rows of a series, and so hides no neighbour.
  [[nodiscard]] bool picks_whole_series(const Term& condition) const {
    const Dataset* dataset = query_.dataset;
    if (dataset != nullptr && (!dataset->series.empty() || dataset->shape == TableShape::series))
      return scope_.things().is_about(condition, priced_things(*dataset, scope_.unpivots()));
    return !condition.any([&](const Term& part) {
      if (part.kind != Term::Kind::column) return false;
      if (dataset == nullptr) return !contains(needs_.series_keys, part);
      return part.is_temporal() || part.field == nullptr || part.field->role == Role::measure;
    });
  }

  // Where every figure is of one series, its rows without a value need not be read. That spares a sort key.
  bool skip_rows_without_values() {
    std::vector<Term> tests;
    const auto is_lag = [](const Term& part) {
      return part.kind == Term::Kind::row_window && part.text == "lag";
    };
    for (const Term* aggregate : query_.aggregates()) {
      if (!aggregate->any(is_lag)) return false;
      aggregate->visit([&](const Term& part) {
        if (is_lag(part)) add_once(tests, part.apart.back());
      });
    }
    if (tests.size() != 1 || needs_row_values(tests[0])) return false;
    for (Term* result : query_.results()) {
      result->rewrite([&](Term& part) {
        if (is_lag(part)) std::erase(part.apart, tests[0]);
        return false;
      });
    }
    given_ = {Term::test("not", tests)};
    add_once(query_.where, given_[0]);
    return true;
  }

  // Rows after the period are never needed, and before it often only one.
  void bound_history(bool all_have_values) {
    const std::optional<Term> time = scope_.time();
    if (!time) return;
    const auto period = std::ranges::find_if(query_.where, [&](const Term& condition) {
      return condition.is_scalar("during") && condition.args[0] == *time;
    });
    if (period == query_.where.end()) return query_.read.push_back(given_time(*time));
    const bool one_row = needs_.history == Needs::History::row_before && all_have_values;
    Term around = Term::test({}, {*period, Term::integer(one_row ? 1 : -1), Term::integer(0)});
    around.kind = Term::Kind::surroundings;
    around.filter = query_.read;
    around.along = {*time};
    around.apart = needs_.series_keys;
    query_.read.push_back(around);
  }

  Term given_time(const Term& time) {
    add_once(query_.where, Term::is_given(time));
    return Term::is_given(time);
  }

  void fill_marks(Term& aggregate) const {
    std::vector<Term> group = query_.where;
    std::erase_if(group, [&](const Term& condition) { return contains(query_.read, condition); });
    group = together(group, aggregate.filter);
    const auto is_group_mark = [](const Term& term) { return is_mark(term, Mark::in_group); };
    std::erase_if(group, [&](const Term& condition) { return condition.any(is_group_mark); });
    aggregate.rewrite([&](Term& part) {
      if (part.kind != Term::Kind::row_window) return false;
      if (!take_out(part.filter, is_group_mark).empty()) part.filter = together(part.filter, group);
      if (take_out(part.filter, [](const Term& term) { return is_mark(term, Mark::in_whole); }).empty())
        return false;
      for (const Term& condition : group) {
        if (is_about_whole(condition)) add_once(part.filter, condition);
      }
      return false;
    });
  }

  Query& query_;
  const Needs& needs_;
  const Scope& scope_;
  std::vector<Term> given_;  // the test that a row has a value, if all the figures need one
};

}  // namespace

void settle_row_values(Query& query, const Needs& needs, const Scope& scope) {
  if (query.has_row_values()) RowsRead(query, needs, scope).settle();
}

}  // namespace fundqa
