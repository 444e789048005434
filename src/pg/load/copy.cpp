#include "pg/load/copy.h"

#include <exception>
#include <utility>

extern "C" {
#include "access/table.h"
#include "access/xact.h"
#include "commands/copy.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/parse_relation.h"
#include "utils/acl.h"
#include "utils/rel.h"
#include "utils/rls.h"
}

namespace fundqa::pg {
namespace {

struct Feed {
  const std::function<std::string_view()>& next;
  std::string_view pending;
  std::exception_ptr failure;

  // An exception must not cross COPY's C frames, so it waits in `failure`.
  bool refill() noexcept {
    ErrorContextCallback* const copy_context = error_context_stack;
    try {
      error_context_stack = copy_context->previous;  // COPY's line numbers are not the file's
      if (pending.empty()) pending = next();
    } catch (...) {
      failure = std::current_exception();
    }
    error_context_stack = copy_context;
    return !failure;
  }
};

// COPY's callback takes no argument of ours.
Feed* current_feed = nullptr;

int feed_copy(void* buffer, int /*fewest*/, int most) {
  if (!current_feed->refill()) ereport(ERROR, (errmsg_internal("the load failed")));
  const std::size_t length =
      current_feed->pending.copy(static_cast<char*>(buffer), static_cast<std::size_t>(most));
  current_feed->pending.remove_prefix(length);
  return static_cast<int>(length);
}

// BeginCopyFrom leaves these checks to its caller.
void check_may_copy(Relation table) {
  const Oid relation = RelationGetRelid(table);
  const AclResult result = pg_class_aclcheck(relation, GetUserId(), ACL_INSERT);
  if (result != ACLCHECK_OK) aclcheck_error(result, OBJECT_TABLE, RelationGetRelationName(table));
  if (check_enable_rls(relation, InvalidOid, false) == RLS_ENABLED) {
    ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("cannot load into \"%s\" while its row-level security applies to its owner",
                           RelationGetRelationName(table))));
  }
}

void run_copy(Oid relation, List* columns) {
  Relation table = table_open(relation, RowExclusiveLock);
  check_may_copy(table);
  ParseState* state = make_parsestate(nullptr);
  addRangeTableEntryForRelation(state, table, RowExclusiveLock, nullptr, false, false);
  List* options = lappend(
      NIL, makeDefElem(pstrdup("encoding"), reinterpret_cast<Node*>(makeString(pstrdup("UTF8"))), -1));
  CopyFromState copy = BeginCopyFrom(state, table, nullptr, nullptr, false, feed_copy, columns, options);
  CopyFrom(copy);
  EndCopyFrom(copy);
  table_close(table, NoLock);
  CommandCounterIncrement();
}

}  // namespace

void copy_into(Oid relation, const std::vector<std::string>& columns,
               const std::function<std::string_view()>& next) {
  List* names = NIL;
  for (const std::string& column : columns) {
    char* name = to_server(column);
    names = call([&]() noexcept { return lappend(names, makeString(name)); });
  }
  Feed feed{next, {}, {}};
  Feed* const outer = std::exchange(current_feed, &feed);  // a trigger may load another file
  try {
    call([&]() noexcept { run_copy(relation, names); });
  } catch (const PgError&) {
    current_feed = outer;
    if (feed.failure) std::rethrow_exception(feed.failure);
    throw;
  }
  current_feed = outer;
}

}  // namespace fundqa::pg
