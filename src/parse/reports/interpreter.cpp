#include "parse/reports/interpreter.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/text.h"

namespace fundqa::reports {
namespace {

bool are_figures(const Term& a, const Term& b) {
  return a.kind != Term::Kind::number && b.kind != Term::Kind::number;
}

// A note on scale may stand over one column only, and still hold for the whole row.
bool scales_differ(const Term& a, const Term& b) {
  if (!a.scale() || !b.scale() || a.scale() == b.scale()) return false;
  const Facts facts = Term::call("+", {a, b}).facts();
  const bool in_one_row =
      !facts.empty() && facts[0]->row != 0 &&
      std::ranges::all_of(facts, [&](const Fact* fact) { return fact->row == facts[0]->row; });
  const bool one_has_none = std::ranges::any_of(facts, [](const Fact* fact) { return fact->scale == 0; });
  return !in_one_row || !one_has_none;
}

// A table's amount in millions may be divided by one per share, but hardly by one in thousands.
bool can_divide(const Term& a, const Term& b) {
  const auto in_text = [](const Term& term) { return term.fact != nullptr && term.fact->row == 0; };
  return !scales_differ(a, b) || ((a.scale() == 0 || b.scale() == 0) && !in_text(a) && !in_text(b));
}

bool can_add(const Term& a, const Term& b) {
  // 105% less 1 could be 5% or 104%.
  if (a.is_number("1") || b.is_number("1")) return !a.is_percent() && !b.is_percent();
  if (!are_figures(a, b)) return true;
  // Side by side in one year, a price and a number of shares.
  if (a.fact != nullptr && b.fact != nullptr && a.fact->column != b.fact->column &&
      a.fact->row == b.fact->row && a.fact->period == b.fact->period &&
      a.fact->unit.starts_with('$') != b.fact->unit.starts_with('$'))
    return false;
  // "That plus 10%" could be a tenth more, or ten more.
  const bool adds_typed_percent =
      b.is("/") && b.args[1].is_number("100") && b.facts().empty() && a.scale().has_value();
  return a.is_percent() == b.is_percent() && !adds_typed_percent && !scales_differ(a, b);
}

}  // namespace

Program Interpreter::program() {
  constexpr std::size_t largest_term = 120;
  static const std::map<std::string, std::string> scales = {
      {"0", "value"}, {"3", "thousands"}, {"6", "millions"}, {"9", "billions"}};
  WordList units;
  for (const Meaning* unit : all_named(question_, "unit")) add_once(units, (*unit)[0].name);
  const Naming said = operands_.naming(question_);
  const bool picks_years = question_.is_any({"which_year", "how_many_years"});
  if (units.size() > (picks_years ? 0 : 1)) fail("unsure");
  // "What is that?"
  const Meaning& asked = question_.is_any({"fragment", "sequel"}) ? question_[0] : question_;
  if (units.empty() && asked.is("cell") && said.words.empty() && said.times.empty() &&
      !said.has({"former", "latter", "previous", "original"}))
    fail("incomplete");

  if (cells_ != nullptr && cells_->periods().empty() && !cells_->in_caption(cells_->year_of_text()) &&
      std::ranges::count(said.times, cells_->year_of_text(), &Time::year) > 0)
    assumptions_.push_back(words_.say("undated", {cells_->year_of_text()}));
  if (picks_years)
    return {years_where(question_), question_.is("which_year") ? "year" : "years", assumptions_};

  Term term = answer(question_);
  const std::string unit = units.empty() ? "" : units.front();
  if (unit == "percent") term = as_percent(term);
  if (unit == "decimal") term = term.as_ratio();
  if (scales.contains(unit)) term = rescaled(term, std::stoi(unit));
  if (term.size() > largest_term) fail("unsure");
  return {term,
          term.is_percent()       ? "percent"
          : scales.contains(unit) ? scales.at(unit)
                                  : "value",
          assumptions_};
}

Term Interpreter::answer(const Meaning& question) {
  // "What about leases?" takes its year from the last turn, which cannot lend one if it gave no figure.
  if (question.is("sequel") && operands_.naming(question).times.empty() && memory_.results().empty() &&
      memory_.is_off_the_table())
    fail("no_earlier");
  if (std::optional<Term> again = repeated(question)) return *again;
  return figure(question.is_any({"fragment", "sequel"}) ? question[0] : question, {});
}

// "And in 2012?" after a ratio asks for the ratio in 2012.
std::optional<Term> Interpreter::repeated(const Meaning& question) const {
  if (memory_.results().empty() || !memory_.newest().is_call()) return std::nullopt;
  const Term& last = memory_.newest();
  const Facts facts = last.facts();
  const Naming said = operands_.naming(question);
  const bool is_fragment = question.is_any({"fragment", "sequel"});
  if (facts.empty() ||
      said.has({"function", "operation", "share", "including", "number", "percentage", "previous"}) ||
      operands_.is_bare(said) || (!is_fragment && !said.has({"it", "that"})) ||
      operands_.says(said, WordClass::figure) || operands_.says(said, WordClass::total))
    return std::nullopt;
  // After "that divided by 1000", a year is more likely a new look-up than the same division.
  if (facts.size() == 1 && !said.times.empty()) return std::nullopt;
  std::optional<Term> moved = operands_.moved(last, said);
  // After "A less B", "and C?" could ask for C, or for one more subtraction.
  const bool spans_rows =
      facts.front()->row != facts.back()->row && facts.front()->period == facts.back()->period;
  if (!moved && is_fragment && spans_rows && said.times.empty() && last.is_change()) fail("unsure");
  return moved == last ? std::nullopt : moved;
}

Term Interpreter::figure(const Meaning& meaning, const Scope& scope) {
  if (--tries_left_ < 0) fail("unsure");
  if (meaning.is_any({"cell", "none"})) {
    const std::optional<Term> total = total_in_mind(operands_.naming(meaning, scope), scope);
    return total ? *total : operands_.single(meaning, scope);
  }
  if (meaning.is_any({"number", "described"})) return number(meaning, scope);
  if (meaning.is("function")) return function(meaning, scope);
  if (meaning.is("including")) return including(meaning, scope);
  if (meaning.is("about")) {
    Scope wider = scope;
    wider.shared += operands_.naming(meaning[0]);
    return figure(meaning[1], wider);
  }
  if (meaning.is("as")) {
    const Term ratio = figure(meaning[1], scope);
    return meaning[0].is("percent") ? as_percent(ratio) : ratio;
  }
  if (!meaning.is_any({"operation", "share"})) fail("incomplete");
  const bool is_share = meaning.is("share");
  // Of an ordinary dataset, "over 40m?" narrows the last question.
  if (meaning[0].is("over") && !meaning[1].given() && cells_ == nullptr) fail("unsure");
  const std::string operation = meaning[0].is_any({"over", "portion"}) ? "/" : meaning[0].name;
  const Terms terms = together({&meaning[1], &meaning[2]}, scope, is_share ? "share" : operation);
  if (is_share && (terms[0].is_percent() || terms[1].is_percent())) fail("unlike");
  return apply(operation, terms[0], terms[1]);
}

Term Interpreter::number(const Meaning& meaning, const Scope& scope) const {
  if (meaning.is("described")) {
    const Naming said = operands_.naming(meaning[1]);
    if (!operands_.is_bare(said) || said.has({"percentage"})) fail("incomplete");
    return number(meaning[0], scope);
  }
  Term digits = Term::number(meaning[0].value());
  if (meaning[1].is("percent")) return Term::call("/", {digits, Term::number("100")});
  if (!meaning[1].given()) return digits;
  // Beside a figure in millions, "2 billion" is 2,000.
  const int beside = scope.taken.empty() ? 0 : scope.taken.front().scale().value_or(0);
  return shifted(digits, std::stoi(meaning[1].name) - beside);
}

// Reads the operands of one operation. Each lends the others its year, and the row or column that they leave
// unsaid, so the one that says most goes first.
Terms Interpreter::together(const std::vector<const Meaning*>& parts, const Scope& scope,
                            std::string_view joint) {
  std::vector<Naming> said;
  WordList years;
  for (const Meaning* part : parts) {
    for (const Time& time : said.emplace_back(operands_.naming(*part)).times) add_once(years, time.year);
  }
  const auto says = [&](std::size_t at) {
    const std::size_t names = operands_.names_in(said[at]);
    // A part lies within its whole, so a whole that has a name says most.
    const bool is_named_whole = joint == "share" && at == 1 && names > 0 && !said[at].points_back();
    return std::tuple(!parts[at]->is_any({"number", "described"}), said[at].has({"function"}), is_named_whole,
                      names, !operands_.is_bare(said[at]),
                      said[at].has({"original"}) || operands_.says(said[at], WordClass::total));
  };
  std::vector<std::size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, says);

  Scope inner{scope.shared,  scope.time, years.size() == 1 ? years.front() : scope.year,
              scope.anchors, {},         {}};
  inner.is_operand = true;
  std::erase_if(inner.shared.marks, [](const std::string& mark) { return mark == "that" || mark == "it"; });
  const auto read = [&] {
    try {
      return in_order(parts, order, inner, joint);
    } catch (const Unread& first) {
      try {
        return in_order(parts, {order.rbegin(), order.rend()}, inner, joint);
      } catch (const Unread& second) {
        throw Unread(first.labels.empty() && !second.labels.empty() ? second : first);
      }
    }
  };
  const auto are_distinct = [&](const Terms& terms) {
    return joint == "*" || std::ranges::all_of(terms, [&](const Term& term) {
             return term.kind == Term::Kind::number || std::ranges::count(terms, term) == 1;
           });
  };
  Terms terms = read();
  // In "the 2013 payments over the total", the year is not the total's.
  if (!are_distinct(terms) && !std::exchange(inner.year, "").empty()) terms = read();
  if (!are_distinct(terms)) fail("unsure");
  return terms;
}

Terms Interpreter::in_order(const std::vector<const Meaning*>& parts, const std::vector<std::size_t>& order,
                            Scope scope, std::string_view joint) {
  const bool divides = joint == "/" || joint == "percent" || joint == "share";
  Terms terms(parts.size());
  for (const std::size_t at : order) {
    const bool follows_change = !scope.taken.empty() && terms[0].is_change();
    scope.is_base = divides && at == 1 && follows_change;
    scope.is_whole = joint == "share" && at == 1 && !follows_change;
    const Term& read = terms[at] = figure(*parts[at], scope);

    Facts facts = read.facts();
    if (divides && read.is_change() && operands_.base_of(read).fact != nullptr)
      facts.insert(facts.begin(), operands_.base_of(read).fact);
    scope.anchors.insert(scope.anchors.begin(), facts.begin(), facts.end());
    scope.taken.push_back(read);
    if (parts[at]->is("function")) scope.kind = (*parts[at])[0].name;
  }
  return terms;
}

Term Interpreter::apply(const std::string& operation, Term left, Term right) {
  if (operation == "percent") {
    // Of figures that are percentages already, "as a percentage of sales" only says what they are.
    if (left.is_percent()) fail("unlike");
    return as_percent(apply("/", std::move(left), std::move(right)));
  }
  if (operation == "*" && right.is_number("100") && left.is_percent() && left.is_call()) {
    add_once(assumptions_, words_.say("already_percent"));
    return left;
  }
  if (operation == "*" || operation == "/") {
    if (operation == "/" && !can_divide(left, right)) fail("unlike");
    // 25% of an amount is a quarter of it.
    if (are_figures(left, right) && left.is_percent() != right.is_percent()) {
      left = left.as_ratio();
      right = right.as_ratio();
    }
  } else if (operation != "power") {
    if (left.is_percent() && right.is_ratio()) right = as_percent(right);
    if (right.is_percent() && left.is_ratio()) left = as_percent(left);
    if (!can_add(left, right)) fail("unlike");
  }
  return Term::call(operation, {std::move(left), std::move(right)});
}

// A ratio is multiplied by 100; a change is first divided by what it started from.
Term Interpreter::as_percent(const Term& term) const {
  if (term.is_percent()) return term;
  if (!term.is_ratio() && !term.is_change()) fail("incomplete");
  const Term ratio = term.is_ratio() ? term : Term::call("/", {term, operands_.base_of(term)});
  return Term::call("*", {ratio, Term::number("100")});
}

Term Interpreter::rescaled(const Term& term, int scale) {
  const std::optional<int> own = term.scale();
  if (!own) fail("unlike");
  if (cells_ != nullptr && *own == 0 && scale != 0) {
    // A table that names no scale may well be in the one that the question takes for granted.
    const bool is_large = std::ranges::any_of(term.facts(), [&](const Fact* fact) {
      return static_cast<int>(std::min(fact->value.find('.'), fact->value.size())) > scale;
    });
    if (!is_large && !contains(memory_.results(), term)) fail("unlike");
    assumptions_.push_back(words_.say("no_scale"));
  }
  return shifted(term, *own - scale);
}

}  // namespace fundqa::reports
