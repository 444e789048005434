#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/encoding.h"

namespace fundqa::ingest {

constexpr std::size_t max_columns = 1000;
constexpr std::size_t max_cell_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_record_bytes = 8 * max_cell_bytes;

// One line of a CSV file, or several if a quoted cell holds line breaks.
struct Record {
  std::uint64_t line = 0;               // where it starts, from 1
  std::string_view text;                // as written
  std::vector<std::string_view> cells;  // unquoted and trimmed
  bool terminated = true;               // by a line end

  // Whether it is empty or only rules a line: -----,-----
  [[nodiscard]] bool is_blank() const;
};

// Splits a file into records. Throws Error for bad bytes, a quote left open, and what passes a limit.
class RecordReader {
 public:
  RecordReader(Source& source, const std::string& encoding, char delimiter);

  // Null at the end. The record and its cells last until the next call.
  const Record* next();

 private:
  // These give false when the buffer ends too soon to tell.
  bool parse_record();
  bool parse_cell(std::size_t& at);
  bool parse_quoted(std::size_t start, std::size_t quote, std::size_t& at);

  [[nodiscard]] std::size_t cell_end(std::size_t at) const;
  [[nodiscard]] std::string_view slice(std::size_t from, std::size_t to) const;
  [[nodiscard]] std::string place() const;
  std::string_view unescape(std::string_view quoted);
  void add_cell(std::string_view cell);
  void read_more();

  Decoder decoder_;
  Decoder::Status status_ = Decoder::Status::more;
  std::string encoding_;
  char delimiter_;
  std::string buffer_;
  std::size_t start_ = 0;  // of the next record
  std::uint64_t line_ = 1;
  std::uint64_t quoted_breaks_ = 0;    // in the record being read
  std::deque<std::string> unescaped_;  // a deque, because cells point into it
  Record record_;
};

}  // namespace fundqa::ingest
