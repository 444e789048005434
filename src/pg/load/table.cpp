#include "pg/load/table.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "ingest/names.h"
#include "pg/functions/definitions.h"

extern "C" {
#include "catalog/namespace.h"
#include "utils/lsyscache.h"
#include "utils/varlena.h"
}

namespace fundqa::pg {
namespace {

constexpr std::string_view history_mark = "Loaded by fundqa: ";

constexpr const char* primary_key_sql = R"(
SELECT a.attname, obj_description(k.oid, 'pg_constraint'), k.conname
FROM pg_constraint k JOIN pg_attribute a ON (a.attrelid, a.attnum) = (k.conrelid, k.conkey[1])
WHERE k.conrelid = $1::oid AND k.contype = 'p')";

constexpr const char* columns_sql = R"(
SELECT attname, CASE typname WHEN 'int8' THEN 'bigint' WHEN 'bool' THEN 'boolean' ELSE typname END,
       EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass
                                       AND (refobjid, refobjsubid) = (attrelid, attnum))
FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
WHERE attrelid = $1::oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum)";

constexpr const char* has_index_sql = R"(
SELECT 1 FROM pg_index JOIN pg_attribute ON (attrelid, attnum) = (indrelid, indkey[0])
WHERE indrelid = $1::oid AND attname = $2)";

constexpr const char* cascading_sql = R"(
SELECT conrelid::regclass FROM pg_constraint WHERE confrelid = $1::oid AND confdeltype NOT IN ('a', 'r'))";

std::string column_definition(const ingest::FileColumn& column) {
  return quote_identifier(column.name) + " " + std::string(ingest::type_name(column.type));
}

}  // namespace

TableName resolve_table_name(const std::string& name) {
  const Datum given = text_datum(name);
  TableName table;
  const char* schema = nullptr;
  const char* relation = nullptr;
  call([&]() noexcept {
    const RangeVar* parsed = makeRangeVarFromNameList(textToQualifiedNameList(DatumGetTextPP(given)));
    // Not by the search path, where "pg_class" or another schema's table might come first.
    const Oid space = RangeVarGetCreationNamespace(parsed);
    table.oid = get_relname_relid(parsed->relname, space);
    schema = get_namespace_name(space);
    relation = parsed->relname;
  });
  table.name = to_utf8(relation);
  table.qualified = quote_identifier(to_utf8(schema)) + "." + quote_identifier(table.name);
  return table;
}

Oid table_oid(Database& database, const TableName& table) {
  const Cell oid = database.execute("SELECT $1::regclass::oid", {table.qualified}).single();
  return static_cast<Oid>(std::stoul(oid.value_or("0")));
}

LoadTarget::LoadTarget(Database& database, const std::string& name, LoadMode mode)
    : database_(database), table_(resolve_table_name(name)), mode_(mode), history_(Json::object()) {
  if (table_.oid == InvalidOid) {
    if (mode == LoadMode::append) {
      throw Error("42P01", "table " + table_.qualified + " does not exist", "",
                  "Load the first file with mode 'create'.");
    }
    mode_ = LoadMode::create;
  } else if (mode == LoadMode::create) {
    throw Error("42P07", "relation " + table_.qualified + " already exists", "",
                "Use mode 'append' or 'replace', or another name.");
  } else {
    open_existing();
  }
}

void LoadTarget::open_existing() {
  const Cell oid = std::to_string(table_.oid);
  if (!database_
           .execute("SELECT 1 FROM pg_class WHERE oid = $1::oid AND pg_has_role(relowner, 'USAGE')", {oid})
           .single()) {
    throw Error("42501", "must be owner of table " + table_.qualified);
  }
  // Readers go on; another load waits, so that row ids never clash.
  database_.execute("LOCK TABLE " + table_.qualified + " IN SHARE ROW EXCLUSIVE MODE", {});
  const Rows key = database_.execute(primary_key_sql, {oid});
  const std::string comment = key.cells.empty() ? "" : key.cells[0][1].value_or("");
  if (!comment.starts_with(history_mark)) {
    throw Error("42809", table_.qualified + " was not made by fundqa.load_csv", "",
                "Load the file under another name.");
  }
  row_id_ = key.single().value_or("");
  if (mode_ == LoadMode::append) history_ = parse_json(comment.substr(history_mark.size()));
  for (const std::vector<Cell>& row : database_.execute(columns_sql, {oid}).cells) {
    if (row[0] == row_id_) continue;
    existing_.push_back({row[0].value_or(""), ingest::parse_type(row[1].value_or("")), row[2] == "true"});
  }
}

bool LoadTarget::has_values(const Existing& column) const {
  const std::string test = quote_identifier(column.name) + " IS NOT NULL";
  return database_.execute("SELECT 1 FROM " + table_.qualified + " WHERE " + test + " LIMIT 1", {})
      .single()
      .has_value();
}

ingest::Precedent LoadTarget::precedent() const {
  ingest::Precedent precedent;
  for (const Existing& column : existing_) {
    // A column that has been empty so far is text only for want of evidence.
    const bool settled = column.in_view || (mode_ == LoadMode::append &&
                                            (column.type != ingest::ColumnType::text || has_values(column)));
    if (settled && column.type) precedent.types[column.name] = *column.type;
  }
  precedent.date_order = ingest::parse_order(history_.value("date_order", ""));
  const std::string mark = history_.value("decimal_mark", "");
  if (mark == "." || mark == ",") precedent.decimal_mark = static_cast<ingest::DecimalMark>(mark[0]);
  return precedent;
}

std::uint64_t LoadTarget::prepare(const ingest::Schema& schema, std::vector<std::string>& warnings) {
  if (mode_ == LoadMode::create) {
    create(schema);
    return 1;
  }
  if (mode_ == LoadMode::replace) remove_rows();
  for (const ingest::FileColumn& column : schema.columns) fit_column(column);
  for (const Existing& column : existing_) {
    if (std::ranges::count(schema.columns, column.name, &ingest::FileColumn::name) == 0) {
      handle_absent(column, warnings);
    }
  }
  return free_row_id();
}

std::uint64_t LoadTarget::free_row_id() const {
  const std::string last =
      "SELECT greatest(max(" + quote_identifier(row_id_) + "), 0) FROM " + table_.qualified;
  return std::stoull(database_.execute(last, {}).single().value_or("0")) + 1;
}

// For rows inserted by hand. Unlike setval, this is undone if the load fails.
void LoadTarget::restart_row_ids() {
  const Cell sequence =
      database_.execute("SELECT pg_get_serial_sequence($1, $2)", {table_.qualified, row_id_}).single();
  if (sequence)
    database_.execute("ALTER SEQUENCE " + *sequence + " RESTART " + std::to_string(free_row_id()), {});
}

// TRUNCATE would be faster, but it blocks readers, and then shows those who began earlier an empty table.
void LoadTarget::remove_rows() {
  const Cell other = database_.execute(cascading_sql, {std::to_string(table_.oid)}).single();
  if (other) {
    throw Error("2BP01", "replacing the rows of " + table_.qualified + " would change table " + *other,
                "Its foreign key has an ON DELETE action.");
  }
  database_.execute("DELETE FROM " + table_.qualified, {});
}

void LoadTarget::create(const ingest::Schema& schema) {
  std::vector<std::string> names;
  std::vector<std::string> definitions;
  for (const ingest::FileColumn& column : schema.columns) {
    names.push_back(column.name);
    definitions.push_back(column_definition(column));
  }
  row_id_ = ingest::unused_name("row_id", names);
  database_.execute("CREATE TABLE " + table_.qualified + " (" + quote_identifier(row_id_) +
                        " bigint GENERATED BY DEFAULT AS IDENTITY, " + join(definitions, ", ") + ")",
                    {});
  table_.oid = table_oid(database_, table_);
}

void LoadTarget::fit_column(const ingest::FileColumn& column) {
  const auto existing = std::ranges::find(existing_, column.name, &Existing::name);
  if (existing == existing_.end()) {
    if (mode_ == LoadMode::append || column.name == row_id_) {
      throw Error("22P04",
                  "the file's column \"" + column.name + "\" has no place in table " + table_.qualified, "",
                  "Match it to a column with the option {\"names\": {\"" + column.name +
                      "\": \"...\"}}, or add it to the table first.");
    }
    alter("ADD COLUMN " + column_definition(column));
    return;
  }
  // A type of the owner's choosing stays, and COPY checks the cells against it.
  if (!existing->type || existing->type == column.type) return;
  const std::string name = quote_identifier(column.name);
  const std::string type(ingest::type_name(column.type));
  if (existing->in_view) {
    throw Error("2BP01", "column \"" + column.name + "\" must become " + type + ", but a view depends on it",
                "",
                "Drop the view, load the file, and create the view again. The option \"types\" avoids this, "
                "if the first load gives the wider type.");
  }
  alter("ALTER COLUMN " + name + " TYPE " + type + " USING " + name + "::text::" + type);
}

void LoadTarget::handle_absent(const Existing& column, std::vector<std::string>& warnings) {
  const bool kept = mode_ == LoadMode::append || column.in_view;
  if (!kept) alter("DROP COLUMN " + quote_identifier(column.name));
  warnings.push_back("column \"" + column.name + "\" is not in the file, so it " +
                     (kept ? "is null in the new rows" : "was dropped"));
}

void LoadTarget::finish(const ingest::Schema& schema, const std::string& fingerprint,
                        std::vector<std::string>& warnings) {
  if (mode_ == LoadMode::create) alter("ADD PRIMARY KEY (" + quote_identifier(row_id_) + ")");
  restart_row_ids();
  for (const ingest::FileColumn& column : schema.columns) {
    if (column.indexed) index(column);
  }

  if (contains(history_["sha256"], fingerprint)) {
    warnings.push_back("the same file was loaded into " + table_.qualified +
                       " before, so its rows are now repeated");
  } else {
    history_["sha256"].push_back(fingerprint);
  }
  if (schema.date_order) history_["date_order"] = ingest::order_name(*schema.date_order);
  if (schema.decimal_mark) history_["decimal_mark"] = std::string(1, static_cast<char>(*schema.decimal_mark));
  const Cell key = database_.execute(primary_key_sql, {std::to_string(table_.oid)}).cells.at(0).at(2);
  database_.execute("COMMENT ON CONSTRAINT " + quote_identifier(key.value_or("")) + " ON " +
                        table_.qualified + " IS " +
                        quote_literal(std::string(history_mark) + json_text(history_)),
                    {});

  database_.execute("ANALYZE " + table_.qualified, {});
  std::map<std::string, std::string> units;
  for (const ingest::FileColumn& column : schema.columns) {
    if (!column.unit.empty()) units[column.name] = column.unit;
  }
  register_loaded(table_.oid, table_.name, units);
}

void LoadTarget::index(const ingest::FileColumn& column) {
  if (database_.execute(has_index_sql, {std::to_string(table_.oid), column.name}).single()) return;
  database_.execute("CREATE INDEX ON " + table_.qualified + " (" + quote_identifier(column.name) + ")", {});
}

void LoadTarget::alter(const std::string& action) {
  database_.execute("ALTER TABLE " + table_.qualified + " " + action, {});
}

}  // namespace fundqa::pg
