// Answers as real columns: ask_rows, ask_cells and save_view.
#include <numeric>

#include "answer/cells.h"
#include "base/text.h"
#include "compile/compile.h"
#include "pg/functions/answer_row.h"
#include "pg/functions/request.h"
#include "pg/functions/result_set.h"
#include "pg/guard/guard.h"
#include "pg/runtime/backend.h"
#include "pg/runtime/spi.h"

extern "C" {
#include "catalog/namespace.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/varlena.h"
}

namespace fundqa::pg {
namespace {

// For each column of the caller's list, one of the answer: by name, or else all of them by position.
std::vector<std::size_t> pick_columns(const std::vector<std::string>& wanted,
                                      const std::vector<Column>& columns) {
  std::vector<std::size_t> picked;
  bool in_place = wanted.size() == columns.size();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto found = std::ranges::find(columns, wanted[i], &Column::name);
    if (found == columns.end()) continue;
    picked.push_back(found - columns.begin());
    in_place = in_place && picked.back() == i;
  }
  if (picked.size() == wanted.size()) return picked;
  if (!in_place) {
    std::vector<std::string> list;
    list.reserve(columns.size());
    for (const Column& column : columns)
      list.push_back(fundqa::quote_identifier(column.name) + " " + column.type);
    throw Error("42804", "column definition list does not match the answer",
                "The answer has the columns (" + join(list, ", ") + ").",
                "List some of them by name, or all of them in order.");
  }
  picked.resize(wanted.size());
  std::iota(picked.begin(), picked.end(), 0);
  return picked;
}

void raise_warning(const std::string& message, const std::string& hint) {
  call([&]() noexcept { ereport(WARNING, (errmsg("%s", message.c_str()), errhint("%s", hint.c_str()))); });
}

// By an option or by SET. A default of the server or the role is not the caller's wish.
bool caller_set_max_rows(FunctionCallInfo fcinfo) {
  if (!PG_ARGISNULL(1) && !parse_json(jsonb_argument(fcinfo, 1)).value("max_rows", Json()).is_null())
    return true;
  return call([]() noexcept {
    const char* now = pstrdup(GetConfigOption("fundqa.max_rows", false, false));
    return strcmp(now, GetConfigOptionResetString("fundqa.max_rows")) != 0;
  });
}

// BI tools show no WARNING, and would add up a part as if it were the whole.
Answer whole_answer(FunctionCallInfo fcinfo) {
  constexpr std::size_t most_rows = 10'000'000;
  Request request = lone_request(fcinfo);
  const bool may_cut = caller_set_max_rows(fcinfo);
  if (!may_cut) request.settings.max_rows = most_rows;
  Answer answer = answer_request(request);
  const bool overflowed = answer.reason_code == "too_large" && answer.trace.contains("run_ms");
  if (overflowed || (answer.rows.truncated && !may_cut)) {
    throw Error("54000", "answer is too large",
                overflowed ? answer.reason : "It has more than " + std::to_string(most_rows) + " rows.",
                "Narrow the question, set the option max_rows, or use fundqa.save_view.");
  }
  if (answer.rows.truncated) {
    raise_warning("answer was cut to " + std::to_string(answer.rows.cells.size()) + " rows",
                  "Raise the option max_rows, or use fundqa.save_view.");
  }
  return answer;
}

// The SQL behind an answer, with its relative periods left for each reading to work out.
std::string lasting_sql(const Answer& answer, const Settings& settings) {
  const std::unique_ptr<Database> database = open_database(settings);
  const std::unique_ptr<Catalog> catalog = open_catalog(*database, settings);
  std::string sql;
  if (answer.plan.contains("sql")) {
    sql = answer.plan["sql"];  // that of the answer may end in the row cap
    raise_warning("view holds SQL that was written, not compiled from a plan",
                  "Check that its dates move as you intend.");
  } else {
    sql = compile(check(plan_from_json(answer.plan), *catalog), *catalog, Periods::relative);
  }
  // What CREATE VIEW gets has passed the guard, and is known to run.
  const std::vector<Readable> readable = readable_relations(*catalog);
  database->run_guarded(sql, readable, 1);
  return screen_sql(sql, readable).sql;
}

}  // namespace

FUNDQA_FUNCTION(fundqa_ask_rows) {
  ResultSet result(fcinfo);
  const Answer answer = whole_answer(fcinfo);
  require_answered(answer);
  const std::vector<std::size_t> picked = pick_columns(result.column_names(), answer.rows.columns);
  std::vector<Cell> cells(picked.size());
  for (const std::vector<Cell>& row : answer.rows.cells) {
    std::ranges::transform(picked, cells.begin(), [&](std::size_t column) { return row[column]; });
    result.add(cells);
  }
  return ResultSet::done;
}

FUNDQA_FUNCTION(fundqa_ask_cells) {
  ResultSet result(fcinfo);
  write_cells(whole_answer(fcinfo), [&](const std::vector<Cell>& cells) { result.add(cells); });
  return ResultSet::done;
}

FUNDQA_FUNCTION(fundqa_save_view) {
  const Datum name = text_datum(required_text(fcinfo, 0, "name"));
  RangeVar* view = nullptr;
  const std::string quoted_name = to_utf8(call([&]() noexcept {
    view = makeRangeVarFromNameList(textToQualifiedNameList(DatumGetTextPP(name)));
    view->schemaname = get_namespace_name(RangeVarGetCreationNamespace(view));
    return quote_qualified_identifier(view->schemaname, view->relname);
  }));
  const Request request = lone_request(fcinfo, 1);
  const Answer answer = answer_request(request);
  require_answered(answer);

  // On the caller's search path, as the guard saw it.
  const std::string sql = lasting_sql(answer, request.settings);
  run_spi("CREATE VIEW " + quoted_name + " WITH (security_invoker) AS\n" + sql, {}, {.read_only = false});
  run_spi("COMMENT ON VIEW " + quoted_name + " IS " + quote_literal(request.question), {},
          {.read_only = false});
  return ObjectIdGetDatum(call([&]() noexcept { return RangeVarGetRelid(view, NoLock, false); }));
}

}  // namespace fundqa::pg
