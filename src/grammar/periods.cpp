// Ranges, open periods, and periods that count from another.
#include "grammar/phrases.h"

namespace fundqa::grammar {
namespace {

std::string weekday_name(Date day) {
  constexpr std::array names = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
  return names.at(std::chrono::weekday(day).c_encoding());
}

// "Closed" is a date in "closed in 2023" and a condition elsewhere.
void settle_conditions(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase& phrase = phrases[at];
    if (phrase.span.condition == nullptr || !(phrase.is(Kind::test) || phrase.is(Kind::key))) continue;
    const bool dated = phrases.any([](const Phrase& other) { return other.span.period.has_value(); }, at);
    if (phrase.is(Kind::key) && phrase.field->is_temporal() && (dated || phrases.has(Word::when))) continue;
    phrase.kind = Kind::test;
    phrase.field = nullptr;
    phrase.expr = Expr::name(phrase.span.condition->name);
    phrase.on_rows = true;
  }
}

// A word for a variant is a period or a grain where no measure that has variants could take it.
void settle_variants(Phrases& phrases, const Context& context) {
  const auto has_variants = [](const Phrase& phrase) {
    return phrase.is(Kind::measure) && !phrase.field->variants.empty();
  };
  const bool wanted = phrases.any(has_variants) || phrases.has(Word::up) || phrases.has(Word::down);
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase& variant = phrases[at];
    if (!variant.is(Kind::variant)) continue;
    const bool beside_measure =
        (phrases[at - 1].is(Kind::measure) && !variant.listed() && !variant.after(Word::by)) ||
        (phrases[at + 1].is(Kind::measure) && phrases[at + 1].attached());
    const bool other_use =
        !wanted && (beside_measure || phrases.has(Word::count) || phrases.has(Word::trend));
    if (!phrases[at - 1].is_date() && !other_use) continue;
    if (variant.span.period) {
      variant.kind = Kind::period;
    } else if (!variant.span.text_value.empty() && !context.dataset.time.empty()) {
      variant.kind = Kind::key;
      variant.expr = context.time_key(variant.span.text_value).expr;
    }
  }
}

// A year after "top" or "more than" is a number.
void settle_years(Phrases& phrases, const Context& context) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase& year = phrases[at];
    if (!year.is(Kind::period) || year.span.number.empty()) continue;
    const bool upper_bound = phrases[at - 2].is(Word::between) && phrases[at - 1].is(Kind::number);
    const bool lower_bound = phrases[at - 1].is(Word::between) && phrases[at + 1].is(Kind::number);
    if (upper_bound || lower_bound) year.kind = Kind::number;
    if (!year.attached()) continue;
    const Phrase& before = phrases[at - 1];
    const bool compared = before.is_any({Word::than, Word::more, Word::less, Word::at_least, Word::equal});
    // "revenue over 2021", "2022 was better than 2021"
    const Field* time = context.dataset.field(context.dataset.time);
    if ((before.is(Word::preposition) || phrases.find(Kind::period) < at) && time != nullptr) {
      const DateRange known = context.catalog.date_range(context.dataset, *time);
      const DateRange named = year.span.period.value().dates(context.now());
      if (named.first <= known.last && named.last >= known.first) continue;
    }
    const bool numbered =
        before.is(Kind::key) && before.field != nullptr && before.field->role == Role::identifier;
    if ((compared && !phrases[at - 2].is_grain()) || numbered || before.is(Word::top))
      year.kind = Kind::number;
  }
}

void join_ranges(Phrases& phrases, const Context& context) {
  const bool wants_two = !context.is_series() && phrases.any([](const Phrase& phrase) {
    return phrase.is_any({Word::growth, Word::change, Word::difference, Word::compare});
  });
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].is(Kind::period)) continue;
    const std::size_t first = phrases[at - 1].is(Word::between) ? at - 1 : at;
    const std::size_t last = at + (phrases[at + 1].is(Word::to) ? 2 : 1);
    const bool linked = last > at + 1 || phrases[last].after(Word::to) ||
                        (first < at && phrases[last].after(Word::conjunction));
    if (!phrases[last].is(Kind::period) || !linked) continue;
    const bool has_grain = phrases.any(&Phrase::is_grain);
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
    if (!phrases[at].is(Kind::period)) continue;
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
      if (open.after(Word::preposition) && open.after(Word::until) && period.to->grain == Grain::year)
        context.unsure();  // "through 2023"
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
    shifted.kind = Kind::period;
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
               phrases.has(Kind::measure)) {
      shifted.span.period = Period::relative(*grain, 0);
      phrases.merge(at - 1, at, shifted);
    }
  }
}

// "the same quarter the year before"
void drop_same_grains(Phrases& phrases) {
  for (std::size_t at = phrases.size(); at-- > 0;) {
    if (phrases[at].is_grain() && phrases[at].after(Word::same) && phrases[at + 1].shift != 0)
      phrases.drop(at);
  }
}

// "Resigned in 2024" is a termination reason, so the year is that of the termination date.
void add_date_of_event(Phrases& phrases, const Context& context) {
  if (phrases.any(&Phrase::is_date) || !(phrases.has(Kind::period) || phrases.any(&Phrase::is_grain))) return;
  const auto root_of = [&](const std::string& text) { return context.lexicon.root(words_of(text).at(0)); };
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& name = phrases[at];
    if (!name.is(Kind::name) || name.field == nullptr || !name.expr.qualifier.empty()) continue;
    const std::vector<std::string> typed = words_of(name.span.text);
    if (typed.size() != 1 || root_of(typed[0]) == typed[0]) continue;
    // "Cancelled orders in March" were placed then.
    if (phrases[at + 1].is(Kind::rows) && phrases[at + 1].attached()) continue;
    const auto date = std::ranges::find_if(context.dataset.fields, [&](const Field& field) {
      return field.is_temporal() && words_of(field.wording.label).size() > 1 &&
             contains(std::array{root_of(name.field->wording.label), root_of(typed[0])},
                      root_of(field.wording.label));
    });
    if (date == context.dataset.fields.end()) continue;
    Phrase key;
    key.kind = Kind::key;
    key.field = &*date;
    key.expr = Expr::name(date->name);
    return phrases.insert(phrases.size(), key);
  }
}

// "opened in 2023", "by month of order date": a date that is named is the one that periods and grains mean.
void attach_dates(Phrases& phrases, const Context& context) {
  const std::size_t at = phrases.find_if(&Phrase::is_date);
  const std::size_t period = phrases.find(Kind::period);
  const bool has_grain = phrases.any(&Phrase::is_grain);
  if (at < phrases.size() && (period < phrases.size() || has_grain)) {
    const bool is_asked = phrases[at].after_any({Word::by, Word::what, Word::which}) && !has_grain;
    if (is_asked && phrases[at].field->name == context.dataset.time) return;
    if (phrases.has(Word::earliest) || phrases.has(Word::latest)) {
      if (phrases[at].field->name != context.dataset.time) context.unsure();
      return;
    }
    if (is_asked || !phrases[at].expr.qualifier.empty()) context.unsure();
    const Field* date = phrases[at].field;
    phrases.drop(at);
    for (std::size_t other = 0; other < phrases.size(); ++other) {
      if (phrases[other].is(Kind::period)) phrases[other].field = date;
      if (phrases[other].is_grain()) phrases[other].expr.args = {Expr::name(date->name)};
    }
  } else if (period < phrases.size() && context.dataset.time.empty()) {
    context.no_dates(phrases[period].span.text);
  }
}

// In "Q4 revenue by year" the quarter is that of every year.
void repeat_each_year(Phrases& phrases, const Context& context) {
  if (!phrases.any([](const Phrase& phrase) {
        return phrase.is_grain() && phrase.expr.text == "year" && !phrase.after(Word::definite);
      }))
    return;
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase& phrase = phrases[at];
    if (!phrase.is(Kind::period) || !phrase.span.lacks_year) continue;
    const auto [first, last] = phrase.span.period.value().dates(context.now());
    if (!first || !last || phrase.span.period->from.value().grain < Grain::month ||
        phrases.has(Kind::period, at + 1) || context.is_series())
      context.unsure();
    const Expr month = Expr::call(
        "month_of_year", {Expr::name(phrase.field != nullptr ? phrase.field->name : context.dataset.time)});
    phrase.kind = Kind::test;
    phrase.on_rows = true;
    phrase.field = nullptr;
    phrase.expr = Expr::call("in", {month});
    for (int number = month_of(*first); number <= month_of(*last); ++number)
      phrase.expr.args.push_back(Expr::number(std::to_string(number)));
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
    if (!phrase.is(Kind::period) || !phrase.span.period || phrase.span.period->is_relative()) continue;
    const auto& [from, to] = *phrase.span.period;
    if ((from && from->grain != Grain::year) || (to && to->grain != Grain::year)) continue;
    const auto number = [](const CalendarUnit& unit) {
      return Expr::number(std::to_string(year_of(unit.first_day({}))));
    };
    phrase.expr = Expr::name(year->name);
    if (from && from == to) {
      phrase.kind = Kind::name;
      phrase.choice = {phrase.span.text, {number(*from)}};
    } else {
      std::vector<Expr> bounds;
      if (from) bounds.push_back(binary(">=", phrase.expr, number(*from)));
      if (to) bounds.push_back(binary("<=", phrase.expr, number(*to)));
      phrase.kind = Kind::test;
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
  settle_years(phrases, context);
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    // "over the last 3 years", "the year 2022", "the month of May"
    const bool names_grain = phrases[at].is_grain() && !phrases[at].span.plural && !phrases[at].is_adverb() &&
                             !phrases[at].after_any({Word::by, Word::which, Word::what}) &&
                             phrases[at].after(Word::preposition) && phrases[at + 1].span.period &&
                             phrases[at + 1].span.period->from &&
                             grain_name(phrases[at + 1].span.period->from->grain) == phrases[at].expr.text;
    // "Monday 10 March"
    const std::optional<Period>& next = phrases[at + 1].span.period;
    const bool names_its_weekday =
        phrases[at].span.kind == Span::Kind::weekday && next && is_one_day(*next) &&
        !phrases[at + 1].after(Word::conjunction) &&
        weekday_name(next->dates(context.now()).first.value()) == phrases[at].span.text_value;
    // "2023 год", "the 2023 calendar year"
    const std::optional<Period>& before = phrases[at - 1].span.period;
    const bool repeats_grain = phrases[at].is_grain() && phrases[at].attached() && !phrases[at].is_adverb() &&
                               !phrases[at].span.plural && phrases[at].expr.text == "year" && before &&
                               before->is_single() && before->from.value().grain == Grain::year;
    if (repeats_grain || (phrases[at + 1].is(Kind::period) &&
                          (phrases[at].is(Word::more) || names_grain || names_its_weekday)))
      phrases.drop(at);
  }
  join_ranges(phrases, context);
  join_open_ends(phrases, context);
  use_year_column(phrases, context);
  join_shifts(phrases);
  drop_same_grains(phrases);
  add_date_of_event(phrases, context);
  attach_dates(phrases, context);
  repeat_each_year(phrases, context);
}

}  // namespace fundqa::grammar
