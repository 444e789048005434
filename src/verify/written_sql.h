#pragma once

#include <string>
#include <vector>

#include "base/query_facts.h"
#include "catalog/catalog.h"

namespace fundqa {

// A person may list a name that is not stored among others, and gets a warning. From an LLM it is a fault.
enum class SqlAuthor { llm, person };

// Holds written SQL against the definitions and the data: the names that it compares are stored, and its sums
// mean something. Throws Refusal where a fault is shown, and gives back a warning for each that is only
// possible.
std::vector<std::string> check_written_sql(const QueryFacts& facts, Database& database, Catalog& catalog,
                                           SqlAuthor author = SqlAuthor::llm);

// Null for a subquery.
const Dataset* dataset_of(const QueryFacts::Table& table, const Catalog& catalog);

// The first few stored values for which the comparison with `value` holds, taken without its negation.
std::vector<std::string> stored_matches(const Dataset& dataset, const QueryFacts::Comparison& comparison,
                                        const std::string& value, Database& database);

}  // namespace fundqa
