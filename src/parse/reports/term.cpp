#include "parse/reports/term.h"

#include <algorithm>

#include "base/text.h"

namespace fundqa::reports {
namespace {

// The number of zeros of 1000, 1000000 or 1000000000; 0 for any other term.
int rescaling(const Term& term) {
  const bool rescales = term.is_number("1000") || term.is_number("1000000") || term.is_number("1000000000");
  return rescales ? static_cast<int>(term.text.size()) - 1 : 0;
}

bool is_hundredfold_ratio(const Term& term) {
  return term.is("*") && term.args[1].is_number("100") && term.args[0].is_ratio();
}

}  // namespace

Term Term::number(std::string digits) {
  Term term;
  term.text = std::move(digits);
  return term;
}

Term Term::of(const Fact& fact) {
  Term term;
  term.kind = Kind::fact;
  term.fact = &fact;
  return term;
}

Term Term::of(Query query) {
  Term term;
  term.kind = Kind::query;
  term.query = std::move(query);
  return term;
}

Term Term::call(std::string function, std::vector<Term> args) {
  Term term;
  term.kind = Kind::call;
  term.text = std::move(function);
  term.args = std::move(args);
  return term;
}

Term Term::sum_of(const std::vector<Term>& terms) {
  Term sum = terms.front();
  for (std::size_t at = 1; at < terms.size(); ++at) sum = call("+", {std::move(sum), terms[at]});
  return sum;
}

bool Term::is_ratio() const {
  if (is_average()) return args[0].is_ratio();
  // Dividing by 100 makes a ratio of a percentage or an index; any other number only shares an amount out.
  if (is("/"))
    return args[1].kind != Kind::number || args[1].is_number("100") || args[0].kind == Kind::number;
  if (!is("+") && !is("-") && !is("abs") && !is("neg")) return false;
  return std::ranges::any_of(args, &Term::is_ratio) &&
         std::ranges::all_of(args, [](const Term& arg) { return arg.is_ratio() || arg.is_number("1"); });
}

bool Term::is_percent() const {
  if (kind == Kind::fact) return fact->unit == "%";
  if (!is_call()) return query.is_percent;
  if (is_average()) return args[0].is_percent();
  if (is("*")) return is_hundredfold_ratio(*this);
  if (is("/") || is(">") || is("<") || is("power")) return false;
  return std::ranges::any_of(args, &Term::is_percent) && std::ranges::all_of(args, [](const Term& arg) {
           return arg.is_percent() || arg.kind == Kind::number;
         });
}

bool Term::is_average() const {
  return is("/") && args[0].is("+") && args[1].is_number(std::to_string(args[0].addends().size()));
}

bool Term::is_rescaled() const { return (is("*") || is("/")) && rescaling(args[1]) > 0; }

bool Term::is_change() const { return is("-") && !args[0].is_number("1") && !args[1].is_number("1"); }

bool Term::is_growth() const {
  if (is_hundredfold_ratio(*this)) return args[0].is_growth();
  if (is("-")) return args[0].is("/") && args[1].is_number("1");
  return is("/") && args[0].is_change();
}

Term Term::as_ratio() const {
  if (!is_percent()) return *this;
  return is("*") ? args[0] : call("/", {*this, number("100")});
}

std::optional<int> Term::scale() const {
  if (kind == Kind::number || is_percent() || is_ratio() || is("power")) return std::nullopt;
  if (!is_call()) return kind == Kind::fact ? fact->scale : 0;
  if (args.empty()) return std::nullopt;
  const std::optional<int> left = args.front().scale();
  const std::optional<int> right = args.back().scale();
  if (left && is("/")) return *left + rescaling(args[1]);
  if (left && is("*")) return *left + right.value_or(0) - rescaling(args[1]);
  return left ? left : right;
}

std::vector<const Fact*> Term::facts() const {
  if (kind == Kind::fact) return {fact};
  std::vector<const Fact*> all;
  for (const Term& arg : args) {
    for (const Fact* each : arg.facts()) add_once(all, each);
  }
  return all;
}

std::vector<Term> Term::addends() const {
  if (is_average()) return args[0].addends();
  if (!is("+")) return {*this};
  std::vector<Term> all;
  for (const Term& arg : args) {
    for (Term& term : arg.is("+") ? arg.addends() : std::vector{arg}) all.push_back(std::move(term));
  }
  return all;
}

bool Term::holds(const Term& part) const {
  return *this == part || std::ranges::any_of(args, [&](const Term& arg) { return arg.holds(part); });
}

std::size_t Term::size() const {
  std::size_t parts = 1;
  for (const Term& arg : args) parts += arg.size();
  return parts;
}

Term shifted(Term term, int power) {
  if (power == 0) return term;
  const Term factor = Term::number("1" + std::string(static_cast<std::size_t>(std::abs(power)), '0'));
  return Term::call(power > 0 ? "*" : "/", {std::move(term), factor});
}

}  // namespace fundqa::reports
