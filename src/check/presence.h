#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/period.h"
#include "check/scope.h"

namespace fundqa {

// What a name or a calendar function of a name gives; nothing for any other expression.
std::optional<ValueType> plain_traits(const Expr& expr, Scope& scope);

// The period of a call to during(). Throws Refusal if it is malformed.
Period period_of(const Expr& during);

// The stored values that a text stands for: itself, itself in another case, or what it is a name of.
// Throws Refusal if there is none.
std::vector<std::string> stored_values(const std::string& text, const ValueType& column, const Scope& scope);

// Throws Refusal if the expression asks for a period, a date or an hour that the data lacks.
void require_times_in_data(const Expr& expr, Scope& scope);

}  // namespace fundqa
