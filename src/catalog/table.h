#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/database.h"
#include "base/json.h"
#include "catalog/dataset.h"

namespace fundqa {

// How the dictionary of a large table treats a column: see catalog/names/dictionary.h.
enum class Listing { none, by_words, too_many };

struct TableColumn {
  std::string name;
  std::string sql_type;
  FieldType type = FieldType::other;
  std::string comment;
  int number = 0;
  bool readable = true;       // by the caller
  bool primary = false;       // it is the whole primary key
  bool unique = false;        // by a constraint or an index
  bool indexed = false;       // a plain btree starts with it
  std::string indexed_after;  // a btree starts with that column, and this one comes next
  bool prose = false;         // it holds sentences, and no names
  Listing listing = Listing::none;
  std::uint32_t parent = 0;  // the table that its foreign key points at
  std::string parent_column;

  // Whether its btree can find a value of type text.
  [[nodiscard]] bool has_text_index() const { return indexed && is_plain_text(); }
  [[nodiscard]] bool is_plain_text() const {
    return sql_type == "text" || sql_type.starts_with("character varying");
  }
};

// A relation as PostgreSQL's catalogs and its row of fundqa.definitions describe it.
struct Table {
  std::string dataset;
  std::uint32_t oid = 0;
  std::string schema;
  std::string name;
  std::string comment;
  std::string schema_comment;
  std::vector<TableColumn> columns;
  std::vector<std::string> shard_key;  // the partition key, where partitions are foreign tables
  std::vector<std::vector<std::string>> unique_keys;  // the columns of each unique index on several
  double estimated_rows = 0;
  int sampled_by = 0;  // the sampling_version that its traits come from
  bool loaded = false;
  bool owned = false;     // by the caller
  bool cacheable = true;  // the caller sees all its rows, and only writes to this database change them
  bool plain = true;      // no view, and neither parent nor child of another table
  bool has_children = false;
  // A view or foreign table by which a lesser role could have its code run with the caller's power over the
  // server.
  bool untrusted = false;

  Json traits = Json::object();      // column -> what its values showed: catalog/inference/sample.h
  Json definition = Json::object();  // what its owner defined

  [[nodiscard]] std::string relation() const;  // schema-qualified and quoted
  [[nodiscard]] const TableColumn* column(std::string_view column_name) const;
  [[nodiscard]] bool has_dictionary() const;
  [[nodiscard]] std::string written_unit(const std::string& column_name) const;  // in the loaded file
  [[nodiscard]] bool has_trait(const std::string& column_name, std::string_view trait) const;
};

// The start of the trait that gives a written unit.
constexpr std::string_view unit_trait = "unit ";

// `base_type` is no domain. Enums and citext count as text.
FieldType field_type(std::string_view base_type);

// The first column of a result that has no nulls.
std::vector<std::string> first_cells(const Rows& rows);

// A cell that holds an OID.
std::uint32_t oid_in(const Cell& cell);

// The text of an array, for a parameter. The elements must hold no quote or backslash.
std::string array_text(const std::vector<std::string>& elements);

// One JSON text for each registered relation that the caller may read, the oldest first. A text stays the
// same for as long as the Table that it stands for does.
std::vector<std::string> table_texts(Database& database);

// The same for those among `relations`.
std::vector<std::string> table_texts(Database& database, const std::vector<std::uint32_t>& relations);

Table parse_table(const std::string& text);

// One relation, whether or not it is registered.
Table read_table(Database& database, std::uint32_t oid);

}  // namespace fundqa
