#include "pg/runtime/rights.h"

#include "pg/runtime/boundary.h"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/stratnum.h"
#include "access/table.h"
#include "catalog/pg_class.h"
#include "catalog/pg_policy.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/rel.h"
#include "utils/rls.h"
#include "utils/syscache.h"
}

namespace fundqa::pg {
namespace {

void add_privileges(StringInfo rights, const FormData_pg_class& relation) {
  if (!DatumGetBool(DirectFunctionCall2(has_schema_privilege_id, ObjectIdGetDatum(relation.relnamespace),
                                        PointerGetDatum(cstring_to_text("USAGE"))))) {
    return;
  }
  bool dropped = false;
  if (pg_class_aclcheck_ext(relation.oid, GetUserId(), ACL_SELECT, &dropped) == ACLCHECK_OK) {
    appendStringInfoString(rights, "all");
    return;
  }
  for (AttrNumber column = 1; column <= relation.relnatts; ++column) {
    if (pg_attribute_aclcheck_ext(relation.oid, column, GetUserId(), ACL_SELECT, &dropped) == ACLCHECK_OK)
      appendStringInfo(rights, "%d,", column);
  }
}

bool binds_current_role(HeapTuple policy, TupleDesc shape) {
  bool is_null = false;
  ArrayType* array = DatumGetArrayTypeP(heap_getattr(policy, Anum_pg_policy_polroles, shape, &is_null));
  const std::span roles(reinterpret_cast<const Oid*>(ARR_DATA_PTR(array)), ARR_DIMS(array)[0]);
  return std::ranges::any_of(
      roles, [](Oid role) { return role == ACL_ID_PUBLIC || has_privs_of_role(GetUserId(), role); });
}

// Each by the transaction that wrote it last.
void add_policies(StringInfo rights, Oid relation) {
  appendStringInfoString(rights, " under");
  Relation policies = table_open(PolicyRelationId, AccessShareLock);
  ScanKeyData key;
  ScanKeyInit(&key, Anum_pg_policy_polrelid, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(relation));
  SysScanDesc scan = systable_beginscan(policies, PolicyPolrelidPolnameIndexId, true, nullptr, 1, &key);
  while (HeapTuple policy = systable_getnext(scan)) {
    if (binds_current_role(policy, RelationGetDescr(policies)))
      appendStringInfo(rights, " %u", HeapTupleHeaderGetRawXmin(policy->t_data));
  }
  systable_endscan(scan);
  table_close(policies, AccessShareLock);
}

char* described_rights(Oid relation) {
  AcceptInvalidationMessages();  // in mid-transaction, nothing else may have done so
  HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
  if (row == nullptr) return nullptr;
  StringInfoData rights;
  initStringInfo(&rights);
  add_privileges(&rights, *reinterpret_cast<Form_pg_class>(GETSTRUCT(row)));
  ReleaseSysCache(row);
  if (check_enable_rls(relation, InvalidOid, true) == RLS_ENABLED) add_policies(&rights, relation);
  return rights.data;
}

}  // namespace

std::optional<std::string> rights_on(std::uint32_t relation) {
  const char* rights = call([&]() noexcept { return described_rights(relation); });
  return rights == nullptr ? std::nullopt : std::optional<std::string>(rights);
}

}  // namespace fundqa::pg
