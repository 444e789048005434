// Whether a query is about the names and tables that the question is about.
#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "verify/likely_name.h"
#include "verify/sides.h"
#include "verify/written_sql.h"

namespace fundqa {
namespace {

class NameAgreement {
 public:
  explicit NameAgreement(const Sides& sides) : sides_(sides), usage_(sides.usage) {}

  void check() const {
    for (const Reading& reading : sides_.readings) {
      for (const Span& span : reading.spans) {
        if (span.kind == Span::Kind::name) check_name(span, reading);
        if (span.kind == Span::Kind::absent) check_absent(span);
        if (span.kind == Span::Kind::unknown) check_unknown(span);
      }
    }
    for (const Usage::Test& test : usage_.tests) {
      for (const std::string& value : test.comparison.values) {
        if (test.is_pattern()) {
          check_pattern(test, value);
        } else {
          check_listed(test, value);
        }
      }
    }
    check_tables();
  }

 private:
  [[nodiscard]] bool uses_any(const NameMatch& name) const {
    return std::ranges::any_of(name.values, [&](const std::string& value) { return sides_.uses(value); });
  }

  // Whether the words are, or are a part of, what some reading takes for a name or field that is used.
  [[nodiscard]] bool is_used_otherwise(const Span& span) const {
    const auto is_named = [&](const std::string& field) { return has_phrase(field, span.text); };
    return std::ranges::any_of(usage_.fields, is_named) || sides_.any_span([&](const Span& other) {
      if (other.begin >= span.end || span.begin >= other.end) return false;
      const bool names_schema = other.kind == Span::Kind::field || other.kind == Span::Kind::rows ||
                                other.kind == Span::Kind::condition;
      return names_schema ||
             std::ranges::any_of(other.names, [&](const NameMatch& name) { return uses_any(name); });
    });
  }

  [[nodiscard]] bool is_only_left_out(const std::string& value) const {
    const auto exclusions = std::ranges::count(usage_.excluded_texts, value);
    return exclusions > 0 && exclusions == std::ranges::count(usage_.texts, value);
  }

  [[nodiscard]] bool may_ask_to_leave_out() const {
    return sides_.exchange.follows_up ||
           sides_.any_span([](const Span& span) { return span.kind == Span::Kind::unknown; }) ||
           sides_.says({Word::negation, Word::without, Word::unequal, Word::but, Word::minus, Word::only,
                        Word::versus});
  }

  // "Longs against shorts" needs no filter if the answer is split by direction.
  [[nodiscard]] bool is_split_by(const Field* field, const Reading& reading) const {
    const auto is_its_value = [&](const Span& other) {
      return !other.names.empty() && other.names.front().field == field;
    };
    return contains(usage_.fields, field->name) && std::ranges::count_if(reading.spans, is_its_value) > 1;
  }

  void check_name(const Span& span, const Reading& reading) const {
    const NameMatch& name = span.names.front();
    if (name.ambiguous || sides_.is_in_parentheses(span) ||
        !is_likely_name(span, name, sides_.exchange.catalog))
      return;
    const bool is_subject = name.field->name == name.dataset->subject;
    const bool is_sure = name.way == NameMatch::Way::exact || name.way == NameMatch::Way::alias;
    const bool is_asked = sides_.is_in_request(span);
    // Two of these three signs make it a name that counts. With all three, no gloss can explain it away.
    const auto signs = std::ranges::count(std::initializer_list<bool>{is_subject, is_sure, is_asked}, true);
    if (signs < 2) return;
    if (is_only_left_out(name.values.front()) && !may_ask_to_leave_out()) disagree(span, "leaves it out");
    if (is_used_otherwise(span) || sides_.uses(span.text)) return;
    if (!is_subject && is_split_by(name.field, reading)) return;
    const bool is_final = signs == 3 && name.dataset == reading.dataset;
    const bool may_be_a_word = sides_.is_glossed(span.text) || !span.words.empty();
    if (is_final || !may_be_a_word)
      disagree(span, "does not use " + name.field->name + " '" + join(name.values, "', '") + "'");
  }

  void check_absent(const Span& span) const {
    if (!sides_.all_read_alike(span) || !sides_.is_in_request(span) || sides_.uses(span.text)) return;
    if (!has_digit(span.text) && (sides_.is_glossed(span.text) || is_used_otherwise(span))) return;
    throw Refusal(Reason::unknown_name,
                  "\"" + span.text + "\" is not in " + usage_.datasets.front()->name + ".");
  }

  // "Los Angeles (LAX)"
  [[nodiscard]] bool is_explained_beside(const Span& span) const {
    const std::string& text = sides_.exchange.question.text;
    const std::size_t aside = text.find('(', span.end);
    return aside != std::string::npos && words_of(text.substr(span.end, aside - span.end)).size() <= 1;
  }

  // An unknown word with a capital, inside a sentence and after a preposition, is most likely a name.
  void check_unknown(const Span& span) const {
    const bool follows_preposition = sides_.any_span(
        [&](const Span& other) { return other.end + 1 == span.begin && other.is(Word::preposition); });
    const auto is_its_title = [&](const Dataset* dataset) { return names_whole_table(span, *dataset); };
    if (!follows_preposition || fold(span.text) == span.text ||
        std::ranges::any_of(usage_.datasets, is_its_title))
      return;
    if (!sides_.is_in_request(span) || !sides_.all_read_alike(span) || is_explained_beside(span)) return;
    if (!sides_.uses(span.text) && !is_used_otherwise(span) && !sides_.is_glossed(span.text))
      disagree(span, "does not use it");
  }

  // A question that names tables is about at least one of them, or about something named after one.
  void check_tables() const {
    const Span* unused = nullptr;
    for (const Span& span : sides_.exchange.question.readings.front().spans) {
      if (span.kind != Span::Kind::rows || span.dataset == nullptr || !sides_.is_in_request(span)) continue;
      const std::string stem = stem_by_script(fold(span.text));
      const auto holds_stem = [&](const std::string& name) { return name.find(stem) != std::string::npos; };
      const bool is_own_noun = sides_.any_span([&](const Span& other) {
        return other.begin == span.begin &&
               (contains(usage_.datasets, other.dataset) || !other.words.empty());
      });
      if (contains(usage_.reached, span.dataset)) return;
      if (is_own_noun || sides_.is_glossed(span.text) || std::ranges::any_of(usage_.fields, holds_stem) ||
          std::ranges::any_of(usage_.datasets, holds_stem, &Dataset::name))
        return;
      unused = &span;
    }
    if (unused != nullptr) disagree(*unused, "does not read " + unused->dataset->name);
  }

  [[nodiscard]] std::vector<std::string> matches_of(const Usage::Test& test, const std::string& value) const {
    return stored_matches(*test.dataset, test.comparison, value, sides_.exchange.database);
  }

  // A list may hold a value that the data happens to lack, but not one that the question asks about.
  void check_listed(const Usage::Test& test, const std::string& value) const {
    if (test.comparison.values.size() < 2 || test.comparison.negated) return;
    if (has_phrase(sides_.request(), value) && matches_of(test, value).empty()) {
      throw Refusal(Reason::unknown_name, "No " + test.comparison.column.name + " of " + test.dataset->name +
                                              " is '" + value + "'.");
    }
  }

  [[nodiscard]] bool is_one_recognised_name(const std::string& pattern, const std::string& column) const {
    return sides_.any_span([&](const Span& span) {
      return std::ranges::any_of(span.names, [&](const NameMatch& name) {
        return name.field->name == column && name.way == NameMatch::Way::exact && name.values.size() == 1 &&
               has_phrase(name.values.front(), pattern);
      });
    });
  }

  // Unless the question asks for a search, a pattern is a loose way to write one name.
  void check_pattern(const Usage::Test& test, const std::string& pattern) const {
    if (sides_.says({Word::containing, Word::starting, Word::ending})) return;
    const std::string& column = test.comparison.column.name;
    const std::vector<std::string> matches = matches_of(test, pattern);
    // Of several patterns, each may be just one way to find the thing.
    const bool must_match = column == test.dataset->subject ||
                            (!test.comparison.negated && has_phrase(sides_.request(), pattern) &&
                             std::ranges::count_if(usage_.tests, &Usage::Test::is_pattern) == 1);
    if (matches.empty() && must_match) {
      throw Refusal(Reason::unknown_name,
                    "No " + column + " of " + test.dataset->name + " matches '" + pattern + "'.");
    }
    if (matches.size() < 2 || !is_one_recognised_name(pattern, column)) return;
    const auto other = std::ranges::find_if(
        matches, [&](const std::string& match) { return words_of(match) != words_of(pattern); });
    if (other != matches.end() && (has_digit(pattern) || !sides_.is_glossed(pattern))) {
      throw Refusal(Reason::invalid_plan, "The pattern '" + pattern +
                                              "' matches more than the one name asked about, such as '" +
                                              *other + "'.");
    }
  }

  const Sides& sides_;
  const Usage& usage_;
};

}  // namespace

void agree_on_names(const Sides& sides) { NameAgreement(sides).check(); }

}  // namespace fundqa
