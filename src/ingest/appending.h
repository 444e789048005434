#pragma once

#include "ingest/columns.h"

namespace fundqa::ingest {

// Throws Error if the file's amounts are in another currency or unit than the table's. Leaves the schema with
// only those units that then hold for all rows.
void reconcile_units(Schema& schema, const Survey& survey, const Precedent& table);

// Files that are dated or named only by their titles get a column for that, once two of them differ.
void tell_snapshots_apart(Schema& schema, const Survey& survey, const Precedent& table);

}  // namespace fundqa::ingest
