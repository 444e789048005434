// "Who", "when" and "now".
#include "catalog/inference/naming.h"
#include "grammar/assembly.h"

namespace fundqa::grammar {
namespace {

// Whether a noun already says what is asked for.
bool has_free_key(const Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& phrase = phrases[at];
    if (phrase.is(Kind::key) && !phrase.after(Word::preposition) && !phrases.is_split(at)) return true;
  }
  return false;
}

// Of a ticket, "who" may be its customer or its agent.
void ask_which_person(const Phrases& phrases, std::size_t who, const Field& subject, const Context& context) {
  const Dataset& dataset = context.dataset;
  if (dataset.lists_things() || subject.priority >= telling_priority) return;
  std::vector<std::string> people = {context.label(subject)};
  const auto offer = [&](const std::string& label) {
    const WordList words = words_of(label);
    if (!words.empty() && (is_listed("person", words.back()) || words.back().ends_with("holder")))
      add_once(people, label);
  };
  for (const Field& field : dataset.fields) {
    const bool is_named = phrases.any([&](const Phrase& phrase) { return phrase.field == &field; });
    if (field.type == FieldType::text && !is_named) offer(field.wording.label);
  }
  for (const Relationship& link : dataset.relationships) {
    const Dataset* other = link.to_one ? context.catalog.find(link.dataset) : nullptr;
    if (other != nullptr) offer(singular(other->wording.label));
  }
  if (people.size() < 2 || context.question.language != "en") return;
  const Span& word = phrases[who].span;
  const std::string text = context.lexicon.say("which_name", {word.text, context.either(people)});
  for (std::string& person : people) person = context.lexicon.say("which_one", {person});
  try {
    context.ask_back(text, word.begin, word.end, people);
  } catch (AskBack& asked) {
    asked.draft.clear();  // no reply but one of these could stand in for the word
    throw;
  }
}

void take_who(Assembly& assembly, bool has_key) {
  Phrases& phrases = assembly.phrases;
  const std::size_t who = phrases.find(Word::who);
  if (who == phrases.size()) return;
  const Phrase& rows = phrases[phrases.find(Kind::rows)];
  const bool names_rows = rows.is(Kind::rows) && (rows.asked || phrases[who + 1].after(Word::be));
  const bool is_relative = (phrases[who - 1].is_noun() || is_count(phrases[who - 1].expr)) &&
                           !phrases.is_split(who - 1) && !phrases[who].after(Word::comma);  // "staff who..."
  if (has_key || names_rows || is_relative) return phrases.drop(who);
  const Field* subject = assembly.context.dataset.field(assembly.context.dataset.subject);
  if (subject == nullptr) return;
  ask_which_person(phrases, who, *subject, assembly.context);
  phrases[who].kind = Kind::key;
  phrases[who].field = subject;
  phrases[who].expr = Expr::name(subject->name);
  phrases[who].lead = {Word::which};
  phrases[who].implicit = true;
}

void take_when(Assembly& assembly, bool has_key) {
  Phrases& phrases = assembly.phrases;
  const Context& context = assembly.context;
  const std::size_t when = phrases.find(Word::when);
  if (when == phrases.size()) return;
  const bool is_conjunction = phrases.find_if([](const Phrase& phrase) {
    return phrase.is_noun() || phrase.is(Kind::measure);
  }) < when;
  if (is_conjunction || has_key || !assembly.request.asked.empty()) return phrases.drop(when);
  if (context.dataset.snapshots && phrases.size() == (phrases.has(Kind::rows) ? 2 : 1) &&
      assembly.draft.pointer == Draft::Pointer::none) {  // "what date are the holdings as of?"
    phrases[when].kind = Kind::measure;
    phrases[when].expr = Expr::call("max", {Expr::name(context.dataset.time)});
    return;
  }
  if (context.dataset.time.empty() || context.dataset.snapshots) context.no_dates(phrases[when].span.text);
  if (phrases.any(&Phrase::is_adverb)) context.unsure();

  // "When was the high" asks for the day that had it, or for the hour within one day.
  const std::optional<Period>& period = phrases[phrases.find(Kind::period)].span.period;
  const bool by_hour = period && is_one_day(*period) && phrases.has(Kind::measure);
  phrases[when].kind = Kind::key;
  phrases[when].expr = context.time_key(by_hour ? "hour" : "day").expr;
  phrases[when].lead = {Word::which};
}

}  // namespace

void take_now(Assembly& assembly) {
  Phrases& phrases = assembly.phrases;
  const Context& context = assembly.context;
  const Phrase figure = phrases[phrases.find(Kind::measure)];
  const bool is_state =
      context.dataset.snapshots ||
      (figure.field != nullptr && (figure.field == context.level() || figure.field->balance)) ||
      context.looks_back(figure.expr);
  if (phrases.has(Word::at_end) && !(is_state && phrases.has(Kind::period))) context.unsure();
  phrases.consume(Word::at_end);
  if (!phrases.consume(Word::now) || is_state || phrases.has(Kind::period)) return;
  if (assembly.draft.pointer != Draft::Pointer::none || context.dataset.time.empty()) return;
  if (context.is_series()) {
    assembly.request.periods = {Period::relative(Grain::day, 0)};
  } else if (!phrases.any(&Phrase::is_filter) || phrases.any(&Phrase::names_kind_of_event)) {
    context.unsure();  // "currently overdue" is as good as "overdue", but "current staff" are not all staff
  }
}

void take_question_words(Assembly& assembly) {
  const bool has_key = has_free_key(assembly.phrases);
  take_who(assembly, has_key);
  assembly.phrases.consume(Word::perform);
  take_when(assembly, has_key);
}

}  // namespace fundqa::grammar
