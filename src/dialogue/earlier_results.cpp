#include "dialogue/earlier_results.h"

#include <algorithm>

#include "base/text.h"
#include "plan/fact_step.h"

namespace fundqa::reports {
namespace {

// The step and those before it that it draws on.
Plan steps_for(const Plan& plan, const Step& last) {
  std::vector<std::string> needed = {last.name};
  const auto note = [&](const Expr& expr) {
    expr.visit([&](const Expr& part) {
      if (part.kind == Expr::Kind::name)
        add_once(needed, part.qualifier.empty() ? part.text : part.qualifier);
    });
  };
  Plan kept;
  for (const Step* step = &last + 1; step-- != plan.steps.data();) {
    if (!contains(needed, step->name)) continue;
    kept.steps.insert(kept.steps.begin(), *step);
    add_once(needed, step->from);
    std::ranges::for_each(step->where, note);
    std::ranges::for_each(step->having, note);
    std::ranges::for_each(step->by, note, &Output::expr);
    std::ranges::for_each(step->select, note, &Output::expr);
    std::ranges::for_each(step->order, note, &Ordering::expr);
  }
  return kept;
}

// One spelling for a percentage, whoever planned it: the ratio, times 100.
Term tidied(Term term) {
  if (term.is("*") && term.args[0].is_number("100")) std::swap(term.args[0], term.args[1]);
  const bool scales_first = term.is("/") && term.args[0].is("*") && term.args[0].args[1].is_number("100") &&
                            !term.args[0].is_percent();
  if (!scales_first) return term;
  return Term::call("*", {Term::call("/", {term.args[0].args[0], term.args[1]}), Term::number("100")});
}

// Reads a turn's plan back as a term.
class PlanReader {
 public:
  PlanReader(const Plan& plan, const Report* report, Catalog& catalog)
      : plan_(plan), report_(report), catalog_(catalog) {}

  std::optional<Term> column(const Step& step, const std::string& name) {
    const auto output = std::ranges::find(step.select, name, output_name);
    if (output == step.select.end()) return std::nullopt;
    if (step.from.empty()) return formula(output->expr);
    if (report_ != nullptr) {
      const Fact* fact = step.from == report_->dataset.name ? fact_of(step, report_->facts) : nullptr;
      return fact == nullptr ? std::nullopt : std::optional(Term::of(*fact));
    }
    const Dataset* dataset = catalog_.find(step.from);
    if (dataset != nullptr && dataset->report) return std::nullopt;
    return Term::of({steps_for(plan_, step), name, dataset == nullptr ? "" : first_day(step, *dataset)});
  }

 private:
  std::optional<Term> formula(const Expr& expr) {
    // A year that was picked out is no figure to compute with.
    if (++parts_ > max_parts || expr.kind == Expr::Kind::string || expr.is_call("if")) return std::nullopt;
    if (expr.kind == Expr::Kind::number) return Term::number(expr.text);
    if (expr.kind == Expr::Kind::name) {
      const auto step = std::ranges::find(plan_.steps, expr.qualifier, &Step::name);
      return step == plan_.steps.end() ? std::nullopt : column(*step, expr.text);
    }
    std::vector<Term> args;
    for (const Expr& arg : expr.args) {
      std::optional<Term> term = formula(arg);
      if (!term) return std::nullopt;
      args.push_back(std::move(*term));
    }
    return tidied(Term::call(expr.text, std::move(args)));
  }

  std::string first_day(const Step& step, const Dataset& dataset) {
    for (const Expr& condition : step.where) {
      const auto period =
          condition.is_call("during") ? Period::parse(condition.args.at(1).text) : std::nullopt;
      if (!period) continue;
      const std::optional<Date> first =
          period->dates(period->is_relative() ? catalog_.now(dataset) : Date()).first;
      if (first) return iso_date(*first);
    }
    return "";
  }

  static constexpr int max_parts = 200;

  const Plan& plan_;
  const Report* report_;
  Catalog& catalog_;
  int parts_ = 0;
};

std::optional<Term> result_of(const Turn& turn, const Report* report, Catalog& catalog) {
  if (!turn.plan || !turn.value || turn.plan->steps.empty()) return std::nullopt;
  const Step& last = turn.plan->steps.back();
  if (last.select.empty()) return std::nullopt;
  std::string column = output_name(last.select.back());
  if (last.select.size() > 1 && !turn.first_rows.empty()) {
    for (std::size_t at = 0; at < turn.columns.size(); ++at) {
      if (turn.first_rows[0].at(at) == turn.value) column = turn.columns[at];
    }
  }
  std::optional<Term> term = PlanReader(*turn.plan, report, catalog).column(last, column);
  if (term && term->kind == Term::Kind::query) term->query.is_percent = turn.unit == "%";
  // A percentage of a shape that is not known here would be mistaken for an amount.
  if (term && report != nullptr && turn.unit == "%" && !term->is_percent()) return std::nullopt;
  return term;
}

// A question back that was then answered is no turn of its own.
bool is_settled_by(const Turn& turn, const std::string& next_question) {
  return turn.clarification &&
         std::ranges::count(turn.clarification->choices, next_question, &Clarification::Choice::question) > 0;
}

}  // namespace

std::vector<Term> recent_results(const Turns& turns, const std::string& question, const Report* report,
                                 Catalog& catalog) {
  std::vector<Term> results;
  for (std::size_t at = turns.size(); at-- > 0;) {
    if (is_settled_by(turns[at], at + 1 < turns.size() ? turns[at + 1].question : question)) continue;
    std::optional<Term> result = result_of(turns[at], report, catalog);
    if (!result) break;
    results.push_back(std::move(*result));
  }
  return results;
}

}  // namespace fundqa::reports
