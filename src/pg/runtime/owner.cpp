#include "pg/runtime/owner.h"

#include "pg/runtime/backend.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "access/table.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/rel.h"
}

namespace fundqa::pg {

void become_owner_of(const char* table) {
  call([&]() noexcept {
    Relation relation = table_openrv(makeRangeVar(pstrdup("fundqa"), pstrdup(table), -1), AccessShareLock);
    const Oid owner = relation->rd_rel->relowner;
    table_close(relation, NoLock);
    Oid caller = InvalidOid;
    int context = 0;
    GetUserIdAndSecContext(&caller, &context);
    SetUserIdAndSecContext(owner, context | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
  });
}

Rows execute_as_owner(const char* table, const std::string& sql, const std::vector<Cell>& parameters) {
  Oid caller = InvalidOid;
  int context = 0;
  GetUserIdAndSecContext(&caller, &context);
  become_owner_of(table);
  // Also on the way out with an exception, which a caller might absorb.
  const auto restore = [&](const Oid* user) { SetUserIdAndSecContext(*user, context); };
  const std::unique_ptr<const Oid, decltype(restore)> restorer(&caller, restore);
  return open_database({})->execute(sql, parameters);
}

}  // namespace fundqa::pg
