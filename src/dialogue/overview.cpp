#include "dialogue/overview.h"

#include <algorithm>

#include "base/text.h"
#include "dialogue/guide_words.h"

namespace fundqa {
namespace {

template <typename Rank>
std::vector<const Field*> ranked_fields(const Dataset& dataset, Rank rank_of) {
  std::vector<std::pair<int, const Field*>> ranked;
  for (const Field& field : dataset.fields) {
    if (const int rank = rank_of(field); rank > 0) ranked.emplace_back(-rank, &field);
  }
  std::ranges::sort(ranked);  // equals keep the order of the table
  std::vector<const Field*> fields;
  fields.reserve(ranked.size());
  for (const auto& [rank, field] : ranked) fields.push_back(field);
  return fields;
}

std::string short_list(std::vector<std::string> names, const Phrasebook& book) {
  constexpr std::size_t most = 12;
  if (const std::size_t count = names.size(); count > most + 1) {
    names.resize(most);
    names.push_back(book.say("list.more", {book.count(count - most)}));
  }
  return book.list(names);
}

void add_field_line(std::vector<std::string>& lines, const char* form,
                    const std::vector<const Field*>& fields, const Phrasebook& book) {
  std::vector<std::string> labels;
  for (const Field* field : fields) add_once(labels, book.label(*field));
  if (!labels.empty()) lines.push_back(book.say(form, {short_list(labels, book)}));
}

// Only a small table is counted. Of a view not even an estimate is known.
std::string size_in_words(const Dataset& dataset, Database& database, const Phrasebook& book) {
  constexpr double most_counted = 1e6;
  if (!dataset.cacheable) return book.say("overview.uncounted", {dataset.name});
  if (dataset.estimated_rows > most_counted) {
    const auto thousands = static_cast<std::size_t>(dataset.estimated_rows / 1000);
    return book.say("overview.rows",
                    {dataset.name, book.say("overview.about", {book.count(thousands * 1000)})});
  }
  const std::string count =
      database.query("SELECT count(*) FROM " + dataset.relation, {}).single().value_or("0");
  return book.say(count == "1" ? "overview.one_row" : "overview.rows",
                  {dataset.name, book.exact_number(count)});
}

bool goes_by(const std::string& name, const Wording& wording, const WordList& words,
             const std::string& language) {
  const auto is_same = [&](const std::string& other) {
    return std::ranges::equal(plain_words(other, language), words, [&](const auto& a, const auto& b) {
      return stem(a, language) == stem(b, language);
    });
  };
  return is_same(name) || is_same(wording.in(language)) || std::ranges::any_of(wording.synonyms, is_same);
}

}  // namespace

std::vector<const Field*> main_measures(const Dataset& dataset) {
  return ranked_fields(dataset, [&](const Field& field) {
    if (field.role != Role::measure &&
        !(field.formula && field.is_numeric() && field.role != Role::dimension))
      return 0;
    if (field.name == dataset.wide_value) return 7;
    if (field.name == dataset.size_measure && dataset.series.empty()) return 6;
    if (field.name == dataset.default_measure) return field.formula ? 3 : 5;
    if (!dataset.series.empty() && field.concept_name == "price") return 6;
    if (field.formula) return 1;
    return field.rollup == Rollup::sum ? 4 : 2;
  });
}

std::vector<const Field*> main_dimensions(const Dataset& dataset) {
  constexpr int top_rank = 1000;
  return ranked_fields(dataset, [&](const Field& field) {
    if (field.role != Role::dimension || field.type != FieldType::text || !field.names.empty()) return 0;
    if (field.name == dataset.subject || field.name == dataset.series) return top_rank;
    if (contains(dataset.item, field.name)) return top_rank - 1;
    // A column of months or quarters only repeats the time.
    if (!dataset.time.empty() && parse_grain(field.wording.label)) return 0;
    return 1 + std::clamp(field.priority, 0, top_rank / 4) * 2 +
           (field.concept_name.empty() && field.wording.synonyms.empty() ? 0 : 1);
  });
}

const Dataset* dataset_called(const std::vector<std::string>& words, const Catalog& catalog,
                              const std::string& language) {
  std::vector<const Dataset*> called;
  std::vector<const Dataset*> with_field;
  for (const DatasetPtr& dataset : catalog.datasets()) {
    if (plain_words(dataset->name, language) == words) return dataset.get();
    if (goes_by(dataset->name, dataset->wording, words, language)) called.push_back(dataset.get());
    const auto is_named = [&](const Field& field) {
      return goes_by(field.name, field.wording, words, language);
    };
    if (called.empty() && with_field.size() < 2 && std::ranges::any_of(dataset->fields, is_named))
      with_field.push_back(dataset.get());
  }
  if (!called.empty()) return called.size() == 1 ? called[0] : nullptr;
  return with_field.size() == 1 ? with_field[0] : nullptr;
}

std::string dataset_names(const Catalog& catalog, const Phrasebook& book) {
  std::vector<std::string> names;
  for (const DatasetPtr& dataset : catalog.datasets()) names.push_back(dataset->name);
  return short_list(names, book);
}

std::string overview_of(const Dataset& dataset, Catalog& catalog, Database& database,
                        const Phrasebook& book) {
  if (dataset.report)
    return book.say("overview.report", {dataset.name, book.count(catalog.facts(dataset).size())});
  std::string size = size_in_words(dataset, database, book);
  if (const Field* time = dataset.field(dataset.time); time != nullptr && time->is_temporal()) {
    const DateRange dates = catalog.date_range(dataset, *time);
    if (dates.first && dates.last) {
      size = book.say(dates.first == dates.last ? "overview.date" : "overview.dates",
                      {size, book.span(*dates.first, *dates.last)});
    }
  }
  std::vector<std::string> lines = {spaced({book.say("answer.plain", {size}), dataset.description})};
  add_field_line(lines, "overview.measures", main_measures(dataset), book);
  add_field_line(lines, "overview.dimensions", main_dimensions(dataset), book);
  return join(lines, "\n");
}

}  // namespace fundqa
