// Every write gives a row a new place or a new writer, so a hash of those tells whether any row has changed.
// It reads no column, which makes it many times quicker than any query.
#include "pg/runtime/rows_digest.h"

extern "C" {
#include "access/heapam.h"
#include "access/relation.h"
#include "catalog/pg_am.h"
#include "catalog/pg_inherits.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "pgtime.h"
#include "storage/lmgr.h"
#include "utils/inval.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"
}

namespace fundqa::pg {
namespace {

// Renaming a label changes what rows say without writing to them.
std::uint64_t enum_changes() {
  static std::uint64_t count = 0;
  if (count == 0) {
    CacheRegisterSyscacheCallback(
        ENUMOID, [](Datum, int, uint32) { ++count; }, 0);
    count = 1;
  }
  return count;
}

std::uint64_t digest_heap(Relation table) {
  std::uint64_t digest = 0;
  TableScanDesc scan = table_beginscan_strat(table, GetActiveSnapshot(), 0, nullptr, /*allow_strat=*/true,
                                             /*allow_sync=*/false);
  while (HeapTuple row = heap_getnext(scan, ForwardScanDirection)) {
    CHECK_FOR_INTERRUPTS();
    const std::uint64_t block = ItemPointerGetBlockNumber(&row->t_self);
    const std::uint64_t writer = HeapTupleHeaderGetRawXmin(row->t_data);
    digest = hash_combine64(digest, block << 32U | ItemPointerGetOffsetNumber(&row->t_self));
    digest = hash_combine64(digest, writer << 32U | HeapTupleHeaderGetRawCommandId(row->t_data));
  }
  table_endscan(scan);
  return digest;
}

}  // namespace

std::optional<std::uint64_t> digest_rows(Oid relation) {
  return call([&]() noexcept -> std::optional<std::uint64_t> {
    LockRelationOid(relation, AccessShareLock);
    std::uint64_t digest = hash_combine64(enum_changes(), reinterpret_cast<std::uintptr_t>(session_timezone));
    if (!SearchSysCacheExists1(RELOID, ObjectIdGetDatum(relation))) return std::nullopt;
    const List* family = has_subclass(relation) ? find_all_inheritors(relation, AccessShareLock, nullptr)
                                                : lappend_oid(NIL, relation);
    for (int i = 0; i < list_length(family); ++i) {
      Relation member = relation_open(list_nth_oid(family, i), NoLock);
      const bool is_heap = member->rd_rel->relam == HEAP_TABLE_AM_OID && !RELATION_IS_OTHER_TEMP(member);
      const bool has_rows = member->rd_rel->relkind != RELKIND_PARTITIONED_TABLE;
      if (has_rows && is_heap)
        digest = hash_combine64(digest + RelationGetRelid(member), digest_heap(member));
      relation_close(member, NoLock);
      if (has_rows && !is_heap) return std::nullopt;
    }
    return digest;
  });
}

}  // namespace fundqa::pg
