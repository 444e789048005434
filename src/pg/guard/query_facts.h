#pragma once

#include "base/query_facts.h"

struct Query;

namespace fundqa::pg {

// What an analysed, not yet rewritten SELECT does. Call it from C++, not inside pg::call; throws PgError.
QueryFacts facts_of(Query* query);

}  // namespace fundqa::pg
