#pragma once

#include <vector>

#include "ingest/layout.h"

namespace fundqa::ingest {

// The lines around a table's header, less the blank ones and those that the options skip.
struct Top {
  std::vector<KeptRecord> above;  // the first few dozen, and the last
  KeptRecord header;              // empty if there is none
  std::vector<KeptRecord> below;  // a few hundred
};

// Throws Error if no record starts on the header's line.
Top read_top(Source& source, const Layout& layout, const Options& options);

}  // namespace fundqa::ingest
