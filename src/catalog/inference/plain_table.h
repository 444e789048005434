#pragma once

#include "base/json.h"
#include "catalog/inference/study.h"

namespace fundqa {

// What can be said of any table, whatever it is about: its words, its time, what names a row and what adds
// up. The definition has a field for every column.
Json plain_definition(const Study& study);

}  // namespace fundqa
