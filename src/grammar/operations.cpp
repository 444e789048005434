// Shares, comparisons of two things, and growth.
#include "grammar/ranking.h"

namespace fundqa::grammar {
namespace {

using Operation = Request::Operation;
using Places = std::vector<std::size_t>;

bool is_subject_name(const Phrase& phrase, const Context& context) {
  return phrase.is(Kind::name) && phrase.expr == Expr::name(context.dataset.subject);
}

Places filters_between(const Phrases& phrases, std::size_t first, std::size_t end) {
  Places places;
  for (std::size_t at = first; at < end; ++at) {
    if (phrases[at].is_filter() && !phrases[at].after(Word::after)) places.push_back(at);
  }
  return places;
}

// Whose it is limits the whole, unless nothing else could be the part.
Places without_subject(const Places& places, const Phrases& phrases, const Context& context) {
  Places others = places;
  std::erase_if(others, [&](std::size_t at) {
    return is_subject_name(phrases[at], context) || (context.is_series() && phrases[at].is(Kind::name));
  });
  return others.empty() && !context.is_series() ? places : others;
}

// "Alder's share of...", "...that are short", "chance of a green day": which filters mark the part.
Places part_of_share(const Phrases& phrases, std::size_t word, const Context& context) {
  const std::size_t key = phrases.find_if([](const Phrase& phrase) { return phrase.is(Kind::key); });
  const std::size_t verb = phrases.find_if(
      [](const Phrase& phrase) {
        return phrase.after_any({Word::be, Word::have});
      },
      word + 2);
  if (const Places said = without_subject(filters_between(phrases, verb, phrases.size()), phrases, context);
      !said.empty()) {
    return said;
  }
  // "Of the losing lots: what share are short?"; "which office has the highest share of women?"
  Places later = without_subject(filters_between(phrases, word, phrases.size()), phrases, context);
  const bool opens_clause = phrases[word].after(Word::comma) && phrases[word].after(Word::what);
  const bool of_kind =
      key < word && later == Places{word + 1} && phrases[word + 1].after(Word::of) &&
      !is_subject_name(phrases[word + 1], context) &&
      !phrases.any([](const Phrase& phrase) { return phrase.is(Kind::measure) && !is_count(phrase.expr); });
  if ((opens_clause && later.size() == 1) || of_kind) return later;
  const auto limits_whole = [&](std::size_t at) {
    const bool owns_all = is_subject_name(phrases[at], context) && !phrases[word + 1].after(Word::of);
    return at < word ? phrases[at].after(Word::preposition) && !phrases[word].attached()
                           ? true
                           : key < phrases.size() && owns_all
                     : key < phrases.size() && phrases[at].is(Kind::name) &&
                           (at > key || is_subject_name(phrases[at], context));
  };
  Places before = filters_between(phrases, 0, word);
  std::erase_if(before, limits_whole);
  // The share of a fund's top positions is of that fund.
  const bool of_top_rows = phrases.has(Word::top) ||
                           (phrases.any(is_superlative) && phrases.has(Kind::rows) && key == phrases.size());
  const auto names_owner = [&](std::size_t at) {
    return of_top_rows && is_subject_name(phrases[at], context);
  };
  std::erase_if(before, names_owner);
  if (!phrases.mentions(Word::whole)) before = without_subject(before, phrases, context);
  Places after = filters_between(phrases, word, phrases.size());
  std::erase_if(after, limits_whole);
  std::erase_if(after, names_owner);
  const bool only_owner = before.size() == 1 && is_subject_name(phrases[before[0]], context) &&
                          !phrases[word + 1].after(Word::of);
  if (!before.empty() && !(only_owner && (!after.empty() || phrases.has(Word::top)))) return before;

  after = without_subject(after, phrases, context);
  if (after.size() < 2 || (phrases[after[0]].expr == phrases[after.back()].expr)) return after;
  if (after.size() == 2 && phrases[after[1]].after(Word::preposition)) return {after[0]};
  if (after.size() == 2 && phrases[after[1]].is(Kind::test)) return {after[1]};
  context.unsure();
}

// The two names of "A beats B" and "A minus B".
std::optional<std::pair<std::size_t, std::size_t>> two_names(const Phrases& phrases) {
  for (std::size_t first = phrases.find(Kind::name); first < phrases.size();
       first = phrases.find(Kind::name, first + 1)) {
    const auto same_key = [&](const Phrase& other) {
      return other.is(Kind::name) && other.expr == phrases[first].expr;
    };
    const std::size_t second = phrases.find_if(same_key, first + 1);
    if (second < phrases.size() && !phrases.any(same_key, second + 1)) return std::pair(first, second);
  }
  return std::nullopt;
}

// "ZEN closed up while QUO closed down": each test is of the name before it.
void give_tests_to_names(Phrases& phrases) {
  auto names = two_names(phrases);
  // "both ZEN and QUO fell"
  if (names && names->second == names->first + 1 && phrases[names->first - 1].is(Word::both) &&
      phrases[names->second + 1].is(Kind::test) && !phrases.has(Kind::test, names->second + 2)) {
    phrases.insert(names->second, phrases[names->second + 1]);
    phrases.drop(names->first - 1);
    names = two_names(phrases);
  }
  if (!names || !phrases[names->first + 1].is(Kind::test) || !phrases[names->second + 1].is(Kind::test))
    return;
  for (const std::size_t at : {names->second, names->first}) {
    const Phrase name = phrases.take(at);
    Phrase& test = phrases[at];
    const Expr rows = Selection{name.expr, {name.choice}}.test();
    const auto of_name = [&, figures = test.figures](Expr& part) {
      if (contains(figures, part)) part = binary("filter", part, rows);
    };
    test.expr.rewrite(of_name);
    std::ranges::for_each(test.figures, of_name);
    test.lead = name.lead;
  }
}

// "funds bigger than Alder", "which funds beat Alder"
void take_rival(Phrases& phrases, const Context& context) {
  std::size_t word = phrases.find_if([](const Phrase& phrase) {
    return phrase.is_any({Word::comparative, Word::beat});
  });
  // "which funds beat Alder on MTD": the measure goes before its comparison.
  if (const std::size_t last = phrases.size() - 1; word + 1 < last && phrases[last].is(Kind::measure) &&
                                                   phrases[last - 1].is(Kind::name) && !two_names(phrases) &&
                                                   phrases.find(Kind::measure) == last) {
    phrases.insert(word++, phrases.take(last));
  }
  const std::size_t name = phrases.size() - 1;
  const Phrase contest = phrases[word];
  const Phrase rival = phrases[name];
  const auto is_same_kind = [&](const Phrase& phrase) {
    return phrase.is(Kind::key) ? phrase.expr == rival.expr
                                : phrase.expr == Expr::call("count_distinct", {rival.expr});
  };
  const bool linked = phrases[name - 1].is(Word::than) || (name == word + 1 && contest.is(Word::beat));
  if (word >= name || !rival.is(Kind::name) || !linked || phrases.find_if(is_same_kind) > word ||
      context.is_series())
    return;

  const std::size_t at = phrases[word + 1].is(Kind::measure) ? word + 1 : word - 1;
  Phrase measure = phrases[at];
  if (!measure.is(Kind::measure) || is_same_kind(measure)) {
    const bool judged = contest.is_any({Word::beat, Word::best, Word::worst});
    const Field* field =
        context.dataset.field(judged ? context.dataset.default_measure : context.dataset.size_measure);
    if (field == nullptr || contest.is_any({Word::most, Word::fewest})) context.unsure();
    measure = measure_phrase(*field, {});
  }
  if (measure.direction < 0 || (measure.field != nullptr && !rolls_up(*measure.field)) || name > word + 3)
    context.unsure();
  Phrase test;
  test.kind = Kind::test;
  test.figures = {measure.expr};
  test.expr = binary(contest.is_any({Word::less, Word::worst}) ? "<" : ">", measure.expr,
                     binary(rival_function, measure.expr, Selection{rival.expr, {rival.choice}}.test()));
  const bool is_measured_before = at < word && measure.span.end > 0;
  if (name == word + 3 && at != word + 1) context.unsure();
  phrases.merge(is_measured_before ? at : word, name, test);
}

// "products with less revenue in 2022 than in 2021": those that changed that way.
void take_period_contest(Phrases& phrases, const Context& context) {
  const std::size_t word = phrases.find(Word::comparative);
  const std::size_t than = phrases.find(Word::than, word);
  const Phrase& first = phrases[than - 1];
  const Phrase& second = phrases[than + 1];
  const std::size_t measure = phrases.find(Kind::measure);
  if (!first.span.period || !second.span.period || !second.is(Kind::period) ||
      phrases.find(Kind::key) > word || measure > than || phrases[measure].direction != 0 ||
      !phrases[word].is_any({Word::more, Word::less}) || context.is_series())
    return;
  const bool later_first =
      first.span.period->dates(context.now()).first > second.span.period->dates(context.now()).first;
  phrases[word].span.words = {Word::change,
                              phrases[word].is(Word::more) == later_first ? Word::up : Word::down};
  phrases.take(than);
}

// "A has more than B", "A beat B"
void take_contest(Phrases& phrases, Draft& draft, const Context& context) {
  const std::size_t word = phrases.find_if([](const Phrase& phrase) {
    return phrase.is_any({Word::comparative, Word::beat});
  });
  const auto names = two_names(phrases);
  if (!names || word == phrases.size() || !(phrases.has(Word::than) || phrases[word].is(Word::beat))) return;
  const Phrase contest = phrases[word];
  if (contest.is_any({Word::less, Word::worst}))
    std::swap(phrases[names->first].choice, phrases[names->second].choice);
  const bool by_how_much = phrases.mentions(Word::how_much) || phrases[word - 1].is(Word::count);
  draft.request.operation = by_how_much ? Operation::difference : Operation::exceeds;
  draft.basis = contest.is_any({Word::beat, Word::best, Word::worst}) ? Draft::Basis::performance
                : contest.is_any({Word::most, Word::fewest})          ? Draft::Basis::count
                                                                      : Draft::Basis::size;
  if (const std::size_t measure = phrases.find(Kind::measure); phrases[measure].direction < 0)
    context.unsure();
  // "Bought more than they sold": more often, or more in amount?
  const Phrase& side = phrases[names->first];
  if (side.names_kind && !side.span.plural && names->first < word && !phrases.has(Kind::measure) &&
      !phrases.has(Kind::rows))
    context.unsure();
  phrases.drop(word);
  phrases.consume(Word::than);
  phrases.consume(Word::count);
}

}  // namespace

void take_share(Phrases& phrases, Draft& draft, const Context& context) {
  if (phrases.has(Word::growth) || phrases.has(Word::change)) return;
  const std::size_t word = phrases.find(Word::share);
  if (word == phrases.size()) return;
  // "cost by product as a % of revenue"
  Phrase& part_figure = phrases[phrases.find(Kind::measure)];
  if (const Phrase whole = phrases[word + 1]; phrases.find(Kind::measure) < word && whole.is(Kind::measure) &&
                                              whole.after(Word::of) && whole.expr != part_figure.expr) {
    if (part_figure.field == nullptr || whole.field == nullptr || word + 2 != phrases.size())
      context.unsure();
    part_figure.expr = percentage(part_figure.expr, whole.expr);
    part_figure.field = nullptr;
    phrases.take(word + 1);
    phrases.take(word);
    return;
  }
  draft.request.operation = Operation::share;
  for (std::size_t at = phrases.size(); at-- > word;) {
    // "of the fund" only says that the whole is the one in question.
    if (phrases[at].is(Kind::key) && phrases[at].field != nullptr &&
        phrases[at].field->name == context.dataset.subject && phrases[at].after(Word::of) &&
        !phrases[at].span.plural) {
      phrases.drop(at);
    }
  }
  const std::size_t noun = noun_after(phrases, word);
  const bool of_things =
      noun < phrases.size() && phrases[word + 1].after(Word::of) && !phrases[noun - 1].is(Word::each);
  const Phrase& beyond = phrases[noun + 1];
  if (of_things && beyond.is(Kind::measure) && !beyond.attached() && !beyond.after(Word::by))
    context.unsure();  // "of flights with stops"
  if (of_things && !phrases.has(Kind::measure) &&
      (phrases[noun].span.plural || context.is_series() || context.dataset.size_measure.empty())) {
    phrases[noun] = count_of(phrases[noun], context);
  } else if (const std::size_t rows = phrases.find(Kind::rows);
             rows < word && phrases[rows].span.plural && phrases[word].after(Word::comma) &&
             !phrases.has(Kind::measure) && !context.is_series()) {
    phrases[rows] = count_of(phrases[rows], context);  // "of the delivered shipments, what percent were late"
  } else if (const Phrase& whole = phrases[word + 1];
             whole.names_kind && whole.span.plural && whole.after(Word::of) &&
             phrases[word + 2].after(Word::be) && !phrases.has(Kind::measure) && !context.dataset.snapshots &&
             !context.is_series()) {
    phrases.insert(word + 2, count_of({}, context));  // "what percent of sells were profitable"
  } else if (context.is_series()) {
    for (std::size_t at = phrases.size(); at-- > word;) {
      const bool names_days =
          phrases[at].is_grain() && phrases[at].expr.text == "day" && phrases[at - 1].is(Kind::test);
      if (names_days || (at == noun && phrases[at].is_grain())) phrases.drop(at);
    }
    phrases.insert(word + 1, count_of({}, context));
  }
  Places part = part_of_share(phrases, word, context);
  const std::size_t period = phrases.find(Kind::period, word);
  if (part.empty() && phrases[period].after_any({Word::be, Word::preposition}) && !phrases.has(Kind::key) &&
      !phrases.has(Word::top) && phrases[period].span.period && phrases[period].field == nullptr) {
    Phrase& test = phrases[period];
    test.kind = Kind::test;
    test.on_rows = true;
    test.expr =
        binary("during", Expr::name(context.dataset.time), Expr::string(test.span.period.value().text()));
    part = {period};
  }
  for (const std::size_t at : part) phrases[at].part = true;
  // "...comes from the 10 biggest campaigns" is as "from the top 10".
  const std::size_t limit = phrases.find_if(is_limit, word);
  const bool of_leaders = is_superlative(phrases[limit + 1]) && phrases[limit].after(Word::definite) &&
                          phrases.find(Kind::key) > word;
  const std::size_t top = of_leaders ? limit : phrases.find(Word::top);
  draft.request.combined = top < phrases.size() && (top > word || !phrases.any(&Phrase::is_noun));
  phrases.drop(word);
  phrases.consume(Word::share);
  phrases.consume(Word::percent);
}

void take_comparison(Phrases& phrases, Draft& draft, const Context& context) {
  if (context.is_series()) give_tests_to_names(phrases);
  take_contest(phrases, draft, context);
  take_period_contest(phrases, context);
  take_rival(phrases, context);
  Request& request = draft.request;
  const auto between_names = [&](Word word) {
    const std::size_t at = phrases.find(word);
    const bool found = at < phrases.size() && at > 0 &&
                       (phrases[at - 1].is(Kind::name) || phrases[at - 1].is(Kind::measure)) &&
                       phrases[at + 1].is(Kind::name) && two_names(phrases);
    if (found) phrases.drop(at);
    return found;
  };
  if (between_names(Word::plus)) request.combined = true;
  if (between_names(Word::minus)) request.operation = Operation::difference;
  if (between_names(Word::divided) || phrases.has(Word::ratio)) request.operation = Operation::ratio;
  phrases.consume(Word::ratio);
  if (phrases.consume(Word::difference)) request.operation = Operation::difference;
  draft.compares = phrases.consume(Word::compare);
  if (const std::size_t at = phrases.find(Word::versus); at < phrases.size()) {
    const auto is_side = [](const Phrase& phrase) {
      return phrase.is(Kind::name) || phrase.is(Kind::period);
    };
    const bool of_measures = phrases[at - 1].is(Kind::measure) && phrases[at + 1].is(Kind::measure);
    if (!of_measures && !is_side(phrases[at + 1]) && !phrases[at + 1].is(Kind::other_rows)) context.unsure();
    draft.compares = !of_measures;
    draft.adds = draft.adds || phrases.find_if(is_side) > at;
    phrases[at + 1].lead.push_back(Word::comma);
    phrases.consume(Word::versus);
  }
  if (const std::size_t count = phrases.find(Kind::measure);
      phrases.find(Kind::measure, count + 1) < phrases.size() && !two_names(phrases) &&
      !phrases.has(Kind::period)) {
    draft.compares = false;
  }
  if (draft.compares || request.operation != Operation::none || phrases.has(Word::common))
    phrases.consume(Word::between);
}

void take_growth(Phrases& phrases, Draft& draft, const Context& context) {
  const auto changes = [](const Phrase& phrase) {
    return phrase.is_any({Word::growth, Word::change}) ||
           (phrase.is_grain() && phrase.span.is(Word::on_previous));
  };
  const std::size_t word = phrases.find_if(changes);
  if (word == phrases.size()) return;
  Request& request = draft.request;
  if (phrases.has(Kind::test) || request.operation != Operation::none) context.unsure();
  const bool relative = phrases.consume(Word::percent);
  const bool absolute = phrases.consume(Word::absolute);
  bool names_change = false;
  for (std::size_t at = phrases.size(); at-- > 0;) {
    Phrase& phrase = phrases[at];
    if (!changes(phrase)) continue;
    names_change = names_change || phrase.span.is(Word::change);
    draft.year_on_year = draft.year_on_year || phrase.span.is(Word::year_on_year);
    if (phrase.span.is(Word::up) || phrase.span.is(Word::down))
      request.direction = phrase.span.is(Word::up) ? 1 : -1;
    if (!phrase.is_grain()) {
      phrases.drop(at);
    } else if (const Phrase& period = phrases[phrases.find(Kind::period)];
               period.span.period && period.span.period->is_single() &&
               grain_name(period.span.period->from.value().grain) == phrase.expr.text) {
      phrases.drop(at);
    } else {
      phrase.lead.push_back(Word::by);
    }
  }
  request.operation = absolute                    ? Operation::difference
                      : relative || !names_change ? Operation::growth
                                                  : Operation::change;
}

}  // namespace fundqa::grammar
