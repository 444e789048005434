#include "rules/arithmetic_grammar.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "base/text.h"

namespace fundqa::arithmetic {
namespace {

constexpr std::size_t max_items = 60;
constexpr std::size_t max_term_size = 120;
constexpr int max_terms_tried = 400;

// The last of the cues outside brackets, so that operators bind from the left; or the size.
std::size_t last_outside_brackets(const Phrase& phrase, Cues cues) {
  int depth = 0;
  for (std::size_t at = phrase.size(); at-- > 0;) {
    depth += phrase[at].cue == Cue::close ? 1 : phrase[at].cue == Cue::open ? -1 : 0;
    if (depth == 0 && contains(cues, phrase[at].cue)) return at;
  }
  return phrase.size();
}

// Without the "and" or commas at its ends, and without brackets that enclose all of it.
Phrase trimmed(Phrase phrase) {
  const auto is_loose = [](const Item& item) {
    return item.cue == Cue::comma || item.cue == Cue::conjunction;
  };
  while (!phrase.empty() && is_loose(phrase.back())) phrase.pop_back();
  phrase.erase(phrase.begin(), std::ranges::find_if_not(phrase, is_loose));
  const std::size_t open = position(phrase, {Cue::open});
  const bool encloses = open < phrase.size() && phrase.back().cue == Cue::close &&
                        last_outside_brackets(phrase, {Cue::open}) == open &&
                        without(before(phrase, open), {Cue::ask, Cue::be, Cue::of}).empty();
  return encloses ? trimmed(after(before(phrase, phrase.size() - 1), open)) : phrase;
}

// "In 2013, what was the ratio" reads as "what was the ratio, in 2013".
Phrase with_preface_last(const Phrase& phrase) {
  const std::size_t ask = position(phrase, {Cue::ask});
  if (ask == 0 || ask == phrase.size()) return phrase;
  Item comma;
  comma.cue = Cue::comma;
  return trimmed(after(phrase, ask - 1) + Phrase{comma} + trimmed(before(phrase, ask)));
}

// In "what percentage was A in relation to B", "percentage" only asks for the unit. Takes it out.
std::optional<Cue> take_leading_share(Phrase& phrase) {
  const std::size_t share = position(phrase, {Cue::percent, Cue::portion});
  const std::size_t over = position(phrase, {Cue::over, Cue::percent_of});
  if (share >= over || over == phrase.size()) return std::nullopt;
  const Phrase lead = before(phrase, share);
  const bool names_result =
      points_back(lead) || without(after(before(phrase, over), share), {Cue::comma}).empty();
  if (!has_only(lead, {}) || names_result) return std::nullopt;
  const Cue cue = phrase[share].cue;
  phrase = lead + after(phrase, share);
  return cue;
}

// "The difference of A less B" says its operator twice.
Phrase without_echo(const Phrase& left, Cue cue) {
  static const std::map<Cue, Cue> nouns = {{Cue::minus, Cue::difference},
                                           {Cue::plus, Cue::sum},
                                           {Cue::over, Cue::ratio},
                                           {Cue::times, Cue::product}};
  const std::size_t noun = nouns.contains(cue) ? position(left, {nouns.at(cue)}) : left.size();
  const Phrase rest = after(left, noun);
  const bool echoes = rest.size() > 1 && contains(std::array{Cue::of, Cue::between}, rest.front().cue) &&
                      !points_back(before(left, noun)) &&
                      !has(rest, {Cue::conjunction, Cue::to, Cue::several, Cue::those});
  return echoes ? after(rest, 0) : left;
}

bool are_figures(const Term& a, const Term& b) {
  return a.kind != Term::Kind::number && b.kind != Term::Kind::number;
}

bool scales_differ(const Term& a, const Term& b) { return a.scale() && b.scale() && a.scale() != b.scale(); }

// A table's amount in millions may be divided by one per share, but hardly by one in thousands.
bool can_divide(const Term& a, const Term& b) {
  const auto is_unscaled = [](const Term& term) { return term.scale() == 0; };
  const auto is_in_text = [](const Term& term) { return term.fact != nullptr && term.fact->row == 0; };
  if (!scales_differ(a, b)) return true;
  return (is_unscaled(a) || is_unscaled(b)) && !is_in_text(a) && !is_in_text(b);
}

bool can_add(const Term& a, const Term& b) {
  // 105% less 1 could be 5% or 104%.
  if (a.is_number("1") || b.is_number("1")) return !a.is_percent() && !b.is_percent();
  if (!are_figures(a, b)) return true;
  // "That plus 10%" could be a tenth more, or ten more.
  const bool adds_typed_percent = b.is_ratio() && b.facts().empty() && a.scale().has_value();
  return a.is_percent() == b.is_percent() && !adds_typed_percent && !scales_differ(a, b);
}

struct ScaleAsked {
  int power;
  const char* output;
};

const std::map<Cue, ScaleAsked>& scales_asked() {
  static const std::map<Cue, ScaleAsked> scales = {{Cue::in_units, {0, "value"}},
                                                   {Cue::in_thousands, {3, "thousands"}},
                                                   {Cue::in_millions, {6, "millions"}},
                                                   {Cue::in_billions, {9, "billions"}}};
  return scales;
}

}  // namespace

Program Grammar::read(const std::string& question) {
  std::string output = "value";
  const auto read_with = [&](Quotes quotes) {
    return whole_question(read_phrase(question, words_, cells_, quotes, assumptions_), output);
  };
  const Term term =
      first_of({[&] { return read_with(Quotes::any); }, [&] { return read_with(Quotes::not_from_change); }});
  if (term.size() > max_term_size) words_.fail("unsure");
  return {term, term.is_percent() ? "percent" : output, assumptions_};
}

Term Grammar::whole_question(Phrase phrase, std::string& output) {
  if (phrase.size() > max_items) words_.fail("unsure");
  phrase = operands_.settled(std::move(phrase));
  // "What about leases?" takes its year from the last turn, which cannot lend one if it gave no figure.
  const bool is_elliptical =
      has(phrase, {Cue::also}) ||
      (!phrase.empty() && phrase.front().cue == Cue::conjunction && !has(phrase, {Cue::ask, Cue::be}));
  if (is_elliptical && years_in(phrase).empty() && memory_.results().empty() && memory_.is_off_the_table())
    words_.fail("no_earlier");

  const Cues units = {Cue::in_percent,   Cue::in_decimal,  Cue::in_units,
                      Cue::in_thousands, Cue::in_millions, Cue::in_billions};
  std::vector<Cue> asked;
  for (const Item& item : phrase) {
    if (contains(units, item.cue)) add_once(asked, item.cue);
  }
  phrase = with_preface_last(trimmed(without(phrase, units)));
  if (take_leading_share(phrase) == Cue::percent) add_once(asked, Cue::in_percent);
  if (asked.size() > 1) words_.fail("unsure");
  if (asked.empty() && has_only(phrase, {})) words_.fail("incomplete");

  const bool takes_year_from_text = cells_ != nullptr && cells_->periods().empty() &&
                                    contains(years_in(phrase), cells_->year_of_text()) &&
                                    !cells_->in_caption(cells_->year_of_text());
  if (takes_year_from_text) assumptions_.push_back(words_.say("undated", {cells_->year_of_text()}));

  const std::optional<Term> again = repeated(phrase);
  Term result = again ? *again : term(phrase, {});
  if (asked.empty()) return result;
  if (asked.front() == Cue::in_percent) return as_percent(result);
  if (asked.front() == Cue::in_decimal) return result.as_ratio();
  result = rescaled(result, scales_asked().at(asked.front()).power);
  output = scales_asked().at(asked.front()).output;
  return result;
}

// The first reading that comes to anything. Else the first one's failure, or a tie that can be asked about.
Term Grammar::first_of(const std::vector<Reading>& readings) {
  std::optional<Unread> failure;
  const std::vector<std::string> assumptions = assumptions_;
  for (const Reading& reading : readings) {
    try {
      return reading();
    } catch (const Unread& unread) {
      assumptions_ = assumptions;
      if (!failure || (failure->tie.labels.empty() && !unread.tie.labels.empty())) failure = unread;
    }
  }
  if (!failure) words_.fail("incomplete");
  throw Unread(*failure);
}

// "And in 2012?" after a ratio asks for the ratio in 2012.
std::optional<Term> Grammar::repeated(const Phrase& phrase) {
  if (memory_.results().empty() || !memory_.newest().is_call() || memory_.newest().facts().empty())
    return std::nullopt;
  if (!has_only(phrase, {Cue::word, Cue::hint, Cue::year}) || operands_.is_bare(phrase)) return std::nullopt;
  const bool is_fragment = !has(phrase, {Cue::ask, Cue::be, Cue::figure});
  const bool only_points = has(phrase, {Cue::it, Cue::that}) && !has(phrase, {Cue::figure});
  if (!is_fragment && !only_points) return std::nullopt;
  // After "that divided by 1000", a year is more likely a new look-up than the same division.
  if (memory_.newest().facts().size() == 1 && !years_in(phrase).empty()) return std::nullopt;
  std::optional<Term> moved = operands_.moved(memory_.newest(), phrase);
  // After "A less B", "and C?" could ask for C, or for one more subtraction.
  const Facts facts = memory_.newest().facts();
  const bool spans_rows =
      facts.front()->row != facts.back()->row && facts.front()->period == facts.back()->period;
  if (!moved && is_fragment && spans_rows && years_in(phrase).empty() && memory_.newest().is_change())
    words_.fail("unsure");
  return moved == memory_.newest() ? std::nullopt : moved;
}

Term Grammar::term(const Phrase& whole, const Scope& scope) {
  if (++terms_tried_ > max_terms_tried) words_.fail("unsure");
  const Phrase phrase = trimmed(whole);
  const std::size_t verb = position(phrase, {Cue::add, Cue::subtract, Cue::multiply, Cue::divide});
  if (verb < phrase.size() && without(before(phrase, verb), {Cue::ask, Cue::be}).empty())
    return command(phrase, verb, scope);
  if (const std::size_t at = position(phrase, {Cue::excess, Cue::shortfall, Cue::multiple});
      at < phrase.size())
    return comparison(phrase, at, scope);
  // An operator or a function may turn out to be a word of a label.
  if (const std::size_t at = loosest_operator(phrase); at < phrase.size())
    return first_of(
        {[&] { return infix(phrase, at, scope); }, [&] { return operands_.single(phrase, scope); }});
  if (const std::size_t at = first_function(phrase); at < phrase.size())
    return function_or_label(phrase, at, scope);
  if (has(phrase, {Cue::total})) return total(phrase, scope);

  const std::size_t number = position(phrase, {Cue::number});
  if (number + 2 < phrase.size() && phrase[number].percent &&
      phrase[number + 1].cue == Cue::of)  // "10% of that"
    return combined(Cue::times, after(phrase, number + 1), before(phrase, number + 1), scope);
  return operands_.single(phrase, scope);
}

// "Divide that by 100", "subtract A from B", "add A to B".
Term Grammar::command(const Phrase& phrase, std::size_t verb, const Scope& scope) {
  struct Command {
    Cue joint;
    Cue operation;
  };
  static const std::map<Cue, Command> commands = {{Cue::add, {Cue::to, Cue::plus}},
                                                  {Cue::subtract, {Cue::from, Cue::taken_from}},
                                                  {Cue::multiply, {Cue::by, Cue::times}},
                                                  {Cue::divide, {Cue::by, Cue::over}}};
  const auto [joint, operation] = commands.at(phrase[verb].cue);
  const Phrase rest = after(phrase, verb);
  const std::size_t at = last_outside_brackets(rest, {joint});
  if (at < rest.size()) return combined(operation, before(rest, at), after(rest, at), scope);
  if (operation == Cue::plus && has(rest, {Cue::those, Cue::several, Cue::conjunction}))
    return fold(Cue::sum, list(rest, scope, Cue::sum));
  // "The two" are earlier results, not a number. Their order is too unsure to subtract or divide them.
  if (has(rest, {Cue::those, Cue::several}) && operands_.is_bare(rest)) {
    if (operation != Cue::times) words_.fail("unsure");
    return fold(Cue::product, pair_in_mind(rest));
  }
  if (has_only(rest, {})) words_.fail("incomplete");
  return combined(operation == Cue::taken_from ? Cue::minus : operation, {}, rest, scope);
}

std::size_t Grammar::loosest_operator(const Phrase& phrase) const {
  const std::size_t none = phrase.size();
  for (const Cues loosest : {Cues{Cue::greater, Cue::smaller}, Cues{Cue::percent_of}}) {
    if (const std::size_t at = last_outside_brackets(phrase, loosest); at < none) return at;
  }
  const std::size_t sum =
      last_outside_brackets(phrase, {Cue::plus, Cue::including, Cue::minus, Cue::taken_from});
  const std::size_t product = last_outside_brackets(phrase, {Cue::times, Cue::over});
  if (sum < product && product < none) {
    // Symbols bind as in mathematics. Words do not: "that less 100 divided by 100" is meant from the left.
    if (phrase[product - 1].cue == Cue::comma) return product;
    if (!words_of(phrase[product].typed).empty()) words_.fail("needs_brackets");
  }
  if (sum < none) return sum;
  return product < none ? product : last_outside_brackets(phrase, {Cue::power, Cue::squared});
}

Term Grammar::infix(const Phrase& phrase, std::size_t at, const Scope& scope) {
  const Cue cue = phrase[at].cue;
  const Phrase left = before(phrase, at);
  const Phrase right = after(phrase, at);
  if (cue == Cue::squared && right.empty()) return apply(Cue::power, term(left, scope), Term::number("2"));
  // Only a question that starts "is" or "did" compares; "what is more than 5" does not.
  const bool compares = cue == Cue::greater || cue == Cue::smaller;
  const bool asks_whether = !scope.is_operand && phrase.front().cue == Cue::be;
  if (right.empty() || cue == Cue::squared || (compares && !asks_whether))
    words_.fail("unread", {phrase[at].typed});
  if (cue == Cue::including) return including(left, right, scope);
  return combined(cue, without_echo(left, cue), right, scope);
}

Term Grammar::combined(Cue cue, const Phrase& left, const Phrase& right, const Scope& scope) {
  const Terms terms = together({left, right}, scope, cue);
  return apply(cue, terms[0], terms[1]);
}

// Reads the operands of one operation. Each lends the others its year, and the row or column that they leave
// unsaid, so the one that says most goes first.
Grammar::Terms Grammar::together(const std::vector<Phrase>& parts, const Scope& scope, Cue joint) {
  const auto says = [&](std::size_t at) {
    const Phrase& part = parts[at];
    const bool is_constant =
        has(part, {Cue::number}) && operands_.names_in(part) == 0 && years_in(part).empty();
    // A part lies within its whole, so a whole that has a name says most.
    const bool is_named_whole =
        joint == Cue::portion && at == 1 && operands_.names_in(part) > 0 && !points_back(part);
    return std::tuple(!is_constant, first_function(part) < part.size(), is_named_whole,
                      operands_.names_in(part), !operands_.is_bare(part),
                      has(part, {Cue::total, Cue::original}));
  };
  std::vector<std::size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, says);

  Scope alone;
  alone.anchors = scope.anchors;
  alone.is_operand = true;
  Scope lent = alone;
  Phrase all;
  for (const Phrase& part : parts) all = all + part;
  const std::vector<std::string> years = years_in(all);
  lent.year = years.size() == 1 ? years.front() : scope.year;

  const auto are_distinct = [&](const Terms& terms) {
    return joint == Cue::times || std::ranges::all_of(terms, [&](const Term& term) {
             return term.kind == Term::Kind::number || std::ranges::count(terms, term) == 1;
           });
  };
  const auto read_with = [&](const Scope& shared) {
    const auto read = [&](const std::vector<std::size_t>& turns) {
      return Term::call("", in_order(parts, turns, shared, joint));
    };
    return first_of({[&] { return read(order); }, [&] { return read({order.rbegin(), order.rend()}); }}).args;
  };
  Terms terms = read_with(lent);
  // In "the 2013 payments over the total", the year is not the total's.
  if (!are_distinct(terms) && !lent.year.empty()) terms = read_with(alone);
  if (!are_distinct(terms)) words_.fail("unsure");
  return terms;
}

Grammar::Terms Grammar::in_order(const std::vector<Phrase>& parts, const std::vector<std::size_t>& order,
                                 const Scope& scope, Cue joint) {
  const bool divides = contains(std::array{Cue::over, Cue::percent_of, Cue::portion}, joint);
  Terms terms(parts.size());
  Scope next = scope;
  for (const std::size_t at : order) {
    const bool follows_change = !next.taken.empty() && terms[0].is_change();
    next.is_base = divides && at == 1 && follows_change;
    next.is_whole = joint == Cue::portion && at == 1 && !follows_change;
    const Term& read = terms[at] = term(parts[at], next);

    Facts facts = read.facts();
    if (divides && read.is_change() && operands_.base_of(read).fact != nullptr)
      facts.insert(facts.begin(), operands_.base_of(read).fact);
    next.anchors.insert(next.anchors.begin(), facts.begin(), facts.end());
    next.taken.push_back(read);
    if (const std::size_t kind = first_function(parts[at]); kind < parts[at].size())
      next.kind = parts[at][kind].cue;
  }
  return terms;
}

Term Grammar::apply(Cue cue, Term left, Term right) {
  if (cue == Cue::taken_from) return apply(Cue::minus, std::move(right), std::move(left));
  // Of figures that are percentages already, "as a percentage of sales" only says what they are.
  if (cue == Cue::percent_of && left.is_percent()) words_.fail("unlike");
  if (cue == Cue::percent_of) return as_percent(apply(Cue::over, std::move(left), std::move(right)));
  if (cue == Cue::times && right.is_number("100") && left.is_percent() && left.is_call()) {
    assumptions_.push_back(words_.say("already_percent"));
    return left;
  }
  if (cue == Cue::times || cue == Cue::over) {
    if (cue == Cue::over && !can_divide(left, right)) words_.fail("unlike");
    // 25% of an amount is a quarter of it.
    if (are_figures(left, right) && left.is_percent() != right.is_percent()) {
      left = left.as_ratio();
      right = right.as_ratio();
    }
  } else if (cue != Cue::power) {
    if (left.is_percent() && right.is_ratio()) right = as_percent(right);
    if (right.is_percent() && left.is_ratio()) left = as_percent(left);
    if (!can_add(left, right)) words_.fail("unlike");
  }
  static const std::map<Cue, const char*> functions = {
      {Cue::plus, "+"},      {Cue::minus, "-"},   {Cue::times, "*"},  {Cue::over, "/"},
      {Cue::power, "power"}, {Cue::greater, ">"}, {Cue::smaller, "<"}};
  return Term::call(functions.at(cue), {std::move(left), std::move(right)});
}

// A ratio is multiplied by 100; a change is first divided by what it started from.
Term Grammar::as_percent(const Term& term) const {
  if (term.is_percent()) return term;
  if (!term.is_ratio() && !term.is_change()) words_.fail("incomplete");
  const Term ratio = term.is_ratio() ? term : Term::call("/", {term, operands_.base_of(term)});
  return Term::call("*", {ratio, Term::number("100")});
}

Term Grammar::rescaled(const Term& term, int scale) {
  const std::optional<int> own = term.scale();
  if (!own) words_.fail("unlike");
  if (cells_ != nullptr && *own == 0 && scale != 0) {
    // A table that names no scale may well be in the one that the question takes for granted.
    const bool is_large = std::ranges::any_of(term.facts(), [&](const Fact* fact) {
      return static_cast<int>(std::min(fact->value.find('.'), fact->value.size())) > scale;
    });
    if (!is_large && !contains(memory_.results(), term)) words_.fail("unlike");
    assumptions_.push_back(words_.say("no_scale"));
  }
  return shifted(term, *own - scale);
}

}  // namespace fundqa::arithmetic
