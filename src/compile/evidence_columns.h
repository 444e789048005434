#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "check/check.h"

namespace fundqa {

// A further column that tells how a result came about. Evidence columns ride on the scan that computes the
// result, so that provenance reads no table twice.
struct EvidenceColumn {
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
    detail,         // a value of the Detail that `column` names
  };

  Kind kind = Kind::rows;
  std::size_t step = 0;
  bool per_row = false;  // it speaks for its own row of the result; else it is the same on all
  std::string column;
};

struct EvidenceSql {
  std::string sql;
  std::vector<EvidenceColumn> evidence_columns;  // the last columns
};

// The plan's SQL with evidence columns. Where there are sort keys among them, it gives a row more than the
// plan's limit.
EvidenceSql compile_with_evidence(const CheckedPlan& checked, Catalog& catalog);

// One row of evidence columns alone, for when the result has no row to carry them, or too many to read.
EvidenceSql compile_evidence_alone(const CheckedPlan& checked, Catalog& catalog);

}  // namespace fundqa
