#include "ingest/appending.h"

#include <algorithm>

#include "ingest/names.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

std::string unit_text(const Unit& unit) {
  const std::string scale = "1" + std::string(static_cast<std::size_t>(unit.scale), '0');
  return unit.scale == 0 && !unit.name.empty() ? unit.name
                                               : std::string(strip("units of " + scale + " " + unit.name));
}

Error other_unit(const std::string& what, const Unit& file, const Unit& table) {
  return {"22P02",
          what + " in " + unit_text(file) + " in the file, but in " + unit_text(table) + " in the table", "",
          "Load the file into another table, or convert its figures."};
}

bool clash(const Unit& file, const Unit& table, bool currencies_may_differ) {
  if (file.scale != table.scale && (file.scale != 0 || !file.name.empty())) return true;
  if (file.name.empty() || table.name.empty() || may_be_same_unit(file.name, table.name)) return false;
  return !(currencies_may_differ && is_currency(file.name) && is_currency(table.name));
}

void reconcile_column(FileColumn& column, Schema& schema, const Survey& survey, const Precedent& table) {
  const auto found = table.units.find(column.name);
  Unit earlier = found == table.units.end() ? Unit{} : found->second;
  if (!table.knows_scales) earlier.scale = column.unit.scale;
  const auto or_titled = [](Unit unit, const Unit& other, const Titles& titles) {
    if (unit.name.empty() && is_currency(other.name)) unit.name = titles.unit.name;
    return unit;
  };
  const Unit ours = or_titled(column.unit, earlier, schema.titles);
  const Unit theirs = or_titled(earlier, column.unit, table.titles);
  const std::string what = "column \"" + column.name + "\" is";
  if (clash(ours, theirs, schema.names_currencies)) throw other_unit(what, ours, theirs);

  const Evidence& cells = survey.columns[column.position];
  const bool mixed = cells.other_unit || (!ours.name.empty() && !theirs.name.empty() &&
                                          !may_be_same_unit(ours.name, theirs.name));
  column.unit = mixed ? Unit{"", earlier.scale} : earlier;
  if (theirs.name.empty() && !cells.unit.empty() && !schema.names_currencies) {
    schema.warnings.push_back(what + " in " + cells.unit + " in the file, but its earlier rows have no unit");
  } else if (ours.name.empty() && cells.unitless && (!theirs.name.empty() || theirs.scale != ours.scale)) {
    schema.warnings.push_back(what + " in " + unit_text(theirs) +
                              " in the table, but has no unit in the file");
  }
}

// A statement's rows are events with their own dates, whatever day its title gives.
bool rows_are_dated(const Schema& schema, const Survey& survey) {
  return std::ranges::any_of(schema.columns, [&](const FileColumn& column) {
    return is_temporal(column.type) && !header_has(column.header, vocabulary().other_date) &&
           (column.is_added() || survey.columns[column.position].filled() * 10 >= survey.rows * 9);
  });
}

std::string title_date(const Titles& titles, const Schema& schema, const Precedent& table) {
  if (!titles.as_of) return "";
  const std::optional<Date> date = titles.date(schema.date_order ? schema.date_order : table.date_order);
  if (date) return iso_date(*date);
  throw Error("22007",
              "the date in the title of this file or an earlier one could have the day or the month first",
              "", R"(Give the option {"date_order": "dmy"} or {"date_order": "mdy"}.)");
}

// Gives the column's name.
std::string add_constant(Schema& schema, const Precedent& table, FileColumn column,
                         const std::string& known_name) {
  WordList taken = table.columns;
  for (const FileColumn& each : schema.columns) taken.push_back(each.name);
  column.name = contains(table.columns, known_name) ? known_name : unused_name(column.name, taken);
  column.indexed = true;
  if (std::ranges::count(schema.columns, column.name, &FileColumn::name) == 0)
    schema.columns.push_back(column);
  return column.name;
}

}  // namespace

void reconcile_units(Schema& schema, const Survey& survey, const Precedent& table) {
  Unit& unit = schema.titles.unit;
  const Unit held = {table.titles.unit.name, table.knows_scales ? table.titles.unit.scale : unit.scale};
  if (clash(unit, held, schema.names_currencies)) throw other_unit("amounts are", unit, held);
  if (unit.scale != held.scale) {
    schema.warnings.push_back("amounts are in " + unit_text(held) +
                              " in the table, but the file does not say so");
  }
  for (FileColumn& column : schema.columns) {
    const auto earlier = table.types.find(column.name);
    if (earlier != table.types.end() && is_numeric(earlier->second) && !column.is_added()) {
      reconcile_column(column, schema, survey, table);
    }
  }
  const bool differs = !unit.name.empty() && !may_be_same_unit(unit.name, held.name);
  unit = {differs ? "" : held.name, held.scale};
}

void tell_snapshots_apart(Schema& schema, const Survey& survey, const Precedent& table) {
  Titles& titles = schema.titles;
  const Titles& earlier = table.titles;
  const bool snapshot = titles.as_of && !rows_are_dated(schema, survey);
  const bool renamed = table.appending && !titles.name.empty() && !earlier.name.empty() &&
                       fold(titles.name) != fold(earlier.name);
  const bool redated =
      table.appending && snapshot && earlier.as_of && earlier.as_of->parts != titles.as_of->parts;
  if (table.appending) {
    schema.date_column = table.date_column;
    schema.name_column = table.name_column;
  }
  if (titles.as_of && (redated || !table.date_column.empty())) {
    schema.date_column = add_constant(schema, table,
                                      {.name = "as_of",
                                       .type = ColumnType::date,
                                       .labels = {{0, title_date(titles, schema, table)}},
                                       .earlier_value = title_date(earlier, schema, table)},
                                      table.date_column);
  } else if (table.appending && snapshot && !earlier.as_of) {
    schema.warnings.emplace_back(
        "the file's title has a date, but the table's earlier rows have none, so no column tells them apart");
  }
  if (!titles.name.empty() && ((renamed && snapshot) || !table.name_column.empty())) {
    schema.name_column = add_constant(
        schema, table, {.name = "portfolio", .labels = {{0, titles.name}}, .earlier_value = earlier.name},
        table.name_column);
  } else if (renamed) {
    schema.warnings.push_back("the file is of " + excerpt(titles.name) +
                              " and the table's earlier rows are of " + excerpt(earlier.name) +
                              ", but no column tells them apart");
  }
  if (table.appending) titles.name = renamed ? "" : earlier.name;
  if (table.appending && !(snapshot && earlier.as_of)) titles.as_of.reset();
  if (!schema.name_column.empty()) titles.name.clear();
  if (!schema.date_column.empty()) titles.as_of.reset();
}

}  // namespace fundqa::ingest
