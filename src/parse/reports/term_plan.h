#pragma once

#include <string>
#include <vector>

#include "catalog/dataset.h"
#include "parse/reports/term.h"

namespace fundqa::reports {

struct Report {
  const Dataset& dataset;
  std::vector<Fact> facts;  // terms point into these
};

// The term's operands as steps, and its formula as a last step with one column named `output`.
Plan plan_of(const Term& term, const Report* report, const std::string& output);

}  // namespace fundqa::reports
