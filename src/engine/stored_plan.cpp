#include "engine/stored_plan.h"

#include "llm/codec.h"
#include "verify/written_sql.h"

namespace fundqa {

Proposal stored_proposal(const LlmContext& context, const Json& plan, const std::vector<Readable>& readable) {
  Proposal proposal;
  if (const std::string sql = text_at(plan, "/sql"); !sql.empty()) {
    proposal.warnings =
        check_written_sql(context.database.inspect(sql, readable), context.database, context.catalog);
    proposal.content = WrittenSql{sql};
  } else {
    proposal.content = plan_from_json(plan);
  }
  return proposal;
}

}  // namespace fundqa
