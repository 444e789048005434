#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/expression.h"
#include "catalog/dataset.h"

namespace fundqa {

enum class Family {
  operation,  // written between its operands
  scalar,
  calendar,
  aggregate,
  history,  // a window along time that also sees rows outside the period
  running,  // a window along time, within the period
  overall,  // a window over groups, in no order
};

// A function of the plan language.
struct Function {
  std::string_view name;
  Family family = Family::scalar;

  // A letter for each: a anything, b condition, n number, t time, x text, s text in quotes,
  // i a length (a whole number from 1). Capitals may be left out; `*` repeats the one before.
  std::string_view parameters;
  std::optional<FieldType> result;            // nothing: the type of its first argument that is no condition
  std::optional<std::string_view> unit = "";  // nothing: that argument's unit
  std::string_view defaults = {};             // of the parameters that may be left out
  std::string_view definition = {};           // in terms of others; its arguments are a, b, c and d

  [[nodiscard]] bool is_window() const {
    return family == Family::history || family == Family::running || family == Family::overall;
  }
};

const Function* find_function(std::string_view name);

// The function that a call names, once its number of arguments and its lengths are found right.
// Throws Refusal.
const Function& function_of(const Expr& call);

// The letter of Function::parameters for an argument, in lower case.
char parameter_of(const Function& function, std::size_t position);

// Whether this is a call to a function of the family.
bool calls(const Expr& expr, Family family);

// The call with its defaults filled in; for a function that has a definition, that in its place.
Expr expand(const Function& function, const Expr& call);

// The values of weekday(), from Monday.
const std::vector<std::string>& weekday_names();

}  // namespace fundqa
