#pragma once

#include <cstddef>
#include <vector>

#include "answer/describer.h"

namespace fundqa {

// The columns that the question is after: the figures, or all if there are none.
std::vector<std::size_t> wanted_columns(const Query& query);

// Zero is an answer, and so is a search that finds nothing. A figure that does not exist is not: these throw
// Refusal for it. The describer must have evidence; `numbers` are the numeric columns of written SQL.
void require_figures(const Describer& describer);
void require_figures(const Rows& rows, const std::vector<std::size_t>& numbers, const Phrasebook& book);

}  // namespace fundqa
