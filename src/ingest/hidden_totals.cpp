#include "ingest/hidden_totals.h"

#include <algorithm>
#include <cmath>

#include "ingest/totals.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t watched_rows = 400;
constexpr std::size_t watched_columns = 30;
constexpr std::size_t most_parts = 60;

// Whether most amounts of a row that `columns` include are the sum of all the others.
template <typename AmountAt>
bool sums_all_others(const std::vector<Evidence>& columns, AmountAt amount_at) {
  std::size_t amounts = 0;
  std::size_t sums = 0;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const double amount = amount_at(at);
    const std::uint64_t others = columns[at].numbers.count - 1;
    amounts += amount != 0 ? 1 : 0;
    sums +=
        amount != 0 && others > 2 && is_rounded_sum(amount, columns[at].sum - amount, 0.01, others) ? 1 : 0;
  }
  return sums > 0 && sums * 2 >= amounts;
}

}  // namespace

void HiddenTotals::add(const Record& record, const Row& row) {
  last_line_ = record.line;
  last_dated_ = row.dated;
  if (rows_.size() == watched_rows) return;
  Amounts& amounts = rows_.emplace_back(Amounts{record.line, {}, row.dated, row.texts});
  for (std::size_t at = 0; at < std::min(row.values.size(), watched_columns); ++at) {
    const Value& value = row.values[at];
    amounts.cells.push_back(
        value.number && !is_year(value.text) ? value.number->approximate(DecimalMark::point) : 0);
  }
}

bool HiddenTotals::sums_neighbours(std::size_t row, bool below) const {
  const Amounts& own = rows_[row];
  const std::size_t reach = std::min(most_parts, below ? rows_.size() - row - 1 : row);
  if (reach < 2) return false;
  const Amounts& next = rows_[below ? row + 1 : row - 1];
  const bool says_less = own.texts < next.texts || (next.dated && !own.dated);
  if (own.dated && !says_less) return false;

  std::vector<std::size_t> filled;
  for (std::size_t at = 0; at < own.cells.size(); ++at) {
    if (own.cells[at] != 0) filled.push_back(at);
  }
  std::vector<double> sums = next.cells;
  for (std::size_t count = 2; count <= reach; ++count) {
    const Amounts& other = rows_[below ? row + count : row - count];
    std::size_t equal = 0;
    int digits = 0;
    for (const std::size_t at : filled) {
      sums[at] += other.cells[at];
      const bool has_parts = next.cells[at] != 0 && other.cells[at] != 0;
      if (!has_parts || std::abs(sums[at] - own.cells[at]) > 0.0101 ||
          !is_rounded_sum(own.cells[at], sums[at], 0, 0))
        continue;
      ++equal;
      digits += significant_digits(own.cells[at]);
    }
    // Among so many sums, short figures agree by chance.
    if (equal * 2 >= filled.size() && digits >= (says_less && equal == filled.size() ? 3 : 7)) return true;
  }
  return false;
}

Sighting HiddenTotals::find(const std::vector<Evidence>& columns) const {
  Sighting found;
  const auto first_amount = [&](std::size_t at) { return at < watched_columns ? rows_[0].cells[at] : 0; };
  const auto last_amount = [&](std::size_t at) {
    return columns[at].last_line == last_line_ ? columns[at].last : 0;
  };
  const bool last_sums = !last_dated_ && sums_all_others(columns, last_amount);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (last_sums && rows_[row].line == last_line_) break;
    const bool first_sums = row == 0 && !rows_[0].dated && sums_all_others(columns, first_amount);
    if (first_sums || sums_neighbours(row, true) || sums_neighbours(row, false))
      found.add(rows_[row].line, "");
  }
  if (last_sums) found.add(last_line_, "");
  return found;
}

}  // namespace fundqa::ingest
