// Whether written SQL tests for anything that nobody asked for. The sentence of a plan states its filters;
// that of SQL cannot.
#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "verify/sides.h"

namespace fundqa {
namespace {

class FilterAgreement {
 public:
  explicit FilterAgreement(const Sides& sides) : sides_(sides), usage_(sides.usage) {}

  [[nodiscard]] std::vector<std::string> check() const {
    std::vector<std::string> notes;
    for (const QueryFacts::Comparison& comparison : usage_.comparisons) {
      const auto is_said = [&](const std::string& value) { return is_given(value); };
      if (std::ranges::all_of(comparison.values, is_said)) continue;
      const std::string test = comparison.column.name + (comparison.negated ? " is not '" : " is '") +
                               join(comparison.values, "' or '") + "'";
      const bool is_alone =
          std::ranges::count(usage_.comparisons, comparison.column, &QueryFacts::Comparison::column) == 1;
      if (is_alone && std::ranges::none_of(comparison.values, is_said))
        require_a_source(test, comparison.column.name, comparison.values.front());
      add_once(notes, note_on(test));
    }
    for (const Usage::Bound& bound : usage_.bounds) {
      if (is_given(bound.constant) || is_near_given_number(bound.constant)) continue;
      const std::string test = bound.operand + " " + bound.sign + " " + bound.constant;
      require_a_source(test, bound.operand, bound.constant);
      add_once(notes, note_on(test));
    }
    return notes;
  }

 private:
  static std::string note_on(const std::string& test) {
    return "The LLM chose to test whether " + test + ".";
  }

  [[nodiscard]] bool is_given(const std::string& value) const {
    if (words_of(value).empty() || has_phrase(sides_.exchange.question.text, value)) return true;
    if (const std::optional<Date> day = parse_date(value)) {
      const auto is_today = [&](const Dataset* dataset) {
        return sides_.exchange.catalog.now(*dataset) == *day;
      };
      if (std::ranges::any_of(usage_.datasets, is_today)) return true;
    }
    const bool holds_year =
        std::ranges::any_of(words_of(value), could_be_year);  // periods have their own check
    return sides_.any_span([&](const Span& span) {
      const auto holds_it = [&](const NameMatch& name) {
        return std::ranges::any_of(name.values,
                                   [&](const std::string& held) { return has_phrase(held, value); });
      };
      return std::ranges::any_of(span.names, holds_it) || (span.period && holds_year);
    });
  }

  // A sign is no filter of the model's own, and the question's numbers have their own check.
  [[nodiscard]] bool is_near_given_number(const std::string& constant) const {
    if (parse_date(constant)) return false;
    return numbers_in(constant) == std::vector<std::string>{"0"} ||
           sides_.any_span([](const Span& span) { return span.kind == Span::Kind::number || span.period; });
  }

  // Whether some words of the question may mean a test that code cannot name.
  [[nodiscard]] bool leaves_room(const std::string& column) const {
    return sides_.exchange.follows_up || contains(usage_.sql_words, "case") ||
           contains(usage_.sql_words, "over") || contains(usage_.sql_words, "having") ||
           sides_.any_span([&](const Span& span) {
             return span.kind == Span::Kind::unknown || span.kind == Span::Kind::condition ||
                    span.kind == Span::Kind::weekday || span.is(Word::verb) || span.is(Word::now) ||
                    (span.kind == Span::Kind::field && span.field->name == column);
           });
  }

  void require_a_source(const std::string& test, const std::string& column, const std::string& value) const {
    if (leaves_room(column) || !sides_.exchange.glosses.empty() || has_phrase(sides_.sources(), value))
      return;
    reject("The SQL tests whether " + test + ", which the question does not ask for.");
  }

  const Sides& sides_;
  const Usage& usage_;
};

}  // namespace

std::vector<std::string> agree_on_filters(const Sides& sides) { return FilterAgreement(sides).check(); }

}  // namespace fundqa
