#include "rules/arithmetic.h"

#include <algorithm>

#include "rules/arithmetic_grammar.h"
#include "rules/arithmetic_plans.h"

namespace fundqa {
namespace {

bool draws_on_a_query(const arithmetic::Term& term) {
  return term.kind == arithmetic::Term::Kind::query || std::ranges::any_of(term.args, draws_on_a_query);
}

}  // namespace

std::optional<Proposal> plan_arithmetic(const Question& question, const Turns& turns, Catalog& catalog) {
  using namespace arithmetic;
  const ArithmeticWords& words = ArithmeticWords::of(question.language);
  const Memory memory(recent_results(turns, question.text, nullptr, catalog), !turns.empty(), words);
  if (memory.results().empty()) return std::nullopt;
  try {
    const Program program = Grammar(words, nullptr, memory).read(question.text);
    if (!program.term.is_call() || !draws_on_a_query(program.term)) return std::nullopt;
    Proposal proposal;
    proposal.content = plan_of(program.term, nullptr, program.output);
    proposal.assumptions = program.assumptions;
    proposal.follows_up = true;
    return proposal;
  } catch (const Unread&) {
    return std::nullopt;
  }
}

}  // namespace fundqa
