#include "ingest/sheet_cells.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "ingest/evidence.h"
#include "ingest/records.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

// A spreadsheet's own limits.
constexpr std::uint32_t max_sheet_rows = 1U << 20U;
constexpr std::size_t max_styles = 1U << 16U;
constexpr std::size_t max_format_bytes = 255;

constexpr std::uint32_t no_index = UINT32_MAX;

std::uint32_t read_index(std::string_view digits, int base = 10) {
  std::uint32_t index = no_index;
  const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), index, base);
  return read.ptr == digits.data() + digits.size() ? index : no_index;
}

// Of a reference such as AB12.
std::uint32_t column_of(std::string_view reference) {
  std::uint32_t column = 0;
  for (const char c : reference.substr(0, 4)) {
    if (c < 'A' || c > 'Z') break;
    column = column * 26 + static_cast<std::uint32_t>(c - 'A' + 1);
  }
  return column - 1;
}

std::uint32_t row_of(std::string_view reference) {
  return read_index(reference.substr(std::min(reference.find_first_of("123456789"), reference.size())));
}

// Gathers the text of a cell or a shared string, which may come in runs, with a reading aid to leave out.
class CellText {
 public:
  void open(std::string_view name) {
    if (name == "rPh") in_reading_aid_ = true;
    in_text_ = (name == "v" || name == "t") && !in_reading_aid_;
  }

  void close(std::string_view name) {
    if (name == "rPh") in_reading_aid_ = false;
    in_text_ = false;
  }

  void add(std::string_view piece) {
    if (!in_text_) return;
    text_ += piece;
    if (text_.size() > max_cell_bytes) throw Error("54000", "a cell is larger than the limit of 1 MB");
  }

  void clear() { text_.clear(); }

  // Control characters are stored as _x000D_.
  std::string_view get() {
    std::size_t kept = text_.find('_');
    if (kept == std::string::npos) return text_;
    for (std::size_t at = kept; at < text_.size(); ++at) {
      const std::string_view next = std::string_view(text_).substr(at, 7);
      const bool escaped = next.size() == 7 && next.starts_with("_x00") && next.back() == '_';
      const std::uint32_t code = escaped ? read_index(next.substr(4, 2), 16) : no_index;
      text_[kept++] = code < 0x80 ? static_cast<char>(code == 0 ? ' ' : code) : text_[at];
      at += code < 0x80 ? 6 : 0;
    }
    text_.resize(kept);
    return text_;
  }

 private:
  std::string text_;
  bool in_text_ = false;
  bool in_reading_aid_ = false;
};

class StringsReader final : public XmlHandler {
 public:
  explicit StringsReader(CellTables& tables) : tables_(tables) {}

  void open(std::string_view name, XmlAttributes /*attributes*/) override { text_.open(name); }
  void text(std::string_view piece) override { text_.add(piece); }

  void close(std::string_view name) override {
    text_.close(name);
    if (name != "si") return;
    tables_.strings += text_.get();
    tables_.string_ends.push_back(static_cast<std::uint32_t>(tables_.strings.size()));
    text_.clear();
  }

 private:
  CellTables& tables_;
  CellText text_;
};

class StylesReader final : public XmlHandler {
 public:
  explicit StylesReader(std::vector<CellFormat>& formats) : formats_(formats) {}

  void open(std::string_view name, XmlAttributes attributes) override {
    if (name == "numFmts" || name == "cellXfs") in_list_ = true;
    if (!in_list_ || custom_.size() + formats_.size() > 2 * max_styles) return;
    const std::uint32_t id = read_index(attributes["numFmtId"]);
    if (name == "numFmt")
      custom_[id] = CellFormat::parse(attributes["formatCode"].substr(0, max_format_bytes));
    if (name == "xf") formats_.push_back(custom_.contains(id) ? custom_.at(id) : CellFormat::built_in(id));
  }

  void close(std::string_view name) override {
    if (name == "numFmts" || name == "cellXfs") in_list_ = false;
  }

 private:
  std::vector<CellFormat>& formats_;
  std::map<std::uint32_t, CellFormat> custom_;
  bool in_list_ = false;
};

class ContentCounter final : public XmlHandler {
 public:
  void open(std::string_view name, XmlAttributes /*attributes*/) override {
    if (name == "row") filled_ = 0;
    if (name != "v" && name != "is") return;
    ++filled_;
    rows_ += filled_ == 1 ? 1 : 0;
    wide_rows_ += filled_ == 2 ? 1 : 0;
  }

  [[nodiscard]] bool has_enough() const override { return wide_rows_ > 1; }
  [[nodiscard]] int content() const { return (rows_ > 1 ? 1 : 0) + (wide_rows_ > 1 ? 1 : 0); }

 private:
  std::size_t filled_ = 0;
  std::size_t rows_ = 0;
  std::size_t wide_rows_ = 0;
};

class CellWriter final : public XmlHandler {
 public:
  CellWriter(const CellTables& tables, Spool& csv) : tables_(tables), csv_(csv) {}

  void open(std::string_view name, XmlAttributes attributes) override {
    text_.open(name);
    if (name == "c") {
      open_cell(attributes);
    } else if (name == "f") {
      is_formula_ = true;
    } else if (name == "row") {
      open_row(attributes["r"]);
    } else if (name == "mergeCell") {
      add_merge(attributes["ref"]);
    }
  }

  void text(std::string_view piece) override { text_.add(piece); }

  void close(std::string_view name) override {
    text_.close(name);
    if (name == "c") close_cell();
  }

  Sheet finish() {
    csv_.append(pending_ += '\n');
    std::ranges::sort(sheet_.merges, {}, &Merge::first_row);
    if (uncalculated_) {
      sheet_.warnings.push_back(
          about_lines(uncalculated_) +
          " has a formula that was never calculated, and is null or 0; open the workbook "
          "in a spreadsheet and save it");
    }
    return std::move(sheet_);
  }

 private:
  void open_row(std::string_view number) {
    const std::uint32_t row = number.empty() ? row_ + 1 : read_index(number);
    if (row <= row_ || row > max_sheet_rows)
      throw damaged_workbook("Its rows are out of order, or too many.");
    pending_.append(row - std::max(row_, 1U), '\n');
    row_ = row;
    next_column_ = commas_ = 0;
  }

  void open_cell(XmlAttributes attributes) {
    const std::string_view reference = attributes["r"];
    const std::uint32_t column = reference.empty() ? next_column_ : column_of(reference);
    if (column < next_column_ || column == no_index) throw damaged_workbook("Its cells are out of order.");
    next_column_ = column + 1;
    type_ = attributes["t"];
    const std::string_view style = attributes["s"];
    style_ = style.empty() ? 0 : read_index(style);
    is_formula_ = false;
    text_.clear();
  }

  void close_cell() {
    const std::string_view stored = text_.get();
    const bool lacks_result = stored.empty() ? type_ != "str" : tables_.uncalculated && stored == "0";
    if (is_formula_ && lacks_result) uncalculated_.add(row_, "");
    if (stored.empty()) return;
    if (type_ == "s") return write_text(shared_string(read_index(stored)));
    if (type_ == "b") return write_text(stored == "0" || stored == "false" ? "false" : "true");
    if (!type_.empty() && type_ != "n") return write_text(stored);
    const CellFormat& format = style_ < tables_.formats.size() ? tables_.formats[style_] : general_;
    sheet_.hides_thousands = sheet_.hides_thousands || format.hides_thousands;
    begin_cell();
    if (!format.append_to(pending_, stored, tables_.days_from_1904)) write_text(stored);
  }

  [[nodiscard]] std::string_view shared_string(std::uint32_t index) const {
    if (index >= tables_.string_ends.size()) throw damaged_workbook("A cell refers to text that it lacks.");
    const std::uint32_t start = index == 0 ? 0 : tables_.string_ends[index - 1];
    return std::string_view(tables_.strings).substr(start, tables_.string_ends[index] - start);
  }

  void begin_cell() {
    if (next_column_ > max_columns) throw too_many_columns(row_);
    sheet_.width = std::max<std::size_t>(sheet_.width, next_column_);
    for (; commas_ + 1 < next_column_; ++commas_) pending_ += ',';
    if (pending_.size() < chunk_bytes) return;
    if (csv_.size() + pending_.size() > max_workbook_bytes) {
      throw Error("54000", "the sheet's text is larger than the limit of 2 GB");
    }
    csv_.append(pending_);
    pending_.clear();
  }

  void write_text(std::string_view text) {
    if (strip(text).empty()) return;
    begin_cell();
    if (std::ranges::none_of(text, [](char c) { return c == ',' || c == '"' || c == '\n' || c == '\r'; })) {
      pending_ += text;
      return;
    }
    pending_ += '"';
    for (const char c : text) pending_.append(c == '"' ? 2 : 1, c);
    pending_ += '"';
  }

  void add_merge(std::string_view range) {
    const std::size_t colon = range.find(':');
    const std::string_view first = range.substr(0, colon);
    const std::string_view last = range.substr(colon + 1);
    const Merge merge = {row_of(first), row_of(last), column_of(first), column_of(last)};
    if (merge.first_column >= sheet_.width || merge.first_row > row_) return;
    if (sheet_.merges.size() == 4 * std::size_t{max_sheet_rows}) {
      throw Error("54000", "the sheet has more than the limit of 4 million merged ranges");
    }
    sheet_.merges.push_back(merge);
  }

  const CellTables& tables_;
  const CellFormat general_;
  Spool& csv_;
  Sheet sheet_;
  std::string pending_;  // not yet in csv_
  std::uint32_t row_ = 0;
  std::uint32_t next_column_ = 0;
  std::uint32_t commas_ = 0;  // written in this row
  Sighting uncalculated_;

  // Of the open cell.
  CellText text_;
  std::string type_;
  std::uint32_t style_ = 0;
  bool is_formula_ = false;
};

}  // namespace

void CellTables::read_strings(Archive& archive, const std::string& part) {
  // Unlike the cells, these are held in memory.
  constexpr std::uint64_t most_bytes = std::uint64_t{256} << 20U;
  const std::uint64_t bytes = archive.size_of(part).value_or(0);
  if (bytes > most_bytes) {
    throw Error("54000", "the workbook's shared strings unpack to more than the limit of 256 MB", "",
                "Save the sheet as CSV and load that.");
  }
  strings.reserve(bytes);
  StringsReader reader(*this);
  read_xml(archive, part, reader);
}

void CellTables::read_styles(Archive& archive, const std::string& part) {
  StylesReader reader(formats);
  read_xml(archive, part, reader);
}

int sheet_content(Archive& archive, const std::string& part) {
  ContentCounter counter;
  read_xml(archive, part, counter);
  return counter.content();
}

Sheet write_cells(Archive& archive, const std::string& part, const CellTables& tables, Spool& csv) {
  CellWriter writer(tables, csv);
  read_xml(archive, part, writer);
  return writer.finish();
}

}  // namespace fundqa::ingest
