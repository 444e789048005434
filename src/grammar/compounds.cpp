// Neighbouring words that name one thing between them: "customer segment", "60 month", "hires".
#include "catalog/naming.h"
#include "grammar/ranking.h"

namespace fundqa::grammar {
namespace {

bool is_related_noun(const Phrase& phrase) {
  return phrase.is(Kind::key) && phrase.span.kind == Span::Kind::rows;
}

// The noun of a related dataset that only says whose field or value stands beside it.
bool only_qualifies(const Phrases& phrases, std::size_t at) {
  const Phrase& noun = phrases[at];
  const Phrase& next = phrases[at + (phrases[at + 1].is_any({Word::negation, Word::without}) ? 2 : 1)];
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
      start.after_any({Word::preposition, Word::be, Word::only}) || (start.after(Word::by) && named_before);
  return (named_before || named_after) && governed &&
         !start.after_any({Word::which, Word::what, Word::who, Word::list}) &&
         !phrases[at - (named_before ? 2 : 1)].is(Word::who);
}

// "sales to Corporate customers": the customers are what is added up.
bool is_mere_scope(const Phrases& phrases, std::size_t at) {
  const Phrase& noun = phrases[at];
  const Phrase& name = phrases[at - 1];
  const bool is_qualified = noun.is(Kind::key) && !noun.is_grain() && noun.span.plural && noun.attached() &&
                            name.is(Kind::name) && name.field != noun.field;
  const bool picks = phrases.any(is_superlative) || phrases.has(Kind::number) || phrases.has(Word::count) ||
                     phrases.has(Word::average);
  // "tickets from Corporate customers", "how many tickets do Corporate customers have"
  const bool limits_rows = phrases.find(Kind::rows) < at && !phrases.any(is_superlative) &&
                           !phrases.has(Kind::number) && name.after_any({Word::preposition, Word::have});
  return is_qualified &&
         (limits_rows || (name.after(Word::preposition) && phrases.find(Kind::measure) < at && !picks));
}

// "guests from Japan", "Japanese guests": the noun says whose country it is.
bool owns_value(const Phrases& phrases, std::size_t at) {
  const Phrase& noun = phrases[at];
  if (!noun.is(Kind::key) || noun.field == nullptr || !noun.span.plural) return false;
  const auto is_its_value = [&](const Phrase& name) {
    return name.is(Kind::name) && name.field != nullptr &&
           name.field->wording.label.starts_with(noun.field->wording.label + " ");
  };
  const bool before = is_its_value(phrases[at - 1]) && noun.attached();
  const bool after = is_its_value(phrases[at + 1]) && phrases[at + 1].after(Word::preposition);
  const Phrase& start = phrases[before ? at - 1 : at];
  if (before && start.after(Word::how_much)) return true;  // "how much did Swiss investors redeem"
  return (before || after) && start.after_any({Word::preposition, Word::by}) &&
         !phrases.any(is_superlative) && phrases.find_if([](const Phrase& phrase) {
           return phrase.is(Kind::measure) || phrase.is(Kind::rows);
         }) < at;
}

void drop_qualifying_nouns(Phrases& phrases) {
  for (std::size_t at = phrases.size(); at-- > 0;) {
    const bool repeats_key = phrases[at].is(Kind::key) && phrases[at + 1].is(Kind::key) &&
                             phrases[at].expr == phrases[at + 1].expr && phrases[at + 1].attached();
    const bool repeats_rows = phrases[at + 1].is(Kind::rows) && phrases[at + 1].span.is(Word::rows) &&
                              phrases[at + 1].attached() && phrases[at].is(Kind::rows);  // "order lines"
    const bool repeats_grain = phrases[at].is_grain() && phrases[at].attached() &&
                               phrases[at - 1].is(Kind::name) &&
                               phrases[at - 1].expr == phrases[at].expr;  // "the 9am hour"
    if (owns_value(phrases, at)) {
      std::erase(phrases[at].lead, Word::by);
      phrases.drop(at);
    } else if (repeats_key || repeats_grain || repeats_rows || is_mere_scope(phrases, at) ||
               (is_related_noun(phrases[at]) && only_qualifies(phrases, at)))
      phrases.drop(at);
  }
}

// "Portland sales" are an amount, though the rows are called so too; "how many sales" and "the largest sale"
// are rows.
void read_rows_as_amount(Phrases& phrases, const Context& context) {
  const std::size_t at = phrases.find(Kind::rows);
  const Field* size = context.dataset.field(context.dataset.size_measure);
  const Words noun = words_of(phrases[at].span.text);
  if (size == nullptr || noun.empty() || !is_listed("amount noun", singular(noun.back())) ||
      phrases.has(Kind::measure) || phrases.has(Kind::rows, at + 1) ||
      phrases[at - 1].is_any({Word::per, Word::each}))
    return;
  const bool has_key = phrases.has(Kind::key) || phrases.has(Word::who);
  const bool counts = phrases.any([](const Phrase& phrase) {
    return phrase.is_any({Word::count, Word::distinct, Word::negation, Word::when});
  }) || std::min(phrases.find(Word::most), phrases.find(Word::fewest)) < at;
  const bool picks = phrases.mentions(Word::list) || phrases[at].after(Word::which) ||
                     phrases.has(Kind::number) || phrases.any(is_superlative) ||
                     std::min(phrases.find(Word::earliest), phrases.find(Word::latest)) < at;
  const bool is_of_each =
      phrases.find_if([](const Phrase& phrase) { return phrase.is(Kind::key) || phrase.is(Word::who); }) < at;
  if (counts || (picks && !(has_key && (is_of_each || phrases.mentions(Word::list))))) return;
  if (phrases.has(Word::share) &&
      phrases.any([](const Phrase& phrase) { return phrase.after(Word::be); }, at + 1))
    return;
  phrases[at] = measure_phrase(*size, phrases[at]);
  phrases[at].span.kind = Span::Kind::field;
}

// "How many tablets did we sell" asks for their quantity, and not for the number of rows.
void count_goods(Phrases& phrases, const Context& context) {
  const std::size_t word = phrases.find_if([](const Phrase& phrase) {
    return phrase.is_any({Word::count, Word::most, Word::fewest});
  });
  const Phrase& name = phrases[word + 1];
  if (!name.is(Kind::name) || !name.attached() || name.field == nullptr ||
      !is_listed("goods", name.field->wording.label) || phrases.has(Kind::rows) ||
      phrases.has(Kind::measure) || (phrases[word + 2].is(Kind::key) && phrases[word + 2].attached()))
    return;
  const auto is_quantity = [](const Field& field) {
    return field.role == Role::measure && Name{{}, words_of(field.wording.label)}.has("quantity");
  };
  const std::vector<Field>& fields = context.dataset.fields;
  const auto quantity = std::ranges::find_if(fields, is_quantity);
  if (quantity == fields.end()) return;
  if (std::ranges::count_if(fields, is_quantity) > 1) context.unsure();
  phrases[word + 1].lead.push_back(Word::preposition);
  phrases.insert(word + 1, measure_phrase(*quantity, {}));
}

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
  test.expr = Expr::call("not", {Expr::call("is_null", {event.expr})});
  if (!dates_matter) test.lead = std::exchange(phrases[at].lead, {});
  phrases.insert(dates_matter ? phrases.size() : at, test);
}

}  // namespace

void join_compounds(Phrases& phrases, Context& context) {
  drop_qualifying_nouns(phrases);
  read_rows_as_amount(phrases, context);
  count_goods(phrases, context);
  join_days_between(phrases);
  join_durations(phrases, context);
  drop_units(phrases, context);
  orient_durations(phrases, context);
  join_rates(phrases, context);
  join_events(phrases, context);
}

}  // namespace fundqa::grammar
