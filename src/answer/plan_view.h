#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "check/check.h"

namespace fundqa {

// Follows the names in a checked plan back through its steps. A step is given by its position.
class PlanView {
 public:
  // An expression with the step in which it stands.
  struct Origin {
    Expr expr;
    std::size_t step = 0;
    bool operator==(const Origin&) const = default;
  };

  explicit PlanView(const CheckedPlan& checked) : checked_(checked) {}

  [[nodiscard]] const CheckedPlan& checked() const { return checked_; }
  [[nodiscard]] const Step& step(std::size_t at) const { return checked_.plan().steps[at]; }
  [[nodiscard]] const Query& query(std::size_t at) const { return checked_.queries()[at]; }
  [[nodiscard]] std::size_t last() const { return checked_.queries().size() - 1; }

  [[nodiscard]] std::optional<std::size_t> find_step(const std::string& name) const;
  [[nodiscard]] std::optional<std::size_t> source_of(std::size_t at) const {
    return find_step(query(at).from);
  }
  // The steps that lead to this one, from the first; itself last.
  [[nodiscard]] std::vector<std::size_t> chain(std::size_t at) const;
  // The step that `x in (s1)` names, if this is such a test.
  [[nodiscard]] std::optional<std::size_t> listed_step(const Expr& test, std::size_t at) const;
  [[nodiscard]] const Output* output(std::size_t at, const std::string& name) const;

  // For a name of the source step's column, what that column is; else the expression itself.
  [[nodiscard]] Origin origin(const Expr& expr, std::size_t at) const;
  [[nodiscard]] const Dataset* dataset_of(const Origin& name) const;
  [[nodiscard]] const Field* field_of(const Expr& expr, std::size_t at) const;
  [[nodiscard]] const Condition* condition_of(const Expr& expr, std::size_t at) const;
  [[nodiscard]] std::string unit_of(const Expr& expr, std::size_t at) const;

  // Whether it is the field that plays this part, such as &Dataset::subject; or a day or month of the time.
  [[nodiscard]] bool plays(const Expr& expr, std::size_t at, std::string Dataset::*part) const;

  // Whether it is the subject, or the name that the subject has in a related table.
  [[nodiscard]] bool names_subject(const Expr& expr, std::size_t at, const Catalog& catalog) const;

  // An expression of `having` or `order`, with the names of the step's outputs replaced by what they are.
  [[nodiscard]] Expr with_outputs_in_place(Expr expr, std::size_t at) const;

  // Whether any part of any expression of the step passes the test.
  [[nodiscard]] bool mentions(std::size_t at, const std::function<bool(const Expr&)>& test) const;

 private:
  const CheckedPlan& checked_;
};

// A percentage of a usual shape, as a call to percent_change(new, old), percent_of(part, whole) or
// basis_points_of(part, whole).
std::optional<Expr> as_percentage(const Expr& expr);

// The operands of a chain of `and` or of `or`; the expression itself if it is no such chain.
std::vector<Expr> operands_of(const Expr& expr, std::string_view conjunction);

}  // namespace fundqa
