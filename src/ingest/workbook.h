#pragma once

#include "ingest/options.h"
#include "ingest/sheet.h"
#include "ingest/source.h"

namespace fundqa::ingest {

// Writes one sheet of an Excel workbook (.xlsx) to `csv`: the one that the options name, or the only one that
// holds data. From there on it is read as any other file is. Throws Error.
Sheet unpack_sheet(Source& workbook, const Options& options, Spool& csv);

}  // namespace fundqa::ingest
