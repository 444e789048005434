#include "llm/tables.h"

#include <algorithm>
#include <map>

#include "base/lexicon.h"
#include "base/text.h"
#include "llm/client.h"

namespace fundqa {
namespace {

// In bytes. With the instructions and the schema, a usual prompt stays under 3,000 tokens.
constexpr std::size_t detail_budget = 5200;
constexpr std::size_t column_list_budget = 2500;
constexpr std::size_t name_list_budget = 12'000;
constexpr std::size_t max_detailed_fields = 60;
constexpr std::size_t max_other_fields = 400;
constexpr std::size_t max_comment = 220;
constexpr std::size_t max_notes = 2000;

using Stems = std::vector<std::string>;

Stems stems_of(const Question& question) {
  constexpr std::size_t shortest = 3;
  Stems stems;
  for (const Span& span : question.readings.front().spans) {
    if (span.ignorable()) continue;
    for (const std::string& word : words_of(span.text)) {
      std::string root = stem_by_script(word);
      if (root.ends_with('i')) root.pop_back();  // "citi" is to be found in "city"
      if (root.size() >= shortest) add_once(stems, root);
    }
  }
  return stems;
}

// Names run their words together ("sbcustname"), so a stem may stand anywhere.
int hits(const Stems& stems, const std::string& text) {
  const std::string folded = fold(text);
  return static_cast<int>(std::ranges::count_if(
      stems, [&](const std::string& stem) { return folded.find(stem) != std::string::npos; }));
}

std::string names_of(const std::string& name, const Wording& wording) {
  return name + " " + wording.label + " " + join(wording.synonyms, " ");
}

bool was_just_used(const Dataset& dataset, const Turns& turns) {
  const auto last =
      std::find_if(turns.rbegin(), turns.rend(), [](const Turn& turn) { return turn.answered(); });
  if (last == turns.rend()) return false;
  if (!last->plan) return last->sql.find(dataset.name) != std::string::npos;
  return std::ranges::find(last->plan->steps, dataset.name, &Step::from) != last->plan->steps.end();
}

struct Candidate {
  const Dataset* dataset = nullptr;
  int score = 0;
};

std::vector<Candidate> by_relevance(const Question& question, const Turns& turns, const Catalog& catalog,
                                    const Stems& stems) {
  constexpr int name_weight = 4;
  constexpr int likeliest_bonus = 8;
  std::vector<Candidate> candidates;
  for (const DatasetPtr& dataset : catalog.datasets()) {
    if (dataset->report) continue;
    std::string fields = dataset->description;
    for (const Field& field : dataset->fields) fields += " " + names_of(field.name, field.wording);
    int score =
        name_weight * hits(stems, names_of(dataset->name, dataset->wording)) + 2 * hits(stems, fields);
    const auto reading = std::ranges::find(question.readings, dataset.get(), &Reading::dataset);
    if (reading != question.readings.end() && reading->score > 0)
      score += reading == question.readings.begin() ? likeliest_bonus : name_weight;
    candidates.push_back({dataset.get(), score + (was_just_used(*dataset, turns) ? likeliest_bonus : 0)});
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
  if (candidates.empty() || candidates.front().score == 0) return candidates;

  // A join may need a table that no word names.
  const Dataset& best = *candidates.front().dataset;
  const auto links = [](const Dataset& from, const Dataset& to) {
    return std::ranges::find(from.relationships, to.name, &Relationship::dataset) != from.relationships.end();
  };
  for (Candidate& candidate : candidates) {
    if (links(best, *candidate.dataset) || links(*candidate.dataset, best)) ++candidate.score;
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
  return candidates;
}

std::string type_text(const Field& field) {
  switch (field.type) {
    case FieldType::text:
      return "";
    case FieldType::integer:
      return " int";
    case FieldType::decimal:
      return field.sql_type.starts_with("numeric") ? " num" : " float";
    case FieldType::timestamp:
      return " timestamp";
    default:
      return " " + field.sql_type;
  }
}

std::string rollup_text(const Field& field) {
  static const std::map<Rollup, std::string> names = {{Rollup::sum, "sum"},     {Rollup::avg, "avg"},
                                                      {Rollup::min, "min"},     {Rollup::max, "max"},
                                                      {Rollup::first, "first"}, {Rollup::last, "last"}};
  if (field.formula || !names.contains(field.rollup)) return "";
  return " [" + names.at(field.rollup) + (field.balance ? ", balance]" : "]");
}

// All values where they are few and short, and otherwise one, to show their form.
std::string sample_text(const Dataset& dataset, const Field& field, Catalog& catalog, ValueGate& values) {
  constexpr std::size_t few = 16;
  constexpr std::size_t short_list = 110;
  constexpr std::size_t short_value = 40;
  if (!values.is_open() || field.formula || field.type != FieldType::text) return "";
  const std::size_t room = field.name == dataset.subject || field.priority > 6 ? 3 : 1;
  std::vector<std::string> stored = catalog.first_values(dataset, field, few * room + 1);
  if (stored.empty()) return "";
  const bool whole = stored.size() <= few * room && join(stored, "").size() <= short_list * room;
  if (!whole && stored[stored.size() / 2].size() > short_value) return "";
  if (!whole) return " e.g. " + values.literal(stored[stored.size() / 2]);
  for (std::string& value : stored) value = values.literal(value);
  return " in (" + join(stored, ",") + ")";
}

std::string time_text(const Dataset& dataset, Catalog& catalog, const ValueGate& values) {
  const Field* time = dataset.field(dataset.time);
  if (time == nullptr || !time->is_temporal()) return "";
  std::string text = "time: " + time->name;
  if (values.is_open()) {
    const DateRange range = catalog.date_range(dataset, *time);
    if (range.first && range.last) text += ", " + iso_date(*range.first) + " to " + iso_date(*range.last);
  }
  if (!dataset.from_today)
    text += "; today is " + (values.is_open() ? iso_date(catalog.now(dataset)) : "its newest date");
  if (dataset.snapshots) text += "; each date is a snapshot of all rows";
  if (dataset.day_starts_at != 0) {
    text += "; in SQL a row's day is (" + time->name + " + interval '" +
            std::to_string(dataset.day_shift_minutes()) + " minutes')::date, as plans know";
  }
  return text + "\n";
}

// Those that the question touches, of a table too wide to describe in full.
std::vector<const Field*> fields_to_detail(const Dataset& dataset, const Question& question,
                                           const Stems& stems) {
  const auto relevance = [&](const Field* field) {
    int score = 2 * hits(stems, names_of(field->name, field->wording)) + hits(stems, field->description);
    for (const Reading& reading : question.readings) {
      for (const Span& span : reading.spans) {
        const bool is_named = span.field == field ||
                              std::ranges::find(span.names, field, &NameMatch::field) != span.names.end();
        if (is_named) score += static_cast<int>(stems.size()) * 3 + 1;
      }
    }
    return score + static_cast<int>(field->name == dataset.time || field->name == dataset.subject);
  };
  std::vector<const Field*> fields;
  for (const Field& field : dataset.fields) {
    if (field.name != dataset.row_id || !dataset.loaded) fields.push_back(&field);
  }
  if (fields.size() <= max_detailed_fields) return fields;
  std::map<const Field*, int> scores;
  for (const Field* field : fields) scores[field] = relevance(field);
  std::ranges::stable_sort(fields, std::greater{}, [&](const Field* field) { return scores[field]; });
  fields.resize(max_detailed_fields / 2);
  std::ranges::sort(fields);
  return fields;
}

std::string column_names(const Dataset& dataset, const std::vector<const Field*>& except) {
  std::vector<std::string> names;
  for (const Field& field : dataset.fields) {
    if (!field.formula && !contains(except, &field) && names.size() < max_other_fields)
      names.push_back(quote_identifier(field.name));
  }
  return join(names, " ");
}

std::string heading(const Dataset& dataset) {
  const bool is_plain = dataset.relation == "public." + dataset.name;
  return "# " + dataset.name + (is_plain ? "" : " (in SQL: " + dataset.relation + ")");
}

std::string detailed_text(const Dataset& dataset, const Question& question, const Stems& stems,
                          Catalog& catalog, ValueGate& values) {
  std::string text = heading(dataset) + "\n";
  const std::string about = clipped(dataset.description + " " + dataset.notes, max_notes);
  if (!about.empty()) text += about + "\n";
  text += time_text(dataset, catalog, values);
  if (!dataset.series.empty())
    text += "Never add different values of " + dataset.series + " together; with none named, give each.\n";
  const std::vector<const Field*> fields = fields_to_detail(dataset, question, stems);
  for (const Field* field : fields)
    text += field_text(dataset, *field) + sample_text(dataset, *field, catalog, values) + "\n";
  if (dataset.fields.size() > fields.size() + 1)
    text += "other columns: " + column_names(dataset, fields) + "\n";
  for (const Condition& condition : dataset.conditions)
    text += condition.name + " := " + expr_text(condition.formula) + "\n";
  for (const auto& [terms, meaning] : dataset.glossary) {
    const auto is_unread = [&, &key = terms](const Span& span) {
      return span.kind != Span::Kind::field && span.kind != Span::Kind::variant &&
             span.kind != Span::Kind::rows && span.kind != Span::Kind::name &&
             contains(split(fold(key), '|'), fold(span.text));
    };
    if (std::ranges::any_of(question.readings.front().spans, is_unread))
      text += clipped(meaning.in("en"), max_comment) + "\n";
  }
  return text;
}

}  // namespace

std::string field_text(const Dataset& dataset, const Field& field) {
  std::string text = quote_identifier(field.name);
  text += field.formula ? " := " + expr_text(*field.formula) : type_text(field) + rollup_text(field);
  // A label is worth its room only if the name does not already say it.
  const Stems label = words_of(field.wording.label);
  if (hits(label, field.name) == 0 && !label.empty()) text += " (" + field.wording.label + ")";
  if (!field.unit.empty()) text += " in " + field.unit;
  if (!field.repeated_per.empty())
    text += " repeats per " + field.repeated_per + (field.adds_as.empty() ? "" : ": sum " + field.adds_as);
  if (!field.names.empty()) text += " alias of " + field.names;
  if (!field.counted_by.empty()) text += " counted by " + field.counted_by;
  for (const Relationship& link : dataset.relationships) {
    if (link.field == field.name)
      text += (link.to_one ? " -> " : " ~ ") + link.dataset + "." + link.other_field;
  }
  if (!field.description.empty()) text += " -- " + clipped(field.description, max_comment);
  return text;
}

std::string describe_table(const Dataset& dataset, const Question& question, Catalog& catalog,
                           ValueGate& values) {
  return detailed_text(dataset, question, stems_of(question), catalog, values);
}

TableNotes describe_tables(const Question& question, const Turns& turns, Catalog& catalog,
                           ValueGate& values) {
  constexpr std::size_t max_detailed = 8;
  constexpr std::size_t few_tables = 30;
  const Stems stems = stems_of(question);
  const std::vector<Candidate> candidates = by_relevance(question, turns, catalog, stems);
  TableNotes notes;
  std::map<std::string, std::string> details;  // by name, so that like questions share an opening
  std::map<std::string, std::string> column_lists;
  std::string names;
  std::size_t detail_size = 0;
  std::size_t list_size = 0;
  bool has_room = true;
  for (const auto& [dataset, score] : candidates) {
    const bool may_matter = score > 0 || candidates.size() <= few_tables;
    if (may_matter && has_room && details.size() < max_detailed) {
      std::string text = detailed_text(*dataset, question, stems, catalog, values);
      detail_size += text.size();
      // The first two always go in: either may be the one that is meant.
      has_room =
          detail_size + list_size <= detail_budget || details.empty() || (details.size() == 1 && score > 0);
      if (has_room) {
        details[dataset->name] = std::move(text);
        notes.detailed.push_back(dataset);
        continue;
      }
    }
    if (may_matter && list_size < column_list_budget) {
      list_size +=
          (column_lists[dataset->name] = heading(*dataset) + ": " + column_names(*dataset, {}) + "\n").size();
    } else if (names.size() < (details.empty() ? name_list_budget : column_list_budget)) {
      names += " " + dataset->name;
    }
  }
  notes.text = "Tables (a column with no type is text):\n";
  for (const auto& entry : details) notes.text += entry.second;
  for (const auto& entry : column_lists) notes.text += entry.second;
  if (!names.empty()) notes.text += "Other tables (read one to be shown its columns):" + names + "\n";
  return notes;
}

}  // namespace fundqa
