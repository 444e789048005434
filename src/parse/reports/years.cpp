// "In which year" and "how many years".
#include <algorithm>

#include "base/text.h"
#include "parse/reports/interpreter.h"

namespace fundqa::reports {
namespace {

// Text that sorts as the size of the number does, once it is multiplied by ten to the `power`.
std::string sortable_size(std::string digits, int power) {
  constexpr int width = 80;
  std::erase(digits, '-');
  const int whole = static_cast<int>(std::min(digits.find('.'), digits.size())) + power;
  std::erase(digits, '.');
  if (whole > width / 2 || digits.size() > width / 2) fail("unsure");
  digits.insert(0, static_cast<std::size_t>(width / 2 - whole), '0');
  digits.resize(std::max<std::size_t>(width + width, digits.size()), '0');
  return digits;
}

// Whether a is below b times ten to the `power`.
bool is_below(const std::string& a, const std::string& b, int power = 0) {
  if (a.starts_with('-') != b.starts_with('-')) return a.starts_with('-');
  const std::string left = sortable_size(a, 0);
  const std::string right = sortable_size(b, power);
  return a.starts_with('-') ? right < left : left < right;
}

// The power of ten that puts a typed number in the scale of a figure. A bare number beside figures in
// thousands may be in thousands or in units.
int power_beside(const Meaning& number, const Term& figure) {
  const Meaning& scale = number[1];
  const int own = figure.scale().value_or(0);
  const bool fits = scale.is("percent") ? figure.is_percent() : scale.given() == (own != 0);
  if (!fits && number[0].value() != "0") fail("unlike");
  return is_digits(scale.name) ? std::stoi(scale.name) - own : 0;
}

bool passes(const Meaning& test, const Term& cell, const Terms& all, int power) {
  const std::string& value = cell.fact->value;
  if (test.is("test")) {
    const std::string& limit = test[1][0].value();
    return test[0].is("<") ? is_below(value, limit, power) : is_below(limit, value, -power);
  }
  return std::ranges::none_of(all, [&](const Term& other) {
    return test.is("least") ? is_below(other.fact->value, value) : is_below(value, other.fact->value);
  });
}

}  // namespace

// The one year in which a figure is the extreme or passes a bound, or the count of such years.
Term Interpreter::years_where(const Meaning& question) {
  const Meaning& test = question[0];
  const bool has_bound = test.is("test");
  const bool names_year = question.is("which_year");
  const Call call = call_of("year", {"cell", {question[1]}}, {"none"}, {});
  const bool lists = call.said.times.size() > 1 && !call.said.has({"span"});
  const std::vector<Time> years = lists ? call.said.times : years_spanned(call.said);
  const Terms cells = over(call, years);
  if (std::ranges::count(cells, nullptr, &Term::fact) > 0) fail("incomplete");

  const Term extreme = fold(has_bound ? "least" : test.name, cells);
  const int power = has_bound ? power_beside(test[1], extreme) : 0;
  const Term bound = has_bound ? shifted(Term::number(test[1][0].value()), power) : extreme;
  const auto is_meant = [&](const Term& cell) { return passes(test, cell, cells, power); };
  if (names_year && std::ranges::count_if(cells, is_meant) != 1) fail("no_one_year");
  // Of costs that are printed as negative, the larger may be either.
  const auto is_negative = [](const Term& cell) { return cell.fact->value.starts_with('-'); };
  if (!bound.is_number("0") && std::ranges::all_of(cells, is_negative)) fail("unsure");

  Terms counted;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const Term holds = Term::call(has_bound ? test[0].name : "=", {cells[at], bound});
    counted.push_back(
        Term::call("if", {holds, Term::number(names_year ? years[at].year : "1"), Term::number("0")}));
  }
  return Term::sum_of(counted);
}

}  // namespace fundqa::reports
