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
  std::size_t gaps = 0;      // empty cells that most rows above fill
  bool dated = false;        // it holds a date
  bool lacks_label = false;  // one of its gaps is a name or a date

  [[nodiscard]] bool has_gap() const { return gaps > 0; }

  void read(const Record& record, const std::vector<Evidence>& columns, const Options& options);
};

}  // namespace fundqa::ingest
