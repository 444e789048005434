#pragma once

#include <optional>
#include <string>

#include "catalog/catalog.h"
#include "dialogue/turn.h"

namespace fundqa {

// The rules' plan for a question that fundqa has reworded, if they are sure of it and it passes the check.
std::optional<Proposal> sure_plan(const std::string& text, const Turns& turns, Catalog& catalog);

}  // namespace fundqa
