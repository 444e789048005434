#pragma once

#include "check/query.h"
#include "check/scope.h"

namespace fundqa {

// Which date of a table of snapshots or balances the conditions and keys of a query ask for.
class SnapshotChoice {
 public:
  SnapshotChoice(const Query& query, const Scope& scope, Term time);

  [[nodiscard]] bool by_date() const { return by_date_ && time_.type == FieldType::date; }
  [[nodiscard]] bool has_time_key() const { return !periods_.empty(); }
  [[nodiscard]] bool is_trend() const;

  // Whether the condition has a say in the date: it is on the time, or names subjects.
  [[nodiscard]] bool matters(const Term& condition) const;
  [[nodiscard]] const Term* subject_in(const Term& condition) const;

  // The test for the rows of the right snapshot, given further conditions on them.
  [[nodiscard]] Term newest(const std::vector<Term>& further) const;

  // Whether the aggregate would mislead if it covered several dates.
  [[nodiscard]] bool needs_one_date(const Term& aggregate) const;

 private:
  const Scope& scope_;
  Term time_;
  std::vector<Term> where_;
  std::vector<Term> periods_;
  bool by_date_ = false;
};

// Limits a query on snapshots or balances to one date for each figure.
void choose_snapshots(Query& query, const Scope& scope);

// Throws Refusal if the table holds a single date.
void require_several_dates(const Term& time, const Scope& scope);

}  // namespace fundqa
