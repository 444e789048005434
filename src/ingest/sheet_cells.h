#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "ingest/cell_format.h"
#include "ingest/sheet.h"
#include "ingest/xml.h"

namespace fundqa::ingest {

// The limit on all the parts of a workbook, unpacked, and on the text of one sheet.
constexpr std::uint64_t max_workbook_bytes = std::uint64_t{2} << 30U;

// What the cells of every sheet refer to.
struct CellTables {
  std::string strings;  // the shared ones, end to end
  std::deque<std::uint32_t> string_ends;
  std::vector<CellFormat> formats;  // one for each style
  bool days_from_1904 = false;
  bool uncalculated = false;  // it asks to have its formulas calculated when it is opened

  void read_strings(Archive& archive, const std::string& part);
  void read_styles(Archive& archive, const std::string& part);
};

// 0 for a sheet with one row or none; 1 for a list or some notes; 2 for a table of several columns.
int sheet_content(Archive& archive, const std::string& part);

// Writes the cells as CSV, one record for each row.
Sheet write_cells(Archive& archive, const std::string& part, const CellTables& tables, Spool& csv);

}  // namespace fundqa::ingest
