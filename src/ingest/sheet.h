#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fundqa::ingest {

// Cells that are merged into one. Rows count from 1, as lines do, and columns from 0.
struct Merge {
  std::uint32_t first_row = 0;
  std::uint32_t last_row = 0;
  std::uint32_t first_column = 0;
  std::uint32_t last_column = 0;
};

// What is known of a workbook's sheet besides its cells, which are written out as CSV.
struct Sheet {
  std::string name;
  std::size_t width = 0;
  std::vector<Merge> merges;     // by first row
  bool hides_thousands = false;  // so "in thousands" tells how its numbers are shown, and not what they are
  std::vector<std::string> warnings;
};

}  // namespace fundqa::ingest
