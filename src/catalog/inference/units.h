#pragma once

#include <optional>

#include "base/json.h"
#include "catalog/concepts/topics.h"

namespace fundqa {

// Gives the measures of an inferred definition their currency, scale and sign, and says which are fractions.
void add_units(const Study& study, const std::optional<Topic>& topic, Json& definition);

}  // namespace fundqa
