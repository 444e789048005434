#include "llm/hints.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "language/lexicon.h"
#include "llm/client.h"
#include "llm/privacy.h"
#include "verify/likely_name.h"
#include "verify/usage.h"
#include "verify/written_sql.h"

namespace fundqa {
namespace {

// "First name" needs no hint beside a column first_name, and a hint to another column would mislead.
bool spells_a_column(const Span& span, const std::vector<const Dataset*>& datasets) {
  const std::vector<std::string> words = words_of(span.text);
  const auto is_spelt = [&](const Field& field) {
    return std::ranges::all_of(words, [&](const std::string& word) {
      return fold(field.name).find(stem_by_script(word)) != std::string::npos;
    });
  };
  return std::ranges::any_of(
      datasets, [&](const Dataset* dataset) { return std::ranges::any_of(dataset->fields, is_spelt); });
}

class HintWriter {
 public:
  HintWriter(const LlmContext& context, const std::vector<const Dataset*>& datasets, ValueGate& values)
      : datasets_(datasets), catalog_(context.catalog), database_(context.database), values_(values) {}

  std::string text(const Question& question) {
    constexpr std::size_t max_bytes = 1200;
    constexpr std::size_t max_typed = 100;
    std::vector<Reading> readings;
    for (const Dataset* dataset : datasets_) readings.push_back(read_against(question, *dataset, catalog_));
    std::map<std::pair<std::size_t, std::string>, std::vector<std::string>> by_place;
    for (const Reading& reading : readings) {
      for (const Span& span : reading.spans) {
        const bool is_strange = &reading == &readings.front() && is_unknown_name(span, readings);
        for (const std::string& meaning : is_strange ? sightings_of(span) : meanings_of(span, reading))
          add_once(by_place[{span.begin, span.text}], meaning);
      }
    }
    std::vector<std::string> lines;
    std::size_t size = 0;
    for (const auto& [place, meanings] : by_place) {
      if (size > max_bytes) break;
      add_once(lines, "\"" + clipped(place.second, max_typed) + "\": " + join(meanings, "; ") + "\n");
      size += lines.back().size();
    }
    return lines.empty() ? "" : "Recognised by code, perhaps wrongly:\n" + join(lines, "");
  }

 private:
  static constexpr std::size_t max_fields = 3;

  static bool is_unknown_name(const Span& span, const std::vector<Reading>& readings) {
    const auto reads_it = [&](const Span& other) {
      return other.begin < span.end && span.begin < other.end && other.kind != Span::Kind::unknown;
    };
    const bool may_be_date = has_digit(span.text) && span.text.find(' ') != std::string::npos;
    return is_capitalised(span) && !may_be_date &&
           std::ranges::none_of(readings, [&](const Reading& reading) {
             return std::ranges::any_of(reading.spans, reads_it);
           });
  }

  std::string name_text(const NameMatch& name) {
    constexpr std::size_t max_values = 12;
    std::vector<std::string> literals;
    for (const std::string& value : name.values) {
      literals.push_back(literals.size() < max_values ? values_.literal(value, is_private(*name.field, value))
                                                      : "...");
      if (literals.size() > max_values) break;
    }
    const char* way = name.way == NameMatch::Way::typo   ? " (a typo?)"
                      : name.way == NameMatch::Way::part ? " (a part)"
                                                         : "";
    return name.dataset->name + "." + name.field->name + (name.ambiguous ? " one of " : " ") +
           join(literals, ",") + way;
  }

  // The catalog looks for no name in free text, such as a payment's description, so a small table is
  // searched.
  std::vector<std::string> values_with(const std::string& words, const Dataset& dataset, const Field& field) {
    constexpr double max_rows = 100'000;
    constexpr int max_searches = 40;
    std::vector<std::string> found = catalog_.candidates(dataset, field, words_of(words));
    if (found.empty() && dataset.cacheable && dataset.estimated_rows < max_rows &&
        !dataset.is_unpivoted(field) && ++searches_ <= max_searches) {
      QueryFacts::Comparison search;
      search.column.name = field.name;
      search.kind = QueryFacts::Comparison::Kind::like;
      search.any_case = true;
      found = stored_matches(dataset, search, "%" + join(words_of(words), "%") + "%", database_);
    }
    std::erase_if(found, [&](const std::string& value) { return !has_phrase(value, words); });
    std::ranges::sort(found);
    return found;
  }

  // The model sees few of a column's values, so it cannot tell by itself whether a name is there.
  std::vector<std::string> sightings_of(const Span& span) {
    const auto is_its_title = [&](const Dataset* dataset) { return names_whole_table(span, *dataset); };
    if (spells_a_column(span, datasets_) || std::ranges::any_of(datasets_, is_its_title)) return {};
    std::vector<std::string> sightings;
    for (const Dataset* dataset : datasets_) {
      for (const Field& field : dataset->fields) {
        if (field.type != FieldType::text || field.formula || sightings.size() == max_fields) continue;
        const std::vector<std::string> found = values_with(span.text, *dataset, field);
        if (!found.empty())
          sightings.push_back(
              name_text({dataset, &field, found, NameMatch::Way::part, false, found.size() > 1}));
      }
    }
    if (sightings.empty())
      sightings.emplace_back(
          "in no stored name of the tables shown in full, though a code or term may stand for it");
    return sightings;
  }

  std::vector<std::string> meanings_of(const Span& span, const Reading& reading) {
    std::vector<std::string> meanings;
    if (span.kind == Span::Kind::name) {
      for (const NameMatch& name : span.names) {
        if (meanings.size() < max_fields && is_likely_name(span, name, catalog_))
          meanings.push_back(name_text(name));
      }
    } else if (span.kind == Span::Kind::absent) {
      meanings.push_back("not in " + reading.dataset->name);
    } else if (span.kind == Span::Kind::period && span.period && !reading.dataset->snapshots) {
      const std::string period = span.period->text();
      if (period != fold(span.text) && !span.lacks_year) meanings.push_back("period " + period);
    } else if (span.kind == Span::Kind::condition) {
      meanings.push_back(span.condition->name);
    } else if (span.field != nullptr && span.dataset != nullptr &&
               span.dataset->field(span.field->name) == span.field && span.corrected.empty() &&
               !spells_a_column(span, datasets_)) {
      meanings.push_back(span.dataset->name + "." + span.field->name);
    }
    return meanings;
  }

  const std::vector<const Dataset*>& datasets_;
  Catalog& catalog_;
  Database& database_;
  ValueGate& values_;
  int searches_ = 0;
};

}  // namespace

std::string hints_text(const LlmContext& context, const Question& question,
                       const std::vector<const Dataset*>& datasets, ValueGate& values) {
  return HintWriter(context, datasets, values).text(question);
}

}  // namespace fundqa
