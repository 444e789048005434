#include "catalog/definitions/validation.h"

#include <map>

#include "base/text.h"
#include "catalog/definitions/build.h"
#include "catalog/definitions/definition.h"

namespace fundqa {
namespace {

using Path = const std::string&;

std::string in_quotes(const std::string& name) { return '"' + name + '"'; }

class Validation {
 public:
  Validation(const Table& table, const Json& change, const Surroundings& surroundings)
      : table_(table), change_(change), surroundings_(surroundings), whole_(layered_definition(table)) {
    read_definition(whole_, dataset_);
    for (const Field& field : dataset_.fields) {
      if (field.formula) formulas_[field.name] = {"fields." + field.name + ".formula", &*field.formula};
    }
    for (const Condition& condition : dataset_.conditions) {
      formulas_[condition.name] = {"conditions." + condition.name + ".formula", &condition.formula};
    }
  }

  void run() {
    for (const auto& [name, field] : member(change_, "fields").items()) {
      if (!field.is_null()) check_field(name, field);
    }
    for (const auto& [name, condition] : member(change_, "conditions").items()) {
      if (!condition.is_null()) check_condition(name);
    }
    visit_references(without_nulls(), [&](const std::string& name, Path path) {
      if (table_.column(name) == nullptr && !formulas_.contains(name) && !is_unpivoted(name)) {
        throw definition_fault(path,
                               "dataset " + in_quotes(table_.dataset) + " has no field " + in_quotes(name));
      }
    });
    for (const auto& [name, formula] : formulas_) expanded_size(name, 0);
    check_roles();
    check_wide_series();
    check_names();
    check_relationships();
  }

 private:
  struct Formula {
    std::string path;
    const Expr* expr = nullptr;
    std::size_t size = 0;  // once known
    bool open = false;     // its size is being worked out
  };

  // Removing something that is not there is no fault.
  [[nodiscard]] Json without_nulls() const {
    Json stated = Json::object();
    stated.merge_patch(change_);
    return stated;
  }

  [[nodiscard]] bool is_unpivoted(const std::string& name) const {
    return contains(unpivoted_fields(whole_), name);
  }

  [[nodiscard]] Field typed(const std::string& name) const {
    Field field;
    const TableColumn* column = table_.column(name);
    field.type = column != nullptr ? column->type : FieldType::decimal;
    return field;
  }

  void check_field(const std::string& name, const Json& change) const {
    const std::string path = "fields." + name;
    const bool is_column = table_.column(name) != nullptr;
    if (is_column && change.contains("formula") && !change["formula"].is_null()) {
      throw definition_fault(path + ".formula", "a column cannot have a formula");
    }
    if (!is_column) {
      if (is_unpivoted(name)) return;
      if (dataset_.condition(name) != nullptr) throw definition_fault(path, "a condition has this name");
      if (!formulas_.contains(name))
        throw definition_fault(path, "there is no such column, and no formula is given");
      return check_formula(formulas_.at(name));
    }
    const Json& role = member(change, "role");
    if (role == "measure" && !typed(name).is_numeric())
      throw definition_fault(path + ".role", "a measure must be a number");
    if (role == "time" && !typed(name).is_temporal()) {
      throw definition_fault(path + ".role", "a time must be a date or a timestamp");
    }
    if (member(change, "kind").is_string() && change["kind"] != "unknown" && !typed(name).is_numeric())
      throw definition_fault(path + ".kind", "only a number has a kind");
    const Json& rollup = member(change, "rollup");
    if (!rollup.is_null() && rollup != "none" && dataset_.field(name)->role != Role::measure) {
      throw definition_fault(path + ".rollup", "only a field with the role \"measure\" can roll up");
    }
  }

  void check_condition(const std::string& name) const {
    const std::string path = "conditions." + name;
    if (dataset_.field(name) != nullptr) throw definition_fault(path, "a field has this name");
    if (!whole_.at("conditions").at(name).contains("formula"))
      throw definition_fault(path, "needs a formula");
    check_formula(formulas_.at(name));
  }

  void check_formula(const Formula& formula) const {
    formula.expr->visit([&](const Expr& part) {
      if (part.kind == Expr::Kind::name && !part.qualifier.empty())
        other_column(part.qualifier, part.text, formula.path);
      try {
        if (part.kind == Expr::Kind::call) surroundings_.check_call(part);
      } catch (const Refusal& refusal) {
        throw definition_fault(formula.path, refusal.what());
      }
    });
  }

  // Formulas are written out inside each other, so a few short ones could make a huge query.
  std::size_t expanded_size(const std::string& name, std::size_t depth) {
    constexpr std::size_t most_parts = 1000;
    constexpr std::size_t deepest = 16;
    const auto found = formulas_.find(name);
    if (found == formulas_.end()) return 1;
    Formula& formula = found->second;
    if (formula.open) throw definition_fault(formula.path, "refers to itself");
    if (formula.size > 0) return formula.size;
    if (depth > deepest) throw definition_fault(formula.path, "formulas are nested more than 16 deep");
    formula.open = true;
    formula.expr->visit([&](const Expr& part) {
      const bool local = part.kind == Expr::Kind::name && part.qualifier.empty();
      formula.size += local ? expanded_size(part.text, depth + 1) : 1;
    });
    if (formula.size > most_parts)
      throw definition_fault(formula.path, "has more than 1000 parts when written out");
    formula.open = false;
    return formula.size;
  }

  void check_roles() const {
    const auto stated = [&](const std::string& key) { return member(change_, key).is_string(); };
    if (stated("time") && !typed(dataset_.time).is_temporal()) {
      throw definition_fault("time", "must be a date or timestamp column");
    }
    for (const std::string key : {"default_measure", "size_measure"}) {
      if (stated(key) && !typed(change_.at(key)).is_numeric())
        throw definition_fault(key, "must be a number");
    }
    if (stated("row_id") && table_.column(dataset_.row_id) == nullptr)
      throw definition_fault("row_id", "must be a column");
    if (member(change_, "snapshots") == true && dataset_.time.empty())
      throw definition_fault("snapshots", "needs a time");
  }

  void check_wide_series() const {
    const Json& shape = member(change_, "shape");
    if ((shape == "snapshots" || shape == "series" || shape == "wide_series") && dataset_.time.empty())
      throw definition_fault("shape", "needs a time");
    if (shape == "wide_series" && dataset_.wide_columns.empty())
      throw definition_fault("shape", "needs wide_columns");
    for (const auto& [column, name] : member(change_, "wide_columns").items()) {
      if (name.is_null()) continue;
      if (table_.column(column) == nullptr || !typed(column).is_numeric())
        throw definition_fault("wide_columns." + column, "must be a column of numbers");
      if (dataset_.wide_columns.empty())
        throw definition_fault("wide_columns", "needs a series and a wide_value: two new names");
    }
  }

  void check_names() const {
    for (const auto& [field, groups] : member(change_, "names").items()) {
      for (const auto& [name, values] : groups.items()) {
        if (values.is_array() && values.empty()) {
          throw definition_fault("names." + field + "." + name, "must list at least one value");
        }
      }
    }
  }

  FieldType other_column(const std::string& dataset, const std::string& name, Path path) const {
    const std::optional<Table> other = surroundings_.find_table(dataset);
    if (!other) throw definition_fault(path, "there is no dataset " + in_quotes(dataset));
    if (const TableColumn* column = other->column(name)) return column->type;
    if (member(member(layered_definition(*other), "fields"), name).contains("formula"))
      return FieldType::other;
    throw definition_fault(path, "dataset " + in_quotes(dataset) + " has no field " + in_quotes(name));
  }

  void check_relationships() const {
    if (!member(change_, "relationships").is_array()) return;
    for (std::size_t at = 0; at < dataset_.relationships.size(); ++at) {
      const Relationship& link = dataset_.relationships[at];
      const std::string path = "relationships[" + std::to_string(at) + "]";
      const Field here = typed(link.field);
      Field there;
      there.type = other_column(link.dataset, link.other_field, path);
      if (here.type != there.type && !(here.is_numeric() && there.is_numeric()) &&
          !(here.is_temporal() && there.is_temporal())) {
        throw definition_fault(path, "the two fields have types that cannot be compared");
      }
    }
  }

  const Table& table_;
  const Json& change_;
  const Surroundings& surroundings_;
  Json whole_;
  Dataset dataset_;
  std::map<std::string, Formula> formulas_;
};

}  // namespace

void validate_change(const Table& table, const Json& change, const Surroundings& surroundings) {
  Validation(table, change, surroundings).run();
}

}  // namespace fundqa
