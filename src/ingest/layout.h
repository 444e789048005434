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
};

// Judges by the first few hundred lines, where the options do not say. Throws Error.
Layout find_layout(Source& source, const Options& options);

}  // namespace fundqa::ingest
