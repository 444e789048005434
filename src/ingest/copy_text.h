#pragma once

#include <cstdint>
#include <string>

#include "ingest/columns.h"
#include "ingest/records.h"

namespace fundqa::ingest {

// Reads a surveyed file again, and gives its rows in the text format of PostgreSQL's COPY: a row id, then
// the schema's columns.
class CopyText {
 public:
  CopyText(Source& source, const Survey& survey, const Schema& schema, const Options& options,
           std::uint64_t first_row_id);

  // Some whole rows, which last until the next call; nothing at the end.
  // Throws Error for a cell that is not of the type that the options or the table demand.
  std::string_view next();

 private:
  void append_row(const Record& record);
  std::string_view cell_of(const Record& record, std::size_t column);
  bool append_cell(const FileColumn& column, std::string_view cell);
  bool append_number(const FileColumn& column, std::string_view cell);
  bool append_moment(const FileColumn& column, std::string_view cell);
  void append_text(std::string_view cell);

  RecordReader reader_;
  const Survey& survey_;
  const Schema& schema_;
  const Options& options_;
  std::uint64_t row_id_;
  std::size_t records_ = 0;
  std::vector<std::size_t> next_labels_;  // one for each column
  std::vector<char> as_written_;          // whether each column needs no conversion
  std::string text_;
};

}  // namespace fundqa::ingest
