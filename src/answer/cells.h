#pragma once

#include <functional>
#include <vector>

#include "answer/answer.h"

namespace fundqa {

// Gives the rows of fundqa.ask_cells, of which there is at least one: n, label, time, series, value, unit,
// status and note.
void write_cells(const Answer& answer, const std::function<void(const std::vector<Cell>&)>& write);

}  // namespace fundqa
