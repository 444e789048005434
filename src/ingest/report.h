#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/fact.h"
#include "base/json.h"

namespace fundqa::ingest {

struct Report {
  std::vector<Fact> facts;  // the table's row by row, then the text's
  std::string caption;      // what the table is about: its corner, and the sentences that introduce it
};

// `cells` is a table as printed, an array of rows of strings; `body` is the text around it.
// Throws Error if it is malformed, beyond a limit, or without a single figure.
Report read_report(const Json& cells, std::string_view body);

// The year that a label is for: "2009", "Dec. 31, 2009", "12/31/09", "FY09 sales". Empty unless there is
// just one.
std::string year_in(std::string_view label);

// "$ millions", "millions", "$", "%" or nothing.
std::string unit_name(std::string_view symbol, int scale);

}  // namespace fundqa::ingest
