#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/query.h"

namespace fundqa {

// Makes terms from expressions whose names stand for other terms. They may call the inner functions.
class Formula {
 public:
  // Every aggregate takes only the rows that pass `filter`.
  Formula(std::vector<Term> filter, Term::Dates dates) : filter_(std::move(filter)), dates_(dates) {}

  void name_arguments(const std::vector<Term>& args);  // a, b, c and d
  const Term& set(const std::string& name, Term value) { return names_[name] = std::move(value); }
  const Term& define(const std::string& name, std::string_view text) { return set(name, (*this)(text)); }
  [[nodiscard]] const Term& at(const std::string& name) const { return names_.at(name); }

  void limit_to(const Term& condition);
  void order_by(std::vector<Term> order) { order_ = std::move(order); }  // for first() and last()

  Term operator()(std::string_view text) const { return build(parse_expr(text), filter_); }

 private:
  [[nodiscard]] Term build(const Expr& expr, const std::vector<Term>& filter) const;

  std::vector<Term> filter_;
  Term::Dates dates_;
  std::vector<Term> order_;
  std::map<std::string, Term> names_;
};

// Whether an expression, such as the definition of a function, has this name in it.
bool uses_name(std::string_view text, const std::string& name);

// Which rows a row_window takes in: those that pass `filter` and agree in `apart`; with `along`, up to its
// own.
struct Frame {
  std::vector<Term> filter = {};
  std::vector<Term> apart = {};
  std::vector<Term> along = {};
};

Term row_window(const std::string& function, std::vector<Term> args, Frame frame);
Term row_value(std::string name, Term value);
std::vector<Term> reversed(std::vector<Term> order);
std::vector<Term> together(std::vector<Term> terms, const std::vector<Term>& more);

// Stand-ins for what is known only once the whole step is bound.
enum class Mark {
  in_group,      // in a Frame: the rows that the aggregate around it takes
  in_whole,      // the same, by the conditions on the subject and the time alone
  at_opening,    // the rows that make the figure at the opening of the period
  at_closing,    // and at its close
  closing_date,  // in a join
};

Term mark(Mark which);
bool is_mark(const Term& term, Mark which);
bool is_boundary_mark(const Term& term);

}  // namespace fundqa
