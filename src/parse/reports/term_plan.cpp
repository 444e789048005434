#include "parse/reports/term_plan.h"

#include "plan/fact_step.h"

namespace fundqa::reports {
namespace {

class PlanWriter {
 public:
  explicit PlanWriter(const Report* report) : report_(report) {}

  Plan write(const Term& term, const std::string& output) {
    Step last;
    last.name = "result";
    last.select = {{formula(term), output}};
    plan_.steps.push_back(std::move(last));
    return std::move(plan_);
  }

 private:
  Expr formula(const Term& term) {
    if (term.kind == Term::Kind::number) return Expr::number(term.text);
    if (!term.is_call()) return operand(term);
    std::vector<Expr> args;
    for (const Term& arg : term.args) args.push_back(formula(arg));
    return Expr::call(term.text, std::move(args));
  }

  Expr operand(const Term& term) {
    for (const auto& [known, name] : written_) {
      if (*known == term) return name;
    }
    const bool is_fact = term.kind == Term::Kind::fact;
    const std::string step = append_steps(plan_, plan_of(term, report_, ""));
    return written_.emplace_back(&term, Expr::name(is_fact ? "value" : term.query.column, step)).second;
  }

  const Report* report_;
  Plan plan_;
  std::vector<std::pair<const Term*, Expr>> written_;
};

}  // namespace

Plan plan_of(const Term& term, const Report* report, const std::string& output) {
  if (term.kind == Term::Kind::fact) return {{fact_step(report->dataset, term.fact->id, "s1")}};
  if (term.kind == Term::Kind::query) return term.query.plan;
  return PlanWriter(report).write(term, output);
}

}  // namespace fundqa::reports
