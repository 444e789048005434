#include "llm/report.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "llm/client.h"
#include "llm/reply.h"
#include "plan/fact_step.h"
#include "verify/usage.h"

namespace fundqa {
namespace {

constexpr std::size_t max_label_bytes = 300;
constexpr std::size_t max_sentence_bytes = 1000;

std::string id_of(const Fact& fact) { return "f" + std::to_string(fact.id); }

// A line for each row of the table and each sentence. A cell names its column by number, and a unit is left
// out where it is that of the figure before.
class FactsText {
 public:
  std::string write(const std::vector<Fact>& facts) {
    const Fact* before = nullptr;
    for (const Fact& fact : facts) {
      const bool is_cell = fact.row != 0;
      const bool opens_line =
          before == nullptr || before->row != fact.row || before->sentence != fact.sentence;
      std::string& part = is_cell ? table_ : text_;
      if (opens_line)
        part += "\n" + (is_cell ? clipped(fact.row_label, max_label_bytes)
                                : clipped(fact.sentence, max_sentence_bytes));
      if (is_cell) {
        part += " | " + column_name(fact) + " " + figure(fact);
      } else if (!fact.value.empty()) {
        part += (opens_line ? " | " : " ") + figure(fact);
      }
      before = &fact;
    }
    return "Columns:" + columns_ + "\nRows:" + table_ + "\nText:" + text_ + "\n";
  }

 private:
  std::string column_name(const Fact& fact) {
    const auto [known, is_new] = names_.try_emplace({fact.column, fact.column_label});
    if (is_new) {
      known->second = "c" + std::to_string(names_.size());
      columns_ += "\n" + known->second + ": " + clipped(fact.column_label, max_label_bytes);
    }
    return known->second;
  }

  std::string figure(const Fact& fact) {
    if (fact.value.empty()) return "empty";
    std::string text = id_of(fact) + "=" + fact.value;
    if (std::exchange(unit_, fact.unit) == fact.unit) return text;
    return text + " (" + (fact.unit.empty() ? "no unit" : clipped(fact.unit, max_label_bytes)) + ")";
  }

  std::map<std::pair<int, std::string>, std::string> names_;
  std::string columns_;
  std::string table_;
  std::string text_;
  std::string unit_;
};

// Whether the turn gave a figure from this report, or from numbers alone.
bool can_build_on(const Turn& turn, const Dataset& report) {
  return turn.plan && turn.value && std::ranges::all_of(turn.plan->steps, [&](const Step& step) {
           return step.from.empty() || step.from == report.name;
         });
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

// The numbers that the user has typed.
std::vector<std::string> numbers_given(const Question& question, const Turns& turns) {
  std::vector<std::string> given = numbers_in(question.text);
  for (const Span& span : question.readings.front().spans) add_numbers(given, span.number);
  for (const Turn& turn : turns) add_numbers(given, turn.question);
  return given;
}

// A number of the model's own may only be a step of arithmetic: the 1 of "ratio less 1", or a factor that
// changes the unit. Anything else would be a figure without a source.
void check_numbers(const Expr& formula, const std::vector<std::string>& given, const Expr* parent = nullptr) {
  for (const Expr& arg : formula.args) check_numbers(arg, given, &formula);
  if (formula.kind != Expr::Kind::number) return;
  const std::string number = numbers_in(formula.text).at(0);
  const bool is_power_of_ten = number.find_first_not_of('0', 1) == std::string::npos && number[0] == '1';
  const bool is_part_of_year = contains(std::array{"2", "4", "12", "52", "360", "365"}, number);
  const bool is_factor =
      parent != nullptr && (parent->is_call("*") || parent->is_call("/") || parent->is_call("power"));
  const bool is_step = parent != nullptr && (number == "1" || number == "100" || number == "0");
  if (contains(given, number) || is_step || (is_factor && (is_power_of_ten || is_part_of_year))) return;
  throw Refusal(Reason::invalid_plan, "The formula holds the figure " + formula.text +
                                          ", which is neither a fact's id nor in the question.");
}

// Writes out sum(), avg() and count(), so that the model need not count for itself.
void expand_lists(Expr& formula) {
  const bool is_list = formula.is_call("sum") || formula.is_call("avg") || formula.is_call("count");
  if (!is_list || formula.args.empty()) return;
  const Expr count = Expr::number(std::to_string(formula.args.size()));
  const Expr sum = std::accumulate(formula.args.begin() + 1, formula.args.end(), formula.args.front(),
                                   [](const Expr& left, const Expr& right) {
                                     return Expr::call("+", {left, right});
                                   });
  formula = formula.is_call("sum") ? sum : formula.is_call("avg") ? Expr::call("/", {sum, count}) : count;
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
  constexpr std::size_t max_note_bytes = 1500;
  std::string text = "Report " + report.dataset.name + "\n";
  for (const std::string& note : {report.dataset.description, report.dataset.notes}) {
    if (!note.empty()) text += "About: " + clipped(note, max_note_bytes) + "\n";
  }
  text += FactsText().write(report.facts);
  if (text.size() > max_report_bytes)
    throw Refusal(Reason::too_large, "The report is too large to show to the LLM.");
  if (!turns.empty()) text += "Earlier turns:\n";
  for (std::size_t i = turns.size() - std::min(turns.size(), max_turns); i < turns.size(); ++i) {
    const Turn& turn = turns[i];
    const bool has_figure = can_build_on(turn, report.dataset);
    text += "t" + std::to_string(i + 1) + ": " + clipped(turn.question, max_sentence_bytes) + " => " +
            (has_figure && turn.plan
                 ? formula_text(*turn.plan, report.facts) + turn.value.value_or("") + " " + turn.unit
                 : "no figure") +
            "\n";
  }
  text += "Question: " + clipped(question.text, question.text.size());
  return {prompt_file("report.txt"), {text}, report_reply_schema()};
}

Plan report_plan_in(const Json& reply, const ReportInPlay& report, const Question& question,
                    const Turns& turns) {
  Plan plan;
  Expr formula = parsed_formula(reply);
  const std::vector<std::string> given = numbers_given(question, turns);
  check_numbers(formula, given);
  const auto has_source = [&](const Expr& part) {
    return part.kind == Expr::Kind::name ||
           (part.kind == Expr::Kind::number && contains(given, numbers_in(part.text).at(0)));
  };
  if (!formula.any(has_source))
    throw Refusal(Reason::invalid_plan, "The formula uses no fact and no earlier turn.");
  const auto is_own_turn = [&](const std::string& name) {
    for (std::size_t i = 0; i < turns.size(); ++i) {
      if (name == "t" + std::to_string(i + 1)) return can_build_on(turns[i], report.dataset);
    }
    return false;
  };
  formula.rewrite([&](Expr& part) {
    if (part.kind == Expr::Kind::string)
      throw Refusal(Reason::invalid_plan, "A formula holds no quoted text.");
    if (part.kind != Expr::Kind::name || is_own_turn(part.text)) return;
    const auto fact = std::ranges::find(report.facts, part.text, id_of);
    if (fact == report.facts.end() || fact->value.empty())
      throw Refusal(Reason::invalid_plan, part.text + " is no fact or figure of this report.");
    add_once(plan.steps, fact_step(report.dataset, fact->id, part.text));
    part = Expr::name("value", part.text);
  });
  formula.rewrite(expand_lists);
  std::erase_if(plan.steps, [&](const Step& step) {
    return !formula.any([&](const Expr& part) { return part.qualifier == step.name; });  // only counted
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
