#include "ingest/totals.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t remembered_totals = 100;  // a fund's total reaches back past its sections' totals

enum class TotalLabel {
  none,
  name,     // "Total Return Swap"
  partial,  // "Account Total"
  whole,    // "Grand total", "Total: all accounts"
};

bool is_word_break(char c) { return c == ' ' || c == ':' || c == '-' || c == '(' || c == ')' || c == '*'; }

bool is_listed(std::string_view word, const WordList& words) {
  const bool ascii = std::ranges::all_of(word, [](unsigned char c) { return c < 0x80; });
  return ascii ? is_one_of(word, words) : contains(words, fold(word));
}

// The word must come first or last: "Vanguard Total Bond Market" is no total.
TotalLabel total_label(std::string_view text) {
  if (text.size() > 80) return TotalLabel::none;
  const std::string_view label = text;
  bool starts = false;
  bool ends = false;
  bool other = false;
  while (!text.empty()) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if(text, is_word_break) - text.begin());
    const std::string_view word = text.substr(0, length);
    text.remove_prefix(std::min(length + 1, text.size()));
    if (word.empty()) continue;
    ends = is_listed(word, vocabulary().total);
    starts = starts || (ends && !other);
    if (ends && !other && label.substr(0, label.size() - text.size()).ends_with(':'))
      return TotalLabel::whole;
    other = other || (!ends && !is_listed(word, vocabulary().total_qualifier));
  }
  if (!starts && !ends) return TotalLabel::none;
  if (!other) return TotalLabel::whole;
  const WordList words = words_of(label);
  const bool name = !ends && words.size() > 1 && contains(vocabulary().names_after_total, words[1]);
  return name ? TotalLabel::name : TotalLabel::partial;
}

struct FoundLabel {
  TotalLabel kind = TotalLabel::none;
  std::size_t column = 0;
};

FoundLabel find_label(const Row& row) {
  // Looking at every cell of every full row would slow a large file.
  std::size_t left = row.has_gap ? 4 : 2;
  for (std::size_t at = 0; at < row.values.size() && left > 0; ++at) {
    if (row.values[at].kind != Value::Kind::text) continue;
    const std::string_view text = row.values[at].text;
    const bool statistic = row.has_gap && row.texts == 1 && is_one_of(text, vocabulary().statistic);
    const TotalLabel kind = statistic ? TotalLabel::whole : total_label(text);
    if (kind != TotalLabel::none) return {kind, at};
    --left;
  }
  return {};
}

// Totals are often rounded to cents, or are the rounded sum of unrounded figures.
bool is_close(double total, double sum) {
  return total != 0 && std::abs(total - sum) <= std::min(0.0251, std::abs(sum) * 1e-3) + std::abs(sum) * 1e-9;
}

bool is_amount(const Value& value) {
  return value.number && value.number->approximate(DecimalMark::point) != 0;
}

}  // namespace

TotalFinder::Tally TotalFinder::tally(const Row& row, const std::vector<Evidence>& columns,
                                      std::uint64_t fewest_rows) const {
  Tally tally;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const std::optional<Number>& number = row.values[at].number;
    if (!number || !is_amount(row.values[at])) continue;
    const Evidence& column = columns[at];
    const double with_point = number->approximate(DecimalMark::point);
    const double with_comma = number->approximate(DecimalMark::comma);
    const auto sums_since = [&](const Sums& start) {
      return column.numbers.count - start.count >= fewest_rows &&
             (is_close(with_point, column.sum - start.with_point) ||
              is_close(with_comma, column.sum_with_comma - start.with_comma));
    };
    const bool is_sum = sums_since({}) || std::ranges::any_of(at_totals_, [&](const std::vector<Sums>& sums) {
                          return sums_since(sums[at]);
                        });
    ++tally.amounts;
    tally.sums += is_sum ? 1 : 0;
  }
  return tally;
}

TotalFinder::Verdict TotalFinder::judge_unlabelled(const Row& row,
                                                   const std::vector<Evidence>& columns) const {
  if (!row.has_gap || row.dated || row.figures == 0) return Verdict::data;
  const Tally found = tally(row, columns, 2);
  if (!row.lacks_label) return found.sums > 1 && found.sums == found.amounts ? Verdict::total : Verdict::data;
  if (!found.adds_up()) return Verdict::nameless;
  return found.sums > 1 ? Verdict::total : Verdict::likely_total;
}

TotalFinder::Verdict TotalFinder::judge_labelled(const Row& row, const std::vector<Evidence>& columns) const {
  const FoundLabel label = find_label(row);
  const bool whole = label.kind == TotalLabel::whole;
  const bool alone = row.texts == 1;
  const bool bare = alone && !row.dated && row.has_gap;  // a label and some figures
  if (label.kind == TotalLabel::none) {
    if (!bare) return Verdict::data;
    const Tally found = tally(row, columns, 3);
    return found.sums > 0 && found.sums == found.amounts ? Verdict::likely_total : Verdict::data;
  }
  if (columns[label.column].holds_figures() && (alone || whole || row.has_gap)) return Verdict::total;
  if (whole && bare) return Verdict::total;

  const bool little_else = row.texts + (row.dated ? 1 : 0) <= 2;
  const bool suspect = whole ? (row.has_gap && little_else) || (alone && !row.dated)
                             : bare && label.kind == TotalLabel::partial;
  if (suspect) return tally(row, columns, 1).adds_up() ? Verdict::total : Verdict::doubtful;
  const Tally found = tally(row, columns, 2);
  if (!found.adds_up()) return Verdict::data;
  return found.sums > 1 || (whole && !row.dated) ? Verdict::total : Verdict::likely_total;
}

TotalFinder::Verdict TotalFinder::judge(const Row& row, const std::vector<Evidence>& columns) {
  const Verdict verdict = row.texts == 0 ? judge_unlabelled(row, columns) : judge_labelled(row, columns);
  if (verdict != Verdict::total && verdict != Verdict::likely_total) return verdict;
  if (at_totals_.size() == remembered_totals) at_totals_.pop_front();
  std::vector<Sums>& sums = at_totals_.emplace_back();
  for (const Evidence& column : columns) {
    sums.push_back({column.sum, column.sum_with_comma, column.numbers.count});
  }
  return verdict;
}

bool totals_rows_below(const Row& first, const std::vector<Evidence>& columns, bool counted) {
  const bool marked = first.texts == 0 ? first.lacks_label : find_label(first).kind != TotalLabel::none;
  if (!marked) return false;
  const double times = counted ? 2 : 1;
  std::size_t amounts = 0;
  std::size_t sums = 0;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const std::optional<Number>& number = first.values[at].number;
    if (!number || !is_amount(first.values[at])) continue;
    ++amounts;
    const bool is_sum = is_close(times * number->approximate(DecimalMark::point), columns[at].sum) ||
                        is_close(times * number->approximate(DecimalMark::comma), columns[at].sum_with_comma);
    sums += is_sum && columns[at].numbers.count > (counted ? 2 : 0) ? 1 : 0;
  }
  return sums > 0 && sums * 2 >= amounts;
}

}  // namespace fundqa::ingest
