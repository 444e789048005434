#include "rules/arithmetic_terms.h"

#include <algorithm>

#include "base/text.h"
#include "plan/fact_step.h"

namespace fundqa::arithmetic {
namespace {

// The number of zeros of 1000, 1000000 or 1000000000.
std::optional<int> rescaling(const Term& term) {
  if (!term.is_number("1000") && !term.is_number("1000000") && !term.is_number("1000000000"))
    return std::nullopt;
  return static_cast<int>(term.text.size()) - 1;
}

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

// Reads a plan back as a term, whichever planner made it.
class PlanReader {
 public:
  PlanReader(const Plan& plan, const Dataset* report, const std::vector<Fact>& facts)
      : plan_(plan), report_(report), facts_(facts) {}

  std::optional<Term> column(const Step& step, const std::string& name) {
    const auto output = std::ranges::find(step.select, name, output_name);
    if (output == step.select.end()) return std::nullopt;
    if (step.from.empty()) return formula(output->expr);
    if (report_ != nullptr) {
      const Fact* fact = step.from == report_->name ? fact_of(step, facts_) : nullptr;
      return fact == nullptr ? std::nullopt : std::optional(Term::of(*fact));
    }
    Term term;
    term.kind = Term::Kind::query;
    term.text = name;
    term.query = steps_for(plan_, step);
    return term;
  }

 private:
  std::optional<Term> formula(const Expr& expr) {
    if (++parts_ > max_parts || expr.kind == Expr::Kind::string) return std::nullopt;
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
    return Term::call(expr.text, std::move(args));
  }

  static constexpr int max_parts = 200;

  const Plan& plan_;
  const Dataset* report_;
  const std::vector<Fact>& facts_;
  int parts_ = 0;
};

std::optional<Term> result_of(const Turn& turn, const Dataset* report, const std::vector<Fact>& facts) {
  if (!turn.plan || !turn.value || turn.plan->steps.empty()) return std::nullopt;
  const Step& last = turn.plan->steps.back();
  if (last.select.empty()) return std::nullopt;
  std::string column = output_name(last.select.back());
  for (std::size_t at = 0; last.select.size() > 1 && !turn.first_rows.empty() && at < turn.columns.size();
       ++at) {
    if (turn.first_rows[0].at(at) == turn.value) column = turn.columns[at];
  }
  std::optional<Term> term = PlanReader(*turn.plan, report, facts).column(last, column);
  if (term && term->kind == Term::Kind::query) term->query_is_percent = turn.unit == "%";
  return term;
}

// A question back that was then answered is no turn of its own.
bool was_settled(const Turn& turn, const Turn& next) {
  return turn.clarification &&
         std::ranges::any_of(turn.clarification->choices, [&](const Clarification::Choice& choice) {
           return next.question == choice.question || fold(next.question) == fold(choice.reply);
         });
}

class PlanWriter {
 public:
  explicit PlanWriter(const Dataset* report) : report_(report) {}

  Expr formula(const Term& term) {
    if (term.kind == Term::Kind::number) return Expr::number(term.text);
    if (term.kind != Term::Kind::call) return operand(term);
    std::vector<Expr> args;
    for (const Term& arg : term.args) args.push_back(formula(arg));
    return Expr::call(term.text, std::move(args));
  }

  Plan plan;

 private:
  Expr operand(const Term& term) {
    for (const auto& [known, name] : written_) {
      if (*known == term) return name;
    }
    const bool is_fact = term.kind == Term::Kind::fact;
    const std::string step =
        append_steps(plan, is_fact ? Plan{{fact_step(*report_, term.fact->id, "fact")}} : term.query);
    return written_.emplace_back(&term, Expr::name(is_fact ? "value" : term.text, step)).second;
  }

  const Dataset* report_;
  std::vector<std::pair<const Term*, Expr>> written_;
};

}  // namespace

Term Term::number(std::string digits) {
  Term term;
  term.text = std::move(digits);
  return term;
}

Term Term::of(const Fact& fact) {
  Term term;
  term.kind = Kind::fact;
  term.fact = &fact;
  return term;
}

Term Term::call(std::string function, std::vector<Term> args) {
  Term term;
  term.kind = Kind::call;
  term.text = std::move(function);
  term.args = std::move(args);
  return term;
}

bool Term::is_percent() const {
  if (kind == Kind::fact) return fact->unit == "%";
  if (kind != Kind::call) return query_is_percent;
  if (is("/")) {
    const bool hundredfold =
        args[0].is("*") && args[0].args[0].is_number("100") && args[1].kind != Kind::number;
    return hundredfold || (args[0].is("+") && args[0].is_percent() && args[1].kind == Kind::number);
  }
  if (is("*")) {
    const auto is_ratio = [](const Term& term) {
      return (term.is("/") || (term.is("-") && term.args[0].is("/"))) && !term.is_percent() &&
             (!term.scale() || term.args[1].is_number("100"));
    };
    return (args[1].is_number("100") && is_ratio(args[0])) || (args[0].is_number("100") && is_ratio(args[1]));
  }
  return !is(">") && !is("<") && !is("power") && std::ranges::all_of(args, &Term::is_percent);
}

std::optional<int> Term::scale() const {
  if (kind == Kind::number || (kind != Kind::call && is_percent())) return std::nullopt;
  if (kind != Kind::call) return kind == Kind::fact ? fact->scale : 0;
  if (args.empty() || is("power")) return std::nullopt;
  const std::optional<int> left = args.front().scale();
  const std::optional<int> right = args.back().scale();
  if (is("/")) {
    return left && !right ? std::optional(*left + rescaling(args[1]).value_or(0)) : std::nullopt;
  }
  if (is("*") && left) return *left + right.value_or(0) - rescaling(args[1]).value_or(0);
  return left ? left : right;
}

std::vector<const Fact*> Term::facts() const {
  if (kind == Kind::fact) return {fact};
  std::vector<const Fact*> all;
  for (const Term& arg : args) {
    for (const Fact* each : arg.facts()) add_once(all, each);
  }
  return all;
}

std::vector<Term> Term::addends() const {
  if (!is("+")) return {*this};
  std::vector<Term> all = args[0].addends();
  for (Term& term : args[1].addends()) all.push_back(std::move(term));
  return all;
}

std::size_t Term::size() const {
  std::size_t parts = 1;
  for (const Term& arg : args) parts += arg.size();
  return parts;
}

Results results_of(const Turns& turns, const Dataset* report, const std::vector<Fact>& facts) {
  Results results;
  for (std::size_t at = 0; at < turns.size(); ++at) {
    if (at + 1 < turns.size() && was_settled(turns[at], turns[at + 1])) continue;
    results.push_back(result_of(turns[at], report, facts));
  }
  return results;
}

Plan plan_of(const Term& term, const Dataset* report, const std::string& output) {
  if (term.kind == Term::Kind::fact) return {{fact_step(*report, term.fact->id, "s1")}};
  if (term.kind == Term::Kind::query) return term.query;
  PlanWriter writer(report);
  Step last;
  last.name = "result";
  last.select = {{writer.formula(term), output}};
  writer.plan.steps.push_back(std::move(last));
  return std::move(writer.plan);
}

}  // namespace fundqa::arithmetic
