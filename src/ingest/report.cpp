#include "ingest/report.h"

#include <algorithm>
#include <optional>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "ingest/moments.h"
#include "ingest/numbers.h"
#include "ingest/report_text.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t max_report_cells = 10'000;
constexpr std::size_t max_label_bytes = 500;
constexpr std::size_t max_body_bytes = 200'000;

using Grid = std::vector<std::vector<std::string>>;

bool is_year_text(std::string_view text) {
  return text.size() == 4 && is_digits(text) && (text.starts_with("19") || text.starts_with("20"));
}

bool mentions(const std::string& folded, const Vocabulary::Words& phrases) {
  return std::ranges::any_of(phrases,
                             [&](const std::string& each) { return folded.find(each) != std::string::npos; });
}

// The first scale that a label names: "$ in millions, except shares in thousands".
int scale_in(std::string_view label) {
  const std::string folded = fold(label);
  std::size_t first = std::min({folded.find("000s"), folded.find("'000"), folded.find("$000")});
  int scale = first == std::string::npos ? 0 : 3;
  for (const auto& [word, power] : vocabulary().scales) {
    const std::size_t at = folded.find(word + "s");
    if (at >= first) continue;
    first = at;
    scale = power;
  }
  return scale;
}

// A cell's figure, less a footnote's mark: "8,310 (c)", "12.5*".
std::optional<Number> figure_in(std::string_view cell) {
  if (const std::optional<Number> number = read_number(cell)) return number;
  const std::size_t mark = cell.ends_with(')') ? cell.rfind('(') : cell.find_last_not_of('*') + 1;
  if (mark == std::string_view::npos || cell.size() - mark > 4) return std::nullopt;
  return read_number(strip(cell.substr(0, mark)));
}

bool is_blank_cell(std::string_view cell) {
  return cell.empty() || is_one_of(cell, vocabulary().no_figure) || is_one_of(cell, vocabulary().null);
}

Grid grid_of(const Json& cells) {
  const auto malformed = [] {
    return Error("22023", "cells must be an array of rows, each an array of strings", "",
                 R"(For example: [["", "2009", "2008"], ["Sales", "$1,250", "$1,100"]])");
  };
  if (!cells.is_array()) throw malformed();
  Grid grid;
  std::size_t width = 0;
  for (const Json& row : cells) {
    if (!row.is_array()) throw malformed();
    width = std::max(width, row.size());
    if (width * cells.size() > max_report_cells) {
      throw Error("54000", "the report has more than the limit of 10,000 cells", "",
                  "Load it with fundqa.load_csv.");
    }
    grid.emplace_back();
    for (const Json& cell : row) {
      // A JSON fraction would have passed through a double.
      if (!cell.is_string() && !cell.is_null() && !cell.is_number_integer()) throw malformed();
      const std::string text = cell.is_string() ? cell.get<std::string>() : cell.is_null() ? "" : cell.dump();
      grid.back().emplace_back(clip(strip(text), max_label_bytes));
    }
  }
  // A first row of headings may lack its corner.
  if (!grid.empty() && grid[0].size() > 1 && grid[0].size() + 1 == width && !year_in(grid[0][0]).empty() &&
      !year_in(grid[0].back()).empty()) {
    grid[0].emplace(grid[0].begin());
  }
  for (std::vector<std::string>& row : grid) row.resize(std::max<std::size_t>(width, 1));
  return grid;
}

class TableReader {
 public:
  TableReader(Grid grid, const std::string& caption) : grid_(std::move(grid)) {
    while (header_rows_ < grid_.size() && is_header(grid_[header_rows_])) ++header_rows_;
    for (std::size_t row = 0; row < header_rows_; ++row) add_words(corner_, grid_[row][0]);
    for (std::size_t column = 0; column < width(); ++column) headings_.push_back(heading_of(column));
    scale_ = scale_in(corner_) != 0 ? scale_in(corner_) : scale_in(caption);
    for (std::size_t row = header_rows_; row < grid_.size(); ++row) {
      for (std::size_t column = 1; column < width(); ++column) {
        const std::optional<Number> figure = figure_in(grid_[row][column]);
        if (figure && !figure->with_point) mark_ = DecimalMark::comma;
      }
    }
  }

  [[nodiscard]] const std::string& corner() const { return corner_; }

  [[nodiscard]] std::vector<Fact> facts() const {
    std::vector<bool> describes(width());
    std::vector<std::string> symbols(width());
    for (std::size_t column = 0; column < width(); ++column) {
      describes[column] = column == 0 || is_descriptive(column);
      symbols[column] = symbol_of(column);
    }
    std::vector<Fact> facts;
    std::string section;
    for (std::size_t row = header_rows_; row < grid_.size(); ++row) {
      const std::size_t before = facts.size();
      const std::string label = label_of(row, describes, section);
      for (std::size_t column = 1; column < width(); ++column) {
        const std::optional<Number> figure = describes[column] ? std::nullopt : figure_in(grid_[row][column]);
        if (figure) facts.push_back(fact_at(row, column, *figure, label, symbols[column]));
      }
      if (facts.size() == before && !grid_[row][0].empty()) section = grid_[row][0];
    }
    return facts;
  }

 private:
  [[nodiscard]] std::size_t width() const { return grid_.empty() ? 0 : grid_[0].size(); }

  static void add_words(std::string& label, const std::string& more, const char* joint = " ") {
    if (!more.empty()) label += (label.empty() ? "" : joint) + more;
  }

  // It has words or years over the figures, and no figure itself. A title may come first.
  [[nodiscard]] bool is_header(const std::vector<std::string>& row) const {
    const std::span<const std::string> cells = std::span(row).subspan(1);
    const bool has_years =
        std::ranges::any_of(headings_above(), [](const std::string& cell) { return is_year_text(cell); });
    const bool heads = std::ranges::all_of(cells, [&](const std::string& cell) {
      const bool year =
          is_year_text(cell.substr(0, cell.find_first_of(" (*"))) && !has_years && !is_year_text(row[0]);
      return year || !figure_in(cell);
    });
    if (std::ranges::all_of(cells, is_blank_cell)) return header_rows_ == 0 && year_in(row[0]).empty();
    return heads && (header_rows_ == 0 || row[0].empty() || std::ranges::all_of(cells, is_wordy_or_year));
  }

  static bool is_wordy_or_year(const std::string& cell) { return !has_digit(cell) || !year_in(cell).empty(); }

  [[nodiscard]] std::span<const std::string> headings_above() const {
    return header_rows_ == 0 ? std::span<const std::string>() : std::span(grid_[header_rows_ - 1]).subspan(1);
  }

  // In every header row but the last, a heading spans the empty cells to its right.
  [[nodiscard]] std::string heading_of(std::size_t column) const {
    std::string heading;
    for (std::size_t row = 0; row < header_rows_ && column > 0; ++row) {
      std::size_t from = column;
      while (row + 1 < header_rows_ && from > 1 && grid_[row][from].empty()) --from;
      add_words(heading, grid_[row][from]);
    }
    return heading;
  }

  // A column of places, dates or years says which row this is.
  [[nodiscard]] bool is_descriptive(std::size_t column) const {
    std::size_t years = 0;
    for (std::size_t row = header_rows_; row < grid_.size(); ++row) {
      if (is_year_text(grid_[row][column])) {
        ++years;
      } else if (figure_in(grid_[row][column])) {
        return false;
      }
    }
    return years == 0 || (years > 2 && width() > 2 && year_in(headings_[column]).empty());
  }

  // A label that several rows have, such as "Other", is told apart by the section that it is in.
  [[nodiscard]] std::string label_of(std::size_t row, const std::vector<bool>& describes,
                                     const std::string& section) const {
    std::string label;
    const auto same = std::ranges::count(grid_, grid_[row][0],
                                         [](const auto& cells) -> const std::string& { return cells[0]; });
    if (same > 1 || grid_[row][0].empty()) label = section;
    for (std::size_t column = 0; column < width(); ++column) {
      if (describes[column] && !is_blank_cell(grid_[row][column])) add_words(label, grid_[row][column], ", ");
    }
    return label;
  }

  // Printers put $ or % on a column's first figure only. It holds for the rest unless another is used too.
  [[nodiscard]] std::string symbol_of(std::size_t column) const {
    std::optional<std::string_view> first;
    for (std::size_t row = header_rows_; row < grid_.size(); ++row) {
      const std::optional<Number> figure = figure_in(grid_[row][column]);
      if (!figure) continue;
      if (!first) first = figure->unit;
      if (!figure->unit.empty() && figure->unit != first) return "";
    }
    return std::string(first.value_or(""));
  }

  [[nodiscard]] Fact fact_at(std::size_t row, std::size_t column, const Number& figure,
                             const std::string& label, const std::string& column_symbol) const {
    Fact fact;
    fact.row_label = label;
    fact.column_label = headings_[column];
    fact.row = static_cast<int>(row) + 1;
    fact.column = static_cast<int>(column) + 1;
    figure.append_to(fact.value, mark_);
    fact.period = year_in(fact.column_label);
    if (fact.period.empty()) fact.period = year_in(label);

    const std::string labels = fold(label + " " + fact.column_label);
    std::string symbol(figure.unit);
    if (symbol.empty()) symbol = labels.find("(%)") != std::string::npos ? "%" : column_symbol;
    if (symbol != "%") {
      fact.scale = scale_in(labels);
      if (fact.scale == 0 && !mentions(labels, vocabulary().unscaled)) fact.scale = scale_;
    }
    fact.unit = unit_name(symbol, fact.scale);
    return fact;
  }

  Grid grid_;
  std::size_t header_rows_ = 0;
  std::string corner_;
  std::vector<std::string> headings_;
  int scale_ = 0;
  DecimalMark mark_ = DecimalMark::point;
};

// Of one word of a label: 2009, FY09, 12/31/09, or a month as 12/09.
std::string year_of_word(const std::string& word) {
  if (const std::optional<Moment> moment = read_moment(word)) {
    std::optional<Date> date = moment->date(DateOrder::mdy);
    if (!date) date = moment->date(DateOrder::dmy);
    if (date) return std::to_string(year_of(*date));
  }
  const bool month = word.size() == 5 && word[2] == '/' && is_digits(word.substr(0, 2)) && word < "13";
  const bool fiscal = word.size() == 4 && word.starts_with("fy");
  const std::string last = word.substr(word.size() - std::min<std::size_t>(word.size(), 2));
  return (month || fiscal) && is_digits(last) ? (last < "70" ? "20" : "19") + last : "";
}

}  // namespace

std::string year_in(std::string_view label) {
  std::vector<std::string> years;
  for (const std::string& word : words_of(label)) {
    if (is_year_text(word)) add_once(years, word);
  }
  if (years.empty()) {
    for (const std::string& word : split(fold(label), ' ')) {
      if (const std::string year = year_of_word(word); !year.empty()) add_once(years, year);
    }
  }
  return years.size() == 1 ? years[0] : "";
}

std::string unit_name(std::string_view symbol, int scale) {
  for (const auto& [word, power] : vocabulary().scales) {
    if (power == scale) return std::string(symbol) + (symbol.empty() ? "" : " ") + word + "s";
  }
  return std::string(symbol);
}

Report read_report(const Json& cells, std::string_view body) {
  if (body.size() > max_body_bytes)
    throw Error("54000", "the report's text is longer than the limit of 200 kB");
  Report report;
  report.caption = caption_in_text(body);
  const TableReader table(grid_of(cells), report.caption);
  report.facts = table.facts();
  if (!table.corner().empty()) report.caption = std::string(trim(table.corner() + ". " + report.caption));
  for (Fact& fact : facts_in_text(body)) report.facts.push_back(std::move(fact));
  if (report.facts.empty()) throw Error("22023", "the report holds no figure");
  std::int64_t id = 0;
  for (Fact& fact : report.facts) fact.id = ++id;
  return report;
}

}  // namespace fundqa::ingest
