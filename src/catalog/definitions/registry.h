// The work of the SQL functions that register, define and describe datasets. All throw Error.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/database.h"
#include "base/expression.h"
#include "base/json.h"
#include "catalog/table.h"

namespace fundqa {

// Raise this in a release that learns more from a table's rows, or lists other words for it.
constexpr int sampling_version = 1;

// Gives the dataset's name. Registering again samples the values again, and keeps what was defined.
std::string register_relation(Database& database, std::uint32_t oid);
std::vector<std::string> register_schema(Database& database, const std::string& schema);

// `units` gives the currency or % that the numbers of a column were written with.
void register_loaded(Database& database, std::uint32_t oid, const std::string& name,
                     const std::map<std::string, std::string>& units);

// Gives a table the traits that this release would, and stores them if the caller owns it and may write.
void sample_if_outdated(Database& database, Table& table);
void sample_outdated(Database& database);  // all that the caller owns

void index_names(Database& database, std::uint32_t oid);

// Finds the relation that a name stands for in the caller's search path, where no dataset has that name.
using RelationFinder = std::function<std::optional<std::uint32_t>(const std::string& name)>;

void unregister(Database& database, const RelationFinder& finder, const std::string& name, bool drop_table);

// `changes` is one definition or an array of them. `check_call` throws Refusal for an unknown function.
void define(Database& database, const RelationFinder& finder, const Json& changes,
            const std::function<void(const Expr& call)>& check_call);

// One dataset's whole definition, as far as the caller may see it; or an array of them all.
Json describe(Database& database, const RelationFinder& finder, const std::optional<std::string>& name);

}  // namespace fundqa
