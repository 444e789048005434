#include "match/match.h"

namespace fundqa {
namespace {

constexpr int leap_year = 2024;

// Finds every way in which a period may start at each token.
class PeriodMatcher {
 public:
  PeriodMatcher(const Sentence& sentence, const std::function<Date()>& now,
                const std::function<Date()>& newest, const std::function<std::optional<Date>()>& oldest)
      : words_(sentence), now_(now), newest_(newest), oldest_(oldest) {}

  std::vector<Match> all() {
    for (first_ = 0; first_ < words_.size(); ++first_) {
      from_year();
      numeric_date();
      day_without_year();
      part_of_year();
      named_month();
      week_number();
      relative();
    }
    weeks_of_days();
    return std::move(matches_);
  }

 private:
  // Some months of a year that is yet to be read; or one day of them.
  struct Part {
    Grain grain;
    int month;
    int day = 1;
    int units = 1;
  };

  // The value of a run of digits no longer than `digits`; else 0.
  [[nodiscard]] int integer(std::size_t at, std::size_t digits) const {
    const Token& token = words_[at];
    return token.kind == Token::Kind::digits && token.text.size() <= digits ? std::stoi(token.text) : 0;
  }

  [[nodiscard]] int year(std::size_t at) const {
    const int value = integer(at, 4);
    return value >= 1900 && value <= 2100 ? value : 0;
  }

  [[nodiscard]] int short_year(std::size_t at) const {
    return words_[at].text.size() == 2 && integer(at, 2) > 0 ? 2000 + integer(at, 2) : 0;
  }

  [[nodiscard]] std::optional<Grain> grain(std::size_t at) const {
    const std::string& name = words_.entry(at).grain;
    return name.empty() || words_.is(at, Word::adverb) ? std::nullopt : parse_grain(name);
  }

  // "3", "three", "3rd" or "third", and where it ends.
  [[nodiscard]] std::pair<int, std::size_t> small_number(std::size_t at) const {
    if (!words_.entry(at).number.empty()) return {std::stoi(words_.entry(at).number), at + 1};
    return {integer(at, 3), at + (words_.is(at + 1, Word::ordinal_mark) ? 2 : 1)};
  }

  void add(std::size_t end, const Period& period, bool lacks_year = false) {
    Span span;
    span.kind = Span::Kind::period;
    span.period = period;
    span.lacks_year = lacks_year;
    matches_.push_back({first_, end - first_, std::move(span)});
  }

  void add(std::size_t end, const Part& part, int in_year, bool lacks_year = false) {
    const std::optional<Date> start = make_date(in_year, part.month, part.day);
    if (!start) return;
    const Period last = Period::of(part.grain, advance(*start, part.grain, part.units - 1));
    add(end, {Period::of(part.grain, *start).from, last.to}, lacks_year);
    // "2023 года"
    if (grain(end) == Grain::year && words_.is(end, Word::filler)) ++matches_.back().count;
  }

  // Reads the year that may follow a part of one.
  void with_year(std::size_t at, const Part& part) {
    const Date newest = newest_();
    const std::optional<Date> that_year = make_date(year_of(newest), part.month, part.day);
    add(at, part, year_of(newest) - (that_year && *that_year <= newest ? 0 : 1), true);
    if (words_[at].text == "'" && short_year(at + 1) > 0) return add(at + 2, part, short_year(at + 1));
    if (part.grain == Grain::quarter && short_year(at) > 0) return add(at + 1, part, short_year(at));
    if (words_.is(at, Word::of) || contains(std::array{",", "/", "-"}, words_[at].text)) ++at;
    if (year(at) > 0) return add(at + 1, part, year(at));
    if (grain(at + 1) != Grain::year) return;
    if (words_.is(at, Word::last)) add(at + 2, part, year_of(now_()) - 1);
    if (words_.is(at, Word::current)) add(at + 2, part, year_of(now_()));
  }

  // "Q3" or "H1".
  [[nodiscard]] std::optional<Part> marked_part(std::size_t mark, int number) const {
    const bool quarter = words_.is(mark, Word::quarter_mark) || grain(mark) == Grain::quarter;
    if (quarter && number >= 1 && number <= 4) return Part{Grain::quarter, number * 3 - 2};
    const bool half = words_.is(mark, Word::half) && (number == 1 || number == 2);
    return half ? std::optional(Part{Grain::quarter, number * 6 - 5, 1, 2}) : std::nullopt;
  }

  // 2022, 2022-07, 2022-07-04, 2022M07, 2022 Q3
  void from_year() {
    const int in_year = year(first_);
    if (in_year == 0) return;
    add(first_ + 1, {Grain::year, 1}, in_year);
    const std::size_t at = first_ + 1;
    if (const auto part = marked_part(at, integer(at + 1, 1))) add(at + 2, *part, in_year);
    const std::string& separator = words_[at].text;
    if (!words_[at].glued || !(separator == "-" || separator == "/" || words_.is(at, Word::month_mark)))
      return;
    add(at + 2, {Grain::month, integer(at + 1, 2)}, in_year);
    if (words_[at + 2].text == separator)
      add(at + 4, {Grain::day, integer(at + 1, 2), integer(at + 3, 2)}, in_year);
  }

  // 24/02/2022. Where day and month could change places, it stays unread.
  void numeric_date() {
    const std::string& separator = words_[first_ + 1].text;
    const int a = integer(first_, 2);
    const int b = integer(first_ + 2, 2);
    const int in_year = std::max(year(first_ + 4), short_year(first_ + 4));
    if (a == 0 || b == 0 || in_year == 0 || !contains(std::array{"/", "-", "."}, separator) ||
        words_[first_ + 3].text != separator) {
      return;
    }
    if (a > 12 || a == b || (separator == "." && b <= 12))
      return add(first_ + 5, {Grain::day, b, a}, in_year);
    if (b > 12) return add(first_ + 5, {Grain::day, a, b}, in_year);
    matches_.push_back({first_, 5, {}});
  }

  // "On 6/26", where only one of the two can be the month.
  void day_without_year() {
    const int a = integer(first_, 2);
    const int b = integer(first_ + 2, 2);
    if (words_[first_ - 1].text != "on" || words_[first_ + 1].text != "/" || words_[first_ + 3].text == "/" ||
        std::min(a, b) == 0 || std::max(a, b) <= 12)
      return;
    with_year(first_ + 3, {Grain::day, std::min(a, b), std::max(a, b)});
  }

  // Q3, H1, 3Q, third quarter, first half
  void part_of_year() {
    if (const auto part = marked_part(first_, integer(first_ + 1, 1))) with_year(first_ + 2, *part);
    const auto [number, mark] = small_number(first_);
    const bool counted = !words_.entry(first_).number.empty() && !words_.entry(first_).ordinal;
    const bool plural = !words_.lexicon().singulars(words_[mark].text).empty();
    if (const auto part = marked_part(mark, number); part && !counted && !plural) with_year(mark + 1, *part);
  }

  // "July 1" is a day, and so then is "June 26" beside it.
  [[nodiscard]] bool names_other_day() const {
    constexpr int first_short_year = 20;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      const int day = integer(at + 1, 2);
      if (words_.entry(at).month > 0 && day > 0 && day < first_short_year && words_[at + 2].text != "%")
        return true;
    }
    return false;
  }

  // "June 8 to 14" and "June 8-14, 2024": the last day has the month of the first. Gives whether there is
  // one.
  bool range_of_days(std::size_t known, std::size_t at, Part days) {
    const auto [last, end] = small_number(at + 1);
    if (!contains(std::array{"to", "-", "through"}, words_[at].text) || last <= days.day ||
        words_.entry(end).month > 0 || !make_date(leap_year, days.month, last))
      return false;
    matches_.resize(known);
    days.units = last - days.day + 1;
    with_year(end, days);
    return true;
  }

  // July, July 4th, 4 July, the 4th of July
  void named_month() {
    if (const int month = words_.entry(first_).month; month > 0) {
      with_year(first_ + 1, {Grain::month, month});
      const auto [day, end] = small_number(first_ + 1);
      if (day == 0 || words_[end].text == "%") return;
      const std::size_t before = matches_.size();
      with_year(end, {Grain::day, month, day});
      if (matches_.size() > before && range_of_days(before, end, {Grain::day, month, day})) return;
      // "Jan 23" may be January 2023.
      const int years_back = year_of(now_()) - short_year(first_ + 1);
      const bool starts_range =
          words_.entry(end + 1).month > 0 && integer(end + 2, 2) > 0 && year(end + 3) + year(end + 4) > 0;
      if (end == first_ + 2 && !starts_range && words_[first_ - 1].text != "on" && !names_other_day() &&
          years_back >= 0 && years_back < 5 && matches_.size() > before &&
          (!oldest_ || year_of(oldest_().value_or(Date{})) <= short_year(first_ + 1))) {
        matches_[before].span = {};
      }
      return;
    }
    auto [day, at] = small_number(first_);
    if (day == 0 || words_.is(first_ - 1, Word::top)) return;
    // "From 1 to 7 November": the first day has the month of the second.
    const auto [last_day, end] = small_number(at + 1);
    if (contains(std::array{"from", "between"}, words_[first_ - 1].text) &&
        contains(std::array{"to", "and"}, words_[at].text) && last_day > day && words_.entry(end).month > 0) {
      const std::size_t before = matches_.size();
      with_year(end + 1, {Grain::day, words_.entry(end).month, day});
      if (matches_.size() > before)
        matches_.erase(matches_.begin() + static_cast<std::ptrdiff_t>(before), matches_.end() - 1);
      if (matches_.size() > before) matches_.back().count = at - first_;
      return;
    }
    if (words_.is(at, Word::of)) ++at;
    if (const int month = words_.entry(at).month; month > 0) with_year(at + 1, {Grain::day, month, day});
  }

  // week 35 of 2022, as ISO 8601 counts
  void week_number() {
    const int week = integer(first_ + 1, 2);
    const std::size_t at = first_ + (words_.is(first_ + 2, Word::of) ? 3 : 2);
    if (grain(first_) != Grain::week || week < 1 || week > 53 || year(at) == 0) return;
    const Date in_first_week = std::chrono::year(year(at)) / 1 / 4;
    add(at + 1, Period::of(Grain::week, advance(in_first_week, Grain::week, week - 1)));
  }

  // this month, last quarter, the last 3 years, 2 weeks ago
  void relative() {
    if (const auto unit = grain(first_ + 1); unit && !words_.is(first_ - 1, Word::all)) {
      if (words_.is(first_, Word::current)) {
        add(first_ + 2, Period::relative(*unit, 0));
      } else if (words_.is(first_, Word::last) && *unit != Grain::day) {
        add(first_ + 2, Period::relative(*unit, -1));
      }
    }
    if (words_.is(first_, Word::last)) {
      const auto [count, at] = small_number(first_ + 1);
      if (const auto unit = grain(at); unit && count > 0 && !words_.is(at, Word::session)) {
        add(at + 1, {Period::relative(*unit, 1 - count).from, Period::relative(*unit, 0).to});
      }
    }
    const bool says_one = words_.is(first_, Word::article) && !words_.is(first_, Word::definite);
    const auto [count, at] = says_one ? std::pair(1, first_ + 1) : small_number(first_);
    if (const auto unit = grain(at); unit && count > 0 && words_.is(at + 1, Word::ago)) {
      add(at + 2, Period::relative(*unit, -count));
    }
  }

  // the week of June 10
  void weeks_of_days() {
    for (std::size_t index = 0, found = matches_.size(); index < found; ++index) {
      Match match = matches_[index];
      const CalendarUnit unit = match.span.period.value_or(Period{}).from.value_or(CalendarUnit{});
      if (!unit.start || unit.grain != Grain::day || grain(match.first - 2) != Grain::week ||
          !words_.is(match.first - 1, Word::of)) {
        continue;
      }
      match.first -= 2;
      match.count += 2;
      match.span.period = Period::of(Grain::week, unit.start.value_or(Date{}));
      matches_.push_back(std::move(match));
    }
  }

  const Sentence& words_;
  const std::function<Date()>& now_;
  const std::function<Date()>& newest_;
  const std::function<std::optional<Date>()>& oldest_;
  std::size_t first_ = 0;
  std::vector<Match> matches_;
};

}  // namespace

std::vector<Match> match_periods(const Sentence& sentence, const std::function<Date()>& now,
                                 const std::function<Date()>& newest,
                                 const std::function<std::optional<Date>()>& oldest) {
  return PeriodMatcher(sentence, now, newest, oldest).all();
}

}  // namespace fundqa
