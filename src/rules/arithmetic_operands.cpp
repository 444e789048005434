#include "rules/arithmetic_operands.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace fundqa::arithmetic {
namespace {

constexpr std::size_t max_label_choices = 4;

// Cues that only hold an operand's words together.
bool is_glue(Cue cue) {
  constexpr std::array glue = {Cue::ask,         Cue::again,   Cue::also,        Cue::be,    Cue::part,
                               Cue::of,          Cue::from,    Cue::to,          Cue::comma, Cue::open,
                               Cue::conjunction, Cue::close,   Cue::that,        Cue::it,    Cue::those,
                               Cue::figure,      Cue::between, Cue::alternative, Cue::by};
  return contains(glue, cue);
}

bool is_time(Cue cue) {
  return cue == Cue::year || cue == Cue::that_year || cue == Cue::year_before || cue == Cue::year_after;
}

void replace_facts(Term& term, const std::vector<const Fact*>& from, const std::vector<const Fact*>& to) {
  if (term.fact != nullptr)
    term.fact = to.at(static_cast<std::size_t>(std::ranges::find(from, term.fact) - from.begin()));
  for (Term& arg : term.args) replace_facts(arg, from, to);
}

}  // namespace

bool is_kind(const Term& term, Cue kind) {
  switch (kind) {
    case Cue::change:
    case Cue::decrease:
    case Cue::difference:
      return term.is("-");
    case Cue::sum:
    case Cue::total:
      return term.is("+");
    case Cue::average:
      return term.is("/") && term.args[0].is("+") && term.args[1].kind == Term::Kind::number;
    case Cue::product:
      return term.is("*") && !term.is_percent();
    case Cue::ratio:
    case Cue::portion:
    case Cue::percent:
    case Cue::growth:
      return term.is("/") || (term.is_percent() && !term.is("-"));
    default:
      return false;
  }
}

void Operands::fail(const std::string& key, std::initializer_list<std::string> arguments) const {
  throw Unread(words_.say(key, arguments));
}

std::vector<Term> Operands::recent() const {
  std::vector<Term> terms;
  for (auto result = results_.rbegin(); result != results_.rend() && result->has_value(); ++result) {
    terms.push_back(**result);
  }
  return terms;
}

std::vector<Term> Operands::last(std::size_t count, std::optional<Cue> kind) {
  std::vector<Term> terms;
  for (Term& term : recent()) {
    if (terms.size() < count && (!kind || is_kind(term, *kind)) && !contains(terms, term)) {
      terms.insert(terms.begin(), std::move(term));
    }
  }
  if (terms.size() < count) fail("incomplete");
  followed_up = true;
  return terms;
}

std::vector<const Fact*> Operands::in_mind() const {
  std::vector<const Fact*> facts;
  for (const Term& term : recent()) {
    for (const Fact* fact : term.facts()) add_once(facts, fact);
  }
  return facts;
}

std::vector<std::string> Operands::periods() const {
  return labels_ == nullptr ? std::vector<std::string>() : labels_->periods();
}

std::vector<std::string> Operands::years(Items items) const {
  std::vector<std::string> found;
  for (const Item& item : items) {
    if (item.cue == Cue::year) {
      add_once(found, item.text);
    } else if (is_time(item.cue)) {
      const std::vector<const Fact*> facts = in_mind();
      const bool counts_from_own = !found.empty() && item.cue != Cue::that_year;
      const std::string base = counts_from_own ? found.back() : facts.empty() ? "" : facts.front()->period;
      if (base.empty()) fail("no_earlier", {item.typed});
      const int step = item.cue == Cue::year_before ? -1 : item.cue == Cue::year_after ? 1 : 0;
      add_once(found, std::to_string(std::stoi(base) + step));
    }
  }
  // "As of 2003, the debt due in 2004": the date of the report itself picks no fact.
  if (found.size() > 1 && labels_ != nullptr && !contains(labels_->periods(), found.front()) &&
      labels_->in_caption(found.front()) && !has(items, {Cue::from, Cue::between})) {
    found.erase(found.begin());
  }
  return found;
}

bool Operands::is_label_word(const Item& item) const {
  return labels_ != nullptr && labels_->in_a_label(item.text);
}

bool Operands::names_something(Items items) const {
  return std::ranges::any_of(items, [&](const Item& item) {
    const bool word = item.cue == Cue::word || item.cue == Cue::number;
    return word && (labels_ == nullptr || !words_.is_weak(item.text));
  });
}

// A word of arithmetic that found no use must be a word of the report.
std::vector<std::string> Operands::stems(Items items) const {
  std::vector<std::string> found;
  for (const Item& item : items) {
    if (is_glue(item.cue) || is_time(item.cue)) continue;
    const bool known =
        labels_ != nullptr &&
        (words_.is_weak(item.text) || labels_->in_a_label(item.text) ||
         (labels_->in_caption(item.text) && (item.cue == Cue::word || item.cue == Cue::number ||
                                             item.cue == Cue::minimum || item.cue == Cue::maximum)));
    if (!known) fail("unread", {item.typed});
    add_once(found, item.text);
  }
  return found;
}

std::optional<Term> Operands::constant(Items items) const {
  const Item* number = nullptr;
  for (const Item& item : items) {
    const bool is_number =
        item.cue == Cue::number || (item.cue == Cue::year && labels_ == nullptr && is_digits(item.typed));
    if (is_number && number == nullptr) {
      number = &item;
    } else if (!is_glue(item.cue) && item.cue != Cue::original &&
               !(item.cue == Cue::word && words_.is_weak(item.text))) {
      return std::nullopt;
    }
  }
  if (number == nullptr) return std::nullopt;
  // In a table of millions, "5 million" could mean 5.
  if (number->scaled && labels_ != nullptr) fail("unlike");
  const Term term = Term::number(number->text);
  return number->percent ? Term::call("/", {term, Term::number("100")}) : term;
}

const Fact& Operands::one_fact(const Wanted& wanted, Items items) const {
  const std::vector<const Fact*> facts = labels_->find(wanted);
  if (facts.size() == 1) return *facts.front();
  if (facts.empty()) fail("no_fact", {labels_->report(), typed(items)});
  Unread unread(words_.say("several_facts", {typed(items), labels_->report()}));
  const auto all_share = [&](int Fact::*place) {
    return std::ranges::all_of(facts, [&](const Fact* fact) { return fact->*place == facts[0]->*place; });
  };
  const bool telling = std::ranges::any_of(wanted.stems, [&](const std::string& stem) {
    return !words_.is_weak(stem) && !labels_->in_caption(stem);
  });
  if (telling && facts.size() <= max_label_choices && (all_share(&Fact::row) || all_share(&Fact::column))) {
    for (const Fact* fact : facts)
      add_once(unread.choices, all_share(&Fact::row) ? fact->column_label : fact->row_label);
    if (unread.choices.size() < facts.size()) unread.choices.clear();
    unread.words = typed(items);
    unread.end = std::ranges::max(items, {}, &Item::end).end;
  }
  throw unread;
}

Term Operands::in_year(Items items, const std::string& year, const Scope& scope) {
  if (labels_ == nullptr) fail("unread", {typed(items)});
  Wanted wanted{stems(items), year, scope.anchors, has(items, {Cue::that, Cue::it, Cue::those})};
  if (wanted.points_back || !names_something(items) || labels_->find(wanted).size() > 1) {
    const std::vector<const Fact*> facts = in_mind();
    wanted.anchors.insert(wanted.anchors.end(), facts.begin(), facts.end());
    followed_up = followed_up || !facts.empty();
  }
  return Term::of(one_fact(wanted, items));
}

std::optional<Term> Operands::moved(const Term& term, Items items) {
  const std::vector<std::string> named_years = years(items);
  const std::vector<std::string> named = stems(items);
  if (named_years.empty() && !names_something(items)) return term;
  const std::vector<const Fact*> from = term.facts();
  if (from.empty() || named_years.size() > 1) return std::nullopt;
  std::vector<const Fact*> to;
  for (const Fact* fact : from) {
    const std::string year = named_years.empty() ? fact->period : named_years.front();
    const std::vector<const Fact*> found = labels_->find({named, year, {fact}, true});
    if (found.size() != 1 || contains(to, found.front())) return std::nullopt;
    to.push_back(found.front());
  }
  Term result = term;
  replace_facts(result, from, to);
  followed_up = true;
  return result;
}

std::optional<Term> Operands::moved_beside(const Term& term, const Fact& fact) {
  const std::vector<const Fact*> from = term.facts();
  std::vector<const Fact*> to;
  for (const Fact* each : from) {
    const std::vector<const Fact*> found = labels_->find({{}, each->period, {&fact}, true});
    if (found.size() != 1 || contains(to, found.front())) return std::nullopt;
    to.push_back(found.front());
  }
  if (!contains(to, &fact)) return std::nullopt;
  Term result = term;
  replace_facts(result, from, to);
  return result;
}

void Operands::require_only_pointing(Items items) const {
  for (const Item& item : items) {
    const bool weak = labels_ != nullptr && words_.is_weak(item.text);
    if (!is_glue(item.cue) && !weak) fail("unread", {item.typed});
  }
}

std::optional<Term> Operands::earlier(Cue kind, Items items) {
  std::optional<Term> newest;
  bool first = true;
  for (const Term& term : recent()) {
    if (!is_kind(term, kind)) continue;
    followed_up = true;
    std::optional<Term> candidate = moved(term, items);
    if (candidate == term) return candidate;
    if (std::exchange(first, false)) newest = std::move(candidate);
  }
  return newest;
}

// "That", "the former", "the original amount".
Term Operands::reference(Items items, const Scope& scope) {
  if (has(items, {Cue::former, Cue::latter})) return last(2).at(has(items, {Cue::former}) ? 0 : 1);
  if (has(items, {Cue::original})) {
    const Term change = last(1, Cue::change).front();
    return change.args[1];
  }
  std::vector<Term> terms = recent();
  // "That amount over this total": the other operand has taken one of them.
  std::erase_if(terms,
                [&](const Term& term) { return term.fact != nullptr && contains(scope.anchors, term.fact); });
  if (terms.empty()) fail("no_earlier", {typed(items)});
  followed_up = true;
  return terms.front();
}

Term Operands::single(Items items, const Scope& scope) {
  if (const std::optional<Term> number = constant(items)) return *number;
  if (scope.kind) {
    if (const std::optional<Term> result = earlier(*scope.kind, items)) return *result;
  }
  std::vector<Item> rest(items.begin(), items.end());
  const bool ordered = std::erase_if(rest, [&](const Item& item) {
                         return item.cue == Cue::former || item.cue == Cue::latter ||
                                (item.cue == Cue::original && !is_label_word(item));
                       }) > 0;
  const std::vector<std::string> named_years = years(items);
  if (named_years.size() > 1) fail("unread", {typed(items)});
  if (named_years.empty() && !names_something(items)) {
    const bool total = has(items, {Cue::total});
    if (total && !recent().empty() && is_kind(recent().front(), Cue::sum)) return last(1).front();
    if (!total || has(items, {Cue::that})) {
      std::erase_if(rest, [](const Item& item) { return item.cue == Cue::total; });
      if (ordered || stems(rest).empty() || has(items, {Cue::that, Cue::it})) {
        require_only_pointing(rest);
        return reference(items, scope);
      }
    }
  }
  if (has(items, {Cue::former, Cue::latter})) fail("unread", {typed(items)});
  if (ordered && named_years.empty()) fail("unread", {typed(items)});
  return in_year(rest, named_years.empty() ? scope.year : named_years.front(), scope);
}

}  // namespace fundqa::arithmetic
