#pragma once

#include <cstdint>
#include <vector>

#include "ingest/evidence.h"

namespace fundqa::ingest {

// Recognises total and subtotal rows by their label, their gaps and their arithmetic. A label alone is not
// enough, since Total is also a company.
class TotalFinder {
 public:
  enum class Verdict { data, total, doubtful };  // doubtful: labelled as a total, but it does not add up

  // `columns` describe the data rows above this one; `has_gap` says that it lacks what they all have.
  Verdict judge(const std::vector<Value>& row, const std::vector<Evidence>& columns, bool has_gap);

 private:
  struct Sums {
    double with_point = 0;
    double with_comma = 0;
    std::uint64_t count = 0;
  };

  [[nodiscard]] bool adds_up(const std::vector<Value>& row, const std::vector<Evidence>& columns,
                             std::uint64_t fewest_rows) const;

  std::vector<Sums> at_last_total_;
};

}  // namespace fundqa::ingest
