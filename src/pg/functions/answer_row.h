#pragma once

#include <functional>

#include "engine/engine.h"
#include "pg/runtime/boundary.h"

namespace fundqa::pg {

// Runs `produce` on this backend, again if a table was reloaded under it. A Refusal becomes an answer, as
// does an unexpected exception. That, and status unavailable, raise a WARNING.
Answer answer_with(const Settings& settings, const std::function<Answer(const Backend&)>& produce);

// The one row of a function declared RETURNS SETOF fundqa.answer.
Datum answer_datum(FunctionCallInfo fcinfo, const Answer& answer);

// A text argument that must not be null; `name` is for the error.
std::string required_text(FunctionCallInfo fcinfo, int number, const std::string& name);

}  // namespace fundqa::pg
