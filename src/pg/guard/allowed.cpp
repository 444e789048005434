#include "pg/guard/allowed.h"

#include "base/text.h"

extern "C" {
#include "catalog/pg_type.h"
}

namespace fundqa::pg {
namespace {

// Each name stands between spaces. None has a side effect, runs SQL, or reads a setting or a catalog.
constexpr std::string_view listed_functions =
    " "
    // Aggregates
    "count sum avg min max stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop "
    "covar_samp regr_slope regr_intercept regr_r2 regr_count regr_avgx regr_avgy regr_sxx regr_sxy "
    "regr_syy percentile_cont percentile_disc mode bool_and bool_or every string_agg array_agg any_value "
    "json_agg jsonb_agg "
    // Windows
    "row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value "
    // Numbers
    "abs ceil ceiling floor round trunc sign sqrt cbrt power pow exp ln log log10 mod div pi width_bucket "
    "scale trim_scale to_number num_nulls num_nonnulls "
    // Text
    "lower upper initcap length char_length character_length btrim ltrim rtrim lpad rpad left right "
    "substr substring position strpos starts_with replace translate overlay reverse concat concat_ws "
    "split_part string_to_array ascii chr md5 normalize like_escape similar_to_escape regexp_replace "
    "regexp_match regexp_like regexp_substr regexp_count regexp_split_to_array to_char "
    // Time
    "now age date_part extract date_trunc date_bin make_date make_time make_timestamp make_timestamptz "
    "make_interval to_date to_timestamp timezone overlaps isfinite justify_days justify_hours "
    "justify_interval "
    // Arrays, sets and JSON
    "generate_series unnest cardinality array_length array_position array_remove array_append "
    "array_to_string to_jsonb jsonb_build_array jsonb_build_object jsonb_array_length "
    "jsonb_array_elements jsonb_array_elements_text jsonb_extract_path_text jsonb_typeof "
    // Casts written as calls
    "bool int2 int4 int8 float4 float8 numeric text date time timestamp timestamptz interval ";

constexpr auto listed_types = std::to_array<Oid>(
    {BOOLOID,        INT2OID,     INT4OID,   INT8OID,    FLOAT4OID, FLOAT8OID, NUMERICOID, MONEYOID,
     TEXTOID,        VARCHAROID,  BPCHAROID, UNKNOWNOID, DATEOID,   TIMEOID,   TIMETZOID,  TIMESTAMPOID,
     TIMESTAMPTZOID, INTERVALOID, UUIDOID,   JSONOID,    JSONBOID,  RECORDOID});

constexpr auto listed_expressions = std::to_array<NodeTag>({T_Var,
                                                            T_Const,
                                                            T_Param,
                                                            T_Aggref,
                                                            T_GroupingFunc,
                                                            T_WindowFunc,
                                                            T_SubscriptingRef,
                                                            T_FuncExpr,
                                                            T_NamedArgExpr,
                                                            T_OpExpr,
                                                            T_DistinctExpr,
                                                            T_NullIfExpr,
                                                            T_ScalarArrayOpExpr,
                                                            T_BoolExpr,
                                                            T_SubLink,
                                                            T_RelabelType,
                                                            T_CoerceViaIO,
                                                            T_ArrayCoerceExpr,
                                                            T_CollateExpr,
                                                            T_CaseExpr,
                                                            T_CaseTestExpr,
                                                            T_ArrayExpr,
                                                            T_RowExpr,
                                                            T_RowCompareExpr,
                                                            T_CoalesceExpr,
                                                            T_MinMaxExpr,
                                                            T_SQLValueFunction,
                                                            T_NullTest,
                                                            T_BooleanTest});

constexpr auto listed_clauses =
    std::to_array<NodeTag>({T_List, T_TargetEntry, T_FromExpr, T_JoinExpr, T_RangeTblRef, T_RangeTblFunction,
                            T_SetOperationStmt, T_CommonTableExpr, T_WindowClause, T_SortGroupClause});

}  // namespace

bool is_listed_function(std::string_view name) noexcept {
  for (auto at = listed_functions.find(name); at != std::string_view::npos;
       at = listed_functions.find(name, at + 1)) {
    if (listed_functions[at - 1] == ' ' && listed_functions[at + name.size()] == ' ') return true;
  }
  return false;
}

bool is_listed_type(Oid type) noexcept { return contains(listed_types, type); }
bool is_listed_expression(NodeTag tag) noexcept { return contains(listed_expressions, tag); }
bool is_listed_clause(NodeTag tag) noexcept { return contains(listed_clauses, tag); }

}  // namespace fundqa::pg
