#include "answer/compiled.h"

#include "compile/compile.h"
#include "compile/source.h"

namespace fundqa {

CompiledPlan::CompiledPlan(CheckedPlan plan, Catalog& catalog)
    : checked(std::move(plan)),
      with_evidence(compile_with_evidence(checked, catalog)),
      json(plan_to_json(checked.plan())),
      sql(compile(checked, catalog, Periods::fixed)),
      source_sql(compile_source(checked, catalog, std::nullopt)) {}

}  // namespace fundqa
