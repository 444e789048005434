#include "catalog/renames.h"

#include <map>
#include <span>

#include "catalog/definitions/definition.h"

namespace fundqa {
namespace {

using NewNames = std::map<std::string, std::string>;
using ColumnList = std::vector<TableColumn>;

// By number. An owner can write anything into the record.
ColumnList recorded_columns(const Json& record) {
  ColumnList columns;
  for (const auto& [name, entry] : record.items()) {
    if (!entry.is_array() || entry.size() != 2 || !entry[0].is_number_integer() || !entry[1].is_string())
      continue;
    TableColumn& column = columns.emplace_back();
    column.name = name;
    column.number = entry[0];
    column.sql_type = entry[1];
  }
  std::ranges::sort(columns, {}, &TableColumn::number);
  return columns;
}

const TableColumn* numbered(const ColumnList& columns, int number) {
  const auto found = std::ranges::lower_bound(columns, number, {}, &TableColumn::number);
  return found == columns.end() || found->number != number ? nullptr : &*found;
}

bool has_name(const ColumnList& columns, const std::string& name) {
  return std::ranges::find(columns, name, &TableColumn::name) != columns.end();
}

NewNames renamed_by_number(const ColumnList& before, const Table& table) {
  NewNames renamed;
  for (const TableColumn& old : before) {
    const TableColumn* now = numbered(table.columns, old.number);
    if (now != nullptr && now->name != old.name) renamed[old.name] = now->name;
  }
  return renamed;
}

// A restore leaves no gap in the numbers, so a table that has one, and agrees with the record, is the
// original.
bool keeps_its_numbers(const ColumnList& before, const Table& table) {
  const auto stayed = [&](const TableColumn& old) {
    const TableColumn* now = table.column(old.name);
    return now == nullptr || now->number == old.number;
  };
  return !table.columns.empty() && table.columns.back().number > std::ssize(table.columns) &&
         std::ranges::all_of(before, stayed);
}

bool is_hidden(const Table& table, const std::string& name) {
  return member(member(member(table.definition, "fields"), name), "hidden") == true;
}

// Columns keep their order, so the names that went and those that came between the same two neighbours pair
// up. Where they do not, any of the new ones may be a hidden one.
NewNames renamed_by_order(const ColumnList& before, const Table& table, std::vector<std::string>& hidden) {
  NewNames renamed;
  auto old = before.begin();
  auto now = table.columns.begin();
  while (old != before.end() && now != table.columns.end()) {
    const auto old_end = std::find_if(
        old, before.end(), [&](const TableColumn& column) { return table.column(column.name) != nullptr; });
    const auto now_end = std::find_if(
        now, table.columns.end(), [&](const TableColumn& column) { return has_name(before, column.name); });
    const std::span gone(old, old_end);
    const std::span come(now, now_end);
    const bool pair_up =
        gone.size() <= come.size() &&
        std::ranges::equal(gone, come.first(gone.size()), {}, &TableColumn::sql_type, &TableColumn::sql_type);
    for (std::size_t at = 0; pair_up && at < gone.size(); ++at) renamed[gone[at].name] = come[at].name;
    if (!pair_up &&
        std::ranges::any_of(gone, [&](const TableColumn& column) { return is_hidden(table, column.name); }))
      std::ranges::transform(come, std::back_inserter(hidden), &TableColumn::name);
    if (old_end == before.end() || now_end == table.columns.end()) break;
    old = old_end + 1;
    now = now_end + 1;
  }
  return renamed;
}

void rename_traits(Json& traits, const NewNames& renamed) {
  const Json before = traits;
  for (const auto& [name, new_name] : renamed) {
    traits.erase(name);
    traits.erase(new_name);
  }
  for (const auto& [name, new_name] : renamed) {
    if (before.contains(name)) traits[new_name] = before[name];
  }
}

}  // namespace

Json column_record(const Table& table) {
  Json record = Json::object();
  for (const TableColumn& column : table.columns) {
    record[column.name] = Json::array({column.number, column.sql_type});
  }
  return record;
}

void follow_renames(Table& table, const Json& record, bool numbers_hold) {
  const ColumnList before = recorded_columns(record);
  std::vector<std::string> hidden;
  const NewNames renamed = numbers_hold || keeps_its_numbers(before, table)
                               ? renamed_by_number(before, table)
                               : renamed_by_order(before, table, hidden);
  // A column may take the name of one that was dropped, and then only one of their definitions is left.
  for (const auto& [name, new_name] : renamed) {
    if (is_hidden(table, name) || (is_hidden(table, new_name) && !renamed.contains(new_name)))
      hidden.push_back(new_name);
  }
  if (!renamed.empty()) {
    rename_fields(table.definition, renamed);
    rename_traits(table.traits, renamed);
    table.sampled_by = 0;  // some traits name other columns, and all are read in the light of names
  }
  for (const std::string& name : hidden) table.definition["fields"][name]["hidden"] = true;
}

}  // namespace fundqa
