// Neighbouring words that name one thing between them: "customer segment", "60 month", "hires".
#include "grammar/ranking.h"

namespace fundqa::grammar {
namespace {

// After a number, "months" is the one field that is measured in months.
void join_durations(Phrases& phrases, const Context& context) {
  for (std::size_t at = 1; at < phrases.size(); ++at) {
    const bool names_unit = phrases[at].is_grain() ||
                            (phrases[at].is(Kind::measure) && phrases[at].span.kind == Span::Kind::grain);
    if (!names_unit || !phrases[at - 1].is(Kind::number) ||
        phrases[at - 2].is_any({Word::top, Word::bottom, Word::latest}))
      continue;
    const auto measures_it = [&](const Field& field) {
      return field.unit == phrases[at].span.text_value + "s";
    };
    if (std::ranges::count_if(context.dataset.fields, measures_it) != 1) continue;
    const Field& field = *std::ranges::find_if(context.dataset.fields, measures_it);
    if (phrases[at - 2].field == &field || phrases[at - 3].field == &field ||
        phrases[at - 4].field == &field || phrases[at + 1].field == &field) {
      phrases.drop(at);
      if (phrases[at].field != &field) continue;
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

bool is_duration(const Field* field) {
  return field != nullptr &&
         contains(std::array{"ms", "seconds", "minutes", "hours", "days", "weeks", "months", "years"},
                  field->unit);
}

// "days from order to delivery", "days between opened and closed"
void join_days_between(Phrases& phrases) {
  const std::size_t days = phrases.find_if([](const Phrase& phrase) {
    return phrase.is_grain() && phrase.expr.text == "day" && phrase.span.plural;
  });
  const std::size_t start = phrases.find_if(&Phrase::is_date, days);
  const Phrase& end = phrases[start + 1];
  const std::size_t second = end.is(Word::to) ? start + 2 : start + 1;
  const bool between = phrases[start - 1].is(Word::between) && end.after(Word::conjunction);
  if (!phrases[second].is_date() || !(between || end.is(Word::to) || end.after(Word::to))) return;
  for (std::size_t at = days + 1; at < start; ++at) {
    if (!phrases[at].is(Kind::rows) && !phrases[at].is_any({Word::between, Word::it, Word::light})) return;
  }
  // Such days do not add up, so only a statistic of them is read.
  if (!phrases.has(Word::average) && !phrases.has(Word::median)) return;
  static const Field elapsed = [] {
    Field field;
    field.role = Role::measure;
    return field;
  }();
  Phrase span = measure_phrase(elapsed, {});
  span.expr =
      binary("-", Expr::call("day", {phrases[second].expr}), Expr::call("day", {phrases[start].expr}));
  phrases.merge(phrases[days - 1].is(Word::count) ? days - 1 : days, second, span);
}

// "a delay of 90 minutes": the unit names its field again, or else one that the question is not about.
void drop_units(Phrases& phrases, const Context& context) {
  for (std::size_t at = phrases.size(); at-- > 1;) {
    const Phrase& unit = phrases[at];
    if (!unit.is(Kind::measure) || unit.field->unit.empty() || phrases[at - 1].is(Word::per) ||
        stem_by_script(fold(unit.span.text)) != stem_by_script(fold(unit.field->unit)))
      continue;
    std::size_t measure = at - 1;
    while (measure < at && !phrases[measure].is(Kind::measure)) --measure;
    if (measure > at) continue;
    if (phrases[measure].field == unit.field) {
      phrases.take(at);
    } else if (measure + 4 >= at) {
      context.unread(unit.span.text);
    }
  }
}

// The fastest is the least of a duration, and the longest the most.
void orient_durations(Phrases& phrases, const Context& context) {
  const Phrase& measure = phrases[phrases.find(Kind::measure)];
  for (std::size_t at = 0; at < phrases.size() && !phrases.has(Word::streak); ++at) {
    const bool fastest = phrases[at].is(Word::biggest) && phrases[at].is(Word::percent);
    if (fastest && !phrases.has(Word::growth) && !is_duration(measure.field) && !context.is_series())
      context.unread(phrases[at].span.text);
    if (is_duration(measure.field) && (fastest || phrases[at].is(Word::longest)))
      phrases[at].span.words = {fastest ? Word::lowest : Word::highest};
  }
}

// "escalation rate" is the share of the rows that are escalated.
void join_rates(Phrases& phrases, const Context& context) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].span.is(Word::share) || !phrases[at].span.is(Word::occasions)) continue;
    const Phrase before = phrases[at - 1];
    const bool is_event =
        before.is(Kind::test) || before.span.condition != nullptr ||
        (before.is(Kind::name) && before.span.names.size() == 1 && before.span.names[0].inflected);
    if (!is_event || !phrases[at].attached()) {
      if (phrases[at].is(Kind::word)) context.unread(phrases[at].span.text);
      continue;
    }
    Phrase rows;
    rows.kind = Kind::rows;
    rows.span.plural = true;
    rows.lead = {Word::preposition, Word::of};
    phrases[at] = before;
    phrases[at].lead = {Word::be};
    phrases[at - 1] = word_phrase(Word::share);
    phrases[at - 1].lead = before.lead;
    phrases.insert(at++, rows);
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
  if (at == phrases.size() || phrases.has(Word::when) ||
      (phrases[at + 1].is_grain() && phrases[at + 1].attached()))
    return;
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
  test.expr = is_given(event.expr);
  if (!dates_matter) test.lead = std::exchange(phrases[at].lead, {});
  phrases.insert(dates_matter ? phrases.size() : at, test);
}

}  // namespace

void join_compounds(Phrases& phrases, Context& context) {
  join_days_between(phrases);
  join_durations(phrases, context);
  drop_units(phrases, context);
  orient_durations(phrases, context);
  join_rates(phrases, context);
  join_events(phrases, context);
}

}  // namespace fundqa::grammar
