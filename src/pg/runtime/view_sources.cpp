#include "pg/runtime/view_sources.h"

#include "pg/guard/allowed.h"
#include "pg/guard/guard.h"
#include "pg/runtime/rows_digest.h"
#include "pg/runtime/snapshot.h"

extern "C" {
#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/analyze.h"
#include "parser/parser.h"
#include "rewrite/rewriteHandler.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/syscache.h"
}

namespace fundqa::pg {
namespace {

// Of a query after its views and policies have been unfolded.
struct Sources {
  Query* query;
  List* relations;  // views and children too
  std::uint64_t settings;
};

void add_setting(Sources& sources, const char* name) {
  const char* value = GetConfigOption(name, true, false);
  const auto* bytes = reinterpret_cast<const unsigned char*>(value);
  sources.settings =
      hash_combine64(sources.settings,
                     value == nullptr ? 0 : hash_bytes_extended(bytes, static_cast<int>(strlen(value)), 0));
}

// The functions below say whether something depends on more than rows, the role, the day and known settings.

bool is_unwatched_relation(const RangeTblEntry* entry, Sources& sources) {
  if (!OidIsValid(entry->relid)) return false;
  if (entry->tablesample != nullptr || entry->relid < FirstUnpinnedObjectId) return true;
  const List* family = find_all_inheritors(entry->relid, AccessShareLock, nullptr);
  for (int i = 0; i < list_length(family); ++i) {
    const char kind = get_rel_relkind(list_nth_oid(family, i));
    if (kind == RELKIND_FOREIGN_TABLE || kind == RELKIND_SEQUENCE) return true;
    sources.relations = list_append_unique_oid(sources.relations, list_nth_oid(family, i));
  }
  return false;
}

// A function in SQL may read tables, whatever it declares. Stable operators and casts go by the time zone.
bool is_unwatched_function(Oid function, void* node) {
  const char volatility = func_volatile(function);
  if (function >= FirstUnpinnedObjectId) {
    HeapTuple row = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
    const Oid language = reinterpret_cast<Form_pg_proc>(GETSTRUCT(row))->prolang;
    ReleaseSysCache(row);
    return volatility != PROVOLATILE_IMMUTABLE || (language != ClanguageId && language != INTERNALlanguageId);
  }
  if (volatility != PROVOLATILE_STABLE) return volatility == PROVOLATILE_VOLATILE;
  if (!IsA(node, FuncExpr)) return false;
  const std::string_view name = get_func_name(function);
  return name != "pg_has_role" && (!is_listed_function(name) || name == "now" || name == "age");
}

bool is_unwatched_value(const SQLValueFunction* value) {
  return value->op != SVFOP_CURRENT_DATE && value->op != SVFOP_CURRENT_ROLE &&
         value->op != SVFOP_CURRENT_USER && value->op != SVFOP_USER && value->op != SVFOP_SESSION_USER;
}

// Null unless the node is current_setting() of a constant.
const char* setting_read_by(Node* node) {
  if (!IsA(node, FuncExpr)) return nullptr;
  const FuncExpr* function = castNode(FuncExpr, node);
  if (function->funcid != F_CURRENT_SETTING_TEXT && function->funcid != F_CURRENT_SETTING_TEXT_BOOL)
    return nullptr;
  auto* name = static_cast<Node*>(linitial(function->args));
  if (!IsA(name, Const) || castNode(Const, name)->constisnull) return nullptr;
  return TextDatumGetCString(castNode(Const, name)->constvalue);
}

bool is_unwatched(Node* node, void* context) {
  if (node == nullptr) return false;
  check_stack_depth();
  auto& sources = *static_cast<Sources*>(context);
  if (IsA(node, RangeTblEntry)) return is_unwatched_relation(castNode(RangeTblEntry, node), sources);
  if (IsA(node, Query))
    return query_tree_walker(castNode(Query, node), as_walker(is_unwatched), context,
                             QTW_EXAMINE_RTES_BEFORE);
  if (IsA(node, SQLValueFunction)) return is_unwatched_value(castNode(SQLValueFunction, node));
  if (const char* setting = setting_read_by(node)) {
    add_setting(sources, setting);
  } else if (check_functions_in_node(node, is_unwatched_function, node)) {
    return true;
  }
  return expression_tree_walker(node, as_walker(is_unwatched), context);
}

std::optional<Sources> sources_of(Oid relation) {
  const char* name = get_rel_name(relation);
  if (name == nullptr) return std::nullopt;
  const char* sql = psprintf(
      "SELECT FROM %s", quote_qualified_identifier(get_namespace_name(get_rel_namespace(relation)), name));
  auto* statement = linitial_node(RawStmt, raw_parser(sql, RAW_PARSE_DEFAULT));
  Query* analysed = parse_analyze_fixedparams(statement, sql, nullptr, 0, nullptr);
  Sources sources{linitial_node(Query, QueryRewrite(analysed)), NIL, 0};
  if (is_unwatched(reinterpret_cast<Node*>(sources.query), &sources)) return std::nullopt;
  return sources;
}

double pages_of(Oid relation) {
  HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
  if (row == nullptr) return 0;
  const int pages = reinterpret_cast<Form_pg_class>(GETSTRUCT(row))->relpages;
  ReleaseSysCache(row);
  return pages;
}

}  // namespace

bool is_filtered(std::uint32_t relation) {
  return call([&]() noexcept {
    return get_rel_relkind(relation) == RELKIND_VIEW ||
           check_enable_rls(relation, InvalidOid, true) == RLS_ENABLED;
  });
}

std::optional<std::uint64_t> circumstances_of(std::uint32_t relation) {
  return call([&]() noexcept -> std::optional<std::uint64_t> {
    std::optional<Sources> sources = sources_of(relation);
    if (!sources) return std::nullopt;
    for (const char* name :
         {"TimeZone", "DateStyle", "IntervalStyle", "lc_monetary", "lc_numeric", "lc_time"})
      add_setting(*sources, name);
    pg_tm today{};
    GetCurrentDateTime(&today);
    std::uint64_t key = hash_combine64(sources->settings, date2j(today.tm_year, today.tm_mon, today.tm_mday));
    key = hash_combine64(key, GetSessionUserId());
    for (int i = 0; i < list_length(sources->relations); ++i) {
      const Oid source = list_nth_oid(sources->relations, i);
      key = hash_combine64(hash_combine64(key, source), changes_of(source));
    }
    return key;
  });
}

std::optional<std::uint64_t> digest_sources(std::uint32_t relation) {
  const List* tables = call([&]() noexcept {
    const std::optional<Sources> sources = sources_of(relation);
    if (!sources) return NIL;
    List* stored = NIL;
    double pages = 0;
    for (int i = 0; i < list_length(sources->relations); ++i) {
      const Oid source = list_nth_oid(sources->relations, i);
      if (!RELKIND_HAS_STORAGE(get_rel_relkind(source))) continue;
      stored = lappend_oid(stored, source);
      pages += pages_of(source);
    }
    return pg_plan_query(sources->query, "", 0, nullptr)->planTree->total_cost < pages ? NIL : stored;
  });
  if (tables == NIL) return std::nullopt;
  std::uint64_t digest = 0;
  for (int i = 0; i < list_length(tables); ++i) {
    const std::optional<std::uint64_t> part = digest_rows(list_nth_oid(tables, i));
    if (!part) return std::nullopt;
    digest = hash_combine64(digest, *part);
  }
  return digest;
}

}  // namespace fundqa::pg
