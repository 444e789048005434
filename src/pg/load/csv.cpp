// fundqa.load_csv and fundqa.load_csv_file.
#include "base/error.h"
#include "ingest/copy_text.h"
#include "pg/load/arguments.h"
#include "pg/load/copy.h"
#include "pg/load/source.h"
#include "pg/load/table.h"
#include "pg/runtime/backend.h"

namespace fundqa::pg {
namespace {

LoadMode parse_mode(const std::string& mode) {
  if (mode == "create") return LoadMode::create;
  if (mode == "append") return LoadMode::append;
  if (mode == "replace") return LoadMode::replace;
  throw Error("22023", "unknown mode \"" + mode + "\"", "",
              "The modes are 'create', 'append' and 'replace'.");
}

Json describe_load(const LoadTarget& target, const ingest::Survey& survey, const ingest::Schema& schema,
                   const std::vector<std::string>& warnings) {
  Json report = {{"table", target.table().qualified},
                 {"rows", survey.rows},
                 {"row_id", target.row_id()},
                 {"encoding", survey.layout.encoding},
                 {"delimiter", std::string(1, survey.layout.delimiter)},
                 {"header_line", survey.layout.header_line},
                 {"columns", Json::array()},
                 {"skipped", Json::array()},
                 {"warnings", warnings}};
  if (schema.date_order) report["date_order"] = ingest::order_name(*schema.date_order);
  if (schema.decimal_mark) report["decimal_mark"] = std::string(1, static_cast<char>(*schema.decimal_mark));
  for (const ingest::FileColumn& column : schema.columns) {
    Json entry = {{"name", column.name}, {"type", ingest::type_name(column.type)}, {"header", column.header}};
    if (!column.unit.empty()) entry["unit"] = column.unit;
    report["columns"].push_back(entry);
  }
  for (const ingest::Skipped& run : survey.skipped) {
    report["skipped"].push_back(
        {{"line", run.first_line}, {"last_line", run.last_line}, {"reason", run.reason}, {"text", run.text}});
  }
  return report;
}

Datum load(FunctionCallInfo fcinfo, ingest::Source& file) {
  const LoadMode mode = parse_mode(text_argument(fcinfo, 2));
  const ingest::Options options = ingest::parse_options(parse_json(jsonb_argument(fcinfo, 3)));
  const std::unique_ptr<Database> database = open_database(current_settings());
  LoadTarget target(*database, text_argument(fcinfo, 0), mode);

  WatchedSource source(file);
  ingest::Layout layout = ingest::find_layout(source, options);
  source.begin("examining the file");
  const ingest::Survey survey = ingest::survey_file(source, std::move(layout), options);
  const ingest::Schema schema = ingest::decide_schema(survey, options, target.precedent());
  const std::string fingerprint = ingest::fingerprint(source);
  std::vector<std::string> warnings = survey.warnings;
  warnings.insert(warnings.end(), schema.warnings.begin(), schema.warnings.end());

  source.begin("loading rows");
  ingest::CopyText rows(source, survey, schema, options, target.prepare(schema, warnings));
  std::vector<std::string> columns = {target.row_id()};
  for (const ingest::FileColumn& column : schema.columns) columns.push_back(column.name);
  copy_into(target.table().oid, columns, [&] { return rows.next(); });
  source.announce("indexing and analyzing");
  target.finish(schema, fingerprint, warnings);

  for (const std::string& warning : warnings) {
    const char* message = to_server(warning);
    call([&]() noexcept { ereport(WARNING, (errmsg_internal("%s", message))); });
  }
  return jsonb_datum(json_text(describe_load(target, survey, schema, warnings)));
}

}  // namespace
}  // namespace fundqa::pg

FUNDQA_FUNCTION(fundqa_load_csv) {
  namespace pg = fundqa::pg;
  pg::require_arguments(fcinfo, {"name", "data", "mode", "options"});
  const bytea* data = pg::call([&]() noexcept { return PG_GETARG_BYTEA_PP(1); });
  fundqa::ingest::MemorySource source({VARDATA_ANY(data), VARSIZE_ANY_EXHDR(data)});
  return pg::load(fcinfo, source);
}

FUNDQA_FUNCTION(fundqa_load_csv_file) {
  namespace pg = fundqa::pg;
  pg::require_arguments(fcinfo, {"name", "path", "mode", "options"});
  pg::ServerFile file(pg::text_argument(fcinfo, 1));
  const Datum report = pg::load(fcinfo, file);
  file.check_unchanged();
  return report;
}
