#include "catalog/inference/templates.h"

#include <map>
#include <set>

#include "base/resources.h"
#include "base/text.h"
#include "catalog/definitions/definition.h"
#include "catalog/inference/naming.h"

namespace fundqa {
namespace {

struct Template {
  std::vector<WordList> required;                         // one role of each list must be filled
  std::vector<std::pair<std::string, WordList>> columns;  // role -> the names that fill it, the best first
  Json definition;                                        // with roles for the names of fields
};

// Role -> column.
struct Fit {
  std::map<std::string, std::string> filled;
  std::map<std::string, std::string> mistyped;
};

Template read_template(std::string_view text) {
  Template read{{}, {}, parse_json(text)};
  read.required = read.definition.at("requires").get<std::vector<WordList>>();
  read.definition.erase("requires");
  read.definition.erase("template");
  for (const auto& [role, field] : read.definition.at("fields").items()) {
    if (field.contains("columns")) read.columns.emplace_back(role, field.at("columns").get<WordList>());
    field.erase("columns");
  }
  check_shape(read.definition);
  return read;
}

const std::vector<Template>& templates() {
  static const std::vector<Template> all = [] {
    std::vector<Template> read;
    for (const auto& [path, text] : resources()) {
      if (path.starts_with("templates/")) read.push_back(read_template(text));
    }
    return read;
  }();
  return all;
}

bool suits(const Json& role, FieldType type) {
  Field typed;
  typed.type = type;
  return role == "time" ? typed.is_temporal() : role != "measure" || typed.is_numeric();
}

// Columns by their names without case and punctuation, and also without a prefix that all share.
std::map<std::string, const TableColumn*> columns_by_spelling(const Table& table) {
  std::map<std::string, const TableColumn*> spellings;
  for (const TableColumn& column : table.columns) spellings.emplace(squeezed(column.name), &column);
  const std::vector<Name> names = column_names(table);
  for (std::size_t at = 0; at < names.size(); ++at) {
    spellings.emplace(join(names[at].written, ""), &table.columns[at]);
    spellings.emplace(join(names[at].words, ""), &table.columns[at]);
  }
  return spellings;
}

Fit fit_of(const Template& candidate, const std::map<std::string, const TableColumn*>& spellings) {
  Fit fit;
  std::set<const TableColumn*> taken;
  for (const auto& [role, names] : candidate.columns) {
    for (const std::string& name : names) {
      const auto found = spellings.find(squeezed(name));
      if (found == spellings.end() || taken.contains(found->second)) continue;
      if (suits(member(candidate.definition.at("fields").at(role), "role"), found->second->type)) {
        taken.insert(found->second);
        fit.filled[role] = found->second->name;
        fit.mistyped.erase(role);
        break;
      }
      fit.mistyped.emplace(role, found->second->name);
    }
  }
  return fit;
}

bool is_enough(const Template& candidate, const Fit& fit) {
  return std::ranges::all_of(candidate.required, [&](const WordList& roles) {
    return std::ranges::any_of(roles, [&](const std::string& role) { return fit.filled.contains(role); });
  });
}

// A column that has a formula's name is the table's own word on that figure.
Json instantiate(const Template& chosen, Fit fit, const Table& table) {
  Json layer = chosen.definition;
  for (const auto& [role, field] : layer["fields"].items()) {
    if (!field.contains("formula")) continue;
    for (const TableColumn& column : table.columns) {
      if (squeezed(column.name) != squeezed(role)) continue;
      field.erase("formula");
      field.erase("unit");
      if (suits("measure", column.type)) fit.filled[role] = column.name;
    }
  }
  for (const TableColumn& column : table.columns) {
    if (layer.contains("conditions")) layer["conditions"].erase(column.name);
  }
  keep_columns(layer, [&](const std::string& role) { return fit.filled.contains(role); });
  rename_fields(layer, fit.filled);
  for (const auto& [role, column] : fit.mistyped) {
    if (!layer["fields"].contains(column)) {
      layer["fields"][column] = {{"label", chosen.definition.at("fields").at(role).value("label", role)}};
    }
  }
  for (Json& field : layer["fields"]) {
    if (!field.contains("adds_as")) field.erase("repeated_per");
  }
  if (!layer.contains("time")) layer.erase("snapshots");
  return layer;
}

// "Ticker" is another word for the security only where no column is called so.
void respect_column_names(Json& layer, const Json& inferred) {
  for (const auto& [name, field] : layer["fields"].items()) {
    if (!field.contains("synonyms")) continue;
    for (const auto& [column, other] : inferred.at("fields").items()) {
      if (column == name || layer["fields"].contains(column)) continue;
      std::erase(field["synonyms"].get_ref<Json::array_t&>(), other.at("label"));
    }
  }
}

// The template has words of its own for the columns that it knows: of the guesses, only their names stay.
void withdraw_guesses(Json& inferred, const Json& layer, const WordList& own_nouns) {
  const auto keep_name = [](Json& lower, const Json& upper) {
    const Json label = lower.at("label");
    const bool is_known = label == member(upper, "label") || contains(member(upper, "synonyms"), label);
    if (upper.contains("label") && !is_known) lower["synonyms"].push_back(label);
  };
  inferred["synonyms"] = own_nouns;
  if (own_nouns.empty()) inferred.erase("synonyms");
  keep_name(inferred, layer);
  for (const char* key : {"subject", "verbs", "names"}) inferred.erase(key);
  if (layer.contains("conditions")) inferred.erase("conditions");
  if (member(member(inferred.at("fields"), "margin"), "formula").is_string())
    inferred["fields"].erase("margin");
  for (const auto& [name, field] : inferred["fields"].items()) {
    const Json& upper = member(layer.at("fields"), name);
    if (upper.is_null()) continue;
    const Json& guessed = member(field, "synonyms");
    const Json with_name = field.at("label").get<std::string>() + " name";
    field["synonyms"] = contains(guessed, with_name) ? Json::array({with_name}) : Json::array();
    keep_name(field, upper);
    for (const char* key : {"most_words", "least_words", "up_words", "down_words", "priority", "counted_by"})
      field.erase(key);
  }
}

// Where times repeat, some column tells the series apart, even if the template does not know its name.
std::string guess_series(const Table& table, const Json& definition) {
  const std::string time = definition.value("time", "");
  if (table.has_trait(time, "unique")) return {};
  for (const TableColumn& column : table.columns) {
    const bool names =
        column.type == FieldType::text || definition["fields"][column.name]["role"] == "identifier";
    const bool varies = !table.has_trait(column.name, "constant") && !table.has_trait(column.name, "unique");
    if (names && varies && !column.unique) return column.name;
  }
  return {};
}

// The date on which each lot was bought is no as-of date: balances must not be taken from the newest alone.
bool dates_single_rows(const Table& table, const Json& inferred) {
  const std::string time = inferred.value("time", "");
  if (time.empty() || inferred.contains("snapshots") || table.has_trait(time, "panel")) return false;
  return table.has_trait(time, "scattered") ||
         label_has(inferred.at("fields").at(time).at("label").get<std::string>(), "event time");
}

}  // namespace

void apply_template(const Table& table, Json& definition) {
  const auto spellings = columns_by_spelling(table);
  const Template* chosen = nullptr;
  Fit best;
  for (const Template& candidate : templates()) {
    Fit fit = fit_of(candidate, spellings);
    if (!is_enough(candidate, fit) || fit.filled.size() <= best.filled.size()) continue;
    chosen = &candidate;
    best = std::move(fit);
  }
  if (chosen == nullptr) return;

  Json layer = instantiate(*chosen, best, table);
  if (chosen->definition.contains("snapshots") && !layer.contains("time") &&
      dates_single_rows(table, definition))
    definition.erase("time");
  respect_column_names(layer, definition);
  WordList own_nouns;
  if (definition.contains("synonyms")) own_nouns.push_back(definition["synonyms"].front());
  // Among bond positions, "bonds" are the rows; among fund holdings, "funds" are not.
  const std::string thing = recorded_thing(table_name(table, table.dataset));
  if (is_listed("asset", thing) && !best.filled.contains("security_type")) own_nouns.push_back(plural(thing));
  withdraw_guesses(definition, layer, own_nouns);
  overlay(definition, layer);
  if (chosen->definition.contains("series") && !layer.contains("series")) {
    if (const std::string series = guess_series(table, definition); !series.empty())
      definition["series"] = series;
  }
}

}  // namespace fundqa
