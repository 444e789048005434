#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/fact.h"
#include "base/json.h"

namespace fundqa::ingest {

struct Report {
  // The table's cells row by row, then the figures of the text. A cell without a figure is kept, with an
  // empty value, so that a question about it is refused and does not slip to a cell with a like label.
  std::vector<Fact> facts;
  std::string caption;  // what the table is about: its corner, and the sentences that introduce it
};

// `cells` is a table as printed, an array of rows of strings; `body` is the text around it.
// Throws Error if it is malformed, beyond a limit, or without a single figure.
Report read_report(const Json& cells, std::string_view body);

}  // namespace fundqa::ingest
