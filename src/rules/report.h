#pragma once

#include <functional>
#include <variant>

#include "rules/rules.h"

namespace fundqa {

// Plans look-ups and arithmetic on the one report that the question or the conversation picks.
std::variant<Proposal, Pass> plan_report(const Question& question, const Turns& turns, Catalog& catalog);

// Where there are reports and ordinary tables. A report goes first if it is named or in mind; else it has its
// turn when the tables give no plan.
std::variant<Proposal, Pass> plan_report_or_tables(
    const Question& question, const Turns& turns, Catalog& catalog,
    const std::function<std::variant<Proposal, Pass>()>& plan_on_tables);

}  // namespace fundqa
