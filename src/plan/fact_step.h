#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/report_facts.h"
#include "plan/plan.h"

namespace fundqa {

// The step that gives one fact of a report, in a column named "value".
inline Step fact_step(const Dataset& report, std::int64_t id, std::string name) {
  Step step;
  step.name = std::move(name);
  step.from = report.name;
  step.where = {Expr::call("=", {Expr::name("id"), Expr::number(std::to_string(id))})};
  step.select = {{Expr::name("value"), "value"}};
  return step;
}

// The fact that such a step on a report gives; null for any other step.
inline const Fact* fact_of(const Step& step, const std::vector<Fact>& facts) {
  if (step.where.size() != 1 || !step.where[0].is_call("=") || step.where[0].args[0].text != "id")
    return nullptr;
  for (const Fact& fact : facts) {
    if (step.where[0].args[1].text == std::to_string(fact.id)) return &fact;
  }
  return nullptr;
}

}  // namespace fundqa
