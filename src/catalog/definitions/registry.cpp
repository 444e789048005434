#include "catalog/definitions/registry.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/definitions/build.h"
#include "catalog/definitions/definition.h"
#include "catalog/definitions/export.h"
#include "catalog/definitions/understanding.h"
#include "catalog/definitions/validation.h"
#include "catalog/inference/sample.h"
#include "catalog/names/dictionary.h"
#include "catalog/renames.h"
#include "catalog/word_index.h"

namespace fundqa {
namespace {

Table owned_table(Database& database, std::uint32_t oid) {
  Table table = read_table(database, oid);
  if (!table.owned) throw Error("42501", "must be owner of relation " + table.relation());
  return table;
}

std::optional<std::uint32_t> registered_oid(Database& database, const std::string& test,
                                            const std::string& value) {
  const Cell oid =
      database.query("SELECT relation::oid::int8 FROM fundqa.definitions WHERE " + test, {value}).single();
  return oid ? std::optional(oid_in(oid)) : std::nullopt;
}

std::uint32_t dataset_oid(Database& database, const RelationFinder& finder, const std::string& name) {
  if (const auto oid = registered_oid(database, "name = $1", name)) return *oid;
  const auto relation = finder(name);
  if (relation && registered_oid(database, "relation = $1::oid", std::to_string(*relation))) return *relation;
  throw Error("42704", "dataset \"" + name + "\" does not exist", "",
              "Register its table with fundqa.register().");
}

// Two changes to one definition take turns, and the second starts from the first's result.
Table table_to_change(Database& database, std::uint32_t oid) {
  database.execute("SELECT 1 FROM fundqa.definitions WHERE relation = $1::oid FOR UPDATE",
                   {std::to_string(oid)});
  return owned_table(database, oid);
}

void save(Database& database, const Table& table) {
  database.execute(
      "UPDATE fundqa.definitions SET loaded = $2::bool, traits = $3::jsonb, definition = $4::jsonb, "
      "columns = $5::jsonb, numbered_in = relation, sampled_by = $6::int WHERE relation = $1::oid",
      {std::to_string(table.oid), table.loaded ? "true" : "false", json_text(table.traits),
       json_text(table.definition), json_text(column_record(table)), std::to_string(table.sampled_by)});
  store_words(database, table);
}

// The name may be taken by a dataset that the caller cannot see.
void claim_name(Database& database, const Table& table, const std::string& wanted) {
  const std::string oid = std::to_string(table.oid);
  const std::string qualified = table.schema + "_" + wanted;
  for (const std::string& name : {wanted, qualified, qualified + "_" + oid}) {
    database.execute(
        "INSERT INTO fundqa.definitions (relation, name) VALUES ($1::oid, $2) ON CONFLICT DO NOTHING",
        {oid, name});
    if (registered_oid(database, "relation = $1::oid", oid)) return;
  }
  throw Error("42710", "dataset \"" + wanted + "\" already exists");
}

// A table that has taken another's place by renames takes its dataset's name too, and what was defined under
// it.
void succeed_namesake(Database& database, Table& table) {
  const std::optional<std::uint32_t> oid = registered_oid(database, "name = $1", table.name);
  if (!oid || oid == table.oid) return;
  const Table seen = read_table(database, *oid);
  if (!seen.owned || seen.schema != table.schema) return;
  Table former = table_to_change(database, *oid);
  const auto rename = [&](Table& renamed, const std::string& name) {
    database.execute("UPDATE fundqa.definitions SET name = $2 WHERE relation = $1::oid",
                     {std::to_string(renamed.oid), name});
    renamed.dataset = name;
  };
  const bool taken = registered_oid(database, "name = $1", former.name).has_value();
  rename(former, taken ? former.name + "_" + std::to_string(former.oid) : former.name);
  save(database, former);
  rename(table, table.name);
  merge_change(former.definition, table.definition);
  table.definition = former.definition;
}

void sample(Database& database, Table& table, std::map<std::string, std::string> units) {
  for (const TableColumn& column : table.columns) units.emplace(column.name, table.written_unit(column.name));
  table.traits = sample_facts(database, table);
  table.sampled_by = sampling_version;
  for (const auto& [column, unit] : units) {
    if (!unit.empty()) table.traits[column].push_back(std::string(unit_trait) + unit);
  }
}

// What cannot be read just now keeps the traits that it had.
void sample_again(Database& database, Table& table) {
  const Json before = table.traits;
  sample(database, table, {});
  for (const auto& [name, traits] : before.items()) {
    if (!table.traits.contains(name) && table.column(name) != nullptr) table.traits[name] = traits;
  }
}

Table register_as(Database& database, std::uint32_t oid, const std::optional<std::string>& loaded_name,
                  std::map<std::string, std::string> units = {}) {
  if (const Table fresh = owned_table(database, oid); fresh.dataset.empty()) {
    claim_name(database, fresh, loaded_name.value_or(fresh.name));
  }
  Table table = table_to_change(database, oid);
  table.loaded = table.loaded || loaded_name;
  if (table.dataset != table.name) succeed_namesake(database, table);
  sample(database, table, std::move(units));
  save(database, table);
  return table;
}

// Most questions name a subject and need its dates, so those two get a btree even if each has its own.
void index_large_table(Database& database, const Table& table) {
  const Json definition = layered_definition(table);
  const TableColumn* time = table.column(definition.value("time", ""));
  const TableColumn* subject = table.column(definition.value("subject", ""));
  build_dictionary(database, table, time != nullptr ? time->name : "");
  if (time == nullptr) return;
  const std::string create = "CREATE INDEX ON " + table.relation() + " (";
  if (!time->indexed) database.execute(create + quote_identifier(time->name) + ")", {});
  if (subject == nullptr || !subject->indexed) return;
  const Rows existing = database.execute(
      "SELECT 1 FROM pg_index WHERE indrelid = $1::oid AND indkey[0] = $2::int2 AND indkey[1] = $3::int2 "
      "AND indisvalid AND indpred IS NULL",
      {std::to_string(table.oid), std::to_string(subject->number), std::to_string(time->number)});
  if (existing.single()) return;
  database.execute(create + quote_identifier(subject->name) + ", " + quote_identifier(time->name) + ")", {});
}

constexpr std::string_view askable_sql =
    "relkind IN ('r', 'p', 'v', 'm', 'f') AND relnamespace <> 'fundqa'::regnamespace";

void define_one(Database& database, const RelationFinder& finder, Json change,
                const Surroundings& surroundings) {
  if (!change.is_object()) throw definition_fault("", "must be an object, or an array of objects");
  const Json name = member(change, "dataset");
  if (!name.is_string()) throw definition_fault("dataset", "must be the name of a dataset");
  change.erase("dataset");
  Table table = table_to_change(database, dataset_oid(database, finder, name));
  try {
    check_shape(change);
    merge_change(table.definition, change);
    constexpr std::size_t most_bytes = 1 << 20;
    if (json_text(table.definition).size() > most_bytes)
      throw Error("54000", "definition is longer than 1 MB");
    validate_change(table, change, surroundings);
  } catch (Error& error) {
    error.detail = "The definition is that of dataset \"" + table.dataset + "\".";
    throw;
  }
  save(database, table);
}

Table register_askable(Database& database, std::uint32_t oid) {
  const std::string sql = "SELECT " + std::string(askable_sql) + " FROM pg_class WHERE oid = $1::oid";
  if (database.query(sql, {std::to_string(oid)}).single() == "false") {
    throw Error("42809", "cannot register " + read_table(database, oid).relation(),
                "Only tables and views outside schema fundqa can be registered.");
  }
  return register_as(database, oid, std::nullopt);
}

}  // namespace

std::string register_relation(Database& database, std::uint32_t oid) {
  const Table table = register_askable(database, oid);
  database.notice("registered dataset \"" + table.dataset + "\"", understanding(table));
  return table.dataset;
}

std::vector<std::string> register_schema(Database& database, const std::string& schema) {
  const Cell oid = database.query("SELECT oid::int8 FROM pg_namespace WHERE nspname = $1", {schema}).single();
  if (!oid) throw Error("3F000", "schema \"" + schema + "\" does not exist");
  const Rows relations = database.query(
      "SELECT oid::int8, relname, pg_has_role(relowner, 'USAGE') FROM pg_class c WHERE relnamespace = "
      "$1::oid AND " +
          std::string(askable_sql) +
          " AND NOT relispartition AND NOT EXISTS (SELECT FROM pg_depend "
          "WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e') ORDER BY relname",
      {oid});
  std::vector<std::string> names;
  for (const auto& row : relations.cells) {
    if (row[2] == "true") {
      names.push_back(register_as(database, oid_in(row[0]), std::nullopt).dataset);
    } else {
      database.notice("skipping \"" + row[1].value_or("") + "\"", "Only its owner can register it.");
    }
  }
  return names;
}

void register_loaded(Database& database, std::uint32_t oid, const std::string& name,
                     const std::map<std::string, std::string>& units) {
  const Table table = register_as(database, oid, name, units);
  constexpr double fewest_rows_for_a_dictionary = 50'000;
  const bool wanted = table.estimated_rows >= fewest_rows_for_a_dictionary && table.plain && table.cacheable;
  const auto unlisted = [&](const TableColumn& column) {
    return column.listing == Listing::none && holds_names(table, column);
  };
  if (wanted && std::ranges::any_of(table.columns, unlisted)) index_large_table(database, table);
}

void sample_if_outdated(Database& database, Table& table) {
  if (table.sampled_by >= sampling_version) return;
  // A question must not wait for another that is doing the same.
  const bool stores =
      table.owned && database.writable() &&
      database
          .execute("SELECT 1 FROM fundqa.definitions WHERE relation = $1::oid FOR UPDATE SKIP LOCKED",
                   {std::to_string(table.oid)})
          .single();
  if (stores) {
    database.act_as_owner(table.oid, [&] {
      Table stored = read_table(database, table.oid);
      sample_again(database, stored);
      save(database, stored);
      table.traits = stored.traits;
    });
  } else if (table.cacheable) {  // some of the rows would prove too much
    sample_again(database, table);
  }
  for (TableColumn& column : table.columns) column.prose = table.has_trait(column.name, "prose");
}

void sample_outdated(Database& database) {
  for (const std::string& text : table_texts(database)) {
    if (Table table = parse_table(text); table.owned) sample_if_outdated(database, table);
  }
}

void index_names(Database& database, std::uint32_t oid) {
  register_askable(database, oid);
  index_large_table(database, read_table(database, oid));
}

void unregister(Database& database, const RelationFinder& finder, const std::string& name, bool drop_table) {
  const Table table = table_to_change(database, dataset_oid(database, finder, name));
  if (drop_table && !table.loaded) {
    throw Error("55000", "table " + table.relation() + " was not loaded by fundqa", "",
                "Use DROP TABLE to drop it.");
  }
  drop_dictionary(database, table);
  database.execute("DELETE FROM fundqa.definitions WHERE relation = $1::oid", {std::to_string(table.oid)});
  if (drop_table) database.execute("DROP TABLE " + table.relation(), {});
}

void define(Database& database, const RelationFinder& finder, const Json& changes,
            const std::function<void(const Expr& call)>& check_call) {
  const auto find_table = [&](const std::string& name) -> std::optional<Table> {
    const auto oid = registered_oid(database, "name = $1", name);
    return oid ? std::optional(read_table(database, *oid)) : std::nullopt;
  };
  const Surroundings surroundings{find_table, check_call};
  if (!changes.is_array()) return define_one(database, finder, changes, surroundings);
  for (const Json& change : changes) define_one(database, finder, change, surroundings);
}

Json describe(Database& database, const RelationFinder& finder, const std::optional<std::string>& name) {
  const std::unique_ptr<Catalog> catalog = open_catalog(database, Settings{});
  const auto exported = [&](Table table) {
    if (!table.untrusted) sample_if_outdated(database, table);
    return exported_definition(table, catalog->find(table.dataset));
  };
  if (name) return exported(read_table(database, dataset_oid(database, finder, *name)));
  std::map<std::string, Json> by_name;
  for (const std::string& text : table_texts(database)) {
    database.check_for_interrupts();
    const Table table = parse_table(text);
    by_name[table.dataset] = exported(table);
  }
  Json all = Json::array();
  for (auto& [dataset, definition] : by_name) all.push_back(std::move(definition));
  return all;
}

}  // namespace fundqa
