#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/fact.h"

namespace fundqa::ingest {

// The amounts in a report's text, each with its sentence. Years and days of the month are not amounts.
// A sentence that has none gives one fact without a value, as it may say what the next are about.
std::vector<Fact> facts_in_text(std::string_view body);

// The sentences that introduce the table, which stands at the first blank line.
std::string caption_in_text(std::string_view body);

// The power of ten of a note such as "amounts in millions", if the text has notes of one scale only; else 0.
int scale_noted_in_text(std::string_view body);

}  // namespace fundqa::ingest
