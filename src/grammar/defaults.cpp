// What a question leaves unsaid: a default that is stated in the answer, or a question back.
#include "catalog/inference/naming.h"
#include "grammar/draft.h"

namespace fundqa::grammar {
namespace {

constexpr std::size_t most_suggestions = 8;

[[noreturn]] void ask_for_value(const Phrase& key, const Context& context) {
  std::vector<std::string> values;
  if (key.field != nullptr && key.field->type == FieldType::text && key.expr.qualifier.empty()) {
    values = context.catalog.first_values(context.dataset, *key.field, most_suggestions);
  }
  const std::string noun = key.field != nullptr ? context.label(*key.field) : key.span.text;
  try {
    context.ask_back(context.lexicon.say("which_value", {noun}), key.span.begin, key.span.end, values);
  } catch (AskBack& asked) {
    // A reply may be just "149", for "Campaign 149".
    if (key.field != nullptr)
      asked.draft = replace_all(asked.draft, AskBack::gap, key.span.text + " " + std::string(AskBack::gap));
    throw;
  }
}

// A reply is added to the question, or stands in for its vague word.
[[noreturn]] void ask_for_more(const std::string& text, const std::vector<std::string>& replies,
                               const Context& context) {
  const std::size_t end = context.question.text.size();
  context.ask_back(text, end, end, replies);
}

[[noreturn]] void ask_for_measure(const Context& context) {
  std::vector<std::string> labels;
  for (const std::string& name : {context.dataset.default_measure, context.dataset.size_measure}) {
    if (const Field* field = context.dataset.field(name)) add_once(labels, context.label(*field));
  }
  for (const Field& field : context.dataset.fields) {
    if (field.role == Role::measure && rolls_up(field) && labels.size() < most_suggestions)
      add_once(labels, context.label(field));
  }
  if (labels.size() < 2) throw Unread(Reason::not_understood, context.lexicon.say("incomplete"));
  ask_for_more(context.lexicon.say("which_measure", {context.either(labels)}), labels, context);
}

[[noreturn]] void ask_for_series(const Request& request, const Context& context) {
  const Field* series = context.dataset.field(context.dataset.series);
  const std::string year = std::to_string(year_of(context.now()));
  std::vector<std::string> replies;
  if (series != nullptr && request.selections.empty()) {
    for (const std::string& value :
         context.catalog.first_values(context.dataset, *series, most_suggestions)) {
      replies.push_back(value + " " + year);
    }
  }
  if (replies.empty()) replies = {year};
  ask_for_more(context.lexicon.say("which_series",
                                   {series != nullptr ? context.label(*series) : context.dataset.name}),
               replies, context);
}

void use_measure(const std::string& name, Request& request, Context& context) {
  const Field* field = context.dataset.field(name);
  if (field == nullptr) ask_for_measure(context);
  request.figures = {Expr::name(field->name)};
  context.assumptions.push_back(context.lexicon.say("default_measure", {context.label(*field)}));
}

bool has_sides(const Request& request) {
  const auto has_several = [](const Selection& selection) {
    return selection.mode == Selection::Mode::any && selection.choices.size() > 1;
  };
  return request.periods.size() > 1 || std::ranges::any_of(request.selections, has_several);
}

// "Dividends by symbol" may mean their number or their amount, so both are given.
void use_count_and_size(Draft& draft, Context& context) {
  Request& request = draft.request;
  const Field* size = context.dataset.field(context.dataset.size_measure);
  const bool counts_only =
      size == nullptr || !rolls_up(*size) || (draft.names_rows && !context.dataset.intents.empty());
  const bool one_figure = request.operation != Request::Operation::none || request.ranking.on;
  const auto is_of_another_figure = [&](const Test& test) {
    return counts_only || (!test.figures.empty() && test.figures[0] != Expr::name(size->name));
  };
  if (draft.totals && std::ranges::any_of(request.tests, is_of_another_figure))
    context.unsure();  // "the sum of the losing lots"
  request.rows = false;
  if (counts_only || (one_figure && draft.names_rows)) {
    request.figures = {Expr::call("count")};
  } else if (one_figure) {
    use_measure(size->name, request, context);
  } else {
    request.figures = {Expr::name(size->name), Expr::call("count")};
  }
}

void default_figure(Draft& draft, Context& context) {
  Request& request = draft.request;
  const Dataset& dataset = context.dataset;
  // The days of a series are of no interest without a figure or a test.
  const bool bare_days = context.is_series() && request.tests.empty() && !request.ranking.on &&
                         std::ranges::any_of(request.asked, &Key::is_time);
  const bool lists = (!request.asked.empty() && !bare_days) || request.rows;
  const bool ranks = request.ranking.on && request.ranking.by.empty() && !request.streak.on;
  const bool operates =
      request.operation != Request::Operation::none && request.operation != Request::Operation::whether;
  if (!request.figures.empty() || request.operation == Request::Operation::whether) return;
  if (lists && !ranks && !operates && !draft.performs && !draft.compares && !draft.trends &&
      !draft.asks_amount) {
    if (draft.totals && draft.names_rows && !request.rows) context.unsure();  // no list is a total
    return;
  }
  const bool has_one_amount = draft.asks_amount && dataset.default_measure.empty();
  const bool of_rows =
      (draft.names_rows || draft.names_kind || has_one_amount) && !context.is_series() && !draft.performs;
  const bool splits = !request.splits.empty() || draft.compares || draft.trends || operates;

  if (draft.operation && !draft.operation->is(Word::data) && !of_rows) ask_for_measure(context);
  if (of_rows && (draft.asks_amount || (draft.operation && ranks))) {
    use_measure(dataset.size_measure, request, context);
    request.rows = false;
  } else if (of_rows && draft.operation && !draft.operation->is(Word::total) &&
             !draft.operation->is(Word::data)) {
    // "the average deposit"; but "the average per month" may be of their number.
    if (!request.splits.empty() && std::ranges::any_of(request.splits, &Key::is_time)) context.unsure();
    use_measure(dataset.size_measure, request, context);
    request.figures = {Expr::call(draft.operation->is(Word::median) ? "median" : "avg", request.figures)};
  } else if (request.operation == Request::Operation::share && dataset.size_measure.empty()) {
    request.figures = {Expr::call("count")};
  } else if (draft.basis == Draft::Basis::count && !context.is_series() && !draft.performs &&
             (!operates || of_rows)) {
    request.figures = {Expr::call("count")};
    draft.guesses_rows = !of_rows;
    if (operates && !request.ranking.on) request.rows = false;
  } else if (draft.performs || draft.basis == Draft::Basis::performance) {
    if (dataset.default_measure.empty() && (draft.performs || draft.ranks_pair))
      throw Unread(Reason::not_in_data, context.lexicon.say("no_performance", {dataset.name}));
    use_measure(dataset.default_measure, request, context);
  } else if (ranks || request.operation == Request::Operation::share || draft.basis == Draft::Basis::size) {
    use_measure(dataset.size_measure, request, context);
  } else if (draft.names_rows && (splits || draft.totals) && (context.is_series() || draft.performs)) {
    request.figures = {Expr::call("count")};
    request.rows = false;
  } else if ((of_rows && (splits || draft.totals ||
                          (draft.fragment && draft.names_kind && request.tests.empty() &&
                           !dataset.size_measure.empty() && dataset.default_measure.empty()))) ||
             (draft.breaks_down && !request.splits.empty() && !operates && dataset.default_measure.empty())) {
    use_count_and_size(draft, context);
  } else if (context.is_series() && !request.tests.empty()) {
    request.asked = {context.time_key("day")};
  } else if (context.is_series()) {
    if (request.periods.empty() && request.splits.empty() && !has_sides(request))
      ask_for_series(request, context);
    use_measure(dataset.default_measure, request, context);
  } else if (draft.compares || operates || draft.trends) {
    use_measure(
        request.operation == Request::Operation::ratio ? dataset.size_measure : dataset.default_measure,
        request, context);
  } else if (!draft.operation && !request.splits.empty() && !dataset.size_measure.empty() &&
             dataset.snapshots) {
    use_measure(dataset.size_measure, request, context);
  } else if (!draft.operation && request.splits.empty() &&
             ((draft.lists && !request.selections.empty()) || (draft.names_kind && !draft.fragment) ||
              !request.tests.empty())) {
    request.rows = true;
  } else {
    ask_for_measure(context);
  }
}

// A trend over several years is by year; within one, by month; over a few weeks, by day.
std::string trend_grain(const Request& request, const Context& context) {
  if (request.periods.size() != 1 || !request.periods[0].from) {
    const Field* time = context.dataset.field(request.time);
    const DateRange known =
        time != nullptr ? context.catalog.date_range(context.dataset, *time) : DateRange{};
    return known.first && known.last && *known.last < advance(*known.first, Grain::month, 2) ? "day"
                                                                                             : "month";
  }
  const Period& period = request.periods[0];
  const Grain grain = period.from.value().grain;
  if (!period.is_single() && period.to && period.to->grain == grain) return std::string(grain_name(grain));
  return grain >= Grain::quarter ? "month" : "day";
}

const Key* time_key_of(const Request& request) {
  for (const std::vector<Key>* keys : {&request.splits, &request.asked}) {
    if (const auto found = std::ranges::find_if(*keys, &Key::is_time); found != keys->end()) return &*found;
  }
  return nullptr;
}

void add_time_split(Request& request, const std::string& grain, const Context& context) {
  if (request.time.empty()) context.no_dates(grain);
  request.splits.push_back({Expr::call(grain, {Expr::name(request.time)}), {}});
}

// Growth needs an earlier period: the one named, the one before, or each before the next.
void default_growth(Draft& draft, const Context& context) {
  Request& request = draft.request;
  const bool of_names =
      request.periods.size() < 2 && has_sides(request) && request.operation == Request::Operation::difference;
  if (request.periods.size() > 1 || of_names) return;
  if (const Key* key = time_key_of(request)) {
    const std::string& grain = key->expr.text;
    if (draft.year_on_year)
      request.lag = grain == "month" ? 12 : grain == "quarter" ? 4 : grain == "week" ? 52 : 1;
    if (!parse_grain(grain) || (draft.year_on_year && grain == "day")) context.unsure();
    return;
  }
  if (request.periods.empty()) {
    if (!draft.year_on_year) context.unsure();
    return add_time_split(request, "year", context);
  }
  const Period period = request.periods[0];
  if (!period.from || !period.to) context.unsure();
  if (!period.is_single() && !draft.year_on_year && period.from->grain == period.to->grain) {
    return add_time_split(request, trend_grain(request, context), context);
  }
  request.periods.push_back(
      period.shifted(draft.year_on_year ? Grain::year : period.from->grain, -1, context.now()));
}

void default_ranking(Draft& draft, Context& context) {
  constexpr std::size_t usual_limit = 10;
  Request& request = draft.request;
  if (!request.ranking.on) return;
  if (request.ranking.limit == 0 && !draft.states_limit) {
    request.ranking.limit = usual_limit;
    context.assumptions.push_back(context.lexicon.say("default_limit", {std::to_string(usual_limit)}));
  }
  if (!request.asked.empty() || request.rows) return;
  if (draft.ranks_pair && !has_sides(request)) context.unsure();
  if (draft.names_nothing && request.selections.empty() && request.splits.empty() && request.periods.empty())
    ask_for_more(context.lexicon.say("which_context"), {}, context);  // "top 5"
  // "Where does Alder rank?"
  if (!draft.states_direction && request.splits.empty() && !has_sides(request) &&
      !request.selections.empty()) {
    const bool names_one = request.selections.size() == 1 &&
                           request.selections[0].mode == Selection::Mode::any &&
                           request.selections[0].choices[0].values.size() == 1;
    if (!names_one || draft.names_kind || request.figures.size() != 1 || !request.ranking.descending)
      context.unsure();
    request.operation = Request::Operation::place;
    return;
  }
  const bool ranks_rows_within =
      draft.ranks_within && !request.figures.empty() && request.figures[0].kind == Expr::Kind::name;
  if (!request.splits.empty() && !(ranks_rows_within && draft.states_direction)) {
    request.asked = {request.splits.back()};
    request.splits.pop_back();
  } else if (has_sides(request) && request.operation == Request::Operation::none) {
    return;
  } else if (context.is_series()) {
    if (draft.ranks_unnamed && draft.names_nothing)
      context.unsure();  // "the lowest it got": the price, or the change?
    request.asked = {context.time_key("day")};
  } else if (ranks_rows_within || (!context.dataset.item.empty() &&
                                   (!request.selections.empty() ||
                                    (request.ranking.limit > 1 &&
                                     (context.dataset.subject.empty() || context.dataset.lists_things() ||
                                      !context.dataset.snapshots))))) {
    request.rows = true;
  } else {
    context.unsure();
  }
}

// An answer that only repeats a name from the question has missed what was asked.
void refuse_echo(const Request& request, const Context& context) {
  const bool says_more = (!request.figures.empty() && !request.ranking.on) || !request.tests.empty();
  if (request.asked.size() != 1 || request.rows || says_more) return;
  const auto is_its_period = [&](const Period& period) {
    return period.from && period.is_single() && grain_name(period.from->grain) == request.asked[0].expr.text;
  };
  if (request.asked[0].is_time() && request.periods.size() == 1 && is_its_period(request.periods[0]))
    context.unsure();
  for (const Selection& selection : request.selections) {
    const bool one_value = selection.mode == Selection::Mode::any && selection.choices.size() == 1 &&
                           selection.choices[0].values.size() == 1;
    if (one_value && selection.key == request.asked[0].expr) context.unsure();
  }
}

// Where each row is a person or a product, "salaries in 2023" are not those of the people hired then.
void refuse_unnamed_date(const Draft& draft, const Context& context) {
  const Dataset& dataset = context.dataset;
  const Field* time = dataset.field(dataset.time);
  const bool uses_time = !draft.request.periods.empty() || time_key_of(draft.request) != nullptr;
  if (uses_time && !draft.names_date && !draft.follows_up && !dataset.snapshots && time != nullptr &&
      dataset.lists_things() && label_has(time->wording.label, "joining"))
    context.unsure();
}

}  // namespace

void complete(Draft& draft, Context& context) {
  Request& request = draft.request;
  if (draft.vague) ask_for_value(*draft.vague, context);
  if (draft.pointer >= Draft::Pointer::it) {
    const Span& word = draft.pointing_word;
    context.ask_back(context.lexicon.say("which_thing", {word.text}), word.begin, word.end, {});
  }
  const bool says_nothing_more = request.selections.empty() && request.periods.empty() &&
                                 request.tests.empty() && request.splits.empty();
  if (says_nothing_more && !draft.follows_up &&
      ((draft.counts_unnamed && !draft.names_rows) || (draft.ends_with_that && !request.ranking.on))) {
    ask_for_more(context.lexicon.say("which_context"), {}, context);
  }
  if (draft.number) {
    const Span& number = *draft.number;
    if (number.names.empty() || number.text.size() < 4) {
      const bool stands_for_name = request.has_head() && request.selections.empty() &&
                                   number.end + 1 >= context.question.text.size() && is_digits(number.text);
      if (!stands_for_name) context.unread(number.text);
      context.ask_back(context.lexicon.say("which_thing", {number.text}), number.begin, number.end, {});
    }
    const NameMatch& name = number.names.front();
    request.selections.push_back({context.reference(*name.dataset, *name.field),
                                  {{number.text, {Expr::string(name.values.front())}}}});
  }
  if (draft.shift) {
    const Phrase& shift = *draft.shift;
    const bool is_other_side =
        request.periods.size() == 1 && (draft.compares || request.operation != Request::Operation::none);
    if (!is_other_side && (!request.periods.empty() || shift.shift > 0 || shift.span.is(Word::year_before)))
      context.unread(shift.span.text);
    request.periods.push_back(is_other_side
                                  ? request.periods[0].shifted(shift.shift_grain, shift.shift, context.now())
                                  : Period::relative(shift.shift_grain, shift.shift));
  }
  if (draft.compares && !has_sides(request) && !draft.has_partner && request.splits.empty() &&
      request.asked.empty() && request.figures.size() < 2 && request.operation == Request::Operation::none) {
    ask_for_more(context.lexicon.say("which_other"), {}, context);
  }
  draft.names_nothing = !request.has_head();
  default_figure(draft, context);
  refuse_echo(request, context);
  refuse_unnamed_date(draft, context);
  using enum Request::Operation;
  if (draft.trends && time_key_of(request) == nullptr)
    add_time_split(request, trend_grain(request, context), context);
  if (request.operation == growth || request.operation == change || request.operation == difference)
    default_growth(draft, context);
  default_ranking(draft, context);
}

}  // namespace fundqa::grammar
