// What the datasets have that is near in meaning to words that they lack. Nearness only proposes: it cannot
// tell that the data has no such thing.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "catalog/catalog.h"

namespace fundqa {

struct NearTerm {
  std::size_t phrase = 0;  // which of the phrases it is near to
  const Dataset* dataset = nullptr;
  std::string words;  // the label of its rows, a field or a condition; a stored value; or a report's label
  float similarity = 0;
  bool is_value = false;
};

// The nearest first; none without word vectors. Stored values and reports' labels cost a query each, so they
// come only from the `likely` datasets.
std::vector<NearTerm> nearest_terms(const std::vector<std::string>& phrases,
                                    const std::vector<const Dataset*>& likely, Catalog& catalog,
                                    Database& database);

}  // namespace fundqa
