#include "ingest/levels.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "ingest/totals.h"
#include "ingest/values.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t most_kinds = 8;
constexpr std::size_t most_kind_columns = 12;

using Amounts = std::vector<double>;  // one for each column; 0 where there is none

// The totals of the rows that have each value of one column.
class KindTotals {
 public:
  struct Kind {
    std::string name;
    std::uint64_t rows = 0;
    Amounts sums;
  };

  // How many columns two kinds both fill, and in how many their totals agree.
  struct Agreement {
    int columns = 0;
    int equal = 0;
    int digits = 0;
  };

  explicit KindTotals(std::size_t column) : column(column) {}

  void add(const Record& record, const Amounts& amounts) {
    if (column >= record.cells.size() || record.cells[column].empty() || kinds.size() > most_kinds) return;
    auto kind = std::ranges::find(kinds, record.cells[column], &Kind::name);
    if (kind == kinds.end())
      kind = kinds.insert(kind, {std::string(record.cells[column]), 0, Amounts(amounts.size())});
    ++kind->rows;
    first_.resize(amounts.size());
    varies_.resize(amounts.size());
    for (std::size_t at = 0; at < amounts.size(); ++at) {
      kind->sums[at] += amounts[at];
      if (first_[at] == 0) first_[at] = amounts[at];
      varies_[at] = varies_[at] || (amounts[at] != 0 && amounts[at] != first_[at]);
    }
  }

  // Where words have proposed it, a lot may carry the other sign, and one sale is enough.
  [[nodiscard]] Agreement compare(const Kind& one, const Kind& other, bool proposed) const {
    Agreement found;
    for (std::size_t at = 0; at < one.sums.size(); ++at) {
      if (one.sums[at] == 0 || other.sums[at] == 0 || (!proposed && !varies_[at])) continue;
      ++found.columns;
      const double sum = proposed ? std::copysign(other.sums[at], one.sums[at]) : other.sums[at];
      if (!is_rounded_sum(one.sums[at], sum, 0.01, one.rows + other.rows)) continue;
      ++found.equal;
      found.digits += significant_digits(sum);
    }
    return found;
  }

  std::size_t column;
  std::vector<Kind> kinds;

 private:
  Amounts first_;
  std::vector<bool> varies_;
};

Amounts amounts_of(const Record& record, std::size_t columns, const Options& options) {
  Amounts amounts(columns);
  for (std::size_t at = 0; at < std::min(columns, record.cells.size()); ++at) {
    const std::optional<Number> number = read_number(record.cells[at]);
    if (number && !is_year(record.cells[at]))
      amounts[at] = number->approximate(options.decimal_mark.value_or(DecimalMark::point));
  }
  return amounts;
}

std::size_t level_rank(std::string_view name) {
  const WordList& levels = vocabulary().level;
  return static_cast<std::size_t>(std::ranges::find(levels, fold(name)) - levels.begin());
}

bool is_level(std::string_view name) { return level_rank(name) < vocabulary().level.size(); }

// Most of its rows are marked with a word for a level.
bool marks_levels(const KindTotals& totals) {
  std::int64_t balance = 0;
  for (const KindTotals::Kind& kind : totals.kinds) {
    balance += static_cast<std::int64_t>(kind.rows) * (is_level(kind.name) ? 1 : -4);
  }
  return balance > 0;
}

Levels repeated_levels(KindTotals totals) {
  std::erase_if(totals.kinds, [](const KindTotals::Kind& kind) { return !is_level(kind.name); });
  std::ranges::sort(totals.kinds, {}, [](const KindTotals::Kind& kind) { return level_rank(kind.name); });
  Levels levels;
  levels.column = totals.column;
  for (const KindTotals::Kind& kind : totals.kinds) {
    const KindTotals::Kind& kept = totals.kinds.front();
    if (&kind == &kept) continue;
    const bool repeats = totals.compare(kept, kind, true).equal > 0;
    if (repeats) levels.left_out.push_back(kind.name);
    levels.warnings.push_back(
        "the rows marked " + excerpt(kind.name) +
        (repeats ? " were left out, since they repeat" : " were loaded, though they may repeat") +
        " the figures of those marked " + excerpt(kept.name));
  }
  return levels;
}

// Empty unless two kinds have the same totals, and chance is no likely reason.
std::string doubt_about(const KindTotals& totals) {
  if (totals.kinds.size() > most_kinds) return "";
  for (auto one = totals.kinds.begin(); one != totals.kinds.end(); ++one) {
    for (auto other = one + 1; other != totals.kinds.end(); ++other) {
      if (one->rows < 2 || other->rows < 2) continue;
      const KindTotals::Agreement found = totals.compare(*one, *other, false);
      if (found.equal * 3 < found.columns * 2 || found.digits < 4) continue;
      return "the rows marked " + excerpt(one->name) + " and those marked " + excerpt(other->name) +
             " have the same totals; if they repeat each other, a sum of all rows counts them twice";
    }
  }
  return "";
}

// The first columns that start with a short word.
std::vector<KindTotals> kind_columns(const Top& top, std::size_t columns, const Options& options) {
  const auto first =
      std::ranges::find_if(top.below, [](const KeptRecord& record) { return record.filled() > 2; });
  std::vector<KindTotals> found;
  for (std::size_t at = 0; first != top.below.end() && at < std::min(columns, first->cells.size()); ++at) {
    Value value;
    value.read(first->cells[at], options);
    if (value.kind == Value::Kind::text && found.size() < most_kind_columns) found.emplace_back(at);
  }
  return found;
}

KindTotals whole_file_totals(Source& source, const Layout& layout, std::size_t column,
                             const Options& options) {
  KindTotals totals(column);
  RecordReader reader(source, layout.dialect);
  while (const Record* record = reader.next()) {
    if (record->line <= layout.header_line || !layout.has(record->line) ||
        options.skip_lines.has(record->line))
      continue;
    if (column < record->cells.size() && is_one_of(record->cells[column], vocabulary().level)) {
      totals.add(*record, amounts_of(*record, layout.header.cells.size(), options));
    }
  }
  return totals;
}

}  // namespace

Levels find_levels(Source& source, const Layout& layout, const Top& top, const Options& options) {
  constexpr std::size_t longest_group = 20;
  std::vector<KindTotals> columns = kind_columns(top, layout.header.cells.size(), options);
  std::string doubt;
  for (std::size_t at = 0; at < top.below.size(); ++at) {
    const Record record = top.below[at].view();
    const Amounts amounts = amounts_of(record, layout.header.cells.size(), options);
    // The last of these lines may end in the middle of a group.
    const bool may_end = at + 1 == top.below.size() || (at + longest_group > top.below.size() && at > 200);
    for (KindTotals& totals : columns) {
      totals.add(record, amounts);
      if (may_end && doubt.empty()) doubt = doubt_about(totals);
    }
  }
  const auto marked = std::ranges::find_if(columns, marks_levels);
  if (marked != columns.end())
    return repeated_levels(whole_file_totals(source, layout, marked->column, options));
  Levels levels;
  if (!doubt.empty()) levels.warnings.push_back(doubt);
  return levels;
}

}  // namespace fundqa::ingest
