#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ingest/options.h"
#include "ingest/source.h"

namespace fundqa::ingest {

// How a file is written, and where its table starts.
struct Layout {
  std::string encoding;
  char delimiter = ',';
  std::uint64_t header_line = 0;     // 0: there is none
  std::vector<std::string> headers;  // one for each column, perhaps empty
  std::size_t named_columns = 1;     // up to the last that has a header

  // Of most rows.
  std::size_t usual_cells = 1;
  std::size_t usual_filled = 1;
  bool double_spaced = false;
};

// Judges by the first few hundred lines, where the options do not say. Throws Error.
Layout find_layout(Source& source, const Options& options);

}  // namespace fundqa::ingest
