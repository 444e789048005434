#pragma once

#include <string>

#include "base/json.h"
#include "check/check.h"
#include "compile/evidence_columns.h"

namespace fundqa {

// All of an answer that is settled before its query runs.
struct CompiledPlan {
  CompiledPlan(CheckedPlan plan, Catalog& catalog);

  CheckedPlan checked;
  EvidenceSql with_evidence;
  Json json;
  std::string sql;         // these two are for a result that is not cut
  std::string source_sql;  //
};

}  // namespace fundqa
