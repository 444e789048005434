#include "catalog/table.h"

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "catalog/definitions/definition.h"
#include "catalog/renames.h"

namespace fundqa {
namespace {

// Here and below, OFFSET 0 makes a look-up a probe, where the planner would read a catalog once for each row.
constexpr std::string_view columns_sql = R"(
SELECT json_agg(json_strip_nulls(json_build_object(
  'name', a.attname, 'number', a.attnum, 'type', format_type(a.atttypid, a.atttypmod),
  'base', (WITH RECURSIVE chain AS (
             SELECT typname, typtype, typbasetype FROM pg_type WHERE oid = a.atttypid
             UNION ALL
             SELECT t.typname, t.typtype, t.typbasetype FROM chain,
               LATERAL (SELECT * FROM pg_type WHERE oid = chain.typbasetype OFFSET 0) t WHERE chain.typtype = 'd')
           SELECT CASE typtype WHEN 'e' THEN 'text' ELSE typname END FROM chain WHERE typtype <> 'd'),
  'comment', left(col_description(c.oid, a.attnum), 1000),
  'readable', has_column_privilege(c.oid, a.attnum, 'SELECT'),
  'primary', keys.is_primary, 'unique', keys.is_unique, 'indexed', keys.is_btree,
  'indexed_after', (SELECT f.attname FROM pg_index i JOIN pg_attribute f ON (f.attrelid, f.attnum) = (c.oid, i.indkey[0])
                    WHERE i.indrelid = c.oid AND i.indnkeyatts > 1 AND i.indkey[1] = a.attnum AND i.indisvalid
                      AND i.indpred IS NULL AND has_column_privilege(c.oid, f.attnum, 'SELECT')
                    ORDER BY i.indexrelid LIMIT 1),
  'parent', parent.confrelid::int8, 'parent_column', parent.attname)) ORDER BY a.attnum)
FROM pg_attribute a
CROSS JOIN LATERAL (
  SELECT bool_or(i.indisprimary AND i.indnkeyatts = 1) AS is_primary,
         bool_or(i.indisunique AND i.indnkeyatts = 1) AS is_unique,
         bool_or(i.indcollation[0] = a.attcollation AND (
           SELECT opcdefault AND opcmethod = (SELECT oid FROM pg_am WHERE amname = 'btree')
           FROM pg_opclass WHERE oid = i.indclass[0])) AS is_btree
  FROM pg_index i
  WHERE i.indrelid = c.oid AND i.indkey[0] = a.attnum AND i.indisvalid AND i.indpred IS NULL) keys
LEFT JOIN LATERAL (
  SELECT k.confrelid, p.attname
  FROM pg_constraint k JOIN pg_attribute p ON (p.attrelid, p.attnum) = (k.confrelid, k.confkey[1])
  WHERE k.conrelid = c.oid AND k.contype = 'f' AND k.conkey = ARRAY[a.attnum]
  ORDER BY k.conparentid, k.oid LIMIT 1) parent ON true
WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped)";

// The estimate is rounded so that an ANALYZE seldom makes a new dataset of an old one.
constexpr std::string_view tables_sql = R"(
SELECT json_strip_nulls(json_build_object(
  'dataset', d.name, 'oid', c.oid::int8, 'schema', n.nspname, 'name', c.relname,
  'comment', left(obj_description(c.oid, 'pg_class'), 2000),
  'schema_comment', nullif(left(obj_description(n.oid, 'pg_namespace'), 4000), 'standard public schema'),
  'rows', to_char(family.tuples, '9.9EEEE')::float8, 'loaded', d.loaded,
  'owned', pg_has_role(c.relowner, 'USAGE'),
  'cacheable', family.is_stored AND NOT row_security_active(c.oid),
  'untrusted', NOT family.is_stored
               AND (pg_has_role('pg_execute_server_program', 'MEMBER') OR pg_has_role('pg_write_server_files', 'MEMBER'))
               AND (SELECT NOT rolsuper AND rolname <> current_user FROM pg_roles WHERE oid = c.relowner),
  'shard_key', (SELECT json_agg(attname) FROM pg_partitioned_table JOIN pg_attribute
                  ON attrelid = partrelid AND attnum = ANY (partattrs)
                WHERE partrelid = c.oid AND NOT family.is_stored AND has_table_privilege(c.oid, 'SELECT')),
  'dictionary', (SELECT json_object_agg(column_name, entry) FROM fundqa.dictionary
                 WHERE c.relhastriggers AND relation = c.oid AND key = ''
                   AND (SELECT count(*) FROM pg_trigger WHERE tgrelid = c.oid AND tgenabled IN ('O', 'A')
                          AND tgfoid = 'fundqa._keep_dictionary'::regproc) = 3),
  'plain', c.relkind = 'r' AND NOT c.relhassubclass AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid),
  'has_children', c.relhassubclass,
  'unique_keys', (SELECT json_agg((SELECT json_agg(attname ORDER BY place)
                                   FROM unnest(i.indkey::int2[]) WITH ORDINALITY k(number, place)
                                   JOIN pg_attribute ON (attrelid, attnum) = (c.oid, number)
                                   WHERE place <= i.indnkeyatts) ORDER BY i.indexrelid)
                  FROM pg_index i WHERE i.indrelid = c.oid AND i.indisunique AND i.indnkeyatts > 1
                    AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL),
  'sampled_by', d.sampled_by, 'numbers_hold', d.numbered_in = c.oid, 'known_columns', d.columns,
  'columns', ({columns})))::text,
  d.relation::oid::int8
FROM {relations}
JOIN pg_namespace n ON n.oid = c.relnamespace
CROSS JOIN LATERAL (
  WITH RECURSIVE members(oid) AS (
    SELECT c.oid UNION SELECT inhrelid FROM pg_inherits JOIN members ON inhparent = members.oid)
  SELECT bool_and(m.relkind IN ('r', 'p', 'm')) AS is_stored,
         coalesce(sum(greatest(m.reltuples, 0)) FILTER (WHERE m.relkind <> 'p'), 0) AS tuples
  FROM members CROSS JOIN LATERAL (SELECT * FROM pg_class WHERE oid = members.oid OFFSET 0) m) family
WHERE {condition}
ORDER BY c.oid)";

std::string tables_query(std::string_view relations, std::string_view condition) {
  std::string sql = replace_all(std::string(tables_sql), "{columns}", columns_sql);
  return replace_all(replace_all(sql, "{relations}", relations), "{condition}", condition);
}

std::string registered_query(const std::string& condition) {
  return tables_query(
      "fundqa.definitions d CROSS JOIN LATERAL (SELECT * FROM pg_class WHERE oid = d.relation OFFSET 0) c",
      condition + " AND has_any_column_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE')");
}

// Completes the JSON objects that tables_sql gave. Its second column is null where the caller sees no
// registration.
std::vector<std::string> with_definitions(Database& database, const Rows& tables) {
  std::vector<std::string> texts = first_cells(tables);
  std::vector<std::string> oids;
  for (const auto& row : tables.cells) oids.push_back(row[1].value_or("0"));
  if (oids.empty()) return texts;
  const std::vector<std::string> additions = first_cells(database.query_definitions(
      "SELECT json_build_object('traits', traits, 'definition', coalesce(definition, '{}')::text)::text "
      "FROM unnest($1::oid[]) WITH ORDINALITY wanted(oid, place) "
      "LEFT JOIN fundqa.definitions ON relation = wanted.oid ORDER BY place",
      {array_text(oids)}));
  for (std::size_t at = 0; at < texts.size(); ++at) {
    texts[at].back() = ',';
    texts[at] += additions.at(at).substr(1);
  }
  return texts;
}

TableColumn parse_column(const Json& json, const Json& dictionary) {
  TableColumn column;
  column.name = json.at("name");
  column.sql_type = json.at("type");
  const std::string base = json.value("base", "");
  column.type = field_type(base);
  // SQL must treat these with care, also under the name of a domain.
  static const std::map<std::string, std::string> delicate = {
      {"float4", "real"}, {"float8", "double precision"}, {"money", "money"}};
  if (delicate.contains(base)) column.sql_type = delicate.at(base);
  column.comment = json.value("comment", "");
  column.number = json.at("number");
  column.readable = json.value("readable", false);
  column.primary = json.value("primary", false);
  column.unique = json.value("unique", false);
  column.indexed = json.value("indexed", false);
  if (const Json& listing = member(dictionary, column.name); column.has_text_index() && !listing.is_null()) {
    column.listing = listing == "by_words" ? Listing::by_words : Listing::too_many;
  }
  column.indexed_after = json.value("indexed_after", "");
  column.parent = json.value("parent", 0U);
  column.parent_column = json.value("parent_column", "");
  return column;
}

// An owner can write anything into their row, and that must not stop others from asking.
Json object_or_empty(const Json& json) { return json.is_object() ? json : Json::object(); }

Json stored_definition(const std::string& text) {
  try {
    Json definition = parse_json(text);
    check_shape(definition);
    return definition;
  } catch (const Error&) {
    return Json::object();
  }
}

}  // namespace

std::string Table::relation() const { return quote_identifier(schema) + "." + quote_identifier(name); }

const TableColumn* Table::column(std::string_view column_name) const {
  const auto found = std::ranges::find(columns, column_name, &TableColumn::name);
  return found == columns.end() ? nullptr : &*found;
}

bool Table::has_dictionary() const {
  return std::ranges::any_of(columns,
                             [](const TableColumn& column) { return column.listing != Listing::none; });
}

bool Table::has_trait(const std::string& column_name, std::string_view trait) const {
  const auto found = traits.find(column_name);
  return found != traits.end() && contains(*found, Json(trait));
}

std::string Table::written_unit(const std::string& column_name) const {
  for (const Json& trait : member(traits, column_name)) {
    const std::string text = trait.is_string() ? trait.get<std::string>() : "";
    if (text.starts_with(unit_trait)) return text.substr(unit_trait.size());
  }
  return {};
}

FieldType field_type(std::string_view base_type) {
  using enum FieldType;
  static const std::map<std::string_view, FieldType> types = {
      {"text", text},        {"varchar", text},    {"bpchar", text},         {"name", text},
      {"citext", text},      {"int2", integer},    {"int4", integer},        {"int8", integer},
      {"smallint", integer}, {"integer", integer}, {"bigint", integer},      {"numeric", decimal},
      {"float4", decimal},   {"float8", decimal},  {"money", decimal},       {"bool", boolean},
      {"boolean", boolean},  {"date", date},       {"timestamp", timestamp}, {"timestamptz", timestamptz}};
  const auto found = types.find(base_type);
  return found == types.end() ? other : found->second;
}

std::vector<std::string> first_cells(const Rows& rows) {
  std::vector<std::string> cells;
  for (const auto& row : rows.cells) cells.push_back(row[0].value_or(""));
  return cells;
}

std::uint32_t oid_in(const Cell& cell) { return static_cast<std::uint32_t>(std::stoul(cell.value_or("0"))); }

std::string array_text(const std::vector<std::string>& elements) {
  return elements.empty() ? "{}" : "{\"" + join(elements, "\",\"") + "\"}";
}

std::vector<std::string> table_texts(Database& database) {
  static const std::string sql = registered_query("true");
  return with_definitions(database, database.query(sql, {}));
}

std::vector<std::string> table_texts(Database& database, const std::vector<std::uint32_t>& relations) {
  static const std::string sql = registered_query("d.relation = ANY ($1::oid[])");
  std::vector<std::string> oids;
  oids.reserve(relations.size());
  for (const std::uint32_t oid : relations) oids.push_back(std::to_string(oid));
  return with_definitions(database, database.query_often(sql, {array_text(oids)}));
}

Table parse_table(const std::string& text) {
  const Json json = Json::parse(text);
  Table table;
  table.dataset = json.value("dataset", "");
  table.oid = json.at("oid");
  table.schema = json.at("schema");
  table.name = json.at("name");
  table.comment = json.value("comment", "");
  table.schema_comment = json.value("schema_comment", "");
  table.estimated_rows = json.value("rows", 0.0);
  table.shard_key = json.value("shard_key", std::vector<std::string>{});
  table.unique_keys = json.value("unique_keys", std::vector<std::vector<std::string>>{});
  table.has_children = json.value("has_children", false);
  table.loaded = json.value("loaded", false);
  table.owned = json.value("owned", false);
  table.cacheable = json.value("cacheable", false);
  table.untrusted = json.value("untrusted", false);
  table.plain = json.value("plain", false);
  table.traits = object_or_empty(json.value("traits", Json()));
  table.definition = stored_definition(json.value("definition", "{}"));
  const Json dictionary = table.cacheable && table.plain ? json.value("dictionary", Json()) : Json();
  for (const Json& column : json.value("columns", Json())) {
    table.columns.push_back(parse_column(column, dictionary));
  }
  table.sampled_by = json.value("sampled_by", 0);
  follow_renames(table, object_or_empty(json.value("known_columns", Json())),
                 json.value("numbers_hold", false));
  for (TableColumn& column : table.columns) column.prose = table.has_trait(column.name, "prose");
  return table;
}

Table read_table(Database& database, std::uint32_t oid) {
  static const std::string sql =
      tables_query("pg_class c LEFT JOIN fundqa.definitions d ON d.relation = c.oid", "c.oid = $1::oid");
  const std::vector<std::string> texts =
      with_definitions(database, database.query(sql, {std::to_string(oid)}));
  if (texts.empty()) throw Error("42P01", "relation with OID " + std::to_string(oid) + " does not exist");
  return parse_table(texts.front());
}

}  // namespace fundqa
