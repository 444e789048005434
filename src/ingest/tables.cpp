#include "ingest/tables.h"

#include <algorithm>
#include <span>
#include <utility>

#include "ingest/sections.h"
#include "ingest/values.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t most_tables = 1000;

// A line with two cells or more.
struct WideLine {
  KeptRecord record;
  std::vector<Value::Kind> kinds;
  std::size_t figures = 0;
  std::size_t periods = 0;
  bool names_only = true;

  WideLine() = default;
  WideLine(KeptRecord kept, const Options& options) : record(std::move(kept)) {
    Value value;
    for (const std::string& cell : record.cells) {
      value.read(cell, options);
      kinds.push_back(value.kind);
      figures += value.is_figure() ? 1 : 0;
      periods += value.moment || is_year(cell) ? 1 : 0;
      if (!cell.empty() && value.is_empty()) names_only = false;
    }
    const bool heads_periods = periods == figures && periods > 1 && !has_figure_at(0);
    names_only = names_only && (figures == 0 || heads_periods) && !record.cells[0].ends_with(':');
  }

  [[nodiscard]] bool has_figure_at(std::size_t at) const {
    return at < kinds.size() && (kinds[at] == Value::Kind::number || kinds[at] == Value::Kind::moment);
  }

  [[nodiscard]] std::size_t words_under_figures(const WideLine& above) const {
    std::size_t count = 0;
    for (std::size_t at = 0; at < kinds.size(); ++at)
      count += kinds[at] == Value::Kind::text && above.has_figure_at(at) ? 1 : 0;
    return count;
  }
};

class TableLister {
 public:
  TableLister(const Dialect& dialect, const Options& options)
      : options_(options), merged_(dialect.sheet && !dialect.sheet->merges.empty()) {}

  void add(const Record& record) {
    if (record.is_blank() || options_.skip_lines.has(record.line)) {
      set_apart_ = true;
      return;
    }
    KeptRecord kept(record, set_apart_);
    set_apart_ = kept.filled() < 2;
    if (!set_apart_) return add_wide(WideLine(std::move(kept), options_));
    if (first_title_ == 0) {
      first_title_ = record.line;
      title_stands_apart_ = kept.after_blank;
    }
    title_ = clip(kept.cells[kept.first_filled()], 100);
  }

  std::vector<FileTable> tables;

 private:
  void add_wide(WideLine line) {
    if (pending_.header_line != 0 && confirms(line)) {
      start_table(line);
    } else if (pending_.header_line != 0 && continues_header(line)) {
      return;
    } else if (could_head(line)) {
      const std::uint64_t at = line.record.line;
      pending_ = {first_title_ == 0 ? at : first_title_, at, UINT64_MAX, title_,
                  std::string(clip(line.record.text, 100))};
      heading_ = line;
    } else {
      pending_ = {};
    }
    first_title_ = 0;
    title_.clear();
    if (pending_.header_line != 0 || line.figures == 0) return;
    if (!tables.empty()) ++tables.back().rows;
    last_row_ = std::move(line);
  }

  // Some statements start every line with its table's name and its own kind: "Trades,Header" then
  // "Trades,Data".
  [[nodiscard]] static bool is_tagged(const WordList& header, const WordList& row) {
    return !header[0].empty() && header[0] == row[0] && !header[1].empty() && !row[1].empty() &&
           header[1] != row[1];
  }

  [[nodiscard]] bool could_head(const WideLine& line) const {
    const WordList& cells = line.record.cells;
    if (cells == header_)
      return title_stands_apart_ && title_ != tables.back().name && could_be_section_title(title_);
    if (!header_tag_.empty()) return cells[1] == header_tag_;
    if (!line.names_only) return false;
    if (tables.empty() || line.record.after_blank) return true;
    const std::size_t words = line.words_under_figures(last_row_);
    return line.figures == 0 &&
           (cells.size() != last_row_.kinds.size() || (words > 1 && words * 2 > last_row_.figures));
  }

  [[nodiscard]] bool confirms(const WideLine& line) const {
    const WordList& header = heading_.record.cells;
    if (!header_tag_.empty()) return line.record.cells[1] != header_tag_;
    if (tables.empty() && is_tagged(header, line.record.cells) && header.size() > 2 && !merged_) return true;
    if (heading_.record.filled() * 2 < line.record.filled()) return false;
    if (line.figures > line.periods || (line.figures > 0 && heading_.figures == 0)) {
      return heading_.figures > 0 || heading_.words_under_figures(line) > 0;
    }
    return false;
  }

  [[nodiscard]] bool continues_header(const WideLine& line) const {
    return header_tag_.empty() && !line.record.after_blank && line.record.line < pending_.header_line + 3 &&
           line.names_only && line.kinds.size() == heading_.kinds.size();
  }

  void start_table(const WideLine& first_row) {
    header_ = heading_.record.cells;
    if (is_tagged(header_, first_row.record.cells)) {
      pending_.name = clip(header_[0], 100);
      header_tag_ = header_[1];
    }
    if (tables.empty()) {
      pending_.first_line = 1;
    } else {
      tables.back().last_line = pending_.first_line - 1;
    }
    tables.push_back(std::exchange(pending_, {}));
  }

  const Options& options_;
  bool merged_;  // two rows of a header may then start alike
  bool set_apart_ = false;
  std::uint64_t first_title_ = 0;  // of the lone cells since the last wide line
  std::string title_;              // the last of them
  bool title_stands_apart_ = false;
  FileTable pending_;  // a table, if a row follows
  WideLine heading_;   // its header
  WordList header_;    // of the last table
  std::string header_tag_;
  WideLine last_row_;
};

std::string table_list(const std::vector<FileTable>& tables) {
  constexpr std::size_t most_listed = 40;
  std::vector<std::string> lines;
  for (const FileTable& table : std::span(tables).first(std::min(tables.size(), most_listed))) {
    lines.push_back("Table " + std::to_string(lines.size() + 1) +
                    (table.name.empty() ? "" : ", " + excerpt(table.name) + ",") + " starts on line " +
                    std::to_string(table.header_line) + ": " + excerpt(table.header) + ".");
  }
  return join(lines, "\n");
}

}  // namespace

std::vector<FileTable> list_tables(Source& source, const Dialect& dialect, const Options& options,
                                   std::uint64_t last_line) {
  TableLister lister(dialect, options);
  RecordReader reader(source, dialect);
  while (const Record* record = reader.next()) {
    if (record->line > last_line) break;
    lister.add(*record);
    if (lister.tables.size() <= most_tables) continue;
    lister.tables.pop_back();
    break;
  }
  return std::move(lister.tables);
}

FileTable pick_table(const std::vector<FileTable>& tables, const Choice& choice) {
  if (tables.empty() && choice.number == 1) return {};
  std::vector<FileTable> picked;
  for (std::size_t at = 0; at < tables.size(); ++at) {
    if (choice.picks(at + 1, tables[at].name)) picked.push_back(tables[at]);
  }
  if (picked.size() == 1) return picked.front();
  throw Error(
      "22023",
      (picked.empty() ? "the file has no table " : "the file has several tables named ") + choice.text(),
      table_list(tables), R"(Give the option "table" the number of one.)");
}

std::string one_table_hint(std::uint64_t second_header_line) {
  const std::string line = std::to_string(second_header_line);
  return R"(Load one table at a time: {"skip_lines": [")" + line +
         R"(-"]} takes the first, and {"header_line": )" + line + "} the next.";
}

Error several_tables(const std::vector<FileTable>& tables, const Error& fault) {
  return {"22P04", "the file holds " + std::to_string(tables.size()) + " tables",
          table_list(tables) + "\nRead as one, " + fault.what() + ".",
          R"(Pick one by its number or name, with an option such as {"table": 2}.)"};
}

}  // namespace fundqa::ingest
