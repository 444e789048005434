#include "llm/report.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "llm/client.h"
#include "llm/reply.h"
#include "plan/agreement_usage.h"
#include "plan/fact_step.h"

namespace fundqa {
namespace {

constexpr std::size_t max_label_bytes = 200;
constexpr std::size_t max_sentence_bytes = 900;

std::string id_of(const Fact& fact) { return "f" + std::to_string(fact.id); }

// The unit is left out where it is that of the figure before.
std::string facts_text(const std::vector<Fact>& facts) {
  std::string text;
  const Fact* before = nullptr;
  for (const Fact& fact : facts) {
    const bool is_cell = fact.row != 0;
    if (before == nullptr || (before->row != 0) != is_cell) text += is_cell ? "\nTable:" : "\nText:";
    const bool opens_line = before == nullptr || before->row != fact.row || before->sentence != fact.sentence;
    if (opens_line)
      text += "\n" + (is_cell ? clipped(fact.row_label, max_label_bytes)
                              : clipped(fact.sentence, max_sentence_bytes));
    text += is_cell ? " | " + clipped(fact.column_label, max_label_bytes) + " " : " ";
    text += id_of(fact) + "=" + fact.value;
    if (before == nullptr || before->unit != fact.unit)
      text += " (" + (fact.unit.empty() ? "no unit" : clipped(fact.unit, max_label_bytes)) + ")";
    before = &fact;
  }
  return text;
}

// An earlier plan in the notation that the model writes.
std::string formula_text(const Plan& plan, const std::vector<Fact>& facts) {
  constexpr std::size_t max_bytes = 300;
  std::map<std::string, Expr> formulas;
  std::string text;
  for (const Step& step : plan.steps) {
    if (step.select.empty()) return "";
    const Fact* fact = step.from.empty() ? nullptr : fact_of(step, facts);
    Expr formula = fact != nullptr ? Expr::name(id_of(*fact)) : step.select.front().expr;
    formula.rewrite([&](Expr& part) {
      if (formulas.contains(part.qualifier)) part = formulas.at(part.qualifier);
    });
    text = expr_text(formula);
    if (text.size() > max_bytes) return "";
    formulas[step.name] = std::move(formula);
  }
  return text + " = ";
}

void check_constant(const std::string& typed, const Question& question, const Turns& turns,
                    const std::vector<Fact>& facts) {
  std::vector<std::string> given = numbers_in(question.text);
  for (const Span& span : question.readings.front().spans) add_numbers(given, span.number);
  for (const Turn& turn : turns) add_numbers(given, turn.question);
  const std::string number = numbers_in(typed).at(0);
  if (contains(given, number)) return;
  // A small number is a count to average by, unless the report prints it.
  const bool is_printed =
      std::ranges::any_of(facts, [&](const Fact& fact) { return contains(numbers_in(fact.value), number); });
  const bool is_basic =
      number.size() == 1 || number == "12" || number.find_first_not_of("0.1") == std::string::npos;
  if (is_plain_constant(number) && (is_basic || !is_printed)) return;
  throw Refusal(Reason::invalid_plan, "The formula holds the figure " + typed +
                                          ", which is neither a fact's id nor in the question.");
}

Expr parsed_formula(const Json& reply) {
  try {
    return parse_expr(text_at(reply, "/formula"));
  } catch (const Error& error) {
    throw Refusal(Reason::invalid_plan, error.what());
  }
}

}  // namespace

bool was_about(const Turn& turn, const Dataset& dataset) {
  return turn.plan &&
         std::ranges::find(turn.plan->steps, dataset.name, &Step::from) != turn.plan->steps.end();
}

Prompt report_prompt(const ReportInPlay& report, const Question& question, const Turns& turns) {
  constexpr std::size_t max_report_bytes = 100'000;
  constexpr std::size_t max_turns = 10;
  std::string text = "Report " + report.dataset.name + ". " +
                     clipped(report.dataset.notes, max_sentence_bytes) +
                     "A unit holds until the next is given." + facts_text(report.facts) + "\n";
  if (text.size() > max_report_bytes)
    throw Refusal(Reason::too_large, "The report is too large to show to the LLM.");
  if (!turns.empty()) text += "Earlier turns:\n";
  for (std::size_t i = turns.size() - std::min(turns.size(), max_turns); i < turns.size(); ++i) {
    const Turn& turn = turns[i];
    const bool has_figure = turn.plan && turn.value && was_about(turn, report.dataset);
    text +=
        "t" + std::to_string(i + 1) + ": " + clipped(turn.question, max_sentence_bytes) + " => " +
        (has_figure ? formula_text(*turn.plan, report.facts) + *turn.value + " " + turn.unit : "no figure") +
        "\n";
  }
  text += "Question: " + clipped(question.text, question.text.size());
  return {prompt_file("report.txt"), {text}, report_reply_schema()};
}

Plan report_plan_in(const Json& reply, const ReportInPlay& report, const Question& question,
                    const Turns& turns) {
  Plan plan;
  Expr formula = parsed_formula(reply);
  if (!formula.any([](const Expr& part) { return part.kind == Expr::Kind::name; })) {
    throw Refusal(Reason::invalid_plan, "The formula uses no fact and no earlier turn.");
  }
  const auto is_own_turn = [&](const std::string& name) {
    for (std::size_t i = 0; i < turns.size(); ++i) {
      if (name == "t" + std::to_string(i + 1)) return was_about(turns[i], report.dataset);
    }
    return false;
  };
  formula.rewrite([&](Expr& part) {
    if (part.kind == Expr::Kind::number) check_constant(part.text, question, turns, report.facts);
    if (part.kind == Expr::Kind::string)
      throw Refusal(Reason::invalid_plan, "A formula holds no quoted text.");
    if (part.kind != Expr::Kind::name || is_own_turn(part.text)) return;
    const auto fact = std::ranges::find(report.facts, part.text, id_of);
    if (fact == report.facts.end())
      throw Refusal(Reason::invalid_plan, part.text + " is no fact or figure of this report.");
    add_once(plan.steps, fact_step(report.dataset, fact->id, part.text));
    part = Expr::name("value", part.text);
  });
  if (formula.kind == Expr::Kind::name && !plan.steps.empty()) return plan;  // a look-up

  const std::string unit = fold(text_at(reply, "/unit"));
  Step& result = plan.steps.emplace_back();
  result.name = "result";
  result.select = {{formula, contains(formula_units(), unit) ? unit : formula_units().front()}};
  inline_turns(plan, turns);
  return plan;
}

}  // namespace fundqa
