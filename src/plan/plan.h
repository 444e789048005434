#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/expression.h"
#include "base/json.h"

namespace fundqa {

// A result column. As text: `expression as name`, or the expression alone.
struct Output {
  Expr expr;
  std::string name;  // empty: output_name() decides
  bool operator==(const Output&) const = default;
};

// As text: `expression desc`. Nulls come last either way.
struct Ordering {
  Expr expr;
  bool descending = false;
  bool operator==(const Ordering&) const = default;
};

// One query. Its expressions may use:
//
//   names       A field or condition of the source, or a column of the step that is the source.
//               `customers.region` follows to-one relationships. `s1.total` is the one row of step s1.
//               `x in (s1)` tests membership in the first column of step s1.
//               In `having` and `order`, the name of one of the step's own outputs.
//   aggregates  count() count(x) count_distinct(x) sum avg min max median stddev corr(x, y);
//               first(x) and last(x) by time. Outside these, a measure stands for its roll-up.
//               filter(x, condition) limits every aggregate in x to the rows that pass.
//   time        day week month quarter year hour weekday month_of_year, each of a time field. Beside a
//               finer key in `by`, a coarser one may be used as if it were a key too.
//               during(time field, 'period'), with a period as in base/period.h.
//   scalars     abs power round coalesce greatest least if(condition, a, b)
//               contains(x, 'text') starts_with(x, 'text') ends_with(x, 'text'), all in any case.
//               Division is exact, and null where the divisor is 0. `<>` and `not` keep nulls.
//   windows     These run along the time key, apart for each value of the other keys. A step whose source
//               is a step inherits its keys.
//               Over all history, even outside the period: prev(x[, n]) next(x[, n]) growth(x[, n])
//               sma(x, n) ema(x, n) rsi(x, n) macd(x, fast, slow) macd_signal(x, fast, slow, n)
//               crosses_above(a, b) crosses_below(a, b).
//               Within the period: running_total(x) running_max(x) running_min(x);
//               streak(condition), the length of the run that starts on this row, else null.
//               Over all groups, or those that share the keys listed, before `having`:
//               share(x, keys...) in percent, rank(x, keys...) from the highest, overall_avg(x, keys...).
struct Step {
  std::string name;
  std::string from;         // a dataset or an earlier step; empty for arithmetic on earlier steps
  std::vector<Expr> where;  // on rows; all must hold
  bool each_row = false;    // lists rows where it would otherwise add them up
  std::vector<Output> by;
  std::vector<Output> select;
  std::vector<Expr> having;  // on results, after windows; all must hold
  std::vector<Ordering> order;
  std::optional<std::size_t> limit;
  std::size_t offset = 0;
  std::vector<std::string> limit_per;  // names of keys: the limit holds for each of their values

  bool operator==(const Step&) const = default;
};

// What to compute, as any planner proposes it: nothing in it has been checked. The last step answers,
// with its `by` columns and then its `select` columns.
struct Plan {
  std::vector<Step> steps;
  bool operator==(const Plan&) const = default;
};

// The key of a column in `rows`: a field's own name, also for its sum or a filter of it; the grain for a time
// key ("month"); the function and field ("avg_price"); the function alone ("count", "streak"); or "value".
// Where two columns would share a name, the check numbers the later one ("revenue_2").
std::string output_name(const Output& output);

std::vector<Expr*> expressions_of(Step& step);

// {"version": 1, "steps": [{"name": ..., "from": ..., "where": ["text", ...], ...}]}, less what is empty.
Json plan_to_json(const Plan& plan);

// Throws Refusal, naming the path of the fault. A null or empty member is as good as none.
Plan plan_from_json(const Json& json);

// Adds the steps of `other` under fresh names, and gives the new name of its last.
std::string append_steps(Plan& plan, const Plan& other);

}  // namespace fundqa
