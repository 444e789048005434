// Whether a query keeps to the question's periods.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "verify/sides.h"

namespace fundqa {
namespace {

class PeriodAgreement {
 public:
  PeriodAgreement(const Sides& sides, const Reading& reading, const Span& span, const Period& period)
      : sides_(sides),
        usage_(sides.usage),
        reading_(reading),
        span_(span),
        period_(period),
        now_(sides.exchange.catalog.now(*reading.dataset)),
        range_(period.dates(now_)),
        days_(edges()) {}

  void check() const {
    if (picks_variant() || sides_.uses(span_.text)) return;
    const bool is_loose = period_.is_relative() || span_.lacks_year;
    if ((is_loose || days_.empty()) && sides_.is_glossed(span_.text)) return;
    if (is_loose && usage_.is_sql && works_out_dates()) return;
    if (days_.empty()) disagree(span_, "does not keep to that period");
    if (is_loose && sides_.exchange.follows_up) return;  // it counts from the period last asked about
    if (!meets()) disagree(span_, "takes another period than " + period_.text());
  }

 private:
  static constexpr std::chrono::days one_day{1};

  // The first days of, and after, every period that the query names.
  [[nodiscard]] std::set<Date> edges() const {
    std::vector<Period> periods = usage_.periods;
    for (const std::string& text : usage_.texts) {
      const std::optional<Date> day = parse_date(text);
      const std::optional<Period> period =
          day ? Period::of(Grain::day, *day) : Period::parse(replace_all(text, " ", "-"));
      if (period && !period->is_relative()) periods.push_back(*period);
    }
    for (const std::string& number : usage_.numbers) {
      if (const std::optional<Period> year = Period::parse(number)) periods.push_back(*year);
    }
    std::set<Date> days;
    for (const Period& period : periods) {
      const DateRange range = period.dates(now_);
      if (range.first) days.insert(*range.first);
      if (range.last) days.insert(*range.last + one_day);
    }
    return days;
  }

  // "This month" may choose the month-to-date figure, and not a period.
  [[nodiscard]] bool picks_variant() const {
    return std::ranges::any_of(reading_.dataset->fields, [&](const Field& field) {
      return std::ranges::any_of(field.variants, [&](const auto& variant) {
        return contains(usage_.fields, variant.first) && contains(variant.second, fold(span_.text));
      });
    });
  }

  [[nodiscard]] bool uses_time() const {
    return usage_.reads_clock || std::ranges::any_of(usage_.datasets, [&](const Dataset* dataset) {
             return std::ranges::any_of(dataset->fields, [&](const Field& field) {
               return (field.is_temporal() || field.role == Role::time) &&
                      contains(usage_.fields, field.name);
             });
           });
  }

  // SQL can count back from the clock or from the table's today in too many ways to follow.
  [[nodiscard]] bool works_out_dates() const {
    const bool shifts = contains(usage_.sql_words, "interval") || contains(usage_.sql_words, "trunc") ||
                        std::ranges::any_of(usage_.numbers, is_plain_constant);
    const bool has_others = std::ranges::count(reading_.spans, Span::Kind::period, &Span::kind) > 1;
    if (has_others && period_.is_relative() && usage_.reads_clock) return true;  // the fixed dates are theirs
    return uses_time() && (days_.empty() || (shifts && days_.contains(now_)));
  }

  [[nodiscard]] bool has_first() const { return range_.first && days_.contains(*range_.first); }
  [[nodiscard]] bool has_last() const { return range_.last && days_.contains(*range_.last + one_day); }

  // Whether the days at which the query cuts are those of the period.
  [[nodiscard]] bool meets() const {
    if (has_first() && has_last()) return true;
    const bool has_edge = has_first() || has_last();
    if (std::ranges::count(reading_.spans, Span::Kind::period, &Span::kind) > 1) {
      const bool lies_between = range_.first > *days_.begin() && range_.last < *days_.rbegin();
      return has_edge || usage_.looks_back || lies_between || is_taken_apart();
    }
    if (!range_.first || !range_.last ||
        sides_.says({Word::since, Word::before, Word::after, Word::until, Word::from, Word::to,
                     Word::previous, Word::next})) {
      if (has_edge) return true;
    }
    if (is_moment()) return has_last() || lies_within();
    if (period_.is_relative() && !period_.is_single()) return has_edge || starts_about_then();
    if (!usage_.is_sql) return has_last() && sides_.is_glossed(span_.text);
    if (has_edge && (sides_.is_glossed(span_.text) || !reaches_outside())) return true;
    return is_taken_apart() || reading_.dataset->day_starts_at != 0;  // which shifts every edge
  }

  // "At the end of June" and "by June" ask how things stood then, which all earlier rows may decide.
  [[nodiscard]] bool is_moment() const {
    const Span* word = Sides::before(span_, reading_);
    return sides_.says({Word::at_end}) || (word != nullptr && word->is(Word::by));
  }

  [[nodiscard]] bool lies_within() const {
    return *days_.begin() + one_day >= range_.first && *days_.rbegin() - 2 * one_day <= range_.last;
  }

  // "The last 3 months" may be whole ones, or end today.
  [[nodiscard]] bool starts_about_then() const {
    if (!range_.first || !period_.from) return false;
    const Date first = *days_.begin();
    return first >= advance(*range_.first, period_.from->grain, -1) - one_day &&
           first <= *range_.first + one_day;
  }

  // Whether SQL that has one edge of the period takes rows beyond the other, with no comparison to need them.
  [[nodiscard]] bool reaches_outside() const {
    if (usage_.looks_back || sides_.exchange.follows_up ||
        sides_.says(
            {Word::growth, Word::change, Word::versus, Word::compare, Word::year_before, Word::running}))
      return false;
    if (!lies_within()) return true;
    const Field* time = reading_.dataset->field(reading_.dataset->time);
    if (time == nullptr || !time->is_temporal() || days_.size() > 2 || contains(usage_.sql_words, "interval"))
      return false;
    const DateRange stored = sides_.exchange.catalog.date_range(*reading_.dataset, *time);
    return std::ranges::any_of(usage_.bounds, [&](const Usage::Bound& bound) {
      if (!parse_date(bound.constant)) return false;
      // The last value up to a day is a fair way to give a price or a balance.
      return bound.sign.starts_with('>') ? stored.last > range_.last
                                         : stored.first < range_.first && asks_total();
    });
  }

  [[nodiscard]] bool asks_total() const {
    return !reading_.dataset->snapshots && sides_.says({Word::total}) && !contains(usage_.sql_words, "max");
  }

  // SQL may test the year and the month apart.
  [[nodiscard]] bool is_taken_apart() const {
    const Date day = range_.first.value_or(range_.last.value_or(Date{}));
    if (!usage_.is_sql || !contains(usage_.numbers, std::to_string(year_of(day)))) return false;
    if (!period_.is_single() || !period_.from || period_.from->grain != Grain::month) return true;
    return contains(usage_.numbers, std::to_string(month_of(day))) || sides_.is_glossed(span_.text) ||
           std::ranges::any_of(usage_.texts, [&](const std::string& text) {
             return !has_digit(text) && !text.empty() && fold(span_.text).starts_with(fold(text));
           });
  }

  const Sides& sides_;
  const Usage& usage_;
  const Reading& reading_;
  const Span& span_;
  const Period& period_;
  Date now_;
  DateRange range_;
  std::set<Date> days_;
};

}  // namespace

void agree_on_periods(const Sides& sides) {
  for (const Reading& reading : sides.readings) {
    for (const Span& span : reading.spans) {
      if (span.kind != Span::Kind::period || !sides.is_in_request(span) || !sides.all_read_alike(span))
        continue;
      if (span.period) PeriodAgreement(sides, reading, span, *span.period).check();
    }
  }
}

}  // namespace fundqa
