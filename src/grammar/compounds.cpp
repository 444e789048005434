// Neighbouring words that name one thing between them: "customer segment", "60 month", "hires".
#include "grammar/phrases.h"

namespace fundqa::grammar {
namespace {

bool is_related_noun(const Phrase& phrase) {
  return phrase.is(Kind::key) && phrase.span.kind == Span::Kind::rows;
}

// The noun of a related dataset that only says whose field or value stands beside it.
bool only_qualifies(const Phrases& phrases, std::size_t at) {
  const Phrase& noun = phrases[at];
  const Phrase& next = phrases[at + 1];
  const auto belongs = [&](const Phrase& other) {
    return other.field != nullptr && other.expr.qualifier == noun.span.dataset->name &&
           other.field != noun.field;
  };
  if (belongs(next) && next.is(Kind::key) && next.attached() && !noun.span.plural)
    return true;  // "customer segment"
  if (!noun.span.plural) return false;
  const bool named_before = phrases[at - 1].is(Kind::name) && belongs(phrases[at - 1]) && noun.attached();
  const bool named_after = next.is(Kind::name) && belongs(next) && !next.listed();
  // "orders from Corporate customers", "revenue from customers in Spain"
  const Phrase& start = named_before ? phrases[at - 1] : noun;
  const bool governed =
      start.after_any({Word::preposition, Word::only}) || (start.after(Word::by) && named_before);
  return (named_before || named_after) && governed && !start.after_any({Word::which, Word::what, Word::list});
}

void drop_qualifying_nouns(Phrases& phrases) {
  for (std::size_t at = phrases.size(); at-- > 0;) {
    const bool repeats_key = phrases[at].is(Kind::key) && phrases[at + 1].is(Kind::key) &&
                             phrases[at].expr == phrases[at + 1].expr && phrases[at + 1].attached();
    if (repeats_key || (is_related_noun(phrases[at]) && only_qualifies(phrases, at))) phrases.drop(at);
  }
}

// After a number, "months" is the one field that is measured in months.
void join_durations(Phrases& phrases, const Context& context) {
  for (std::size_t at = 1; at < phrases.size(); ++at) {
    if (!phrases[at].is_grain() || !phrases[at - 1].is(Kind::number) ||
        phrases[at - 2].is_any({Word::top, Word::bottom, Word::latest}))
      continue;
    const auto measures_it = [&](const Field& field) { return field.unit == phrases[at].expr.text + "s"; };
    if (std::ranges::count_if(context.dataset.fields, measures_it) != 1) continue;
    const Field& field = *std::ranges::find_if(context.dataset.fields, measures_it);
    if (phrases[at - 2].field == &field || phrases[at - 3].field == &field ||
        phrases[at - 4].field == &field || phrases[at + 1].field == &field) {
      phrases.drop(at);
      continue;
    }
    phrases[at] = measure_phrase(field, phrases[at]);
    if (phrases[at - 2].is_any(
            {Word::than, Word::more, Word::less, Word::at_least, Word::at_most, Word::equal}))
      continue;
    Phrase equal = word_phrase(Word::equal);
    equal.lead = std::exchange(phrases[at - 1].lead, {});
    phrases.insert(at++ - 1, equal);
  }
}

// A date that is named by its event ("hired", "terminations") speaks of the rows that have it.
bool names_event(const Phrase& phrase, const Context& context) {
  if (!phrase.is_date() || phrase.span.condition != nullptr || !phrase.expr.qualifier.empty() ||
      context.dataset.snapshots)
    return false;
  const std::vector<std::string> label = words_of(phrase.field->wording.label);
  const auto names_date = [&](const std::string& word) {
    return stem_by_script(word) == stem_by_script(label.back());
  };
  return label.size() > 1 && std::ranges::none_of(words_of(phrase.span.text), names_date) &&
         words_of(phrase.span.text) != words_of(phrase.field->name);
}

void join_events(Phrases& phrases, const Context& context) {
  std::size_t at = phrases.find_if([&](const Phrase& phrase) { return names_event(phrase, context); });
  if (at == phrases.size() || phrases.has(Word::when) || phrases[at + 1].is_grain()) return;
  const Phrase event = phrases[at];
  const bool has_noun = phrases.has(Kind::rows) || phrases.has(Word::who);
  if ((event.span.plural || phrases[at - 1].is_any({Word::earliest, Word::latest})) &&
      !phrases.has(Kind::rows)) {
    Phrase rows = event;
    rows.kind = Kind::rows;
    rows.field = nullptr;
    rows.expr = {};
    phrases[at].lead.clear();
    phrases.insert(at++, rows);
  } else if (!has_noun && !phrases.has(Word::count) && !phrases.has(Kind::measure) && event.after(Word::by)) {
    return;
  }
  const bool has_period = phrases.has(Kind::period);
  const bool dates_matter = has_period || phrases.any(&Phrase::is_grain) || phrases.has(Word::earliest) ||
                            phrases.has(Word::latest);
  if (!dates_matter) phrases.drop(at);
  if (has_period || event.field->name == context.dataset.time) return;
  Phrase test;
  test.kind = Kind::test;
  test.on_rows = true;
  test.expr = Expr::call("not", {Expr::call("is_null", {event.expr})});
  if (!dates_matter) test.lead = std::exchange(phrases[at].lead, {});
  phrases.insert(dates_matter ? phrases.size() : at, test);
}

}  // namespace

void join_compounds(Phrases& phrases, Context& context) {
  drop_qualifying_nouns(phrases);
  join_durations(phrases, context);
  join_events(phrases, context);
}

}  // namespace fundqa::grammar
