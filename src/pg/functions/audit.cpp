// Checking answers afterwards: source_rows, replay and evaluate.
#include <limits>

#include "catalog/catalog.h"
#include "engine/evaluation.h"
#include "pg/functions/answer_row.h"
#include "pg/functions/log.h"
#include "pg/functions/result_set.h"
#include "pg/runtime/backend.h"
#include "pg/runtime/settings.h"

extern "C" {
#include "executor/executor.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
}

namespace fundqa::pg {
namespace {

constexpr std::size_t all_rows = std::numeric_limits<std::size_t>::max();

// The SQL may come from anyone, so it passes the guard again.
Rows rerun(const std::string& sql, std::size_t max_rows, const std::string& subject) {
  Settings settings = current_settings();
  settings.datasets.clear();  // that narrows questions, and this is none
  const std::unique_ptr<Database> database = open_database(settings);
  try {
    return database->run_guarded(sql, readable_relations(*open_catalog(*database, settings)), max_rows).rows;
  } catch (const Refusal& refusal) {
    throw Error(refusal.code == Reason::not_allowed ? "42501" : "22000", "could not run " + subject,
                refusal.what());
  }
}

Json provenance_argument(FunctionCallInfo fcinfo) {
  const char* text = call([&]() noexcept {
    bool is_null = false;
    const Datum provenance = GetAttributeByName(PG_GETARG_HEAPTUPLEHEADER(0), "provenance", &is_null);
    return is_null ? "null" : DatumGetCString(DirectFunctionCall1(jsonb_out, provenance));
  });
  const Json provenance = parse_json(to_utf8(text));
  return provenance.is_object() ? provenance : Json::object();
}

// The optional columns are read through to_jsonb, which has them or not.
Rows read_cases(FunctionCallInfo fcinfo, const Settings& settings) {
  if (PG_ARGISNULL(0)) throw Error("22004", "cases must not be null");
  const std::string table = to_utf8(call([&]() noexcept {
    const Oid relation = PG_GETARG_OID(0);
    const char* name = get_rel_name(relation);
    if (name == nullptr) {
      ereport(ERROR,
              (errcode(ERRCODE_UNDEFINED_TABLE), errmsg("relation with OID %u does not exist", relation)));
    }
    return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relation)), name);
  }));
  try {
    return open_database(settings)->query(
        "SELECT id::bigint, question::text, expected_sql::text, to_jsonb(c.*) ->> 'conversation', "
        "to_jsonb(c.*) ->> 'ordered' FROM " +
            table + " c ORDER BY 1",
        {});
  } catch (const Refusal& refusal) {
    throw Error("22023", "could not read the cases in " + table, refusal.what(),
                "The table needs the columns id, question and expected_sql.");
  }
}

}  // namespace

FUNDQA_FUNCTION(fundqa_source_rows) {
  ResultSet result(fcinfo);
  const Json provenance = provenance_argument(fcinfo);
  const Json sql = provenance.value("source_sql", Json());
  const Json rows_used = provenance.value("rows_used", Json());
  if (!sql.is_string()) {
    if (provenance.empty() || rows_used == 0) return ResultSet::done;
    throw Error("0A000", "cannot list the source rows of this answer",
                "It comes from written SQL, and has no source_sql.");
  }
  Rows rows = rerun(sql.get<std::string>(), all_rows, "the source_sql of the answer");
  if (rows_used != rows.cells.size()) {
    throw Error("55000", "data has changed since the answer was given",
                "It used " + json_text(rows_used) + " rows, and there are now " +
                    std::to_string(rows.cells.size()) + ".",
                "Ask again.");
  }
  Rows one{rows.columns, {{}}};
  for (std::vector<Cell>& row : rows.cells) {
    one.cells.front() = std::move(row);
    const std::string array = rows_json(one);
    result.add({array.substr(1, array.size() - 2)});
  }
  return ResultSet::done;
}

FUNDQA_FUNCTION(fundqa_replay) {
  const std::string id = std::to_string(PG_GETARG_INT64(0));
  const Rows entries =
      open_database(current_settings())
          ->query("SELECT sql, digest, max_rows FROM fundqa.log WHERE id = $1::bigint", {id});
  if (entries.cells.empty()) throw Error("P0002", "log entry " + id + " does not exist");
  const Cell& sql = entries.cells[0][0];
  const Cell& logged_digest = entries.cells[0][1];
  if (!sql || !logged_digest) throw Error("55000", "log entry " + id + " has no result to replay");

  const Rows rows = rerun(*sql, std::stoul(entries.cells[0][2].value_or("")), "the SQL of log entry " + id);
  const std::string digest = result_digest(rows);
  ResultSet(fcinfo).add({digest == *logged_digest ? "false" : "true", rows_json(rows), digest});
  return ResultSet::done;
}

FUNDQA_FUNCTION(fundqa_evaluate) {
  const Settings settings = settings_with(PG_ARGISNULL(1) ? "{}" : jsonb_argument(fcinfo, 1));
  const Rows cases = read_cases(fcinfo, settings);
  ResultSet result(fcinfo);
  std::map<std::string, Turns> conversations;
  for (const std::vector<Cell>& one : cases.cells) {
    const auto& [id, question, sql, conversation, ordered] = std::tie(one[0], one[1], one[2], one[3], one[4]);
    std::optional<Rows> expected;
    if (sql) expected = rerun(*sql, settings.max_rows, "the expected SQL of case " + id.value_or("null"));

    Turns none;
    Turns& turns = conversation ? conversations[*conversation] : none;
    const std::string text = question.value_or("");
    const auto start = std::chrono::steady_clock::now();
    const Answer answer =
        answer_with(settings, [&](const Backend& backend) { return ask(backend, text, turns); });
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    log_answer(text, conversation, answer, settings);

    result.add({id, question, std::string(judge(answer, expected, ordered == "true")),
                std::string(status_name(answer.status)),
                answer.reason.empty() ? answer.answer : answer.reason,
                answer.sql.empty() ? Cell{} : answer.sql, std::to_string(elapsed.count())});
  }
  return ResultSet::done;
}

}  // namespace fundqa::pg
