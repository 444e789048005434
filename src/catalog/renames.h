// A definition speaks of columns by the names that they had when it was last saved.
#pragma once

#include "base/json.h"
#include "catalog/table.h"

namespace fundqa {

// What fundqa.definitions.columns keeps: name -> [number, type].
Json column_record(const Table& table);

// Gives the definition and the traits the names that the recorded columns have now. `numbers_hold` is false
// where the record may come from another database, as in a dump by release 0.1.0.
void follow_renames(Table& table, const Json& record, bool numbers_hold);

}  // namespace fundqa
