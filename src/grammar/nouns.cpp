// What each noun is for: the thing asked for, a split, or mere scope.
#include "grammar/assembly.h"

namespace fundqa::grammar {
namespace {

bool is_split_key(const Phrase& phrase) { return phrase.is(Kind::key) && phrase.after(Word::by); }

// Marks the noun or name that "each" or "per" stands before, and takes the word out.
void take_each(Assembly& assembly, std::size_t at) {
  Phrases& phrases = assembly.phrases;
  const Phrase word = phrases.take(at);
  std::size_t target = noun_after(phrases, at - 1);
  if (target == phrases.size() && phrases[at].is(Kind::name)) target = at;
  if (at == phrases.size() && word.is(Word::each)) {
    // "Alder and Juniper, one each"; "funds, and how many each"
    const auto is_second_name = [](const Phrase& phrase) { return phrase.is(Kind::name) && phrase.listed(); };
    target = phrases.find_if(is_second_name);
    if (target == phrases.size() && !phrases.has(Kind::key))
      assembly.draft.point(Draft::Pointer::them, word.span);
  } else if (target == phrases.size()) {
    assembly.context.unread(word.span.text);
  }
  phrases[target].lead.push_back(word.is(Word::per) ? Word::per : Word::each);
  phrases[target].lead.push_back(Word::by);
}

// Whether the rows are to be listed, and not added up for the key at `assembly.asked`.
bool lists_rows(const Assembly& assembly, std::size_t rows) {
  const Phrases& phrases = assembly.phrases;
  const Phrase& noun = phrases[rows];
  const Phrase& key = phrases[assembly.asked];
  const std::size_t figure = phrases.find(Kind::measure);
  const bool qualifies_key =
      phrases[rows + 1].is(Kind::key) && phrases[rows + 1].attached();  // "trade types"
  const bool comes_first = rows < figure && rows < assembly.asked && !qualifies_key;
  if (assembly.request.ranking.on) return key.is(Kind::none) || (comes_first && !key.after(Word::which));
  if (noun.after(Word::by) && !noun.after(Word::per)) {
    // "Reviews for each category" adds up another dataset's figure, which no list of these rows does.
    if (!phrases[figure].expr.qualifier.empty()) assembly.context.unsure();
    return true;
  }

  const bool adds_up =
      assembly.draft.totals || phrases.any([](const Phrase& phrase) { return is_aggregate(phrase.expr); });
  const bool qualifies_figure = figure < phrases.size() && phrases[figure].attached();  // "trade fees"
  return comes_first && !adds_up && !qualifies_figure && (noun.span.plural || key.is(Kind::none)) &&
         !phrases.any(is_split_key) && !key.after_any({Word::which, Word::what});
}

// "the fund", "that product", "for the year": a particular one, which the question may not name.
bool points_at_one(const Phrases& phrases, std::size_t at) {
  const Phrase& key = phrases[at];
  if (key.span.plural || key.after_any({Word::which, Word::what})) return false;
  const bool governed = key.after_any({Word::preposition, Word::have});
  if (key.after(Word::that)) return governed || at == 0 || key.is_grain();
  return governed && (key.after(Word::definite) || key.is_grain());
}

// "the average gain on up days": figures of a series are of days anyway.
bool only_names_unit(const Phrases& phrases, std::size_t at) {
  const Phrase& before = phrases[at - 1];
  const bool has_statistic =
      phrases.find_if([](const Phrase& phrase) { return is_statistic(phrase.expr); }) < at;
  return has_statistic && phrases[at].attached() && (before.is(Kind::test) || before.is(Kind::measure));
}

// "how many times did it fall 2% in a day"
bool is_span_of_test(const Phrases& phrases, std::size_t at) {
  return phrases[at].after(Word::article) && !phrases[at].after(Word::definite) &&
         phrases[at - 1].is(Kind::test) &&
         phrases.any([](const Phrase& phrase) { return is_count(phrase.expr); });
}

// "Which day had the high" wants one day, and the figure says which. "Which fund's P&L" says nothing.
void pick_by_extreme(Assembly& assembly) {
  const Phrase& figure = assembly.phrases[assembly.phrases.find(Kind::measure)];
  const Rollup rollup =
      figure.field != nullptr && !is_aggregate(figure.expr) ? figure.field->rollup : Rollup::none;
  if (rollup != Rollup::max && rollup != Rollup::min) assembly.context.unsure();
  assembly.request.ranking = {.on = true, .descending = rollup == Rollup::max, .limit = 1, .by = {}};
}

void set_limit_by_number(Assembly& assembly, const Phrase& noun) {
  Ranking& ranking = assembly.request.ranking;
  if (!ranking.on || assembly.draft.states_limit) return;
  if (noun.span.plural && !assembly.draft.wants_one) ranking.limit = 0;
  if (!noun.span.plural && !noun.implicit && noun.is(Kind::key)) ranking.limit = 1;
}

// "total spend on campaigns with a negative ROI"
void add_up_groups(Assembly& assembly, const Phrase& key) {
  Request& request = assembly.request;
  request.unit = {key.key()};
  for (Expr& figure : request.figures) {
    const Field* field = assembly.context.field_of(figure);
    if (field == nullptr || field->rollup != Rollup::sum) assembly.context.unsure();
    figure = Expr::call("sum", {figure});
  }
}

void place_asked_key(Assembly& assembly, std::size_t at, bool picked) {
  const Phrases& phrases = assembly.phrases;
  Request& request = assembly.request;
  const Phrase& key = phrases[at];
  const std::size_t figure = phrases.find(Kind::measure);
  const bool questioned = key.after_any({Word::which, Word::what, Word::list});
  if (at == assembly.asked && !picked && figure < phrases.size() &&
      request.operation == Request::Operation::none) {
    // "P&L fund" could be anything; "total P&L of funds" is one figure.
    if (!questioned && at > figure && !key.listed() && !key.after(Word::preposition))
      assembly.context.unsure();
    // "total media cost": for each medium, or in all?
    if (!questioned && assembly.draft.totals && at + 1 == figure && !key.span.plural &&
        phrases[figure].attached() && !key.is_grain())
      assembly.context.unsure();
    const bool is_id = key.field != nullptr && key.field->role == Role::identifier;
    const bool adds_up = assembly.draft.totals || request.combined || is_id ||
                         (is_count(phrases[figure].expr) && key.after(Word::definite));
    if (!questioned && !key.span.plural && key.after(Word::preposition) && at > figure)
      assembly.context.unsure();  // "holdings in a fund"
    if (!questioned && adds_up && key.span.plural && key.after(Word::preposition)) return;
    if (questioned && key.is_grain() && !key.span.plural && !key.after(Word::list)) pick_by_extreme(assembly);
  }
  // "What share of visits were patients over 65?" and "...of orders used a coupon?" want no figure for each.
  if (request.operation == Request::Operation::share && !questioned && at > figure) {
    const bool leads_part =
        !request.ranking.on && key.after_any({Word::be, Word::preposition}) && phrases.any(&Phrase::part, at);
    if (leads_part || (key.after(Word::article) && !key.after(Word::definite))) assembly.context.unsure();
  }
  const bool wants_one_total =
      (assembly.draft.totals || assembly.draft.asks_amount) && !questioned && !request.ranking.on;
  if (at == assembly.asked && picked && wants_one_total && figure < at && key.span.plural &&
      key.after(Word::preposition))
    return add_up_groups(assembly, key);
  add_once(request.asked, key.key());
  if (at != assembly.asked) return;
  set_limit_by_number(assembly, key);
  assembly.draft.asks_for_all = key.after(Word::all);
  assembly.draft.asks_for_the_one = key.after(Word::definite) && !key.span.plural;
}

}  // namespace

void mark_splits(Assembly& assembly) {
  Phrases& phrases = assembly.phrases;
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    while (phrases[at].is_any({Word::each, Word::per})) take_each(assembly, at);
    Phrase& phrase = phrases[at];
    const bool continues_list = phrase.is(Kind::key) && phrase.listed() && is_split_key(phrases[at - 1]) &&
                                !phrase.after_any({Word::which, Word::what, Word::definite, Word::all});
    if (phrase.is_adverb() || continues_list) phrase.lead.push_back(Word::by);
  }
}

// The ranked noun, else the first key that is no split, else the rows.
void choose_asked(Assembly& assembly) {
  const Phrases& phrases = assembly.phrases;
  assembly.asked = phrases.find_if([](const Phrase& phrase) { return phrase.is_noun() && phrase.asked; });
  if (assembly.asked < phrases.size()) return;
  assembly.asked = phrases.find_if([](const Phrase& phrase) {
    const bool is_scope = phrase.after(Word::all) && phrase.after(Word::preposition);
    return phrase.is(Kind::key) && !phrase.after(Word::by) && !is_scope;
  });
  const std::size_t rows = phrases.find(Kind::rows);
  if (rows < phrases.size() && !assembly.draft.compares && lists_rows(assembly, rows)) assembly.asked = rows;
}

void place_rows(Assembly& assembly, std::size_t at) {
  const Phrase& rows = assembly.phrases[at];
  Request& request = assembly.request;
  assembly.draft.names_rows = true;
  if (rows.after(Word::per)) {
    if (request.figures.empty()) assembly.context.unsure();
    Expr& figure = request.figures.back();
    if (!is_statistic(figure)) figure = Expr::call("avg", {figure});
  }
  if (at != assembly.asked) return;
  // "Products in stock" and "trades with fees" may pick rows as well as name a column.
  const Phrase& next = assembly.phrases[at + 1];
  const bool bare_figure = next.is(Kind::measure) && next.after(Word::preposition) &&
                           !next.after(Word::them) && !assembly.phrases[at + 2].listed();
  if (bare_figure && !request.ranking.on) assembly.context.unsure();
  // "Which ETFs have I traded?" asks for the ETFs, and not for the trades.
  if (const Phrase& kind = assembly.phrases[at - 1]; kind.is(Kind::name) && kind.span.plural &&
                                                     kind.after(Word::which) && rows.after(Word::have) &&
                                                     !assembly.context.dataset.snapshots)
    assembly.context.unsure();
  request.rows = true;
  request.single_rows = request.single_rows || rows.span.is(Word::rows);
  set_limit_by_number(assembly, rows);
}

void place_key(Assembly& assembly, std::size_t at) {
  const Phrases& phrases = assembly.phrases;
  Request& request = assembly.request;
  const Phrase& key = phrases[at];
  const bool picked = key.asked || request.ranking.on || phrases.has(Kind::test, at);
  const bool is_day = key.is_grain() && key.expr.text == "day";
  if (key.after(Word::whole) && !key.span.plural && !phrases.has(Kind::period) && !phrases.has(Kind::measure))
    assembly.context.unsure();  // "the whole year"
  if (key.after(Word::by)) {
    // "Securities held by all funds" are not those of each.
    if (!phrases.has(Kind::measure) &&
        (key.after(Word::all) ||
         (key.after(Word::each) && phrases[at - 1].is(Kind::rows) && assembly.asks_for(Kind::key))))
      assembly.context.unsure();
    // "Revenue per order by channel" is an average, and no list of orders.
    if (key.after(Word::per) && key.field != nullptr && key.field->role == Role::identifier &&
        !request.ranking.on && phrases.any(is_split_key, at + 1))
      assembly.context.unsure();
    add_once(request.splits, key.key());
    assembly.draft.ranks_within = assembly.draft.ranks_within || key.after_any({Word::each, Word::per});
  } else if (is_day && assembly.context.is_series() &&
             (only_names_unit(phrases, at) || is_span_of_test(phrases, at))) {
    return;
  } else if (key.after(Word::all) && (!picked || (at != assembly.asked && key.after(Word::preposition))) &&
             !assembly.draft.compares && (at != assembly.asked || phrases.has(Kind::measure))) {
    request.combined = true;
    assembly.draft.lifts.push_back(key.expr);
  } else if (points_at_one(phrases, at) && !picked) {
    const auto names_it = [&](const Phrase& other) {
      return key.is_grain() ? other.is(Kind::period) : other.is(Kind::name) && other.expr == key.expr;
    };
    if (!phrases.any(names_it)) assembly.draft.vague = key;
  } else if (at == assembly.asked || assembly.asks_for(Kind::rows) ||
             (key.listed() && !request.asked.empty())) {
    place_asked_key(assembly, at, picked);
  } else if (is_day && assembly.context.is_series() && at + 1 == phrases.size() &&
             !key.after(Word::preposition)) {
    return;  // "the month with the most green days"
  } else if (!contains(request.asked, key.key())) {
    assembly.context.unread(key.span.text);
  }
}

}  // namespace fundqa::grammar
