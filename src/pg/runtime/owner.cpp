#include "pg/runtime/owner.h"

#include "base/error.h"
#include "pg/runtime/backend.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "access/htup_details.h"
#include "access/table.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/rel.h"
#include "utils/syscache.h"
}

namespace fundqa::pg {
namespace {

// Gives the role back also on the way out with an exception, which a caller might absorb.
class KeptRole {
 public:
  KeptRole() { GetUserIdAndSecContext(&role_, &context_); }
  ~KeptRole() { SetUserIdAndSecContext(role_, context_); }
  KeptRole(const KeptRole&) = delete;
  KeptRole& operator=(const KeptRole&) = delete;

 private:
  Oid role_ = InvalidOid;
  int context_ = 0;
};

void become(Oid role) {
  Oid caller = InvalidOid;
  int context = 0;
  GetUserIdAndSecContext(&caller, &context);
  SetUserIdAndSecContext(role, context | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
}

}  // namespace

void become_owner_of(const char* table) {
  call([&]() noexcept {
    Relation relation = table_openrv(makeRangeVar(pstrdup("fundqa"), pstrdup(table), -1), AccessShareLock);
    const Oid owner = relation->rd_rel->relowner;
    table_close(relation, NoLock);
    become(owner);
  });
}

Rows execute_as_owner(const char* table, const std::string& sql, const std::vector<Cell>& parameters) {
  const std::unique_ptr<Database> database = open_database({});
  const KeptRole caller;
  become_owner_of(table);
  return database->execute(sql, parameters);
}

std::uint32_t require_owner(std::uint32_t relation) {
  const Oid owner = call([&]() noexcept {
    HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
    if (row == nullptr) return InvalidOid;
    const Oid role = reinterpret_cast<Form_pg_class>(GETSTRUCT(row))->relowner;
    ReleaseSysCache(row);
    return has_privs_of_role(GetUserId(), role) ? role : InvalidOid;
  });
  if (owner == InvalidOid) throw Error("42501", "must be owner of relation " + std::to_string(relation));
  return owner;
}

void run_as_owner_of(std::uint32_t relation, const std::function<void()>& work) {
  const KeptRole caller;
  become(require_owner(relation));
  work();
}

}  // namespace fundqa::pg
