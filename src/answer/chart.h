#pragma once

#include <optional>
#include <string>

#include "answer/answer.h"

namespace fundqa {

// A Vega-Lite specification with its data, as JSON text with exact numbers. Nothing where no chart suits.
// It reads only the answer's rows, intent and provenance.
std::optional<std::string> chart_of(const Answer& answer);

}  // namespace fundqa
