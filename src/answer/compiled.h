#pragma once

#include <string>

#include "base/json.h"
#include "compile/probes.h"
#include "plan/check.h"

namespace fundqa {

// All of an answer that is settled before its query runs.
struct CompiledPlan {
  CompiledPlan(CheckedPlan plan, Catalog& catalog);

  CheckedPlan checked;
  ProbedSql probed;
  Json json;
  std::string sql;         // these two are for a result that is not cut
  std::string source_sql;  //
};

}  // namespace fundqa
