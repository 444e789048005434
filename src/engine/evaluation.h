#pragma once

#include <optional>
#include <string_view>

#include "answer/answer.h"

namespace fundqa {

// "right", "declined" or "wrong". Without `expected`, any reply but an answer is right. With it, some of the
// answer's columns must equal it, to two decimals, and in the same order of rows if `ordered`.
std::string_view judge(const Answer& answer, const std::optional<Rows>& expected, bool ordered);

}  // namespace fundqa
