#pragma once

#include <cstdint>
#include <string>

namespace fundqa {

// A row of a report's table: one figure, from a cell or from the text around the cells.
struct Fact {
  std::int64_t id = 0;
  std::string row_label;  // empty for a figure of the text
  std::string column_label;
  std::string period;  // the year that it is for, if known
  std::string value;   // exact and as printed: 26 million in a table of millions is 26, and (26) is -26
  std::string unit;    // "$ millions", "%"
  int scale = 0;       // the power of ten that `unit` names
  int row = 0;         // of the cell, from 1; 0 for a figure of the text
  int column = 0;
  std::string sentence;  // of a figure of the text

  // What to call it in a sentence: "net sales, 2009"; for a figure of the text, its sentence in quotes.
  [[nodiscard]] std::string name() const {
    if (row == 0) return '"' + sentence + '"';
    return row_label + (row_label.empty() || column_label.empty() ? "" : ", ") + column_label;
  }
};

}  // namespace fundqa
