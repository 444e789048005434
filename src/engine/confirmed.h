// What a role has said that it means by some words: the table fundqa.confirmed.
#pragma once

#include <optional>
#include <string>

#include "dialogue/turn.h"
#include "match/reading.h"

namespace fundqa {

// Keeps the words in which the two questions differ. Throws Error.
void confirm(const std::string& question, const std::string& meant, Catalog& catalog, Database& database);

// For a question that the rules are not sure of: their plan for it as the role's own choices reword it, with
// each of those among its assumptions.
std::optional<Proposal> find_confirmed(const Question& question, const Turns& turns, Catalog& catalog,
                                       Database& database);

}  // namespace fundqa
