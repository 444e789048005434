#include "answer/headings.h"

#include <algorithm>
#include <array>

#include "answer/answer.h"
#include "answer/describer.h"
#include "answer/units.h"
#include "base/text.h"

namespace fundqa {
namespace {

constexpr std::array heading_roles = {"key", "time", "figure"};

Heading::Role heading_role(const QueryColumn& column, Column::Kind kind) {
  if (column.term.is_time()) return column.is_key ? Heading::Role::time : Heading::Role::key;
  const Field* field = column.term.field;
  const bool measures = field != nullptr ? field->role == Role::measure : !column.is_key;
  return measures && kind == Column::Kind::number ? Heading::Role::figure : Heading::Role::key;
}

// A whole number is a key if it is named like one, or is the first column of several rows and columns.
Heading::Role heading_role(const Rows& rows, std::size_t at) {
  const Column& column = rows.columns[at];
  if (column.type == "date" || column.type.starts_with("timestamp")) return Heading::Role::time;
  const std::vector<std::string> words = words_of(column.name);
  const bool is_whole = contains(std::array{"smallint", "integer", "bigint"}, column.type);
  const bool like_key = (at == 0 && rows.columns.size() > 1 && rows.cells.size() > 1 && is_whole) ||
                        (!words.empty() && (words.back() == "id" || words.back() == "year"));
  return column.kind == Column::Kind::number && !like_key ? Heading::Role::figure : Heading::Role::key;
}

}  // namespace

std::string Heading::label_and_unit() const {
  const bool is_said = unit.empty() || fold(label).find(fold(unit)) != std::string::npos;
  return capitalized(is_said ? label : label + " (" + unit + ")");
}

std::vector<Heading> headings_of_plan(const Describer& describer, const Rows& rows) {
  const PlanView& view = describer.view();
  const std::size_t last = view.last();
  const std::optional<Fact> fact = fact_read_by(view.step(last), describer.catalog());
  std::vector<Heading> headings;
  for (std::size_t at = 0; at < rows.columns.size(); ++at) {
    const QueryColumn& column = view.query(last).columns[at];
    Heading& heading = headings.emplace_back();
    heading.label = fact ? fact->name() : describer.column_words(at, last);
    heading.role = heading_role(column, rows.columns[at].kind);
    heading.grain = column.term.calendar;
    if (heading.role == Heading::Role::figure)
      heading.unit = unit_of(view.checked(), last, at, describer.catalog());
  }
  return headings;
}

std::vector<Heading> headings_of_sql(const Rows& rows) {
  std::vector<Heading> headings;
  const std::vector<std::string> keys = row_keys(rows);
  headings.reserve(keys.size());
  for (std::size_t at = 0; at < keys.size(); ++at)
    headings.push_back({replace_all(keys[at], "_", " "), heading_role(rows, at)});
  return headings;
}

Json columns_json(const Rows& rows, const std::vector<Heading>& headings) {
  Json columns = Json::array();
  const std::vector<std::string> keys = row_keys(rows);
  for (std::size_t at = 0; at < keys.size(); ++at) {
    const Heading& heading = headings[at];
    Json& column = columns.emplace_back();
    column["name"] = keys[at];
    column["type"] = rows.columns[at].type;
    column["label"] = heading.label;
    column["role"] = heading_roles.at(static_cast<std::size_t>(heading.role));
    if (!heading.unit.empty()) column["unit"] = heading.unit;
    if (!heading.grain.empty()) column["grain"] = heading.grain;
  }
  return columns;
}

std::vector<Heading> headings_in(const Json& provenance, const Rows& rows) {
  std::vector<Heading> headings = headings_of_sql(rows);
  const auto columns = provenance.find("columns");
  if (columns == provenance.end() || !columns->is_array() || columns->size() != headings.size())
    return headings;
  for (std::size_t at = 0; at < headings.size(); ++at) {
    const Json& column = (*columns)[at];
    const auto role = std::ranges::find(heading_roles, text_member(column, "role")) - heading_roles.begin();
    if (role == std::ssize(heading_roles)) continue;
    headings[at] = {text_member(column, "label"), static_cast<Heading::Role>(role),
                    text_member(column, "unit"), text_member(column, "grain")};
  }
  return headings;
}

std::string text_member(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace fundqa
