#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ingest/top.h"

namespace fundqa::ingest {

// The text that a column has from one line on, until its next label.
struct Label {
  std::uint64_t line = 0;
  std::string text;  // empty for null
};

using Labels = std::vector<Label>;

// Whether a cell that is alone on its line could head the rows below it.
bool could_be_section_title(std::string_view cell);

// Whether the first rows show that the table has sections. In a narrow table, a lone name is otherwise a row.
bool shows_sections(const Top& top);

// The title of the first section, where each section has the header again below its title; else nothing.
std::string section_above_header(const Top& top);

// Follows the titles between the rows. Titles in a run are of nested sections, the innermost last.
class Sections {
 public:
  void add_title(std::uint64_t line, std::string_view text);
  void add_row();
  void add_total(const Record& total);

  // One column for each depth, from the outermost; none unless the first row is in a section.
  [[nodiscard]] const std::vector<Labels>& columns() const { return columns_; }

  // Whether a total named its section.
  [[nodiscard]] bool confirmed() const { return confirmed_; }

 private:
  std::vector<Labels> columns_;
  Labels run_;  // since the last row
  bool has_rows_ = false;
  bool confirmed_ = false;
};

}  // namespace fundqa::ingest
