#include "ingest/sections.h"

#include <algorithm>
#include <utility>

#include "ingest/names.h"
#include "ingest/numbers.h"
#include "ingest/totals.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t most_depth = 3;

std::string_view section_name(std::string_view title) {
  return strip(title.substr(0, title.size() - (title.ends_with(':') ? 1 : 0)));
}

// "Total Equities", "Equities subtotal".
bool closes_section(const Record& total, std::string_view title) {
  const std::string name = fold(section_name(title));
  return !name.empty() && std::ranges::any_of(total.cells, [&](std::string_view cell) {
    if (!is_total_label(cell)) return false;
    const std::string label = fold(section_name(cell));
    return label.starts_with(name + " ") || label.ends_with(" " + name);
  });
}

bool is_lone_title(const KeptRecord& record) {
  return record.filled() == 1 && could_be_section_title(record.cells[record.first_filled()]);
}

}  // namespace

bool could_be_section_title(std::string_view cell) {
  constexpr std::size_t longest = 150;
  const bool sentence = cell.ends_with('.') && std::ranges::count(cell, ' ') >= 6;
  return !cell.empty() && cell.size() <= longest && !sentence &&
         !contains(std::string_view("*#("), cell.front()) && !cell.starts_with("©") && !read_number(cell) &&
         !header_has(cell, vocabulary().page);
}

bool shows_sections(const Top& top) {
  if (top.below.empty() || !is_lone_title(top.below.front())) return false;
  const std::size_t column = top.below.front().first_filled();
  std::string_view title = top.below.front().cells[column];
  bool column_has_names = false;
  bool has_rows = false;
  for (auto record = top.below.begin() + 1; record != top.below.end(); ++record) {
    if (is_lone_title(*record)) {
      const bool heads_rows = record + 1 != top.below.end() && record[1].filled() > 1;
      if (record->after_blank && heads_rows && !record[1].after_blank) return true;
      title = record->cells[record->first_filled()];
    } else if (closes_section(record->view(), title)) {
      return true;
    } else if (record->filled() > 1) {
      has_rows = true;
      column_has_names = column_has_names || (record->first_filled() <= column &&
                                              !is_total_label(record->cells[record->first_filled()]));
    }
  }
  return has_rows && !column_has_names;
}

std::string section_above_header(const Top& top) {
  if (top.above.empty() || !is_lone_title(top.above.back())) return "";
  const auto again = std::ranges::find(top.below, top.header.cells, &KeptRecord::cells);
  if (again == top.below.begin() || again == top.below.end() || !is_lone_title(again[-1])) return "";
  const KeptRecord& title = top.above.back();
  return title.cells == again[-1].cells ? "" : title.cells[title.first_filled()];
}

void Sections::add_title(std::uint64_t line, std::string_view text) {
  if (run_.size() == most_depth) run_.erase(run_.begin());
  run_.push_back({line, std::string(section_name(text))});
}

void Sections::add_row() {
  if (!std::exchange(has_rows_, true)) columns_.resize(run_.size());
  for (auto column = columns_.rbegin(); column != columns_.rend() && !run_.empty(); ++column) {
    column->push_back(std::move(run_.back()));
    run_.pop_back();
  }
  run_.clear();
}

void Sections::add_total(const Record& total) {
  if (!run_.empty() && closes_section(total, run_.back().text)) return run_.pop_back();  // it had no rows
  const auto closed = std::ranges::find_if(columns_.rbegin(), columns_.rend(), [&](const Labels& column) {
    return closes_section(total, column.back().text);
  });
  if (closed == columns_.rend()) return;
  confirmed_ = true;
  for (auto column = columns_.rbegin(); column <= closed; ++column) column->push_back({total.line, ""});
}

}  // namespace fundqa::ingest
