#include "rules/arithmetic_operands.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"

namespace fundqa::arithmetic {
namespace {

void replace_facts(Term& term, const std::map<const Fact*, const Fact*>& replacements) {
  if (replacements.contains(term.fact)) term.fact = replacements.at(term.fact);
  for (Term& arg : term.args) replace_facts(arg, replacements);
}

// Each of the facts' periods, with the one of `years` that takes its place.
std::optional<std::map<std::string, std::string>> moved_periods(const Facts& facts,
                                                                std::vector<std::string> years) {
  std::map<std::string, std::string> periods;
  for (const Fact* fact : facts) periods[fact->period] = fact->period;
  if (years.empty()) return periods;
  if (years.size() != periods.size()) return std::nullopt;
  std::ranges::sort(years);
  auto year = years.begin();
  for (auto& [from, to] : periods) to = *year++;
  return periods;
}

}  // namespace

Phrase Operands::settled(Phrase phrase) const {
  if (cells_ != nullptr) phrase = with_years(std::move(phrase));
  for (const Item& item : phrase) {
    const auto is_known = [&](const std::string& stem) {
      return cells_ != nullptr && (cells_->in_a_label(stem) || cells_->in_caption(stem) || is_day(stem) ||
                                   words_.is(WordClass::hint, stem));
    };
    const bool is_word = item.cue == Cue::word || item.cue == Cue::hint;
    if (is_word && (item.stems.empty() || !is_known(item.stems.front()))) words_.fail("unread", {item.typed});
  }
  return phrase;
}

Phrase Operands::with_years(Phrase phrase) const {
  const std::vector<std::string>& periods = cells_->periods();
  for (Item& item : phrase) {
    // In "notes due 2021" the year is a name, and in "as of 2003, the debt due in 2004" the report's date.
    if (item.cue != Cue::year || contains(periods, item.digits)) continue;
    const bool has_other =
        std::ranges::any_of(years_in(phrase), [&](const auto& year) { return contains(periods, year); });
    const bool is_report_date = has_other && cells_->in_caption(item.digits) &&
                                !has(phrase, {Cue::from, Cue::between, Cue::conjunction});
    if (is_report_date || cells_->in_a_label(item.digits)) item.cue = Cue::word;
  }

  const std::vector<std::string> named = years_in(phrase);
  Facts in_mind = memory_.facts();
  // In "from that year to 2009", that year is another one.
  if (has(phrase, {Cue::that_year}))
    std::erase_if(in_mind, [&](const Fact* fact) { return contains(named, fact->period); });
  const std::string year_in_mind = in_mind.empty() ? "" : in_mind.front()->period;
  const bool starts_at_base = cells_->is_index() && !has(phrase, {Cue::number});
  Phrase result;
  for (const Item& item : phrase) {
    if (item.cue == Cue::original && starts_at_base) {
      if (named.size() < 2 && !contains(named, periods.front())) result.push_back(year_item(periods.front()));
    } else if (contains(std::array{Cue::that_year, Cue::year_before, Cue::year_after}, item.cue)) {
      const int step = item.cue == Cue::year_before ? -1 : item.cue == Cue::year_after ? 1 : 0;
      const std::string base = step != 0 && named.size() == 1 ? named.front() : year_in_mind;
      if (base.empty()) words_.fail("no_earlier");
      // "The year before, 2007" names one year twice.
      if (step != 0 && !year_in_mind.empty() && std::stoi(year_in_mind) + step == std::stoi(base)) continue;
      result.push_back(year_item(std::to_string(std::stoi(base) + step)));
      result.back().end = item.end;
    } else {
      result.push_back(item);
    }
  }
  return result;
}

bool Operands::is_time_word(const Item& item) const {
  const bool is_word = item.cue == Cue::word || item.cue == Cue::hint;
  return is_word && (words_.any_is(WordClass::time, item.stems) || std::ranges::any_of(item.stems, is_date));
}

std::size_t Operands::names_in(const Phrase& phrase) const {
  return std::ranges::count_if(phrase, [&](const Item& item) {
    const bool is_index_word =
        cells_ != nullptr && cells_->is_index() && words_.any_is(WordClass::index, item.stems);
    return item.cue == Cue::word && !is_time_word(item) && !is_index_word;
  });
}

bool Operands::is_bare(const Phrase& phrase) const {
  return names_in(phrase) == 0 && std::ranges::none_of(phrase, [&](const Item& item) {
           return item.cue == Cue::year || item.cue == Cue::number || is_time_word(item);
         });
}

Term Operands::single(const Phrase& phrase, const Scope& scope) const {
  if (std::optional<Term> number = constant(phrase, scope)) return *number;
  if (std::optional<Term> result = reference(phrase, scope)) return *result;
  if (scope.kind && years_in(phrase).empty()) {
    for (const Term& result : memory_.of_kind(*scope.kind)) {
      if (!contains(scope.taken, result) && moved(result, phrase) == result) return result;
    }
  }
  return cell(phrase, scope);
}

std::optional<Term> Operands::constant(const Phrase& phrase, const Scope& scope) const {
  const auto is_number = [&](const Item& item) {
    if (item.cue == Cue::several) return item.count > 0 && phrase.size() == 1;  // "divided by 3 years"
    return item.cue == Cue::number ||
           (item.cue == Cue::one && without(phrase, {Cue::figure, Cue::ask, Cue::be}).size() == 1);
  };
  const auto number = std::ranges::find_if(phrase, is_number);
  if (number == phrase.end()) return std::nullopt;
  const auto at = static_cast<std::size_t>(number - phrase.begin());
  const Phrase rest = before(phrase, at) + after(phrase, at);
  if (!is_bare(rest) || !has_only(rest, {Cue::original, Cue::hint, Cue::word})) return std::nullopt;

  if (number->cue != Cue::number)
    return Term::number(number->cue == Cue::one ? "1" : std::to_string(number->count));
  if (number->percent) return Term::call("/", {Term::number(number->digits), Term::number("100")});
  // Beside a figure in millions, "2 billion" is 2,000.
  std::optional<int> scale;
  if (number->scale > 0 && !scope.taken.empty()) scale = scope.taken.front().scale();
  return shifted(Term::number(number->digits), number->scale - scale.value_or(0));
}

// "That", "the former", "the original amount". Nothing if the phrase may mean a cell.
std::optional<Term> Operands::reference(const Phrase& phrase, const Scope& scope) const {
  const Cues pointing = {Cue::former, Cue::latter, Cue::previous, Cue::original,
                         Cue::total,  Cue::hint,   Cue::word};
  if (!is_bare(phrase) || !has_only(phrase, pointing)) return std::nullopt;
  if (has(phrase, {Cue::former, Cue::latter})) return memory_.pair().at(has(phrase, {Cue::former}) ? 0 : 1);
  if (has(phrase, {Cue::original})) {
    const std::optional<Term> change = memory_.standing_change();
    return change ? std::optional(base_of(*change)) : std::nullopt;
  }
  std::vector<Term> free = memory_.results();
  std::erase_if(free, [&](const Term& result) { return contains(scope.taken, result); });
  const bool points = points_back(phrase) || has(phrase, {Cue::previous}) || has_only(phrase, {});
  if (has(phrase, {Cue::total})) {
    const auto is_total = [&](const Term& result) {
      return result.is("+") || (result.fact != nullptr && cells_->sums_up(*result.fact));
    };
    const auto total = std::ranges::find_if(free, is_total);
    if (total != free.end() && (points || (scope.is_operand && total->is("+")))) return *total;
  }
  if (!points) return std::nullopt;
  // "Them" are things with a label, such as assets, and not the ratio or average that came last.
  if (free.empty() || (has(phrase, {Cue::those}) && free.front().is("/"))) words_.fail("no_earlier");
  return free.front();
}

// A word of arithmetic that found no use must be a word of a label.
Wanted Operands::wanted_by(const Phrase& phrase) const {
  Wanted wanted;
  wanted.points_back = points_back(phrase);
  for (const Item& item : phrase) {
    if (item.cue == Cue::figure) wanted.faint_hints.push_back(item.stems.at(0));
    if (is_glue(item) || item.cue == Cue::year) continue;
    if (item.stems.empty() || item.cue == Cue::several) words_.fail("unread", {item.typed});
    if (item.cue == Cue::percent) {
      wanted.is_percent = true;
      wanted.hints.push_back(item.stems.front());
      continue;
    }
    // "A and B" is no one cell, unless a label has both; "minimum payments" may be the table's subject.
    const bool caption_will_do =
        !has(without(phrase, {Cue::comma}), {Cue::conjunction}) &&
        contains(std::array{Cue::word, Cue::number, Cue::minimum, Cue::maximum, Cue::average, Cue::yield},
                 item.cue);
    for (const std::string& stem : item.stems) {
      const bool is_hint = words_.is(WordClass::hint, stem);
      add_once(is_hint ? wanted.hints : wanted.words, stem);
      if (!is_hint && !caption_will_do && cells_->in_a_label(stem)) wanted.label_words.push_back(stem);
      if (!is_hint && item.cue != Cue::word && !caption_will_do && !cells_->in_a_label(stem))
        words_.fail("unread", {item.typed});
    }
  }
  return wanted;
}

Term Operands::cell(const Phrase& phrase, const Scope& scope) const {
  const std::vector<std::string> years = years_in(phrase);
  if (cells_ == nullptr || years.size() > 1) words_.fail("unread", {typed(phrase)});
  Wanted wanted = wanted_by(phrase);
  wanted.year = years.empty() ? scope.year : years.front();
  wanted.is_whole = scope.is_whole;
  wanted.points_back = wanted.points_back || (scope.is_base && names_in(phrase) == 0);
  for (const Term& other : scope.taken) {
    if (other.fact != nullptr) wanted.taken.push_back(other.fact);
  }

  // What is left unsaid comes from the other operands, then from the conversation.
  wanted.anchors = scope.anchors;
  const bool leans_on_turns =
      wanted.points_back ||
      (names_in(phrase) == 0 && has_only(phrase, {Cue::year, Cue::word, Cue::hint, Cue::total}));
  const auto in_text = [](const Fact* fact) { return fact->row == 0; };
  if (leans_on_turns && (scope.anchors.empty() ? memory_.is_off_the_table() : in_text(scope.anchors.front())))
    words_.fail("no_earlier");
  for (const Fact* fact : memory_.facts()) add_once(wanted.anchors, fact);

  const Facts facts = cells_->find(wanted);
  if (std::ranges::all_of(facts, &std::string::empty, &Fact::value))
    words_.fail("no_fact", {cells_->report(), typed(phrase)});
  if (facts.size() > 1) fail_for_tie(facts, wanted, phrase);
  return Term::of(*facts.front());
}

void Operands::fail_for_tie(const Facts& facts, const Wanted& wanted, const Phrase& phrase) const {
  constexpr std::size_t max_choices = 6;
  Unread unread(Reason::not_understood, words_.say("several_facts", {typed(phrase), cells_->report()}));
  Unread::Tie& tie = unread.tie;
  for (const auto label : {&Fact::row_label, &Fact::column_label}) {
    if (tie.labels.size() > 1) break;
    tie.labels.clear();
    for (const Fact* fact : facts) add_once(tie.labels, fact->*label);
  }
  const bool can_ask = tie.labels.size() > 1 && tie.labels.size() <= max_choices &&
                       !contains(tie.labels, "") && names_in(phrase) > 0;
  if (!can_ask) {
    tie = {};
    throw unread;
  }
  tie.words = typed(phrase);
  for (const Item& item : phrase) {
    if (!is_glue(item)) tie.end = std::max(tie.end, item.end);
  }
  tie.near = std::ranges::all_of(
      tie.labels, [&](const std::string& label) { return cells_->is_named_by(label, wanted.words); });
  throw unread;
}

std::optional<Term> Operands::moved(const Term& term, const Phrase& phrase, const Fact* beside) const {
  if (is_bare(phrase) && beside == nullptr) {
    if (!has_only(phrase, {Cue::hint, Cue::total, Cue::word, Cue::previous})) return std::nullopt;
    return term;
  }
  const Facts facts = term.facts();
  if (facts.empty() || std::ranges::any_of(facts, [](const Fact* fact) { return fact->row == 0; }))
    return std::nullopt;

  // "And cash?" after a share of the total keeps the total; "and in 2012?" does if that is of all years.
  const Term ratio = term.as_ratio();
  const Fact* total = ratio.is("/") && facts.size() == 2 ? ratio.args[1].fact : nullptr;
  const bool is_share = total != nullptr && cells_->sums_up(*total) && !ratio.is_growth() &&
                        (total->period.empty() || total->period == facts[0]->period);
  const auto periods = moved_periods(is_share ? Facts{facts[0]} : facts, years_in(phrase));
  if (!periods) return std::nullopt;

  std::map<const Fact*, const Fact*> replacements;
  Facts found;
  for (const Fact* fact : facts) {
    const bool stays = is_share && fact == total;
    Wanted wanted = stays ? Wanted() : wanted_by(phrase);
    if (!stays || !fact->period.empty()) wanted.year = periods->at(fact->period);
    wanted.anchors = {beside == nullptr ? fact : beside};
    wanted.points_back = true;
    const Facts fitting = cells_->find(wanted);
    if (fitting.size() != 1 || fitting.front()->value.empty() || contains(found, fitting.front()))
      return std::nullopt;
    found.push_back(replacements[fact] = fitting.front());
  }
  if (beside != nullptr && !contains(found, beside)) return std::nullopt;
  Term result = term;
  replace_facts(result, replacements);
  return result;
}

std::optional<Term> Operands::earlier(Cue kind, const Phrase& phrase, const Scope& scope) const {
  std::vector<Term> results = memory_.of_kind(kind);
  std::erase_if(results, [&](const Term& result) { return contains(scope.taken, result); });
  const std::vector<std::string> years = years_in(phrase);
  for (const Term& result : results) {
    // "The 2008 change" is the one that ends in 2008.
    const bool ends_then = years.size() == 1 && moment(result).starts_with(years.front());
    if (moved(result, ends_then ? without(phrase, {Cue::year}) : phrase) == result) return result;
  }
  return results.empty() ? std::nullopt : moved(results.front(), phrase);
}

Term Operands::base_of(const Term& change) const {
  const std::string left = moment(change.args[0]);
  return change.args.at(!left.empty() && left < moment(change.args[1]) ? 0 : 1);
}

std::string Operands::moment(const Term& term) const {
  std::string latest = term.fact != nullptr ? cells_->moment(*term.fact) : term.query.first_day;
  for (const Term& arg : term.args) latest = std::max(latest, moment(arg));
  return latest;
}

}  // namespace fundqa::arithmetic
