#include "compile/compile.h"

#include "compile/step_sql.h"

namespace fundqa {
namespace {

Select last_select(const CheckedPlan& checked, CommonTables& tables, Catalog& catalog, Periods periods) {
  for (const Query& query : checked.queries()) {
    if (&query == &checked.queries().back()) break;
    tables.add(query.name, StepWriter(query, tables, catalog, periods).select(false));
  }
  return StepWriter(checked.queries().back(), tables, catalog, periods).select(true);
}

}  // namespace

std::string compile(const CheckedPlan& checked, Catalog& catalog, Periods periods) {
  CommonTables tables(checked.queries());
  const Select select = last_select(checked, tables, catalog, periods);
  return tables.before(select.text());
}

std::string compile_head(const CheckedPlan& checked, Catalog& catalog, std::size_t rows) {
  CommonTables tables(checked.queries());
  Select select = last_select(checked, tables, catalog, Periods::fixed);
  select.limit = std::min(select.limit.value_or(rows), rows);
  return tables.before(select.text());
}

}  // namespace fundqa
