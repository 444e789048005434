#include "catalog/inference/time_spans.h"

#include <span>

#include "catalog/concepts/column_concepts.h"
#include "catalog/definitions/definition.h"

namespace fundqa {
namespace {

const WordList& pairs(const std::string& list, const std::string& left) {
  return concept_lists().paired_with(list, left);
}

WordList without(WordList words, std::size_t at, std::size_t count) {
  const auto first = words.begin() + static_cast<std::ptrdiff_t>(at);
  words.erase(first, first + static_cast<std::ptrdiff_t>(count));
  return words;
}

WordList spelt_out(const std::string& digits, const std::string& unit) {
  WordList counts = {digits};
  for (const std::string& word : pairs("number", digits)) counts.push_back(word);
  WordList spellings;
  for (const std::string& count : counts)
    spellings.insert(spellings.end(), {count + " " + unit, count + " " + plural(unit)});
  for (const std::string& sign : pairs("short span", unit))
    spellings.insert(spellings.end(), {digits + sign, digits + " " + sign});
  return spellings;
}

std::string digits_of(const std::string& word) {
  if (is_digits(word)) return word;
  for (const std::string& entry : concept_lists().list("number")) {
    if (entry.ends_with("=" + word)) return entry.substr(0, entry.find('='));
  }
  return {};
}

struct StoredReturn {
  const ColumnRole* guess;
  WordList spans;
  bool annualised;
};

// "Performance (Quarter)" is that over 3 months.
WordList with_count(const WordList& words) {
  const WordList& counted = pairs("bare span", join(without(words, 0, 1), " "));
  return counted.empty() ? words : split(words.front() + " " + counted.front(), ' ');
}

// Of a column that is called by a length of time and nothing else: "3Y", "Weekly".
std::optional<TimeSpan> lone_span(const ColumnRole& guess) {
  const WordList& counted = pairs("bare span", guess.name.text());
  std::optional<TimeSpan> span = span_in(counted.empty() ? guess.name.words : split(counted.front(), ' '));
  return guess.role == Role::measure && span && span->rest.empty() ? span : std::nullopt;
}

// Several such columns side by side, of which some go below zero, are returns.
bool has_row_of_spans(const Study& study) {
  const auto is_span = [](const ColumnRole& guess) { return lone_span(guess).has_value(); };
  const auto falls = [&](const ColumnRole& guess) { return is_span(guess) && guess.shows("negative"); };
  return std::ranges::count_if(study.columns, is_span) > 2 && std::ranges::any_of(study.columns, falls);
}

std::optional<StoredReturn> stored_return(const Study& study, const ColumnRole& guess) {
  if (const auto lone = lone_span(guess); lone && has_row_of_spans(study))
    return StoredReturn{&guess, lone->spellings, false};
  const bool leads = is_concept_word("stored return", guess.name.words.front());
  std::optional<TimeSpan> span = span_in(leads ? with_count(guess.name.words) : guess.name.words);
  if (guess.role != Role::measure || !span) return std::nullopt;
  const auto is_on = [](const char* list) {
    return [list](const std::string& word) { return is_concept_word(list, word); };
  };
  const bool annualised = std::ranges::any_of(span->rest, is_on("annualised"));
  const bool called_so = std::ranges::any_of(span->rest, is_on("stored return"));
  std::erase_if(span->rest, is_on("stored return"));
  std::erase_if(span->rest, is_on("annualised"));
  std::erase_if(span->rest, is_on("beside return"));
  if (!span->rest.empty() || (!called_so && guess.unit != "%" && !guess.shows("negative")))
    return std::nullopt;
  return StoredReturn{&guess, span->spellings, annualised};
}

WordList nouns_of(const StoredReturn& stored) {
  WordList nouns = concept_lists().list("return word");
  if (stored.annualised) {
    for (const std::string& noun : concept_lists().list("annualised return word")) nouns.push_back(noun);
  }
  if (contains(stored.guess->name.words, "change")) {
    for (const std::string& noun : concept_lists().list("change word")) nouns.push_back(noun);
  }
  return nouns;
}

Json field_of(const Table& table, const StoredReturn& stored) {
  Json field = {{"kind", "ratio"}, {"rollup", "none"}};
  field["label"] = stored.spans.front() + (stored.annualised ? " annualised return" : " return");
  WordList synonyms = {stored.guess->label};
  for (const std::string& noun : nouns_of(stored)) {
    for (const std::string& span : stored.spans) add_once(synonyms, span + " " + noun);
    if (!pairs("bare span", stored.guess->label).empty())
      add_once(synonyms, stored.guess->label + " " + noun);
  }
  field["synonyms"] = synonyms;
  const std::string& span = stored.spans.front();
  // A week's returns are small in percent too.
  // Where hardly anything moved by half a percent in half a year, a "pct" in the header is not to be
  // believed.
  const bool is_long = span.ends_with("year") || !has_digit(span) || span == "6 month";
  const bool is_in_percent =
      stored.guess->unit == "%" &&
      (table.written_unit(stored.guess->column->name) == "%" ||
       !(stored.guess->shows("up to one") || stored.guess->shows("down to minus one")));
  if (!is_in_percent && stored.guess->shows("fractions") && is_long) {
    field["fraction"] = true;
    field["basis"]["fraction"] = "guessed";
  } else {
    field["unit"] = "%";
  }
  return field;
}

// The one that a bare "return" means, and from which a span leads to each of the others.
const StoredReturn* usual_return(const std::vector<StoredReturn>& all) {
  for (const std::string& span : concept_lists().list("usual span")) {
    const auto found =
        std::ranges::find_if(all, [&](const StoredReturn& stored) { return stored.spans.front() == span; });
    if (found != all.end()) return &*found;
  }
  return all.size() == 1 ? &all.front() : nullptr;
}

void add_usual_words(const StoredReturn& usual, const std::vector<StoredReturn>& all, Json& field) {
  for (const std::string& noun : all.size() == 1 ? nouns_of(usual) : concept_lists().list("return word"))
    field["synonyms"].push_back(noun);
  field["up_words"] = concept_lists().list("return up");
  field["down_words"] = concept_lists().list("return down");
  for (const StoredReturn& stored : all) {
    Json& words = field["variants"][stored.guess->column->name] = stored.spans;
    if (!has_digit(stored.spans.front())) continue;
    for (const std::string& start : concept_lists().list("before span")) {
      for (const std::string& span : std::span(stored.spans).first(4)) words.push_back(start + " " + span);
      // "Over the past year"
      if (stored.spans.front().starts_with("1 ") && contains(start, ' '))
        words.push_back(start + stored.spans.front().substr(1));
    }
  }
}

}  // namespace

std::optional<TimeSpan> span_in(const WordList& words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (const WordList& named = pairs("named span", words[at]); !named.empty())
      return TimeSpan{named, without(words, at, 1)};
    if (at + 1 == words.size()) break;
    const WordList& unit = pairs("span", words[at + 1]);
    if (unit.empty()) continue;
    const std::string digits = digits_of(words[at]);
    if (!digits.empty()) return TimeSpan{spelt_out(digits, unit.front()), without(words, at, 2)};
  }
  return std::nullopt;
}

bool has_stored_returns(const Study& study) {
  return std::ranges::any_of(
      study.columns, [&](const ColumnRole& guess) { return stored_return(study, guess).has_value(); });
}

void add_stored_returns(const Study& study, Json& definition) {
  std::vector<StoredReturn> all;
  std::map<std::string, int> columns_of_span;
  for (const ColumnRole& guess : study.columns) {
    const std::optional<StoredReturn> stored = stored_return(study, guess);
    if (!stored || definition["fields"][guess.column->name].contains("concept")) continue;
    all.push_back(*stored);
    ++columns_of_span[stored->spans.front()];
  }
  // Of a return at NAV and one at the market price, neither is simply "the return".
  const auto shares_span = [&](const StoredReturn& stored) {
    return columns_of_span[stored.spans.front()] > 1;
  };
  const bool all_differ = std::erase_if(all, shares_span) == 0;
  if (all.empty()) return;
  Json layer;
  for (const StoredReturn& stored : all)
    layer["fields"][stored.guess->column->name] = field_of(study.table, stored);
  const StoredReturn* usual = usual_return(all);
  if (usual != nullptr && all_differ && !definition.contains("default_measure")) {
    add_usual_words(*usual, all, layer["fields"][usual->guess->column->name]);
    for (const auto& [name, field] : definition["fields"].items()) {
      if (member(field, "concept") == "day_return")
        layer["fields"][usual->guess->column->name]["variants"][name] = concept_lists().list("this day");
    }
    layer["default_measure"] = usual->guess->column->name;
  }
  for (const StoredReturn& stored : all) {
    Json& field = definition["fields"][stored.guess->column->name];
    field.erase("synonyms");
    field.erase("unit");
  }
  overlay(definition, layer);
}

}  // namespace fundqa
