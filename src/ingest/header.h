#pragma once

#include "ingest/top.h"

namespace fundqa::ingest {

// Joins the header's line with those above and below it that belong to it, which are taken out of `top`.
Header read_header(Top& top, const Dialect& dialect, const Options& options);

}  // namespace fundqa::ingest
