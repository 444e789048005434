#include "plan/agreement.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "plan/agreement_sql.h"
#include "plan/agreement_usage.h"

namespace fundqa {
namespace {

// 5, 0.05 and 5000 have the same digits: a percentage or a scale may stand between question and plan.
std::string significant_digits(std::string number) {
  std::erase(number, '.');
  number.erase(0, number.find_first_not_of('0'));
  number.erase(number.find_last_not_of('0') + 1);
  return number;
}

class Agreement {
 public:
  Agreement(Usage usage, const Exchange& exchange) : usage_(std::move(usage)), exchange_(exchange) {
    for (const Dataset* dataset : usage_.datasets) {
      readings_.push_back(reading_for(exchange.question, *dataset, exchange.catalog));
    }
  }

  void check() const {
    for (const Reading& reading : readings_) {
      for (const Span& span : reading.spans) {
        if (span.kind == Span::Kind::name) check_name(span, reading);
        if (span.kind == Span::Kind::absent) check_absent(span);
        if (!is_in_request(span) || !all_read_alike(span)) continue;
        if (span.kind == Span::Kind::number) check_number(span);
        if (span.kind == Span::Kind::period) check_period(span, reading);
        if (span.kind == Span::Kind::word) check_negation(span);
      }
    }
    check_own_numbers();
  }

  // A list may hold a value that the data happens to lack, but not one that the question asks about.
  void check_list(const QueryFacts::Comparison& comparison, const Dataset& dataset,
                  Database& database) const {
    const Field* field = dataset.field(comparison.column.name);
    if (comparison.values.size() < 2 || comparison.negated || field == nullptr ||
        field->type != FieldType::text)
      return;
    const std::string request = exchange_.question.text.substr(0, end_of_request());
    for (const std::string& value : comparison.values) {
      if (has_phrase(request, value) && stored_matches(dataset, comparison, value, database).empty())
        throw Refusal(Reason::unknown_name,
                      "No " + field->name + " of " + dataset.name + " is '" + value + "'.");
    }
  }

  void check_pattern(const QueryFacts::Comparison& comparison, const Dataset& dataset,
                     Database& database) const {
    if (says({Word::containing, Word::starting, Word::ending})) return;
    for (const std::string& pattern : comparison.values) {
      const std::vector<std::string> matches = stored_matches(dataset, comparison, pattern, database);
      if (matches.empty() && comparison.column.name == dataset.subject && !is_glossed(pattern)) {
        throw Refusal(Reason::unknown_name,
                      "No " + dataset.subject + " of " + dataset.name + " matches '" + pattern + "'.");
      }
      const auto is_whole = [&](const std::string& match) { return words_of(match) == words_of(pattern); };
      const auto other = std::ranges::find_if_not(matches, is_whole);
      if (other == matches.end() || !names_one_value(pattern, comparison.column.name)) continue;
      if (matches.size() > 1 && (has_digit(pattern) || !is_glossed(pattern))) {
        throw Refusal(Reason::invalid_plan, "The pattern '" + pattern +
                                                "' matches more than the one name asked about, such as '" +
                                                *other + "'.");
      }
    }
  }

  [[nodiscard]] std::vector<std::string> assumptions() const {
    std::vector<std::string> notes = gloss_sentences(exchange_.glosses);
    std::vector<std::string> unread;
    for (const Reading& reading : readings_) {
      for (const Span& span : reading.spans) {
        if (span.kind == Span::Kind::unknown && all_read_alike(span) && !is_glossed(span.text))
          add_once(unread, span.text);
        if (span.kind != Span::Kind::name) continue;
        const NameMatch& name = span.names.front();
        if (name.way == NameMatch::Way::typo && uses(name.values.front())) {
          add_once(notes, "Read \"" + span.text + "\" as " + name.values.front() + ".");
        }
      }
    }
    if (!unread.empty()) notes.push_back("Only the LLM read these words: " + join(unread, ", ") + ".");
    return notes;
  }

 private:
  [[noreturn]] static void disagree(const Span& span, const std::string& fault) {
    throw Refusal(Reason::invalid_plan,
                  "The question says \"" + span.text + "\", but the query " + fault + ".");
  }

  [[nodiscard]] bool is_in_parentheses(const Span& span) const {
    const std::string_view before = std::string_view(exchange_.question.text).substr(0, span.begin);
    return std::ranges::count(before, '(') > std::ranges::count(before, ')');
  }

  // Later sentences and asides tend to hold definitions and examples, which a right query need not repeat.
  [[nodiscard]] std::size_t end_of_request() const {
    constexpr std::size_t longest_abbreviation = 12;  // "no. of", "Apr. 1"
    const std::string& text = exchange_.question.text;
    return std::min({text.find("? "), text.find(". ", longest_abbreviation), text.find('\n')});
  }

  [[nodiscard]] bool is_in_request(const Span& span) const {
    return span.begin < end_of_request() && !is_in_parentheses(span);
  }

  [[nodiscard]] bool any_span(const std::function<bool(const Span&)>& test) const {
    return std::ranges::any_of(
        readings_, [&](const Reading& reading) { return std::ranges::any_of(reading.spans, test); });
  }

  [[nodiscard]] bool all_read_alike(const Span& span) const {
    return !any_span([&](const Span& other) {
      return other.begin < span.end && span.begin < other.end && other.kind != span.kind;
    });
  }

  [[nodiscard]] bool says(std::initializer_list<Word> words) const {
    return any_span([&](const Span& span) {
      return std::ranges::any_of(words, [&](Word word) { return span.is(word); });
    });
  }

  [[nodiscard]] bool is_glossed(const std::string& words) const {
    return std::ranges::any_of(exchange_.glosses, [&](const Gloss& gloss) {
      return has_phrase(gloss.words, words) || has_phrase(words, gloss.words);
    });
  }

  [[nodiscard]] bool uses(const std::string& value) const {
    return std::ranges::any_of(
        usage_.texts, [&](const std::string& text) { return text == value || has_phrase(text, value); });
  }

  [[nodiscard]] bool names_one_value(const std::string& pattern, const std::string& column) const {
    return any_span([&](const Span& span) {
      return std::ranges::any_of(span.names, [&](const NameMatch& name) {
        return name.field->name == column && name.way == NameMatch::Way::exact && name.values.size() == 1 &&
               has_phrase(name.values.front(), pattern);
      });
    });
  }

  // Whether the words are, or are a part of, what some reading takes for a name or field that is used.
  [[nodiscard]] bool is_used_otherwise(const Span& span) const {
    const auto is_used = [&](const NameMatch& name) {
      return std::ranges::any_of(name.values, [&](const std::string& value) { return uses(value); });
    };
    const auto is_named = [&](const std::string& field) { return has_phrase(field, span.text); };
    return std::ranges::any_of(usage_.fields, is_named) || any_span([&](const Span& other) {
             if (other.begin >= span.end || span.begin >= other.end) return false;
             const bool names_schema = other.kind == Span::Kind::field || other.kind == Span::Kind::rows ||
                                       other.kind == Span::Kind::condition;
             return names_schema || std::ranges::any_of(other.names, is_used);
           });
  }

  void check_name(const Span& span, const Reading& reading) const {
    const NameMatch& name = span.names.front();
    const bool is_subject = name.field->name == name.dataset->subject;
    const bool is_sure = name.way == NameMatch::Way::exact || name.way == NameMatch::Way::alias;
    if (name.ambiguous || is_in_parentheses(span) ||
        !(is_subject ? is_sure || is_in_request(span) : is_sure && is_in_request(span)))
      return;
    const auto exclusions = std::ranges::count(usage_.excluded_texts, name.values.front());
    if (exclusions > 0 && exclusions == std::ranges::count(usage_.texts, name.values.front()) &&
        !may_negate()) {
      disagree(span, "leaves it out");
    }
    if (is_used_otherwise(span) || uses(span.text)) return;
    // "Longs against shorts" needs no filter if the answer is split by direction.
    const auto names_same_field = [&](const Span& other) {
      return !other.names.empty() && other.names.front().field == name.field;
    };
    if (!is_subject && contains(usage_.fields, name.field->name) &&
        std::ranges::count_if(reading.spans, names_same_field) > 1)
      return;
    const bool is_final = is_subject && is_sure && is_in_request(span) && name.dataset == reading.dataset;
    if (!is_final && (is_glossed(span.text) || !span.words.empty())) return;
    disagree(span, "does not use " + name.field->name + " '" + join(name.values, "', '") + "'");
  }

  [[nodiscard]] bool may_negate() const {
    return exchange_.follows_up ||
           any_span([](const Span& span) { return span.kind == Span::Kind::unknown; }) ||
           says({Word::negation, Word::without, Word::unequal, Word::but, Word::minus, Word::only,
                 Word::versus});
  }

  void check_absent(const Span& span) const {
    if (!all_read_alike(span) || !is_in_request(span) || uses(span.text)) return;
    if (!has_digit(span.text) && (is_glossed(span.text) || is_used_otherwise(span))) return;
    throw Refusal(Reason::unknown_name,
                  "\"" + span.text + "\" is not in " + usage_.datasets.front()->name + ".");
  }

  void check_number(const Span& span) const {
    const std::vector<std::string> typed = numbers_in(span.number);
    // "One", "the two" and "no" are as often grammar as arithmetic.
    if (typed.empty() || contains(std::array{"0", "1", "2", "100"}, typed.front()) || is_glossed(span.text))
      return;
    std::vector<std::string> used = usage_.numbers;
    for (const std::string& text : usage_.texts) add_numbers(used, text);
    for (const std::string& text : usage_.written_texts) add_numbers(used, text);
    for (const std::string& field : usage_.fields) add_numbers(used, field);
    for (const std::string& number : used) {
      if (number == typed.front()) return;
      if (span.percent && significant_digits(number) == significant_digits(typed.front())) return;
      // "More than 3" is "at least 4", and a window of 7 rows has 6 before it.
      const bool are_small =
          is_digits(number) && is_digits(typed.front()) && number.size() < 4 && typed.front().size() < 4;
      if (usage_.is_sql && are_small && std::abs(std::stoi(number) - std::stoi(typed.front())) == 1) return;
    }
    disagree(span, "does not use that number");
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

  [[nodiscard]] bool picks_variant(const Span& span, const Dataset& dataset) const {
    return std::ranges::any_of(dataset.fields, [&](const Field& field) {
      return std::ranges::any_of(field.variants, [&](const auto& variant) {
        return contains(usage_.fields, variant.first) && contains(variant.second, fold(span.text));
      });
    });
  }

  void check_period(const Span& span, const Reading& reading) const {
    if (!span.period || picks_variant(span, *reading.dataset) || uses(span.text)) return;
    const Date now = exchange_.catalog.now(*reading.dataset);
    const std::set<Date> days = edges(now);
    const bool is_loose = span.period->is_relative() || span.lacks_year;
    if ((is_loose || days.empty()) && is_glossed(span.text)) return;
    if (is_loose && usage_.is_sql && (usage_.reads_clock || uses_time())) return;
    if (days.empty()) disagree(span, "does not keep to that period");
    if (is_loose && exchange_.follows_up) return;  // it counts from the period last asked about

    const DateRange range = span.period->dates(now);
    const bool has_first = range.first && days.contains(*range.first);
    const bool has_last = range.last && days.contains(*range.last + std::chrono::days(1));
    const auto periods = std::ranges::count(reading.spans, Span::Kind::period, &Span::kind);
    const bool one_edge_will_do = usage_.is_sql || periods > 1 || !range.first || !range.last ||
                                  (is_loose && !span.period->is_single()) ||
                                  says({Word::since, Word::before, Word::after, Word::until, Word::from,
                                        Word::to, Word::previous, Word::next});
    if ((has_first && has_last) || (one_edge_will_do && (has_first || has_last))) return;
    if (periods > 1 && (usage_.looks_back || (range.first > *days.begin() && range.last < *days.rbegin())))
      return;
    // SQL may test the year and the month apart, or shift a day that starts on the evening before.
    const Date day = range.first ? *range.first : *range.last;
    if (usage_.is_sql &&
        (contains(usage_.numbers, std::to_string(year_of(day))) || reading.dataset->day_starts_at != 0))
      return;
    disagree(span, "takes another period than " + span.period->text());
  }

  [[nodiscard]] bool uses_time() const {
    return std::ranges::any_of(usage_.datasets, [&](const Dataset* dataset) {
      return std::ranges::any_of(dataset->fields, [&](const Field& field) {
        return (field.is_temporal() || field.role == Role::time) && contains(usage_.fields, field.name);
      });
    });
  }

  void check_negation(const Span& span) const {
    if (!span.is(Word::negation) && !span.is(Word::without)) return;
    if (usage_.negates || contains(usage_.numbers, "0") || is_glossed(span.text) || span.is(Word::count))
      return;
    // The opposite may be stored or defined: "not closed" is open, and "not active" is false.
    const auto is_condition = [&](const std::string& name) {
      return std::ranges::any_of(usage_.datasets,
                                 [&](const Dataset* dataset) { return dataset->condition(name) != nullptr; });
    };
    if (std::ranges::any_of(usage_.fields, is_condition) || contains(usage_.texts, "f")) return;
    disagree(span, "excludes nothing");
  }

  // A figure that the model copied or made up would pass for one that PostgreSQL computed.
  void check_own_numbers() const {
    std::string sources = exchange_.question.text;
    for (const Reading& reading : readings_) {
      for (const Span& span : reading.spans)
        sources += " " + span.number + " " + (span.period ? span.period->text() : "");
      sources += " " + reading.dataset->notes;
      for (const Field& field : reading.dataset->fields) sources += " " + field.description;
      for (const Condition& condition : reading.dataset->conditions)
        sources += " " + expr_text(condition.formula);
    }
    for (const Turn& turn : exchange_.turns) {
      sources +=
          " " + turn.question + " " + turn.sql + (turn.plan ? json_text(plan_to_json(*turn.plan)) : "");
    }
    for (const Gloss& gloss : exchange_.glosses) sources += " " + gloss.meaning;
    std::vector<std::string> known;
    for (const std::string& number : numbers_in(sources)) known.push_back(significant_digits(number));
    for (const std::string& number : usage_.numbers) {
      const bool is_year = number.size() == 4 && (number.starts_with("19") || number.starts_with("20"));
      if (is_plain_constant(number) || is_year || contains(known, significant_digits(number))) continue;
      throw Refusal(Reason::invalid_plan,
                    "The query uses the number " + number + ", which the question does not give.");
    }
  }

  Usage usage_;
  const Exchange& exchange_;
  std::vector<Reading> readings_;  // against each dataset that is used
};

}  // namespace

std::vector<std::string> gloss_sentences(const std::vector<Gloss>& glosses) {
  std::vector<std::string> notes;
  notes.reserve(glosses.size());
  for (const Gloss& gloss : glosses) {
    notes.push_back("The LLM read \"" + gloss.words + "\" as: " + gloss.meaning +
                    (gloss.meaning.ends_with('.') ? "" : "."));
  }
  return notes;
}

Reading reading_for(const Question& question, const Dataset& dataset, Catalog& catalog) {
  const auto found = std::ranges::find(question.readings, &dataset, &Reading::dataset);
  return found == question.readings.end() ? read_against(question, dataset, catalog) : *found;
}

std::vector<std::string> agree_with_plan(const Plan& plan, const Exchange& exchange) {
  Usage usage = usage_of(plan, exchange.catalog);
  if (usage.datasets.empty()) throw Refusal(Reason::invalid_plan, "The plan reads none of the tables.");
  const Agreement agreement(std::move(usage), exchange);
  agreement.check();
  return agreement.assumptions();
}

std::vector<std::string> agree_with_sql(const std::string& sql, const QueryFacts& facts,
                                        const Exchange& exchange, Database& database) {
  const Agreement agreement(usage_of(sql, facts, exchange.catalog), exchange);
  agreement.check();
  for (const QueryFacts::Comparison& comparison : facts.comparisons) {
    const Dataset* dataset = dataset_of(facts.tables.at(comparison.column.table), exchange.catalog);
    if (dataset == nullptr) continue;
    if (comparison.kind == QueryFacts::Comparison::Kind::equal) {
      agreement.check_list(comparison, *dataset, database);
    } else {
      agreement.check_pattern(comparison, *dataset, database);
    }
  }
  return agreement.assumptions();
}

}  // namespace fundqa
