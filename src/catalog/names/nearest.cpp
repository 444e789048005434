#include "catalog/names/nearest.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/names/word_vectors.h"

namespace fundqa {
namespace {

// Something that can be asked about, and the words by which it is found.
struct Askable {
  const Dataset* dataset;
  std::string label;
  std::vector<std::string> names;
  bool is_value = false;
};

void add_labels(const Dataset& dataset, std::vector<Askable>& terms) {
  const auto add = [&](const Wording& wording) {
    terms.push_back({&dataset, wording.label, wording.synonyms});
    terms.back().names.push_back(wording.label);
  };
  add(dataset.wording);
  for (const Field& field : dataset.fields) {
    if (field.name != dataset.row_id || !dataset.loaded) add(field.wording);
  }
  for (const Condition& condition : dataset.conditions) add(condition.wording);
}

// Only a column of few values holds kinds of things, which have synonyms. The name of a person has none.
void add_values(const Dataset& dataset, Catalog& catalog, std::vector<Askable>& terms) {
  constexpr std::size_t few = 30;
  for (const Field& field : dataset.fields) {
    if (field.type != FieldType::text || field.formula || field.role != Role::dimension) continue;
    const std::vector<std::string> values = catalog.first_values(dataset, field, few + 1);
    if (values.size() > few) continue;
    for (const std::string& value : values) terms.push_back({&dataset, value, {value}, true});
  }
}

std::vector<Askable> askable_terms(const std::vector<const Dataset*>& likely, Catalog& catalog) {
  std::vector<Askable> terms;
  for (const DatasetPtr& dataset : catalog.datasets()) {
    if (!dataset->report) add_labels(*dataset, terms);
  }
  for (const Dataset* dataset : likely) {
    if (!dataset->report) {
      add_values(*dataset, catalog, terms);
      continue;
    }
    std::vector<std::string> labels;
    for (const Fact& fact : catalog.facts(*dataset)) add_once(labels, fact.row_label);
    for (const std::string& label : labels) terms.push_back({dataset, label, {label}});
  }
  return terms;
}

}  // namespace

std::vector<NearTerm> nearest_terms(const std::vector<std::string>& phrases,
                                    const std::vector<const Dataset*>& likely, Catalog& catalog,
                                    Database& database) {
  constexpr float least_similarity = 0.25F;
  const WordVectors typed(database, phrases);
  if (typed.empty()) return {};
  std::vector<WordVectors::Vector> meanings;
  for (const std::string& phrase : phrases) meanings.push_back(typed.of(phrase));

  const std::vector<Askable> terms = askable_terms(likely, catalog);
  std::vector<std::string> names;
  for (const Askable& term : terms) names.push_back(join(term.names, " "));
  const WordVectors known(database, names);
  std::vector<NearTerm> near;
  for (const Askable& term : terms) {
    database.check_for_interrupts();
    std::vector<float> best(phrases.size());
    for (const std::string& name : term.names) {
      const WordVectors::Vector vector = known.of(name);
      for (std::size_t at = 0; at < best.size(); ++at)
        best[at] = std::max(best[at], WordVectors::similarity(meanings[at], vector));
    }
    for (std::size_t at = 0; at < best.size(); ++at) {
      if (best[at] >= least_similarity)
        near.push_back({at, term.dataset, term.label, best[at], term.is_value});
    }
  }
  std::ranges::stable_sort(near, std::greater{}, &NearTerm::similarity);
  return near;
}

}  // namespace fundqa
