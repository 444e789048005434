#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "answer/answer.h"
#include "answer/headings.h"

namespace fundqa {

// A result as a chart sees it: each figure has a label along one axis, and belongs to a series.
class Grid {
 public:
  explicit Grid(const Answer& answer);  // which must outlive it

  [[nodiscard]] std::size_t size() const { return rows_.cells.size(); }
  [[nodiscard]] const std::vector<Heading>& headings() const { return headings_; }

  // Positions of columns.
  [[nodiscard]] const std::vector<std::size_t>& figures() const { return figures_; }
  [[nodiscard]] const std::vector<std::size_t>& axis() const { return axis_; }
  [[nodiscard]] std::optional<std::size_t> split() const { return split_; }  // the key that parts the series

  // Whether the axis is a time, with one row at most for each series, and the rows are no picked few.
  [[nodiscard]] bool is_trend() const { return is_trend_; }

  // A key in words. A time is written so that its order as text is its order in time: "2024 Q1".
  [[nodiscard]] std::string key(std::size_t row, std::size_t column) const;
  [[nodiscard]] std::string label(std::size_t row) const;
  [[nodiscard]] std::string series(std::size_t row, std::size_t figure) const;
  [[nodiscard]] Cell time(std::size_t row) const;  // "2024-05-01T00:00:00", on the session's clock
  [[nodiscard]] const Cell& cell(std::size_t row, std::size_t column) const {
    return rows_.cells[row][column];
  }

  // Only ever to be drawn, so it need not be exact. Nothing for a null or NaN.
  [[nodiscard]] std::optional<double> height(std::size_t row, std::size_t figure) const;

  // Whether no two rows are alike in these columns.
  [[nodiscard]] bool tell_rows_apart(const std::vector<std::size_t>& columns) const {
    return count_distinct(columns) == size();
  }

 private:
  [[nodiscard]] std::size_t count_distinct(const std::vector<std::size_t>& columns) const;
  void find_split();

  const Rows& rows_;
  std::vector<Heading> headings_;
  std::vector<std::size_t> figures_;
  std::vector<std::size_t> axis_;
  std::optional<std::size_t> split_;
  std::optional<std::size_t> time_;
  bool is_trend_ = false;
};

}  // namespace fundqa
