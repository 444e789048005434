// The part of the grammar for functions of lists: the change, sum, average or ratio of some figures.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "rules/arithmetic_grammar.h"

namespace fundqa::arithmetic {
namespace {

constexpr std::initializer_list<Cue> function_cues = {
    Cue::change,  Cue::decrease, Cue::difference, Cue::growth,  Cue::sum,     Cue::average,  Cue::maximum,
    Cue::minimum, Cue::ratio,    Cue::product,    Cue::portion, Cue::percent, Cue::negative, Cue::absolute};

bool is_change(Cue cue) { return cue == Cue::change || cue == Cue::decrease || cue == Cue::difference; }

std::vector<Item> all_but(Items items, std::size_t at) {
  std::vector<Item> rest(items.begin(), items.end());
  rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(at));
  return rest;
}

std::string period_of(const Term& term) { return term.fact == nullptr ? "" : term.fact->period; }

// Whether two results are the same program on other figures.
bool same_shape(const Term& a, const Term& b) {
  return a.kind == b.kind && (a.kind != Term::Kind::call || a.text == b.text);
}

}  // namespace

std::optional<Term> Grammar::function(Items items, const Scope& scope) {
  std::size_t at = position(items, function_cues);
  const bool several =
      operands_.years(items).size() > 1 || has(items, {Cue::both, Cue::all_three}) ||
      (has(items, {Cue::those}) && !operands_.names_something(items) && operands_.years(items).empty());
  if (at == items.size()) {
    at = position(items, {Cue::total});
    if (at == items.size() || (!several && !has(items.subspan(at), {Cue::conjunction}))) return std::nullopt;
    return fold_list(Cue::sum, all_but(items, at), scope);
  }
  Cue cue = items[at].cue;
  std::vector<Item> rest = all_but(items, at);
  // "The average price" may be a label, and "the minimum payment" the table's subject.
  const bool qualifies = at + 1 < items.size() && items[at + 1].cue == Cue::word;
  if (!several && !is_change(cue) && cue != Cue::sum && cue != Cue::percent &&
      (operands_.is_label_word(items[at]) || (qualifies && (cue == Cue::minimum || cue == Cue::maximum)))) {
    return std::nullopt;
  }

  const std::size_t next = position(rest, function_cues);
  if (cue == Cue::percent && next == at && next < rest.size() && is_change(rest[next].cue)) {
    cue = rest[next].cue == Cue::decrease ? Cue::decrease : Cue::growth;
    rest = all_but(rest, next);
    if (cue == Cue::decrease) {
      const Term fall = change(cue, rest, scope);
      return as_percent(Term::call("/", {fall, fall.args[0]}));
    }
  }
  const bool points_back = at > 0 && (items[at - 1].cue == Cue::that || has(items.first(at), {Cue::that}));
  const bool bare = !has(rest, {Cue::conjunction, Cue::to, Cue::between}) && !several &&
                    position(rest, function_cues) == rest.size();
  if (bare && (depth_ > 1 || (points_back && cue != Cue::growth))) {
    if (std::optional<Term> result = operands_.earlier(cue, rest)) return result;
  }
  if (cue == Cue::percent || cue == Cue::portion) {
    const Term ratio = share(items.subspan(at + 1), scope);
    if (operands_.names_something(items.first(at))) operands_.fail("unsure");
    return cue == Cue::percent ? as_percent(ratio) : ratio;
  }
  return call(cue, rest, scope);
}

Term Grammar::call(Cue cue, Items rest, const Scope& scope) {
  if (cue == Cue::growth) {
    const Term difference = change(Cue::change, rest, scope);
    return as_percent(Term::call("/", {difference, difference.args[1]}));
  }
  if (is_change(cue)) return change(cue, rest, scope);
  if (cue == Cue::negative || cue == Cue::absolute) {
    return Term::call(cue == Cue::negative ? "neg" : "abs", {term(rest, scope)});
  }
  if (cue != Cue::ratio) return fold_list(cue, rest, scope);
  const std::size_t to = position(rest, {Cue::to});
  if (to < rest.size()) {
    auto [first, second] = pair(rest.first(to), rest.subspan(to + 1), scope);
    // "The ratio from 2007 to 2008" has the later year on top.
    if (has(rest.first(to), {Cue::from})) std::swap(first, second);
    return apply(Cue::over, std::move(first), std::move(second));
  }
  const std::vector<Term> terms = list(rest, scope);
  if (terms.size() != 2) operands_.fail("incomplete");
  return apply(Cue::over, terms[0], terms[1]);
}

Term Grammar::change(Cue cue, Items rest, const Scope& scope) {
  std::vector<std::string> years = operands_.years(rest);
  const bool from_to = position(rest, {Cue::from}) < position(rest, {Cue::to}) && has(rest, {Cue::to});
  const std::size_t joint = position(rest, {Cue::conjunction});
  const bool two_things =
      joint < rest.size() && (years.size() < 2 || operands_.names_something(rest.subspan(joint)));
  if (two_things && (cue == Cue::difference || has(rest, {Cue::between}))) {
    const std::vector<Term> terms = list(rest, scope);
    if (terms.size() != 2) operands_.fail("unsure");
    return ordered_change(cue, terms[0], terms[1], false);
  }
  if (years.empty() && !operands_.names_something(rest)) return change_in_mind(cue, rest);

  if (years.size() == 1 && cue != Cue::difference && !has(rest, {Cue::from, Cue::to, Cue::between})) {
    years.insert(years.begin(), std::to_string(std::stoi(years.front()) - 1));  // the change during 2009
  } else if (years.empty()) {
    if (std::optional<Term> result = operands_.earlier(cue, rest)) return *result;
    const std::vector<Term> recent = operands_.recent();
    if (recent.size() > 1 && recent[0].fact != nullptr && recent[1].fact != nullptr) {
      if (auto result = operands_.moved(change_in_mind(cue, {}), rest)) return *result;
    }
    years = operands_.periods();
  }
  if (years.size() != 2) operands_.fail("incomplete");
  Term first = operands_.in_year(rest, years[0], scope);
  Term second = operands_.in_year(rest, years[1], {"", first.facts(), {}});
  return ordered_change(cue, std::move(first), std::move(second), from_to);
}

// "What is the change?": of the last two figures, or the change already made of them.
Term Grammar::change_in_mind(Cue cue, Items rest) {
  const std::size_t kind = position(rest, function_cues);
  if (kind < rest.size()) {
    const std::vector<Term> terms = list_in_mind(rest);
    if (terms.size() != 2) operands_.fail("incomplete");
    return ordered_change(cue, terms[0], terms[1], false);
  }
  operands_.require_only_pointing(without(rest, {Cue::both}));
  const std::vector<Term> recent = operands_.recent();
  const auto made = std::ranges::find_if(recent, [](const Term& term) { return term.is("-"); });
  if (made != recent.end()) {
    const auto fresh = std::count_if(recent.begin(), made, [&](const Term& term) {
      const auto has_change = [&](const Term& part) { return part.is("/") && part.args[0] == *made; };
      return !contains(made->args, term) && !has_change(term) && !(term.is("*") && has_change(term.args[0]));
    });
    const bool two_changes =
        cue == Cue::difference && made == recent.begin() && recent.size() > 1 && recent[1].is("-");
    const bool two_ratios = cue == Cue::difference && is_kind(recent.front(), Cue::ratio);
    operands_.followed_up = true;
    if (fresh == 0 && !two_changes && !two_ratios) {
      return cue == Cue::decrease ? ordered_change(cue, made->args[1], made->args[0], false) : *made;
    }
    // "Its change", after a figure of another row: the same years there.
    if (cue == Cue::change && recent.front().fact != nullptr &&
        (recent.size() < 2 || recent[1].fact == nullptr)) {
      if (std::optional<Term> moved = operands_.moved_beside(*made, *recent.front().fact)) return *moved;
    }
  }
  const std::vector<Term> terms = list_in_mind(rest);
  if (terms.size() != 2) operands_.fail("incomplete");
  return ordered_change(cue, terms[0], terms[1], false);
}

// A change runs from the earlier period to the later; a difference of two things is the first less the
// second.
Term Grammar::ordered_change(Cue cue, Term first, Term second, bool from_first) {
  const bool dated =
      !period_of(first).empty() && !period_of(second).empty() && period_of(first) != period_of(second);
  const bool second_is_later = from_first || (dated && period_of(first) < period_of(second));
  if (!dated && !from_first && cue == Cue::decrease) operands_.fail("unsure");
  if (second_is_later != (cue == Cue::decrease)) std::swap(first, second);
  return apply(Cue::minus, std::move(first), std::move(second));
}

// What follows "what percentage": "of the total is due to leases".
Term Grammar::share(Items items, const Scope& scope) {
  const std::size_t verb = position(items, {Cue::be, Cue::part, Cue::that});
  const std::size_t joint =
      verb == 1 && items[verb].cue == Cue::that ? 2 + position(items.subspan(2), {Cue::be, Cue::part}) : verb;
  if (items.empty() || items.front().cue != Cue::of || joint + 1 >= items.size()) {
    if (const std::size_t of = position(items, {Cue::of});
        verb == 0 && of + 1 < items.size() && of > 1 && !has(items.subspan(of + 1), {Cue::of})) {
      auto [part, whole] = pair(items.first(of), items.subspan(of + 1), scope);  // "is that of the total"
      return apply(Cue::over, std::move(part), std::move(whole));
    }
    operands_.require_only_pointing(items);
    const Term last = operands_.last(1).front();  // "what percentage is that?"
    if (!is_kind(last, Cue::ratio) && !last.is("-")) operands_.fail("incomplete");
    return last.is("-") ? Term::call("/", {last, last.args[1]}) : last;
  }
  auto [whole, part] = pair(items.first(joint), items.subspan(joint + 1), scope);
  return apply(Cue::over, std::move(part), std::move(whole));
}

Term Grammar::fold_list(Cue cue, Items rest, const Scope& scope) {
  const std::vector<Item> operands = without(rest, {Cue::sum});
  std::vector<Term> terms = list(operands, scope);
  if (terms.size() < 2) operands_.fail("incomplete");
  if (cue == Cue::maximum || cue == Cue::minimum) {
    if (has(rest, {Cue::alternative})) operands_.fail("unsure");  // "which is higher" wants a name
    return Term::call(cue == Cue::maximum ? "greatest" : "least", std::move(terms));
  }
  Term result = terms.front();
  for (const Term& each : std::span(terms).subspan(1))
    result = apply(cue == Cue::product ? Cue::times : Cue::plus, result, each);
  if (cue != Cue::average) return result;
  return Term::call("/", {std::move(result), Term::number(std::to_string(terms.size()))});
}

std::vector<Term> Grammar::list(Items items, Scope scope) {
  std::vector<std::string> years = operands_.years(items);
  const bool listed = has(items, {Cue::conjunction}) &&
                      has(items, {Cue::that, Cue::it, Cue::former, Cue::latter, Cue::total});
  if (years.empty() && !operands_.names_something(items) && !listed) return list_in_mind(items);

  std::vector<Items> parts;
  for (Items rest = items; !rest.empty();) {
    const std::size_t joint = position(rest, {Cue::conjunction, Cue::comma});
    if (!without(rest.first(joint), {Cue::ask, Cue::be, Cue::of, Cue::between, Cue::both, Cue::figure})
             .empty())
      parts.push_back(rest.first(joint));
    rest = rest.subspan(std::min(joint + 1, rest.size()));
  }
  const auto named =
      std::ranges::count_if(parts, [&](Items part) { return operands_.names_something(part); });
  std::vector<Term> terms;
  if (years.size() > 1 && named <= 1 && position(items, function_cues) == items.size()) {
    if (years.size() == 2 && has(items, {Cue::to})) {  // every year from one to the other
      const auto [low, high] = std::minmax({std::stoi(years[0]), std::stoi(years[1])});
      years.clear();
      for (int year = low; year <= high; ++year) years.push_back(std::to_string(year));
    }
    for (const std::string& year : years) {
      terms.push_back(operands_.in_year(without(items, {Cue::both}), year, scope));
      scope.anchors = terms.back().facts();
    }
    return terms;
  }
  if (years.size() == 1) scope.year = years.front();
  for (const Items part : parts) {
    if (years.size() == 1 && !operands_.names_something(part) && !operands_.years(part).empty() &&
        parts.size() > 2)
      continue;
    terms.push_back(term(without(part, {Cue::both}), scope));
    if (const std::size_t kind = position(part, function_cues); kind < part.size())
      scope.kind = part[kind].cue;
    scope.anchors = terms.back().facts();
  }
  return terms;
}

// The figures that "the sum" or "those two" mean: the last run of results that are alike.
std::vector<Term> Grammar::list_in_mind(Items items) {
  const std::size_t count = has(items, {Cue::all_three}) ? 3 : 2;
  std::vector<Item> rest = without(items, {Cue::both, Cue::all_three, Cue::total});
  if (const std::size_t kind = position(rest, function_cues); kind < rest.size()) {
    const Cue cue = rest[kind].cue;
    operands_.require_only_pointing(without(rest, {cue, cue == Cue::percent ? Cue::change : cue}));
    return operands_.last(count, cue);
  }
  operands_.require_only_pointing(rest);
  const std::vector<Term> recent = operands_.recent();
  if (recent.empty()) operands_.fail("incomplete");
  operands_.followed_up = true;
  const Term& newest = recent.front();
  const bool pair_of_sums = recent.size() > 1 && recent[1].is("+") && !contains(newest.args, recent[1]);
  if (newest.is("+") && !pair_of_sums) return newest.addends();
  if (is_kind(newest, Cue::average) && has(items, {Cue::both, Cue::those})) return newest.args[0].addends();
  if (newest.is("-") && recent.size() > 2 && contains(newest.args, recent[1]) &&
      contains(newest.args, recent[2])) {
    return {recent[2], recent[1]};
  }
  if (recent.size() > 1 && recent[1].is("+") && newest.kind != Term::Kind::call &&
      !contains(recent[1].addends(), newest)) {
    return {recent[1], newest};
  }
  std::vector<Term> alike;
  for (const Term& term : recent) {
    if (same_shape(term, newest)) {
      if (!contains(alike, term)) alike.insert(alike.begin(), term);
    } else if (newest.kind != Term::Kind::call) {
      break;
    }
  }
  if (alike.size() < count) operands_.fail("incomplete");
  // Three figures in a row leave "the difference" open, unless the question counts them.
  const bool counted = has(items, {Cue::both, Cue::all_three}) || newest.kind == Term::Kind::call;
  if (counted) alike.erase(alike.begin(), alike.end() - static_cast<std::ptrdiff_t>(count));
  return alike;
}

}  // namespace fundqa::arithmetic
