#include "ingest/report.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "ingest/report_table.h"
#include "ingest/report_text.h"
#include "ingest/report_words.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t max_report_cells = 10'000;
constexpr std::size_t max_report_cell_bytes = 1'000;
constexpr std::size_t max_report_body_bytes = 200'000;

[[noreturn]] void throw_malformed_cells(const std::string& detail) {
  throw Error("22023", "cells must be an array of rows, each an array of strings", detail,
              R"(For example: [["", "2009", "2008"], ["Sales", "$1,250", "$1,100"]])");
}

std::string text_of_cell(const Json& cell, std::size_t row, std::size_t column) {
  const auto place = [&] { return "Row " + std::to_string(row) + ", column " + std::to_string(column); };
  // A JSON fraction would have passed through a double.
  if (!cell.is_string() && !cell.is_null() && !cell.is_number_integer())
    throw_malformed_cells(place() + " is not a string.");
  const std::string text = cell.is_string() ? cell.get<std::string>() : cell.is_null() ? "" : cell.dump();
  if (text.size() > max_report_cell_bytes) {
    throw Error("54000", "a cell of the report is longer than the limit of 1,000 bytes",
                place() + " starts " + excerpt(text) + ".", "Pass running text as the body.");
  }
  return std::string(strip(text));
}

ReportGrid grid_of(const Json& cells) {
  if (!cells.is_array()) throw_malformed_cells("");
  ReportGrid grid;
  std::size_t width = 1;
  for (const Json& row : cells) {
    if (!row.is_array())
      throw_malformed_cells("Row " + std::to_string(grid.size() + 1) + " is not an array.");
    width = std::max(width, row.size());
    if (width * cells.size() > max_report_cells) {
      throw Error("54000", "the report has more than the limit of 10,000 cells", "",
                  "Load it with fundqa.load_csv.");
    }
    std::vector<std::string>& texts = grid.emplace_back();
    for (const Json& cell : row) texts.push_back(text_of_cell(cell, grid.size(), texts.size() + 1));
  }
  if (grid.empty()) return grid;
  std::vector<std::string>& top = grid.front();
  const bool lacks_corner = top.size() > 1 && top.size() + 1 == width && !year_in(top.front()).empty() &&
                            !year_in(top.back()).empty();
  if (lacks_corner) top.emplace(top.begin());
  for (std::vector<std::string>& row : grid) row.resize(width);
  return grid;
}

}  // namespace

Report read_report(const Json& cells, std::string_view body) {
  if (body.size() > max_report_body_bytes)
    throw Error("54000", "the report's text is longer than the limit of 200 kB");
  const std::string caption = caption_in_text(body);
  const int scale = scale_in(caption) != 0 ? scale_in(caption) : scale_noted_in_text(body);
  Report report = read_report_table(grid_of(cells), scale);
  report.caption += (report.caption.empty() || caption.empty() ? "" : ". ") + caption;
  for (Fact& fact : facts_in_text(body)) report.facts.push_back(std::move(fact));

  if (std::ranges::all_of(report.facts, &std::string::empty, &Fact::value))
    throw Error("22023", "the report holds no figure", "",
                "A row starts with its label; its figures follow.");
  std::int64_t id = 0;
  for (Fact& fact : report.facts) fact.id = ++id;
  return report;
}

}  // namespace fundqa::ingest
