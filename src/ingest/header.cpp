#include "ingest/header.h"

#include <algorithm>
#include <set>

#include "ingest/names.h"
#include "ingest/values.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t most_header_rows = 3;

std::size_t repeated_names(const WordList& cells) {
  std::set<std::string_view> seen;
  return static_cast<std::size_t>(std::ranges::count_if(
      cells, [&](const std::string& cell) { return !cell.empty() && !seen.insert(cell).second; }));
}

class HeaderReader {
 public:
  HeaderReader(Top& top, const Dialect& dialect, const Options& options)
      : top_(top), dialect_(dialect), options_(options), rows_{top.header} {}

  Header read() {
    header_.own_cells = top_.header.cells;
    header_.lines = {top_.header};
    find_figures();
    while (header_.lines.size() <= most_header_rows && !top_.below.empty() &&
           take_lower(top_.below.front())) {
      header_.lines.push_back(top_.below.front());
      top_.below.erase(top_.below.begin());
    }
    while (!top_.above.empty() && is_upper(top_.above.back())) {
      rows_.insert(rows_.begin(), top_.above.back());
      header_.lines.insert(header_.lines.begin(), top_.above.back());
      top_.above.pop_back();
    }
    if (!top_.above.empty()) doubt_upper(top_.above.back());
    if (rows_.size() > 1) drop_shared_name();
    if (rows_.size() == 2 && only_groups_columns(rows_[0], rows_[1])) rows_.erase(rows_.begin());
    header_.cells = joined(rows_);
    header_.units.resize(header_.cells.size());
    return std::move(header_);
  }

 private:
  [[nodiscard]] Value value_of(std::string_view cell) const {
    Value value;
    value.read(cell, options_);
    return value;
  }

  [[nodiscard]] bool has_figure(const KeptRecord& record) const {
    return std::ranges::any_of(record.cells, [&](const std::string& cell) {
      return value_of(cell).is_figure() && !read_unit(cell);
    });
  }

  [[nodiscard]] bool over_figures(std::size_t column) const {
    return column < figures_.size() && figures_[column] > 0;
  }

  // Which columns mostly hold numbers or dates in the first rows.
  void find_figures() {
    figures_.resize(top_.header.cells.size());
    for (const KeptRecord& record :
         std::span(top_.below).first(std::min<std::size_t>(top_.below.size(), 20))) {
      if (!has_figure(record)) continue;
      for (std::size_t at = 0; at < std::min(figures_.size(), record.cells.size()); ++at) {
        const Value value = value_of(record.cells[at]);
        if (!value.is_empty()) figures_[at] += value.is_figure() ? 1 : -2;
      }
    }
  }

  bool take_lower(const KeptRecord& record) {
    if (record.after_blank || options_.keep_lines.has(record.line) || has_figure(record)) return false;
    if (record.cells == top_.header.cells) return false;
    if (header_.units.empty() && take_units(record)) return true;
    if (names_index(record)) {
      for (KeptRecord& row : rows_) row.cells[0].clear();  // these named the rows of the header
      rows_.back().cells[0] = record.cells[0];
      return true;
    }
    if (rows_.size() == most_header_rows || !is_lower(record)) return false;
    rows_.push_back(record);
    return true;
  }

  bool take_units(const KeptRecord& record) {
    std::vector<Unit> units(record.cells.size());
    bool any = false;
    for (std::size_t at = 0; at < record.cells.size(); ++at) {
      const std::string& cell = record.cells[at];
      const std::optional<Unit> unit = read_unit(cell);
      if (unit && over_figures(at)) {
        units[at] = *unit;
        any = true;
      } else if (!value_of(cell).is_empty() && !(unit && !is_currency(cell)) &&
                 !(at == 0 && over_figures(0))) {
        return false;
      }
    }
    if (any) header_.units = std::move(units);
    return any;
  }

  // A data frame writes the name of its first column on a line of its own: "Date,,,".
  [[nodiscard]] bool names_index(const KeptRecord& record) const {
    return record.filled() == 1 && !record.cells[0].empty() && over_figures(0) &&
           !has_digit(record.cells[0]) && (rows_.size() > 1 || rows_[0].cells[0].empty()) &&
           header_has(record.cells[0], vocabulary().date_header);
  }

  // It has words where the rows below have figures. So might a first row, hence the further signs.
  bool is_lower(const KeptRecord& record) {
    const WordList& upper = rows_.back().cells;
    std::size_t words = 0;
    bool fills_gap = false;
    for (std::size_t at = 0; at < std::min(record.cells.size(), upper.size()); ++at) {
      if (!over_figures(at) || value_of(record.cells[at]).kind != Value::Kind::text) continue;
      ++words;
      fills_gap = fills_gap || (upper[at].empty() && at > 0);
    }
    if (words == 0 || record.filled() < 2) return false;
    if (fills_gap || repeated_names(upper) > 0 || record.first_filled() > top_.header.first_filled())
      return true;
    const auto columns =
        static_cast<std::size_t>(std::ranges::count_if(figures_, [](int n) { return n > 0; }));
    if (words < std::max<std::size_t>(columns, 2)) return false;
    if (over_figures(0)) return true;
    if (repeated_names(record.cells) > 0) return false;
    header_.doubt = "line " + std::to_string(record.line) +
                    " was read as the header's second row: " + excerpt(record.text);
    return true;
  }

  [[nodiscard]] bool could_be_upper(const KeptRecord& record) const {
    const bool has_amount = std::ranges::any_of(record.cells, [&](const std::string& cell) {
      return value_of(cell).kind == Value::Kind::number && !is_year(cell);
    });
    return !header_.lines.front().after_blank && !has_amount &&
           !record.cells[record.first_filled()].ends_with(':') &&
           (record.filled() > 1 || record.first_filled() > top_.header.first_filled());
  }

  [[nodiscard]] bool is_upper(const KeptRecord& record) const {
    if (options_.header_line) return record.line + options_.header_lines_above >= *options_.header_line;
    if (rows_.size() == most_header_rows || !could_be_upper(record)) return false;
    if (heads_merged_groups(record)) return true;
    std::vector<KeptRecord> more = rows_;
    more.insert(more.begin(), record);
    const WordList without = joined(rows_);
    if (repeated_names(joined(more)) < repeated_names(without)) return true;
    // "Fund,Net," above ",Low,High"; but not "Report,June" above a data frame's ",a,b".
    const std::size_t first = record.first_filled();
    return first < rows_.front().first_filled() && first < without.size() && record.filled() > 1 &&
           !has_figure(record) && !over_figures(first) && record.filled() * 2 > top_.header.filled();
  }

  [[nodiscard]] std::vector<Merge> merges_on(const KeptRecord& record) const {
    std::vector<Merge> merges;
    if (!dialect_.sheet) return merges;
    for (const Merge& merge :
         std::ranges::equal_range(dialect_.sheet->merges, record.line, {}, &Merge::first_row)) {
      const bool filled =
          merge.first_column < record.cells.size() && !record.cells[merge.first_column].empty();
      if (filled && merges.size() < max_columns) merges.push_back(merge);
    }
    return merges;
  }

  [[nodiscard]] bool heads_merged_groups(const KeptRecord& record) const {
    const std::vector<Merge> merges = merges_on(record);
    const auto is_fact = [](const std::string& cell) { return contains(cell, ':'); };  // "As of: 4 June"
    return !merges.empty() && merges.size() * 2 >= record.filled() &&
           std::ranges::none_of(record.cells, is_fact);
  }

  void doubt_upper(const KeptRecord& record) {
    if (options_.header_line || !could_be_upper(record) || record.filled() < 2) return;
    if (record.first_filled() <= top_.header.first_filled()) return;
    const std::string line = std::to_string(record.line);
    header_.doubt =
        "line " + line +
        " was left out, though it may be the header's upper row; the option {\"header_line\": \"" + line +
        "-" + std::to_string(top_.header.line) + "\"} joins them: " + excerpt(record.text);
  }

  // "Position,,Amounts," above names that are all there and all differ.
  [[nodiscard]] bool only_groups_columns(const KeptRecord& upper, const KeptRecord& lower) const {
    return !options_.header_line && merges_on(upper).empty() && upper.filled() < lower.filled() &&
           lower.filled() == lower.cells.size() && repeated_names(lower.cells) == 0;
  }

  // A row that says the same over every column, as the ticker of one share does, tells none apart.
  void drop_shared_name() {
    const auto shared = std::ranges::find_if(rows_, [](const KeptRecord& row) {
      return row.cells.size() > 2 && !row.cells[1].empty() &&
             std::ranges::count(row.cells, row.cells[1]) == std::ssize(row.cells) - 1;
    });
    if (shared == rows_.end()) return;
    header_.shared_name = shared->cells[1];
    std::fill(shared->cells.begin() + 1, shared->cells.end(), "");
  }

  // Gives each column the heading of its group, which is written only over the group's first column.
  [[nodiscard]] WordList spread(const KeptRecord& row, const WordList& lowest) const {
    WordList cells = row.cells;
    cells.resize(lowest.size());
    const std::vector<Merge> merges = merges_on(row);
    for (const Merge& merge : merges) {
      for (std::size_t at = merge.first_column + 1; at <= merge.last_column && at < cells.size(); ++at) {
        cells[at] = cells[merge.first_column];
      }
    }
    if (!merges.empty()) return cells;
    const bool groups_alike = repeated_names(lowest) > 0;
    for (std::size_t at = 1; at < cells.size(); ++at) {
      const auto recurs = [&](std::size_t column) { return std::ranges::count(lowest, lowest[column]) > 1; };
      if (!cells[at].empty() || lowest[at].empty() || lowest[at - 1].empty()) continue;
      if (groups_alike ? recurs(at) && (recurs(at - 1) || over_figures(at - 1))
                       : over_figures(at) && over_figures(at - 1)) {
        cells[at] = cells[at - 1];
      }
    }
    return cells;
  }

  [[nodiscard]] WordList joined(const std::vector<KeptRecord>& rows) const {
    WordList lowest = rows.back().cells;
    for (const KeptRecord& row : rows) lowest.resize(std::max(lowest.size(), row.cells.size()));
    WordList names(lowest.size());
    WordList previous(lowest.size());
    for (const KeptRecord& row : rows) {
      const WordList cells = &row == &rows.back() ? lowest : spread(row, lowest);
      for (std::size_t at = 0; at < cells.size(); ++at) {
        if (cells[at].empty() || cells[at] == previous[at]) continue;
        names[at] += (names[at].empty() ? "" : " ") + std::string(strip(cells[at]));
        previous[at] = cells[at];
      }
    }
    return names;
  }

  Top& top_;
  const Dialect& dialect_;
  const Options& options_;
  std::vector<KeptRecord> rows_;  // those that give names, from the top
  std::vector<int> figures_;      // positive for a column of figures
  Header header_;
};

}  // namespace

Header read_header(Top& top, const Dialect& dialect, const Options& options) {
  return HeaderReader(top, dialect, options).read();
}

}  // namespace fundqa::ingest
