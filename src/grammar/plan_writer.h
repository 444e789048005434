#pragma once

#include <string>
#include <utility>
#include <vector>

#include "grammar/draft.h"

namespace fundqa::grammar {

// From a complete request to the steps of a plan.
class PlanWriter {
 public:
  PlanWriter(Request request, const Context& context)
      : request_(std::move(request)), context_(context), dataset_(context.dataset) {}

  Plan write();

 private:
  using Operation = Request::Operation;

  // plan_writer.cpp
  std::string add(Step step);
  [[nodiscard]] bool has_key(const Expr& expr) const;
  [[nodiscard]] bool is_negative_where(const Expr& figure, const Expr& test) const;
  Expr named(Expr expr, const std::string& name);
  [[nodiscard]] Output output(const Expr& expr) const;
  [[nodiscard]] bool groups_items() const;
  void list_rows();
  [[nodiscard]] bool names_few() const;
  void settle_levels();
  void leave_out_nameless();
  void group();
  void rank(const std::vector<Key>& within);

  // plan_writer_filters.cpp
  [[nodiscard]] Expr during(const Period& period) const;
  [[nodiscard]] bool picks_by_rows() const;
  void apply_filters();
  void apply_test(const Test& test);
  void apply_memberships();

  // plan_writer_operations.cpp
  void apply_sides();
  void side_by_side(const std::vector<Period>& periods);
  Key key_of(const Selection& selection);
  void apply_operation();
  void compare_sides(Expr figure);
  void apply_whether();
  void apply_share();
  void apply_place();

  // plan_writer_series.cpp
  [[nodiscard]] const Key* calendar_key() const;
  void settle_series();
  void separate_series();
  void roll_up_to_unit();

  Request request_;
  const Context& context_;
  const Dataset& dataset_;
  Plan plan_;
  Step step_;
  std::vector<Key> keys_;
  std::vector<Expr> figures_;
  std::vector<Expr> tested_;  // the figures of tests
  std::vector<Expr> having_;
  std::vector<Expr> weekdays_;
  std::vector<Expr> part_;
  std::vector<Expr> sides_;
  std::vector<std::pair<Expr, std::string>> names_;  // of outputs
  bool part_of_groups_ = false;
  bool series_named_ = false;
};

}  // namespace fundqa::grammar
