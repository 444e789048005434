#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/expression.h"
#include "base/period.h"

namespace fundqa::grammar {

// Something to group by or to list: a field, or a time function of one.
struct Key {
  Expr expr;
  std::vector<Expr> identity;  // what tells its values apart, if not `expr`
  bool joined = false;         // it stands for the rows of a related dataset

  [[nodiscard]] bool is_time() const { return expr.kind == Expr::Kind::call; }
  bool operator==(const Key&) const = default;
};

// The values that a question names for one key.
struct Selection {
  enum class Mode {
    any,      // rows that have one of them
    without,  // the other rows
    absent,   // the things asked for that have no such row
    alone,    // the things asked for that have no other rows
    every,    // the things asked for that have rows for each of them
  };

  struct Choice {
    std::string label;
    std::vector<Expr> values;  // several for a declared group
  };

  Expr key;
  std::vector<Choice> choices;
  Mode mode = Mode::any;
  bool part = false;  // it marks the part of a share, and does not limit the whole

  [[nodiscard]] Expr test() const;
  [[nodiscard]] Expr test(const Choice& choice) const;
};

struct Test {
  Expr expr;
  std::vector<Expr> figures;  // what it is about, to show beside the results
  bool on_rows = false;       // else on groups
  bool part = false;
};

struct Ranking {
  bool on = false;
  bool descending = true;
  bool by_size = false;   // "biggest", which for negative figures is the lowest
  std::size_t limit = 0;  // 0: all
  std::size_t offset = 0;
  std::vector<Expr> by;  // one expression; none for the first figure
};

// Rows, or values of a key, that another query picks.
struct Membership {
  Expr key;
  std::string dataset;  // with `other_key`: those that it has
  Expr other_key;
  Ranking leaders;              // or: those that lead this ranking
  bool within_filters = false;  // they are ranked among the rows that the question's filters leave
  bool negated = false;
};

// In a test, rival(figure, condition) is the figure of the rows that pass: "funds bigger than Alder".
constexpr const char* rival_function = "rival";

// The tests must hold on days in a row.
struct Streak {
  bool on = false;
  std::string comparison = ">=";
  std::string length = "1";
};

// What a question asks, in the grammar's terms. A follow-up edits this, and the plan is made from it.
struct Request {
  enum class Operation {
    none,
    share,       // of the part in the whole, or of each group in all
    difference,  // between two choices or periods
    ratio,
    growth,   // in percent, between two periods or from each to the next
    change,   // both the difference and the growth
    exceeds,  // whether the first of two choices is above the second
    place,    // of one named thing in a ranking
    whether,  // whether the tests hold, or there are such rows
  };

  std::string dataset;
  std::vector<Expr> figures;
  std::vector<Key> asked;    // "which funds"
  bool single_rows = false;  // a ranking of rows does not add them up by item
  bool rows = false;         // the rows themselves are asked for; `asked` are then further columns
  std::vector<Key> splits;   // "by fund"
  std::vector<Key> unit;     // at most one: the aggregates are of totals for it, as in "average per week"
  std::vector<Selection> selections;
  std::vector<Test> tests;
  std::vector<Membership> memberships;
  std::vector<Period> periods;
  std::string time;  // the field that the periods apply to
  Ranking ranking;
  Streak streak;
  Operation operation = Operation::none;
  int direction = 0;      // of a change that picks what is asked for: "which products grew"
  std::size_t lag = 1;    // how many grains back growth looks
  bool combined = false;  // several choices or periods are added up, and not set side by side

  // Whether it says what to compute, and not only for whom or when.
  [[nodiscard]] bool has_head() const { return !figures.empty() || !asked.empty() || rows; }
};

std::string request_text(const Request& request);
std::optional<Request> request_from_text(const std::string& text);  // nothing if it is no request

}  // namespace fundqa::grammar
