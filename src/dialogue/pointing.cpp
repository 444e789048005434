#include "dialogue/pointing.h"

#include "base/text.h"

namespace fundqa {
namespace {

using parse::Meaning;

Meaning as_typed(Mention mention) {
  const std::string sort = mention.sort;
  return {sort, {}, std::make_shared<const Mention>(std::move(mention))};
}

Meaning as_number(const std::string& digits) {
  return as_typed({.sort = "NUMBER", .text = digits, .value = digits});
}

Meaning as_rows(const Dataset& dataset) {
  return as_typed({.sort = "ROWS", .text = dataset.wording.label, .plural = true, .referents = {{&dataset}}});
}

// A fund of the holdings is that of the trades too.
void refer_to_sisters(Mention& name, const Catalog& catalog) {
  const Referent known = name.referents.at(0);
  for (const Relationship& link : known.dataset->relationships) {
    const Dataset* sister = catalog.find(link.dataset);
    if (!link.to_one && link.field == known.field->name && sister != nullptr &&
        sister->field(link.other_field) != nullptr)
      name.referents.push_back({sister, sister->field(link.other_field), nullptr, known.values});
  }
}

Meaning one_of(const Referent& column, const WordList& values, const Catalog& catalog) {
  if (column.field->type == FieldType::text) {
    Mention name{.sort = "NAME", .text = join(values, ", "), .referents = {column}};
    name.referents.at(0).values = values;
    refer_to_sisters(name, catalog);
    return {"is", {as_typed(std::move(name))}};
  }
  if (column.field->type != FieldType::integer || !std::ranges::all_of(values, is_digits)) return {"none"};
  Meaning numbers = as_number(values.back());
  for (std::size_t at = values.size() - 1; at-- > 0;) numbers = {"or", {as_number(values[at]), numbers}};
  return {"is",
          {numbers, as_typed({.sort = "LABEL", .text = column.field->wording.label, .referents = {column}})}};
}

}  // namespace

Meaning things_answered(const Turn& turn, std::size_t place, bool as_shown, const Catalog& catalog) {
  parse::require(turn.plan && turn.row_count > 0 && place <= turn.first_rows.size());
  const Step step = turn.plan.value_or(Plan{}).steps.back();
  const Expr key = (step.by.empty() ? step.select : step.by).at(0).expr;
  const Dataset* owner = catalog.find(key.qualifier.empty() ? step.from : key.qualifier);
  if (owner == nullptr || (place == 0 && turn.first_rows.size() < turn.row_count)) return {"none"};
  WordList values;
  for (std::size_t row = 0; row < turn.first_rows.size(); ++row) {
    if (place == 0 || row + 1 == place) values.push_back(turn.first_rows[row].at(0).value_or(""));
  }
  const std::optional<Grain> grain = key.args.empty() ? std::nullopt : parse_grain(key.text);
  const std::optional<Date> start =
      parse_date(values.at(0).size() == 4 ? values.at(0) + "-01-01" : values.at(0));
  if (grain && start && values.size() == 1)
    return {"during",
            {as_typed({.sort = "PERIOD", .text = values.at(0), .period = Period::of(*grain, *start)})}};
  const Field* field = owner->field(key.text);
  // Other shops may be in the town of the largest.
  const bool only_describes = step.each_row && owner->shape == TableShape::rows && !as_shown &&
                              key.text != owner->row_id && key.text != owner->subject &&
                              !contains(owner->item, key.text);
  // A payee or a security has more entries in a ledger than those that were listed.
  const bool names_entries = step.each_row && owner->shape == TableShape::ledger && values.size() > 1;
  if (field == nullptr || only_describes || names_entries || contains(values, "") ||
      (step.each_row && field->role == Role::measure))
    return {"none"};
  return one_of({owner, field}, values, catalog);
}

Meaning rows_answered(const Turn& turn, const Catalog& catalog) {
  const Step step = turn.plan.value_or(Plan{.steps = {{}}}).steps.back();
  const Dataset* listed = step.each_row ? catalog.find(step.from) : nullptr;
  return listed != nullptr ? as_rows(*listed) : Meaning{"none"};
}

Meaning figure_answered(const Turn& turn) {
  parse::require(turn.value && turn.row_count == 1);
  return as_number(turn.value.value_or(""));
}

}  // namespace fundqa
