#include "parse/reports/operands.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace fundqa::reports {
namespace {

void replace_facts(Term& term, const std::map<const Fact*, const Fact*>& replacements) {
  if (replacements.contains(term.fact)) term.fact = replacements.at(term.fact);
  for (Term& arg : term.args) replace_facts(arg, replacements);
}

// Each of the facts' periods, with the one of `times` that takes its place. Empty if their counts differ.
std::map<std::string, Time> moved_periods(const Facts& facts, std::vector<Time> times) {
  std::map<std::string, Time> periods;
  for (const Fact* fact : facts) periods[fact->period] = {fact->period};
  if (times.empty()) return periods;
  if (times.size() != periods.size()) return {};
  std::ranges::sort(times, {}, &Time::year);
  auto time = times.begin();
  for (auto& [from, to] : periods) to = *time++;
  return periods;
}

// "The first quarter of 2007 and 2008", "from June to December 2019".
void complete_times(std::span<Time> times) {
  for (std::size_t at = 1; at < times.size(); ++at) {
    if (times[at].moment.empty()) times[at].moment = times[at - 1].moment;
  }
  for (Time& time : times) {
    if (time.year.empty()) time.year = times.back().year;
  }
}

bool is_in_text(const Fact* fact) { return fact->row == 0; }

}  // namespace

bool Naming::has(std::initializer_list<std::string_view> any) const {
  return std::ranges::any_of(marks, [&](const std::string& mark) { return contains(any, mark); });
}

Naming Naming::at(std::vector<Time> others) const {
  Naming then = *this;
  then.times = std::move(others);
  then.count = 0;
  std::erase(then.marks, "several");
  return then;
}

Naming& Naming::operator+=(const Naming& more) {
  for (const std::string& word : more.words) add_once(words, word);
  for (const Time& time : more.times) add_once(times, time);
  for (const std::string& mark : more.marks) add_once(marks, mark);
  for (const std::string& text : more.typed) add_once(typed, text);
  count = std::max(count, more.count);
  end = std::max(end, more.end);
  return *this;
}

Operands::Operands(const Meaning& question, const Words& words, const Cells* cells, const Memory& memory)
    : words_(words), cells_(cells), memory_(memory), has_number_(question.find("number") != nullptr) {
  for (const Meaning* year : all_named(question, "YEAR")) add_once(years_named_, year->value());
}

Naming Operands::naming(const Meaning& meaning) const {
  Naming gathered;
  gather(meaning, gathered);
  return Naming() += gathered;
}

Naming Operands::naming(const Meaning& meaning, const Scope& scope) const {
  const Naming own = naming(meaning);
  Naming said = scope.shared;
  said += own;
  if (scope.time) return said.at({*scope.time});
  if (scope.is_operand && !own.times.empty()) said.times = own.times;
  return said;
}

void Operands::gather(const Meaning& meaning, Naming& said) const {
  if (meaning.is_any({"none", "unit"})) return;
  if (meaning.is("time")) return add_time(meaning, said);
  if (meaning.is("as_of")) {
    // The report's own date says nothing of a figure that has another.
    const std::string& year = meaning[0][0].value();
    const bool is_reports = cells_ != nullptr && !contains(cells_->periods(), year) &&
                            (cells_->in_caption(year) || year == cells_->year_of_text());
    if (!is_reports || years_named_.size() < 2) fail("unsure");
    return;
  }
  if (meaning.mention) {
    said.typed.push_back(meaning.mention->text);
    said.end = std::max(said.end, meaning.mention->end_byte);
    if (meaning.is_any({"LABEL", "MOMENT"}))
      std::ranges::copy(split(meaning.value(), ' '), std::back_inserter(said.words));
    return;
  }
  // The initial investment of a table that starts at 100 is its first year.
  if (meaning.is("original") && cells_ != nullptr && cells_->is_index() && !has_number_) {
    if (years_named_.size() < 2) said.times.push_back({cells_->periods().front()});
    return;
  }
  said.marks.push_back(meaning.name);
  if (meaning.is("several") && meaning[0].given()) said.count = std::stoul(meaning[0].value());
  const std::size_t first = said.times.size();
  for (const Meaning& part : meaning.args) gather(part, said);
  if (meaning.is_any({"span", "list"})) complete_times(std::span(said.times).subspan(first));
}

void Operands::add_time(const Meaning& time, Naming& said) const {
  Naming parts;
  for (const Meaning& part : time.args) gather(part, parts);
  std::string year = time[0].is("YEAR") ? time[0].value() : "";
  if (time[0].is_any({"that_year", "year_before", "year_after"})) {
    const int step = time[0].is("year_before") ? -1 : time[0].is("year_after") ? 1 : 0;
    const std::string in_mind = year_in_mind(step == 0);
    const std::string base = step != 0 && years_named_.size() == 1 ? years_named_.front() : in_mind;
    if (base.empty()) fail("no_earlier");
    // "The year before, 2007" names one year twice.
    if (step != 0 && !in_mind.empty() && std::stoi(in_mind) + step == std::stoi(base)) return;
    year = std::to_string(std::stoi(base) + step);
  }
  said.times.push_back({year, std::exchange(parts.words, {})});
  said += parts.at({});
}

// In "from that year to 2009", that year is another one.
std::string Operands::year_in_mind(bool but_named) const {
  for (const Fact* fact : memory_.facts()) {
    if (!but_named || !contains(years_named_, fact->period)) return fact->period;
  }
  return "";
}

std::size_t Operands::names_in(const Naming& said) const {
  return static_cast<std::size_t>(std::ranges::count_if(said.words, [&](const std::string& stem) {
    const bool is_index_word = cells_ != nullptr && cells_->is_index() && words_.is(WordClass::index, stem);
    return !is_index_word && !is_date(stem) && !words_.is(WordClass::time, stem) &&
           !words_.is(WordClass::hint, stem) && !words_.is(WordClass::figure, stem);
  }));
}

bool Operands::is_bare(const Naming& said) const {
  return names_in(said) == 0 && said.times.empty() && !said.has({"number"}) && !says(said, WordClass::time) &&
         std::ranges::none_of(said.words, is_date);
}

bool Operands::is_total(const Term& term) const {
  return term.is("+") || (term.fact != nullptr && cells_->sums_up(*term.fact));
}

Term Operands::single(const Meaning& name, const Scope& scope) const {
  const Naming said = naming(name, scope);
  if (said.has({"several"}) || said.times.size() > 1) fail("incomplete");
  // "In 2011, what part of the total is that?" may mean an earlier result, if that is of 2011.
  const Naming own = scope.is_operand && !scope.time ? naming(name) : said;
  if (const std::optional<Term> result = reference(own, scope)) {
    if (is_bare(said) || moved(*result, scope.shared) == result) return *result;
  }
  if (!scope.kind.empty() && said.times.empty()) {
    for (const Term& result : memory_.of_kind(scope.kind)) {
      if (!contains(scope.taken, result) && moved(result, said) == result) return result;
    }
  }
  return cell(said, scope);
}

// "That", "the former", "the original amount". Nothing if a cell may be meant.
std::optional<Term> Operands::reference(const Naming& said, const Scope& scope) const {
  if (!is_bare(said) || said.has({"percentage"})) return std::nullopt;
  if (said.has({"former", "latter"})) return memory_.pair().at(said.has({"former"}) ? 0 : 1);
  if (said.has({"original"})) {
    const std::optional<Term> change = memory_.standing_change();
    return change ? std::optional(base_of(*change)) : std::nullopt;
  }
  Terms free = memory_.results();
  std::erase_if(free, [&](const Term& result) { return contains(scope.taken, result); });
  const auto is_figure_word = [&](const std::string& stem) { return words_.is(WordClass::figure, stem); };
  const bool points =
      said.points_back() || said.has({"previous"}) || std::ranges::all_of(said.words, is_figure_word);
  if (says(said, WordClass::total)) {
    const auto total = std::ranges::find_if(free, [&](const Term& result) { return is_total(result); });
    if (total != free.end() && (points || (scope.is_operand && total->is("+")))) return *total;
  }
  if (!points) return std::nullopt;
  // "Them" are things with a label, such as assets, and not the ratio or average that came last.
  if (free.empty() || (said.has({"those"}) && free.front().is("/"))) fail("no_earlier");
  return free.front();
}

Wanted Operands::wanted_by(const Naming& said) const {
  if (said.has({"former", "latter", "previous", "original", "number"})) fail("unsure");
  Wanted wanted;
  wanted.points_back = said.points_back();
  wanted.is_percent = said.has({"percentage"});
  Stems stems = said.words;
  if (!said.times.empty()) {
    wanted.year = said.times.front().year;
    std::ranges::copy(said.times.front().moment, std::back_inserter(stems));
  }
  for (const std::string& stem : stems) {
    if (words_.is(WordClass::figure, stem)) {
      add_once(wanted.faint_hints, stem);
    } else if (words_.is(WordClass::hint, stem)) {
      add_once(wanted.hints, stem);
    } else {
      add_once(wanted.words, stem);
      const bool needs_label = said.has({"joined"}) || std::ranges::all_of(stems, is_digits) ||
                               words_.is(WordClass::operation, stem);
      if (needs_label && (cells_->in_a_label(stem) || is_digits(stem))) wanted.label_words.push_back(stem);
    }
  }
  return wanted;
}

Term Operands::cell(const Naming& said, const Scope& scope) const {
  if (cells_ == nullptr) fail("incomplete");
  Wanted wanted = wanted_by(said);
  if (wanted.year.empty()) wanted.year = scope.year;
  wanted.is_whole = scope.is_whole;
  const bool leans_on_turns = wanted.points_back || (names_in(said) == 0 && !wanted.is_percent);
  wanted.points_back = wanted.points_back || (scope.is_base && names_in(said) == 0);
  for (const Term& other : scope.taken) {
    if (other.fact != nullptr) wanted.taken.push_back(other.fact);
  }

  // What is left unsaid comes from the other operands, then from the conversation.
  wanted.anchors = scope.anchors;
  if (leans_on_turns &&
      (scope.anchors.empty() ? memory_.is_off_the_table() : is_in_text(scope.anchors.front())))
    fail("no_earlier");
  for (const Fact* fact : memory_.facts()) add_once(wanted.anchors, fact);

  const Facts facts = cells_->find(wanted);
  if (std::ranges::all_of(facts, &std::string::empty, &Fact::value)) fail("no_fact", join(said.typed, " "));
  if (facts.size() > 1) fail_for_tie(facts, wanted, said);
  return Term::of(*facts.front());
}

void Operands::fail_for_tie(const Facts& facts, const Wanted& wanted, const Naming& said) const {
  constexpr std::size_t most_choices = 6;
  Unread tie("several_facts", join(said.typed, " "));
  for (const auto label : {&Fact::row_label, &Fact::column_label}) {
    if (tie.labels.size() > 1) break;
    tie.labels.clear();
    for (const Fact* fact : facts) add_once(tie.labels, fact->*label);
  }
  if (tie.labels.size() < 2 || tie.labels.size() > most_choices || contains(tie.labels, "") ||
      names_in(said) == 0)
    tie.labels.clear();
  tie.end = said.end;
  tie.near = std::ranges::all_of(
      tie.labels, [&](const std::string& label) { return cells_->is_named_by(label, wanted.words); });
  throw tie;
}

std::optional<Term> Operands::moved(const Term& term, const Naming& said, const Fact* beside) const {
  if (said.has({"several", "former", "latter", "original"})) return std::nullopt;
  if (is_bare(said) && beside == nullptr) return term;
  const Facts facts = term.facts();
  if (facts.empty() || std::ranges::any_of(facts, is_in_text)) return std::nullopt;

  // "And cash?" after a share of the total keeps the total; "and in 2012?" does if that is of all years.
  const Term ratio = term.as_ratio();
  const Fact* total = ratio.is("/") && facts.size() == 2 ? ratio.args[1].fact : nullptr;
  const bool is_share = total != nullptr && cells_->sums_up(*total) && !ratio.is_growth() &&
                        (total->period.empty() || total->period == facts[0]->period);
  const auto periods = moved_periods(is_share ? Facts{facts[0]} : facts, said.times);
  if (periods.empty()) return std::nullopt;

  std::map<const Fact*, const Fact*> replacements;
  Facts found;
  for (const Fact* fact : facts) {
    const bool stays = is_share && fact == total;
    const Time time = stays && fact->period.empty() ? Time() : periods.at(fact->period);
    Wanted wanted = wanted_by((stays ? Naming() : said).at({time}));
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

std::optional<Term> Operands::earlier(std::string_view kind, const Naming& said, const Scope& scope) const {
  Terms results = memory_.of_kind(kind);
  std::erase_if(results, [&](const Term& result) { return contains(scope.taken, result); });
  for (const Term& result : results) {
    // "The 2008 change" is the one that ends in 2008.
    const bool ends_then = said.times.size() == 1 && said.times[0].moment.empty() &&
                           moment(result).starts_with(said.times.front().year);
    if (moved(result, ends_then ? said.at({}) : said) == result) return result;
  }
  return results.empty() ? std::nullopt : moved(results.front(), said);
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

std::vector<const Meaning*> all_named(const Meaning& meaning, std::string_view name) {
  std::vector<const Meaning*> found;
  if (meaning.is(name)) found.push_back(&meaning);
  for (const Meaning& part : meaning.args)
    std::ranges::copy(all_named(part, name), std::back_inserter(found));
  return found;
}

}  // namespace fundqa::reports
