#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ingest/options.h"
#include "ingest/records.h"

namespace fundqa::ingest {

// One of the tables that a file holds below one another.
struct FileTable {
  std::uint64_t first_line = 1;  // of its titles
  std::uint64_t header_line = 0;
  std::uint64_t last_line = UINT64_MAX;
  std::string name;        // its title, or the cell that starts each of its lines; perhaps none
  std::string header;      // its start
  std::uint64_t rows = 0;  // with figures
};

// The first thousand that start before `last_line`.
std::vector<FileTable> list_tables(Source& source, const Dialect& dialect, const Options& options,
                                   std::uint64_t last_line = UINT64_MAX);

// Throws Error unless exactly one is meant.
FileTable pick_table(const std::vector<FileTable>& tables, const Choice& choice);

// For tables that list_tables does not tell apart.
std::string one_table_hint(std::uint64_t second_header_line);

// Lists the tables, since they are the likely reason for `fault`.
Error several_tables(const std::vector<FileTable>& tables, const Error& fault);

}  // namespace fundqa::ingest
