#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "verify/agreement.h"
#include "verify/usage.h"

namespace fundqa {

// The two sides that must agree: what the question says, and what the query uses.
struct Sides {
  Sides(Usage used, const Exchange& asked);

  // Later sentences and asides tend to hold definitions and examples, which a right query need not repeat.
  [[nodiscard]] std::string request() const;
  [[nodiscard]] bool is_in_request(const Span& span) const;
  [[nodiscard]] bool is_in_parentheses(const Span& span) const;

  [[nodiscard]] bool any_span(const std::function<bool(const Span&)>& test) const;
  [[nodiscard]] bool says(std::initializer_list<Word> words) const;

  // Whether every reading takes these words for the same kind of thing.
  [[nodiscard]] bool all_read_alike(const Span& span) const;

  // Whether the model has said how it took these words.
  [[nodiscard]] bool is_glossed(const std::string& words) const;

  // Whether a constant of the query holds these words.
  [[nodiscard]] bool uses(const std::string& value) const;

  // The nearest span before this one that is no article; null if there is none.
  [[nodiscard]] static const Span* before(const Span& span, const Reading& reading);

  // All text from which the model may rightly take a number or a value, but for its own glosses.
  [[nodiscard]] std::string sources() const;

  Usage usage;
  const Exchange& exchange;
  std::vector<Reading> readings;  // against each dataset that is used
};

[[noreturn]] void disagree(const Span& span, const std::string& fault);

// Each throws Refusal.
void agree_on_names(const Sides& sides);
void agree_on_periods(const Sides& sides);
void agree_on_figures(const Sides& sides);  // numbers, totals and negation

// Gives a sentence for each test of written SQL that the question does not ask for in so many words.
std::vector<std::string> agree_on_filters(const Sides& sides);

}  // namespace fundqa
