#include "catalog/definitions/definition.h"

#include <optional>
#include <set>

#include "base/text.h"
#include "catalog/definitions/definition_keys.h"

namespace fundqa {
namespace {

// Gives the name to use in place of `name`, or nothing to drop the reference.
using Mapping = std::function<std::optional<std::string>(const std::string& name, const std::string& path)>;

// The mappers below say whether anything is left of the value.

bool map_name(Json& value, const std::string& path, const Mapping& mapping) {
  const auto name = mapping(value.get<std::string>(), path);
  if (name) value = *name;
  return name.has_value();
}

bool map_formula(Json& value, const std::string& path, const Mapping& mapping) {
  Expr formula = parse_expr(value.get<std::string>());
  bool whole = true;
  bool changed = false;
  formula.rewrite([&](Expr& part) {
    if (part.kind != Expr::Kind::name || !part.qualifier.empty()) return;
    const auto name = mapping(part.text, path);
    whole = whole && name;
    changed = changed || name != part.text;
    part.text = name.value_or(part.text);
  });
  if (changed) value = expr_text(formula);
  return whole;
}

bool map_members(Json& value, Refers refers, const std::string& path, const Mapping& mapping) {
  if (value.empty()) return true;
  Json kept = value.is_array() ? Json::array() : Json::object();
  for (const auto& [key, part] : value.items()) {
    if (refers == Refers::fields) {
      if (map_name(part, path + "[" + key + "]", mapping)) kept.push_back(part);
    } else if (refers == Refers::values) {
      if (part.is_null() || map_name(part, path + "." + key, mapping)) kept[key] = part;
    } else if (const auto name = mapping(key, path + "." + key)) {
      kept[*name] = std::move(part);
    }
  }
  value = std::move(kept);
  return !value.empty();
}

bool map_value(Json& value, Refers refers, const std::string& path, const Mapping& mapping) {
  if (value.is_null() || refers == Refers::nothing || refers == Refers::words) return true;
  if (refers == Refers::field) return map_name(value, path, mapping);
  if (refers == Refers::formula) return map_formula(value, path, mapping);
  return map_members(value, refers, path, mapping);
}

// Says whether every key is left.
template <typename Owner>
bool map_object(Json& object, const std::vector<Key<Owner>>& keys, const std::string& prefix,
                const Mapping& mapping) {
  bool whole = true;
  for (const Key<Owner>& key : keys) {
    const auto found = object.find(key.name);
    if (found == object.end() || map_value(*found, key.refers, prefix + key.name, mapping)) continue;
    object.erase(key.name);
    whole = false;
  }
  return whole;
}

// An element that loses a key would mean something else, so it goes.
template <typename Owner>
void map_list(Json& definition, const std::string& name, const std::vector<Key<Owner>>& keys,
              const Mapping& mapping) {
  if (!member(definition, name).is_array()) return;
  Json kept = Json::array();
  for (const auto& [at, element] : definition[name].items()) {
    if (map_object(element, keys, name + "[" + at + "].", mapping)) kept.push_back(element);
  }
  definition[name] = kept;
}

template <typename Owner>
void map_parts(Json& definition, const std::string& name, const std::vector<Key<Owner>>& keys,
               const Mapping& mapping) {
  if (!member(definition, name).is_object()) return;
  for (const auto& [part_name, part] : definition[name].items()) {
    map_object(part, keys, name + "." + part_name + ".", mapping);
  }
}

void map_references(Json& definition, const Mapping& mapping) {
  map_object(definition, dataset_keys(), "", mapping);
  map_parts(definition, "fields", field_keys(), mapping);
  map_parts(definition, "conditions", condition_keys(), mapping);
  map_list(definition, "relationships", relationship_keys(), mapping);
  map_list(definition, "intents", intent_keys(), mapping);
}

// Grows from the columns, so that a formula in a cycle never gets in.
std::set<std::string> usable_names(const Json& definition,
                                   const std::function<bool(const std::string&)>& keep_column) {
  std::set<std::string> usable;
  std::map<std::string, Expr> waiting;
  for (const std::string group : {"fields", "conditions"}) {
    for (const auto& [name, part] : member(definition, group).items()) {
      if (const Json& formula = member(part, "formula"); formula.is_string()) {
        waiting.emplace(name, parse_expr(formula.get<std::string>()));
      } else if (group == "fields" && keep_column(name)) {
        usable.insert(name);
      }
    }
  }
  const auto wide = member(definition, "wide_columns").items();
  if (std::any_of(wide.begin(), wide.end(),
                  [&](const auto& column) { return usable.contains(column.key()); })) {
    for (const std::string& name : unpivoted_fields(definition)) usable.insert(name);
  }
  const auto missing = [&](const Expr& part) {
    return part.kind == Expr::Kind::name && part.qualifier.empty() && !usable.contains(part.text);
  };
  const auto admit = [&](const auto& entry) {
    if (entry.second.any(missing)) return false;
    usable.insert(entry.first);
    return true;
  };
  while (std::erase_if(waiting, admit) > 0) {
  }
  return usable;
}

bool is_word_list(const std::string& name) {
  const auto matches = [&](const auto& key) { return key.name == name && key.refers == Refers::words; };
  return std::ranges::any_of(field_keys(), matches) || std::ranges::any_of(dataset_keys(), matches);
}

void overlay_value(Json& lower, const Json& upper) {
  if (!lower.is_object()) lower = Json::object();
  for (const auto& [key, value] : upper.items()) {
    if (value.is_null()) {
      lower.erase(key);
    } else if (value.is_object()) {
      overlay_value(lower[key], value);
    } else if (value.is_array() && member(lower, key).is_array() && is_word_list(key)) {
      for (const Json& word : value) {
        if (!contains(lower[key], word)) lower[key].push_back(word);
      }
    } else {
      lower[key] = value;
    }
  }
}

void yield_synonyms(Json& lower, const Json& upper) {
  std::set<std::string> taken;
  for (const Json& field : member(upper, "fields")) {
    if (const Json& label = member(field, "label"); label.is_string())
      taken.insert(fold(label.get<std::string>()));
    for (const Json& synonym : member(field, "synonyms")) taken.insert(fold(synonym.get<std::string>()));
  }
  if (taken.empty() || !lower.contains("fields")) return;
  for (Json& field : lower["fields"]) {
    if (!field.contains("synonyms")) continue;
    std::erase_if(field["synonyms"].get_ref<Json::array_t&>(),
                  [&](const Json& synonym) { return taken.contains(fold(synonym.get<std::string>())); });
  }
}

}  // namespace

const Json& member(const Json& object, const std::string& key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::vector<std::string> unpivoted_fields(const Json& definition) {
  const Json& series = member(definition, "series");
  const Json& value = member(definition, "wide_value");
  if (member(definition, "wide_columns").empty() || !series.is_string() || !value.is_string()) return {};
  return {series.get<std::string>(), value.get<std::string>()};
}

void visit_references(const Json& definition,
                      const std::function<void(const std::string&, const std::string&)>& visitor) {
  Json copy = definition;
  map_references(copy, [&](const std::string& name, const std::string& path) {
    visitor(name, path);
    return name;
  });
}

void rename_fields(Json& definition, const std::map<std::string, std::string>& new_names) {
  map_references(definition, [&](const std::string& name, const std::string& /*path*/) {
    const auto found = new_names.find(name);
    return found == new_names.end() ? name : found->second;
  });
}

void keep_columns(Json& definition, const std::function<bool(const std::string&)>& test) {
  const std::set<std::string> usable = usable_names(definition, test);
  map_references(definition, [&](const std::string& name, const std::string& /*path*/) {
    return usable.contains(name) ? std::optional(name) : std::nullopt;
  });
}

void overlay(Json& lower, const Json& upper) {
  yield_synonyms(lower, upper);
  overlay_value(lower, upper);
}

void merge_change(Json& defined, const Json& change) {
  if (!defined.is_object()) defined = Json::object();
  for (const auto& [key, value] : change.items()) {
    // To state a fact is to declare it, whatever an export said of it before.
    const Json& basis = member(member(defined, "basis"), key);
    if (!change.contains("basis") && (basis == "guessed" || basis == "proven")) defined["basis"].erase(key);
    if (value.is_object()) {
      merge_change(defined[key], value);
    } else {
      defined[key] = value;
    }
  }
}

}  // namespace fundqa
