#include "ingest/records.h"

#include "ingest/values.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

std::uint64_t count_line_ends(std::string_view text) {
  if (text.find('\n') == std::string_view::npos && text.find('\r') == std::string_view::npos) return 0;
  std::uint64_t count = 0;
  char previous = '\0';
  for (const char c : text) {
    count += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
    previous = c;
  }
  return count;
}

Error open_quote(const std::string& place) {
  return {"22P04", place + ": a quote is opened and not closed", "",
          "Close the quote, or double it if it is part of the text."};
}

// Excel's comma style puts one space before the dash, and after it as many as the decimals would take.
// Between bars, one space on each side is only the padding of every cell.
bool is_zero_dash(std::string_view written, char delimiter) {
  return written.starts_with(padded_dash) && (written.size() > padded_dash.size() || delimiter != '|');
}

}  // namespace

Error too_many_columns(std::uint64_t line) {
  return {"54011", "line " + std::to_string(line) + " has more than the limit of " +
                       std::to_string(max_columns) + " columns"};
}

std::size_t KeptRecord::filled() const {
  return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

std::size_t KeptRecord::first_filled() const {
  return static_cast<std::size_t>(std::ranges::find_if_not(cells, &std::string::empty) - cells.begin());
}

bool Record::is_blank() const {
  return std::ranges::all_of(cells, [](std::string_view cell) {
    // One or two asterisks are a footnote's mark.
    return cell.find_first_not_of(cell.size() > 2 ? "-=_+* " : "-=_+ ") == std::string_view::npos;
  });
}

RecordReader::RecordReader(Source& source, const Dialect& dialect)
    : decoder_(source, dialect.encoding), dialect_(dialect), delimiter_(dialect.delimiter) {
  read_more();
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (buffer_.starts_with(byte_order_mark)) start_ = byte_order_mark.size();
}

const Record* RecordReader::next() {
  while (start_ < buffer_.size() || status_ != Decoder::Status::end) {
    if (parse_record()) {
      if (dialect_.sheet) fit_to_sheet(*dialect_.sheet);
      return &record_;
    }
    read_more();
  }
  return nullptr;
}

void RecordReader::fit_to_sheet(const Sheet& sheet) {
  constexpr std::size_t longest_label = 1000;
  line_ = record_.line + 1;
  if (record_.text.empty()) return;
  record_.cells.resize(std::max(sheet.width, record_.cells.size()));
  if (sheet.merges.empty()) return;
  merged_.resize(sheet.width);
  for (; next_merge_ < sheet.merges.size() && sheet.merges[next_merge_].first_row <= record_.line;
       ++next_merge_) {
    const Merge& merge = sheet.merges[next_merge_];
    if (merge.first_row < record_.line || merge.first_column != merge.last_column) continue;
    const std::string_view cell = record_.cells[merge.first_column];
    // An amount would be counted once for each row.
    if (cell.size() > longest_label || (read_number(cell) && !is_year(cell))) continue;
    merged_[merge.first_column] = {merge.last_row, std::string(cell)};
  }
  for (std::size_t at = 0; at < merged_.size(); ++at) {
    if (record_.line <= merged_[at].last_line && record_.cells[at].empty())
      record_.cells[at] = merged_[at].text;
  }
}

void RecordReader::read_more() {
  buffer_.erase(0, start_);
  start_ = 0;
  if (status_ == Decoder::Status::invalid) {
    throw Error(
        "22021",
        "line " + std::to_string(line_ + count_line_ends(buffer_)) + " holds bytes that are not " +
            dialect_.encoding + " text",
        "",
        R"(Save the file as CSV in one encoding, or name that with the option "encoding". A binary file cannot be loaded.)");
  }
  if (buffer_.size() > max_record_bytes) {
    throw Error("54000", "line " + std::to_string(line_) + " is longer than the limit of 8 MB");
  }
  // Doubling keeps a long record from being parsed over and over.
  const std::size_t wanted = 2 * buffer_.size();
  do {
    status_ = decoder_.append_to(buffer_);
  } while (status_ == Decoder::Status::more && buffer_.size() < wanted);
}

bool RecordReader::parse_record() {
  record_.cells.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  quoted_breaks_ = 0;
  std::size_t at = start_;
  for (;; ++at) {
    if (!take_plain_cell(at) && !parse_cell(at)) return false;
    if (buffer_[at] != delimiter_) break;
  }
  // One byte must follow, to tell CR from CR LF.
  if (at + 1 >= buffer_.size() && status_ != Decoder::Status::end) return false;
  record_.line = line_;
  record_.text = slice(start_, at);
  record_.terminated = at < buffer_.size();
  line_ += 1 + quoted_breaks_;
  const bool two_bytes = buffer_[at] == '\r' && buffer_[at + 1] == '\n';
  start_ = std::min(at + (two_bytes ? 2 : 1), buffer_.size());
  return true;
}

// Most cells have no quotes and nothing to trim. This takes those alone, and quickly.
inline bool RecordReader::take_plain_cell(std::size_t& at) {
  const char* const start = buffer_.data() + at;
  const char delimiter = delimiter_;
  if (!is_graphic_ascii(*start) || *start == '"' || *start == '=') return false;
  const char* end = start;
  while (*end != delimiter && static_cast<unsigned char>(*end) >= ' ') ++end;
  const auto length = static_cast<std::size_t>(end - start);
  const bool ends = *end == delimiter || *end == '\n' || *end == '\r';
  if (!ends || (length > 0 && !is_graphic_ascii(end[-1]))) return false;
  if (length > max_cell_bytes || record_.cells.size() == max_columns) return false;
  record_.cells.emplace_back(start, length);
  at += length;
  return true;
}

bool RecordReader::parse_cell(std::size_t& at) {
  const std::size_t start = at;
  while (buffer_[at] == ' ' && delimiter_ != ' ') ++at;
  if (buffer_[at] == '=' && buffer_[at + 1] == '"') ++at;  // ="007" keeps Excel from dropping the zeros
  if (buffer_[at] == '"') return parse_quoted(start, at, at);
  at = cell_end(at);
  add_cell(slice(start, at));
  return true;
}

bool RecordReader::parse_quoted(std::size_t start, std::size_t quote, std::size_t& at) {
  std::size_t close = buffer_.find('"', quote + 1);
  bool doubled = false;
  while (close != std::string::npos && buffer_[close + 1] == '"') {
    doubled = true;
    close = buffer_.find('"', close + 2);
  }
  if (close == std::string::npos) {
    if (status_ == Decoder::Status::end) throw open_quote(place());
    if (buffer_.size() - quote > max_cell_bytes) add_cell(slice(quote, buffer_.size()));
    return false;
  }
  const std::string_view inside = slice(quote + 1, close);
  const std::uint64_t breaks = count_line_ends(inside);
  at = cell_end(close + 1);
  if (at == buffer_.size() && status_ != Decoder::Status::end) return false;
  if (at == close + 1 || strip(slice(close + 1, at)).empty()) {
    add_cell(doubled || breaks > 0 ? unescape(inside) : inside);
  } else if (breaks == 0) {
    add_cell(slice(start, at));  // the quotes are part of the text: "A" shares
  } else {
    throw open_quote(place());  // it ran on to some other cell's quote
  }
  quoted_breaks_ += breaks;
  return true;
}

// The buffer holds no zero byte but the one that ends it.
std::size_t RecordReader::cell_end(std::size_t at) const {
  const char* next = buffer_.c_str() + at;
  while (*next != delimiter_ &&
         (static_cast<unsigned char>(*next) > '\r' || (*next != '\n' && *next != '\r' && *next != '\0'))) {
    ++next;
  }
  return static_cast<std::size_t>(next - buffer_.c_str());
}

std::string_view RecordReader::slice(std::size_t from, std::size_t to) const {
  return {buffer_.data() + from, to - from};
}

std::string RecordReader::place() const {
  return "line " + std::to_string(line_ + quoted_breaks_) + ", column " +
         std::to_string(record_.cells.size() + 1);
}

std::string_view RecordReader::unescape(std::string_view quoted) {
  std::string& text = unescaped_.emplace_back();
  for (std::size_t at = 0; at < quoted.size(); ++at) {
    text += quoted[at] == '\r' ? '\n' : quoted[at];
    if (quoted[at] == '"' || quoted.substr(at, 2) == "\r\n") ++at;
  }
  return text;
}

void RecordReader::add_cell(std::string_view cell) {
  if (cell.size() > max_cell_bytes) {
    throw Error("54000", place() + ": the cell is larger than the limit of 1 MB", "",
                cell.starts_with('"') ? "A quote may have been left open." : "");
  }
  const std::string_view written = cell;
  cell = strip(cell);
  if (cell.size() != written.size() && cell == "-" && is_zero_dash(written, delimiter_)) cell = padded_dash;
  if (record_.cells.size() < max_columns) {
    record_.cells.push_back(cell);
  } else if (!cell.empty()) {
    throw too_many_columns(line_);
  }
}

}  // namespace fundqa::ingest
