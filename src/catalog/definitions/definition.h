// A definition is a JSON object whose keys are the members of Dataset; docs/definitions.md lists them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/json.h"
#include "catalog/dataset.h"

namespace fundqa {

// Reads a definition into a dataset, passing over nulls. Throws Error with the path of a fault. Fields come
// out without their types, and nothing is known yet about whether the names in it exist.
void read_definition(const Json& definition, Dataset& dataset);
void check_shape(const Json& definition);

Error definition_fault(const std::string& path, const std::string& problem);

// The functions below take definitions whose shape is right.

// The two fields of a wide series that are no columns: its `series` and its `wide_value`. Otherwise none.
std::vector<std::string> unpivoted_fields(const Json& definition);

// Calls `visitor` with each name of a field or condition that the definition refers to, and its path.
void visit_references(const Json& definition,
                      const std::function<void(const std::string& name, const std::string& path)>& visitor);

void rename_fields(Json& definition, const std::map<std::string, std::string>& new_names);

// Removes the columns that fail the test, and everything that depends on them or on an unknown name.
void keep_columns(Json& definition, const std::function<bool(const std::string& name)>& test);

// Lays one definition over another. Objects merge, lists of words add up, null removes, and anything else
// replaces. A synonym that `upper` uses for one field is taken from all others.
void overlay(Json& lower, const Json& upper);

// Adds a change to what an owner has defined. Nulls are kept, since they remove what lies beneath.
void merge_change(Json& defined, const Json& change);

// The member `key` of an object; null if there is none.
const Json& member(const Json& object, const std::string& key);

}  // namespace fundqa
