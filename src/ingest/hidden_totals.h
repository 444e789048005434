#pragma once

#include <cstdint>
#include <vector>

#include "ingest/row.h"

namespace fundqa::ingest {

// Finds, by arithmetic alone, rows that were loaded though they are the sum of their neighbours: a group's
// figures on the line of its name, or a total under any label.
class HiddenTotals {
 public:
  void add(const Record& record, const Row& row);

  // `columns` describe all the rows.
  [[nodiscard]] Sighting find(const std::vector<Evidence>& columns) const;

 private:
  struct Amounts {
    std::uint64_t line = 0;
    std::vector<double> cells;  // 0 where there is none
    bool dated = false;
    std::size_t texts = 0;
  };

  [[nodiscard]] bool sums_neighbours(std::size_t row, bool below) const;

  std::vector<Amounts> rows_;  // the first few hundred
  std::uint64_t last_line_ = 0;
  bool last_dated_ = false;
};

}  // namespace fundqa::ingest
