// fundqa.load_report.
#include "ingest/report.h"
#include "base/text.h"
#include "pg/functions/definitions.h"
#include "pg/load/arguments.h"
#include "pg/load/table.h"
#include "pg/runtime/backend.h"

namespace fundqa::pg {
namespace {

// Users read and correct these tables, and docs/reports.md promises their form.
constexpr const char* fact_columns_sql = R"((
  id integer PRIMARY KEY, row_label text, column_label text, period text CHECK (period ~ '^[0-9]{4}$'),
  value numeric, unit text,
  scale integer NOT NULL CHECK (scale BETWEEN 0 AND 12),
  cell_row integer, cell_column integer, sentence text))";

// As rows for jsonb_populate_recordset. Values stay strings, so that they stay exact.
Json fact_rows(const std::vector<Fact>& facts) {
  const auto or_null = [](const auto& value) {
    return value == std::decay_t<decltype(value)>{} ? Json() : Json(value);
  };
  Json rows = Json::array();
  for (const Fact& fact : facts) {
    rows.push_back({{"id", fact.id},
                    {"row_label", or_null(fact.row_label)},
                    {"column_label", or_null(fact.column_label)},
                    {"period", or_null(fact.period)},
                    {"value", or_null(fact.value)},
                    {"unit", or_null(fact.unit)},
                    {"scale", fact.scale},
                    {"cell_row", or_null(fact.row)},
                    {"cell_column", or_null(fact.column)},
                    {"sentence", or_null(fact.sentence)}});
  }
  return rows;
}

Json describe_report(const TableName& table, const ingest::Report& report) {
  std::vector<std::string> periods;
  std::size_t from_cells = 0;
  std::size_t from_text = 0;
  for (const Fact& fact : report.facts) {
    if (fact.value.empty()) continue;
    ++(fact.row == 0 ? from_text : from_cells);
    if (fact.row != 0 && !fact.period.empty()) add_once(periods, fact.period);
  }
  std::ranges::sort(periods);
  return {{"table", table.qualified},
          {"table_facts", from_cells},
          {"text_facts", from_text},
          {"periods", periods},
          {"caption", report.caption}};
}

Json store_report(const std::string& name, const ingest::Report& report) {
  const TableName table = resolve_table_name(name);
  if (table.oid != InvalidOid) {
    throw Error("42P07", "relation " + table.qualified + " already exists", "",
                "Drop it first, or give the report another name.");
  }
  const std::unique_ptr<Database> database = open_database(current_settings());
  database->execute("CREATE TABLE " + table.qualified + " " + fact_columns_sql, {});
  database->execute("INSERT INTO " + table.qualified +
                        " SELECT * FROM jsonb_populate_recordset(NULL::" + table.qualified + ", $1::jsonb)",
                    {json_text(fact_rows(report.facts))});
  database->execute("ANALYZE " + table.qualified, {});
  register_loaded(table_oid(*database, table), table.name);
  Json definition = {{"dataset", table.name}, {"report", true}};
  if (!report.caption.empty()) definition["description"] = report.caption;
  database->execute("SELECT fundqa.define($1::jsonb)", {json_text(definition)});
  return describe_report(table, report);
}

}  // namespace
}  // namespace fundqa::pg

FUNDQA_FUNCTION(fundqa_load_report) {
  namespace pg = fundqa::pg;
  pg::require_arguments(fcinfo, {"name", "cells"});
  const std::string body = PG_ARGISNULL(2) ? "" : pg::text_argument(fcinfo, 2);
  const fundqa::ingest::Report report =
      fundqa::ingest::read_report(fundqa::parse_json(pg::jsonb_argument(fcinfo, 1)), body);
  return pg::jsonb_datum(fundqa::json_text(pg::store_report(pg::text_argument(fcinfo, 0), report)));
}
