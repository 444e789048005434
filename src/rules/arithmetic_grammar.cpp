#include "rules/arithmetic_grammar.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"

namespace fundqa::arithmetic {
namespace {

constexpr std::size_t max_items = 60;
constexpr std::size_t max_term_size = 120;

// The last of the cues outside brackets, so that operators bind from the left; or the size.
std::size_t last_outside_brackets(Items items, std::initializer_list<Cue> cues) {
  int depth = 0;
  for (std::size_t at = items.size(); at-- > 0;) {
    depth += items[at].cue == Cue::close ? 1 : items[at].cue == Cue::open ? -1 : 0;
    if (depth == 0 && contains(cues, items[at].cue)) return at;
  }
  return items.size();
}

// "What is (A plus B)" without its brackets; "(A) times (B)" as it is.
Items without_brackets(Items items) {
  const std::size_t open = position(items, {Cue::open});
  const bool encloses = open < items.size() && items.back().cue == Cue::close &&
                        last_outside_brackets(items, {Cue::open}) == open &&
                        without(items.first(open), {Cue::ask, Cue::be, Cue::of}).empty();
  return encloses ? without_brackets(items.subspan(open + 1, items.size() - open - 2)) : items;
}

// "In 2013, what was the ratio" reads as "what was the ratio in 2013".
void move_preface_to_end(std::vector<Item>& items) {
  while (!items.empty() && (items[0].cue == Cue::conjunction || items[0].cue == Cue::comma))
    items.erase(items.begin());
  const std::size_t ask = position(items, {Cue::ask});
  if (ask < items.size())
    std::rotate(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(ask), items.end());
  while (!items.empty() && items.back().cue == Cue::comma) items.pop_back();
}

// Takes out a "percent" that asks for the result as one, and leaves those that name an operand.
bool take_percent(std::vector<Item>& items) {
  if (items.empty()) return false;
  const bool trailing =
      items.back().cue == Cue::percent &&
      !has(Items(items).last(std::min<std::size_t>(2, items.size())), {Cue::both, Cue::those});
  const bool leading =
      items.size() > 2 && items[0].cue == Cue::ask && items[1].cue == Cue::percent && has(items, {Cue::over});
  if (!trailing && !leading) return false;
  items.erase(trailing ? items.end() - 1 : items.begin() + 1);
  return true;
}

// "The difference of A less B" says its operator twice.
Items without_echo(Items left, Cue cue) {
  const std::size_t noun = cue == Cue::minus  ? position(left, {Cue::difference, Cue::change})
                           : cue == Cue::plus ? position(left, {Cue::sum})
                           : cue == Cue::over ? position(left, {Cue::ratio})
                                              : position(left, {Cue::product});
  const bool echoes = noun + 2 < left.size() && !has(left.first(noun), {Cue::that, Cue::percent}) &&
                      (left[noun + 1].cue == Cue::of || left[noun + 1].cue == Cue::between) &&
                      !has(left.subspan(noun), {Cue::conjunction, Cue::to});
  return echoes ? left.subspan(noun + 2) : left;
}

std::string power_of_ten(int power) { return "1" + std::string(static_cast<std::size_t>(power), '0'); }

}  // namespace

std::vector<Item> without(Items items, std::initializer_list<Cue> cues) {
  std::vector<Item> rest(items.begin(), items.end());
  std::erase_if(rest, [&](const Item& item) { return contains(cues, item.cue); });
  return rest;
}

Program Grammar::read(std::vector<Item> items) {
  if (items.size() > max_items) operands_.fail("unsure");
  static const std::map<Cue, std::pair<int, const char*>> scales = {{Cue::in_units, {0, "value"}},
                                                                    {Cue::in_thousands, {3, "thousands"}},
                                                                    {Cue::in_millions, {6, "millions"}},
                                                                    {Cue::in_billions, {9, "billions"}}};
  const auto is_scale = [](const Item& item) { return scales.contains(item.cue); };
  const auto scale_item = std::ranges::find_if(items, is_scale);
  const auto* scale = scale_item == items.end() ? nullptr : &scales.at(scale_item->cue);
  if (std::erase_if(items, is_scale) > 1) operands_.fail("unsure");

  move_preface_to_end(items);
  const bool percent = take_percent(items);
  const bool says_nothing = without(items, {Cue::ask, Cue::be, Cue::also, Cue::comma}).empty();
  if (says_nothing && !percent && scale == nullptr) operands_.fail("incomplete");

  std::optional<Term> result = repeated(items);
  if (!result) result = term(items, {});
  if (percent) result = as_percent(*result);
  if (scale != nullptr) result = rescaled(*result, scale->first, operands_.followed_up);
  if (result->size() > max_term_size) operands_.fail("unsure");
  return {*result,
          scale != nullptr       ? scale->second
          : result->is_percent() ? "percent"
                                 : "value",
          assumptions_};
}

// "And in 2012?" after a ratio asks for the ratio in 2012.
std::optional<Term> Grammar::repeated(Items items) {
  const std::vector<Term> recent = operands_.recent();
  const bool elliptical = !has(items, {Cue::ask, Cue::be}) || has(items, {Cue::it});
  const bool plain = without(items, {Cue::ask, Cue::be, Cue::it, Cue::also, Cue::comma, Cue::word, Cue::year,
                                     Cue::of, Cue::year_before, Cue::year_after})
                         .empty();
  if (!elliptical || !plain || recent.empty() || recent.front().facts().size() < 2) return std::nullopt;
  std::optional<Term> moved = operands_.moved(recent.front(), items);
  return moved == recent.front() ? std::nullopt : moved;
}

Term Grammar::term(Items items, const Scope& scope) {
  while (!items.empty() && contains(std::array{Cue::also, Cue::comma}, items.front().cue))
    items = items.subspan(1);
  items = without_brackets(items);
  ++depth_;
  std::optional<Term> result = command(items, scope);
  if (!result) result = infix(items, scope);
  if (!result) result = function(items, scope);
  if (!result) result = operands_.single(items, scope);
  --depth_;
  return *result;
}

// "Divide that by 100", "subtract A from B", "add A to B".
std::optional<Term> Grammar::command(Items items, const Scope& scope) {
  const std::size_t verb = position(items, {Cue::add, Cue::subtract, Cue::multiply, Cue::divide});
  if (verb == items.size() || !without(items.first(verb), {Cue::ask, Cue::be}).empty()) return std::nullopt;
  const Cue cue = items[verb].cue;
  const Items rest = items.subspan(verb + 1);
  if (cue == Cue::add && has(rest, {Cue::those, Cue::both, Cue::all_three}))
    return fold_list(Cue::sum, rest, scope);
  const std::size_t joint = last_outside_brackets(rest, {cue == Cue::add        ? Cue::to
                                                         : cue == Cue::subtract ? Cue::from
                                                                                : Cue::by,
                                                         Cue::conjunction});
  const Cue operation = cue == Cue::add        ? Cue::plus
                        : cue == Cue::subtract ? Cue::minus
                        : cue == Cue::multiply ? Cue::times
                                               : Cue::over;
  if (joint == rest.size()) {
    if (rest.empty()) operands_.fail("incomplete");
    auto [last, other] = pair({}, rest, scope);
    return apply(operation, last, other);
  }
  auto [first, second] = pair(rest.first(joint), rest.subspan(joint + 1), scope);
  return cue == Cue::subtract && rest[joint].cue == Cue::from ? apply(operation, second, first)
                                                              : apply(operation, first, second);
}

std::optional<Term> Grammar::infix(Items items, const Scope& scope) {
  for (const std::initializer_list<Cue> level :
       std::initializer_list<std::initializer_list<Cue>>{{Cue::greater, Cue::smaller},
                                                         {Cue::percent_of},
                                                         {Cue::plus, Cue::minus, Cue::taken_from},
                                                         {Cue::times, Cue::over},
                                                         {Cue::power, Cue::squared}}) {
    const std::size_t at = last_outside_brackets(items, level);
    if (at == items.size()) continue;
    const Cue cue = items[at].cue;
    const Items right = items.subspan(at + 1);
    if (cue == Cue::squared && right.empty())
      return apply(Cue::power, term(items.first(at), scope), Term::number("2"));
    // Only a question that starts "is" or "did" compares; "what is more than 5" does not.
    const bool compares = cue == Cue::greater || cue == Cue::smaller;
    if (right.empty() || cue == Cue::squared || (compares && (depth_ > 1 || items.front().cue != Cue::be))) {
      operands_.fail("unread", {items[at].typed});
    }
    auto [first, second] = pair(without_echo(items.first(at), cue), right, scope);
    return apply(cue, std::move(first), std::move(second));
  }
  return std::nullopt;
}

// Each operand lends the other its year, and the row or column that the other leaves unsaid.
std::pair<Term, Term> Grammar::pair(Items left, Items right, Scope scope) {
  std::vector<std::string> years = operands_.years(left);
  for (const std::string& year : operands_.years(right)) add_once(years, year);
  if (years.size() == 1) scope.year = years.front();
  const auto beside = [&](const Term& other) {
    Scope inner = scope;
    const std::vector<const Fact*> facts = other.facts();
    inner.anchors.insert(inner.anchors.begin(), facts.begin(), facts.end());
    return inner;
  };
  const auto only_points = [&](Items items) {
    return !operands_.names_something(items) && operands_.years(items).empty();
  };
  const bool left_is_vaguer =
      !operands_.names_something(left) && (only_points(right) || !operands_.years(left).empty());
  const bool is_named_result = has(left, {Cue::change, Cue::difference, Cue::sum, Cue::percent});
  if (left_is_vaguer && !is_named_result &&
      !has(right, {Cue::number, Cue::former, Cue::latter, Cue::original})) {
    Term second = term(right, scope);
    return {term(left, beside(second)), std::move(second)};
  }
  Term first = term(left, scope);
  Term second = term(right, beside(first));
  return {std::move(first), std::move(second)};
}

Term Grammar::apply(Cue cue, Term left, Term right) {
  if (cue == Cue::taken_from) return apply(Cue::minus, std::move(right), std::move(left));
  if (left == right && left.kind != Term::Kind::number && cue != Cue::times) operands_.fail("unsure");
  if (cue == Cue::percent_of) return as_percent(apply(Cue::over, std::move(left), std::move(right)));
  if (cue == Cue::times && right.is_number("100") && left.is_percent() && left.kind == Term::Kind::call) {
    assumptions_.push_back(words_.say("already_percent"));
    return left;
  }
  if (cue != Cue::times && cue != Cue::power) {
    const bool scales_differ = left.scale() && right.scale() && left.scale() != right.scale();
    const auto is_percent_constant = [](const Term& term) {
      return term.is("/") && term.args[0].kind == Term::Kind::number;
    };
    // "That plus 10%" could be a tenth more, or ten points more.
    const bool mixes =
        cue != Cue::over &&
        (is_percent_constant(right) || (left.is_percent() != right.is_percent() &&
                                        left.kind != Term::Kind::number && right.kind != Term::Kind::number));
    if (scales_differ || mixes) operands_.fail("unlike");
  }
  static const std::map<Cue, const char*> functions = {
      {Cue::plus, "+"},      {Cue::minus, "-"},   {Cue::times, "*"},  {Cue::over, "/"},
      {Cue::power, "power"}, {Cue::greater, ">"}, {Cue::smaller, "<"}};
  return Term::call(functions.at(cue), {std::move(left), std::move(right)});
}

// A ratio is multiplied by 100; a change is first divided by what it started from.
Term Grammar::as_percent(Term term) {
  if (term.is_percent()) return term;
  if (term.is("-") && !term.args[0].is("/")) term = Term::call("/", {term, term.args[1]});
  Term percent = Term::call("*", {std::move(term), Term::number("100")});
  if (!percent.is_percent()) operands_.fail("incomplete");
  return percent;
}

Term Grammar::rescaled(Term term, int scale, bool points_back) {
  const std::optional<int> own = term.scale();
  // A table that names no scale may well be in the one that the question takes for granted.
  if (!own || (*own == 0 && scale != 0 && !points_back)) operands_.fail("unlike");
  if (*own == scale) return term;
  return Term::call(scale > *own ? "/" : "*",
                    {std::move(term), Term::number(power_of_ten(std::abs(scale - *own)))});
}

}  // namespace fundqa::arithmetic
