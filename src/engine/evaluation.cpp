#include "engine/evaluation.h"

#include "base/decimal.h"
#include "base/text.h"

namespace fundqa {
namespace {

// A cell in a form that compares equal where a person would call it the same.
Cell comparable(const Cell& cell, Column::Kind kind) {
  if (!cell) return cell;
  if (kind == Column::Kind::number && has_digit(*cell)) return rounded(*cell, 2);
  // date_trunc gives a midnight where an answer has a date.
  constexpr std::size_t date_length = 10;
  if (cell->find("T00:00:00") == date_length && parse_date(*cell)) return cell->substr(0, date_length);
  return cell;
}

std::vector<std::vector<Cell>> projected(const Rows& rows, const std::vector<std::size_t>& columns,
                                         bool ordered) {
  std::vector<std::vector<Cell>> result;
  for (const std::vector<Cell>& row : rows.cells) {
    std::vector<Cell>& cells = result.emplace_back();
    for (const std::size_t column : columns)
      cells.push_back(comparable(row[column], rows.columns[column].kind));
  }
  if (!ordered) std::ranges::sort(result);
  return result;
}

// Finds a column of `got` for each of `expected` in turn, such that the rows agree on all so far.
bool holds_columns(const Rows& got, const Rows& expected, bool ordered) {
  std::vector<std::size_t> chosen;
  std::vector<std::size_t> wanted;
  while (wanted.size() < expected.columns.size()) {
    wanted.push_back(wanted.size());
    const auto target = projected(expected, wanted, ordered);
    chosen.push_back(0);
    while (chosen.back() < got.columns.size() && projected(got, chosen, ordered) != target) ++chosen.back();
    if (chosen.back() == got.columns.size()) return false;
  }
  return true;
}

}  // namespace

std::string_view judge(const Answer& answer, const std::optional<Rows>& expected, bool ordered) {
  if (answer.status == Status::unavailable) return "declined";
  if (answer.status != Status::answered) return expected ? "declined" : "right";
  const bool same = expected && answer.rows.cells.size() == expected->cells.size() &&
                    holds_columns(answer.rows, *expected, ordered);
  return same ? "right" : "wrong";
}

}  // namespace fundqa
