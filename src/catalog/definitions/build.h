#pragma once

#include <optional>

#include "base/json.h"
#include "catalog/dataset.h"
#include "catalog/table.h"

namespace fundqa {

// What is inferred, under what the owner defined. It may refer to columns that are gone. `linked_value` is
// the formula of a market value that takes its prices from another dataset: see inference/relationships.h.
Json layered_definition(const Table& table, const std::string& linked_value = {});

// The table as the caller may ask about it, with only those relationships that its owner defined.
// Nothing if the caller lacks a column without which its rows would be added up wrongly.
std::optional<Dataset> build_dataset(const Table& table, const std::string& linked_value = {});

}  // namespace fundqa
