// Parts of a question that mean together what none of them does alone. Throws Misfit.
#pragma once

#include "parse/request.h"

namespace fundqa::parse {

// Says what is asked for, where the question leaves that to another of its parts.
void complete_outputs(Request& request);

// Makes one figure of several parts. The filters must have been taken off the figures.
void combine_figures(Request& request);

}  // namespace fundqa::parse
