#pragma once

#include <string>
#include <vector>

#include "ingest/report.h"

namespace fundqa::ingest {

using ReportGrid = std::vector<std::vector<std::string>>;  // rows of one width

// The cells under the table's headings, then any figures among the words of a cell or label. The caption is
// the headings of the labels. `scale` holds unless the table names its own.
Report read_report_table(ReportGrid grid, int scale);

}  // namespace fundqa::ingest
