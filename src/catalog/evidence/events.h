// What the texts of a ledger say happened, by the phrases of data/concepts/events.txt.
#pragma once

#include <optional>

#include "base/expression.h"
#include "catalog/evidence/findings.h"
#include "catalog/evidence/sampled_rows.h"

namespace fundqa {

// Unless the table is `of_securities`, nothing is bought or sold: a "purchase" is then only a payment.
void find_events(const SampledRows& sample, const SampledColumns& figures, bool of_securities,
                 Findings& findings);

// The test for the rows whose text in `column` is this event, written about `field`; nothing if none is.
std::optional<Expr> event_test(const Findings& findings, const std::string& column, const std::string& event,
                               const Expr& field);

}  // namespace fundqa
