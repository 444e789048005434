#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/fact.h"
#include "plan/plan.h"

namespace fundqa::reports {

// A program: a tree of arithmetic over facts, numbers and the queries of earlier turns.
struct Term {
  enum class Kind { number, fact, query, call };

  // One figure of an ordinary dataset.
  struct Query {
    Plan plan;
    std::string column;
    std::string first_day;  // of its period, if it has one
    bool is_percent = false;
    bool operator==(const Query&) const = default;
  };

  Kind kind = Kind::number;
  std::string text;  // the digits; or the function, as in plan/plan.h
  const Fact* fact = nullptr;
  Query query;
  std::vector<Term> args;

  static Term number(std::string digits);
  static Term of(const Fact& fact);
  static Term of(Query query);
  static Term call(std::string function, std::vector<Term> args);
  static Term sum_of(const std::vector<Term>& terms);

  [[nodiscard]] bool is_call() const { return kind == Kind::call; }
  [[nodiscard]] bool is(std::string_view function) const { return is_call() && text == function; }
  [[nodiscard]] bool is_number(std::string_view digits) const {
    return kind == Kind::number && text == digits;
  }

  // What kind of figure it gives. A ratio is 0.25 where a percentage is 25.
  [[nodiscard]] bool is_ratio() const;
  [[nodiscard]] bool is_percent() const;
  [[nodiscard]] bool is_average() const;
  [[nodiscard]] bool is_rescaled() const;  // the same amount, in thousands or millions
  [[nodiscard]] bool is_change() const;    // a subtraction, but not the last step of "a / b - 1"
  [[nodiscard]] bool is_growth() const;    // a change over its base, as a ratio or a percentage

  [[nodiscard]] Term as_ratio() const;  // a percentage, less its factor of 100; anything else as it is

  // The power of ten that its figure is in; nothing for a plain number, a ratio or a percentage.
  [[nodiscard]] std::optional<int> scale() const;

  [[nodiscard]] std::vector<const Fact*> facts() const;  // from left to right, each once
  [[nodiscard]] std::vector<Term> addends() const;       // of a sum or an average; else the term itself
  [[nodiscard]] bool holds(const Term& part) const;
  [[nodiscard]] std::size_t size() const;

  bool operator==(const Term&) const = default;
};

// The term times a power of ten.
Term shifted(Term term, int power);

}  // namespace fundqa::reports
