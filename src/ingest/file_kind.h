#pragma once

#include "ingest/source.h"

namespace fundqa::ingest {

// A workbook is a ZIP archive.
bool is_archive(Source& source);

// Throws Error for a PDF, a web page and other files that are known not to be CSV, saying which it is.
void refuse_other_formats(Source& source);

}  // namespace fundqa::ingest
