#include "dialogue/chat.h"

#include "base/text.h"
#include "dialogue/guide_words.h"
#include "dialogue/overview.h"

namespace fundqa {
namespace {

bool mentions(const Reading& reading, Word word) {
  return std::ranges::any_of(reading.spans, [&](const Span& span) { return span.is(word); });
}

// Whether the question says this, and nothing more than the roles listed and the names of datasets.
bool says_only(const Reading& reading, Word word, std::initializer_list<Word> beside = {}) {
  // A whole phrase such as "can I ask" is sure enough among words that mean nothing to the data.
  const bool in_phrase = word != Word::greeting && word != Word::thanks && word != Word::columns &&
                         word != Word::tables && std::ranges::any_of(reading.spans, [&](const Span& span) {
                           return span.is(word) && words_of(span.text).size() > 1;
                         });
  return mentions(reading, word) && std::ranges::all_of(reading.spans, [&](const Span& span) {
           if (in_phrase && (span.kind == Span::Kind::unknown || span.kind == Span::Kind::word) &&
               !span.is(Word::command))
             return true;
           const auto has_role = [&](Word role) { return span.is(role); };
           const bool names_dataset = span.kind == Span::Kind::rows && word == Word::columns;
           return span.ignorable() || span.is(word) || names_dataset ||
                  std::ranges::any_of(beside, has_role) || span.is(Word::greeting) || span.is(Word::thanks);
         });
}

std::string listed_columns(const Question& question, const Lexicon& lexicon) {
  const auto is_named = [](const Reading& reading) {
    return std::ranges::any_of(reading.spans, [&](const Span& span) {
      return span.kind == Span::Kind::rows && span.dataset == reading.dataset;
    });
  };
  const bool any_named = std::ranges::any_of(question.readings, is_named);
  std::vector<std::string> sentences;
  for (const Reading& reading : question.readings) {
    if (any_named && !is_named(reading)) continue;
    std::vector<std::string> columns;
    for (const Field& field : reading.dataset->fields) {
      if (!field.formula) columns.push_back(field.name);
    }
    sentences.push_back(lexicon.say("columns", {reading.dataset->name, join(columns, ", ")}));
  }
  return join(sentences, " ");
}

std::string listed_history(const Turns& turns, const Lexicon& lexicon) {
  std::vector<std::string> questions;
  for (const Turn& turn : turns) questions.push_back('"' + turn.question + '"');
  return questions.empty() ? lexicon.say("no_history") : lexicon.say("history", {join(questions, "; ")});
}

// The glossary's entries for the terms in the question, longest first, and the bytes that they cover.
std::vector<std::string> find_terms(const Question& question, const Dataset& dataset,
                                    std::vector<bool>& covered) {
  const std::vector<Token> tokens = tokenize(question.text);
  std::multimap<std::size_t, std::pair<std::string, const Translated*>, std::greater<>> terms;
  for (const auto& [names, text] : dataset.glossary) {
    for (const std::string& name : split(names, '|')) {
      const std::vector<Token> words = tokenize(name);
      terms.emplace(words.size(), std::pair(stem_key(words), &text));
    }
  }
  std::vector<std::string> entries;
  for (const auto& [length, term] : terms) {
    for (std::size_t at = 0; at + length <= tokens.size(); ++at) {
      if (covered[tokens[at].begin] || stem_key(std::span(tokens).subspan(at, length)) != term.first)
        continue;
      for (std::size_t byte = tokens[at].begin; byte < tokens[at + length - 1].end; ++byte)
        covered[byte] = true;
      add_once(entries, term.second->in(question.language));
    }
  }
  return entries;
}

// "What is MACD?" and "what does RSI measure?"; but "what is the RSI?" asks for a figure.
std::optional<Chat> explain_terms(const Question& question, const Reading& reading) {
  const bool asks_meaning =
      std::ranges::any_of(reading.spans, [](const Span& span) { return span.is(Word::define); });
  // "What channels are there?" asks for a list.
  if (!asks_meaning && mentions(reading, Word::there)) return std::nullopt;
  const bool contrasts = mentions(reading, Word::difference) || mentions(reading, Word::unequal);
  const bool asks_what = reading.spans[0].is(Word::what) || reading.spans[0].is(Word::list) ||
                         (contrasts && reading.spans[0].is(Word::perform));
  if (!asks_meaning && !(asks_what && (contrasts || !mentions(reading, Word::definite)))) return std::nullopt;
  if (!asks_meaning && reading.spans[0].is(Word::list) &&
      fold(reading.spans[0].text).find(' ') == std::string::npos)
    return std::nullopt;
  std::vector<bool> covered(question.text.size());
  const std::vector<std::string> entries = find_terms(question, *reading.dataset, covered);
  const bool nothing_else = std::ranges::all_of(reading.spans, [&](const Span& span) {
    const bool frames = span.is(Word::define) || span.is(Word::difference) || span.is(Word::unequal) ||
                        span.is(Word::between) || span.is(Word::it) || span.is(Word::when) ||
                        span.is(Word::perform);
    const bool possessive =
        span.is(Word::filler) && span.words.size() == 1 && code_points(span.text).size() > 1 && !asks_meaning;
    return covered[span.begin] || (span.ignorable() && !possessive) ||
           (frames && (asks_meaning || contrasts));
  });
  if (entries.empty() || !nothing_else || (contrasts && entries.size() < 2)) return std::nullopt;
  return Chat{"concept", join(entries, " ")};
}

}  // namespace

std::vector<std::string> example_questions(const Dataset& dataset, const std::string& language) {
  const Lexicon& lexicon = Lexicon::of(language);
  const auto first = [&](const std::string& name, auto fits) {
    const auto found = std::ranges::find_if(dataset.fields, fits);
    return dataset.field(name) != nullptr  ? dataset.field(name)
           : found != dataset.fields.end() ? &*found
                                           : nullptr;
  };
  const Field* measure =
      first(dataset.size_measure, [](const Field& field) { return field.rollup == Rollup::sum; });
  const Field* key = first(dataset.subject, [](const Field& field) {
    return field.role == Role::dimension && field.type == FieldType::text;
  });
  std::vector<std::string> questions;
  if (dataset.report) return questions;
  if (measure != nullptr && key != nullptr) {
    questions.push_back(
        lexicon.say("example_split", {measure->wording.in(language), key->wording.in(language)}));
  }
  if (measure != nullptr && !dataset.time.empty() && !dataset.snapshots) {
    questions.push_back(lexicon.say("example_series", {measure->wording.in(language)}));
  }
  questions.push_back(lexicon.say("example_count", {dataset.wording.in(language)}));
  return questions;
}

std::optional<Chat> route_chat(const Question& question, const Turns& turns, Catalog& catalog) {
  const Reading& reading = question.readings.front();
  const Lexicon& lexicon = Lexicon::of(question.language);
  const Phrasebook& book = guide_book(question.language);
  if (says_only(reading, Word::goodbye, {Word::now})) return Chat{"terminate", lexicon.say("goodbye")};
  if (says_only(reading, Word::history, {Word::before, Word::last, Word::all_time}))
    return Chat{"meta", listed_history(turns, lexicon)};
  if (says_only(reading, Word::greeting)) return Chat{"chitchat", book.say("guide.greeting")};
  if (says_only(reading, Word::thanks)) return Chat{"chitchat", lexicon.say("thanks")};
  if (reading.dataset == nullptr) return std::nullopt;
  if (says_only(reading, Word::help, {Word::data, Word::perform}))
    return Chat{"meta", spaced({book.say("overview.datasets", {dataset_names(catalog, book)}),
                                book.say("overview.more", {reading.dataset->name})})};
  if (says_only(reading, Word::columns, {Word::data})) return Chat{"meta", listed_columns(question, lexicon)};
  if (says_only(reading, Word::tables) &&
      std::ranges::all_of(reading.spans, [](const Span& span) { return span.kind != Span::Kind::name; }))
    return Chat{"meta", lexicon.say("tables", {dataset_names(catalog, book)})};
  for (const Reading& other : question.readings) {
    if (auto chat = explain_terms(question, other)) return chat;
  }
  return std::nullopt;
}

}  // namespace fundqa
