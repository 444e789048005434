// Planning on a financial report: the model writes arithmetic on the ids of facts and of earlier turns.
#pragma once

#include <vector>

#include "catalog/report_facts.h"
#include "dialogue/turn.h"
#include "llm/codec.h"
#include "match/reading.h"

namespace fundqa {

struct ReportInPlay {
  const Dataset& dataset;
  std::vector<Fact> facts;
};

Prompt report_prompt(const ReportInPlay& report, const Question& question, const Turns& turns);

// The plan for the reply's formula. Throws Refusal, also for a figure that the model supplied itself.
Plan report_plan_in(const Json& reply, const ReportInPlay& report, const Question& question,
                    const Turns& turns);

// Whether the turn's answer came from this dataset.
bool was_about(const Turn& turn, const Dataset& dataset);

}  // namespace fundqa
