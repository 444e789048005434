#include "catalog/definitions/export.h"

#include "catalog/definitions/build.h"
#include "catalog/definitions/definition.h"
#include "catalog/definitions/definition_keys.h"

namespace fundqa {
namespace {

// The nulls that remove something inferred must be exported too, or it would come back.
void export_removals(Json& exported, const Json& defined, const Json& beneath) {
  for (const auto& [key, value] : defined.items()) {
    if (!beneath.contains(key)) continue;
    if (value.is_null() && !exported.contains(key)) exported[key] = nullptr;
    if (value.is_object() && member(exported, key).is_object())
      export_removals(exported[key], value, beneath[key]);
  }
}

bool quotes_a_text(const Json& formula) {
  const auto is_text = [](const Expr& part) { return part.kind == Expr::Kind::string; };
  return formula.is_string() && parse_expr(formula.get<std::string>()).any(is_text);
}

// What the owner wrote may tell of rows that a policy or a view hides from the caller.
void withhold_values(Json& exported, const Json& defined) {
  exported.erase("names");
  exported.erase("title");
  if (quotes_a_text(member(defined, "total_rows"))) exported.erase("total_rows");
  for (const char* group : {"fields", "conditions"}) {
    for (const auto& [name, part] : member(defined, group).items()) {
      if (!member(exported, group).contains(name)) continue;
      for (const char* key : {"negative_when", "rolls_up_as"}) {
        if (quotes_a_text(member(part, key))) exported[group][name].erase(key);
      }
      if (quotes_a_text(member(part, "formula"))) exported[group].erase(name);
    }
  }
}

std::string linked_value_of(const Dataset* dataset) {
  const Field* value = dataset == nullptr ? nullptr : dataset->field_of_concept("market_value");
  if (value == nullptr || !value->formula) return {};
  const bool linked = value->formula->any([](const Expr& part) { return !part.qualifier.empty(); });
  return linked ? expr_text(*value->formula) : "";
}

Json exported_relationship(const Relationship& link) {
  Json json = {{"field", link.field},
               {"dataset", link.dataset},
               {"other_field", link.other_field},
               {"to_one", link.to_one},
               {"basis", basis_names().at(static_cast<std::size_t>(link.basis))}};
  if (link.same_time) json["same_time"] = true;
  return json;
}

}  // namespace

Json exported_definition(Table table, const Dataset* dataset) {
  const std::string linked = linked_value_of(dataset);
  Json exported = layered_definition(table, linked);
  if (!table.owned && !table.cacheable) withhold_values(exported, table.definition);
  keep_columns(exported, [&](const std::string& name) {
    const TableColumn* column = table.column(name);
    return column != nullptr && column->readable;
  });
  exported.erase("relationships");
  if (dataset != nullptr && (!dataset->relationships.empty() || table.definition.contains("relationships"))) {
    Json& list = exported["relationships"] = Json::array();
    for (const Relationship& link : dataset->relationships) list.push_back(exported_relationship(link));
  }
  const Json defined = std::exchange(table.definition, Json::object());
  export_removals(exported, defined, layered_definition(table, linked));
  exported["dataset"] = table.dataset;
  return exported;
}

}  // namespace fundqa
