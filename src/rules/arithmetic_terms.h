#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/fact.h"
#include "catalog/catalog.h"
#include "plan/turn.h"

namespace fundqa::arithmetic {

// A program: a tree of arithmetic over facts, numbers and the queries of earlier turns.
struct Term {
  enum class Kind { number, fact, query, call };

  Kind kind = Kind::number;
  std::string text;  // the digits; the query's column; the function, as in plan/plan.h
  const Fact* fact = nullptr;
  Plan query;
  bool query_is_percent = false;
  std::vector<Term> args;

  static Term number(std::string digits);
  static Term of(const Fact& fact);
  static Term call(std::string function, std::vector<Term> args);

  [[nodiscard]] bool is(std::string_view function) const { return kind == Kind::call && text == function; }
  [[nodiscard]] bool is_number(std::string_view digits) const {
    return kind == Kind::number && text == digits;
  }
  [[nodiscard]] bool is_percent() const;

  // The power of ten that its figure is in; nothing for a plain number, a ratio or a percentage.
  [[nodiscard]] std::optional<int> scale() const;

  [[nodiscard]] std::vector<const Fact*> facts() const;  // from left to right, each once
  [[nodiscard]] std::vector<Term> addends() const;       // of a sum; else the term itself
  [[nodiscard]] std::size_t size() const;

  bool operator==(const Term&) const = default;
};

// What each turn computed, oldest first. Nothing for one that gave no single figure that may be used.
using Results = std::vector<std::optional<Term>>;

// With a report, only arithmetic on its facts counts; without, any query that gave one figure.
Results results_of(const Turns& turns, const Dataset* report, const std::vector<Fact>& facts);

// The term's operands as steps, and its formula as a last step with one column named `output`.
Plan plan_of(const Term& term, const Dataset* report, const std::string& output);

}  // namespace fundqa::arithmetic
