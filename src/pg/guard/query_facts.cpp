#include "pg/guard/query_facts.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "nodes/parsenodes.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
}

namespace fundqa::pg {
namespace {

using UsedColumn = QueryFacts::Column;
using Comparison = QueryFacts::Comparison;

// A query and those around it, which its outer references lead to.
struct Scope {
  Query* query = nullptr;
  const Scope* outer = nullptr;

  [[nodiscard]] const Scope& up(Index levels) const { return levels == 0 ? *this : outer->up(levels - 1); }
};

template <typename Item = Node>
std::vector<Item*> items_of(const List* list) {
  std::vector<Item*> items;
  items.reserve(list_length(list));
  for (int i = 0; i < list_length(list); ++i) items.push_back(static_cast<Item*>(list_nth(list, i)));
  return items;
}

template <typename Item>
Node* as_node(Item* item) {
  return reinterpret_cast<Node*>(item);
}

bool collect_child(Node* child, void* children) {
  if (child != nullptr) *static_cast<List**>(children) = lappend(*static_cast<List**>(children), child);
  return false;
}

// PostgreSQL's walker only lists one level, so that no C++ frame ever lies below its own.
std::vector<Node*> children_of(Node* node) {
  List* children = NIL;
  call([&]() noexcept {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
#if PG_VERSION_NUM >= 160000
    expression_tree_walker(node, collect_child, &children);
#else
    expression_tree_walker(node, reinterpret_cast<bool (*)()>(reinterpret_cast<void (*)()>(collect_child)),
                           &children);
#endif
  });
  return items_of(children);
}

std::string function_name(Oid function) {
  return call([&]() noexcept { return get_func_name(function); });
}

std::string operator_name(Oid id) {
  return call([&]() noexcept { return get_opname(id); });
}

std::string datum_text(Datum value, Oid type) {
  return to_utf8(call([&]() noexcept {
    if (type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID) {
      return JsonEncodeDateTime(nullptr, value, type, nullptr);  // whatever DateStyle says
    }
    Oid output = InvalidOid;
    bool varlena = false;
    getTypeOutputInfo(type, &output, &varlena);
    return OidOutputFunctionCall(output, value);
  }));
}

// Without casts, trimming and changes of case; `any_case` is set if one of the last two was there.
Node* unwrapped(Node* node, bool& any_case) {
  if (IsA(node, RelabelType)) return unwrapped(as_node(castNode(RelabelType, node)->arg), any_case);
  if (IsA(node, ArrayCoerceExpr)) return unwrapped(as_node(castNode(ArrayCoerceExpr, node)->arg), any_case);
  if (IsA(node, CoerceViaIO) && castNode(CoerceViaIO, node)->resulttype == TEXTOID)
    return unwrapped(as_node(castNode(CoerceViaIO, node)->arg), any_case);
  if (!IsA(node, FuncExpr)) return node;
  const FuncExpr* function = castNode(FuncExpr, node);
  const bool changes_case = list_length(function->args) == 1 &&
                            contains(std::array{"lower", "upper", "btrim"}, function_name(function->funcid));
  const bool widens = function->funcformat == COERCE_IMPLICIT_CAST;
  any_case = any_case || changes_case;
  return changes_case || widens ? unwrapped(items_of(function->args).front(), any_case) : node;
}

// A constant, or the members of a list of constants. Empty for anything else.
std::vector<std::string> constants_in(Node* wrapped, bool& any_case) {
  Node* node = unwrapped(wrapped, any_case);
  std::vector<std::string> values;
  if (IsA(node, ArrayExpr)) {
    for (Node* element : items_of(castNode(ArrayExpr, node)->elements)) {
      for (std::string& value : constants_in(element, any_case)) values.push_back(std::move(value));
    }
  }
  if (!IsA(node, Const) || castNode(Const, node)->constisnull) return values;
  const Const* constant = castNode(Const, node);
  if (constant->consttype != TEXTARRAYOID) return {datum_text(constant->constvalue, constant->consttype)};
  Datum* elements = nullptr;
  bool* nulls = nullptr;
  int count = 0;
  call([&]() noexcept {
    deconstruct_array(DatumGetArrayTypeP(constant->constvalue), TEXTOID, -1, false, TYPALIGN_INT, &elements,
                      &nulls, &count);
  });
  for (int i = 0; i < count; ++i) {
    if (!nulls[i]) values.push_back(datum_text(elements[i], TEXTOID));
  }
  return values;
}

// Whether each of its rows is one row of its FROM, so that it can be seen through.
bool is_plain(const Query* query) {
  return !query->hasAggs && !query->hasWindowFuncs && !query->hasTargetSRFs && query->groupClause == NIL &&
         query->distinctClause == NIL && query->limitCount == nullptr && query->setOperations == nullptr;
}

std::optional<Scope> subquery_of(const RangeTblEntry* entry, const Scope& scope) {
  if (entry->rtekind == RTE_SUBQUERY) return Scope{entry->subquery, &scope};
  if (entry->rtekind != RTE_CTE || entry->self_reference) return std::nullopt;
  const Scope& owner = scope.up(entry->ctelevelsup);
  for (const CommonTableExpr* cte : items_of<CommonTableExpr>(owner.query->cteList)) {
    if (std::string_view(cte->ctename) == entry->ctename)
      return Scope{castNode(Query, cte->ctequery), &owner};
  }
  return std::nullopt;
}

std::string column_name(const RangeTblEntry* entry, AttrNumber number) {
  // An alias list may have renamed a relation's columns.
  return to_utf8(call([&]() noexcept {
    return entry->rtekind == RTE_RELATION ? get_attname(entry->relid, number, false)
                                          : strVal(list_nth(entry->eref->colnames, number - 1));
  }));
}

class FactFinder {
 public:
  QueryFacts find(Query* query) {
    read_query({query, nullptr});
    return std::move(facts_);
  }

 private:
  // CTEs that use each other twice double the work at each level.
  static constexpr int max_visits = 200'000;

  void count_visit() {
    call([]() noexcept { check_stack_depth(); });
    if (++visits_ > max_visits) throw Refusal(Reason::too_large, "The SQL is too intricate to be checked.");
  }

  std::size_t table_of(const RangeTblEntry* entry, const Scope& scope) {
    const auto [known, is_new] = tables_.emplace(entry, facts_.tables.size());
    if (!is_new) return known->second;
    QueryFacts::Table table;
    if (entry->rtekind == RTE_RELATION) table.relation = entry->relid;
    if (const std::optional<Scope> inner = subquery_of(entry, scope)) {
      const Query* query = inner->query;
      const List* keys = query->distinctClause != NIL ? query->distinctClause : query->groupClause;
      table.has_key = keys != NIL || query->hasAggs;
      for (SortGroupClause* key : items_of<SortGroupClause>(keys)) {
        const TargetEntry* target =
            call([&]() noexcept { return get_sortgroupclause_tle(key, query->targetList); });
        table.key.push_back(target->resjunk ? "" : column_name(entry, target->resno));
      }
    }
    facts_.tables.push_back(std::move(table));
    return known->second;
  }

  // The columns that an expression is made of. `is_bare` is cleared unless it is just one column.
  // Only with `to_origin` are subqueries that group, and changes of case, seen through.
  struct Trace {
    bool to_origin = false;
    bool is_bare = true;
    bool any_case = false;
    std::vector<UsedColumn> columns;

    [[nodiscard]] std::optional<UsedColumn> bare_column() const {
      return is_bare && columns.size() == 1 ? std::optional(columns.front()) : std::nullopt;
    }
  };

  void trace_var(const Var* var, const Scope& inner_scope, Trace& trace) {
    if (var->varattno <= 0) return;
    const Scope& scope = inner_scope.up(var->varlevelsup);
    const RangeTblEntry* entry = rt_fetch(var->varno, scope.query->rtable);
    const List* aliased = entry->rtekind == RTE_JOIN ? entry->joinaliasvars : NIL;
#if PG_VERSION_NUM >= 180000
    if (entry->rtekind == RTE_GROUP) aliased = entry->groupexprs;
#endif
    const std::optional<Scope> inner = subquery_of(entry, scope);
    if (aliased != NIL) {
      trace_node(items_of(aliased).at(var->varattno - 1), scope, trace);
    } else if (inner &&
               (is_plain(inner->query) || (trace.to_origin && inner->query->setOperations == nullptr))) {
      trace_node(as_node(items_of<TargetEntry>(inner->query->targetList).at(var->varattno - 1)->expr), *inner,
                 trace);
    } else {
      add_once(trace.columns, {table_of(entry, scope), column_name(entry, var->varattno)});
    }
  }

  void trace_node(Node* node, const Scope& scope, Trace& trace) {
    if (node == nullptr || IsA(node, Query)) return;
    count_visit();
    if (trace.to_origin) node = unwrapped(node, trace.any_case);
    if (IsA(node, Var)) return trace_var(castNode(Var, node), scope, trace);
    trace.is_bare = trace.is_bare && IsA(node, RelabelType);
    if (IsA(node, CaseExpr)) {
      for (const CaseWhen* when : items_of<CaseWhen>(castNode(CaseExpr, node)->args)) {
        trace_node(as_node(when->result), scope, trace);
      }
      return trace_node(as_node(castNode(CaseExpr, node)->defresult), scope, trace);
    }
    for (Node* child : children_of(node)) trace_node(child, scope, trace);
  }

  std::vector<UsedColumn> columns_of(Node* node, const Scope& scope) {
    Trace trace;
    trace_node(node, scope, trace);
    return trace.columns;
  }

  std::optional<UsedColumn> bare_column(Node* node, const Scope& scope) {
    Trace trace;
    trace_node(node, scope, trace);
    return trace.bare_column();
  }

  void read_equality(Node* left, Node* right, const Scope& scope, QueryFacts::Sum& sum) {
    const std::optional<UsedColumn> column = bare_column(left, scope);
    if (!column) return;
    const std::vector<UsedColumn> others = columns_of(right, scope);
    if (others.empty()) sum.fixed.push_back(*column);
    if (bare_column(right, scope)) sum.joins.emplace_back(*column, others.front());
  }

  void read_condition(Node* node, const Scope& scope, QueryFacts::Sum& sum) {
    if (node == nullptr) return;
    if (is_andclause(node)) {
      for (Node* part : children_of(node)) read_condition(part, scope, sum);
      return;
    }
    const std::size_t joins = sum.joins.size();
    if (IsA(node, OpExpr) && operator_name(castNode(OpExpr, node)->opno) == "=") {
      const std::vector<Node*> sides = items_of(castNode(OpExpr, node)->args);
      read_equality(sides.front(), sides.back(), scope, sum);
      read_equality(sides.back(), sides.front(), scope, sum);
    }
    if (sum.joins.size() > joins) return;
    for (const UsedColumn& column : columns_of(node, scope)) add_once(sum.narrowed, column);
  }

  void read_rows(Node* node, const Scope& scope, QueryFacts::Sum& sum) {
    count_visit();
    if (IsA(node, RangeTblRef)) {
      const RangeTblEntry* entry = rt_fetch(castNode(RangeTblRef, node)->rtindex, scope.query->rtable);
      const std::optional<Scope> inner = subquery_of(entry, scope);
      if (inner && is_plain(inner->query)) return read_rows(as_node(inner->query->jointree), *inner, sum);
      add_once(sum.tables, table_of(entry, scope));
    } else if (IsA(node, JoinExpr)) {
      const JoinExpr* join = castNode(JoinExpr, node);
      read_rows(join->larg, scope, sum);
      read_rows(join->rarg, scope, sum);
      read_condition(join->quals, scope, sum);
    } else if (IsA(node, FromExpr)) {
      for (Node* item : items_of(castNode(FromExpr, node)->fromlist)) read_rows(item, scope, sum);
      read_condition(castNode(FromExpr, node)->quals, scope, sum);
    }
  }

  void read_sum(Node* argument, ::Expr* filter, const List* keys, const Scope& scope) {
    QueryFacts::Sum sum;
    sum.added = columns_of(argument, scope);
    read_rows(as_node(scope.query->jointree), scope, sum);
    read_condition(as_node(filter), scope, sum);
    read_case_tests(argument, scope, sum);
    for (SortGroupClause* key : items_of<SortGroupClause>(keys)) {
      Node* grouped = call([&]() noexcept { return get_sortgroupclause_expr(key, scope.query->targetList); });
      const bool bare = bare_column(grouped, scope).has_value();
      for (const UsedColumn& column : columns_of(grouped, scope))
        add_once(bare ? sum.fixed : sum.narrowed, column);
    }
    facts_.sums.push_back(std::move(sum));
  }

  void read_aggregate(const Aggref* aggregate, const Scope& scope) {
    if (aggregate->aggdistinct != NIL || function_name(aggregate->aggfnoid) != "sum") return;
    read_sum(as_node(items_of<TargetEntry>(aggregate->args).front()->expr), aggregate->aggfilter,
             scope.query->groupClause, scope);
  }

  // A window over groups adds the results of aggregates, which are read for themselves.
  void read_window(const WindowFunc* function, const Scope& scope) {
    if (scope.query->hasAggs || scope.query->groupClause != NIL || function_name(function->winfnoid) != "sum")
      return;
    for (const WindowClause* window : items_of<WindowClause>(scope.query->windowClause)) {
      if (window->winref == function->winref)
        read_sum(items_of(function->args).front(), function->aggfilter, window->partitionClause, scope);
    }
  }

  void read_case_tests(Node* node, const Scope& scope, QueryFacts::Sum& sum) {
    if (IsA(node, CaseExpr)) {
      std::vector<Node*> tests = {as_node(castNode(CaseExpr, node)->arg)};
      for (const CaseWhen* when : items_of<CaseWhen>(castNode(CaseExpr, node)->args)) {
        tests.push_back(as_node(when->expr));
      }
      for (Node* test : tests) {
        for (const UsedColumn& column : columns_of(test, scope)) add_once(sum.narrowed, column);
      }
    }
    for (Node* child : children_of(node)) read_case_tests(child, scope, sum);
  }

  void read_comparison(Oid operator_id, const List* arguments, const Scope& scope) {
    std::string name = operator_name(operator_id);
    Comparison comparison;
    comparison.negated = name == "<>" || name.starts_with('!');
    comparison.any_case = name.ends_with('*');
    std::erase_if(name, [](char c) { return c == '!' || c == '*'; });
    if (list_length(arguments) != 2 || !contains(std::array{"=", "<>", "~~", "~"}, name)) return;
    if (name == "~~") comparison.kind = Comparison::Kind::like;
    if (name == "~") comparison.kind = Comparison::Kind::regex;
    std::vector<Node*> sides = items_of(arguments);
    bool constant_changes_case = false;
    if (comparison.kind == Comparison::Kind::equal && !constants_in(sides[0], constant_changes_case).empty())
      std::swap(sides[0], sides[1]);
    Trace trace;
    trace.to_origin = true;
    trace_node(sides[0], scope, trace);
    const std::optional<UsedColumn> column = trace.bare_column();
    comparison.any_case = comparison.any_case || trace.any_case;
    comparison.values = constants_in(sides[1], constant_changes_case);
    if (!column || comparison.values.empty()) return;
    comparison.column = *column;
    facts_.comparisons.push_back(std::move(comparison));
  }

  void read_node(Node* node, const Scope& scope) {
    if (node == nullptr) return;
    if (IsA(node, Query)) return read_query({castNode(Query, node), &scope});
    if (IsA(node, Var)) {
      for (const UsedColumn& column : columns_of(node, scope)) add_once(facts_.columns, column);
    } else if (IsA(node, Const)) {
      bool ignored = false;
      for (std::string& value : constants_in(node, ignored)) facts_.constants.push_back(std::move(value));
    } else if (IsA(node, Aggref)) {
      read_aggregate(castNode(Aggref, node), scope);
    } else if (IsA(node, WindowFunc)) {
      read_window(castNode(WindowFunc, node), scope);
    } else if (IsA(node, OpExpr)) {
      read_comparison(castNode(OpExpr, node)->opno, castNode(OpExpr, node)->args, scope);
    } else if (IsA(node, ScalarArrayOpExpr)) {
      read_comparison(castNode(ScalarArrayOpExpr, node)->opno, castNode(ScalarArrayOpExpr, node)->args,
                      scope);
    } else if (IsA(node, SQLValueFunction) ||
               (IsA(node, FuncExpr) && function_name(castNode(FuncExpr, node)->funcid) == "now")) {
      facts_.reads_clock = true;
    }
    for (Node* child : children_of(node)) read_node(child, scope);
  }

  void read_query(const Scope& scope) {
    count_visit();
    const Query* query = scope.query;
    for (const CommonTableExpr* cte : items_of<CommonTableExpr>(query->cteList))
      read_node(cte->ctequery, scope);
    for (const RangeTblEntry* entry : items_of<RangeTblEntry>(query->rtable)) {
      if (entry->rtekind == RTE_RELATION) table_of(entry, scope);
      if (entry->rtekind == RTE_SUBQUERY) read_node(as_node(entry->subquery), scope);
      if (entry->rtekind == RTE_FUNCTION) read_node(as_node(entry->functions), scope);
      if (entry->rtekind == RTE_VALUES) read_node(as_node(entry->values_lists), scope);
#if PG_VERSION_NUM >= 180000
      if (entry->rtekind == RTE_GROUP) read_node(as_node(entry->groupexprs), scope);
#endif
    }
    for (Node* part : {as_node(query->targetList), as_node(query->jointree), query->havingQual,
                       query->limitCount, query->limitOffset}) {
      read_node(part, scope);
    }
  }

  QueryFacts facts_;
  std::map<const RangeTblEntry*, std::size_t> tables_;
  int visits_ = 0;
};

}  // namespace

QueryFacts facts_of(Query* query) { return FactFinder().find(query); }

}  // namespace fundqa::pg
