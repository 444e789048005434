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
  Json exported = layered_definition(table);
  keep_columns(exported, [&](const std::string& name) {
    const TableColumn* column = table.column(name);
    return column != nullptr && column->readable;
  });
  if (!table.owned && !table.cacheable) exported.erase("names");
  exported.erase("relationships");
  if (dataset != nullptr && (!dataset->relationships.empty() || table.definition.contains("relationships"))) {
    Json& list = exported["relationships"] = Json::array();
    for (const Relationship& link : dataset->relationships) list.push_back(exported_relationship(link));
  }
  const Json defined = std::exchange(table.definition, Json::object());
  export_removals(exported, defined, layered_definition(table));
  exported["dataset"] = table.dataset;
  return exported;
}

}  // namespace fundqa
