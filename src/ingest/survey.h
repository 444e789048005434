#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ingest/evidence.h"
#include "ingest/sections.h"

namespace fundqa::ingest {

// A run of lines that are not data.
struct Skipped {
  std::uint64_t first_line = 0;
  std::uint64_t last_line = 0;
  std::string reason;
  std::string text;  // the start of the first
};

// What one reading of the whole file found.
struct Survey {
  Layout layout;
  std::vector<Evidence> columns;  // one for each header
  std::vector<Labels> sections;   // the columns that section titles make, from the outermost
  std::vector<bool> is_data;      // one bit for each record
  std::uint64_t rows = 0;
  std::vector<Skipped> skipped;  // the first and last hundred runs or so
  std::vector<std::string> warnings;
};

// Tells data from titles, totals and footers. Throws Error for a line that could be either.
Survey survey_file(Source& source, Layout layout, const Options& options);

// Finds the layout and surveys the file. If it holds several tables, the Error lists them.
Survey survey_table(Source& source, const Options& options, const Dialect& dialect);

}  // namespace fundqa::ingest
