#pragma once

#include "base/json.h"
#include "catalog/concepts/topics.h"

namespace fundqa {

// Lays a topic's file over a plain definition, as far as the table has its concepts or can derive them.
//
// The file is a definition whose fields have the names of concepts, and beside that:
//   - a field's `formula` serves where no column is that concept, and "money" marks an amount of money;
//   - `subject`, `default_measure`, `size_measure` and each part of `item` may list fields, the best first;
//   - "with" and "without" hold further layers, by the concept or feature that the table has or lacks.
void apply_topic(const Study& study, const Topic& topic, Json& definition);

}  // namespace fundqa
