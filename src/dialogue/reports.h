#pragma once

#include <functional>
#include <optional>
#include <variant>

#include "catalog/catalog.h"
#include "dialogue/turn.h"
#include "match/reading.h"

namespace fundqa {

// Plans look-ups and arithmetic on the one report that the question or the conversation picks.
std::variant<Proposal, Pass> plan_report(const Question& question, const Turns& turns, Catalog& catalog);

// Where there are reports and ordinary tables. A report goes first if it is named or in mind; else it has its
// turn when the tables give no plan.
std::variant<Proposal, Pass> plan_report_or_tables(
    const Question& question, const Turns& turns, Catalog& catalog,
    const std::function<std::variant<Proposal, Pass>()>& plan_on_tables);

// Plans arithmetic over earlier single figures and the question's own numbers, on any dataset: "what is
// the difference?", "divide that by 100", "that in millions". Nothing unless that is all the question says.
std::optional<Proposal> plan_arithmetic(const Question& question, const Turns& turns, Catalog& catalog);

}  // namespace fundqa
