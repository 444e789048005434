#include "rules/draft.h"

namespace fundqa::grammar {
namespace {

using Pointer = Draft::Pointer;

// Takes the phrases that remain once the operators are gone, each into its place in the request.
class Assembler {
 public:
  Assembler(Phrases& phrases, Draft& draft, const Context& context)
      : phrases_(phrases), draft_(draft), request_(draft.request), context_(context) {}

  void run() {
    take_flags();
    take_question_words();
    take_other_rows();
    mark_splits();
    choose_asked();
    for (std::size_t at = 0; at < phrases_.size(); ++at) place(at);
    settle_selections();
    if (distinct_ && request_.asked.empty() && request_.unit.empty()) context_.unsure();
    count_distinct_ids();
    refuse_echo();
  }

 private:
  // Nobody who types "distinct tickets" wants to read their numbers.
  void count_distinct_ids() {
    const Field* field = phrases_[asked_].field;
    if (!distinct_ || !draft_.fragment || !request_.figures.empty() || field == nullptr ||
        field->role != Role::identifier)
      return;
    request_.figures = {Expr::call("count_distinct", {phrases_[asked_].expr})};
    request_.asked.clear();
  }

  // An answer that only repeats the name in the question has missed what was asked.
  void refuse_echo() const {
    if (request_.asked.size() != 1 || request_.rows || !request_.figures.empty() || !request_.tests.empty() ||
        draft_.performs)
      return;
    for (const Selection& selection : request_.selections) {
      const bool one_value = selection.mode == Selection::Mode::any && selection.choices.size() == 1 &&
                             selection.choices[0].values.size() == 1;
      if (one_value && selection.key == request_.asked[0].expr) context_.unsure();
    }
  }

  void take_flags() {
    distinct_ = phrases_.consume(Word::distinct);
    draft_.trends = phrases_.consume(Word::trend);
    draft_.performs = phrases_.has(Word::perform);
    running_ = phrases_.consume(Word::running);
    const bool both = phrases_.consume(Word::both);
    every_ = phrases_.consume(Word::common) || both;
    request_.combined = phrases_.consume(Word::combined) || request_.combined;
    if (const std::size_t at = phrases_.find_if([](const Phrase& phrase) {
          return phrase.is_any({Word::total, Word::average, Word::data});
        });
        at < phrases_.size()) {
      if (!phrases_.has(Phrase::Kind::measure) && !phrases_.has(Phrase::Kind::rows))
        draft_.operation = phrases_[at].span;
      if (draft_.operation) phrases_.consume(Word::average);
    }
    totals_ = phrases_.consume(Word::total);
    phrases_.consume(Word::data);
    if (phrases_.consume(Word::split) && !phrases_.has(Phrase::Kind::key) &&
        !phrases_.has(Phrase::Kind::name))
      context_.unsure();
    if (phrases_.consume(Word::now)) take_now();
  }

  void take_now() {
    const std::size_t figure = phrases_.find(Phrase::Kind::measure);
    const bool is_current =
        phrases_[figure].field == context_.level() || context_.looks_back(phrases_[figure].expr);
    if (draft_.pointer != Pointer::none || context_.dataset.snapshots || phrases_.has(Phrase::Kind::period))
      return;
    if (!context_.is_series()) context_.unsure();
    if (!is_current) request_.periods = {Period::relative(Grain::day, 0)};
  }

  // "Who" is the subject and "when" the day, unless a noun says more.
  void take_question_words() {
    const bool has_key = phrases_.find_if([&](const Phrase& phrase) {
      return phrase.is(Phrase::Kind::key) && !phrase.after_any({Word::by, Word::preposition}) &&
             !phrase.is_adverb() &&
             !phrases_[static_cast<std::size_t>(&phrase - &phrases_[0]) - 1].is_any({Word::each, Word::per});
    }) < phrases_.size();
    if (const std::size_t who = phrases_.find(Word::who); who < phrases_.size()) {
      const Field* subject = context_.dataset.field(context_.dataset.subject);
      const bool names_rows =
          phrases_[phrases_.find(Phrase::Kind::rows)].asked || phrases_[who + 1].after(Word::be);
      if (has_key || (names_rows && phrases_.has(Phrase::Kind::rows))) {
        phrases_.drop(who);
      } else if (subject != nullptr) {
        phrases_[who].kind = Phrase::Kind::key;
        phrases_[who].field = subject;
        phrases_[who].expr = Expr::name(subject->name);
        phrases_[who].lead = {Word::which};
      }
    }
    phrases_.consume(Word::perform);
    if (const std::size_t when = phrases_.find(Word::when); when < phrases_.size()) take_when(when, has_key);
  }

  void take_when(std::size_t when, bool has_key) {
    const bool conjunction = phrases_.find_if([](const Phrase& phrase) {
      return phrase.is_noun() || phrase.is(Phrase::Kind::measure);
    }) < when;
    if (conjunction || has_key || !request_.asked.empty()) return phrases_.drop(when);
    if (context_.dataset.time.empty() || context_.dataset.snapshots) {
      throw Unread(Reason::not_in_data,
                   context_.lexicon.say("no_dates", {context_.dataset.name, phrases_[when].span.text}));
    }
    // "When was the high" asks for the day that had it, or for the hour within one day.
    const Field* figure = phrases_[phrases_.find(Phrase::Kind::measure)].field;
    const std::optional<Period>& period = phrases_[phrases_.find(Phrase::Kind::period)].span.period;
    if (figure != nullptr && !request_.ranking.on) {
      if (figure->rollup != Rollup::max && figure->rollup != Rollup::min) context_.unsure();
      request_.ranking = {.on = true, .descending = figure->rollup == Rollup::max, .limit = 1, .by = {}};
    }
    const bool one_day = period && period->is_single() && period->from.value().grain == Grain::day;
    phrases_[when].kind = Phrase::Kind::key;
    phrases_[when].expr = context_.time_key(one_day && request_.ranking.on ? "hour" : "day").expr;
    phrases_[when].lead = {Word::which};
    if (phrases_.find_if([](const Phrase& phrase) { return phrase.is_adverb(); }) < phrases_.size())
      context_.unsure();
  }

  // "funds with trades but no holdings", "customers with orders", "holdings or trades"
  void take_other_rows() {
    const std::size_t at = phrases_.find(Phrase::Kind::other_rows);
    if (at == phrases_.size()) return;
    const Phrase other = phrases_[at];
    const auto is_own = [](const Phrase& phrase) {
      return phrase.is(Phrase::Kind::rows) || (phrase.expr.is_call("count") && !phrase.implicit);
    };
    const std::size_t own = phrases_.find_if(is_own);
    const std::size_t key = phrases_.find_if([](const Phrase& phrase) {
      return phrase.is(Phrase::Kind::key) || phrase.expr.is_call("count_distinct");
    });
    if (own == phrases_.size()) context_.unread(other.span.text);
    const bool listed = (own + 1 == at && other.listed()) || (at + 1 == own && phrases_[own].listed()) ||
                        (own == at + 2 && phrases_[at + 1].expr.is_call("count"));
    if (key == phrases_.size() && !other.negated && listed) {
      draft_.has_partner = true;
      phrases_.take(at);
      return;
    }
    const Expr wanted = key == phrases_.size()                ? Expr{}
                        : phrases_[key].is(Phrase::Kind::key) ? phrases_[key].expr
                                                              : phrases_[key].unit.at(0).expr;
    const bool has_conditions = phrases_.find_if(
                                    [](const Phrase& phrase) {
                                      return phrase.is(Phrase::Kind::name) ||
                                             phrase.is(Phrase::Kind::period) || phrase.is(Phrase::Kind::test);
                                    },
                                    other.negated ? at : 0) < phrases_.size();
    if (has_conditions || (key == phrases_.size() && own > at) ||
        (!other.negated && other.after(Word::alternative)))
      context_.unsure();
    request_.memberships.push_back(link_to(*other.span.dataset, wanted));
    request_.memberships.back().negated = other.negated;
    every_ = false;
    phrases_.take(at);
  }

  [[nodiscard]] Membership link_to(const Dataset& other, const Expr& key) const {
    const Field* field = context_.field_of(key);
    std::vector<Membership> links;
    const auto add = [&](const std::string& own_field, const std::string& other_field) {
      links.push_back({Expr::name(own_field), other.name, Expr::name(other_field), {}});
    };
    if (field != nullptr) {
      const Field& own = field->counted_by.empty() ? *field : *context_.dataset.field(field->counted_by);
      for (const Field& theirs : other.fields) {
        if (theirs.wording.label == own.wording.label && theirs.type == own.type) add(own.name, theirs.name);
      }
    } else {
      for (const Relationship& link : other.relationships) {
        if (link.dataset == context_.dataset.name && link.to_one) add(link.other_field, link.field);
      }
    }
    if (links.size() != 1) context_.unsure();
    return links.front();
  }

  void mark_splits() {
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      Phrase& phrase = phrases_[at];
      if (phrase.is_any({Word::each, Word::per})) {
        const bool per = phrase.is(Word::per);
        const std::size_t noun = noun_after(phrases_, at);
        const std::size_t target = noun < phrases_.size()                    ? noun
                                   : phrases_[at + 1].is(Phrase::Kind::name) ? at + 1
                                                                             : phrases_.size();
        const bool refers_back =
            at + 1 == phrases_.size() && phrases_.has(Phrase::Kind::key);  // "...and how many each"
        if (target == phrases_.size() && !refers_back &&
            !(at + 1 == phrases_.size() && phrases_.has(Phrase::Kind::name)))
          context_.unread(phrase.span.text);
        phrases_[target].lead.push_back(per ? Word::per : Word::each);
        phrases_[target].lead.push_back(Word::by);
        phrases_.take(at--);
      } else if (phrase.is(Phrase::Kind::key) &&
                 (phrase.is_adverb() || (phrase.listed() && phrases_[at - 1].is(Phrase::Kind::key) &&
                                         phrases_[at - 1].after(Word::by)))) {
        phrase.lead.push_back(Word::by);
      }
    }
  }

  // Which noun the question is after: the ranked one, else the first key that is no split, else the rows.
  void choose_asked() {
    const auto is_free_key = [&](const Phrase& phrase) {
      const bool scope = phrase.after(Word::all) && phrase.after(Word::preposition);
      return phrase.is(Phrase::Kind::key) && !phrase.after(Word::by) && !scope;
    };
    asked_ = phrases_.find_if([](const Phrase& phrase) { return phrase.is_noun() && phrase.asked; });
    if (asked_ < phrases_.size()) return;
    asked_ = phrases_.find_if(is_free_key);
    const std::size_t rows = phrases_.find(Phrase::Kind::rows);
    const std::size_t figure = phrases_.find(Phrase::Kind::measure);
    const Phrase& noun = phrases_[rows];
    const bool has_split = phrases_.find_if([](const Phrase& phrase) {
      return phrase.is(Phrase::Kind::key) && phrase.after(Word::by);
    }) < phrases_.size();
    const bool plain_figures = !totals_ && phrases_.find_if([](const Phrase& phrase) {
      return is_count(phrase.expr) || is_statistic(phrase.expr);
    }) == phrases_.size();
    const bool heads = rows < figure && rows < asked_ &&
                       !(phrases_[rows + 1].is(Phrase::Kind::key) && phrases_[rows + 1].attached());
    const bool with_columns = plain_figures && heads &&
                              (figure == phrases_.size() || !phrases_[figure].attached()) &&
                              (noun.span.plural || asked_ == phrases_.size());
    const bool listed =
        request_.ranking.on
            ? asked_ == phrases_.size() || (heads && !phrases_[asked_].after(Word::which))
            : (with_columns && !has_split && !phrases_[asked_].after_any({Word::which, Word::what})) ||
                  (noun.after(Word::by) && !noun.after(Word::per));
    if (rows < phrases_.size() && listed && !draft_.compares) asked_ = rows;
  }

  void place(std::size_t at) {
    const Phrase& phrase = phrases_[at];
    switch (phrase.kind) {
      case Phrase::Kind::rows:
        return place_rows(at);
      case Phrase::Kind::key:
        return place_key(at);
      case Phrase::Kind::measure:
        return place_figure(at);
      case Phrase::Kind::name:
        return place_name(at);
      case Phrase::Kind::test:
        return place_test(at);
      case Phrase::Kind::period:
        return place_period(phrase);
      case Phrase::Kind::number:
        if (draft_.number) context_.unread(phrase.span.text);
        draft_.number = phrase.span;
        return;
      default:
        if (!phrase.is(Word::verb) || !is_spare_verb(at)) context_.unread(phrase.span.text);
    }
  }

  // "Paid" adds nothing to "fees paid", but much to "paid orders".
  [[nodiscard]] bool is_spare_verb(std::size_t at) const {
    const auto is_amount = [](const Phrase& phrase) {
      return (phrase.is(Phrase::Kind::measure) && phrase.field != nullptr) ||
             (phrase.is(Phrase::Kind::test) && phrase.field != nullptr &&
              phrase.field->role == Role::measure);
    };
    const Phrase& next = phrases_[at + 1];
    const bool qualifies = next.is_noun() && next.attached() && !next.after(Word::article);
    const bool has_object =
        (next.is(Phrase::Kind::name) && next.attached()) ||
        (next.is(Phrase::Kind::measure) && !phrases_[at - 1].is(Phrase::Kind::none) && is_count(next.expr));
    return !qualifies && (has_object || phrases_.find_if(is_amount) < phrases_.size());
  }

  void place_rows(std::size_t at) {
    const Phrase& rows = phrases_[at];
    draft_.names_rows = true;
    if (rows.after(Word::per)) {
      if (request_.figures.empty()) context_.unsure();
      if (!is_statistic(request_.figures.back()))
        request_.figures.back() = Expr::call("avg", {request_.figures.back()});
    }
    if (at != asked_) return;
    request_.rows = true;
    request_.single_rows = request_.single_rows || rows.span.is(Word::rows);
    if (request_.ranking.on && rows.span.plural && !draft_.states_limit) request_.ranking.limit = 0;
  }

  void place_key(std::size_t at) {
    const Phrase& key = phrases_[at];
    const Phrase& next = phrases_[at + 1];
    const bool has_figure = phrases_.has(Phrase::Kind::measure);
    const bool pinned = phrases_.find_if([&](const Phrase& other) {
      return other.is(Phrase::Kind::name) && other.expr == key.expr;
    }) < phrases_.size();
    const bool points = key.after(Word::that)
                            ? key.after_any({Word::preposition, Word::have}) || at == 0
                            : key.after(Word::definite) && key.after_any({Word::preposition, Word::have}) &&
                                  !key.after(Word::what);
    const bool picked =
        key.asked || request_.ranking.on || phrases_.find(Phrase::Kind::test, at) < phrases_.size();
    if (key.after(Word::by)) {
      add_once(request_.splits, key.key());
    } else if (key.after(Word::all) && !picked && !draft_.compares && (at != asked_ || has_figure)) {
      request_.combined = true;
    } else if ((points || (key.is_grain() && key.after(Word::preposition) &&
                           !key.after_any({Word::which, Word::what}))) &&
               !key.span.plural && !picked) {
      if (!pinned) draft_.vague = key;
    } else if (at == asked_ || phrases_[asked_].is(Phrase::Kind::rows) ||
               (key.listed() && !request_.asked.empty())) {
      const bool bare =
          at == asked_ && !key.asked && !key.after_any({Word::which, Word::what, Word::list}) && !picked;
      if (bare && has_figure && at > phrases_.find(Phrase::Kind::measure) && !key.listed() &&
          !key.after(Word::preposition) && request_.operation == Request::Operation::none)
        context_.unsure();
      if (bare && has_figure && (totals_ || request_.combined) && key.span.plural &&
          key.after(Word::preposition))
        return;
      add_once(request_.asked, key.key());
      if (at == asked_ && request_.ranking.on && key.span.plural && !draft_.states_limit)
        request_.ranking.limit = 0;
    } else if (next.is(Phrase::Kind::none) && key.is_grain() && context_.is_series() &&
               key.expr.text == "day" && !key.after(Word::preposition)) {
      return;
    } else if (!contains(request_.asked, key.key())) {
      context_.unread(key.span.text);
    }
  }

  void place_figure(std::size_t at) {
    const Phrase& measure = phrases_[at];
    // "interest rate" is not two figures.
    if (phrases_[at - 1].is(Phrase::Kind::measure) && !measure.listed() && !measure.after(Word::by) &&
        phrases_[at - 1].expr != measure.expr && !is_count(phrases_[at - 1].expr) &&
        !(is_count(measure.expr) && !measure.attached())) {
      context_.unread(phrases_[at - 1].span.text + " " + measure.span.text);
    }
    Expr figure = measure.expr;
    const bool plain = figure.kind == Expr::Kind::name && measure.field != nullptr;
    if (totals_ && plain && !rolls_up(*measure.field)) figure = Expr::call("sum", {figure});
    if (running_) {
      figure = Expr::call("running_total", {figure});
      draft_.trends = true;
    }
    if (!measure.unit.empty()) {
      if (!request_.unit.empty() && request_.unit != measure.unit) context_.unsure();
      request_.unit = measure.unit;
    }
    draft_.counts_unnamed = draft_.counts_unnamed || (measure.implicit && is_count(figure));
    draft_.names_rows = draft_.names_rows || measure.span.kind == Span::Kind::rows;
    if (contains(request_.figures, figure)) return;
    request_.figures.insert(measure.asked ? request_.figures.begin() : request_.figures.end(), figure);
  }

  void place_name(std::size_t at) {
    const Phrase& name = phrases_[at];
    if (name.after(Word::each)) add_once(request_.splits, name.key());
    const auto same = [&](const Selection& selection) {
      return selection.key == name.expr && selection.mode == name.mode && selection.part == name.part;
    };
    auto selection = std::ranges::find_if(request_.selections, same);
    const Phrase& before = phrases_[at - 1];
    const bool other_filter =
        (before.is(Phrase::Kind::name) && before.expr != name.expr) || before.is(Phrase::Kind::test);
    const bool two_plurals = name.after(Word::conjunction) && name.span.plural && before.span.plural;
    if (other_filter && (name.after(Word::alternative) || two_plurals)) context_.unsure();
    if (selection == request_.selections.end()) {
      request_.selections.push_back({name.expr, {name.choice}, name.mode, name.part});
      return;
    }
    const auto known = [&](const Selection::Choice& choice) { return choice.values == name.choice.values; };
    if (std::ranges::none_of(selection->choices, known)) selection->choices.push_back(name.choice);
    joined_by_and_ = joined_by_and_ || name.after(Word::conjunction);
    if (name.after(Word::alternative) && !request_.ranking.on && !draft_.compares) request_.combined = true;
    if (totals_ && name.after(Word::conjunction) && !draft_.compares && !phrases_.mentions(Word::each))
      request_.combined = true;
  }

  // A test is of the nearest noun before it: of each row, or of each group.
  [[nodiscard]] bool tests_rows(std::size_t at) const {
    const Phrase& test = phrases_[at];
    const auto aggregated = [](const Expr& part) {
      return is_count(part) || is_statistic(part) || part.is_call("share");
    };
    if (test.expr.any(aggregated)) return false;
    if (context_.is_series())
      return request_.rows || phrases_.has(Phrase::Kind::rows) || (test.on_rows && test.field != nullptr);
    if (test.on_rows) return true;
    for (std::size_t before = at; before-- > 0;) {
      const Phrase& noun = phrases_[before];
      if (noun.is(Phrase::Kind::key) || noun.expr.is_call("count_distinct"))
        return phrases_[asked_].is(Phrase::Kind::rows);
      const bool is_verb =
          before > asked_ && !noun.after_any({Word::preposition, Word::have, Word::article, Word::any});
      if ((noun.is(Phrase::Kind::rows) && !is_verb) || (noun.expr.is_call("count") && before < asked_))
        return true;
    }
    const bool grouped = phrases_.find_if([](const Phrase& phrase) {
      return phrase.is(Phrase::Kind::key) || phrase.expr.is_call("count_distinct");
    }) < phrases_.size();
    const bool yes_or_no = phrases_[0].after(Word::whether) && !phrases_.has(Phrase::Kind::rows);
    return (!grouped && !yes_or_no) || phrases_[asked_].is(Phrase::Kind::rows) ||
           phrases_[at + 1].is(Phrase::Kind::rows);
  }

  void place_test(std::size_t at) {
    const Phrase& phrase = phrases_[at];
    Test test{phrase.expr, phrase.figures, tests_rows(at), phrase.part};
    if (phrase.negated && test.on_rows && phrases_[asked_].is(Phrase::Kind::key)) {
      test = {binary("=", binary("filter", Expr::call("count"), phrase.expr.args.at(0)), Expr::number("0")),
              {},
              false,
              phrase.part};
    }
    if (!phrase.unit.empty() && (context_.is_series() || is_statistic(phrase.figures.at(0))))
      request_.unit = phrase.unit;
    // With a count of something else as its figure, a test of the groups asked for cannot be told apart.
    if (!test.on_rows && !context_.is_series() && phrases_[asked_].is(Phrase::Kind::key) &&
        phrases_.find_if([](const Phrase& other) {
          return other.is(Phrase::Kind::measure) && !other.unit.empty();
        }) < phrases_.size()) {
      context_.unsure();
    }
    draft_.tests_unnamed = phrase.implicit && phrase.direction == 0;
    if (!phrase.after(Word::alternative)) return request_.tests.push_back(std::move(test));
    if (!phrases_[at - 1].is(Phrase::Kind::test) || request_.tests.size() != 1 ||
        request_.tests[0].on_rows != test.on_rows)
      context_.unsure();
    request_.tests[0].expr = binary("or", request_.tests[0].expr, test.expr);
    for (const Expr& figure : test.figures) add_once(request_.tests[0].figures, figure);
  }

  void place_period(const Phrase& phrase) {
    if (phrase.field != nullptr) request_.time = phrase.field->name;
    if (phrase.shift != 0) {
      if (draft_.shift) context_.unread(phrase.span.text);
      draft_.shift = phrase;
      return;
    }
    // "May 2023 ... 2023" would be read as two periods side by side.
    const bool sided = phrase.listed() || phrase.after(Word::to) ||
                       request_.operation != Request::Operation::none || draft_.compares;
    if (!request_.periods.empty() && !sided) context_.unread(phrase.span.text);
    if (!request_.periods.empty() && totals_ && !draft_.compares &&
        request_.operation == Request::Operation::none)
      request_.combined = true;
    add_once(request_.periods, phrase.span.period.value());
    draft_.lacks_year = phrase.span.lacks_year;
  }

  void settle_selections() {
    const bool counts_things = !request_.unit.empty() && !request_.unit[0].is_time() &&
                               std::ranges::any_of(request_.figures, is_count);
    const std::vector<Key>& things = counts_things && request_.asked.empty() ? request_.unit : request_.asked;
    const bool picks_items = request_.rows && !request_.ranking.on && !context_.dataset.item.empty();
    for (Selection& selection : request_.selections) {
      const bool of_others =
          request_.rows
              ? picks_items && selection.key == Expr::name(context_.dataset.subject) &&
                    (every_ || std::ranges::count(request_.selections, selection.key, &Selection::key) > 1)
              : !things.empty() && things[0].expr != selection.key;
      if (selection.mode == Selection::Mode::absent && (!of_others || request_.ranking.on))
        selection.mode = Selection::Mode::without;
      if (selection.mode != Selection::Mode::any || selection.choices.size() < 2 || !of_others) continue;
      if (every_) {
        selection.mode = Selection::Mode::every;
      } else if (joined_by_and_ && request_.figures.empty() && !request_.ranking.on &&
                 request_.splits.empty()) {
        context_.unsure();  // "funds that hold A and B": both, or either?
      }
    }
  }

  Phrases& phrases_;
  Draft& draft_;
  Request& request_;
  const Context& context_;
  std::size_t asked_ = 0;
  bool distinct_ = false;
  bool every_ = false;
  bool joined_by_and_ = false;
  bool running_ = false;
  bool totals_ = false;
};

void take_pointers(Phrases& phrases, Draft& draft) {
  const auto point = [&](Pointer pointer, const Span& word) {
    if (pointer <= draft.pointer) return;
    draft.pointer = pointer;
    draft.pointing_word = word;
  };
  if (phrases[0].after_any({Word::conjunction, Word::only, Word::but}) || phrases.mentions(Word::also))
    point(Pointer::weak, {});
  if (phrases[0].is(Word::now) && phrases[0].lead.size() <= 2 && !phrases[0].after(Word::what) &&
      phrases[0].span.is(Word::also)) {
    point(Pointer::weak, {});
    phrases.drop(0);
  }
  const std::size_t versus = phrases.find(Word::versus);
  if (phrases.mentions(Word::same) || phrases[phrases.size()].after(Word::that) ||
      phrases[versus].after(Word::that))
    point(Pointer::same, {});
  if (phrases[0].is(Word::add)) {
    draft.adds = true;
    point(Pointer::same, {});
    phrases.drop(0);
  }
  for (std::size_t at = phrases.size(); at-- > 0;) {
    if (!phrases[at].is_any({Word::it, Word::them})) continue;
    // In "funds and their MV" the pronoun is of the question's own noun.
    const auto is_antecedent = [&](const Phrase& phrase) {
      return phrase.is(Phrase::Kind::name) ||
             (phrase.is_noun() && !phrase.after_any({Word::which, Word::what}) &&
              !phrases[at].after_any({Word::have, Word::preposition})) ||
             phrase.is(Phrase::Kind::test);
    };
    if (phrases.find_if(is_antecedent) >= at)
      point(phrases[at].is(Word::it) ? Pointer::it : Pointer::them, phrases[at].span);
    phrases.drop(at);
  }
}

}  // namespace

Draft assemble(const Reading& reading, Context& context) {
  Phrases phrases(reading, context);
  Draft draft;
  draft.request.dataset = context.dataset.name;
  draft.request.time = context.dataset.time;
  draft.lists =
      phrases.mentions(Word::list) || (phrases[0].after(Word::what) && phrases[0].after(Word::preposition));
  draft.fragment = !phrases.has(Word::count) && !phrases.mentions(Word::what) &&
                   !phrases.mentions(Word::which) && !phrases.mentions(Word::how_much) &&
                   !phrases.has(Word::who) && !draft.lists;
  const bool yes_or_no = phrases[0].after(Word::whether) && !phrases.mentions(Word::alternative) &&
                         !phrases.mentions(Word::list);

  join_names(phrases, context);
  join_periods(phrases, context);
  join_measures(phrases, context);
  join_indicators(phrases, context);
  draft.lone_phrase = phrases.size() == 1 && draft.fragment;
  join_aggregates(phrases, context);
  join_tests(phrases, context);
  join_arithmetic(phrases, context);
  join_negations(phrases, context);

  take_pointers(phrases, draft);
  take_streak(phrases, draft, context);
  take_leaders(phrases, draft, context);
  take_share(phrases, draft, context);
  take_comparison(phrases, draft, context);
  const bool changes = phrases.has(Word::growth) || phrases.has(Word::change);
  if (!draft.request.streak.on) take_ranking(phrases, draft, context);
  if (changes && draft.request.operation == Request::Operation::difference)
    draft.request.operation = Request::Operation::none;
  take_growth(phrases, draft, context);
  Assembler(phrases, draft, context).run();

  Request& request = draft.request;
  const bool holds_or_not =
      request.asked.empty() && request.splits.empty() && !request.ranking.on && request.figures.empty();
  if (yes_or_no && holds_or_not && request.operation == Request::Operation::none &&
      (request.rows || !request.tests.empty())) {
    request.operation = Request::Operation::whether;
  }
  return draft;
}

}  // namespace fundqa::grammar
