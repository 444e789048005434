#include "parse/traits.h"

#include "base/text.h"
#include "catalog/concepts/column_concepts.h"
#include "catalog/inference/naming.h"
#include "catalog/inference/word_lists.h"

namespace fundqa::parse {
namespace {

const WordLists& reader_lists() {
  static const WordLists lists("naming/reader.txt");
  return lists;
}

}  // namespace

bool is_reader_word(const std::string& list, const std::string& word) {
  return reader_lists().has(list, word);
}

WordList reader_words_paired(const std::string& list, const std::string& word) {
  return reader_lists().paired_with(list, word);
}

bool has_reader_word(const std::string& list, const Field& field) {
  return has_word(field, reader_lists().list(list));
}

bool has_word(const Field& field, const WordList& wanted) {
  const auto is_wanted = [&](const std::string& word) { return contains(wanted, word); };
  return std::ranges::any_of(words_of(field.name), is_wanted) ||
         std::ranges::any_of(words_of(field.wording.label), is_wanted) || is_wanted(field.concept_name);
}

const Field* years_in(const Dataset& dataset) {
  const auto is_year = [](const Field& field) {
    return field.is_numeric() ? contains(words_of(field.name), "year") || field.wording.label == "year"
                              : field.type == FieldType::text && field.name == "year";
  };
  const auto is_founding = [](const Field& field) {
    return field.is_numeric() && is_reader_word("first year", field.wording.label);
  };
  if (!dataset.time.empty()) return nullptr;
  const auto count = std::ranges::count_if(dataset.fields, is_year);
  const auto found = std::ranges::find_if(
      dataset.fields, count == 0 && !dataset.relationships.empty() ? +is_founding : +is_year);
  return count > 1 || found == dataset.fields.end() ? nullptr : &*found;
}

bool holds_age(const Field& field) { return contains(words_of(field.wording.label), "age"); }

bool holds_years(const Field& field) {
  const auto is_dated = [](const std::string& word) {
    return is_reader_word("year", word) || is_listed("dated", word);
  };
  return !field.is_temporal() && !adds_up(field) && field.concept_name.empty() &&
         (std::ranges::any_of(words_of(field.wording.label), is_dated) ||
          (field.is_numeric() && field.wording.label.ends_with("ed")));
}

bool is_referred_to(const Dataset& dataset, const std::vector<const Dataset*>& datasets) {
  const auto refers = [&](const Relationship& link) { return link.to_one && link.dataset == dataset.name; };
  return std::ranges::any_of(
      datasets, [&](const Dataset* other) { return std::ranges::any_of(other->relationships, refers); });
}

const Condition* condition_of_concept(const Dataset& dataset, std::string_view wanted) {
  const auto found = std::ranges::find(dataset.conditions, wanted, &Condition::concept_name);
  return found == dataset.conditions.end() ? nullptr : &*found;
}

std::string size_measure_of(const Dataset& dataset) {
  const auto is_measure = [](const Field& field) { return field.role == Role::measure; };
  if (!dataset.size_measure.empty() || dataset.time.empty() || dataset.lists_things() ||
      std::ranges::count_if(dataset.fields, is_measure) != 1)
    return dataset.size_measure;
  const Field& only = *std::ranges::find_if(dataset.fields, is_measure);
  return adds_up(only) ? only.name : "";
}

const Field* in_currency(const Dataset& dataset, const Field& amount, const std::string& currency) {
  if (amount.currency.empty() || dataset.field(amount.name) != &amount) return nullptr;
  const Field* twin = dataset.field(replace_all(amount.name, fold(amount.currency), fold(currency)));
  return twin != nullptr && twin->currency == currency ? twin : nullptr;
}

bool lists_people(const Dataset& dataset) {
  const auto is_surname = [](const Field& field) { return field.wording.label.ends_with("last name"); };
  const std::string noun = singular(dataset.wording.label);
  return is_listed("person", noun.substr(noun.rfind(' ') + 1)) ||
         (dataset.lists_things() && std::ranges::any_of(dataset.fields, is_surname));
}

bool is_series(const Dataset& dataset) {
  return dataset.shape == TableShape::series || dataset.shape == TableShape::wide_series;
}

bool has_bars(const Dataset& dataset) {
  const Field* usual = dataset.field(dataset.default_measure);
  return is_series(dataset) && usual != nullptr && usual->formula && usual->unit == "%";
}

bool pays_dividends(const Dataset& dataset) {
  const Field* usual = dataset.field(dataset.default_measure);
  return usual != nullptr && usual->concept_name == "distribution";
}

bool is_held(const Dataset& dataset) {
  return dataset.snapshots || dataset.shape == TableShape::one_snapshot;
}

bool shows_trading(const Dataset& dataset) {
  return dataset.snapshots || condition_of_concept(dataset, "trim") != nullptr;
}

bool splits_positions(const Dataset& dataset) {
  return dataset.snapshots && !dataset.lists_things() && dataset.field_of_concept("cusip") != nullptr &&
         dataset.subject.empty() && !dataset.item.empty();
}

WordList without_legal_form(const std::string& company) {
  WordList words = words_of(company);
  std::erase_if(words, [](const std::string& word) { return is_concept_word("legal form", word); });
  return words;
}

bool names_security(const Field* field) {
  return field != nullptr && (field->concept_name == "security" || field->concept_name == "ticker");
}

bool is_weighted_by_size(const Field& field) {
  return contains(
      std::array{"duration", "modified_duration", "ytm", "ytw", "coupon", "dividend_yield", "expense_ratio"},
      field.concept_name);
}

bool rolls_up(const Field& field) {
  return field.formula || field.rolls_up_as || field.rollup != Rollup::none ||
         field.kind == MeasureKind::period_return;
}

bool adds_up(const Field& field) {
  return field.rollup == Rollup::sum ||
         (field.formula && (field.kind == MeasureKind::flow || field.kind == MeasureKind::stock ||
                            field.kind == MeasureKind::weight));
}

}  // namespace fundqa::parse
