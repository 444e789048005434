#include "engine/display.h"

#include <charconv>
#include <cmath>
#include <utility>

#include "base/decimal.h"
#include "base/text.h"
#include "check/phrasebook.h"

namespace fundqa {
namespace {

using Lines = std::vector<std::string>;
using Heights = std::vector<std::optional<double>>;  // only ever drawn, so they need not be exact

// psql pads every line to the longest, so one long line would fold them all.
constexpr std::size_t page_width = 76;

// Breaks a text between words. Its later lines are indented as far as the mark before the first.
void add_paragraph(Lines& lines, const std::string& text, const std::string& mark = "") {
  std::string lead = mark;
  for (const std::string& given_line : split(text, '\n')) {
    std::size_t room = 0;
    for (const std::string& word : split(given_line, ' ')) {
      const std::size_t width = code_points(word).size();
      if (width < room) {
        lines.back() += " " + word;
        room -= width + 1;
      } else {
        lines.push_back(std::exchange(lead, std::string(mark.size(), ' ')) + word);
        room = page_width - std::min(page_width, mark.size() + width);
      }
    }
  }
}

// The first column of several is a key, as is anything whole and named like one: a year takes no separator.
bool is_figure(const Rows& rows, std::size_t index) {
  const Column& column = rows.columns[index];
  const bool is_whole = column.type == "smallint" || column.type == "integer" || column.type == "bigint";
  const bool like_key =
      (index == 0 && rows.columns.size() > 1) || column.name == "year" || column.name.ends_with("id");
  return column.kind == Column::Kind::number && !(is_whole && like_key);
}

Lines aligned_column(const Rows& rows, std::size_t index) {
  const bool figures = is_figure(rows, index);
  const bool fractions = std::ranges::any_of(
      rows.cells, [&](const auto& row) { return row[index] && row[index]->find('.') != std::string::npos; });
  Lines texts = {rows.columns[index].name};
  for (const std::vector<Cell>& row : rows.cells) {
    const Cell& cell = row[index];
    if (figures && cell && has_digit(*cell)) {  // NaN has none
      texts.push_back(Phrasebook::of("en").exact_number(rounded(*cell, fractions ? 2 : 0)));
    } else {
      texts.push_back(replace_all(cell.value_or(""), "\n", " "));
    }
  }
  std::size_t width = 0;
  for (const std::string& text : texts) width = std::max(width, code_points(text).size());
  for (std::string& text : texts) {
    text.insert(figures ? 0 : text.size(), width - code_points(text).size(), ' ');
  }
  return texts;
}

// Those of the first figure; none if there is no figure.
Heights heights_of(const Rows& rows) {
  std::size_t index = 0;
  while (index < rows.columns.size() && !is_figure(rows, index)) ++index;
  if (index == rows.columns.size()) return {};
  Heights heights;
  for (const std::vector<Cell>& row : rows.cells) {
    const std::string text = row[index].value_or("");
    double height = NAN;
    std::from_chars(text.data(), text.data() + text.size(), height);
    heights.push_back(std::isfinite(height) ? std::optional(height) : std::nullopt);
  }
  return heights;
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
  return low == high ? std::pair(0.0, std::max(1.0, std::abs(high.value_or(0)))) : std::pair(*low, *high);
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

Lines sparkline_of(const Heights& heights, Glyphs glyphs) {
  constexpr std::array blocks = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::array ascii = {"_", ".", ":", "-", "=", "+", "*", "#"};
  const auto& levels = glyphs == Glyphs::blocks ? blocks : ascii;
  const auto extent = extent_of(heights, std::nullopt);
  Lines lines((heights.size() + page_width - 1) / page_width);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    lines[i / page_width] += heights[i] ? levels[step_of(*heights[i], extent, levels.size() - 1)] : " ";
  }
  return lines;
}

void add_table(Lines& lines, const Answer& answer, Glyphs glyphs) {
  const Rows& rows = answer.rows;
  Lines table(rows.cells.size() + 1);
  for (std::size_t index = 0; index < rows.columns.size(); ++index) {
    const Lines column = aligned_column(rows, index);
    for (std::size_t i = 0; i < table.size(); ++i) table[i] += column[i] + "  ";
  }
  const bool drawn = rows.cells.size() > 1 && answer.intent != "list" && answer.intent != "search";
  const Heights heights = drawn ? heights_of(rows) : Heights{};
  // One line cannot show several series, which a second key gives.
  const bool one_series =
      answer.intent == "trend" && !heights.empty() && rows.columns.size() > 1 && is_figure(rows, 1);
  if (one_series) {
    std::ranges::move(sparkline_of(heights, glyphs), std::back_inserter(table));
  } else {
    const Lines bars = bars_of(heights, glyphs);
    for (std::size_t i = 0; i < bars.size(); ++i) table[i + 1] += bars[i];
  }
  lines.emplace_back();
  for (std::string& line : table) lines.push_back(line.erase(line.find_last_not_of(' ') + 1));
}

}  // namespace

std::vector<std::string> display(const Answer& answer, Glyphs glyphs) {
  Lines lines;
  add_paragraph(lines, answer.answer);
  if (answer.rows.cells.size() * answer.rows.columns.size() > 1 && !answer.value)
    add_table(lines, answer, glyphs);
  if (answer.reason != answer.answer) add_paragraph(lines, answer.reason);
  for (const char* key : {"assumptions", "warnings"}) {
    if (!answer.provenance.contains(key)) continue;
    for (const Json& note : answer.provenance[key]) add_paragraph(lines, note, "* ");
  }
  for (const std::string& suggestion : answer.suggestions) add_paragraph(lines, suggestion, "- ");
  return lines;
}

}  // namespace fundqa
