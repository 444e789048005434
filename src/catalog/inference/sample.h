#pragma once

#include <functional>

#include "base/database.h"
#include "base/json.h"
#include "catalog/evidence/sampled_rows.h"
#include "catalog/table.h"

namespace fundqa {

// Column -> what a sample of its values shows; and under "", what columns show together
// (evidence/findings.h). The traits are those of evidence/column_traits.h and evidence/panels.h, and:
//
//   unique, constant   no value repeats; there is only one. Both are checked on every row.
//   panel              of a time column: nearly the same things come back on each date, once each
//   code USD           of a loaded table: the one currency that a constant column holds
//
// A relation that cannot be read just now has no traits.
Json sample_facts(Database& database, const Table& table);

// Whether no value of a column repeats (`unique`), or else whether all are the same, on every row.
using WholeColumnTest = std::function<bool(const TableColumn& column, bool unique)>;

// The same from rows in hand, of which the first `leading` are the table's first. `throughout` is empty if
// the table has no others.
Json facts_of_rows(const Table& table, CellRows rows, std::size_t leading, const WholeColumnTest& throughout);

}  // namespace fundqa
