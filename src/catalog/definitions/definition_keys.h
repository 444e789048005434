#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.h"
#include "catalog/dataset.h"

namespace fundqa {

// How the value of a key refers to fields.
enum class Refers {
  nothing,
  words,    // not at all: it is a list of words, to which a further layer adds
  field,    // it is a name
  fields,   // it is a list of names
  formula,  // it is a formula
  keys,     // it is an object with names as keys
  values,   // it is an object with names as values
};

template <typename Owner>
struct Key {
  std::string name;
  std::function<void(const Json& value, const std::string& path, Owner& owner)> read;
  Refers refers = Refers::nothing;
};

// Every key that a definition may have. Reading, checking, renaming and merging all follow these tables.
const std::vector<Key<Dataset>>& dataset_keys();
const std::vector<Key<Field>>& field_keys();
const std::vector<Key<Condition>>& condition_keys();
const std::vector<Key<Relationship>>& relationship_keys();
const std::vector<Key<NamedIntent>>& intent_keys();

// As a definition spells MeasureKind, TableShape and Basis, in the order of the enumerators.
const std::vector<std::string>& kind_names();
const std::vector<std::string>& shape_names();
const std::vector<std::string>& basis_names();

}  // namespace fundqa
