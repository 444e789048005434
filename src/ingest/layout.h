#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ingest/options.h"
#include "ingest/records.h"
#include "ingest/titles.h"

namespace fundqa::ingest {

struct Header {
  std::vector<std::string> cells;      // one for each column, perhaps empty; joined, if it has several rows
  std::vector<std::string> own_cells;  // of the header's own line alone
  std::vector<Unit> units;             // one for each column, from a line of units
  std::vector<KeptRecord> lines;       // all that it takes
  std::string shared_name;             // which one of its rows gave to every column
  std::string doubt;                   // a warning
};

// The rows that repeat others in more detail.
struct Levels {
  std::size_t column = 0;
  std::vector<std::string> left_out;  // its values on those rows
  std::vector<std::string> warnings;
};

// How a file is written, and where its table is.
struct Layout {
  Dialect dialect;
  std::uint64_t first_line = 1;  // of the table that the options pick, with its titles and notes
  std::uint64_t last_line = UINT64_MAX;
  std::uint64_t header_line = 0;  // 0: there is none
  Header header;
  std::size_t named_columns = 1;  // up to the last that has a header
  Titles titles;
  bool has_sections = false;  // for certain
  std::string first_section;  // if its title is above the header
  Levels levels;

  // Of most rows.
  std::size_t usual_cells = 1;
  std::size_t usual_filled = 1;
  bool double_spaced = false;

  [[nodiscard]] bool has(std::uint64_t line) const { return first_line <= line && line <= last_line; }
};

// Both judge by the first few hundred lines, where the options do not say. They throw Error.
Dialect find_dialect(Source& source, const Options& options);
Layout find_layout(Source& source, const Options& options, const Dialect& dialect);

inline Layout find_layout(Source& source, const Options& options) {
  return find_layout(source, options, find_dialect(source, options));
}

}  // namespace fundqa::ingest
