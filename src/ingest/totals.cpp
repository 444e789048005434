#include "ingest/totals.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

enum class TotalLabel { none, partial, whole };  // "Account Total"; "Grand total:"

bool is_word_break(char c) { return c == ' ' || c == ':' || c == '-' || c == '(' || c == ')' || c == '*'; }

bool is_total_word(std::string_view word) {
  const bool ascii = word.empty() || static_cast<unsigned char>(word.front()) < 0x80;
  return ascii ? is_one_of(word, vocabulary().total) : contains(vocabulary().total, fold(word));
}

TotalLabel total_label(std::string_view text) {
  if (text.size() > 80) return TotalLabel::none;
  bool total = false;
  bool other = false;
  while (!text.empty()) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if(text, is_word_break) - text.begin());
    const std::string_view word = text.substr(0, length);
    text.remove_prefix(std::min(length + 1, text.size()));
    if (is_total_word(word)) {
      total = true;
    } else if (!word.empty() && !other) {
      other = !is_one_of(word, vocabulary().total_qualifier);
    }
  }
  if (!total) return TotalLabel::none;
  return other ? TotalLabel::partial : TotalLabel::whole;
}

// Totals are often rounded to cents.
bool is_close(double total, double sum) {
  return total != 0 && std::abs(total - sum) <= std::min(0.0051, std::abs(sum) * 1e-3) + std::abs(sum) * 1e-9;
}

}  // namespace

// Whether at least half of the row's amounts are the sum of their column, or of its part since the last
// total.
bool TotalFinder::adds_up(const std::vector<Value>& row, const std::vector<Evidence>& columns,
                          std::uint64_t fewest_rows) const {
  std::size_t amounts = 0;
  std::size_t sums = 0;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const std::optional<Number>& number = row[at].number;
    if (!number || number->approximate(DecimalMark::point) == 0) continue;
    const Evidence& column = columns[at];
    const auto sums_since = [&](const Sums& start) {
      return column.numbers.count - start.count >= fewest_rows &&
             (is_close(number->approximate(DecimalMark::point), column.sum - start.with_point) ||
              is_close(number->approximate(DecimalMark::comma), column.sum_with_comma - start.with_comma));
    };
    ++amounts;
    sums += sums_since({}) || (!at_last_total_.empty() && sums_since(at_last_total_[at])) ? 1 : 0;
  }
  return sums > 0 && sums * 2 >= amounts;
}

TotalFinder::Verdict TotalFinder::judge(const std::vector<Value>& row, const std::vector<Evidence>& columns,
                                        bool has_gap) {
  TotalLabel label = TotalLabel::none;
  std::size_t texts = 0;
  bool dated = false;
  bool misplaced = false;  // the label stands in a column of figures
  for (std::size_t at = 0; at < columns.size(); ++at) {
    dated = dated || row[at].moment;
    if (row[at].kind != Value::Kind::text || ++texts > 2 || label != TotalLabel::none) continue;
    label = total_label(row[at].text);
    misplaced = columns[at].holds_figures();
  }

  bool total = false;
  if (label == TotalLabel::none) {
    total = has_gap && texts == 0 && !dated && adds_up(row, columns, 2);
  } else if (misplaced || (texts == 1 && !dated && (has_gap || label == TotalLabel::whole))) {
    total = misplaced || (has_gap && label == TotalLabel::whole) || adds_up(row, columns, 1);
    if (!total) return Verdict::doubtful;
  } else {
    total = adds_up(row, columns, 2);
  }
  if (!total) return Verdict::data;

  at_last_total_.clear();
  for (const Evidence& column : columns) {
    at_last_total_.push_back({column.sum, column.sum_with_comma, column.numbers.count});
  }
  return Verdict::total;
}

}  // namespace fundqa::ingest
