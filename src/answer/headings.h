#pragma once

#include <string>
#include <vector>

#include "base/database.h"
#include "base/json.h"

namespace fundqa {

class Describer;

// What a column of a result is to a reader: an entry of provenance.columns.
struct Heading {
  enum class Role { key, time, figure };

  std::string label;
  Role role = Role::key;
  std::string unit = {};
  std::string grain = {};  // the calendar function that gave it: "month", "weekday"

  [[nodiscard]] std::string label_and_unit() const;  // "Weight (%)"
};

std::vector<Heading> headings_of_plan(const Describer& describer, const Rows& rows);

// For written SQL, of which only the names and types of the columns are known.
std::vector<Heading> headings_of_sql(const Rows& rows);

// The value of provenance.columns.
Json columns_json(const Rows& rows, const std::vector<Heading>& headings);

// What columns_json wrote; where the provenance does not say, as for written SQL.
std::vector<Heading> headings_in(const Json& provenance, const Rows& rows);

// A text member of an object; empty if there is none.
std::string text_member(const Json& object, const char* key);

}  // namespace fundqa
