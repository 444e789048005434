#include "engine/display.h"

#include <array>
#include <cmath>
#include <utility>

#include "answer/grid.h"
#include "answer/wrap.h"
#include "base/decimal.h"
#include "base/text.h"
#include "dialogue/guide_words.h"

namespace fundqa {
namespace {

using Lines = std::vector<std::string>;
using Heights = std::vector<std::optional<double>>;

// psql pads every line to the longest, so one long line would fold them all.
constexpr std::size_t page_width = 76;
constexpr std::size_t page_rows = 24;

// Its later lines are indented as far as the mark before the first.
void add_paragraph(Lines& lines, const std::string& text, const std::string& mark = "") {
  std::string lead = mark;
  for (const std::string& line : wrapped(text, page_width - mark.size()))
    lines.push_back(std::exchange(lead, std::string(mark.size(), ' ')) + line);
}

// The rows that fit on the page. A long trend shows both of its ends.
std::vector<std::size_t> rows_on_page(const Grid& grid) {
  const std::size_t count = std::min(grid.size(), page_rows);
  const std::size_t from_start = grid.is_trend() ? count / 2 : count;
  std::vector<std::size_t> rows;
  rows.reserve(count);
  for (std::size_t at = 0; at < count; ++at) rows.push_back(at < from_start ? at : grid.size() - count + at);
  return rows;
}

Lines figure_texts(const Grid& grid, const std::vector<std::size_t>& rows, std::size_t column) {
  ValueType traits;
  traits.unit = grid.headings()[column].unit;
  std::size_t decimals = 0;
  for (const std::size_t row : rows) {
    const std::string digits = grid.cell(row, column).value_or("");
    if (digits.find('.') != std::string::npos) decimals = std::max(decimals, decimals_for(digits, traits));
  }
  Lines texts;
  for (const std::size_t row : rows) {
    const std::string digits = grid.cell(row, column).value_or("");
    texts.push_back(is_decimal_text(digits) ? Phrasebook::of("en").exact_number(rounded(digits, decimals))
                                            : digits);
  }
  return texts;
}

Lines aligned_column(const Grid& grid, const std::vector<std::size_t>& rows, std::size_t column) {
  const bool figures = contains(grid.figures(), column);
  Lines texts = figures ? figure_texts(grid, rows, column) : Lines{};
  for (const std::size_t row : rows) {
    if (!figures)
      texts.push_back(grid.cell(row, column) ? replace_all(grid.key(row, column), "\n", " ") : "");
  }
  texts.insert(texts.begin(), grid.headings()[column].label_and_unit());
  std::size_t width = 0;
  for (const std::string& text : texts) width = std::max(width, code_points(text).size());
  for (std::string& text : texts) {
    text.insert(figures ? 0 : text.size(), width - code_points(text).size(), ' ');
  }
  return texts;
}

// Those of the first figure.
Heights heights_of(const Grid& grid, const std::vector<std::size_t>& rows) {
  Heights heights;
  for (const std::size_t row : rows) heights.push_back(grid.height(row, grid.figures().at(0)));
  return heights;
}

// Rows at even steps from the first to the last, as many as one line can show.
std::vector<std::size_t> rows_across_page(const Grid& grid) {
  const std::size_t count = std::min(grid.size(), page_width);
  std::vector<std::size_t> rows;
  rows.reserve(count);
  for (std::size_t at = 0; at < count; ++at) rows.push_back(at * (grid.size() - 1) / (count - 1));
  return rows;
}

// The lowest and the highest. The span between them is never zero.
std::pair<double, double> extent_of(const Heights& heights, std::optional<double> included) {
  std::optional<double> low = included;
  std::optional<double> high = included;
  for (const std::optional<double>& height : heights) {
    if (!height) continue;
    low = std::min(low.value_or(*height), *height);
    high = std::max(high.value_or(*height), *height);
  }
  if (low == high) return {0, std::max(1.0, std::abs(high.value_or(0)))};
  return {low.value_or(0), high.value_or(0)};
}

// Where a height lies in an extent, from 0 to `steps`.
int step_of(double height, std::pair<double, double> extent, int steps) {
  const double share = (height / 2 - extent.first / 2) / (extent.second / 2 - extent.first / 2);
  return std::clamp(static_cast<int>(std::lround(share * steps)), 0, steps);
}

// Losses grow to the left of zero, and gains to the right.
Lines bars_of(const Heights& heights, Glyphs glyphs) {
  constexpr int width = 24;
  const auto extent = extent_of(heights, 0.0);
  const int zero = step_of(0, extent, width);
  Lines bars;
  for (const std::optional<double>& height : heights) {
    const int end = step_of(height.value_or(0), extent, width);
    std::string& bar = bars.emplace_back(std::min(zero, end), ' ');
    for (int i = 0; i < std::abs(end - zero); ++i) bar += glyphs == Glyphs::blocks ? "█" : "#";
  }
  return bars;
}

std::string sparkline_of(const Heights& heights, Glyphs glyphs) {
  constexpr std::array blocks = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::array ascii = {"_", ".", ":", "-", "=", "+", "*", "#"};
  const auto& levels = glyphs == Glyphs::blocks ? blocks : ascii;
  const auto extent = extent_of(heights, std::nullopt);
  std::string line;
  for (const std::optional<double>& height : heights)
    line += height ? levels[step_of(*height, extent, static_cast<int>(levels.size()) - 1)] : " ";
  return line;
}

void add_table(Lines& lines, const Answer& answer, Glyphs glyphs) {
  const Grid grid(answer);
  const std::vector<std::size_t> rows = rows_on_page(grid);
  Lines table(rows.size() + 1);
  for (std::size_t column = 0; column < grid.headings().size(); ++column) {
    const Lines texts = aligned_column(grid, rows, column);
    for (std::size_t i = 0; i < table.size(); ++i) table[i] += texts[i] + "  ";
  }
  // One line cannot show several series.
  const bool has_sparkline =
      grid.is_trend() && grid.size() > 3 && !grid.figures().empty() && grid.tell_rows_apart(grid.axis());
  if (!has_sparkline && !grid.figures().empty() && answer.intent != "list" && answer.intent != "search") {
    const Lines bars = bars_of(heights_of(grid, rows), glyphs);
    for (std::size_t i = 0; i < bars.size(); ++i) table[i + 1] += bars[i];
  }
  if (rows.size() < grid.size()) {
    const Phrasebook& book = guide_book("en");
    table.insert(grid.is_trend() ? table.begin() + 1 + page_rows / 2 : table.end(),
                 book.say("guide.more_rows", {book.count(grid.size() - rows.size())}));
  }
  if (has_sparkline) table.push_back(sparkline_of(heights_of(grid, rows_across_page(grid)), glyphs));
  for (std::string& line : table) lines.push_back(line.erase(line.find_last_not_of(' ') + 1));
}

// SQL is left as it is, so that it can be pasted.
void add_sentence(Lines& lines, const Answer& answer) {
  const bool ends_in_sql = !answer.sql.empty() && answer.answer.ends_with(answer.sql);
  add_paragraph(lines, answer.answer.substr(0, answer.answer.size() - (ends_in_sql ? answer.sql.size() : 0)));
  for (std::size_t from = 0; ends_in_sql && from < answer.sql.size();) {
    lines.push_back(answer.sql.substr(from, answer.sql.find('\n', from) - from));
    from += lines.back().size() + 1;
  }
}

}  // namespace

std::vector<std::string> display(const Answer& answer, Glyphs glyphs) {
  Lines lines;
  // The sentence for several rows would only repeat their table.
  const bool has_table = answer.rows.cells.size() > 1;
  const std::string said = has_table ? text_member(answer.provenance, "title") : answer.answer;
  if (has_table) {
    add_paragraph(lines, said);
    if (!said.empty()) lines.emplace_back();
    add_table(lines, answer, glyphs);
  } else {
    add_sentence(lines, answer);
  }
  if (answer.reason != answer.answer) add_paragraph(lines, answer.reason);
  const auto add_unless_said = [&](const std::string& note, const std::string& mark) {
    if (!said.ends_with(note) && said.find(note + " ") == std::string::npos &&
        said.find(note + "\n") == std::string::npos)
      add_paragraph(lines, note, mark);
  };
  for (const char* key : {"assumptions", "warnings"}) {
    if (!answer.provenance.contains(key)) continue;
    for (const Json& note : answer.provenance[key]) add_unless_said(note, "* ");
  }
  if (answer.status == Status::clarify) {
    for (const std::string& reply : answer.suggestions) add_paragraph(lines, reply, "- ");
    return lines;
  }
  for (const std::string& question : answer.suggestions)
    add_unless_said(question, guide_book("en").say("guide.try", {""}) + " ");
  return lines;
}

}  // namespace fundqa
