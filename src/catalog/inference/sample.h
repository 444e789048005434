#pragma once

#include "base/database.h"
#include "base/json.h"
#include "catalog/table.h"

namespace fundqa {

// Column -> what a sample of its values shows. No value itself is in it, since it is stored for all readers.
//
//   unique, constant        no value repeats; there is only one. Both are checked on every row.
//   recurs                  some value stands on several rows
//   whole, binary, years    numbers without fractions; only 0 and 1; only 1800 to 2100
//   hundred in all          numbers that add up to about 100
//   up to a hundred         numbers of which the largest lies between 1 and 100
//   prose                   free text, in which no name is looked for
//   gaps                    of a text column: some rows have no value
//   repeats                 a third or more of the texts are repeats
//   countries, us_states    mostly the codes or names of places
//   scattered               of a time column: many dates, with fewer than four rows on each on average
//   panel                   of a time column: nearly the same things come back on each date, once each
//
// A relation that cannot be read just now has no traits.
Json sample_facts(Database& database, const Table& table);

}  // namespace fundqa
