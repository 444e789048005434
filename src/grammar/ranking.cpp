// Superlatives, limits and orders.
#include "grammar/ranking.h"

namespace fundqa::grammar {
namespace {

bool is_descending(const Phrase& word) {
  return word.is_any({Word::highest, Word::best, Word::biggest, Word::most, Word::top, Word::latest});
}

// Whether something in the question could be ranked: a noun that is neither a split nor mere scope.
bool has_rankable(const Phrases& phrases, std::size_t word) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& phrase = phrases[at];
    const bool split = phrases.is_split(at);
    const bool scope =
        at > word && phrase.after(Word::preposition) && !phrase.after(Word::which) &&
        !(phrase.is(Kind::key) && phrase.after(Word::article) && !phrase.after(Word::definite));
    if ((phrase.is_noun() && !split && !scope) || phrase.is_any({Word::who, Word::when}) || is_limit(phrase))
      return true;
  }
  return phrases.mentions(Word::which) || phrases.mentions(Word::alternative) || phrases.has(Word::versus) ||
         phrases.has(Word::growth) || phrases.has(Word::change);
}

// In "the largest deposit" the name is the noun.
void supply_rows(Phrases& phrases) {
  const std::size_t word = phrases.find_if([](const Phrase& phrase) {
    return is_superlative(phrase) || phrase.is_any({Word::earliest, Word::latest});
  });
  std::size_t name = word + (is_limit(phrases[word + 1]) ? 2 : 1);
  if (phrases[word].is_any({Word::most, Word::fewest})) return;
  while (phrases[name].is(Kind::name) && phrases[name + 1].is(Kind::name) && phrases[name + 1].attached())
    ++name;
  const bool has_noun = phrases.any([&](const Phrase& phrase) {
    return phrase.is(Kind::rows) || phrase.is(Word::who) ||
           (phrase.is(Kind::key) && phrase.after_any({Word::which, Word::what}) &&
            !phrase.after(Word::definite));
  });
  const Phrase& next = phrases[name + 1];
  const bool qualifies_next = next.attached() && (next.is_noun() || next.is(Kind::measure));
  if (has_noun || !phrases[name].names_kind || !phrases[name].attached() || qualifies_next) return;
  Phrase rows;
  rows.kind = Kind::rows;
  rows.span.plural = phrases[name].span.plural;
  phrases.insert(name + 1, rows);
}

// With nothing to rank, "the highest price" is a figure.
void join_extremes(Phrases& phrases, const Context& context) {
  for (std::size_t at = phrases.size(); at-- > 0;) {
    const Phrase word = phrases[at];
    if (!word.is_any({Word::highest, Word::lowest, Word::biggest, Word::smallest}) ||
        word.is(Word::comparative))
      continue;
    const std::size_t operand = phrases.find(Kind::measure, at);
    Phrase& measure = phrases[operand];
    const bool names_instances = measure.direction != 0 && measure.field != nullptr;  // "the biggest drop"
    if (operand == phrases.size() || has_rankable(phrases, at) || names_instances || is_count(measure.expr))
      continue;
    if (phrases.any(&Phrase::is_adverb)) continue;
    const bool shares_operand =
        phrases[at + 1].is(Kind::measure) && phrases[at + 1].listed() && is_statistic(measure.expr);
    if (is_statistic(measure.expr) && !shares_operand) context.unsure();
    Phrase extreme = measure;
    const bool highest = is_descending(word) == (measure.direction >= 0);
    extreme.expr =
        Expr::call(highest ? "max" : "min", {shares_operand ? measure.expr.args[0] : measure.expr});
    extreme.direction = 0;
    extreme.lead = word.lead;
    if (shares_operand) {
      phrases[at] = extreme;  // "lowest and highest price"
    } else {
      phrases[operand] = extreme;
      phrases.drop(at);
    }
  }
}

// "the latest date", "when did it start"; else the earliest or latest of what is asked for.
void take_recency(Phrases& phrases, Draft& draft, const Context& context) {
  const std::size_t at = phrases.find_if([](const Phrase& phrase) {
    return phrase.is_any({Word::earliest, Word::latest});
  });
  if (at == phrases.size()) return;
  const bool latest = phrases[at].is(Word::latest);
  const Phrase& next = phrases[at + 1];
  const std::size_t date = phrases.find_if(&Phrase::is_date);
  if (date == phrases.size() && context.dataset.time.empty()) context.unread(phrases[at].span.text);
  const Expr time = date < phrases.size() ? phrases[date].expr : Expr::name(context.dataset.time);
  const bool searches = context.is_series() && phrases.has(Kind::test);
  const bool has_date = date < phrases.size();
  const bool names_date =
      (has_date && at + 1 == date) || (next.is_grain() && next.expr.text == "day" && !next.span.plural);

  if (!searches && (names_date || phrases.has(Word::when)) && !phrases.has(Kind::measure)) {
    Phrase extreme;
    extreme.kind = Kind::measure;
    extreme.expr = Expr::call(latest ? "max" : "min", {time});
    phrases.merge(at, names_date ? at + 1 : at, extreme);
    phrases.consume(Word::when);
    if (!names_date && has_date) {
      phrases.drop(
          phrases.find_if([&](const Phrase& phrase) { return phrase.is(Kind::key) && phrase.expr == time; }));
    }
    return;
  }
  if (latest && next.is(Kind::measure) &&
      (context.is_series() || context.dataset.snapshots || (next.field != nullptr && next.field->balance))) {
    phrases[at] = word_phrase(Word::now);
    return;
  }
  std::size_t noun = noun_after(phrases, is_limit(next) ? at + 1 : at);
  if (noun == phrases.size() && has_date && !context.is_series()) {
    // "Which loan was originated first?", "Who was hired first?"
    noun = phrases.find_if([&](const Phrase& phrase) {
      return phrase.is(Kind::rows) || (phrase.is(Word::who) && !context.dataset.item.empty());
    });
    if (noun < phrases.size()) phrases[noun].kind = Kind::rows;
  }
  const bool ranks_rows =
      phrases[noun].is(Kind::rows) && (!context.dataset.snapshots || date < phrases.size());
  const bool ranks_days = context.is_series() && (searches || phrases[noun].is_grain() ||
                                                  (is_limit(next) && phrases[at + 2].is(Kind::measure)));
  if (draft.request.ranking.on || !(ranks_rows || ranks_days)) context.unread(phrases[at].span.text);
  const Expr order = ranks_rows                 ? time
                     : phrases[noun].is_grain() ? phrases[noun].expr
                                                : context.time_key("day").expr;
  draft.request.ranking = {.on = true, .descending = latest, .limit = 1, .by = {order}};
  draft.request.single_rows = true;
  draft.states_direction = true;
  phrases[at].span.words = {Word::rank};
  phrases[noun].asked = true;
  // "the date of my latest withdrawal": the row shows it.
  if (ranks_rows && phrases[0].is_grain() && phrases[0].expr.text == "day") phrases.drop(0);
  if (!ranks_rows && noun == phrases.size()) draft.request.asked = {context.time_key("day")};
}

// The measure that a ranking goes by.
std::size_t ranked_measure(const Phrases& phrases, std::size_t word) {
  const auto is_measure = [](const Phrase& phrase) { return phrase.is(Kind::measure); };
  const std::size_t by =
      phrases.find_if([&](const Phrase& phrase) { return is_measure(phrase) && phrase.after(Word::by); });
  const std::size_t next = phrases.find_if(is_measure, word);
  if (by < phrases.size() || next < phrases.size()) return by < phrases.size() ? by : next;
  // "the campaign that we spent the most on"
  while (word > 0 && !is_measure(phrases[word - 1])) --word;
  return word > 0 ? word - 1 : phrases.size();
}

void take_limit(Phrases& phrases, std::size_t word, Draft& draft) {
  Ranking& ranking = draft.request.ranking;
  for (std::size_t at = phrases.size(); at-- > 0;) {
    if (!is_limit(phrases[at]) || draft.states_limit) continue;
    const bool beside_word = at + 1 == word || at == word + 1 || is_superlative(phrases[at + 1]) ||
                             is_superlative(phrases[at - 1]);
    if (!beside_word && noun_after(phrases, at) == phrases.size()) continue;
    const std::size_t number = std::stoul(phrases[at].span.number);
    ranking.limit = phrases[at].span.ordinal ? 1 : number;
    ranking.offset = phrases[at].span.ordinal ? number - 1 : 0;
    draft.states_limit = true;
    phrases[at].kind = Kind::word;
    phrases[at].span.words = {Word::rank};
  }
}

// The noun that a superlative stands before: "the 5 biggest open positions", "the highest priced bond".
void mark_ranked_noun(Phrases& phrases, std::size_t word) {
  for (std::size_t at = word + 1; at < phrases.size() && phrases[at].attached(); ++at) {
    if (!phrases[at].is_noun() || phrases[at - 1].is_any({Word::each, Word::per})) continue;
    if (phrases[at].is(Kind::rows) && phrases[at + 1].is(Kind::key) && phrases[at + 1].attached())
      continue;  // "most traded security"
    const bool yields = phrases.find_if([](const Phrase& phrase) {
      return phrase.is(Kind::key) && phrase.after(Word::which);
    }) < word;
    phrases[at].asked = phrases[at].is(Kind::rows) ? !(yields && phrases[at - 1].is(Kind::measure)) : !yields;
    return;
  }
}

}  // namespace

bool is_superlative(const Phrase& phrase) {
  return phrase.is_any({Word::highest, Word::lowest, Word::best, Word::worst, Word::biggest, Word::smallest,
                        Word::most, Word::fewest, Word::top, Word::bottom});
}

Draft::Basis basis_of(const Phrase& superlative) {
  if (superlative.is_any({Word::most, Word::fewest})) return Draft::Basis::count;
  return superlative.is_any({Word::best, Word::worst}) ? Draft::Basis::performance : Draft::Basis::size;
}

bool is_limit(const Phrase& phrase) {
  return phrase.is(Kind::number) && !phrase.span.percent && is_digits(phrase.span.number) &&
         phrase.span.number.size() < 7 && phrase.span.number != "0";
}

void orient(Ranking& ranking, const Phrase& superlative, const Phrase& measure, const Context& context) {
  const bool judges = superlative.is_any({Word::best, Word::worst});
  ranking.descending = is_descending(superlative) == (judges || measure.direction >= 0);
  ranking.by_size = !judges && measure.direction == 0 && !superlative.is_any({Word::highest, Word::lowest});
  // Nobody knows whether the best cost is the highest.
  if (judges && measure.field != nullptr && !measure.field->least_words.empty()) context.unsure();
}

void take_ranking(Phrases& phrases, Draft& draft, const Context& context) {
  supply_rows(phrases);
  join_extremes(phrases, context);
  take_recency(phrases, draft, context);
  Ranking& ranking = draft.request.ranking;

  // In "top 10 biggest drops" the other superlative gives the direction.
  std::size_t word =
      phrases.find_if([](const Phrase& phrase) { return is_superlative(phrase) && !phrase.is(Word::top); });
  if (word == phrases.size()) word = phrases.find(Word::top);
  const bool superlative = word < phrases.size();
  if (!superlative)
    word = phrases.find_if([](const Phrase& phrase) {
      return phrase.is_any({Word::rank, Word::ascending, Word::descending});
    });
  if (word == phrases.size()) return;
  if (superlative && ranking.on) context.unsure();
  // "the biggest hourly range" is one bar's, and not that of an hour of the day.
  if (context.is_series() &&
      phrases.any([](const Phrase& phrase) { return phrase.is_adverb() && phrase.expr.text == "hour"; }) &&
      !phrases.any([](const Phrase& phrase) { return is_statistic(phrase.expr); })) {
    Phrase& hourly = phrases[phrases.find_if(&Phrase::is_adverb)];
    hourly.kind = Kind::rows;
    hourly.expr = {};
  }

  const Phrase head = phrases[word];
  const std::size_t measure = ranked_measure(phrases, word);
  // "When is the low most often made?" ranks by a count that nothing names.
  if (head.is(Word::adverb) && measure < phrases.size() && !is_count(phrases[measure].expr)) context.unsure();
  // "the most in dividends", "deposited the most money"; else is it money spent, or earned?
  const bool of_amount = measure == phrases.size() && phrases.any(&Phrase::names_kind) &&
                         (head.is(Word::how_much) ||
                          (phrases[word + 1].names_kind && phrases[word + 1].after(Word::preposition)));
  if (head.is(Word::how_much) && measure == phrases.size() && !of_amount) context.unsure();
  // Nobody knows whether the worst rate of something is its highest.
  if (head.is_any({Word::best, Word::worst}) && draft.request.operation == Request::Operation::share &&
      !draft.request.combined && !context.is_series())
    context.unsure();
  if (superlative) {
    orient(ranking, head, phrases[measure], context);
    draft.basis = of_amount ? Draft::Basis::size : basis_of(head);
    draft.states_direction = true;
    const bool names_several = measure > word && phrases[measure].span.plural &&
                               !is_count(phrases[measure].expr);  // "the biggest losses"
    draft.ranks_pair = head.is(Word::comparative);
    draft.ranks_unnamed = measure == phrases.size() && head.is_any({Word::highest, Word::lowest});
    ranking.limit = phrases.has(Word::rank) || names_several ? 0 : 1;
    // "the shortest, in ascending order" are all of them.
    draft.states_limit = !phrases.has(Kind::number) && !head.is_any({Word::top, Word::bottom}) &&
                         phrases.has(Word::rank) &&
                         (phrases.has(Word::ascending) || phrases.has(Word::descending));
    if (head.is(Word::percent)) phrases.insert(phrases.size(), word_phrase(Word::percent));
  } else if (!ranking.on) {
    draft.basis = Draft::Basis::performance;
    draft.states_limit = !phrases.has(Kind::number);
    ranking.descending = phrases[measure].direction >= 0;
  }
  ranking.on = true;
  if (measure < phrases.size() && ranking.by.empty()) {
    if (phrases[measure].direction != 0 && phrases[measure].field != nullptr && !phrases[measure].span.plural)
      ranking.limit = 1;
    phrases[measure].asked = true;
  }
  take_limit(phrases, word, draft);
  mark_ranked_noun(phrases, word);
  if (phrases.consume(Word::ascending)) ranking.descending = false;
  if (phrases.consume(Word::descending)) ranking.descending = true;
  for (std::size_t at = phrases.size(); at-- > 0;) {
    const bool agrees = is_superlative(phrases[at]) &&
                        (phrases[at].is(Word::top) || is_descending(phrases[at]) == is_descending(head));
    if (is_superlative(phrases[at]) && phrases[at].listed() && at > word && !phrases[at].after(Word::comma))
      context.unsure();
    if (agrees || phrases[at].is(Word::rank)) phrases.drop(at);
  }
  if (head.is_any({Word::most, Word::fewest}) && phrases.has(Word::more)) context.unsure();
}

}  // namespace fundqa::grammar
