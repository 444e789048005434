// The facts of a definition depend on each other: a kind gives a roll-up, and a roll-up rules out a kind.
#pragma once

#include "base/json.h"
#include "catalog/table.h"

namespace fundqa {

// The `rollup`, `balance` and `flow` that follow from a field's kind in its dataset. Null stands for none.
Json kind_consequences(const Json& field, const Json& dataset);

// Whether the owner says something else under this key than was inferred. An export that is defined again
// repeats every fact, and overrides none.
bool overrides(const Json& defined, const Json& inferred, const std::string& key);

// `whole` is what the table's owner defined, laid over `inferred`. Makes its other facts agree with those
// that the owner overrode, and marks the owner's as declared.
void settle_facts(const Table& table, const Json& inferred, Json& whole);

}  // namespace fundqa
