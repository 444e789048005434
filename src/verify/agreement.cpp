#include "verify/agreement.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "verify/sides.h"

namespace fundqa {
namespace {

std::vector<std::string> readings_to_state(const Sides& sides) {
  std::vector<std::string> notes = gloss_sentences(sides.exchange.glosses);
  std::vector<std::string> unread;
  for (const Reading& reading : sides.readings) {
    for (const Span& span : reading.spans) {
      if (span.kind == Span::Kind::unknown && sides.all_read_alike(span) && !sides.is_glossed(span.text))
        add_once(unread, span.text);
      if (span.kind != Span::Kind::name) continue;
      const NameMatch& name = span.names.front();
      if (name.way == NameMatch::Way::typo && sides.uses(name.values.front()))
        add_once(notes, "Read \"" + span.text + "\" as " + name.values.front() + ".");
    }
  }
  if (!unread.empty()) notes.push_back("Only the LLM read these words: " + join(unread, ", ") + ".");
  return notes;
}

}  // namespace

Sides::Sides(Usage used, const Exchange& asked) : usage(std::move(used)), exchange(asked) {
  for (const Dataset* dataset : usage.datasets)
    readings.push_back(read_against(exchange.question, *dataset, exchange.catalog));
}

std::string Sides::request() const {
  constexpr std::size_t longest_abbreviation = 12;  // "no. of", "Apr. 1"
  const std::string& text = exchange.question.text;
  return text.substr(0, std::min({text.find("? "), text.find(". ", longest_abbreviation), text.find('\n')}));
}

bool Sides::is_in_request(const Span& span) const {
  return span.begin < request().size() && !is_in_parentheses(span);
}

bool Sides::is_in_parentheses(const Span& span) const {
  const std::string_view before = std::string_view(exchange.question.text).substr(0, span.begin);
  return std::ranges::count(before, '(') > std::ranges::count(before, ')');
}

bool Sides::any_span(const std::function<bool(const Span&)>& test) const {
  return std::ranges::any_of(
      readings, [&](const Reading& reading) { return std::ranges::any_of(reading.spans, test); });
}

bool Sides::says(std::initializer_list<Word> words) const {
  return any_span(
      [&](const Span& span) { return std::ranges::any_of(words, [&](Word word) { return span.is(word); }); });
}

bool Sides::all_read_alike(const Span& span) const {
  return !any_span([&](const Span& other) {
    return other.begin < span.end && span.begin < other.end && other.kind != span.kind;
  });
}

bool Sides::is_glossed(const std::string& words) const {
  return std::ranges::any_of(exchange.glosses, [&](const Gloss& gloss) {
    return has_phrase(gloss.words, words) || has_phrase(words, gloss.words);
  });
}

bool Sides::uses(const std::string& value) const {
  return std::ranges::any_of(
      usage.texts, [&](const std::string& text) { return text == value || has_phrase(text, value); });
}

const Span* Sides::before(const Span& span, const Reading& reading) {
  const Span* found = nullptr;
  for (const Span& other : reading.spans) {
    if (other.end <= span.begin && !other.is(Word::article)) found = &other;
  }
  return found;
}

std::string Sides::sources() const {
  std::vector<std::string> texts = {exchange.question.text};
  for (const Reading& reading : readings) {
    for (const Span& span : reading.spans) texts.push_back(span.period ? span.period->text() : span.number);
    texts.push_back(reading.dataset->notes);
    for (const Field& field : reading.dataset->fields)
      texts.push_back(field.description + " " + (field.formula ? expr_text(*field.formula) : ""));
    for (const Condition& condition : reading.dataset->conditions)
      texts.push_back(expr_text(condition.formula));
  }
  for (const Turn& turn : exchange.turns)
    texts.push_back(turn.question + " " + (turn.plan ? json_text(plan_to_json(*turn.plan)) : turn.sql));
  return join(texts, " ");
}

void disagree(const Span& span, const std::string& fault) {
  throw Refusal(Reason::invalid_plan,
                "The question says \"" + span.text + "\", but the query " + fault + ".");
}

std::vector<std::string> gloss_sentences(const std::vector<Gloss>& glosses) {
  std::vector<std::string> notes;
  notes.reserve(glosses.size());
  for (const Gloss& gloss : glosses) {
    notes.push_back("The LLM read \"" + gloss.words + "\" as: " + gloss.meaning +
                    (gloss.meaning.ends_with('.') ? "" : "."));
  }
  return notes;
}

std::vector<std::string> agree(Usage usage, const Exchange& exchange) {
  if (usage.datasets.empty()) throw Refusal(Reason::invalid_plan, "The query reads no registered table.");
  if (std::ranges::any_of(usage.datasets, &Dataset::report))
    throw Refusal(Reason::invalid_plan, "A report cannot be queried as a table.");
  const Sides sides(std::move(usage), exchange);
  agree_on_names(sides);
  agree_on_figures(sides);
  agree_on_periods(sides);
  std::vector<std::string> notes = readings_to_state(sides);
  std::ranges::move(agree_on_filters(sides), std::back_inserter(notes));
  return notes;
}

}  // namespace fundqa
