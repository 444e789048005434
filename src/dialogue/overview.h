#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "check/phrasebook.h"

namespace fundqa {

// The fields that people ask about, the likeliest first.
std::vector<const Field*> main_measures(const Dataset& dataset);
std::vector<const Field*> main_dimensions(const Dataset& dataset);

// The dataset that some plain words name; or else the only one that has a field of that name.
const Dataset* dataset_called(const std::vector<std::string>& words, const Catalog& catalog,
                              const std::string& language);

// "bars, holdings and trades"
std::string dataset_names(const Catalog& catalog, const Phrasebook& book);

// A few lines: its rows and dates, its measures and its dimensions.
std::string overview_of(const Dataset& dataset, Catalog& catalog, Database& database, const Phrasebook& book);

}  // namespace fundqa
