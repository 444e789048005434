// The part of the grammar for functions of several figures: sums, averages, ratios and shares.
#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "rules/arithmetic_grammar.h"

namespace fundqa::arithmetic {
namespace {

bool is_change_cue(Cue cue) { return cue == Cue::change || cue == Cue::decrease || cue == Cue::difference; }

bool is_growth_cue(Cue cue) {
  return contains(std::array{Cue::growth, Cue::shrinkage, Cue::yield, Cue::rate_of_return}, cue);
}

std::size_t count_said(const Phrase& phrase) {
  const std::size_t at = position(phrase, {Cue::several});
  return at < phrase.size() ? phrase[at].count : 0;
}

// The parts of "A, B and C".
std::vector<Phrase> listed_parts(const Phrase& phrase) {
  std::vector<Phrase> parts(1);
  for (std::size_t at = 0; at < phrase.size(); ++at) {
    const bool separates = phrase[at].cue == Cue::conjunction ||
                           (phrase[at].cue == Cue::comma && has(after(phrase, at), {Cue::conjunction}));
    if (!separates) {
      parts.back().push_back(phrase[at]);
    } else {
      parts.emplace_back();
    }
  }
  std::erase_if(parts, [](const Phrase& part) {
    return without(part, {Cue::ask, Cue::be, Cue::of, Cue::between, Cue::figure, Cue::comma}).empty();
  });
  return parts;
}

}  // namespace

std::size_t Grammar::first_function(const Phrase& phrase) {
  return position(phrase,
                  {Cue::change, Cue::decrease, Cue::difference, Cue::growth, Cue::shrinkage, Cue::yield,
                   Cue::rate_of_return, Cue::sum, Cue::average, Cue::maximum, Cue::minimum, Cue::ratio,
                   Cue::product, Cue::portion, Cue::percent, Cue::negative, Cue::absolute});
}

// "The minimum payment" may be the table's subject, and "the average" one of its rows.
Term Grammar::function_or_label(const Phrase& phrase, std::size_t at, const Scope& scope) {
  const Reading as_function = [&] { return function(phrase, at, scope); };
  const Reading as_label = [&] { return operands_.single(phrase, scope); };
  const Cue cue = phrase[at].cue;
  const bool spans_years = years_in(phrase).size() > 1 || has(phrase, {Cue::several});
  if (cells_ == nullptr || spans_years || operands_.is_bare(phrase)) return as_function();
  const bool qualifies = contains(std::array{Cue::minimum, Cue::maximum, Cue::average}, cue);
  const bool is_reports_word = std::ranges::all_of(phrase[at].stems, [&](const std::string& stem) {
    return cells_->in_a_label(stem) || (qualifies && cells_->in_caption(stem));
  });
  if (is_reports_word && qualifies && !has(phrase, {Cue::conjunction})) return as_label();
  // "The percentage of bonds" names no whole, and may be printed.
  if (cue == Cue::percent && !has(after(phrase, at), {Cue::be, Cue::part, Cue::to, Cue::versus}))
    return first_of({as_label, as_function});
  // A label with "change" and the question's other words is too seldom the change that is asked for.
  if (is_change_cue(cue) && operands_.names_in(phrase) > 0) return as_function();
  if (is_reports_word && !is_change_cue(cue) && cue != Cue::percent) return first_of({as_label, as_function});
  return first_of({as_function, as_label});
}

Term Grammar::function(const Phrase& phrase, std::size_t at, const Scope& scope) {
  const Cue cue = phrase[at].cue;
  const Phrase lead = before(phrase, at);
  const Phrase rest = lead + after(phrase, at);

  // "That change", and as an operand "the change", is one that was worked out before.
  const bool lists =
      has(rest, {Cue::conjunction, Cue::between, Cue::several, Cue::those, Cue::versus, Cue::to});
  const bool recalls = scope.is_operand || has(lead, {Cue::that, Cue::previous});
  if (recalls && !lists && first_function(rest) == rest.size()) {
    if (std::optional<Term> result = operands_.earlier(cue, without(rest, {Cue::previous}), scope))
      return *result;
  }
  if (has(lead, {Cue::that, Cue::previous}) && memory_.results().empty()) words_.fail("no_earlier");

  if (is_change_cue(cue)) return change(cue, rest, scope);
  if (is_growth_cue(cue)) return growth(cue, rest, scope);
  if (cue == Cue::ratio) return ratio(rest, scope);
  if (cue == Cue::portion) return share(lead, after(phrase, at), scope);
  if (cue == Cue::percent) return as_percent(share(lead, after(phrase, at), scope));
  if (cue == Cue::negative || cue == Cue::absolute)
    return Term::call(cue == Cue::negative ? "neg" : "abs", {term(rest, scope)});
  if (const std::size_t by = position(rest, {Cue::by}); cue == Cue::product && by < rest.size())
    return combined(Cue::times, before(rest, by), after(rest, by), scope);
  Term result = fold(cue, list(rest, scope, cue));
  // Said once, "average" may name the column "Average" or ask for a mean, but not both.
  const bool is_said_again =
      std::ranges::any_of(rest, [&](const Item& item) { return item.stems == phrase[at].stems; });
  if (cue != Cue::sum && !operands_.is_bare(rest) && !is_said_again && labels_have(result, phrase[at]))
    words_.fail("unsure");
  return result;
}

// Whether each cell of the term has the item's word in its row's label or its column's.
bool Grammar::labels_have(const Term& term, const Item& item) const {
  const Facts facts = term.facts();
  return !facts.empty() && std::ranges::all_of(facts, [&](const Fact* fact) {
    return std::ranges::any_of(words_.tokens(fact->row_label + " " + fact->column_label),
                               [&](const Token& token) { return contains(item.stems, words_.stem(token)); });
  });
}

// "The total" is a row of the table, an earlier sum, or a sum to be made.
Term Grammar::total(const Phrase& phrase, const Scope& scope) {
  const Reading as_cell = [&] { return operands_.single(phrase, scope); };
  const std::size_t at = position(phrase, {Cue::total});
  const Phrase rest = before(phrase, at) + after(phrase, at);
  const Reading as_sum = [&] { return fold(Cue::sum, list(rest, scope, Cue::sum)); };
  const bool is_bare = operands_.is_bare(phrase);
  if (years_in(phrase).size() > 1 || has(phrase, {Cue::several}) || (is_bare && has(phrase, {Cue::those})))
    return as_sum();
  if (has(phrase, {Cue::conjunction})) return first_of({as_cell, as_sum});
  // Where the table has no total, "the total cost" is the sum of costs that was just made.
  const bool has_total = cells_ != nullptr && cells_->in_a_label(phrase[at].stems.front());
  if (!has_total && !is_bare && years_in(phrase).empty() && !memory_.results().empty() &&
      memory_.newest().is("+") && operands_.moved(memory_.newest(), rest) == memory_.newest()) {
    return memory_.newest();
  }
  // Of an ordinary dataset, "and the total?" is more likely a new query.
  if (cells_ == nullptr || scope.is_operand || operands_.names_in(phrase) > 0 || points_back(phrase) ||
      memory_.results().size() < 2 || memory_.newest().is("+")) {
    return as_cell();
  }
  const Terms group = memory_.group(0);
  const Facts facts = Term::sum_of(group).facts();
  const std::vector<std::string> years = years_in(phrase);
  const bool fits =
      years.empty() || std::ranges::all_of(facts, [&](const Fact* fact) { return fact->period == years[0]; });
  if (group.size() < 2 || !fits) return as_cell();
  const bool spans_periods = facts.size() > 1 && facts.front()->period != facts.back()->period;
  if (has_total && (!spans_periods || facts.front()->row != facts.back()->row)) words_.fail("unsure");
  return fold(Cue::sum, group);
}

// "The total including 2006", "and the average, including that?": one more figure for those in mind.
Term Grammar::including(const Phrase& left, const Phrase& right, const Scope& scope) {
  if (!operands_.is_bare(left)) {
    const Terms terms = together({left, right}, scope, Cue::plus);
    // A total of the table may include it already.
    if (!terms[0].is("+") && cells_ != nullptr && terms[0].fact != nullptr && cells_->sums_up(*terms[0].fact))
      words_.fail("unsure");
    return apply(Cue::plus, terms[0], terms[1]);
  }
  if (!has_only(left, {Cue::sum, Cue::total, Cue::average, Cue::hint, Cue::several})) words_.fail("unsure");
  const Cue cue = has(left, {Cue::average}) || (has_only(left, {}) && memory_.newest().is_average())
                      ? Cue::average
                      : Cue::sum;
  if (operands_.is_bare(right) && has(right, {Cue::several})) return fold(cue, list_in_mind(right, cue));

  Terms terms = memory_.group(0);
  Scope inner = scope;
  inner.is_operand = true;
  const bool lists = has(right, {Cue::conjunction}) && years_in(right).size() > 1;
  for (const Term& more : lists ? list(right, inner, cue) : Terms{term(right, inner)}) add_once(terms, more);
  return fold(cue, terms);
}

Term Grammar::ratio(const Phrase& phrase, const Scope& scope) {
  const auto divide = [&](const Terms& terms, bool from_first) {
    // "The ratio from 2007 to 2008" has the later year on top.
    const bool turns = from_first && operands_.moment(terms[0]) < operands_.moment(terms[1]);
    return apply(Cue::over, terms[turns ? 1 : 0], terms[turns ? 0 : 1]);
  };
  const Cues joints = {Cue::to, Cue::conjunction, Cue::versus, Cue::by};
  if (has(phrase, joints)) return of_two(phrase, joints, scope, divide);
  if (operands_.is_bare(phrase)) return divide(pair_in_mind(phrase), false);
  if (std::optional<Term> moved = operands_.earlier(Cue::ratio, phrase, scope)) return *moved;
  words_.fail("incomplete");
}

// `lead` and `rest` stand around "percentage" or "portion".
Term Grammar::share(const Phrase& lead, const Phrase& rest, const Scope& scope) {
  if (!has_only(lead, {})) words_.fail("unsure");
  if (has_only(rest, {})) return share_in_mind();
  const Phrase text = without(rest, {Cue::open, Cue::close});
  const std::size_t start =
      std::ranges::find_if(text, [](const Item& item) { return item.cue != Cue::comma; }) - text.begin();
  const bool opens_with_of = text[start].cue == Cue::of;

  std::vector<Reading> readings;
  const auto split_at_each = [&](Cues joints, bool whole_first) {
    for (std::size_t at = start + 1; at + 1 < text.size(); ++at) {
      if (!contains(joints, text[at].cue) ||
          without(after(before(text, at), start), {Cue::be, Cue::comma, Cue::figure}).empty())
        continue;
      readings.emplace_back([&, at, whole_first] {
        const Phrase first = before(text, at);
        const Phrase second = after(text, at);
        const Terms terms =
            together({whole_first ? second : first, whole_first ? first : second}, scope, Cue::portion);
        if (terms[0].is_percent() || terms[1].is_percent()) words_.fail("unlike");
        return apply(Cue::over, terms[0], terms[1]);
      });
    }
  };
  if (opens_with_of) {
    split_at_each({Cue::be, Cue::part}, true);                           // "of the total is cash"
    if (readings.empty()) split_at_each({Cue::to, Cue::versus}, false);  // "of cash to the total"
    if (readings.empty()) split_at_each({Cue::comma}, true);  // "cash is what percentage of the total"
  } else if (first_function(text) < text.size() && !has(text, {Cue::of})) {
    return term(text, scope);  // "by what percentage did sales increase"
  } else {
    split_at_each({Cue::of}, false);  // "is cash of the total"
    std::ranges::reverse(readings);
  }
  if (readings.empty()) {
    if (std::optional<Term> moved = operands_.earlier(Cue::portion, text, scope)) return *moved;
  }
  return first_of(readings);
}

// "What percentage is that?"
Term Grammar::share_in_mind() {
  const Term& last = memory_.newest();
  if (last.is_ratio() || (last.is_percent() && last.is_call())) return last.as_ratio();
  if (const std::optional<Term> change = memory_.standing_change())
    return Term::call("/", {*change, operands_.base_of(*change)});
  const Terms pair = memory_.pair();
  const auto is_total = [&](const Term& term) {
    return term.is("+") || (term.fact != nullptr && cells_->sums_up(*term.fact));
  };
  if (is_total(pair[0]) == is_total(pair[1])) words_.fail("unsure");
  return is_total(pair[1]) ? apply(Cue::over, pair[0], pair[1]) : apply(Cue::over, pair[1], pair[0]);
}

Term Grammar::fold(Cue cue, const Terms& terms) {
  if (terms.size() < 2) words_.fail("incomplete");
  if (cue == Cue::maximum || cue == Cue::minimum) {
    for (const Term& term : terms) apply(Cue::greater, terms.front(), term);  // fails unless they are alike
    return Term::call(cue == Cue::maximum ? "greatest" : "least", terms);
  }
  Term result = terms.front();
  for (const Term& term : std::span(terms).subspan(1))
    result = apply(cue == Cue::product ? Cue::times : Cue::plus, result, term);
  if (cue != Cue::average) return result;
  return Term::call("/", {std::move(result), Term::number(std::to_string(terms.size()))});
}

Grammar::Terms Grammar::list(const Phrase& whole, const Scope& scope, Cue function) {
  if (has(whole, {Cue::alternative})) words_.fail("unsure");  // "which is higher, A or B" wants a name
  const Phrase phrase = without(whole, {Cue::sum, Cue::several});
  const std::vector<Phrase> parts = listed_parts(phrase);
  const std::vector<std::string> years = years_in(phrase);
  const std::size_t count = count_said(whole);
  const bool lists_nothing = parts.size() < 2 && years.size() < 2;
  if (lists_nothing && years.empty() && !memory_.results().empty()) {
    if (operands_.is_bare(phrase)) return list_in_mind(whole, function);
    // "The average sales", after some years' sales, are theirs.
    const Terms group = memory_.group(0);
    const Term sum = Term::sum_of(group);
    const bool has_count = count == 0 ? group.size() > 1 : group.size() == count;
    if (has_count && operands_.moved(sum, phrase) == sum) return group;
  }

  std::vector<Phrase> sides = by_time(phrase);
  const bool is_range = years.size() == 2 && !sides.empty() && has(phrase, {Cue::to, Cue::between});
  if (is_range || lists_nothing) {
    // An average is of all years unless it says otherwise; a sum must say so.
    if (!is_range && function == Cue::sum && !has(whole, {Cue::several})) words_.fail("incomplete");
    sides.clear();
    for (const std::string& year : years_spanned(years, count))
      sides.push_back(without(phrase, {Cue::year, Cue::conjunction}) + Phrase{year_item(year)});
  }
  const Terms terms =
      together(sides.empty() ? parts : sides, scope, function == Cue::product ? Cue::times : Cue::plus);
  if (count > 0 && terms.size() != count) words_.fail("unsure");
  return terms;
}

// From one named year to the other; or `count` years that end in the one named; or all of the table's.
std::vector<std::string> Grammar::years_spanned(const std::vector<std::string>& named,
                                                std::size_t count) const {
  if (cells_ == nullptr) words_.fail("incomplete");
  if (named.empty()) return cells_->periods();
  const int last = std::stoi(std::ranges::max(named));
  const int first =
      named.size() > 1 ? std::stoi(std::ranges::min(named)) : last + 1 - static_cast<int>(count);
  std::vector<std::string> years;
  for (int year = first; year <= last; ++year) years.push_back(std::to_string(year));
  if (years.size() > cells_->periods().size()) words_.fail("incomplete");
  return years;
}

// "The sum", "the average of those three", "the sum of the changes".
Grammar::Terms Grammar::list_in_mind(const Phrase& phrase, Cue function) {
  const std::size_t count = count_said(phrase);
  const Phrase rest = without(phrase, {Cue::sum, Cue::several, Cue::total, Cue::hint});
  if (function == Cue::product || first_function(rest) < rest.size()) return pair_in_mind(phrase);
  if (!has_only(rest, {Cue::word})) words_.fail("unread", {typed(rest)});
  // Of an ordinary dataset, "and the average?" is more likely a new query.
  if (cells_ == nullptr && function != Cue::sum && !has(phrase, {Cue::those, Cue::several}))
    words_.fail("unsure");
  const Terms group = memory_.group(count);
  const bool is_summed = function == Cue::sum && Term::sum_of(group) == memory_.newest();
  return group.size() < 2 || is_summed ? memory_.pair() : group;
}

// The two results that a bare phrase means: "them", "the two percentages".
Grammar::Terms Grammar::pair_in_mind(const Phrase& phrase) const {
  const std::size_t kind = first_function(phrase);
  const Phrase rest = before(phrase, kind) + after(phrase, kind);
  if (!has_only(rest, {Cue::several, Cue::total, Cue::hint, Cue::word}) || count_said(phrase) > 2)
    words_.fail("unread", {typed(rest)});
  if (kind == phrase.size()) return memory_.pair();
  const Terms results = memory_.of_kind(phrase[kind].cue);
  if (results.size() < 2) words_.fail("no_earlier");
  return {results[1], results[0]};
}

// Reads two operands on either side of one of the joints. `make` also learns whether "from" came first.
Term Grammar::of_two(const Phrase& phrase, Cues joints, const Scope& scope,
                     const std::function<Term(const Terms&, bool)>& make) {
  if (const std::vector<Phrase> sides = by_time(phrase); sides.size() == 2)
    return make(together(sides, scope, Cue::minus), has(phrase, {Cue::from}) && has(phrase, {Cue::to}));
  std::vector<Reading> readings;
  for (std::size_t at = 1; at + 1 < phrase.size(); ++at) {
    if (!contains(joints, phrase[at].cue)) continue;
    readings.emplace_back([&, at] {
      // What comes before "between" or "from" is said of both.
      const Phrase left = before(phrase, at);
      const std::size_t opener = position(left, {phrase[at].cue == Cue::to ? Cue::from : Cue::between});
      const bool is_opened = opener < left.size();
      const Phrase shared = is_opened ? without(before(left, opener), {Cue::that, Cue::it}) : Phrase();
      const Terms terms =
          together({without(left, {Cue::between}), shared + after(phrase, at)}, scope, Cue::minus);
      return make(terms, is_opened && phrase[at].cue == Cue::to);
    });
  }
  return first_of(readings);
}

// "Sales from the start of 2007 to the end of 2008" as one phrase for each year. None unless there are
// several years, with nothing but times and joints between them.
std::vector<Phrase> Grammar::by_time(const Phrase& phrase) const {
  const auto is_year = [](const Item& item) { return item.cue == Cue::year; };
  if (std::ranges::count_if(phrase, is_year) < 2) return {};
  auto first = std::ranges::find_if(phrase, is_year);
  const auto end = std::find_if(phrase.rbegin(), phrase.rend(), is_year).base();
  while (first != phrase.begin() && (operands_.is_time_word(first[-1]) || first[-1].cue == Cue::of)) --first;

  const Phrase shared = Phrase(phrase.begin(), first) + Phrase(end, phrase.end());
  std::vector<Phrase> sides;
  Phrase time;
  Phrase last_time;  // "the first quarter of 2007 and 2008"
  for (const Item& item : std::span(first, end)) {
    if (operands_.is_time_word(item)) {
      time.push_back(item);
    } else if (is_year(item)) {
      if (!time.empty()) last_time = std::exchange(time, {});
      sides.push_back(shared + last_time + Phrase{item});
    } else if (!is_glue(item) && item.cue != Cue::versus && item.cue != Cue::hint) {
      return {};
    }
  }
  return sides;
}

}  // namespace fundqa::arithmetic
