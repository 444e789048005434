#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/moments.h"
#include "ingest/records.h"
#include "ingest/units.h"

namespace fundqa::ingest {

// What the lines above a table say of all its rows.
struct Titles {
  std::string name;             // of the fund or account
  std::optional<Moment> as_of;  // a day alone, so it points into no text
  Unit unit;
  std::vector<std::string> lines;

  // Nothing also where the day and the month could be swapped and no order is known.
  [[nodiscard]] std::optional<Date> date(std::optional<DateOrder> order) const;

  // Where the date can be read in only one of the two ways.
  [[nodiscard]] std::optional<DateOrder> date_order() const;
};

Titles read_titles(const std::vector<KeptRecord>& records);

}  // namespace fundqa::ingest
