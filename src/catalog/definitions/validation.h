#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/json.h"
#include "catalog/table.h"

namespace fundqa {

struct Surroundings {
  std::function<std::optional<Table>(const std::string& dataset)> find_table;
  std::function<void(const Expr& call)> check_call;  // throws Refusal unless the plan language has it
};

// Checks a change that is already merged into `table.definition`. Throws Error with the path of the fault.
// What earlier changes said about columns that have since been dropped is no fault.
void validate_change(const Table& table, const Json& change, const Surroundings& surroundings);

}  // namespace fundqa
