// Ranges, open periods, and periods that count from another.
#include "rules/phrases.h"

namespace fundqa::grammar {
namespace {

constexpr Phrase::Kind period_kind = Phrase::Kind::period;

// "Closed" is a date in "closed in 2023" and a condition elsewhere.
void settle_conditions(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase& phrase = phrases[at];
    if (phrase.span.condition == nullptr || !(phrase.is(Phrase::Kind::test) || phrase.is(Phrase::Kind::key)))
      continue;
    const bool dated = phrases.find_if([](const Phrase& other) { return other.span.period.has_value(); },
                                       at) < phrases.size();
    if (phrase.is(Phrase::Kind::key) && phrase.field->is_temporal() && (dated || phrases.has(Word::when)))
      continue;
    phrase.kind = Phrase::Kind::test;
    phrase.field = nullptr;
    phrase.expr = Expr::name(phrase.span.condition->name);
    phrase.on_rows = true;
  }
}

// A word for a variant is a period or a grain where no measure that has variants could take it.
void settle_variants(Phrases& phrases, const Context& context) {
  const auto is_dated = [](const Phrase& phrase) {
    return phrase.is(Phrase::Kind::key) && phrase.field != nullptr && phrase.field->is_temporal();
  };
  const auto has_variants = [](const Phrase& phrase) {
    return phrase.is(Phrase::Kind::measure) && !phrase.field->variants.empty();
  };
  const bool wanted = phrases.find_if(has_variants) < phrases.size();
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase& variant = phrases[at];
    if (!variant.is(Phrase::Kind::variant)) continue;
    const bool beside_measure =
        (phrases[at - 1].is(Phrase::Kind::measure) && !variant.listed() && !variant.after(Word::by)) ||
        (phrases[at + 1].is(Phrase::Kind::measure) && phrases[at + 1].attached());
    const bool other_use =
        !wanted && (beside_measure || phrases.has(Word::count) || phrases.has(Word::trend));
    if (!is_dated(phrases[at - 1]) && !other_use) continue;
    if (variant.span.period) {
      variant.kind = period_kind;
    } else if (!variant.span.text_value.empty() && !context.dataset.time.empty()) {
      variant.kind = Phrase::Kind::key;
      variant.expr = context.time_key(variant.span.text_value).expr;
    }
  }
}

// A year after "top" or "more than" is a number.
void settle_years(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase& year = phrases[at];
    if (!year.is(period_kind) || year.span.number.empty() || !year.attached()) continue;
    const Phrase& before = phrases[at - 1];
    const bool compared = before.is_any({Word::than, Word::more, Word::less, Word::at_least, Word::equal});
    const bool numbered =
        before.is(Phrase::Kind::key) && before.field != nullptr && before.field->role == Role::identifier;
    if ((compared && !phrases[at - 2].is_grain()) || numbered || before.is(Word::top))
      year.kind = Phrase::Kind::number;
  }
}

void join_ranges(Phrases& phrases, const Context& context) {
  const bool wants_two = !context.is_series() && phrases.find_if([](const Phrase& phrase) {
    return phrase.is_any({Word::growth, Word::change, Word::difference, Word::compare});
  }) < phrases.size();
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].is(period_kind)) continue;
    const std::size_t first = phrases[at - 1].is(Word::between) ? at - 1 : at;
    const std::size_t last = at + (phrases[at + 1].is(Word::to) ? 2 : 1);
    const bool linked = last > at + 1 || phrases[last].after(Word::to) ||
                        (first < at && phrases[last].after(Word::conjunction));
    if (!phrases[last].is(period_kind) || !linked) continue;
    const bool has_grain =
        phrases.find_if([](const Phrase& phrase) { return phrase.is_grain(); }) < phrases.size();
    if (wants_two && !has_grain) {
      if (last > at + 1) phrases.take(at + 1);
      if (first < at) phrases.drop(first);
      continue;
    }
    Phrase range = phrases[at];
    Period& period = range.span.period.value();
    period.to = phrases[last].span.period.value().to;
    if (const DateRange dates = period.dates(context.now()); dates.first > dates.last) context.unsure();
    phrases.merge(first, last, range);
  }
}

void join_open_ends(Phrases& phrases, const Context& context) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].is(period_kind)) continue;
    Phrase open = phrases[at];
    Period& period = open.span.period.value();
    if (!period.from || !period.to) continue;
    const Phrase& before = phrases[at - 1];
    if (before.is(Word::since) || phrases[at + 1].is(Word::or_more)) {
      period.to.reset();
    } else if (before.is(Word::after)) {
      period = {period.shifted(period.to->grain, 1, context.now()).to, std::nullopt};
    } else if (before.is(Word::before)) {
      period = {std::nullopt, period.shifted(period.from->grain, -1, context.now()).from};
    } else if (before.is(Word::until) || open.after(Word::until) || phrases[at + 1].is(Word::or_less)) {
      period.from.reset();
    } else {
      continue;
    }
    const bool led = before.is_any({Word::since, Word::after, Word::before, Word::until});
    phrases.merge(led ? at - 1 : at, phrases[at + 1].is_any({Word::or_more, Word::or_less}) ? at + 1 : at,
                  open);
  }
}

// "the following year", "the month before", "a year earlier"
void join_shifts(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase shifted;
    shifted.kind = period_kind;
    if (phrases[at].is(Word::year_before)) {
      std::tie(shifted.shift, shifted.shift_grain) = std::pair(-1, Grain::year);
      const bool same_grain = phrases[at - 1].is_grain() && phrases[at - 1].after(Word::same);
      phrases.merge(same_grain ? at - 1 : at, at, shifted);
      continue;
    }
    const std::optional<Grain> grain =
        phrases[at].is_grain() ? parse_grain(phrases[at].expr.text) : std::nullopt;
    if (!grain || phrases[at].span.plural || phrases[at].is_adverb()) continue;
    shifted.shift_grain = *grain;
    const bool nothing_follows = at + 2 >= phrases.size() || phrases[at + 2].listed();
    if (phrases[at - 1].is_any({Word::next, Word::previous})) {
      shifted.shift = phrases[at - 1].is(Word::next) ? 1 : -1;
      phrases.merge(at - 1, at, shifted);
    } else if (phrases[at + 1].is_any({Word::after, Word::before}) && nothing_follows) {
      shifted.shift = phrases[at + 1].is(Word::after) ? 1 : -1;
      phrases.merge(at, at + 1, shifted);
    } else if (phrases[at - 1].is(Word::latest) && phrases[at - 1].after(Word::preposition) &&
               phrases.has(Phrase::Kind::measure)) {
      shifted.span.period = Period::relative(*grain, 0);
      phrases.merge(at - 1, at, shifted);
    }
  }
}

// "opened in 2023", "by month of order date": a date that is named is the one that periods and grains mean.
void attach_dates(Phrases& phrases, const Context& context) {
  const std::size_t at = phrases.find_if([](const Phrase& phrase) {
    return phrase.is(Phrase::Kind::key) && phrase.field != nullptr && phrase.field->is_temporal();
  });
  const std::size_t period = phrases.find(period_kind);
  const bool has_grain =
      phrases.find_if([](const Phrase& phrase) { return phrase.is_grain(); }) < phrases.size();
  if (at < phrases.size() && (period < phrases.size() || has_grain)) {
    const bool is_asked = phrases[at].after_any({Word::by, Word::what, Word::which}) && !has_grain;
    if (is_asked && phrases[at].field->name == context.dataset.time) return;
    if (is_asked || !phrases[at].expr.qualifier.empty()) context.unsure();
    const Field* date = phrases[at].field;
    phrases.drop(at);
    for (std::size_t other = 0; other < phrases.size(); ++other) {
      if (phrases[other].is(period_kind)) phrases[other].field = date;
      if (phrases[other].is_grain()) phrases[other].expr.args = {Expr::name(date->name)};
    }
  } else if (period < phrases.size() && context.dataset.time.empty()) {
    throw Unread(Reason::not_in_data,
                 context.lexicon.say("no_dates", {context.dataset.name, phrases[period].span.text}));
  }
}

// A table without dates may yet have a column of years.
void use_year_column(Phrases& phrases, const Context& context) {
  const auto year = std::ranges::find_if(context.dataset.fields, [](const Field& field) {
    return field.type == FieldType::integer && contains(words_of(field.name), "year");
  });
  if (!context.dataset.time.empty() || year == context.dataset.fields.end()) return;
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase& phrase = phrases[at];
    if (!phrase.is(period_kind) || !phrase.span.period || phrase.span.period->is_relative()) continue;
    const auto& [from, to] = *phrase.span.period;
    if ((from && from->grain != Grain::year) || (to && to->grain != Grain::year)) continue;
    const auto number = [](const CalendarUnit& unit) {
      return Expr::number(std::to_string(year_of(unit.first_day({}))));
    };
    phrase.expr = Expr::name(year->name);
    if (from && from == to) {
      phrase.kind = Phrase::Kind::name;
      phrase.choice = {phrase.span.text, {number(*from)}};
    } else {
      std::vector<Expr> bounds;
      if (from) bounds.push_back(binary(">=", phrase.expr, number(*from)));
      if (to) bounds.push_back(binary("<=", phrase.expr, number(*to)));
      phrase.kind = Phrase::Kind::test;
      phrase.expr = joined("and", bounds);
      phrase.on_rows = true;
    }
    if (phrases[at - 1].field == &*year && !phrases[at - 1].after(Word::by)) phrases.drop(--at);
  }
}

}  // namespace

void join_periods(Phrases& phrases, Context& context) {
  settle_conditions(phrases);
  settle_variants(phrases, context);
  settle_years(phrases);
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    // "over the last 3 years", "the year 2022", "the month of May"
    const bool names_grain = phrases[at].is_grain() && !phrases[at].span.plural && !phrases[at].is_adverb() &&
                             !phrases[at].after_any({Word::by, Word::which, Word::what}) &&
                             phrases[at].after(Word::preposition) && phrases[at + 1].span.period &&
                             phrases[at + 1].span.period->from &&
                             grain_name(phrases[at + 1].span.period->from->grain) == phrases[at].expr.text;
    if (phrases[at + 1].is(period_kind) && (phrases[at].is(Word::more) || names_grain)) phrases.drop(at);
  }
  join_ranges(phrases, context);
  join_open_ends(phrases, context);
  use_year_column(phrases, context);
  join_shifts(phrases);
  attach_dates(phrases, context);
}

}  // namespace fundqa::grammar
