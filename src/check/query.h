#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/date.h"
#include "base/error.h"
#include "catalog/dataset.h"

namespace fundqa {

// What is known of a value, wherever it is carried.
struct ValueType {
  FieldType type = FieldType::other;
  std::string unit;
  std::string calendar;  // the calendar function that gave it: "month", "weekday"
  bool balance = false;  // it never adds across time

  // The column whose values it takes, or whose time it tells.
  const Dataset* dataset = nullptr;
  const Field* field = nullptr;

  [[nodiscard]] std::optional<Grain> grain() const { return parse_grain(calendar); }
  [[nodiscard]] bool is_numeric() const { return type == FieldType::integer || type == FieldType::decimal; }
  [[nodiscard]] bool has_clock() const {
    return type == FieldType::timestamp || type == FieldType::timestamptz;
  }
  [[nodiscard]] bool is_temporal() const { return type == FieldType::date || has_clock(); }
  [[nodiscard]] bool is_time() const { return is_temporal() || grain(); }  // also a year, which is an integer

  // Whether it holds the values of the field that plays this part: &Dataset::subject.
  [[nodiscard]] bool plays(std::string Dataset::*part) const {
    return field != nullptr && field->name == dataset->*part;
  }

  bool operator==(const ValueType&) const = default;
};

// An expression once it is checked: typed, with formulas, roll-ups and filter() spelt out.
struct Term : ValueType {
  enum class Kind {
    number,
    string,
    column,     // `text` of the source, or of the joined `table`
    key,        // the group's value of args[0]
    scalar,     // the function or operator `text`
    aggregate,  // the function `text`, on the rows that pass `filter`, in the order `along`
    window,     // the function `text`, in the order `along`, for each value of `apart`
    lookup,     // the column `text` of step `table`; with args[0], on the row where column args[1] has that
                // value
    member,  // whether args[0] is in column `text` of step `table`; further args pair a name there with one
             // here
    newest,  // whether the time args[0] is the newest of the rows that pass `filter`, for each value of
             // `apart`
    // Whether a row is needed for windows over a period. Its args are a during(), and how many units of
    // `along` to add before and after it, -1 being all. Those are counted on rows that pass `filter`, for
    // each of `apart`.
    surroundings,
  };

  Kind kind = Kind::column;
  std::string text;
  std::string table;
  std::vector<Term> args;
  std::vector<Term> filter;
  std::vector<Term> along;
  std::vector<Term> apart;

  static Term of(Kind kind, std::string text, const ValueType& traits, std::vector<Term> args = {});
  static Term integer(long value);
  static Term string(std::string text);
  static Term test(std::string function, std::vector<Term> args);

  [[nodiscard]] bool is_scalar(std::string_view function) const {
    return kind == Kind::scalar && text == function;
  }
  [[nodiscard]] bool is_constant() const { return kind == Kind::number || kind == Kind::string; }
  [[nodiscard]] bool is_history_window() const;

  // These reach every part, the whole first.
  [[nodiscard]] bool any(const std::function<bool(const Term&)>& passes) const;
  [[nodiscard]] bool has(Kind wanted) const;
  void visit(const std::function<void(const Term&)>& visitor) const;
  void rewrite(const std::function<bool(Term&)>& visitor);  // true from the visitor leaves the parts alone

  bool operator==(const Term&) const = default;
};

// The conditions joined by `and` or by `or`. There must be at least one.
Term joined(std::string_view conjunction, const std::vector<Term>& conditions);

// The constants to which a condition limits a column: by =, by `in`, or by an `or` of those.
struct Pinned {
  const Term* column = nullptr;
  std::vector<std::string> values;
};
Pinned pinned_by(const Term& condition);

// The values to which conditions limit the field that plays a part. Empty if they do not.
std::vector<std::string> pinned_values(const std::vector<Term>& conditions, std::string Dataset::*part);

struct QueryColumn {
  std::string name;
  Term term;
  bool is_key = false;           // it says what the row is about, and is no figure
  Rollup rollup = Rollup::none;  // for a step that reads this one
};

struct Join {
  const Dataset* dataset = nullptr;
  std::string alias;
  Term condition;
};

struct SortKey {
  Term term;
  bool descending = false;
};

// What one step means.
struct Query {
  std::string name;
  const Dataset* dataset = nullptr;  // the source, if that is one
  std::string from;                  // else the step that is the source, if any
  std::vector<Join> joins;
  std::vector<Term> where;

  bool grouped = false;
  std::vector<QueryColumn> columns;  // the step's `by`, then its `select`
  std::vector<Term> keys;            // with those that only tell equal names apart
  std::vector<Term> in_period;       // holds for the rows to keep, once history windows have seen the rest
  std::vector<Term> having;

  std::vector<SortKey> order;  // the step's own, then what settles ties
  std::size_t ranked_by = 0;   // how many of those are the step's own
  std::optional<std::size_t> limit;
  std::size_t offset = 0;
  std::vector<Term> limit_per;

  // All that is worked out after `where`.
  [[nodiscard]] std::vector<Term*> results();
  [[nodiscard]] bool any_result(const std::function<bool(const Term&)>& passes) const;
  [[nodiscard]] bool has_windows() const;
  [[nodiscard]] std::vector<const Term*> aggregates() const;
};

// A column of a table, which is joined as `table` unless that is empty.
Term column_term(const Dataset& dataset, const Field& field, std::string table = {});

}  // namespace fundqa
