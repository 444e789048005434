#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "ingest/row.h"

namespace fundqa::ingest {

// Recognises total and subtotal rows by their label, their gaps and their arithmetic. A label alone is not
// enough, since Total is also a company.
class TotalFinder {
 public:
  enum class Verdict {
    data,
    nameless,      // data, though it has only figures where other rows have names
    unsure,        // data, though it is labelled much as a total is
    doubtful,      // labelled as a total, but it does not add up
    likely_total,  // it adds up, but that could be chance
    total,
  };

  // `columns` describe the data rows above this one.
  Verdict judge(const Row& row, const std::vector<Evidence>& columns);

  // A later total may add up the rows from here on.
  void start_group(const std::vector<Evidence>& columns);

 private:
  struct Sums {
    double with_point = 0;
    double with_comma = 0;
    std::uint64_t count = 0;
  };

  // How many of a row's amounts are the sum of their column, or of its part since an earlier total.
  struct Tally {
    std::size_t amounts = 0;
    std::size_t sums = 0;

    [[nodiscard]] bool adds_up() const { return sums > 0 && sums * 2 >= amounts; }
  };

  [[nodiscard]] Verdict judge_unlabelled(const Row& row, const std::vector<Evidence>& columns) const;
  [[nodiscard]] Verdict judge_summary(const Row& row, const std::vector<Evidence>& columns) const;
  [[nodiscard]] Verdict judge_full(const Row& row, const std::vector<Evidence>& columns) const;
  [[nodiscard]] Verdict judge_labelled(const Row& row, const std::vector<Evidence>& columns) const;
  [[nodiscard]] Tally tally(const Row& row, const std::vector<Evidence>& columns, std::uint64_t fewest_rows,
                            bool rounded = false) const;

  std::deque<std::vector<Sums>> at_totals_;  // the latest few
  bool after_total_ = false;
};

// "Total", "Subtotal of bonds".
bool is_total_label(std::string_view text);

// Whether a total could be the sum of so many figures, if each was rounded to `step`.
bool is_rounded_sum(double total, double sum, double step, std::uint64_t count);

// To the cent: 3 for 12,500.00.
int significant_digits(double amount);

// Whether the first row is a total of the rows below it. `counted` says that `columns` include it.
bool totals_rows_below(const Row& first, const std::vector<Evidence>& columns, bool counted);

}  // namespace fundqa::ingest
