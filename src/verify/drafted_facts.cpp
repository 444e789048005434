#include "verify/drafted_facts.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "catalog/definitions/definition_keys.h"
#include "check/check.h"
#include "compile/compile.h"

namespace fundqa {
namespace {

// Only a guess, or a gap, is the model's to settle.
bool is_open_to_draft(const Bases& bases, const std::string& key, const std::string& known,
                      const std::string& drafted) {
  const auto basis = bases.find(key);
  if (basis == bases.end() || basis->second == Basis::guessed)
    return basis != bases.end() || known != drafted;
  if (known != drafted)
    reject("It is " + basis_names().at(static_cast<std::size_t>(basis->second)) + " to be " + known + ".");
  return false;
}

}  // namespace

DraftedFacts::DraftedFacts(const Dataset& dataset, Catalog& catalog, Database& database)
    : dataset_(dataset),
      catalog_(catalog),
      database_(database),
      time_(dataset.time),
      subject_(dataset.subject) {
  std::vector<const Wording*> wordings;
  for (const Field& field : dataset.fields) wordings.push_back(&field.wording);
  for (const Condition& condition : dataset.conditions) wordings.push_back(&condition.wording);
  wordings.push_back(&dataset.wording);
  for (const Wording* wording : wordings) meanings_.emplace(fold(wording->label), wording);
  for (const Wording* wording : wordings) {
    for (const std::string& synonym : wording->synonyms) meanings_.emplace(fold(synonym), wording);
  }
}

void DraftedFacts::require(const std::string& test, const std::vector<std::string>& keys,
                           const std::string& fault) {
  std::vector<std::string> grouped;
  for (const std::string& key : keys) {
    if (!key.empty()) grouped.push_back(quote_identifier(key));
  }
  const std::string sql = "SELECT bool_and(holds) FROM (SELECT " + test + " AS holds FROM " +
                          dataset_.relation + (grouped.empty() ? "" : " GROUP BY " + join(grouped, ", ")) +
                          ") tested";
  if (database_.query(sql, {}).single() != "true") reject(fault);
}

void DraftedFacts::test_shape(const std::string& shape) {
  const std::string dates = "count(DISTINCT " + quote_identifier(time_) + ")";
  if (shape == "rows" || (shape == "one_snapshot" && time_.empty())) return;
  if (shape == "wide_series") reject("Only its owner can list the columns of a wide series.");
  if (time_.empty()) reject("The dataset has no time.");
  if (shape == "one_snapshot") require(dates + " <= 1", {}, "It has several dates.");
  if (shape == "snapshots")
    require(dates + " BETWEEN 2 AND count(*) / 2", {}, "Its dates do not each have a set of rows.");
  if (shape == "series")
    require("count(*) = 1", {dataset_.series, time_}, "Some name and time have several rows.");
}

bool DraftedFacts::take(const std::string& key, const std::string& value) {
  if (key == "shape") {
    const std::string& known = shape_names().at(static_cast<std::size_t>(dataset_.shape));
    if (!is_open_to_draft(dataset_.bases, key, known, value)) return false;
    test_shape(value);
    return true;
  }
  std::string& column = key == "time" ? time_ : subject_;
  if (!is_open_to_draft(dataset_.bases, key, column, value)) return false;
  const Field* field = dataset_.field(value);
  if (field == nullptr || field->role == Role::measure) reject("It is no column that says when, or whose.");
  require("2 * count(" + quote_identifier(value) + ") > count(*)", {}, "The column is mostly empty.");
  column = value;
  return true;
}

void DraftedFacts::test_kind(const Field& field, const std::string& kind) {
  const std::string column = quote_identifier(field.name);
  if (kind == "weight") {
    require("sum(" + column + ") BETWEEN 0.9 AND 1.1 OR sum(" + column + ") BETWEEN 90 AND 110",
            {dataset_.lists_things() ? "" : subject_, time_}, "It does not add up to 100 or 1.");
  }
  if (kind == "return") require("min(" + column + ") >= -100", {}, "It falls below -100.");
}

bool DraftedFacts::take(const Field& field, const std::string& key, const std::string& value) {
  const std::string& known =
      key == "kind" ? kind_names().at(static_cast<std::size_t>(field.kind)) : field.currency;
  if (field.formula || !is_open_to_draft(field.bases, key, known, value)) return false;
  if (!field.is_numeric() || field.role == Role::identifier) reject("The column holds no figures.");
  if (key == "kind") test_kind(field, value);
  if (key == "currency" && !field.currency_field.empty()) {
    require("bool_and(" + quote_identifier(field.currency_field) + "::text = " + quote_literal(value) + ")",
            {}, "Its currency is in " + field.currency_field + ".");
  }
  return true;
}

void DraftedFacts::claim_words(const std::string& words, const Wording& own) {
  const Wording* meaning = meanings_.emplace(fold(words), &own).first->second;
  if (meaning != &own) reject("\"" + words + "\" already means " + meaning->label + ".");
}

void DraftedFacts::test_formula(const Expr& formula, bool is_condition) {
  Step step;
  step.from = dataset_.name;
  if (is_condition) step.where = {formula};
  step.select = {{is_condition ? Expr::call("count") : formula, "tested"}};
  const std::string sql = compile(check(Plan{{step}}, catalog_), catalog_, Periods::fixed);
  const Rows rows = database_.run_guarded(sql, readable_relations(catalog_), 1).rows;
  const Cell figure = rows.cells.empty() ? Cell{} : rows.cells.front().back();
  if (!figure || (is_condition && figure == "0"))
    reject(is_condition ? "No row passes it." : "It gives no figure.");
}

void DraftedFacts::test_name(const Field& field, const std::string& name,
                             const std::vector<std::string>& values) {
  if (field.type != FieldType::text || field.formula) reject("The field holds no names.");
  for (const std::string& value : values) {
    if (!catalog_.is_stored(dataset_, field, value)) reject("No " + field.name + " is '" + value + "'.");
  }
  for (const std::string& stored : catalog_.candidates(dataset_, field, words_of(name))) {
    if (words_of(stored) == words_of(name)) reject("\"" + name + "\" is itself a stored " + field.name + ".");
  }
}

}  // namespace fundqa
