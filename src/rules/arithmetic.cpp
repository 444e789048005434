#include "rules/arithmetic.h"

#include "base/text.h"
#include "rules/arithmetic_grammar.h"

namespace fundqa {
namespace {

bool draws_on_a_query(const arithmetic::Term& term) {
  return term.kind == arithmetic::Term::Kind::query || std::ranges::any_of(term.args, draws_on_a_query);
}

bool mixes_reports(const Plan& plan, const Catalog& catalog) {
  std::vector<const Dataset*> reports;
  for (const Step& step : plan.steps) {
    const Dataset* dataset = catalog.find(step.from);
    if (dataset != nullptr && dataset->report) add_once(reports, dataset);
  }
  return reports.size() > 1;
}

}  // namespace

std::optional<Proposal> plan_arithmetic(const Question& question, const Turns& turns, Catalog& catalog) {
  using namespace arithmetic;
  if (turns.empty() || !turns.back().value) return std::nullopt;
  const Words& words = Words::of(question.language);
  const std::vector<Item> items = words.read(question.text, {});
  if (has(items, {Cue::word})) return std::nullopt;
  Operands operands(words, nullptr, results_of(turns, nullptr, {}));
  try {
    const Program program = Grammar(words, operands).read(items);
    if (program.term.kind != Term::Kind::call || !draws_on_a_query(program.term)) return std::nullopt;
    Plan plan = plan_of(program.term, nullptr, program.output);
    if (mixes_reports(plan, catalog)) return std::nullopt;
    Proposal proposal;
    proposal.content = std::move(plan);
    proposal.assumptions = program.assumptions;
    proposal.follows_up = true;
    return proposal;
  } catch (const Unread&) {
    return std::nullopt;
  }
}

}  // namespace fundqa
