// Periods: ranges, open ends, and the years that a question leaves out.
#include "base/text.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {
namespace {

void list_times(const Meaning& meaning, std::vector<const Meaning*>& times) {
  if (!meaning.is_any({"and", "or", "versus"})) return times.push_back(&meaning);
  for (const Meaning& each : meaning.args) list_times(each, times);
}

Grain grain_of(const Meaning& meaning) {
  const std::optional<Grain> grain = parse_grain(meaning.value());
  if (!grain) throw Misfit();
  return *grain;
}

bool has_dated_states(const Dataset& dataset) { return is_series(dataset) || dataset.snapshots; }

bool says_ago(const Mention& period, const Lexicon& lexicon) {
  const LexiconEntry* last = lexicon.find(tokenize(words_of(period.text).back()));
  return last != nullptr && contains(last->words, Word::ago);
}

CalendarUnit closed_end(const std::optional<CalendarUnit>& end) {
  if (!end) throw Misfit();
  return *end;
}

// Two periods without a year lie close together: Q1 and Q2 are of one year, and December and January are not.
void draw_together(std::vector<Period>& two, Date now, std::optional<Date> first_known) {
  constexpr std::chrono::days half_year{183};
  const auto start = [&](std::size_t at) { return two.at(at).dates(now).first.value_or(now); };
  const std::size_t later = start(0) > start(1) ? 0 : 1;
  const Period earlier = two.at(later).shifted(Grain::year, -1, now);
  if (year_of(start(0)) != year_of(start(1)) && start(later) - start(1 - later) > half_year &&
      earlier.dates(now).last >= first_known)
    two.at(later) = earlier;
}

}  // namespace

Expr Times::test(const Period& period) const { return binary("during", column, Expr::string(period.text())); }

bool Times::is_one_day() const {
  return listed.size() == 1 && listed.at(0).is_single() && closed_end(listed.at(0).from).grain == Grain::day;
}

Period Translator::unit_period(const Meaning& meaning, const Column& when) {
  const Mention& mention = *meaning.mention;
  Period period = mention.period.value_or(Period{});
  const CalendarUnit from = closed_end(period.from);
  Catalog& catalog = attempt().catalog;
  // "The past year" ends now, where "last year" is the calendar's.
  if (!from.start && period.is_single() && from.offset == -1 && from.grain > Grain::day &&
      is_series(base()) && contains(words_of(mention.text), "past"))
    return trailing(1, from.grain, when);
  if (!from.start && !period.is_single() && is_series(base()) &&
      (base().default_measure != "change" || when.field->type == FieldType::date) &&
      from.grain > Grain::day && closed_end(period.to).grain == from.grain) {
    return trailing(1 - from.offset, from.grain, when);
  }
  // A price a year ago is that of one day.
  if (!from.start && from.grain > Grain::day && has_dated_states(base()) &&
      says_ago(mention, attempt().lexicon))
    return day_ago(from.grain, from.offset, when);
  if (!mention.lacks_year || !from.start) return period;
  const Date today = catalog.now(*when.dataset);
  const Date newest = std::min(today, catalog.date_range(*when.dataset, *when.field).last.value_or(today));
  const int years = (stated_year > 0 ? stated_year : year_of(newest)) - year_of(*from.start);
  const bool is_to_come = stated_year == 0 && advance(*from.start, Grain::year, years) > newest;
  return period.shifted(Grain::year, years - (is_to_come ? 1 : 0), today);
}

// What was held on a day is in the last snapshot up to it.
Period Translator::day_ago(Grain grain, int offset, const Column& when) const {
  const Period day = Period::of(Grain::day, advance(newest_day(when), grain, offset));
  return base().snapshots ? Period{std::nullopt, day.to} : day;
}

Date Translator::newest_day(const Column& when) const {
  Catalog& catalog = attempt().catalog;
  return catalog.date_range(*when.dataset, *when.field).last.value_or(catalog.now(*when.dataset));
}

// A figure "over 3 years" is not one over the two that there are.
Period Translator::trailing(int count, Grain grain, const Column& when) {
  constexpr int weeks_of_year = 52;
  if (grain == Grain::week && count == weeks_of_year) return trailing(1, Grain::year, when);
  const DateRange known = attempt().catalog.date_range(*when.dataset, *when.field);
  const Date last = newest_day(when);
  const Date base_day = advance(last, grain, -count);
  constexpr std::chrono::days weekend{4};
  if (known.first && *known.first > base_day + weekend && grain > Grain::day)
    throw Misfit(attempt().lexicon.say("short_history", {when.dataset->name}), Reason::not_in_data);
  return {Period::of(Grain::day, base_day + std::chrono::days(1)).from, Period::of(Grain::day, last).to};
}

// What happened "since the end of June" did so from July on. Snapshots keep that of the day itself.
bool Translator::starts_after(const Meaning& time) const {
  return time.is("after") || (time.is("since") && time[0].is("end_of") && !base().snapshots);
}

Period Translator::shifted_period(const Meaning& shift, const Column& when) {
  const int count = std::stoi(shift[1].name);
  if (shift[2].given())
    return period(shift[2], when).shifted(grain_of(shift[0]), count, attempt().catalog.now(*when.dataset));
  require(count < 0 && shift[0].mention != nullptr);
  return Period::relative(grain_of(shift[0]), count);
}

Period Translator::period(const Meaning& meaning, const Column& when) {
  const Date now = attempt().catalog.now(*when.dataset);
  if (meaning.is("PERIOD")) return unit_period(meaning, when);
  if (meaning.is("current")) return Period::relative(grain_of(meaning[0]), 0);
  if (meaning.is("edge")) {
    const DateRange known = attempt().catalog.date_range(*when.dataset, *when.field);
    return Period::of(Grain::day, (meaning[0].is("first") ? known.first : known.last).value_or(now));
  }
  if (meaning.is("trailing")) {
    require(is_series(base()));
    return trailing(std::stoi(meaning[0].value()), grain_of(meaning[1]), when);
  }
  if (meaning.is("shift")) return shifted_period(meaning, when);
  Period first = period(meaning[0], when);
  if (meaning.is("from")) return first;
  if (meaning.is("in_grain")) {
    require(closed_end(first.from).grain == grain_of(meaning[1]) && !meaning[1].mention->plural);
    return first;
  }
  if (meaning.is("decade")) {
    constexpr int further_years = 9;
    require(meaning[0].mention->text.size() == 4 && meaning[0].mention->text.ends_with('0'));
    return {first.from, first.shifted(Grain::year, further_years, now).to};
  }
  if (meaning.is("since") && !starts_after(meaning)) return {first.from, std::nullopt};
  if (meaning.is("until") || (meaning.is("before") && meaning[0].is("end_of")))
    return {std::nullopt, first.to};
  if (meaning.is_any({"after", "since"}))
    return {first.shifted(closed_end(first.to).grain, 1, now).to, std::nullopt};
  if (meaning.is("before")) return {std::nullopt, first.shifted(closed_end(first.from).grain, -1, now).from};
  if (meaning.is("end_of")) {
    // Only what is held has a value at the end of a period.
    require(base().shape != TableShape::rows);
    // A year has twelve month ends.
    require(!meaning[1].given() || closed_end(first.to).grain <= parse_grain(meaning[1].name));
    return first;
  }
  require(meaning.is("range"));
  const Period last = period(meaning[1], when);
  const auto is_reversed = [&] { return first.dates(now).first > last.dates(now).last; };
  if (is_reversed() && meaning[0].mention && meaning[0].mention->lacks_year)
    first = first.shifted(Grain::year, -1, now);
  require(!is_reversed());
  return {first.from, last.to};
}

bool Translator::take_times(const Meaning& filter) {
  if (!filter.is("during") || times || filter[1].given() || is_foreign(filter)) return false;
  const Dataset& dataset = described() != nullptr ? *described() : base();
  if (way_to(&dataset) == nullptr || years_in(dataset) != nullptr) return false;
  const Column when = time();
  // The one date of a list of funds is that of all their figures, and "this year" picks none of them.
  require(!base().lists_things() || base().shape != TableShape::one_snapshot || dated_by ||
          !filter[0].is("PERIOD") || !filter[0].mention->period.value_or(Period{}).is_relative());
  Times found{{}, {}, when.expr, filter[0].is_any({"and", "versus"})};
  std::vector<const Meaning*> each;
  list_times(filter[0], each);
  for (const Meaning* one : each) {
    // "2022 vs the year before"
    const bool counts_from_first = one->is("shift") && !(*one)[2].given() && one != each.at(0);
    found.listed.push_back(
        period(counts_from_first ? Meaning{"shift", {(*one)[0], (*one)[1], *each.at(0)}} : *one, when));
  }
  if (each.size() == 2 && std::ranges::all_of(each, [](const Meaning* one) {
        return one->is("PERIOD") && one->mention->lacks_year;
      }))
    draw_together(found.listed, attempt().catalog.now(*when.dataset),
                  attempt().catalog.date_range(*when.dataset, *when.field).first);
  found.is_start = filter[0].is("from");
  found.starts_after = starts_after(filter[0]);
  found.starts_at_end = filter[0][0].is("end_of");
  if (filter[0].is("range")) {
    found.ends = {period(filter[0][0], when), period(filter[0][1], when)};
    found.ends->first = {found.listed.at(0).from,
                         found.ends->first.is_single() ? found.listed.at(0).from : found.ends->first.to};
  }
  times = std::move(found);
  return true;
}

// A change in 2020 is that from 2019.
std::optional<Expr> Translator::take_years(const Meaning& filter) {
  const Field* years = years_in(base());
  if (years == nullptr || !filter.is("during") || filter[1].given() || compared_years) return std::nullopt;
  const Meaning& time = filter[0];
  require(time.is("PERIOD") ||
          (time.is_any({"range", "and", "versus"}) && time[0].is("PERIOD") && time[1].is("PERIOD")));
  const auto year = [](const Meaning& said) {
    require(is_digits(said.mention->text) && said.mention->text.size() == 4);
    return std::stoi(said.mention->text);
  };
  const int one = time.is("PERIOD") ? year(time) - 1 : year(time[0]);
  const int other = year(time.is("PERIOD") ? time : time[1]);
  const auto is_year = [&](int number) {
    return binary("=", Expr::name(years->name), Expr::number(std::to_string(number)));
  };
  compared_years = {is_year(std::min(one, other)), is_year(std::max(one, other))};
  return binary("or", compared_years->first, compared_years->second);
}

// "Q4 2022", where one column has the years and another the numbers of the quarters.
Expr Translator::in_part_of_year(const Mention& said, const Column& years) {
  const Period period = said.period.value_or(Period{});
  const CalendarUnit unit = closed_end(period.from);
  const Field* part = years.dataset->field(std::string(grain_name(unit.grain)));
  require(period.is_single() && unit.start && part != nullptr && part->type == FieldType::integer &&
          years.field->is_numeric() && (unit.grain == Grain::quarter || unit.grain == Grain::month));
  const std::chrono::year_month_day start(unit.start.value_or(Date{}));
  const unsigned month = static_cast<unsigned>(start.month());
  Expr test = binary("=", column(*years.dataset, part->name).expr,
                     Expr::number(std::to_string(unit.grain == Grain::month ? month : (month + 2) / 3)));
  const int year = said.lacks_year ? stated_year : static_cast<int>(start.year());
  if (year > 0) return binary("and", binary("=", years.expr, Expr::number(std::to_string(year))), test);
  require(attempt().catalog.first_values(*years.dataset, *years.field, 2).size() == 1);
  return test;
}

Expr Translator::in_years(const Meaning& time, const Column& years) {
  require(years.field->is_numeric() || contains(words_of(years.field->name), "year") ||
          contains(words_of(years.field->name), "season"));
  require(years.field->concept_name.empty() &&
          (years.field->role != Role::measure || holds_years(*years.field) ||
           (!time.is("PERIOD") && !adds_up(*years.field))));
  if (time.is("shift") && time[0].value() == "year" && years.field->is_numeric() && time[2].is("PERIOD") &&
      time[2].mention->text.size() == 4 && is_digits(time[2].mention->text))
    return binary("=", years.expr,
                  Expr::number(std::to_string(std::stoi(time[2].mention->text) + std::stoi(time[1].name))));
  const auto year = [&](const Meaning& said) {
    const Meaning& unit = said.is("in_grain") ? said[0] : said;
    require(unit.is("PERIOD") && is_digits(unit.mention->text));
    return years.field->is_numeric() ? Expr::number(unit.mention->text) : Expr::string(unit.mention->text);
  };
  if (time.is("PERIOD") && !is_digits(time.mention->text)) return in_part_of_year(*time.mention, years);
  if (time.is("from")) return in_years(time[0], years);
  if (time.is_any({"PERIOD", "in_grain"})) return binary("=", years.expr, year(time));
  if (time.is_any({"or", "and", "versus"}))
    return binary("or", in_years(time[0], years), in_years(time[1], years));
  if (time.is("range"))
    return binary("and", binary(">=", years.expr, year(time[0])), binary("<=", years.expr, year(time[1])));
  const std::string sign = time.is("since") ? ">=" : time.is("after") ? ">" : time.is("until") ? "<=" : "<";
  require(time.is_any({"since", "after", "until", "before"}));
  return binary(sign, years.expr, year(time[0]));
}

// Trading days are those that the data has.
Expr Translator::in_last_sessions(const Meaning& meaning) {
  require(is_series(base()));
  Step step;
  step.where = inherited;
  step.order = {{day().expr, true}};
  step.limit = std::stoul(meaning[0].value());
  return is_among(day(), std::move(step));
}

Expr Translator::timed(const Meaning& meaning) {
  if (meaning.is("hour")) return binary("=", unary("hour", time().expr), Expr::number(meaning[0].value()));
  if (meaning.is("weekday")) {
    Expr test = unary("in", unary("weekday", time().expr));
    for (const Meaning& day : meaning.args) {
      for (const std::string& name : split(day.value(), ',')) test.args.push_back(Expr::string(name));
    }
    if (meaning.args.size() > 1) sides.push_back({{test, test}, test.args.at(0)});
    if (test.args.size() == 2) test.text = "=";
    return test;
  }
  const Dataset& dataset = described() != nullptr ? *described() : base();
  const Field* years = years_in(dataset);
  const bool is_edge = meaning[1].is("apply");
  Column when = meaning[1].given() && !is_edge ? column(meaning[1])
                : years != nullptr             ? column(dataset, years->name)
                                               : time();
  if (is_edge) when.expr = unary(meaning[1][0].name, when.expr);
  if (!when.field->is_temporal()) return in_years(meaning[0], when);
  std::vector<const Meaning*> each;
  list_times(meaning[0], each);
  std::vector<Expr> tests;
  for (const Meaning* one : each)
    tests.push_back(binary("during", when.expr, Expr::string(period(*one, when).text())));
  return joined("or", tests);
}

}  // namespace fundqa::parse
