// Names, tests and periods: what each limits, and how several of them combine.
#include "grammar/assembly.h"

namespace fundqa::grammar {
namespace {

using Mode = Selection::Mode;

bool names_groups(const Phrase& phrase) {
  return phrase.is(Kind::key) || phrase.expr.is_call("count_distinct");
}

// A test is of the nearest noun before it: of each row, or of each group.
bool tests_rows(const Assembly& assembly, std::size_t at) {
  const Phrases& phrases = assembly.phrases;
  const Phrase& test = phrases[at];
  if (test.expr.any([](const Expr& part) {
        return is_aggregate(part) || part.is_call("share") || part.is_call(rival_function);
      }))
    return false;
  if (assembly.context.is_series()) {
    return assembly.request.rows || phrases.has(Kind::rows) || (test.on_rows && test.field != nullptr);
  }
  if (test.on_rows || assembly.asks_for(Kind::rows)) return true;
  for (std::size_t before = at; before-- > 0;) {
    const Phrase& noun = phrases[before];
    if (names_groups(noun)) return false;
    const bool is_verb =
        before > assembly.asked &&
        !noun.after_any({Word::preposition, Word::have, Word::article, Word::any});  // "funds holding..."
    if ((noun.is(Kind::rows) && !is_verb) || (noun.expr.is_call("count") && before < assembly.asked))
      return true;
  }
  const bool yes_or_no = phrases[0].after(Word::whether) && !phrases.has(Kind::rows);
  return (!phrases.any(names_groups) && !yes_or_no) || phrases[at + 1].is(Kind::rows);
}

void add_alternative(Assembly& assembly, std::size_t at, const Test& test) {
  std::vector<Test>& tests = assembly.request.tests;
  if (!assembly.phrases[at - 1].is(Kind::test) || tests.size() != 1 || tests[0].on_rows != test.on_rows)
    assembly.context.unsure();
  tests[0].expr = binary("or", tests[0].expr, test.expr);
  for (const Expr& figure : test.figures) add_once(tests[0].figures, figure);
}

// Whether the selection picks things of another kind: the funds that hold it, or the items of these funds.
bool picks_others(const Assembly& assembly, const Selection& selection) {
  const Request& request = assembly.request;
  const Dataset& dataset = assembly.context.dataset;
  if (request.rows) {
    const bool contrasted =
        assembly.every || std::ranges::count(request.selections, selection.key, &Selection::key) > 1;
    return !request.ranking.on && !dataset.item.empty() && selection.key == Expr::name(dataset.subject) &&
           contrasted;
  }
  const bool counts_things =
      !request.unit.empty() && !request.unit[0].is_time() && std::ranges::any_of(request.figures, is_count);
  const std::vector<Key>& things = counts_things && request.asked.empty() ? request.unit : request.asked;
  // A customer has one city, so "customers not in Oslo" asks nothing of their orders.
  return !things.empty() && things[0].expr != selection.key &&
         (selection.key.qualifier.empty() || selection.key.qualifier != things[0].expr.qualifier);
}

// "Funds that hold only bonds" hold nothing else; "P&L by fund, bonds only" merely filters.
bool says_only(const Assembly& assembly) {
  const Request& request = assembly.request;
  const bool only_picks = !request.ranking.on && std::ranges::all_of(request.figures, [](const Expr& figure) {
    return figure.is_call("count_distinct");
  });
  const Phrases& phrases = assembly.phrases;
  const bool says_it = phrases[phrases.size()].after(Word::only) || phrases.any([](const Phrase& phrase) {
    return phrase.after(Word::only) && !phrase.is(Kind::key);
  });
  return only_picks && says_it && !assembly.phrases[0].after(Word::only);
}

}  // namespace

void place_name(Assembly& assembly, std::size_t at) {
  const Phrase& name = assembly.phrases[at];
  const Phrase& before = assembly.phrases[at - 1];
  Request& request = assembly.request;
  Draft& draft = assembly.draft;
  draft.names_kind = draft.names_kind || name.names_kind;
  if (name.after(Word::each)) add_once(request.splits, name.key());

  // "Bonds and shorts" are not short bonds.
  const bool follows_other_filter = before.is_filter() && before.expr != name.expr;
  const bool two_plurals = name.after(Word::conjunction) && name.span.plural && before.span.plural;
  if (follows_other_filter && (name.after(Word::alternative) || two_plurals)) assembly.context.unsure();

  const auto selection = std::ranges::find_if(request.selections, [&](const Selection& other) {
    return other.key == name.expr && other.mode == name.mode && other.part == name.part;
  });
  if (selection == request.selections.end())
    return request.selections.push_back({name.expr, {name.choice}, name.mode, name.part});
  if (std::ranges::count(selection->choices, name.choice.values, &Selection::Choice::values) > 0) return;
  if (name.attached() && !draft.compares && request.operation == Request::Operation::none &&
      name.mode == Mode::any && !name.after(Word::each) && before.expr != name.expr) {
    assembly.context.unsure();  // two values of one field, and nothing to say how they belong together
  }
  if (name.after(Word::same) && !name.listed())
    assembly.context.unsure();  // "...for Alder, what about Juniper"
  selection->choices.push_back(name.choice);

  const bool by_and = name.after(Word::conjunction);
  assembly.joined_by_and = assembly.joined_by_and || by_and;
  // "the biggest in Alder and in Juniper"
  if (by_and && name.after(Word::preposition) && request.ranking.on) add_once(request.splits, name.key());
  if (draft.compares) return;
  if (name.after(Word::alternative) && !request.ranking.on) request.combined = true;
  if (assembly.draft.totals && by_and && !assembly.phrases.mentions(Word::each)) request.combined = true;
}

void place_test(Assembly& assembly, std::size_t at) {
  const Phrase& phrase = assembly.phrases[at];
  const Context& context = assembly.context;
  Test test{phrase.expr, phrase.figures, tests_rows(assembly, at), phrase.part};
  const bool denies_rows = assembly.phrases[at + 1].is(Kind::rows) ||
                           phrase.expr.any([](const Expr& part) { return part.is_call("during"); });
  const bool counts_things =
      denies_rows && !context.is_series() && assembly.phrases.find_if([](const Phrase& other) {
        return other.is(Kind::measure) && other.expr.is_call("count_distinct") && !other.unit.empty() &&
               !other.unit[0].is_time();
      }) < at;
  if (phrase.negated && test.on_rows && (assembly.asks_for(Kind::key) || counts_things)) {
    // "funds with no closed lots"
    test = {binary("=", rows_that(phrase.expr.args.at(0)), Expr::number("0")), {}, false, phrase.part};
  }
  if (!phrase.unit.empty() && (context.is_series() || is_statistic(phrase.figures.at(0))))
    assembly.request.unit = phrase.unit;

  // Beside a count of some other groups, it is not clear which groups the test is of.
  const auto counts_groups = [](const Phrase& other) {
    return other.is(Kind::measure) && !other.unit.empty();
  };
  if (!test.on_rows && !context.is_series() && assembly.asks_for(Kind::key) &&
      assembly.phrases.any(counts_groups))
    context.unsure();

  assembly.draft.tests_unnamed = phrase.implicit && phrase.direction == 0;
  if (phrase.after(Word::alternative)) return add_alternative(assembly, at, test);
  // Nobody asks for what is both above and below 0: one of the two figures has been misread.
  for (const Test& other : assembly.request.tests) {
    if (other.expr.args == test.expr.args && other.expr.args.size() == 2 && other.expr.text != test.expr.text)
      context.unsure();
  }
  assembly.request.tests.push_back(std::move(test));
}

void place_period(Assembly& assembly, std::size_t at) {
  const Phrase& phrase = assembly.phrases[at];
  Request& request = assembly.request;
  Draft& draft = assembly.draft;
  if (phrase.field != nullptr) request.time = phrase.field->name;
  if (phrase.shift != 0) {
    if (draft.shift) assembly.context.unread(phrase.span.text);
    draft.shift = phrase;
    return;
  }
  if (!request.periods.empty()) {
    const bool contrasted = draft.compares || request.operation != Request::Operation::none;
    if (!contrasted && !phrase.listed() && !phrase.after(Word::to)) assembly.context.unread(phrase.span.text);
    // "in 2022 but not in 2023" says something else of each.
    if (assembly.phrases.mentions(Word::but) || (assembly.every && !request.asked.empty()))
      assembly.context.unsure();
    if (assembly.draft.totals && !contrasted) request.combined = true;
  }
  add_once(request.periods, phrase.span.period.value());
  draft.lacks_year = phrase.span.lacks_year;
}

void settle_selections(Assembly& assembly) {
  Request& request = assembly.request;
  // With "both", a figure beside a test was probably meant to be tested too.
  if (assembly.every && request.tests.size() == 1 &&
      std::ranges::any_of(request.figures, std::not_fn(is_count)))
    assembly.context.unsure();
  for (Selection& selection : request.selections) {
    const bool of_others = picks_others(assembly, selection);
    if (selection.mode == Mode::absent && (!of_others || request.ranking.on)) selection.mode = Mode::without;
    if (selection.mode == Mode::any && of_others && says_only(assembly)) {
      if (request.selections.size() > 1 || !request.tests.empty()) assembly.context.unsure();
      selection.mode = Mode::alone;
    }
    if (selection.mode != Mode::any || selection.choices.size() < 2) continue;
    // "Days when both ZEN and QUO fell" needs the tests to hold of each at once.
    if (assembly.every && !request.tests.empty()) assembly.context.unsure();
    if (!of_others) continue;
    const bool only_picks = request.figures.empty() && !request.ranking.on && request.splits.empty();
    if (assembly.every) {
      selection.mode = Mode::every;
    } else if (assembly.joined_by_and && only_picks) {
      assembly.context.unsure();  // "funds that hold A and B": both, or either?
    }
  }
}

}  // namespace fundqa::grammar
