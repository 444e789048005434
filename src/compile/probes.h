#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "plan/check.h"

namespace fundqa {

// A further column that tells how a result came about. Probes ride on the scan that computes the result, so
// that provenance reads no table twice.
struct Probe {
  enum class Kind {
    rows,           // how many rows of the step's table were used
    first_day,      // of those rows
    last_day,       //
    ids,            // of some of them: one, or an array
    largest_share,  // of one row in the step's total, in percent
    blanks,         // how many of the figures in that total are null or zero
    sort_key,       // a value that the last step is ordered by
    tie,            // whether the step's limit parts equal rows
    operand,        // the value of `column`, which arithmetic uses
  };

  Kind kind = Kind::rows;
  std::size_t step = 0;
  bool per_row = false;  // it speaks for its own row of the result; else it is the same on all
  std::string column;
};

struct ProbedSql {
  std::string sql;
  std::vector<Probe> probes;  // the last columns
};

// The plan's SQL with probes. Where there are sort keys among them, it gives a row more than the plan's
// limit.
ProbedSql compile_probed(const CheckedPlan& checked, Catalog& catalog);

// One row of probes alone, for when the result has no row to carry them, or too many to read.
ProbedSql compile_probes_alone(const CheckedPlan& checked, Catalog& catalog);

// A SELECT of the rows that the probes count; empty if the plan reads no table. `head` is where a result was
// cut.
std::string compile_source(const CheckedPlan& checked, Catalog& catalog, std::optional<std::size_t> head);

// A SELECT of the subjects that have rows before the snapshot of day $1, and none in it. In a large table it
// looks only one snapshot back.
std::string compile_laggards(const Dataset& dataset, std::size_t limit);

// Whether the step shows rows of a table as they are, so that those shown are those used.
bool is_plain_list(const Query& query);

}  // namespace fundqa
