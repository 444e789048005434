#include "catalog/inference/naming.h"
#include "grammar/assembly.h"

namespace fundqa::grammar {
namespace {

void take_flags(Assembly& assembly) {
  Phrases& phrases = assembly.phrases;
  Draft& draft = assembly.draft;
  assembly.distinct = phrases.consume(Word::distinct);
  assembly.running = phrases.consume(Word::running);
  const bool both = phrases.consume(Word::both);
  assembly.every = phrases.consume(Word::common) || both;
  draft.trends = phrases.consume(Word::trend);
  draft.performs = phrases.has(Word::perform);
  if (phrases.consume(Word::combined)) assembly.request.combined = true;

  const std::size_t operation = phrases.find_if([](const Phrase& phrase) {
    return phrase.is_any({Word::total, Word::average, Word::median, Word::data});
  });
  if (operation < phrases.size() && !phrases.has(Kind::measure) && !phrases.has(Kind::rows)) {
    draft.operation = phrases[operation].span;
    phrases.drop(operation);
    assembly.draft.totals = draft.operation->is(Word::total);
  }
  // "typical revenue, on average"
  if (phrases.any([](const Phrase& phrase) { return phrase.expr.is_call("avg"); }) &&
      phrases[phrases.size() - 1].is(Word::average))
    phrases.drop(phrases.size() - 1);
  // "count and total"
  const Field* size = assembly.context.dataset.field(assembly.context.dataset.size_measure);
  if (Phrase& last = phrases[phrases.size() - 1];
      last.is(Word::total) && last.after(Word::conjunction) && phrases.has(Kind::measure)) {
    if (size == nullptr) assembly.context.unread(last.span.text);
    last = measure_phrase(*size, last);
  }
  // "What do the ten biggest add up to?" is not answered by listing them.
  const std::size_t total = phrases.find(Word::total);
  const bool qualifies_figure = phrases[total + 1].is(Kind::measure) && phrases[total + 1].attached();
  if (total < phrases.size() && !qualifies_figure && assembly.request.ranking.limit > 1 &&
      !assembly.request.combined && !phrases[total].after(Word::by))
    assembly.context.unsure();
  if (phrases.consume(Word::total)) assembly.draft.totals = true;
  phrases.consume(Word::data);
  if (phrases.consume(Word::split)) {
    if (!phrases.has(Kind::key) && !phrases.has(Kind::name)) assembly.context.unsure();
    draft.breaks_down = true;
    // "sector breakdown"
    if (!phrases.has(Kind::measure) && phrases.has(Kind::key))
      phrases[phrases.find(Kind::key)].lead.push_back(Word::by);
  }
}

void place_figure(Assembly& assembly, std::size_t at) {
  const Phrase& measure = assembly.phrases[at];
  const Phrase& before = assembly.phrases[at - 1];
  Request& request = assembly.request;
  Draft& draft = assembly.draft;
  // "Interest rate" is not two figures.
  const bool set_apart = measure.listed() || measure.after(Word::by) ||
                         (is_count(before.expr) && (measure.asked || before.asked)) ||
                         (is_count(measure.expr) && !measure.attached());
  if (before.is(Kind::measure) && before.expr != measure.expr && !set_apart)
    assembly.context.unread(before.span.text + " " + measure.span.text);

  // "the average price by number of bedrooms"
  if (measure.after(Word::by) && !request.ranking.on && !request.figures.empty() &&
      !contains(request.figures, measure.expr)) {
    if (measure.field == nullptr || measure.field->type != FieldType::integer) assembly.context.unsure();
    return add_once(request.splits, Key{measure.expr, {}});
  }

  Expr figure = measure.expr;
  const bool plain = figure.kind == Expr::Kind::name && measure.field != nullptr;
  if (assembly.draft.totals && plain && !rolls_up(*measure.field)) {
    if (measure.field->unit == "%") assembly.context.unsure();  // "total discount" is no sum of percentages
    figure = Expr::call("sum", {figure});
  }
  // A size such as "move" keeps its sign where nothing is compared by it.
  if (plain && measure.field->formula && measure.field->formula->is_call("abs") && !request.ranking.on)
    figure = measure.field->formula->args[0];
  if (assembly.running) {
    figure = Expr::call("running_total", {figure});
    draft.trends = true;
  }
  if (!measure.unit.empty()) {
    if (!request.unit.empty() && request.unit != measure.unit) assembly.context.unsure();
    request.unit = measure.unit;
  }
  if (measure.implicit && is_count(figure)) draft.counts_unnamed = true;
  if (measure.span.kind == Span::Kind::rows) draft.names_rows = true;
  if (!contains(request.figures, figure))
    request.figures.insert(measure.asked ? request.figures.begin() : request.figures.end(), figure);
}

// "Paid" adds nothing to "fees paid", but much to "paid orders" and to "how many were paid".
bool is_spare_verb(const Phrases& phrases, std::size_t at, const Dataset& dataset) {
  const Phrase& next = phrases[at + 1];
  const bool light = phrases[at].is(Word::light);
  if (light && (phrases[at - 1].is(Kind::name) || phrases[at - 1].is(Kind::key))) return true;
  if (next.is_noun() && next.attached() && !next.after(Word::article)) return false;
  // Where rows are of several kinds, "the price I paid" is that of some kinds only.
  const auto is_level = [](const Phrase& phrase) {
    return phrase.field != nullptr && phrase.field->role == Role::measure && !rolls_up(*phrase.field);
  };
  const auto names_rows = [](const Phrase& phrase) {
    return phrase.names_kind || (phrase.field != nullptr && phrase.field->role == Role::identifier);
  };
  const bool has_kinds = std::ranges::any_of(
      dataset.fields, [](const Field& field) { return field.priority >= telling_priority; });
  if (!light && has_kinds && phrases.any(is_level) && !phrases.has(Kind::rows) && !phrases.any(names_rows))
    return false;
  const auto is_amount = [](const Phrase& phrase) {
    return phrase.field != nullptr && phrase.field->role == Role::measure;
  };
  const auto is_in_store = [&](const Phrase& phrase) {
    return is_amount(phrase) && label_has(phrase.field->wording.label, "in store");
  };
  if (!light && phrases.any(is_in_store)) return false;  // "units sold" are not those in stock
  const bool has_object = (next.is(Kind::name) && next.attached()) || (at > 0 && is_count(next.expr));
  // "How many mugs did we sell" may count units, and not rows.
  return light || has_object || phrases.any(is_amount) || phrases.any(&Phrase::names_kind_of_event);
}

void place_word(Assembly& assembly, std::size_t at) {
  const Phrase& word = assembly.phrases[at];
  const Phrase& next = assembly.phrases[at + 1];
  if (word.is(Word::preposition) && (next.is(Kind::name) || next.after(Word::all_time)))
    return;  // "under", "over"
  if (!word.is(Word::verb) || !is_spare_verb(assembly.phrases, at, assembly.context.dataset))
    assembly.context.unread(word.span.text);
  // "interest earned"
  if (!word.is(Word::light) && assembly.draft.fragment && assembly.phrases[at - 1].names_kind)
    assembly.draft.asks_amount = true;
}

void place(Assembly& assembly, std::size_t at) {
  const Phrase& phrase = assembly.phrases[at];
  switch (phrase.kind) {
    case Kind::rows:
      return place_rows(assembly, at);
    case Kind::key:
      return place_key(assembly, at);
    case Kind::measure:
      return place_figure(assembly, at);
    case Kind::name:
      return place_name(assembly, at);
    case Kind::test:
      return place_test(assembly, at);
    case Kind::period:
      return place_period(assembly, at);
    case Kind::number:
      if (assembly.draft.number) assembly.context.unread(phrase.span.text);
      assembly.draft.number = phrase.span;
      return;
    default:
      return place_word(assembly, at);
  }
}

// Nobody who types "distinct tickets" wants to read their numbers.
void settle_distinct(Assembly& assembly) {
  Request& request = assembly.request;
  if (!assembly.distinct) return;
  if (request.asked.empty() && request.unit.empty()) assembly.context.unsure();
  // In "distinct symbols with daily prices" nothing is split by day.
  if (request.figures.empty() && assembly.phrases.any(&Phrase::is_adverb)) assembly.context.unsure();
  const Phrase& key = assembly.phrases[assembly.asked];
  if (assembly.draft.fragment && request.figures.empty() && key.field != nullptr &&
      (key.field->role == Role::identifier ||
       (!request.ranking.on && request.tests.empty() &&
        (assembly.draft.lone_phrase || !key.identity.empty() || !request.splits.empty()) &&
        assembly.context.has_many_values(key.expr)))) {
    request.figures = {count_of(key, assembly.context).expr};
    request.asked.clear();
  }
}

// "Orders by region" and "green days per month" ask how many, and not which.
void count_split_units(Assembly& assembly) {
  Request& request = assembly.request;
  // "Trading days in March" too.
  const bool counts_sessions = assembly.phrases[assembly.asked].span.is(Word::session) &&
                               assembly.draft.fragment && request.tests.empty();
  if (request.asked.size() != 1 || (request.splits.empty() && !counts_sessions) || !request.figures.empty() ||
      request.ranking.on || request.rows || request.streak.on)
    return;
  const Phrase& key = assembly.phrases[assembly.asked];
  const bool is_unit = key.field != nullptr ? key.field->role == Role::identifier
                                            : key.is_grain() && assembly.context.is_series();
  if (!is_unit || !key.span.plural || key.after_any({Word::which, Word::what}) ||
      (assembly.draft.lists && key.is_grain()))
    return;
  const Phrase count = count_of(key, assembly.context);
  request.figures = {count.expr};
  request.unit = count.unit;
  request.asked.clear();
}

void place_phrases(Phrases& phrases, Draft& draft, const Context& context) {
  Assembly assembly{phrases, draft, draft.request, context};
  take_flags(assembly);
  take_now(assembly);
  take_question_words(assembly);
  take_other_rows(assembly);
  mark_splits(assembly);
  choose_asked(assembly);
  for (std::size_t at = 0; at < phrases.size(); ++at) place(assembly, at);
  settle_selections(assembly);
  settle_distinct(assembly);
  count_split_units(assembly);
}

// What the question words say, before any pass takes them.
Draft begin_draft(const Phrases& phrases, const Context& context) {
  Draft draft;
  draft.request.dataset = context.dataset.name;
  draft.request.time = context.dataset.time;
  const Phrase& first = phrases[0];
  const bool asks_which_of_kind = first.is(Kind::name) && first.span.plural &&
                                  first.after_any({Word::what, Word::which}) && !first.after(Word::be);
  draft.lists = phrases.mentions(Word::list) || (first.after(Word::what) && first.after(Word::preposition)) ||
                asks_which_of_kind;
  draft.asks_when = first.is(Word::when);
  draft.asks_amount = phrases.mentions(Word::how_much);
  draft.fragment = !phrases.has(Word::count) && !phrases.has(Word::who) && !phrases.mentions(Word::what) &&
                   !phrases.mentions(Word::which) && !draft.asks_amount && !draft.lists;
  draft.only_narrows =
      draft.fragment && (first.after_any({Word::only, Word::preposition}) || first.is(Word::without) ||
                         phrases[phrases.size()].after(Word::only));
  // "What were those worth?"
  draft.asks_amount = draft.asks_amount || phrases[phrases.size()].after(Word::worth);
  draft.wants_one = phrases.any(
      [](const Phrase& phrase) { return phrase.after(Word::which) && phrase.after(Word::singular); });
  const bool counts_among = first.is(Word::count) && phrases[1].is_filter() &&
                            phrases[1].after_any({Word::be, Word::have});  // "how many are loans?"
  draft.continues = counts_among || (first.after(Word::preposition) &&
                                     first.after_any({Word::which, Word::what}) && phrases.size() == 1);
  draft.lists = draft.lists || first.is(Word::list);
  return draft;
}

}  // namespace

Draft assemble(const Reading& reading, Context& context) {
  Phrases phrases(reading, context);
  Draft draft = begin_draft(phrases, context);
  Request& request = draft.request;
  const bool yes_or_no = phrases[0].after(Word::whether) && !phrases.mentions(Word::alternative) &&
                         !phrases.mentions(Word::list);

  const bool asks_if_it_is = phrases[0].after(Word::be) &&
                             phrases[phrases.size()].after(Word::preposition);  // "is Tesla in the fund?"

  join_names(phrases, context);
  take_retractions(phrases, draft, context);
  draft.names_date = phrases.any(&Phrase::is_date);
  settle_senses(phrases, context);
  join_compounds(phrases, context);
  join_periods(phrases, context);
  join_measures(phrases, context);
  join_indicators(phrases, context);
  draft.lone_phrase = phrases.size() == (phrases[0].is(Word::distinct) ? 2 : 1) && draft.fragment;
  join_aggregates(phrases, context);
  join_compared_arithmetic(phrases);
  join_tests(phrases, context);
  join_arithmetic(phrases, context);
  join_negations(phrases, context);

  take_pointers(phrases, draft, context);
  take_streak(phrases, draft, context);
  take_leaders(phrases, draft, context);
  take_share(phrases, draft, context);
  take_comparison(phrases, draft, context);
  const bool changes = phrases.has(Word::growth) || phrases.has(Word::change);
  if (!request.streak.on) take_ranking(phrases, draft, context);
  if (changes && request.operation == Request::Operation::difference)
    request.operation = Request::Operation::none;
  take_growth(phrases, draft, context);
  place_phrases(phrases, draft, context);

  if (yes_or_no && request.ranking.on) context.unsure();  // "Is Alder the best?" is not answered by a list
  const bool holds_or_not =
      request.asked.empty() && request.splits.empty() && !request.ranking.on && request.figures.empty();
  if (yes_or_no && holds_or_not && request.operation == Request::Operation::none &&
      (request.rows || !request.tests.empty() ||
       (!request.selections.empty() && draft.pointer == Draft::Pointer::none && !draft.performs &&
        (draft.names_kind || asks_if_it_is)))) {
    request.operation = Request::Operation::whether;
  }
  return draft;
}

}  // namespace fundqa::grammar
