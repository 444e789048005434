#include "match/reading.h"

#include "base/error.h"
#include "match/segments.h"
#include "match/vocabulary.h"

namespace fundqa {
namespace {

using Kind = Span::Kind;

constexpr std::size_t max_question_bytes = 2000;
constexpr std::size_t max_readings = 4;
constexpr int score_of_own_noun = 5;

// The field that a span names, where it is said beside a value: "strategy IBM", "country = DK".
const Field* field_beside(const std::vector<Span>& spans, std::size_t at, bool ahead) {
  for (std::size_t next = at + (ahead ? 1 : -1); next < spans.size(); next += ahead ? 1 : -1) {
    const Span& span = spans[next];
    if (span.kind == Kind::field) return span.field;
    if (ahead || !(span.is(Word::equal) || span.is(Word::be) || span.is(Word::of))) break;
  }
  return nullptr;
}

bool is_proper_noun(const std::vector<Span>& spans, std::size_t at) {
  const Span& span = spans[at];
  return (at > 0 || (spans.size() > 1 && spans[1].is(Word::versus))) && fold(span.text) != span.text &&
         contains(span.names.front().values, span.text) &&
         (span.kind == Kind::word || (at > 0 && spans[at - 1].is(Word::preposition)));
}

void take_as_value_of(Span& span, const Field* field) {
  const auto named = std::ranges::find(span.names, field, &NameMatch::field);
  if (named == span.names.end()) return;
  span.names = {NameMatch(*named)};
  span.kind = Kind::name;
}

// A word that a column holds too is that value when its column, or the noun that it qualifies, is beside it.
void settle_names(std::vector<Span>& spans) {
  for (std::size_t at = 0; at < spans.size(); ++at) {
    Span& span = spans[at];
    if (span.names.empty() || span.kind == Kind::absent) continue;
    const bool function_word = span.kind == Kind::word && span.is(Word::filler);
    if (function_word && !contains(span.names.front().values, span.text)) continue;
    for (const bool ahead : {false, true}) take_as_value_of(span, field_beside(spans, at, ahead));
    const bool before_noun = at + 1 < spans.size() && spans[at + 1].kind == Kind::rows;
    const bool proper_noun = is_proper_noun(spans, at);
    const bool calendar = span.kind == Kind::period || span.kind == Kind::number || span.kind == Kind::rows;
    if ((before_noun || proper_noun) && !function_word && !calendar) span.kind = Kind::name;
    if (span.kind == Kind::word && span.is(Word::tables) && !spans[0].is(Word::what) &&
        !spans[0].is(Word::list))
      span.kind = Kind::name;
    // Nobody excludes all the rows.
    if (span.kind == Kind::rows && at > 0 && spans[at - 1].is(Word::without)) span.kind = Kind::name;
  }
}

// In "for auto policies" the noun is a word of the column's name, policy type. To count policies is another
// matter.
void drop_column_words(std::vector<Span>& spans) {
  for (std::size_t at = 2; at < spans.size(); ++at) {
    const Span& name = spans[at - 1];
    if (spans[at].kind != Kind::unknown || name.kind != Kind::name) continue;
    const Span& before = spans[at > 2 && spans[at - 2].is(Word::article) ? at - 3 : at - 2];
    const bool limits = before.is(Word::preposition) || before.is(Word::only) || before.is(Word::same) ||
                        before.is(Word::without);
    const auto is_typed = [&](const std::string& word) {
      return stem_by_script(word) == stem_by_script(fold(spans[at].text));
    };
    if (!limits || std::ranges::none_of(words_of(name.names[0].field->wording.label), is_typed)) continue;
    spans[at].kind = Kind::word;
    spans[at].words = {Word::filler};
  }
}

// "By product" is by product type, where no column says more of products. "How many products" is not of
// types.
void supply_kinds(std::vector<Span>& spans, const Dataset& dataset) {
  for (std::size_t at = 1; at < spans.size(); ++at) {
    Span& span = spans[at];
    const Span& before = spans[at - 1];
    if (span.kind != Kind::unknown || !(before.is(Word::by) || before.is(Word::each))) continue;
    const auto is_its_kind = [&](const Field& field) {
      return field.wording.label == fold(span.text) + " type";
    };
    const auto field = std::ranges::find_if(dataset.fields, is_its_kind);
    if (field == dataset.fields.end()) continue;
    span.kind = Kind::field;
    span.field = &*field;
    span.dataset = &dataset;
    span.corrected = field->wording.label;
  }
}

// "January and February 2024": a period without a year takes that of its neighbour.
void share_years(std::vector<Span>& spans) {
  const auto fixed_start = [](const Span& span) {
    return span.kind == Kind::period && span.period && span.period->from ? span.period->from->start
                                                                         : std::nullopt;
  };
  for (Span& span : spans) {
    const std::optional<Date> start = fixed_start(span);
    if (!start || !span.lacks_year || !span.period) continue;
    for (const Span& other : spans) {
      const std::optional<Date> other_start = fixed_start(other);
      if (!other_start || other.lacks_year) continue;
      span.period = span.period.value_or(Period{}).shifted(Grain::year,
                                                           year_of(*other_start) - year_of(*start), *start);
      span.lacks_year = false;
      break;
    }
  }
}

// The subject of a sister table, such as a fund that has trades, is known to be absent from this one.
void mark_absent(Reading& reading, const Reading& other) {
  const auto shares_subject = [&](const Relationship& link) {
    return link.dataset == other.dataset->name && link.field == reading.dataset->subject &&
           link.other_field == other.dataset->subject;
  };
  if (std::ranges::none_of(reading.dataset->relationships, shares_subject)) return;
  for (const Span& name : other.spans) {
    if (name.kind != Kind::name || name.names[0].field->name != other.dataset->subject) continue;
    const auto inside = [&](const Span& span) { return span.begin >= name.begin && span.end <= name.end; };
    const auto first = std::ranges::find_if(reading.spans, inside);
    const auto last = std::find_if_not(first, reading.spans.end(), inside);
    const auto less_sure = [&](const Span& span) {
      return span.kind == Kind::unknown ||
             (span.kind == Kind::name && span.names[0].way >= NameMatch::Way::part &&
              span.names[0].way > name.names[0].way && span.names[0].values != name.names[0].values);
    };
    // Here "Account A" falls into two words, and a fund's name may be that of a strategy too.
    const bool falls_apart =
        std::distance(first, last) > 1 &&
        std::none_of(first, last, [](const Span& span) { return span.kind == Kind::name; });
    const bool is_namesake = std::distance(first, last) == 1 && first->kind == Kind::name &&
                             first->names[0].field->name != reading.dataset->subject &&
                             name.names[0].way == NameMatch::Way::exact &&
                             std::ranges::count(reading.spans, first->names[0].field, &Span::field) == 0;
    if (!falls_apart && !is_namesake && std::none_of(first, last, less_sure)) continue;
    Span absent = name;
    absent.kind = Kind::absent;
    reading.spans.insert(reading.spans.erase(first, last), std::move(absent));
  }
}

int score_of(const Reading& reading) {
  int score = 0;
  for (const Span& span : reading.spans) {
    const bool own = span.dataset == reading.dataset;
    if (span.kind == Kind::unknown) score -= 2;
    if (span.kind == Kind::rows && own) score += score_of_own_noun;
    if (span.kind == Kind::field || span.kind == Kind::condition || span.kind == Kind::variant) {
      score += !own ? 1 : span.field != nullptr && span.field->role == Role::measure ? 5 : 3;
    }
    if (span.kind == Kind::name) score += span.names[0].dataset == reading.dataset ? 2 : 1;
  }
  return score;
}

std::vector<Match> general_matches(const Sentence& sentence) {
  std::vector<Match> general = match_lexicon(sentence);
  std::ranges::move(match_numbers(sentence), std::back_inserter(general));
  return general;
}

// Reads the sentence again if an unknown word is a slip for a known one.
void correct_slips(Reading& reading, const Sentence& sentence, const std::vector<const Dataset*>& others,
                   Catalog& catalog) {
  const auto covers = [](const Span& span, const Token& token) {
    return span.begin <= token.begin && token.end <= span.end;
  };
  std::vector<Token> tokens = sentence.tokens();
  std::vector<Token> corrected;
  for (Token& token : tokens) {
    const auto doubts = [&](const Span& span) {
      return covers(span, token) && (span.kind == Kind::unknown ||
                                     (span.kind == Kind::name && span.names[0].way == NameMatch::Way::typo));
    };
    if (token.kind != Token::Kind::letters || std::ranges::none_of(reading.spans, doubts)) continue;
    if (const auto word = intended_word(token.text, sentence.lexicon(), *reading.dataset, catalog)) {
      token.text = *word;
      corrected.push_back(token);
    }
  }
  if (corrected.empty()) return;
  const Sentence mended(sentence.text(), sentence.lexicon(), tokens);
  reading.spans = segment(mended, general_matches(mended), reading.dataset, others, catalog, NearNames::yes);
  for (Span& span : reading.spans) {
    for (const Token& token : corrected) {
      if (covers(span, token))
        span.corrected = replace_all(
            fold(span.text), fold(sentence.text().substr(token.begin, token.end - token.begin)), token.text);
    }
  }
}

Reading read_sentence(const Sentence& sentence, const std::vector<Match>& general, const Dataset* dataset,
                      std::vector<const Dataset*> others, Catalog& catalog, NearNames guess) {
  if (dataset != nullptr) {
    for (const Relationship& link : dataset->relationships) {
      if (const Dataset* other = catalog.find(link.dataset)) add_once(others, other);
    }
  }
  Reading reading{dataset, segment(sentence, general, dataset, others, catalog, guess), 0};
  if (dataset != nullptr && guess == NearNames::yes) correct_slips(reading, sentence, others, catalog);
  settle_names(reading.spans);
  drop_column_words(reading.spans);
  if (dataset != nullptr) supply_kinds(reading.spans, *dataset);
  share_years(reading.spans);
  reading.score = score_of(reading);
  return reading;
}

bool is_complete(const Reading& reading) {
  return std::ranges::find(reading.spans, Kind::unknown, &Span::kind) == reading.spans.end();
}

// Whether some words might be the subject of a sister table: a lone capital, or a value of a minor field.
bool may_name_another(const Reading& reading) {
  constexpr int minor_priority = 2;
  return std::ranges::any_of(reading.spans, [&](const Span& span) {
    const bool is_letter =
        span.is(Word::article) && span.begin > 0 && span.text.size() == 1 && fold(span.text) != span.text;
    const Field* field = span.kind == Kind::name ? span.names[0].field : nullptr;
    return is_letter || (field != nullptr && field->name != reading.dataset->subject &&
                         field->priority <= minor_priority && reading.dataset->snapshots);
  });
}

// Looking for names is what costs, above all in a view or a large table. So each round is left out once the
// best reading explains every word, and more than a bare name.
std::vector<Reading> read_each(const Sentence& sentence, const std::vector<const Dataset*>& datasets,
                               const Dataset* in_mind, Catalog& catalog) {
  const std::vector<Match> general = general_matches(sentence);
  const auto read = [&](const Dataset* dataset, NearNames guess) {
    return read_sentence(sentence, general, dataset, datasets, catalog, guess);
  };
  if (datasets.empty()) return {read(nullptr, NearNames::no)};
  std::vector<Reading> readings;
  const auto suffices = [&] {
    const auto best = std::ranges::max_element(readings, {}, &Reading::score);
    return best != readings.end() && best->score >= score_of_own_noun && is_complete(*best) &&
           !may_name_another(*best);
  };

  // First the datasets whose words are used, by whole names alone; then with parts of names, and slips.
  std::vector<const Dataset*> unmentioned;
  for (const Dataset* dataset : datasets) {
    if (dataset == in_mind || !match_vocabulary(sentence, *dataset, catalog).empty()) {
      readings.push_back(read(dataset, NearNames::no));
    } else {
      unmentioned.push_back(dataset);
    }
  }
  if (suffices()) return readings;
  for (Reading& reading : readings) {
    if (!is_complete(reading)) reading = read(reading.dataset, NearNames::yes);
  }
  if (suffices()) return readings;

  for (const Dataset* dataset : unmentioned) {
    try {
      readings.push_back(read(dataset, NearNames::yes));
    } catch (const Refusal&) {
      if (readings.empty()) throw;  // else it is some other table that cannot be read just now
    }
  }
  return readings;
}

}  // namespace

Question read_question(const std::string& text, Catalog& catalog, const Dataset* in_mind) {
  if (text.size() > max_question_bytes)
    throw Refusal(Reason::too_large, "The question is longer than 2,000 bytes.");
  if (trim(text).empty()) throw Refusal(Reason::not_understood, "The question is empty.");
  const Sentence sentence(text, Lexicon::detect(tokenize(text)));
  std::vector<const Dataset*> datasets = likely_datasets(sentence, catalog, max_readings);
  if (in_mind != nullptr) add_once(datasets, in_mind);

  Question question{text, sentence.lexicon().language(), read_each(sentence, datasets, in_mind, catalog)};
  for (Reading& reading : question.readings) {
    for (const Reading& other : question.readings) {
      if (&other != &reading) mark_absent(reading, other);
    }
  }
  std::ranges::stable_sort(question.readings, std::greater{}, &Reading::score);
  return question;
}

Reading read_against(const Question& question, const Dataset& dataset, Catalog& catalog) {
  const auto known = std::ranges::find(question.readings, &dataset, &Reading::dataset);
  if (known != question.readings.end()) return *known;
  const Sentence sentence(question.text, Lexicon::of(question.language));
  return read_sentence(sentence, general_matches(sentence), &dataset, {}, catalog, NearNames::yes);
}

}  // namespace fundqa
