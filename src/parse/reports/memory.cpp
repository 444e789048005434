#include "parse/reports/memory.h"

#include <algorithm>

#include "base/decimal.h"
#include "base/text.h"

namespace fundqa::reports {
namespace {

bool is_relative(const Term& term) { return term.is_call() && (term.is_ratio() || term.is_percent()); }

// Whether two results are the same program on other figures.
bool are_alike(const Term& a, const Term& b) {
  if (!a.is_call() || !b.is_call() || a.holds(b) || b.holds(a)) return false;
  return is_relative(a) || is_relative(b) ? is_relative(a) && is_relative(b) : a.text == b.text;
}

// "Less 100" and the cell that holds 100.00 are the same base.
bool is_same_figure(const Term& operand, const Term& result) {
  if (operand.kind != Term::Kind::number || result.fact == nullptr) return operand == result;
  return without_padding(result.fact->value) == operand.text;
}

std::optional<Term> change_within(const Term& term) {
  if (term.is_change()) return term;
  if (term.is_growth() && term.as_ratio().is("/")) return term.as_ratio().args[0];
  return std::nullopt;
}

// Whether cells are all of one row or all of one column.
bool are_in_line(const std::vector<Term>& terms) {
  const auto share = [&](int Fact::*place) {
    return std::ranges::all_of(terms, [&](const Term& term) {
      return term.fact == nullptr || terms[0].fact == nullptr || term.fact->*place == terms[0].fact->*place;
    });
  };
  return share(&Fact::row) || share(&Fact::column);
}

}  // namespace

bool is_kind(const Term& term, std::string_view kind) {
  if (is_change_kind(kind)) return term.is("-");
  if (is_growth_kind(kind)) return term.is_growth();
  if (kind == "sum" || kind == "total") return term.is("+");
  if (kind == "average") return term.is_average();
  if (kind == "product") return term.is("*") && !term.is_percent();
  if (kind == "ratio") return term.is("/") || (term.is("*") && term.is_percent());
  return (kind == "portion" || kind == "percent") && (term.is_ratio() || term.is_percent()) &&
         !term.is_change();
}

const Term& Memory::newest() const {
  if (results_.empty()) fail("no_earlier");
  return results_.front();
}

std::vector<Term> Memory::of_kind(std::string_view kind) const {
  std::vector<Term> terms;
  for (const Term& result : results_) {
    const Term term = is_kind(result, kind) ? result : change_within(result).value_or(result);
    // A ratio and its percentage are one result.
    const auto is_same = [&](const Term& other) { return other.as_ratio() == term.as_ratio(); };
    if (is_kind(term, kind) && std::ranges::none_of(terms, is_same)) terms.push_back(term);
  }
  return terms;
}

std::vector<Term> Memory::pair() const {
  const Term& last = newest();
  for (const Term& result : results_) {
    if (are_alike(result, last)) return {result, last};
  }
  const auto other = std::ranges::find_if(results_, [&](const Term& result) { return result != last; });
  if (other != results_.end() && !other->holds(last) && !last.holds(*other)) return {*other, last};
  // After their difference, "and the sum?" is of the same two figures.
  if (last.args.size() == 2 && last.facts().size() == 2 && std::ranges::none_of(last.args, &Term::is_call))
    return last.args;
  if (last.args.size() == 2 &&
      std::ranges::all_of(last.args, [&](const Term& arg) { return contains(results_, arg); }))
    return last.args;
  fail("no_earlier");
}

// The figures looked up since the last arithmetic, after the addends of that if it was a sum.
std::vector<Term> Memory::run_of_figures() const {
  std::vector<Term> run;
  for (const Term& result : results_) {
    if (result.is_rescaled() && contains(results_, result.args[0])) continue;
    const bool is_sum = result.is("+") || result.is_average();
    if (result.is_call() && !is_sum) break;
    const std::vector<Term> addends = result.addends();
    std::erase_if(run, [&](const Term& term) { return contains(addends, term); });
    // Two new figures after a sum start another.
    if (is_sum && run.size() > 1) break;
    run.insert(run.begin(), addends.begin(), addends.end());
    if (is_sum) return run;
  }
  while (run.size() > 2 && !are_in_line(run)) run.erase(run.begin());
  return run;
}

std::vector<Term> Memory::group(std::size_t count) const {
  std::vector<Term> terms = run_of_figures();
  if (terms.empty()) {
    for (const Term& result : results_) {
      const auto is_like = [&](const Term& term) { return are_alike(term, result); };
      if (std::ranges::all_of(terms, is_like)) terms.insert(terms.begin(), result);
    }
  }
  if (terms.empty() || terms.size() < count) fail("no_earlier");
  if (count > 0) terms.erase(terms.begin(), terms.end() - static_cast<std::ptrdiff_t>(count));
  return terms;
}

std::optional<Term> Memory::standing_change() const {
  for (auto result = results_.begin(); result != results_.end(); ++result) {
    const std::optional<Term> change = change_within(*result);
    if (!change) continue;
    const bool stands = std::all_of(results_.begin(), result, [&](const Term& later) {
      return later.holds(*change) || is_same_figure(change->args[0], later) ||
             is_same_figure(change->args[1], later);
    });
    return stands ? change : std::nullopt;
  }
  return std::nullopt;
}

std::vector<const Fact*> Memory::facts() const {
  std::vector<const Fact*> facts;
  for (const Term& result : results_) {
    for (const Fact* fact : result.facts()) add_once(facts, fact);
  }
  return facts;
}

bool Memory::is_off_the_table() const {
  if (results_.empty()) return has_turns_;
  return std::ranges::any_of(results_.front().facts(), [](const Fact* fact) { return fact->row == 0; });
}

}  // namespace fundqa::reports
