// An elliptical question edits the request before it.
#include "catalog/inference/naming.h"
#include "grammar/antecedent.h"

namespace fundqa::grammar {
namespace {

bool has_filters(const Request& request) {
  return !request.selections.empty() || !request.periods.empty() || !request.tests.empty();
}

bool is_date(const Expr& expr, const Context& context) {
  const Field* field = context.field_of(expr);
  return field != nullptr && field->is_temporal();
}

// "Product 7", then "and 8?"
void renumber_name(Selection& selection, const Span& number, const Context& context) {
  const Field* field = context.dataset.field(selection.key.text);
  const bool names_one = selection.choices.size() == 1 && selection.choices[0].values.size() == 1 &&
                         selection.key.qualifier.empty();
  const std::optional<std::string> value =
      names_one && field != nullptr && field->type == FieldType::text
          ? context.with_number(*field, selection.choices[0].values[0].text, number.text)
          : std::nullopt;
  if (!value) context.unread(number.text);
  selection.choices = {{*value, {Expr::string(*value)}}};
}

// A bare number takes the place of the one number that the request has.
void renumber(Request& request, const Span& number, const Context& context) {
  std::vector<Expr*> places;
  for (Test& test : request.tests) {
    if (test.expr.args.size() == 2 && test.expr.args[1].kind == Expr::Kind::number &&
        test.expr.args[1].text != "0")
      places.push_back(&test.expr.args[1]);
  }
  for (Expr& figure : request.figures) {
    if (figure.is_call("sma") || figure.is_call("ema") || figure.is_call("rsi"))
      places.push_back(&figure.args[1]);
  }
  const bool limits =
      request.ranking.on && is_digits(number.number) && number.number.size() < 7 && !number.percent;
  if (places.empty() && !limits && request.selections.size() == 1)
    return renumber_name(request.selections[0], number, context);
  if (places.size() + (limits ? 1 : 0) != 1) context.unread(number.text);
  if (limits) {
    request.ranking.limit = std::stoul(number.number);
  } else {
    const bool falls = places[0]->text.starts_with('-') && !number.number.starts_with('-');
    places[0]->text = (falls ? "-" : "") + number.number;
  }
}

void lift_filters(Request& request, Draft& draft) {
  // After "YouTube revenue", "all channels" widens the question, and asks for no list.
  std::vector<Key>& asked = draft.request.asked;
  if (draft.asks_for_all && asked.size() == 1 &&
      std::ranges::count(request.selections, asked[0].expr, &Selection::key) > 0) {
    draft.lifts.push_back(asked[0].expr);
    asked.clear();
  }
  for (const Expr& key : draft.lifts) {
    if (key.kind == Expr::Kind::call) request.periods.clear();
    std::erase_if(request.selections, [&](const Selection& selection) { return selection.key == key; });
    std::erase_if(request.splits,
                  [&](const Key& split) { return split.expr == key && draft.request.combined; });
  }
}

// "And the highest?" or "the median?" after one figure is another statistic of the same.
void edit_statistic(Request& request, Draft& draft) {
  if (request.figures.size() != 1 || request.ranking.on || !request.asked.empty() || request.rows ||
      draft.request.has_head())
    return;
  Expr& figure = request.figures[0];
  if (figure == Expr::call("count") && draft.operation && !draft.operation->is(Word::data) &&
      request.splits.empty()) {
    // "What do they add up to?"
    request.figures.clear();
    draft.names_rows = true;
    draft.asks_amount = draft.operation->is(Word::total);
    return;
  }
  const bool of_rows = is_statistic(figure) && figure.args.size() == 1;
  if (draft.ranks_unnamed && !draft.states_limit && of_rows && request.splits.empty()) {
    figure.text = draft.request.ranking.descending ? "max" : "min";
    draft.request.ranking = {};
  } else if (draft.operation && !draft.operation->is(Word::data) && of_rows) {
    figure.text = draft.operation->is(Word::total)    ? "sum"
                  : draft.operation->is(Word::median) ? "median"
                                                      : "avg";
    if (figure.text == "sum") request.unit.clear();
    draft.operation.reset();
  }
}

// A ticker and a company's name are two columns for one thing.
bool name_one_security(const Expr& one, const Expr& other, const Context& context) {
  const auto is = [&](const Expr& key, const std::string& list) {
    const Field* field = context.field_of(key);
    return field != nullptr && is_listed(list, field->wording.label);
  };
  return (is(one, "security code") && is(other, "security name")) ||
         (is(other, "security code") && is(one, "security name"));
}

void edit_selections(Request& request, const Draft& draft, const Context& context) {
  for (const Selection& fresh : draft.request.selections) {
    const auto old = std::ranges::find_if(request.selections, [&](const Selection& other) {
      return other.key == fresh.key && other.mode == fresh.mode;
    });
    if (old != request.selections.end() && (draft.adds || fresh.mode == Selection::Mode::without ||
                                            (draft.compares && fresh.choices.size() == 1))) {
      old->choices.insert(old->choices.end(), fresh.choices.begin(), fresh.choices.end());
    } else if (old != request.selections.end()) {
      old->choices = fresh.choices;
    } else {
      if (fresh.mode == Selection::Mode::any) {
        std::erase_if(request.selections, [&](const Selection& other) {
          return other.key == fresh.key ||
                 (!draft.adds && !draft.compares && name_one_security(other.key, fresh.key, context));
        });
      }
      request.selections.push_back(fresh);
    }
  }
}

void edit_tests(Request& request, const Draft& draft, const Context& context) {
  const bool of_groups =
      !request.rows && (!request.asked.empty() || !request.splits.empty() || !request.unit.empty());
  for (Test fresh : draft.request.tests) {
    if (draft.tests_unnamed && !(request.tests.empty() && request.figures.empty())) {
      const std::vector<Expr>& about = request.tests.empty() ? request.figures : request.tests.back().figures;
      if (about.empty() || fresh.expr.args.size() != 2 || fresh.expr.args[1].kind != Expr::Kind::number)
        context.unsure();
      // "Over 3%" after a fall of over 2% would turn round.
      if (!request.tests.empty() && expr_text(request.tests.back().expr).find(" -") != std::string::npos)
        context.unsure();
      fresh.figures = {about[0]};
      fresh.expr.args[0] = about[0];
    }
    const Field* field = fresh.figures.empty() ? nullptr : context.field_of(fresh.figures[0]);
    const bool of_total =
        !fresh.figures.empty() && (field == nullptr || (field->role == Role::measure && rolls_up(*field)));
    if (of_groups && of_total && !draft.names_rows) fresh.on_rows = false;
    const auto old = std::ranges::find(request.tests, fresh.figures, &Test::figures);
    if (old == request.tests.end() || fresh.figures.empty() || draft.pointer == Draft::Pointer::them) {
      request.tests.push_back(fresh);
    } else {
      old->expr = fresh.expr;
    }
  }
}

void edit_periods(Request& request, Draft& draft, const Context& context) {
  std::vector<Period> periods = draft.request.periods;
  const std::optional<Date> start =
      request.periods.empty() ? std::nullopt : request.periods.back().dates(context.now()).first;
  if (draft.lacks_year && start) {
    for (Period& period : periods) {
      const Date own = period.dates(context.now()).first.value_or(*start);
      period = period.shifted(Grain::year, year_of(*start) - year_of(own), context.now());
    }
  }
  if (draft.shift && periods.empty() && !request.periods.empty()) {
    for (const Period& period : request.periods) {
      if (!period.from || period.from->grain > draft.shift->shift_grain) context.unsure();
      periods.push_back(period.shifted(draft.shift->shift_grain, draft.shift->shift, context.now()));
    }
    draft.shift.reset();
  }
  if (periods.empty()) return;
  if (draft.request.time != context.dataset.time || request.periods.empty())
    request.time = draft.request.time;
  const bool of_change =
      request.operation == Request::Operation::growth || request.operation == Request::Operation::change;
  if (of_change && request.periods.size() == 2 && periods.size() == 1) context.unsure();
  if (!draft.adds && !(draft.compares && periods.size() == 1)) request.periods.clear();
  for (const Period& period : periods) add_once(request.periods, period);
}

// "How many is that?" and "list them" turn a list into its count, and back.
bool turn_count(Request& request, const Draft& draft, const Context& context) {
  const bool counted = request.figures.size() == 1 && is_count(request.figures[0]) && request.asked.empty();
  if (draft.counts_unnamed && !counted) {
    if (request.ranking.on || request.streak.on) context.unsure();
    const std::vector<Key> things = request.rows             ? std::vector<Key>{}
                                    : !request.asked.empty() ? request.asked
                                                             : request.splits;
    if (things.size() > 1) context.unsure();
    request.unit = things;
    request.figures = {
        things.empty() ? Expr::call("count")
                       : Expr::call("count_distinct",
                                    {things[0].identity.empty() ? things[0].expr : things[0].identity[0]})};
    if (request.asked.empty()) request.splits.clear();
    request.asked.clear();
    request.rows = false;
  } else if (counted && !draft.request.has_head() && draft.asks_amount) {
    if (!request.unit.empty()) context.unsure();
    request.figures.clear();
  } else if (counted && !draft.request.has_head() && draft.pointer == Draft::Pointer::them &&
             (draft.lists || !draft.fragment)) {
    request.rows = request.unit.empty();
    request.asked = std::exchange(request.unit, {});
    request.figures.clear();
  } else if (counted && draft.pointer == Draft::Pointer::them && draft.request.ranking.on &&
             draft.request.asked.empty() && !draft.request.rows) {
    // "Which of them had the most revenue?"
    request.rows = request.unit.empty();
    request.asked = std::exchange(request.unit, {});
    request.figures.clear();
  }
  return draft.counts_unnamed;
}

// After a high or a low, "when was that?" wants the day that had it.
bool ask_when_it_was(Request& request, const Draft& draft, const Context& context) {
  if (!draft.asks_when || !draft.request.figures.empty() || !request.tests.empty() ||
      request.figures.empty() || request.ranking.on)
    return false;
  const Field* field = request.figures.size() == 1 ? context.field_of(request.figures[0]) : nullptr;
  if (field == nullptr || (field->rollup != Rollup::max && field->rollup != Rollup::min)) context.unsure();
  request.asked = draft.request.asked;
  request.ranking = {.on = true, .descending = field->rollup == Rollup::max, .limit = 1, .by = {}};
  return true;
}

void edit_head(Request& request, const Draft& draft, const Context& context) {
  const Request& fresh = draft.request;
  if (draft.counts_unnamed && fresh.figures.size() > 1) context.unsure();
  if (turn_count(request, draft, context) || ask_when_it_was(request, draft, context)) return;
  // "How many products?", then "and campaigns?"
  if (draft.lone_phrase && fresh.asked.size() == 1 && request.asked.empty() && request.tests.empty() &&
      request.figures.size() == 1 && request.figures[0].is_call("count_distinct")) {
    const Key& key = fresh.asked[0];
    request.figures = {Expr::call("count_distinct", {key.identity.empty() ? key.expr : key.identity[0]})};
    request.unit = fresh.asked;
    return;
  }
  if (draft.asks_when && !fresh.figures.empty()) request.splits.clear();
  const bool only_switches_dataset =
      fresh.rows && draft.fragment && !fresh.ranking.on && std::ranges::any_of(request.figures, is_count);
  const bool only_names_scope = !draft.continues && draft.only_narrows && fresh.figures.empty() &&
                                !fresh.ranking.on && has_filters(fresh);
  if (only_names_scope && !fresh.asked.empty() && !std::ranges::all_of(fresh.tests, &Test::on_rows) &&
      fresh.asked != request.asked)
    context.unsure();
  if ((!fresh.asked.empty() || fresh.rows) && !only_switches_dataset && !only_names_scope) {
    const bool swaps_key = draft.fragment && !request.asked.empty() && draft.pointer < Draft::Pointer::it;
    const bool same_groups = swaps_key || fresh.asked == request.unit || fresh.asked == request.asked;
    if (!same_groups && std::ranges::any_of(request.tests, [](const Test& test) { return !test.on_rows; }))
      context.unsure();
    if (!swaps_key && !fresh.ranking.on) {
      request.figures.clear();
      request.ranking = {};
      request.operation = Request::Operation::none;
    }
    if (!swaps_key) request.splits.clear();
    request.unit.clear();
    request.asked = fresh.asked;
    request.rows = fresh.rows;
  }
  if (!fresh.figures.empty()) {
    const bool keeps_statistic = draft.fragment && request.figures.size() == 1 &&
                                 fresh.figures[0].kind == Expr::Kind::name &&
                                 is_statistic(request.figures[0]) && request.figures[0].args.size() == 1 &&
                                 fresh.splits.empty() && !is_date(request.figures[0].args[0], context);
    if (keeps_statistic) {
      request.figures[0].args[0] = fresh.figures[0];
    } else if (draft.adds) {
      for (const Expr& figure : fresh.figures) add_once(request.figures, figure);
    } else {
      const bool was_count_of_groups =
          !request.unit.empty() && is_count(request.figures.at(0)) && !context.is_series();
      if (was_count_of_groups && !request.tests.empty()) context.unsure();
      // "How many funds is that?"
      if (!fresh.unit.empty() && is_count(fresh.figures[0])) {
        if (request.ranking.on && request.asked == fresh.unit) context.unsure();
        std::erase(request.asked, fresh.unit[0]);
        std::erase(request.splits, fresh.unit[0]);
      }
      request.figures = fresh.figures;
      request.unit = fresh.unit;
      if (request.rows && !request.ranking.on && !fresh.rows) request.rows = false;
    }
  }
  if (!fresh.splits.empty()) {
    if (!draft.adds) request.splits.clear();
    for (const Key& key : fresh.splits) add_once(request.splits, key);
    // "By channel instead" after a ranking of campaigns ranks channels.
    if (request.ranking.on && !request.asked.empty() && !fresh.splits[0].is_time()) request.asked.clear();
    if (request.rows && !request.ranking.on) request.rows = false;
  }
}

void edit_ranking(Request& request, Draft& draft) {
  const Ranking& fresh = draft.request.ranking;
  Ranking& ranking = request.ranking;
  if (fresh.on) {
    const bool keeps_limit = ranking.on && !draft.states_limit && draft.fragment;
    const std::size_t limit = keeps_limit ? ranking.limit : fresh.limit;
    const bool only_reranks = ranking.on && !draft.states_direction && !draft.request.figures.empty();
    if (!only_reranks) ranking = fresh;
    ranking.limit = only_reranks ? ranking.limit : limit;
    draft.states_direction = draft.states_direction || only_reranks;
    draft.states_limit = draft.states_limit || keeps_limit;
  } else {
    draft.states_limit = true;
    draft.states_direction = true;
  }
}

void edit_operation(Request& request, const Draft& draft, const Context& context) {
  const Request& fresh = draft.request;
  request.combined = request.combined || fresh.combined;
  if (fresh.operation == Request::Operation::none) return;
  request.operation = fresh.operation;
  const bool has_part = std::ranges::any_of(fresh.selections, &Selection::part) ||
                        std::ranges::any_of(fresh.tests, &Test::part);
  if (fresh.operation != Request::Operation::share || has_part || !request.asked.empty() ||
      !request.splits.empty())
    return;
  // "As a percentage": the narrowest thing named last time is the part.
  std::vector<bool*> parts;
  for (Test& test : request.tests) parts.push_back(&test.part);
  for (Selection& selection : request.selections) {
    const bool is_subject = selection.key == Expr::name(context.dataset.subject);
    if (!is_subject || request.selections.size() + request.tests.size() == 1)
      parts.push_back(&selection.part);
  }
  if (parts.size() != 1) context.unsure();
  *parts[0] = true;
}

}  // namespace

bool is_elliptical(const Draft& draft, const std::optional<Request>& previous, const Context& context) {
  const Request& request = draft.request;
  const bool only_reranks = request.ranking.on && !draft.states_direction && request.asked.empty() &&
                            !request.rows && !has_filters(request);  // "rank by revenue"
  if (only_reranks || draft.continues ||
      (draft.ranks_unnamed && !has_filters(request) && !context.is_series()))
    return true;
  // "Who is the borrower?"; and after a count of days, "show me the days".
  const bool only_a_key = !request.asked.empty() && request.figures.empty() && !has_filters(request) &&
                          !request.ranking.on && request.memberships.empty();
  const bool was_counted =
      previous && previous->unit == request.asked && has_filters(*previous) && context.is_series();
  if (only_a_key && (draft.asks_for_the_one || was_counted)) return true;
  if (draft.pointer >= Draft::Pointer::same || draft.lone_phrase || draft.number || draft.vague) return true;
  if (draft.counts_unnamed && !has_filters(request)) return true;
  // After one day's close, "what was the volume?" is not that of all symbols and all time.
  if (context.is_series() && previous && has_filters(*previous) && !has_filters(request) &&
      request.asked.empty() && request.splits.empty() && !request.ranking.on && !request.rows &&
      std::ranges::none_of(request.figures, is_count) && draft.lifts.empty())
    return true;
  if (draft.only_narrows && has_filters(request) && request.figures.empty() && !request.ranking.on &&
      request.has_head())
    return true;
  const bool names_things = !request.asked.empty() || request.rows;
  if (draft.pointer == Draft::Pointer::weak) {
    const bool whole_ranking = names_things && !request.figures.empty();
    return !whole_ranking && (draft.fragment || !has_filters(request));
  }
  if (draft.shift && request.periods.empty() && !request.has_head()) return true;
  if (request.has_head() || (draft.performs && has_filters(request))) return false;
  const bool names_series = context.is_series() && !request.selections.empty() &&
                            (!request.periods.empty() || !request.tests.empty());
  const bool compares_two = draft.compares &&
                            (request.periods.size() > 1 ||
                             (!request.selections.empty() && request.selections[0].choices.size() > 1)) &&
                            context.is_series();
  return !names_series && !compares_two && !(draft.names_rows && !request.splits.empty());
}

void follow_up(Draft& draft, Request previous, const Turn& turn, Context& context) {
  const bool points_at_results = draft.pointer >= Draft::Pointer::it || draft.vague;
  if (draft.vague) draft.pointer = Draft::Pointer::it;
  const bool found_things = !previous.asked.empty() || (previous.rows && previous.ranking.on);
  const bool asks_anew =
      (draft.request.has_head() && !draft.counts_unnamed) || (draft.performs && !draft.request.ranking.on);
  const bool by_results = draft.pointer == Draft::Pointer::it || previous.ranking.on ||
                          !draft.request.asked.empty() || draft.request.rows || draft.names_rows;
  const bool by_place = draft.pointing_word.ordinal;
  if (by_place && !found_things) context.unread(draft.pointing_word.text);
  if (points_at_results && found_things && (asks_anew || by_place) && by_results) {
    const Dataset* asked_of = context.catalog.find(previous.dataset);
    if (asked_of == nullptr) context.unsure();
    narrow_to_results(previous, turn, draft, Context(context.question, *asked_of, context.catalog));
  }
  if (previous.dataset != context.dataset.name) move_to_dataset(previous, draft, context);
  if (draft.vague) {
    const bool pinned = draft.vague->is_grain()
                            ? previous.periods.size() == 1
                            : std::ranges::count(previous.selections, draft.vague->expr, &Selection::key) > 0;
    if (pinned) draft.vague.reset();
  }

  if (draft.number) renumber(previous, *draft.number, context);
  draft.number.reset();
  lift_filters(previous, draft);
  edit_statistic(previous, draft);
  edit_selections(previous, draft, context);
  edit_periods(previous, draft, context);
  edit_head(previous, draft, context);
  edit_tests(previous, draft, context);
  edit_ranking(previous, draft);
  edit_operation(previous, draft, context);
  if (draft.operation && previous.figures.size() == 1 && previous.figures[0].kind == Expr::Kind::name &&
      !draft.operation->is(Word::data)) {
    if (!draft.operation->is(Word::total) || previous.ranking.on || !previous.tests.empty()) context.unsure();
    previous.asked.clear();
    previous.splits.clear();
    previous.combined = true;
    draft.operation.reset();
  }
  if (!draft.request.memberships.empty() || draft.request.streak.on) context.unsure();
  draft.request = std::move(previous);
  draft.follows_up = true;
  draft.pointer = Draft::Pointer::none;
}

}  // namespace fundqa::grammar
