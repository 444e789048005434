// Whether a query keeps to the question's numbers, periods and negations, and brings no numbers of its own.
#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "verify/sides.h"

namespace fundqa {
namespace {

// 5, 0.05 and 5000 have the same digits: a percentage or a scale may stand between question and plan.
std::string significant_digits(std::string number) {
  std::erase(number, '.');
  number.erase(0, number.find_first_not_of('0'));
  number.erase(number.find_last_not_of('0') + 1);
  return number;
}

// "More than 3" is "at least 4", and a window of 7 rows has 6 before it.
bool are_one_apart(const std::string& one, const std::string& other) {
  const auto is_small = [](const std::string& number) { return is_digits(number) && number.size() < 4; };
  return is_small(one) && is_small(other) && std::abs(std::stoi(one) - std::stoi(other)) == 1;
}

class FigureAgreement {
 public:
  explicit FigureAgreement(const Sides& sides) : sides_(sides), usage_(sides.usage) {}

  void check() const {
    for (const Reading& reading : sides_.readings) {
      for (const Span& span : reading.spans) {
        if (!sides_.is_in_request(span) || !sides_.all_read_alike(span)) continue;
        if (span.kind == Span::Kind::number) check_number(span);
        if (span.kind == Span::Kind::period && span.period) check_period(span, *span.period, reading);
        if (span.kind == Span::Kind::word) check_negation(span, reading);
      }
    }
    check_own_numbers();
  }

 private:
  void check_number(const Span& span) const {
    const std::vector<std::string> typed = numbers_in(span.number);
    if (typed.empty() || sides_.is_glossed(span.text)) return;
    const std::string& asked = typed.front();
    // "One", "the two" and "no" are as often grammar as arithmetic.
    if (contains(std::array{"0", "1", "2", "100"}, asked)) return;
    std::vector<std::string> used = usage_.numbers;
    for (const auto* texts : {&usage_.texts, &usage_.written_texts, &usage_.fields})
      add_numbers(used, join(*texts, " "));
    const auto stands_for_it = [&](const std::string& number) {
      return number == asked || (span.percent && significant_digits(number) == significant_digits(asked)) ||
             (usage_.is_sql && are_one_apart(number, asked));
    };
    if (std::ranges::none_of(used, stands_for_it)) disagree(span, "does not use that number");
  }

  // The first days of, and after, every period that the query names.
  [[nodiscard]] std::set<Date> edges(Date now) const {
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
      const DateRange range = period.dates(now);
      if (range.first) days.insert(*range.first);
      if (range.last) days.insert(*range.last + std::chrono::days(1));
    }
    return days;
  }

  // "This month" may choose the month-to-date figure, and not a period.
  [[nodiscard]] bool picks_variant(const Span& span, const Dataset& dataset) const {
    return std::ranges::any_of(dataset.fields, [&](const Field& field) {
      return std::ranges::any_of(field.variants, [&](const auto& variant) {
        return contains(usage_.fields, variant.first) && contains(variant.second, fold(span.text));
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

  void check_period(const Span& span, const Period& period, const Reading& reading) const {
    if (picks_variant(span, *reading.dataset) || sides_.uses(span.text)) return;
    const Date now = sides_.exchange.catalog.now(*reading.dataset);
    const std::set<Date> days = edges(now);
    const bool is_loose = period.is_relative() || span.lacks_year;
    if ((is_loose || days.empty()) && sides_.is_glossed(span.text)) return;
    if (is_loose && usage_.is_sql && uses_time()) return;  // SQL works such dates out in too many ways
    if (days.empty()) disagree(span, "does not keep to that period");
    if (is_loose && sides_.exchange.follows_up) return;  // it counts from the period last asked about
    if (!meets(period.dates(now), is_loose && !period.is_single(), days, reading))
      disagree(span, "takes another period than " + period.text());
  }

  // Whether the days at which the query cuts are those of the range.
  [[nodiscard]] bool meets(const DateRange& range, bool is_vague, const std::set<Date>& days,
                           const Reading& reading) const {
    const bool has_first = range.first && days.contains(*range.first);
    const bool has_last = range.last && days.contains(*range.last + std::chrono::days(1));
    if (has_first && has_last) return true;

    const bool among_others = std::ranges::count(reading.spans, Span::Kind::period, &Span::kind) > 1;
    const bool is_open = !range.first || !range.last ||
                         sides_.says({Word::since, Word::before, Word::after, Word::until, Word::from,
                                      Word::to, Word::previous, Word::next});
    const bool one_edge_will_do = usage_.is_sql || among_others || is_open || is_vague;
    if (one_edge_will_do && (has_first || has_last)) return true;

    const bool lies_between = range.first > *days.begin() && range.last < *days.rbegin();
    if (among_others && (usage_.looks_back || lies_between)) return true;

    // SQL may test the year and the month apart, or shift a day that starts on the evening before.
    const Date day = range.first.value_or(range.last.value_or(Date{}));
    return usage_.is_sql &&
           (contains(usage_.numbers, std::to_string(year_of(day))) || reading.dataset->day_starts_at != 0);
  }

  // "Last week, not including this week" is honoured by taking only the other period.
  [[nodiscard]] bool leaves_out_period_after(const Span& negation, const Reading& reading) const {
    const auto next = std::ranges::find_if(
        reading.spans, [&](const Span& span) { return span.begin >= negation.end && !span.ignorable(); });
    if (next == reading.spans.end() || !next->period || usage_.periods.empty()) return false;
    const Date now = sides_.exchange.catalog.now(*reading.dataset);
    const DateRange unwanted = next->period->dates(now);
    return std::ranges::all_of(usage_.periods, [&](const Period& period) {
      const DateRange taken = period.dates(now);
      return (taken.last && taken.last < unwanted.first) || (unwanted.last && unwanted.last < taken.first);
    });
  }

  void check_negation(const Span& span, const Reading& reading) const {
    const bool negates = (span.is(Word::negation) || span.is(Word::without)) && !span.is(Word::count);
    if (!negates || usage_.negates || contains(usage_.numbers, "0") || sides_.is_glossed(span.text)) return;
    if (leaves_out_period_after(span, reading)) return;
    // The opposite may be stored or defined: "not closed" is open, and "not active" is false.
    const auto is_condition = [&](const std::string& name) {
      return std::ranges::any_of(usage_.datasets,
                                 [&](const Dataset* dataset) { return dataset->condition(name) != nullptr; });
    };
    if (std::ranges::none_of(usage_.fields, is_condition) && !contains(usage_.texts, "f"))
      disagree(span, "excludes nothing");
  }

  // All text from which the model may rightly take a number.
  [[nodiscard]] std::string sources() const {
    std::vector<std::string> texts = {sides_.exchange.question.text};
    for (const Reading& reading : sides_.readings) {
      for (const Span& span : reading.spans) texts.push_back(span.period ? span.period->text() : span.number);
      texts.push_back(reading.dataset->notes);
      for (const Field& field : reading.dataset->fields)
        texts.push_back(field.description + " " + (field.formula ? expr_text(*field.formula) : ""));
      for (const Condition& condition : reading.dataset->conditions)
        texts.push_back(expr_text(condition.formula));
    }
    for (const Turn& turn : sides_.exchange.turns)
      texts.push_back(turn.question + " " + (turn.plan ? json_text(plan_to_json(*turn.plan)) : turn.sql));
    for (const Gloss& gloss : sides_.exchange.glosses) texts.push_back(gloss.meaning);
    return join(texts, " ");
  }

  // A figure that the model copied or made up would pass for one that PostgreSQL computed.
  void check_own_numbers() const {
    std::vector<std::string> known;
    for (const std::string& number : numbers_in(sources())) known.push_back(significant_digits(number));
    for (const std::string& number : usage_.numbers) {
      if (is_plain_constant(number) || could_be_year(number) || contains(known, significant_digits(number)))
        continue;
      throw Refusal(Reason::invalid_plan,
                    "The query uses the number " + number + ", which the question does not give.");
    }
  }

  const Sides& sides_;
  const Usage& usage_;
};

}  // namespace

void agree_on_figures(const Sides& sides) { FigureAgreement(sides).check(); }

}  // namespace fundqa
