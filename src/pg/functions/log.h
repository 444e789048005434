#pragma once

#include <string>

#include "answer/answer.h"
#include "base/settings.h"

namespace fundqa::pg {

// If the settings say so, records an answer in the server log and, where the transaction may write, in the
// table fundqa.log.
void log_answer(const std::string& question, const Cell& conversation, const Answer& answer,
                const Settings& settings);

// SHA-256 of a result, whatever the order of its rows.
std::string result_digest(const Rows& rows);

}  // namespace fundqa::pg
