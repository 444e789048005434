#include "llm/relevance.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "catalog/names/nearest.h"
#include "language/lexicon.h"
#include "verify/usage.h"

namespace fundqa {
namespace {

using Candidate = Relevance::Candidate;

std::string names_of(const std::string& name, const Wording& wording) {
  return name + " " + wording.label + " " + join(wording.synonyms, " ");
}

bool was_just_used(const Dataset& dataset, const Turns& turns) {
  const auto last =
      std::find_if(turns.rbegin(), turns.rend(), [](const Turn& turn) { return turn.answered(); });
  if (last == turns.rend()) return false;
  if (!last->plan) return has_phrase(last->sql, dataset.name);
  return std::ranges::find(last->plan->steps, dataset.name, &Step::from) != last->plan->steps.end();
}

bool are_linked(const Dataset& one, const Dataset& other) {
  const auto leads = [](const Dataset& from, const Dataset& to) {
    return std::ranges::find(from.relationships, to.name, &Relationship::dataset) != from.relationships.end();
  };
  return leads(one, other) || leads(other, one);
}

// A join may need a table that no word names, above all one that lies between two that are named.
void favour_neighbours(std::vector<Candidate>& candidates) {
  constexpr std::size_t max_leaders = 3;
  std::vector<const Dataset*> leaders;
  for (const Candidate& candidate : candidates) {
    if (candidate.score > 0 && leaders.size() < max_leaders) leaders.push_back(candidate.dataset);
  }
  for (Candidate& candidate : candidates) {
    const auto links = static_cast<int>(std::ranges::count_if(
        leaders, [&](const Dataset* leader) { return are_linked(*leader, *candidate.dataset); }));
    candidate.score += links * links;
  }
}

// For each unread word, the datasets of the few labels that are nearest in meaning.
std::vector<const Dataset*> datasets_near(const Reading& reading, Catalog& catalog, Database& database) {
  constexpr int max_for_a_word = 3;
  std::vector<std::string> unread;
  for (const Span& span : reading.spans) {
    if (span.kind == Span::Kind::unknown) unread.push_back(span.text);
  }
  std::vector<int> counts(unread.size());
  std::vector<const Dataset*> near;
  for (const NearTerm& term : nearest_terms(unread, {}, catalog, database)) {
    if (++counts[term.phrase] <= max_for_a_word) near.push_back(term.dataset);
  }
  return near;
}

}  // namespace

Relevance::Relevance(const Question& question) : question_(question) {
  constexpr std::size_t shortest = 3;
  for (const Span& span : question.readings.front().spans) {
    if (span.ignorable()) continue;
    for (const std::string& word : words_of(span.text)) {
      std::string root = stem_by_script(word);
      if (root.ends_with('i')) root.pop_back();  // "citi" is to be found in "city"
      if (root.size() >= shortest) add_once(stems_, root);
    }
  }
}

// Names run their words together ("sbcustname"), so a stem may stand anywhere.
int Relevance::hits(const std::string& text) const {
  const std::string folded = fold(text);
  return static_cast<int>(std::ranges::count_if(
      stems_, [&](const std::string& stem) { return folded.find(stem) != std::string::npos; }));
}

// "Flights" means the table flight rather than flight_leg.
int Relevance::name_score(const Dataset& dataset) const {
  constexpr int for_whole_name = 12;
  constexpr int for_part = 3;
  const bool is_whole =
      std::ranges::all_of(words_of(dataset.name), [&](const std::string& word) { return hits(word) > 0; });
  return (is_whole ? for_whole_name : 0) + for_part * hits(names_of(dataset.name, dataset.wording));
}

bool Relevance::is_named(const Field& field) const {
  return std::ranges::any_of(question_.readings, [&](const Reading& reading) {
    return std::ranges::any_of(reading.spans, [&](const Span& span) {
      return span.field == &field || std::ranges::count(span.names, &field, &NameMatch::field) > 0;
    });
  });
}

std::vector<Candidate> Relevance::datasets(const Turns& turns, Catalog& catalog, Database& database) const {
  constexpr int for_likeliest = 8;
  constexpr int for_likely = 4;
  const std::vector<const Dataset*> near = datasets_near(question_.readings.front(), catalog, database);
  std::vector<Candidate> candidates;
  for (const DatasetPtr& dataset : catalog.datasets()) {
    if (dataset->report) continue;
    std::string field_names;
    std::string comments = dataset->description;
    for (const Field& field : dataset->fields) {
      field_names += " " + names_of(field.name, field.wording);
      comments += " " + field.description;
    }
    int score = name_score(*dataset) + 2 * hits(field_names) + hits(comments);
    const auto reading = std::ranges::find(question_.readings, dataset.get(), &Reading::dataset);
    if (reading != question_.readings.end() && reading->score > 0)
      score += reading == question_.readings.begin() ? for_likeliest : for_likely;
    if (contains(near, dataset.get())) score += for_likely;
    if (was_just_used(*dataset, turns)) score += 2 * for_likeliest;
    candidates.push_back({dataset.get(), score});
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
  favour_neighbours(candidates);
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
  return candidates;
}

std::vector<const Field*> Relevance::fields(const Dataset& dataset) const {
  constexpr std::size_t few = 60;
  constexpr int for_named = 1000;
  std::vector<const Field*> fields;
  for (const Field& field : dataset.fields) {
    if (field.name != dataset.row_id || !dataset.loaded) fields.push_back(&field);
  }
  if (fields.size() <= few) return fields;
  std::map<const Field*, int> scores;
  for (const Field* field : fields) {
    const bool is_central = field->name == dataset.time || field->name == dataset.subject;
    scores[field] = (is_named(*field) || is_central ? for_named : 0) +
                    2 * hits(names_of(field->name, field->wording)) + hits(field->description);
  }
  std::ranges::stable_sort(fields, std::greater{}, [&](const Field* field) { return scores[field]; });
  fields.resize(few / 2);
  std::ranges::sort(fields);
  return fields;
}

}  // namespace fundqa
