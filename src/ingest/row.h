#pragma once

#include <string_view>
#include <vector>

#include "ingest/evidence.h"
#include "ingest/records.h"

namespace fundqa::ingest {

// A line below the header, and how it compares with the data rows above it.
struct Row {
  std::vector<Value> values;  // one for each column
  std::string_view first;     // filled cell
  std::size_t filled = 0;     // NULL and the like count
  std::size_t texts = 0;
  std::size_t figures = 0;   // numbers and dates
  std::size_t fits = 0;      // figures under figures
  std::size_t misfits = 0;   // anything else under figures
  bool dated = false;        // it holds a date
  bool has_gap = false;      // it lacks what most rows above have
  bool lacks_label = false;  // that is a name or a date

  void read(const Record& record, const std::vector<Evidence>& columns, const Options& options);
};

}  // namespace fundqa::ingest
