#include "engine/unknown_words.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "catalog/table.h"
#include "llm/codec.h"
#include "match/reading.h"

namespace fundqa {
namespace {

using WordCounts = std::map<std::pair<std::string, std::string>, std::size_t>;  // by dataset and words

// Each question is read anew, so that a word drops out once it is adopted.
WordCounts count_unread(Catalog& catalog, Database& database) {
  const Rows rows = database.query(R"(
      SELECT question, count(*) FROM (
        SELECT question FROM fundqa.log WHERE reason_code = 'not_understood' OR planner IN ('llm', 'llm_sql', 'cache')
        ORDER BY id DESC LIMIT 1000) newest
      WHERE octet_length(question) <= 2000 AND question ~ '\S' GROUP BY 1)",
                                   {});
  WordCounts counts;
  for (const std::vector<Cell>& row : rows.cells) {
    database.check_for_interrupts();
    const Reading reading = read_question(row[0].value_or(""), catalog, nullptr).readings.front();
    for (const Span& span : reading.spans) {
      if (span.kind == Span::Kind::unknown && reading.dataset != nullptr)
        counts[{reading.dataset->name, phrase_key(tokenize(span.text))}] += std::stoul(row[1].value_or("0"));
    }
  }
  return counts;
}

Json adopting(const UnknownWords& entry, const Dataset& dataset, Catalog& catalog, Database& database) {
  const Question question = read_question(entry.meaning, catalog, &dataset);
  const std::vector<Span> spans = read_against(question, dataset, catalog).spans;
  if (spans.size() != 1) return nullptr;
  const Span& span = spans.front();
  Json definition = {{"dataset", dataset.name}};
  if (span.kind == Span::Kind::name && span.names.front().dataset == &dataset) {
    definition["names"][span.names.front().field->name][entry.words] = span.names.front().values;
    return definition;
  }
  Json::json_pointer place;
  if (span.kind == Span::Kind::condition) {
    place = place / "conditions" / span.condition->name;
  } else if (span.kind == Span::Kind::field && span.dataset == &dataset) {
    place = place / "fields" / span.field->name;
  } else if (span.kind != Span::Kind::rows || span.dataset != &dataset) {
    return nullptr;
  }
  // A list replaces the one that was defined before, which only the owner may see whole.
  const Table table = read_table(database, dataset.oid);
  if (!table.owned) return nullptr;
  place /= "synonyms";
  definition[place] = member_at(table.definition, place.to_string());
  if (!contains(definition[place], Json(entry.words))) definition[place].push_back(entry.words);
  return definition;
}

}  // namespace

std::vector<UnknownWords> unknown_words(Catalog& catalog, Database& database) {
  WordCounts unread = count_unread(catalog, database);
  std::vector<UnknownWords> entries;
  const Rows choices = database.query(R"(
      SELECT d.name, words, count(*), meaning FROM fundqa.confirmed c JOIN fundqa.definitions d USING (relation)
      WHERE meaning ~ '\S' GROUP BY 1, 2, 4 ORDER BY 3 DESC, 1, 2, 4 LIMIT 1000)",
                                      {});
  for (const std::vector<Cell>& row : choices.cells) {
    database.check_for_interrupts();
    const Dataset* dataset = catalog.find(row[0].value_or(""));
    if (dataset == nullptr) continue;
    UnknownWords entry{
        dataset->name, row[1].value_or(""), 0, std::stoul(row[2].value_or("0")), row[3].value_or(""), {}};
    entry.unread = std::exchange(unread[{entry.dataset, entry.words}], 0);
    entry.definition = adopting(entry, *dataset, catalog, database);
    entries.push_back(std::move(entry));
  }
  for (const auto& [key, count] : unread) {
    if (count > 0) entries.push_back({key.first, key.second, count, 0, "", {}});
  }
  std::ranges::stable_sort(entries, std::greater{},
                           [](const UnknownWords& entry) { return entry.unread + entry.confirmed; });
  return entries;
}

}  // namespace fundqa
