#include "base/text.h"
#include "pg/guard/guard.h"

extern "C" {
#include "catalog/namespace.h"
#include "nodes/nodeFuncs.h"
#include "parser/parser.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
}

namespace fundqa::pg {
namespace {

struct NamesUsed {
  List* relations = NIL;     // RangeVar
  List* with_queries = NIL;  // CommonTableExpr
};

bool gather_names(Node* node, void* context) {
  if (node == nullptr) return false;
  auto& names = *static_cast<NamesUsed*>(context);
  if (IsA(node, RangeVar)) {
    names.relations = lappend(names.relations, node);
  } else if (IsA(node, CommonTableExpr)) {
    if (!IsA(castNode(CommonTableExpr, node)->ctequery, SelectStmt)) forbid("a statement that changes data");
    names.with_queries = lappend(names.with_queries, node);
  } else if (IsA(node, SelectStmt)) {
    if (castNode(SelectStmt, node)->intoClause != nullptr) forbid("SELECT INTO");
    if (castNode(SelectStmt, node)->lockingClause != NIL) forbid("locking rows");
  }
  return raw_expression_tree_walker(node, as_walker(gather_names), context);
}

NamesUsed names_in(const char* sql) {
  const List* statements = raw_parser(sql, RAW_PARSE_DEFAULT);
  if (list_length(statements) != 1 || !IsA(linitial_node(RawStmt, statements)->stmt, SelectStmt)) {
    forbid("anything but one SELECT statement");
  }
  NamesUsed names;
  gather_names(linitial_node(RawStmt, statements)->stmt, &names);
  return names;
}

bool may_be_with_query(const RangeVar* name, const NamesUsed& names) {
  if (name->schemaname != nullptr) return false;
  for (int i = 0; i < list_length(names.with_queries); ++i) {
    if (strcmp(list_nth_node(CommonTableExpr, names.with_queries, i)->ctename, name->relname) == 0)
      return true;
  }
  return false;
}

// InvalidOid unless exactly one has the name.
Oid only_readable_named(const char* name, const std::vector<Readable>& readable) {
  Oid found = InvalidOid;
  for (const Readable& relation : readable) {
    const char* candidate = get_rel_name(relation.oid);
    if (candidate == nullptr || strcmp(candidate, name) != 0) continue;
    if (found != InvalidOid) return InvalidOid;
    found = relation.oid;
  }
  return found;
}

struct Resolved {
  Oid relation = InvalidOid;             // none for a WITH query
  const char* missing_schema = nullptr;  // quoted
};

Resolved resolve(const RangeVar* name, const NamesUsed& names, const std::vector<Readable>& readable) {
  const Oid on_path = RangeVarGetRelid(name, NoLock, true);
  if (std::ranges::find(readable, on_path, &Readable::oid) != readable.end()) return {on_path};
  if (may_be_with_query(name, names)) return {};  // if it is not, the analysed tree shows it
  const Oid elsewhere =
      name->schemaname == nullptr ? only_readable_named(name->relname, readable) : InvalidOid;
  if (elsewhere == InvalidOid) {
    ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                    errmsg("relation \"%s\" is not among those that may be asked about", name->relname)));
  }
  return {elsewhere, ::quote_identifier(get_namespace_name(get_rel_namespace(elsewhere)))};
}

}  // namespace

ScreenedSql screen_sql(const std::string& sql, const std::vector<Readable>& readable) {
  const char* text = to_server(sql);
  const NamesUsed names = call([&]() noexcept { return names_in(text); });

  ScreenedSql screened;
  std::map<int, const char*, std::greater<>> schemas;  // by position, from the end of the text
  for (int i = 0; i < list_length(names.relations); ++i) {
    const RangeVar* name = list_nth_node(RangeVar, names.relations, i);
    const Resolved resolved = call([&]() noexcept { return resolve(name, names, readable); });
    if (resolved.relation != InvalidOid) add_once(screened.relations, resolved.relation);
    if (resolved.missing_schema != nullptr) schemas[name->location] = resolved.missing_schema;
  }
  std::string qualified = text;
  for (const auto& [position, schema] : schemas) {
    const bool spaced = qualified[position - 1] == ' ';  // not so in FROM"name"
    qualified.insert(position, std::string(spaced ? "" : " ") + schema + ".");
  }
  screened.sql = to_utf8(qualified);
  return screened;
}

}  // namespace fundqa::pg
