// The part of the grammar for changes, differences and growth rates.
#include <algorithm>

#include "base/text.h"
#include "rules/arithmetic_grammar.h"

namespace fundqa::arithmetic {
namespace {

std::string years_before(const std::string& year, std::size_t count) {
  return std::to_string(std::stoi(year) - static_cast<int>(count));
}

}  // namespace

Term Grammar::change(Cue cue, const Phrase& phrase, const Scope& scope) {
  const auto subtract = [&](const Terms& terms, bool from_first) {
    // Between two times of one thing, a difference is a change.
    const bool in_line =
        terms[0].fact != nullptr && terms[1].fact != nullptr &&
        (terms[0].fact->row == terms[1].fact->row || terms[0].fact->column == terms[1].fact->column);
    const bool is_over_time = in_line && operands_.moment(terms[0]) != operands_.moment(terms[1]) &&
                              !operands_.moment(terms[0]).empty() && !operands_.moment(terms[1]).empty();
    return subtraction(cue == Cue::difference && is_over_time ? Cue::change : cue, terms[0], terms[1],
                       from_first);
  };
  const bool names_both =
      years_in(phrase).size() > 1 || has(phrase, {Cue::versus}) ||
      (has(phrase, {Cue::from}) && has(phrase, {Cue::to})) ||
      (has(phrase, {Cue::conjunction}) && (cue == Cue::difference || has(phrase, {Cue::between})));
  if (names_both) return of_two(phrase, {Cue::to, Cue::conjunction, Cue::versus}, scope, subtract);
  if (operands_.is_bare(phrase) && !memory_.results().empty()) {
    return first_of({[&] { return change_in_mind(cue, phrase); },
                     [&] {
                       if (memory_.newest().is_call()) words_.fail("incomplete");
                       return change_over_implied_years(cue, phrase, scope);
                     }});
  }
  return change_over_implied_years(cue, phrase, scope);
}

// "How much lower is A than B?" The words give the order, whatever the dates.
Term Grammar::comparison(const Phrase& phrase, std::size_t at, const Scope& scope) {
  const Cue cue = phrase[at].cue;
  Phrase rest = before(phrase, at) + after(phrase, at);
  if (!has(rest, {Cue::versus})) {
    if (cue != Cue::excess) words_.fail("incomplete");
    rest = phrase;
    rest[at].cue = Cue::difference;
    return term(rest, scope);
  }
  return of_two(rest, {Cue::versus}, scope, [&](const Terms& terms, bool /*from_first*/) {
    const Cue operation = cue == Cue::multiple ? Cue::over
                          : cue == Cue::excess ? Cue::minus
                                               : Cue::taken_from;
    return apply(operation, terms[0], terms[1]);
  });
}

// "What is the change?": of the last two figures, or the one already made of them.
Term Grammar::change_in_mind(Cue cue, const Phrase& phrase) {
  const Term& newest = memory_.newest();
  const bool names_kind = first_function(phrase) < phrase.size();
  if (!names_kind && !has_only(phrase, {Cue::several, Cue::total, Cue::hint, Cue::word}))
    words_.fail("unread", {typed(phrase)});
  const std::optional<Term> standing = memory_.standing_change();
  if (!names_kind && standing && newest != *standing && (cue != Cue::difference || !newest.is_call()))
    return cue == Cue::decrease ? subtraction(cue, standing->args[1], standing->args[0], false) : *standing;

  // "Its change", after one figure of another row: over the same years as before.
  const Terms changes = memory_.of_kind(Cue::change);
  const bool is_alone =
      newest.fact != nullptr && memory_.results().size() > 1 && memory_.results()[1].is_call();
  if (is_alone && !names_kind && cue == Cue::change && !changes.empty()) {
    if (std::optional<Term> moved = operands_.moved(changes.front(), {}, newest.fact)) return *moved;
  }
  const Terms pair = pair_in_mind(phrase);
  if (cue != Cue::difference && pair[0].is_call() != pair[1].is_call()) words_.fail("unsure");
  return subtraction(cue, pair[0], pair[1], false);
}

// "The change in sales": one year is named, or none.
Term Grammar::change_over_implied_years(Cue cue, const Phrase& phrase, const Scope& scope) {
  if (cells_ == nullptr || cells_->periods().empty()) words_.fail("incomplete");
  const std::vector<std::string>& periods = cells_->periods();
  const std::vector<std::string> years = years_in(phrase);
  const Phrase what = without(phrase, {Cue::year, Cue::several});
  const auto between = [&](const std::string& first, const std::string& last) {
    const Terms terms =
        together({what + Phrase{year_item(first)}, what + Phrase{year_item(last)}}, scope, Cue::minus);
    return subtraction(cue == Cue::decrease ? cue : Cue::change, terms[0], terms[1], true);
  };
  const Facts in_mind = memory_.facts();
  const std::string year_in_mind = in_mind.empty() ? "" : in_mind.front()->period;

  // "Five years" may count the years passed or the columns.
  if (const std::size_t at = position(phrase, {Cue::several}); at < phrase.size() && phrase[at].count > 2) {
    const std::string last = years.empty() ? periods.back() : years.front();
    const bool counts_columns = phrase[at].count == periods.size() && last == periods.back();
    return between(counts_columns ? periods.front() : years_before(last, phrase[at].count), last);
  }
  if (!years.empty()) {
    const std::string& year = years.front();
    const bool is_start = has(phrase, {Cue::from}) || (cells_->is_index() && year == periods.front());
    if (is_start) return between(year, year_in_mind > year ? year_in_mind : periods.back());
    if (cells_->is_index() || cue == Cue::difference || has(phrase, {Cue::to, Cue::between}))
      words_.fail("incomplete");
    return first_of({[&] { return between(years_before(year, 1), year); },
                     [&] { return change_within_year(cue, phrase, scope); }});
  }

  // The years of the last two figures if they are of what is named; else those of the last change.
  if (memory_.results().size() > 1 && !memory_.results()[0].is_call() && !memory_.results()[1].is_call()) {
    const Terms pair = memory_.pair();
    const std::optional<Term> moved = operands_.moved(Term::sum_of(pair), what);
    if (moved) return subtraction(cue, moved->args[0], moved->args[1], false);
  }
  if (!operands_.is_bare(what)) {
    const std::optional<Term> moved = operands_.earlier(Cue::change, what, scope);
    if (moved) return cue == Cue::decrease ? subtraction(cue, moved->args[1], moved->args[0], false) : *moved;
  }
  if (cue == Cue::difference || (periods.size() != 2 && !cells_->is_index())) words_.fail("incomplete");
  return between(periods.front(),
                 cells_->is_index() && year_in_mind > periods.front() ? year_in_mind : periods.back());
}

// From the year's opening balance to its closing one.
Term Grammar::change_within_year(Cue cue, const Phrase& phrase, const Scope& scope) {
  const auto at_the = [&](WordClass edge) {
    Item item;
    item.stems = words_.stems_of(edge);
    return phrase + Phrase{item};
  };
  const Terms terms = together({at_the(WordClass::opening), at_the(WordClass::closing)}, scope, Cue::minus);
  return subtraction(cue, terms[0], terms[1], true);
}

Term Grammar::growth(Cue cue, const Phrase& phrase, const Scope& scope) {
  const Cue direction = cue == Cue::shrinkage ? Cue::decrease : Cue::change;
  const auto rate_of = [&](const Term& change) {
    return as_percent(Term::call("/", {change, operands_.base_of(change)}));
  };
  const std::vector<std::string> years = years_in(phrase);
  const bool is_return = cue == Cue::yield || cue == Cue::rate_of_return;
  const bool is_index = cells_ != nullptr && cells_->is_index();
  // Elsewhere a return is a figure of its own; and "the return in 2009" is what such a table prints.
  if (cue == Cue::yield && (!is_index || (years.size() == 1 && !has(phrase, {Cue::several, Cue::from}))))
    words_.fail("unsure");
  if (is_return && is_index && years.size() == 1 && !has(phrase, {Cue::several, Cue::from}))
    return rate_of(change(direction, phrase + Phrase{year_item(cells_->periods().front())}, scope));

  if (operands_.is_bare(phrase) && first_function(phrase) == phrase.size() && !memory_.results().empty()) {
    if (!has_only(phrase, {Cue::several, Cue::total, Cue::hint, Cue::word}))
      words_.fail("unread", {typed(phrase)});
    const Term& newest = memory_.newest();
    if (newest.is_growth() && direction == Cue::change) return as_percent(newest);
    if (const std::optional<Term> standing = memory_.standing_change()) {
      // Whichever way round it was taken, its rate runs with time.
      return rate_of(subtraction(direction, standing->args[1], standing->args[0], true));
    }
  }
  return rate_of(change(direction, phrase, scope));
}

// A change runs from the earlier figure to the later, and a decrease the other way. A difference is the
// first less the second.
Term Grammar::subtraction(Cue cue, Term first, Term second, bool from_first) {
  const std::string first_moment = operands_.moment(first);
  const std::string second_moment = operands_.moment(second);
  const bool is_dated = !first_moment.empty() && !second_moment.empty() && first_moment != second_moment;
  bool second_leads = from_first;
  if (cue != Cue::difference && is_dated) {
    second_leads = first_moment < second_moment;
  } else if (cue != Cue::difference && !from_first) {
    if (cue == Cue::decrease) words_.fail("unsure");
    add_once(assumptions_, words_.say("no_order"));
  }
  if (second_leads != (cue == Cue::decrease)) std::swap(first, second);
  return apply(Cue::minus, std::move(first), std::move(second));
}

}  // namespace fundqa::arithmetic
