#include "ingest/report_table.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "base/text.h"
#include "ingest/numbers.h"
#include "ingest/report_text.h"
#include "ingest/report_words.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

using GridRow = std::vector<std::string>;

struct CellFigure {
  Number number;
  int scale = 0;  // its own, as in "$2.7 billion"
};

// A cell's figure, less a footnote's mark: "8,310 (c)", "12.5*".
std::optional<CellFigure> figure_in(std::string_view cell) {
  constexpr std::size_t longest_mark = 4;
  if (const std::optional<Number> number = read_number(cell)) return CellFigure{*number};
  const std::size_t space = cell.rfind(' ');
  const auto scale = report_words().scales.find(fold(cell.substr(space + 1)));
  const bool scaled = space != std::string_view::npos && scale != report_words().scales.end();
  const std::size_t end = scaled                ? space
                          : cell.ends_with(')') ? cell.rfind('(')
                                                : cell.find_last_not_of('*') + 1;
  if (end == std::string_view::npos || (!scaled && cell.size() - end > longest_mark)) return std::nullopt;
  const std::optional<Number> number = read_number(strip(cell.substr(0, end)));
  if (!number) return std::nullopt;
  return CellFigure{*number, scaled ? scale->second : 0};
}

bool is_blank_cell(const std::string& cell) {
  return cell.empty() || is_one_of(cell, vocabulary().no_figure) || is_one_of(cell, vocabulary().null);
}

bool is_year_cell(const std::string& cell) { return is_year_text(cell.substr(0, cell.find_first_of(" (*"))); }
bool is_wordy_or_dated(const std::string& cell) { return !has_digit(cell) || !year_in(cell).empty(); }
bool could_head(const std::string& cell) { return is_year_cell(cell) || !figure_in(cell); }

std::span<const std::string> after_label(const GridRow& row) { return std::span(row).subspan(1); }

void add_to_label(std::string& label, const std::string& more, const char* joint) {
  if (!more.empty()) label += (label.empty() ? "" : joint) + more;
}

class ReportTable {
 public:
  ReportTable(ReportGrid grid, int scale) : grid_(std::move(grid)), width_(grid_.front().size()) {
    while (header_rows_ < grid_.size() && continues_header(grid_[header_rows_])) ++header_rows_;
    for (const GridRow& row : std::span(grid_).first(header_rows_)) add_to_label(corner_, row[0], " ");
    take_titles();
    for (std::size_t column = 0; column < width_; ++column) headings_.push_back(heading_of(column));
    scale_ = scale_in(corner_) != 0 ? scale_in(corner_) : scale;
    for (std::size_t column = 0; column < width_; ++column) {
      describes_.push_back(column == 0 || is_descriptive(column));
      symbols_.push_back(symbol_of(column));
    }
    for (const GridRow& row : body()) {
      ++rows_labelled_[row[0]];
      for (const std::string& cell : after_label(row)) {
        const std::optional<CellFigure> figure = figure_in(cell);
        if (figure && !figure->number.with_point) mark_ = DecimalMark::comma;
      }
    }
  }

  Report read() {
    // A year in the corner is that of the figures, unless they have years of their own.
    if (std::ranges::all_of(headings_, &std::string::empty, year_in)) section_year_ = year_in(corner_);
    for (std::size_t row = header_rows_; row < grid_.size(); ++row) {
      if (!take_new_headings(grid_[row])) read_row(row);
    }
    date_movements();
    std::ranges::move(among_words_, std::back_inserter(cells_));
    std::string caption = corner_;
    for (std::size_t column = 1; column < width_; ++column) {
      if (describes_[column] && !is_blank_cell(headings_[column]))
        add_to_label(caption, headings_[column], ", ");
    }
    return {std::move(cells_), caption};
  }

 private:
  [[nodiscard]] std::span<const GridRow> body() const { return std::span(grid_).subspan(header_rows_); }

  // A header row has words or years over the figures, and no figure itself. A title may come first.
  [[nodiscard]] bool continues_header(const GridRow& row) const {
    const std::span<const std::string> cells = after_label(row);
    if (std::ranges::all_of(cells, is_blank_cell)) return header_rows_ == 0 && year_in(row[0]).empty();
    if (!std::ranges::all_of(cells, could_head)) return false;
    // Under a row of years, or beside a year, 2010 is an amount.
    const bool years_above =
        header_rows_ > 0 && std::ranges::any_of(after_label(grid_[header_rows_ - 1]), is_year_text);
    if ((years_above || is_year_text(row[0])) && std::ranges::any_of(cells, is_year_cell)) return false;
    return header_rows_ == 0 || row[0].empty() || std::ranges::all_of(cells, is_wordy_or_dated);
  }

  // The one cell of a row that has no label; empty if the row has more.
  static std::string lone_cell(const GridRow& row) {
    const bool is_lone = row[0].empty() && std::ranges::count(row, "") + 1 == std::ssize(row);
    return is_lone ? std::ranges::max(row) : "";
  }

  // A note on scale, or the only date of the header, is printed in the middle but holds for every column.
  void take_titles() {
    const auto is_dated = [](const GridRow& row) {
      return !std::ranges::all_of(row, &std::string::empty, year_in);
    };
    const std::span<GridRow> header = std::span(grid_).first(header_rows_);
    for (GridRow& row : header) {
      const std::string title = header_rows_ > 1 ? lone_cell(row) : "";
      if (!year_in(title).empty() && std::ranges::count_if(header, is_dated) == 1) {
        std::fill(row.begin() + 1, row.end(), dated_title_ = title);
      } else if (scale_in(title) != 0 && year_in(title).empty()) {
        add_to_label(corner_, title, " ");
        std::ranges::fill(row, "");
      }
    }
  }

  // In every header row but the last, a heading spans the empty cells to its right.
  [[nodiscard]] std::string heading_of(std::size_t column) const {
    std::string heading;
    for (std::size_t row = 0; row < header_rows_ && column > 0; ++row) {
      std::size_t from = column;
      while (row + 1 < header_rows_ && from > 1 && grid_[row][from].empty()) --from;
      if (grid_[row][from] != heading) add_to_label(heading, grid_[row][from], " ");
    }
    return heading;
  }

  // A column of places, dates or years holds no figures: it says which row this is.
  [[nodiscard]] bool is_descriptive(std::size_t column) const {
    std::size_t years = 0;
    std::size_t words = 0;
    for (const GridRow& row : body()) {
      if (!could_head(row[column])) return false;
      if (is_year_cell(row[column])) {
        ++years;
      } else if (!is_blank_cell(row[column])) {
        ++words;
      }
    }
    if (years == 0) return words > 0 || headings_[column].empty();
    return years > 2 && width_ > 2 && year_in(headings_[column]).empty();
  }

  // Printers put $ or % on a column's first figure only. It holds for the rest unless another is used too.
  [[nodiscard]] std::string symbol_of(std::size_t column) const {
    std::optional<std::string_view> first;
    for (const GridRow& row : body()) {
      const std::optional<CellFigure> figure = figure_in(row[column]);
      if (!figure) continue;
      if (!first) first = figure->number.unit;
      if (!figure->number.unit.empty() && figure->number.unit != first) return "";
    }
    return first == "%" && scale_in(headings_[column]) != 0 ? "" : std::string(first.value_or(""));
  }

  // A long table may start over with other years: a new title, or an unlabelled row of dated headings.
  bool take_new_headings(const GridRow& row) {
    if (const std::string title = lone_cell(row);
        !dated_title_.empty() && !year_in(title).empty() && could_head(title)) {
      for (std::string& heading : headings_) heading = replace_all(heading, dated_title_, title);
      dated_title_ = title;
      return true;
    }
    const auto is_dated = [](const std::string& cell) { return could_head(cell) && !year_in(cell).empty(); };
    if (!row[0].empty() || width_ < 3 || !std::ranges::all_of(after_label(row), is_dated)) return false;
    headings_ = row;
    return true;
  }

  // A label that several rows have, such as "Other", is told apart by the section that it is in.
  [[nodiscard]] std::string label_of(const GridRow& row) const {
    std::string label = row[0].empty() || rows_labelled_.at(row[0]) > 1 ? section_ : "";
    for (std::size_t column = 0; column < width_; ++column) {
      if (describes_[column] && !is_blank_cell(row[column])) add_to_label(label, row[column], ", ");
    }
    return label;
  }

  void read_row(std::size_t at) {
    const GridRow& row = grid_[at];
    // A title that spans the table may be repeated in every cell.
    const auto is_figure = [&](const std::string& cell) {
      return figure_in(cell) && (cell != row[0] || !is_year_cell(cell));
    };
    const bool opens_section = std::ranges::none_of(after_label(row), is_figure);
    const std::string label = opens_section ? row[0] : label_of(row);
    if (opens_section && label.empty()) return;
    const bool has_dashes = std::ranges::any_of(after_label(row), [](const std::string& cell) {
      return !cell.empty() && cell != "-" && is_blank_cell(cell);
    });
    if (opens_section && !has_dashes) {
      section_ = label;
      if (!year_in(label).empty()) section_year_ = year_in(label);
    }
    for (std::size_t column = 1; column < width_; ++column) {
      if (describes_[column] && !opens_section) add_figures_among_words(row[column], "", true);
      if (describes_[column]) continue;
      Fact& fact = cells_.emplace_back(cell_at(at, column, label));
      if (const std::optional<CellFigure> figure = figure_in(row[column]); figure && is_figure(row[column])) {
        set_figure(fact, *figure, symbols_[column]);
      } else if (row[column] != row[0]) {
        add_figures_among_words(row[column], fact.name(), false);
      }
    }
    add_figures_among_words(row[0], "", true);
  }

  [[nodiscard]] Fact cell_at(std::size_t row, std::size_t column, const std::string& label) const {
    Fact fact;
    fact.row_label = label;
    fact.column_label = headings_[column];
    fact.row = static_cast<int>(row) + 1;
    fact.column = static_cast<int>(column) + 1;
    fact.period = year_in(fact.column_label);
    if (fact.period.empty()) fact.period = year_in(label);
    if (fact.period.empty()) fact.period = section_year_;
    return fact;
  }

  void set_figure(Fact& fact, const CellFigure& figure, const std::string& column_symbol) const {
    figure.number.append_to(fact.value, mark_);
    const std::string labels = fact.row_label + " " + fact.column_label;
    std::string symbol(figure.number.unit);
    if (symbol.empty()) symbol = mentions(labels, report_words().percent_label) ? "%" : column_symbol;
    if (symbol != "%") {
      fact.scale = figure.scale != 0 ? figure.scale : scale_in(labels);
      if (fact.scale == 0 && !mentions(labels, report_words().unscaled)) fact.scale = scale_;
    }
    fact.unit = unit_name(symbol, fact.scale);
  }

  // "€750 (about $1,029)" and "5.25% notes" are read as text. In a label, a bare number is part of a name.
  void add_figures_among_words(const std::string& text, const std::string& place, bool is_label) {
    if (!has_digit(text)) return;
    for (Fact& fact : facts_in_text(text)) {
      if (fact.value.empty() || (is_label && fact.unit.empty())) continue;
      fact.sentence = place.empty() ? text : place + ": " + text;
      among_words_.push_back(std::move(fact));
    }
  }

  // The undated rows between one year's balance and the next year's are the later year's movements.
  void date_movements() {
    std::map<int, std::vector<Fact*>> columns;
    for (Fact& fact : cells_) columns[fact.column].push_back(&fact);
    for (const auto& [column, facts] : columns) {
      std::optional<std::size_t> opening;
      for (std::size_t at = 0; at < facts.size(); ++at) {
        if (facts[at]->period.empty()) continue;
        const int years = opening ? std::stoi(facts[at]->period) - std::stoi(facts[*opening]->period) : -1;
        if (opening && (years == 0 || years == 1)) {
          for (std::size_t between = *opening + 1; between < at; ++between)
            facts[between]->period = facts[at]->period;
        }
        opening = at;
      }
    }
  }

  ReportGrid grid_;
  std::size_t width_;
  std::size_t header_rows_ = 0;
  std::string corner_;
  std::string dated_title_;  // a part of every heading
  int scale_ = 0;
  DecimalMark mark_ = DecimalMark::point;
  std::map<std::string, int> rows_labelled_;

  // For each column.
  std::vector<std::string> headings_;
  std::vector<bool> describes_;
  std::vector<std::string> symbols_;

  std::string section_;  // the last row without figures
  std::string section_year_;
  std::vector<Fact> cells_;
  std::vector<Fact> among_words_;
};

}  // namespace

Report read_report_table(ReportGrid grid, int scale) {
  return grid.empty() ? Report() : ReportTable(std::move(grid), scale).read();
}

}  // namespace fundqa::ingest
