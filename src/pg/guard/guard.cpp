#include "pg/guard/guard.h"

#include "base/text.h"
#include "pg/guard/allowed.h"

extern "C" {
#include "access/relation.h"
#include "access/sysattr.h"
#include "access/transam.h"
#include "catalog/dependency.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_relation.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
}

namespace fundqa::pg {
namespace {

bool is_built_in(Oid object) { return object < FirstUnpinnedObjectId; }

bool is_cast(const FuncExpr* function) {
  return function->funcformat == COERCE_EXPLICIT_CAST || function->funcformat == COERCE_IMPLICIT_CAST;
}

// What is left of a type without its domains and arrays.
Oid scalar_of(Oid type) {
  const Oid element = get_base_element_type(type);
  return getBaseType(element != InvalidOid ? element : type);
}

// The columns for which PostgreSQL would check the SELECT privilege: all that the query uses in any way.
const Bitmapset* selected_columns([[maybe_unused]] const Query* query, RangeTblEntry* source) {
#if PG_VERSION_NUM >= 160000
  return getRTEPermissionInfo(query->rteperminfos, source)->selectedCols;
#else
  return source->selectedCols;
#endif
}

// These use no collation, but the name of their unit or zone gives them one, and for that postgres_fdw would
// fetch every row rather than send them to the other server.
void drop_needless_collation(FuncExpr* function) {
  constexpr auto of_times = std::to_array<Oid>({F_DATE_TRUNC_TEXT_TIMESTAMP, F_EXTRACT_TEXT_DATE,
                                                F_EXTRACT_TEXT_TIMESTAMP, F_DATE_PART_TEXT_TIMESTAMP,
                                                F_TIMEZONE_TEXT_TIMESTAMPTZ, F_TIMEZONE_TEXT_TIMESTAMP});
  if (contains(of_times, function->funcid)) function->inputcollid = InvalidOid;
}

}  // namespace

void forbid(const char* kind, const char* name) {
  ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                  name == nullptr ? errmsg("%s is not allowed", kind)
                                  : errmsg("%s \"%s\" is not allowed", kind, name)));
  pg_unreachable();
}

Guard::Guard(const ScreenedSql& screened, const std::vector<Readable>& readable,
             std::optional<std::size_t> max_rows)
    : max_rows_(max_rows) {
  for (const Readable& relation : readable) {
    if (!contains(screened.relations, relation.oid)) continue;
    std::vector<const char*>& hidden = hidden_columns_[relation.oid];
    for (const std::string& column : relation.hidden_columns) hidden.push_back(to_server(column));
  }
}

void Guard::before_function(Oid function) noexcept { check_function(function); }

void Guard::after_analysis(Query* query) noexcept {
  // Only then, since the changed expressions match no index.
  reads_foreign_table_ = std::ranges::any_of(hidden_columns_, [](const auto& entry) {
    return get_rel_relkind(entry.first) == RELKIND_FOREIGN_TABLE;
  });
  check_query(query);
  if (max_rows_ && query->limitCount == nullptr) {
    // With this the planner can choose a top-N sort.
    const Datum count =
        Int64GetDatum(static_cast<int64>(std::min<std::size_t>(*max_rows_, PG_INT32_MAX)) + 1);
    query->limitCount = reinterpret_cast<Node*>(
        makeConst(INT8OID, -1, InvalidOid, sizeof(int64), count, false, FLOAT8PASSBYVAL));
    query->limitOption = LIMIT_OPTION_COUNT;
  }
}

bool Guard::visit(Node* node, void* guard) {
  if (node == nullptr) return false;
  check_stack_depth();
  auto& self = *static_cast<Guard*>(guard);
  if (IsA(node, Query)) {
    self.check_query(castNode(Query, node));
    return false;
  }
  if (IsA(node, SortGroupClause)) {
    self.check_operator(castNode(SortGroupClause, node)->eqop);
    self.check_operator(castNode(SortGroupClause, node)->sortop);
  } else if (is_listed_expression(nodeTag(node))) {
    self.check_expression(node);
    if (self.reads_foreign_table_ && IsA(node, FuncExpr)) drop_needless_collation(castNode(FuncExpr, node));
  } else if (!is_listed_clause(nodeTag(node))) {
    forbid(IsA(node, CoerceToDomain) ? "a cast to a domain" : "this kind of expression");
  }
  return expression_tree_walker(node, as_walker(visit), guard);
}

void Guard::check_query(Query* query) {
  if (query->commandType != CMD_SELECT || query->hasModifyingCTE || query->rowMarks != NIL) {
    forbid("anything but a plain SELECT");
  }
  if (query->hasRecursive) forbid("WITH RECURSIVE");
  for (int i = 0; i < list_length(query->rtable); ++i) {
    check_source(query, list_nth_node(RangeTblEntry, query->rtable, i));
  }
  query_tree_walker(query, as_walker(visit), this, QTW_EXAMINE_SORTGROUP | QTW_IGNORE_JOINALIASES);
}

void Guard::check_source(const Query* query, RangeTblEntry* source) {
  switch (source->rtekind) {
    case RTE_RELATION:
      if (source->tablesample != nullptr) forbid("TABLESAMPLE");
      check_columns(source->relid, selected_columns(query, source));
      break;
    case RTE_JOIN:
      // Only what it computes for USING: the rest of this list is every column of both sides, used or not.
      for (int i = 0; i < source->joinmergedcols; ++i) {
        visit(static_cast<Node*>(list_nth(source->joinaliasvars, i)), this);
      }
      break;
    case RTE_SUBQUERY:
    case RTE_FUNCTION:
    case RTE_VALUES:
    case RTE_CTE:
#if PG_VERSION_NUM >= 180000
    case RTE_GROUP:
#endif
      break;
    default:
      forbid("this kind of FROM item");
  }
}

void Guard::check_columns(Oid relation, const Bitmapset* selected) const {
  const auto hidden = hidden_columns_.find(relation);
  if (hidden == hidden_columns_.end()) forbid("relation", get_rel_name(relation));
  for (int member = -1; (member = bms_next_member(selected, member)) >= 0;) {
    const auto number = static_cast<AttrNumber>(member + FirstLowInvalidHeapAttributeNumber);
    if (number <= 0) forbid("a system column or a whole row");
    if (hidden->second.empty()) continue;
    const char* column = get_attname(relation, number, false);
    for (const char* name : hidden->second) {
      // Unnamed, since `*` would otherwise tell of it.
      if (strcmp(name, column) == 0) forbid("a hidden column of", get_rel_name(relation));
    }
  }
}

void Guard::check_expression(Node* node) const {
  switch (nodeTag(node)) {
    case T_Var:
      if (castNode(Var, node)->varattno <= 0) forbid("a system column or a whole row");
      break;
    case T_FuncExpr: {
      const FuncExpr* function = castNode(FuncExpr, node);
      if (!is_cast(function) || !is_built_in(function->funcid)) check_function(function->funcid);
      break;
    }
    case T_Aggref:
      check_function(castNode(Aggref, node)->aggfnoid);
      break;
    case T_WindowFunc:
      check_function(castNode(WindowFunc, node)->winfnoid);
      break;
    case T_OpExpr:
    case T_DistinctExpr:
    case T_NullIfExpr:
      check_operator(reinterpret_cast<OpExpr*>(node)->opno);
      break;
    case T_ScalarArrayOpExpr:
      check_operator(castNode(ScalarArrayOpExpr, node)->opno);
      break;
    case T_RowCompareExpr: {
      const List* operators = castNode(RowCompareExpr, node)->opnos;
      for (int i = 0; i < list_length(operators); ++i) check_operator(list_nth_oid(operators, i));
      break;
    }
    case T_SQLValueFunction:
      if (exprType(node) == NAMEOID) forbid("the name of a role, schema or database");
      break;
    default:
      break;
  }
  check_type(exprType(node));
}

void Guard::check_function(Oid function) const {
  const char* name = get_func_name(function);
  if (is_built_in(function) ? !is_listed_function(name) : !is_extension_function(function)) {
    forbid("function", name);
  }
}

void Guard::check_operator(Oid operator_id) const {
  if (!is_built_in(operator_id) && !is_extension_function(get_opcode(operator_id))) {
    forbid("operator", get_opname(operator_id));
  }
}

void Guard::check_type(Oid type) const {
  if (is_listed_type(type) || is_listed_type(get_element_type(type))) return;
  const List* types = column_types();
  if (!list_member_oid(types, type) && !list_member_oid(types, get_element_type(type))) {
    forbid("type", format_type_be(type));
  }
}

// An immutable function of fundqa, or of the extension that gives a column its type.
bool Guard::is_extension_function(Oid function) const {
  if (func_volatile(function) != PROVOLATILE_IMMUTABLE) return false;
  const Oid extension = getExtensionOfObject(ProcedureRelationId, function);
  if (extension == InvalidOid) return false;
  if (extension == get_extension_oid("fundqa", true)) return true;
  const List* types = column_types();
  for (int i = 0; i < list_length(types); ++i) {
    if (getExtensionOfObject(TypeRelationId, list_nth_oid(types, i)) == extension) return true;
  }
  return false;
}

// Of the relations that the query names. Only an unusual type or function makes this necessary.
List* Guard::column_types() const {
  List* types = NIL;
  for (const auto& entry : hidden_columns_) {
    Relation relation = relation_open(entry.first, AccessShareLock);
    for (int i = 0; i < RelationGetNumberOfAttributes(relation); ++i) {
      const FormData_pg_attribute* column = TupleDescAttr(RelationGetDescr(relation), i);
      if (column->attisdropped) continue;
      types = list_append_unique_oid(types, column->atttypid);
      types = list_append_unique_oid(types, scalar_of(column->atttypid));
    }
    relation_close(relation, NoLock);
  }
  return types;
}

}  // namespace fundqa::pg
