// What a measure's neighbours make of it: a variant, a direction, a unit, or arithmetic with another.
#include "grammar/ranking.h"

namespace fundqa::grammar {
namespace {

// A field's own word may also be an operator: "total" in "total revenue", "quietest" for the least range.
void split_operators(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    Phrase& phrase = phrases[at];
    if (phrase.field == nullptr || phrase.is(Kind::name) || phrase.is(Kind::period)) continue;
    const Phrase& next = phrases[at + 1];
    const bool qualifies = (next.is(Kind::measure) || next.is(Word::count)) && next.attached();
    if ((phrase.span.is(Word::total) && qualifies) || (phrase.span.is(Word::count) && next.is_noun())) {
      phrase.kind = Kind::word;
      phrase.field = nullptr;
      continue;
    }
    if (!phrase.is(Kind::measure)) continue;
    const Field& field = *phrase.field;
    for (const auto& [word, own] : {std::pair{Word::highest, &field.most_words},
                                    {Word::lowest, &field.least_words},
                                    {Word::average, &field.average_words}}) {
      if (!phrases[at].span.is(word) || own->empty()) continue;
      if (word != Word::average && phrases[at].span.text.find(' ') == std::string::npos &&
          contains(field.wording.synonyms, fold(phrases[at].span.text)))
        continue;
      Phrase word_before = word_phrase(word);
      word_before.lead = std::exchange(phrases[at].lead, {});
      // "the widest average range" names its measure twice.
      if (phrases[at + (phrases[at + 1].is(Word::average) ? 2 : 1)].field == &field) {
        phrases[at] = word_before;
        break;
      }
      phrases.insert(at++, word_before);
    }
  }
}

// "up", "in the red", "negative": of the measure beside it, or else of the default one.
void join_directions(Phrases& phrases, const Context& context) {
  const Field* usual = context.dataset.field(context.dataset.default_measure);
  const bool usual_is_signed = usual != nullptr && !usual->up_words.empty();
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase word = phrases[at];
    const bool moves =
        context.is_series() && word.is_any({Word::growth, Word::change}) && !word.is(Word::year_on_year);
    if (!moves && (!word.is_any({Word::up, Word::down}) || word.is(Word::growth))) continue;
    const int direction = word.is(Word::up) ? 1 : word.is(Word::down) ? -1 : 0;
    const auto takes_it = [&](const Phrase& other) {
      if (!other.is(Kind::measure) || other.direction != 0) return false;
      return word.is(Word::sign) ||
             (usual_is_signed && (other.field == usual || usual->variants.contains(other.field->name))) ||
             (context.is_series() && other.field->formula && other.field->unit == "%");
    };
    // "negative MTD P&L", "P&L this month is down": a variant may stand between.
    if (phrases[at + 1].is(Kind::variant) && takes_it(phrases[at + 2]) && phrases[at + 2].attached()) {
      phrases[at + 2].direction = direction;
      phrases.drop(at--);
      continue;
    }
    if (phrases[at - 1].is(Kind::variant) && takes_it(phrases[at - 2]) && !word.listed() &&
        !word.after(Word::but)) {
      phrases[at - 2].direction = direction;
      phrases.take(at--);
      continue;
    }
    // "negative on both MTD and YTD"
    const std::size_t first = at + (phrases[at + 1].is(Word::both) ? 2 : 1);
    if (phrases[first].is(Kind::variant) && phrases[first + 1].is(Kind::variant) &&
        phrases[first + 1].listed()) {
      for (const std::size_t variant : {first, first + 1}) {
        phrases[variant] = measure_phrase(*phrases[variant].span.field, phrases[variant]);
        phrases[variant].direction = direction;
      }
      for (std::size_t dropped = at; dropped < first; ++dropped) phrases.drop(at);
      continue;
    }
    std::size_t other = at;
    if (takes_it(phrases[at - 1]) && !word.listed() && !word.after(Word::but)) other = at - 1;
    if (other == at && takes_it(phrases[at + 1]) && phrases[at + 1].attached()) other = at + 1;
    if (other == at && !usual_is_signed) context.unread(word.span.text);
    Phrase measure = other == at ? measure_phrase(*usual, word) : phrases[other];
    measure.direction = direction;
    measure.implicit = other == at;
    phrases.merge(std::min(at, other), std::max(at, other), measure);
    if (word.is(Word::share)) phrases.insert(std::min(at, other), word_phrase(Word::share));
  }
}

bool takes_variant(const Phrase& measure, const Phrase& variant) {
  return measure.is(Kind::measure) && measure.field->variants.contains(variant.span.field->name);
}

// "P&L in August" is that month's own figure, if the measure has one. No to-date figure is that of a range.
void choose_variants_by_period(Phrases& phrases, const Context& context) {
  const Phrase& when = phrases[phrases.find(Kind::period)];
  const bool over_time = phrases.has(Word::trend) || phrases.any(&Phrase::is_grain);
  if (!when.span.period || when.field != nullptr || over_time || phrases.has(Kind::variant)) return;
  const Period period = *when.span.period;
  if (is_one_day(period) || phrases.has(Word::at_end)) return;
  const auto names_grain = [&](const std::string& word) {
    const LexiconEntry* entry = context.lexicon.find(tokenize(word));
    return entry != nullptr && period.is_single() && entry->grain == grain_name(period.from.value().grain);
  };
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].is(Kind::measure) || phrases[at].field->variants.empty()) continue;
    const auto& variants = phrases[at].field->variants;
    const auto fitting = std::ranges::find_if(
        variants, [&](const auto& variant) { return std::ranges::any_of(variant.second, names_grain); });
    const Field* field = fitting == variants.end() ? nullptr : context.dataset.field(fitting->first);
    if (field == nullptr)
      throw Unread(Reason::not_in_data,
                   context.lexicon.say("no_such_period", {phrases[at].span.text, when.span.text}));
    phrases[at] = measure_phrase(*field, phrases[at]);
  }
}

// A question about single allocations means each one's own part of a figure that its trade repeats.
void use_own_parts(Phrases& phrases, const Context& context) {
  const auto names_single_rows = [](const Phrase& phrase) {
    return phrase.span.kind == Span::Kind::rows && phrase.span.is(Word::rows);
  };
  if (!phrases.any(names_single_rows)) return;
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Field* part =
        phrases[at].is(Kind::measure) ? context.dataset.field(phrases[at].field->adds_as) : nullptr;
    if (part != nullptr) phrases[at] = measure_phrase(*part, phrases[at]);
  }
}

void join_variants(Phrases& phrases) {
  const bool alone = phrases.find(Kind::variant, phrases.find(Kind::variant) + 1) == phrases.size();
  for (std::size_t at = phrases.size(); at-- > 0;) {
    const Phrase variant = phrases[at];
    if (!variant.is(Kind::variant)) continue;
    const Field& field = *variant.span.field;
    std::size_t other = at;
    if (takes_variant(phrases[at - 1], variant) && !variant.after_any({Word::conjunction, Word::but}))
      other = at - 1;
    if (takes_variant(phrases[at + 1], variant) && phrases[at + 1].attached() && !phrases[at + 1].implicit)
      other = at + 1;
    if (other != at) {
      phrases.merge(std::min(at, other), std::max(at, other), measure_phrase(field, phrases[other]));
      continue;
    }
    other = phrases.find_if([&](const Phrase& phrase) { return takes_variant(phrase, variant); });
    // "MTD and YTD P&L" are two figures.
    const bool is_second_figure = (other == at + 1 && phrases[other].after(Word::conjunction)) ||
                                  (other + 1 == at && variant.after(Word::conjunction));
    if (alone && other < phrases.size() && !is_second_figure) {
      for (; other < phrases.size(); ++other) {
        if (takes_variant(phrases[other], variant)) phrases[other] = measure_phrase(field, phrases[other]);
      }
      phrases.take(at);
    } else {
      phrases[at] = measure_phrase(field, variant);
      if (phrases[at + 1].is(Kind::measure)) phrases[at + 1].lead.push_back(Word::comma);
    }
  }
}

// "price closed", "closed green", "RSI closed": the level only carries the measure beside it.
void drop_carriers(Phrases& phrases, const Context& context) {
  for (std::size_t at = phrases.size(); at-- > 1;) {
    const Phrase& first = phrases[at - 1];
    const Phrase& second = phrases[at];
    const bool qualifies_noun = phrases[at + 1].is_noun() && phrases[at + 1].attached() &&
                                !second.attached();  // "P&L from winning positions"
    const bool joined = second.attached() || (second.direction != 0 && !qualifies_noun);
    if (!first.is(Kind::measure) || !second.is(Kind::measure) || !joined || second.listed() ||
        second.after(Word::but))
      continue;
    const bool carries =
        first.field == context.level() && second.field->name == context.dataset.default_measure;
    if (carries || (first.field == second.field && (first.direction == 0 || second.direction == 0))) {
      Phrase both = second;
      if (both.direction == 0 && !carries) both.direction = first.direction;
      phrases.merge(at - 1, at, both);
    }
  }
}

// "in %", "in points": the same measure in that unit.
void join_units(Phrases& phrases, const Context& context) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const bool percent = phrases[at].is(Word::percent);
    if (!percent && !phrases[at].is(Word::points)) continue;
    const bool of_something = phrases[at].is(Word::share) && !phrases[at + 1].is(Kind::measure) &&
                              at + 1 < phrases.size() && !phrases[at + 1].listed();
    const bool follows_figure =
        phrases[at - 1].is(Kind::measure) && phrases[at].attached() && phrases[at - 1].field->unit == "%";
    if ((of_something && !follows_figure) || (percent && phrases[at + 1].after(Word::of))) continue;
    if (!percent && phrases[at - 1].is(Word::count)) {  // "how many points"
      phrases.drop(--at);
      phrases[at].lead.push_back(Word::how_much);
    }
    // "how often..., in %" and "how much of..., in percent" ask for a share.
    if (percent && at + 1 == phrases.size() && at > 0 &&
        (phrases[0].is(Word::count) || (phrases[0].after(Word::how_much) && phrases[0].after(Word::of)))) {
      phrases.take(at);
      if (phrases[0].is(Word::count)) phrases.take(0);
      phrases[0].lead = {Word::of};
      phrases.insert(0, word_phrase(Word::share));
      return;
    }
    const std::string unit = percent ? "%" : "points";
    std::size_t measure = at + 1;
    if (!phrases[measure].is(Kind::measure) || !phrases[measure].attached()) {
      for (measure = at; measure-- > 0 && !phrases[measure].is(Kind::measure);) {
      }
    }
    if (measure >= phrases.size()) measure = phrases.find(Kind::measure);
    const Field* field = measure < phrases.size() ? phrases[measure].field : nullptr;
    if (field == nullptr && context.is_series())
      field = context.dataset.field(context.dataset.default_measure);
    if (field == nullptr) continue;
    const auto sibling = field->in_units.find(unit);
    const bool is_level = !percent && context.is_series() && !field->formula;
    const Field* wanted = sibling != field->in_units.end()  ? context.dataset.field(sibling->second)
                          : field->unit == unit || is_level ? field
                                                            : nullptr;
    if (wanted == nullptr) continue;
    if (measure == phrases.size()) {
      phrases[at] = measure_phrase(*wanted, phrases[at]);
      continue;
    }
    phrases[measure] = measure_phrase(*wanted, phrases[measure]);
    phrases.drop(at--);
  }
}

// A total of absolute figures is of each row's; a ranking goes by each group's.
void join_absolutes(Phrases& phrases) {
  const std::size_t at = phrases.find(Word::absolute);
  if (!phrases[at + 1].is(Kind::measure) || phrases.has(Word::growth) || phrases.has(Word::change)) return;
  Phrase measure = phrases[at + 1];
  measure.expr = Expr::call("abs", {measure.expr});
  if (phrases.has(Word::total)) measure.expr = Expr::call("sum", {measure.expr});
  if (!phrases.has(Word::total) && !phrases.any(is_superlative)) return;
  measure.field = nullptr;
  phrases.merge(at, at + 1, measure);
}

std::string operator_between(const Phrase& word) {
  if (word.is(Word::minus) && !word.is(Word::than)) return "-";
  if (word.is(Word::plus)) return "+";
  if (word.is(Word::times)) return "*";
  return word.is_any({Word::divided, Word::per}) ? "/" : "";
}

void combine(Phrases& phrases, std::size_t first, std::size_t last, Expr expr) {
  Phrase result;
  result.kind = Kind::measure;
  result.expr = std::move(expr);
  phrases.merge(first, last, result);
}

// "total paid as a share of total claimed": the word moves out of the operator's way.
void move_totals(Phrases& phrases) {
  const auto is_sum = [](const Phrase& phrase) {
    return phrase.is(Kind::measure) && phrase.expr.kind == Expr::Kind::name && phrase.field != nullptr &&
           phrase.field->rollup == Rollup::sum;
  };
  const std::size_t first = phrases.find_if(is_sum);
  const std::size_t second = phrases.find_if(is_sum, first + 1);
  const bool operates = phrases.any([](const Phrase& phrase) {
    return phrase.is_any({Word::share, Word::ratio, Word::divided, Word::minus, Word::difference});
  });
  if (!operates || second == phrases.size()) return;
  for (const std::size_t measure : {second, first}) {
    if (!phrases[measure - 1].is(Word::total)) continue;
    phrases.drop(measure - 1);
    phrases.insert(phrases.size(), word_phrase(Word::total));
  }
}

// Precedence is never guessed: one operator at a time.
bool join_operation(Phrases& phrases, std::size_t at) {
  const Expr left = phrases[at].expr;
  const Phrase& word = phrases[at + 1];
  const Phrase& before = phrases[at - 1];
  if (word.is(Kind::measure)) {
    if (word.after(Word::minus) && word.expr != left && !word.after_any({Word::what, Word::that, Word::be})) {
      combine(phrases, at, at + 1, binary("-", left, word.expr));
    } else if (before.is(Word::between) && phrases[at - 2].is(Word::difference)) {
      combine(phrases, at - 2, at + 1, binary("-", left, word.expr));
    } else if (word.after(Word::to) && (before.is(Word::ratio) || phrases[at + 2].is(Word::ratio))) {
      const bool leads = before.is(Word::ratio);
      combine(phrases, leads ? at - 1 : at, leads ? at + 1 : at + 2, binary("/", left, word.expr));
    } else {
      return false;
    }
    return true;
  }
  const Phrase& right = phrases[at + 2];
  const std::string function = operator_between(word);
  if (right.is(Kind::number) && !right.span.percent && !function.empty() && !word.is(Word::per)) {
    combine(phrases, at, at + 2, binary(function, left, Expr::number(right.span.number)));
    return true;
  }
  if (!right.is(Kind::measure)) return false;
  if (!function.empty()) {
    combine(phrases, at, at + (function == "/" && phrases[at + 3].is(Word::ratio) ? 3 : 2),
            binary(function, left, right.expr));
  } else if (word.is(Word::basis_points) && right.after(Word::of)) {
    combine(phrases, at, at + 2, binary("/", binary("*", Expr::number("10000"), left), right.expr));
  } else if (word.is(Word::share) && right.after(Word::of) && right.expr != left) {
    combine(phrases, at, at + 2, percentage(left, right.expr));
  } else {
    return false;
  }
  return true;
}

}  // namespace

void join_measures(Phrases& phrases, Context& context) {
  split_operators(phrases);
  join_directions(phrases, context);
  choose_variants_by_period(phrases, context);
  join_variants(phrases);
  use_own_parts(phrases, context);
  drop_carriers(phrases, context);
  join_units(phrases, context);
  join_absolutes(phrases);
}

// "high - close > 400": what is compared is the whole.
void join_compared_arithmetic(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const std::size_t right = phrases[at + 1].is(Kind::measure) ? at + 1 : at + 2;
    const bool compared = phrases[right + 1].is_any(
        {Word::more, Word::less, Word::at_least, Word::at_most, Word::equal, Word::between});
    if (phrases[at].is(Kind::measure) && phrases[right].is(Kind::measure) && compared &&
        !phrases[at + 1].is(Word::less))
      join_operation(phrases, at);
  }
}

void join_arithmetic(Phrases& phrases, Context& context) {
  move_totals(phrases);
  int operations = 0;
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].is(Kind::measure) || !join_operation(phrases, at)) continue;
    // "The average bonus as a share of salary" is not an average over a total.
    const Expr& whole =
        phrases[phrases.find_if([](const Phrase& phrase) {
          return phrase.is(Kind::measure) && phrase.span.words.empty() && phrase.field == nullptr;
        })].expr;
    const auto is_average = [](const Expr& part) { return part.is_call("avg") || part.is_call("median"); };
    const bool mixes = whole.args.size() == 2 && !whole.args[1].is_constant() &&
                       whole.args[0].any(is_average) != whole.args[1].any(is_average);
    if (++operations > 1 || mixes) context.unsure();
  }
}

}  // namespace fundqa::grammar
