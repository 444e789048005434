#pragma once

#include "ingest/top.h"

namespace fundqa::ingest {

// A statement may give one sale as an order, again as its trades, and again as its lots, with a column that
// says which. Such kinds of row have the same totals. They are left out where the words also name levels of
// detail.
Levels find_levels(Source& source, const Layout& layout, const Top& top, const Options& options);

}  // namespace fundqa::ingest
