#include "pg/load/history.h"

#include <algorithm>

#include "base/text.h"

namespace fundqa::pg {
namespace {

constexpr std::string_view history_mark = "Loaded by fundqa: ";

// The owner can edit the comment, so nothing in it is taken on trust.
Json object_in(const Json& json, const char* key) {
  return json.contains(key) && json[key].is_object() ? json[key] : Json::object();
}

int stored_scale(const Json& json) { return json.is_number_unsigned() && json <= 12 ? json.get<int>() : 0; }

// As written, where the day and the month could still be swapped.
std::string stored_date(const ingest::Schema& schema) {
  if (const std::optional<Date> date = schema.titles.date(schema.date_order)) return iso_date(*date);
  if (!schema.titles.as_of) return "";
  const auto [first, second, year] = schema.titles.as_of->parts;
  return std::to_string(first) + "/" + std::to_string(second) + (year < 10 ? "/0" : "/") +
         std::to_string(year);
}

// Members of a definition, by their JSON pointers.
Json stated_by(const ingest::Schema& schema) {
  const ingest::Titles& titles = schema.titles;
  Json stated = Json::object();
  if (!titles.name.empty()) stated["/title"] = titles.name;
  if (const std::optional<Date> date = titles.date(schema.date_order))
    stated["/description"] = "As of " + iso_date(*date);
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  if (titles.unit.name.size() == 3 && std::ranges::all_of(titles.unit.name, is_capital))
    stated["/currency"] = titles.unit.name;
  if (titles.unit.scale != 0) stated["/scale"] = titles.unit.scale;
  if (!schema.date_column.empty()) {
    stated["/time"] = schema.date_column;
    stated["/shape"] = "snapshots";
  }
  if (!schema.name_column.empty()) stated["/subject"] = schema.name_column;
  for (const ingest::FileColumn& column : schema.columns) {
    if (column.unit.scale != 0) stated["/fields/" + column.name + "/scale"] = column.unit.scale;
  }
  return stated;
}

}  // namespace

std::optional<LoadHistory> LoadHistory::parse(const std::string& comment) {
  if (!comment.starts_with(history_mark)) return std::nullopt;
  LoadHistory history;
  history.json_ = parse_json(comment.substr(history_mark.size()));
  return history.json_.is_object() ? std::optional(history) : std::nullopt;
}

std::string LoadHistory::comment() const { return std::string(history_mark) + json_text(json_); }

std::string LoadHistory::text(const char* key) const {
  return json_.contains(key) && json_[key].is_string() ? json_[key].get<std::string>() : "";
}

void LoadHistory::forget_rows() {
  json_ = {{"date_column", text("date_column")},
           {"name_column", text("name_column")},
           {"stated", object_in(json_, "stated")}};
}

void LoadHistory::recall(ingest::Precedent& precedent) const {
  precedent.date_order = ingest::parse_order(text("date_order"));
  const std::string mark = text("decimal_mark");
  if (mark == "." || mark == ",") precedent.decimal_mark = static_cast<ingest::DecimalMark>(mark[0]);
  precedent.knows_scales = json_.contains("scale");
  precedent.titles.name = text("name");
  precedent.titles.as_of = ingest::read_moment(text("as_of"));
  precedent.titles.unit = {text("currency"), stored_scale(json_.value("scale", Json()))};
  const auto if_kept = [&](const std::string& column) {
    return contains(precedent.columns, column) ? column : "";
  };
  precedent.date_column = if_kept(text("date_column"));
  precedent.name_column = if_kept(text("name_column"));
  const Json scales = object_in(json_, "scales");
  for (const auto& [column, scale] : scales.items()) precedent.units[column].scale = stored_scale(scale);
}

void LoadHistory::record(const ingest::Schema& schema) {
  if (schema.date_order) json_["date_order"] = ingest::order_name(*schema.date_order);
  if (schema.decimal_mark) json_["decimal_mark"] = std::string(1, static_cast<char>(*schema.decimal_mark));
  json_["name"] = schema.titles.name;
  json_["as_of"] = stored_date(schema);
  json_["currency"] = schema.titles.unit.name;
  json_["scale"] = schema.titles.unit.scale;
  json_["date_column"] = schema.date_column;
  json_["name_column"] = schema.name_column;
  json_["scales"] = object_in(json_, "scales");
  for (const ingest::FileColumn& column : schema.columns) {
    if (column.unit.scale != 0) json_["scales"][column.name] = column.unit.scale;
  }
}

Json LoadHistory::restate(const ingest::Schema& schema, const Json& definition) {
  const Json before = object_in(json_, "stated");
  const Json defined = definition.flatten();
  json_["stated"] = stated_by(schema);
  Json wanted = json_["stated"];
  for (const char* key : {"/title", "/description", "/currency", "/scale", "/time", "/shape", "/subject"}) {
    if (before.contains(key)) wanted.emplace(key, nullptr);
  }
  for (const ingest::FileColumn& column : schema.columns) {
    const std::string key = "/fields/" + column.name + "/scale";
    if (before.contains(key)) wanted.emplace(key, nullptr);
  }
  Json change = Json::object();
  for (const auto& [key, value] : wanted.items()) {
    const bool owners = defined.contains(key) && defined[key] != before.value(key, Json());
    if (owners) continue;
    // Not by the pointer, which would take a column named 2024 for a place in an array.
    Json* member = &change;
    for (const std::string& name : split(key, '/')) member = &(*member)[name];
    *member = value;
  }
  return change;
}

}  // namespace fundqa::pg
