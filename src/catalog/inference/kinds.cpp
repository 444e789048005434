#include "catalog/inference/kinds.h"

#include <set>

#include "catalog/concepts/column_concepts.h"
#include "catalog/definitions/definition.h"
#include "catalog/definitions/facts.h"

namespace fundqa {
namespace {

// "Total equity" is held, where a "cash dividend" and a "traded value" flow.
bool names_held_amount(const Name& name) {
  return has_concept_word(name, "held amount") && !name.has("flow") &&
         !has_concept_word(name, "moved amount");
}

class Kinds {
 public:
  Kinds(const Study& study, const std::string& topic, Json& definition)
      : study_(study),
        topic_(topic),
        definition_(definition),
        fields_(definition["fields"]),
        shape_(definition.value("shape", "rows")) {}

  void add() {
    for (const Finding* product : study_.findings.all("product")) add_ratio(*product);
    note_proofs();
    for (const ColumnRole& guess : study_.columns) {
      Json& field = fields_[guess.column->name];
      if (member(field, "role") != "measure") continue;
      if (field.contains("kind")) {
        follow_kind(field);
      } else {
        guess_kind(guess, field);
      }
      if (!member(field, "basis").contains("kind"))
        field["basis"]["kind"] = is_proven(guess.column->name, field) ? "proven" : "guessed";
    }
    if (const Json& value = member(definition_, "wide_value"); value.is_string())
      follow_kind(fields_[value.get<std::string>()]);
    for (Json& field : fields_) {
      if (field.contains("formula")) add_derived(field);
    }
  }

 private:
  [[nodiscard]] bool adds(const std::string& column) const {
    const Json& field = member(fields_, column);
    if (field.contains("kind")) return field["kind"] == "flow" || field["kind"] == "stock";
    return member(field, "rollup") == "sum";
  }

  // Of two factors that both seem to add, the one with fractions and no telling name is the rate.
  [[nodiscard]] bool is_rate_of(const std::string& rate, const std::string& base) const {
    const Json& field = member(fields_, rate);
    if (member(field, "role") != "measure" || proven_.contains(rate) || !adds(base)) return false;
    if (field.contains("kind")) return field["kind"] == "ratio";
    const Name& name = study_.role(rate).name;
    if (!adds(rate)) return !name.has("money") || name.has("relative");
    return !name.has("extensive") && !name.has("money") && !study_.shows(rate, "whole") &&
           study_.shows(base, "whole");
  }

  // c = rate * base * 10^n, so for a group the rate is c / base / 10^n.
  void add_ratio(const Finding& product) {
    const bool firm = !product.note.starts_with('?');
    const long power = std::clamp(std::strtol(product.note.c_str() + (firm ? 0 : 1), nullptr, 10), -3L, 3L);
    for (const std::size_t at : {1U, 2U}) {
      const std::string& rate = product.columns[at];
      const std::string& base = product.columns[3 - at];
      if (!adds(product.columns[0]) || !is_rate_of(rate, base) || (!firm && !fields_[rate].contains("kind")))
        continue;
      const Expr factor = Expr::number("1" + std::string(static_cast<std::size_t>(std::abs(power)), '0'));
      Expr whole = Expr::name(product.columns[0]);
      if (power != 0) whole = power < 0 ? Expr::call("*", {factor, whole}) : Expr::call("/", {whole, factor});
      fields_[rate]["kind"] = "ratio";
      fields_[rate]["rolls_up_as"] = expr_text(Expr::call("/", {whole, Expr::name(base)}));
      proven_.insert(rate);
      return;
    }
  }

  // The columns whose part in the table the data bears out.
  void note_proofs() {
    if (topic_.empty() || member(definition_["basis"], "shape") == "guessed") return;
    for (const char* what : {"product", "moves", "bounds", "proportional", "cash"}) {
      for (const Finding* finding : study_.findings.all(what))
        borne_out_.insert(finding->columns.begin(), finding->columns.end());
    }
  }

  [[nodiscard]] bool is_proven(const std::string& column, const Json& field) const {
    if (proven_.contains(column)) return true;
    if (topic_.empty()) return false;
    if (field["kind"] == "level" && study_.shows(column, "walk")) return true;
    if (!field.contains("concept")) return false;
    if (field["kind"] == "weight") return study_.findings.has("weights", {column});
    if (field["kind"] == "return") return study_.shows(column, "centred");
    // What the market traded of a security is only listed beside the holding.
    const bool held = ((field["kind"] == "stock" && topic_ == "holdings" && field["concept"] != "volume") ||
                       (field["kind"] == "level" && shape_ == "series")) &&
                      member(definition_["basis"], "shape") != "guessed";
    return held || (borne_out_.contains(column) && field["kind"] != "ratio");
  }

  // An open, a high and a low keep roll-ups of their own.
  void follow_kind(Json& field) const {
    const Json consequences = kind_consequences(field, definition_);
    const Json& own = member(field, "rollup");
    const bool keeps_rollup = field["kind"] == "level" && (own == "first" || own == "max" || own == "min");
    for (const auto& [key, value] : consequences.items()) {
      if (key == "rollup" && keeps_rollup) continue;
      field[key] = value;
      if (value.is_null()) field.erase(key);
    }
    // In a list of things, the date is only each thing's own.
    if (topic_ == "listing") field.erase("balance");
  }

  [[nodiscard]] std::string kind_of_sum(const ColumnRole& guess, const Json& field) const {
    if (topic_ == "holdings" && has_concept_word(guess.name, "per security")) return "level";
    if (field.contains("flow")) return "flow";
    if (guess.unit == "%") return "weight";
    if (field.contains("balance")) return "stock";
    if (topic_ == "holdings" || shape_ == "snapshots") return "stock";
    const bool in_series = topic_ == "series" || topic_ == "bars";
    if (in_series && guess.name.has("level")) return "stock";
    if (topic_ == "series" && names_held_amount(guess.name) && !guess.shows("negative") &&
        (guess.shows("walk") || (guess.shows("sticky") && !guess.shows("0 for none"))))
      return "stock";
    const bool is_amount = guess.name.has("extensive") || guess.name.has("flow");
    return in_series && !is_amount && guess.shows("walk") ? "level" : "flow";
  }

  // The roll-up that the name suggested stands, unless the table's shape says otherwise.
  void guess_kind(const ColumnRole& guess, Json& field) const {
    if (member(field, "rollup") != "sum" && !(guess.adds && shape_ == "series")) {
      const bool is_ratio = guess.unit == "%" || (guess.name.has("comparing") && !guess.name.has("money"));
      field["kind"] = guess.adds ? "unknown" : is_ratio ? "ratio" : "level";
      // A percentage that carries on from day to day, such as the return to date, stands like a level.
      if (shape_ == "series" && !guess.adds && guess.shows("walk")) {
        field["kind"] = "level";
        follow_kind(field);
      }
      return;
    }
    field["kind"] = kind_of_sum(guess, field);
    if (field["kind"] == "stock" || field["kind"] == "level") follow_kind(field);
  }

  // A formula's kind is as sure as the table's shape.
  void add_derived(Json& field) const {
    if (!field.contains("kind")) field["kind"] = member(field, "unit") == "%" ? "ratio" : "unknown";
    field["basis"]["kind"] = member(definition_["basis"], "shape") == "guessed" || field["kind"] == "unknown"
                                 ? "guessed"
                                 : "proven";

    if (topic_ == "holdings" && (field["kind"] == "stock" || field["kind"] == "weight"))
      field["balance"] = true;
  }

  const Study& study_;
  const std::string& topic_;
  Json& definition_;
  Json& fields_;
  std::string shape_;
  std::set<std::string> proven_;
  std::set<std::string> borne_out_;
};

}  // namespace

void add_kinds(const Study& study, const std::string& topic, Json& definition) {
  Kinds(study, topic, definition).add();
}

}  // namespace fundqa
