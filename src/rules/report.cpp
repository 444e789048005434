#include "rules/report.h"

#include <algorithm>

#include "base/text.h"
#include "rules/arithmetic_grammar.h"

namespace fundqa {
namespace {

// Beyond this, a question must name its report.
constexpr std::size_t max_reports_tried = 20;

using Outcome = std::variant<Proposal, Pass>;

Pass report_pass(const std::string& reason) { return {Refusal(Reason::not_understood, reason)}; }

// The question with blanks in place of the report's name, if it has that.
std::optional<std::string> without_report_name(const std::string& question, const Dataset& report) {
  std::vector<std::string> names = report.wording.synonyms;
  names.push_back(report.name);
  names.push_back(report.wording.label);
  const std::vector<Token> asked = tokenize(question);
  for (const std::string& name : names) {
    const std::vector<Token> tokens = tokenize(name);
    const auto found = std::ranges::search(asked, tokens, {}, &Token::text, &Token::text);
    if (found.empty()) continue;
    const std::size_t length = found.back().end - found.front().begin;
    return std::string(question).replace(found.front().begin, length, length, ' ');
  }
  return std::nullopt;
}

const Dataset* report_in_mind(const Turns& turns, const Catalog& catalog) {
  const auto last =
      std::find_if(turns.rbegin(), turns.rend(), [](const Turn& turn) { return turn.answered(); });
  if (last == turns.rend() || !last->plan) return nullptr;
  for (const Step& step : last->plan->steps) {
    const Dataset* dataset = catalog.find(step.from);
    if (dataset != nullptr && dataset->report) return dataset;
  }
  return nullptr;
}

Proposal asking_back(const arithmetic::Words& words, const std::string& what,
                     std::vector<Clarification::Choice> choices) {
  std::vector<std::string> replies;
  for (const Clarification::Choice& choice : choices) replies.push_back(choice.reply);
  const std::string options = join(replies, " " + words.say("or") + " ");
  Proposal proposal;
  proposal.content = Clarification{
      what.empty() ? words.say("which_dataset", {options}) : words.say("which_name", {what, options}),
      std::move(choices)};
  return proposal;
}

// `text` is the question as it is to be read; it has the same length.
Outcome plan_on_report(const Dataset& report, const Question& question, const std::string& text,
                       const Turns& turns, Catalog& catalog) {
  using namespace arithmetic;
  const Words& words = Words::of(question.language);
  const std::vector<Fact> facts = catalog.facts(report);
  const Labels labels(report, facts, words);
  Operands operands(words, &labels, results_of(turns, &report, facts));
  try {
    const Program program = Grammar(words, operands).read(words.read(text, labels.texts()));
    if (program.term.facts().empty()) return report_pass(words.say("incomplete"));
    Proposal proposal;
    proposal.content = plan_of(program.term, &report, program.output);
    proposal.assumptions = program.assumptions;
    proposal.follows_up = operands.followed_up;
    return proposal;
  } catch (const Unread& unread) {
    std::vector<Clarification::Choice> choices;
    for (const std::string& label : unread.choices) {
      choices.push_back({label, std::string(question.text).insert(unread.end, " " + label)});
    }
    if (choices.empty()) return report_pass(unread.what());
    return asking_back(words, unread.words, std::move(choices));
  }
}

}  // namespace

std::variant<Proposal, Pass> plan_report(const Question& question, const Turns& turns, Catalog& catalog) {
  const arithmetic::Words& words = arithmetic::Words::of(question.language);
  std::vector<const Dataset*> reports;
  for (const DatasetPtr& dataset : catalog.datasets()) {
    if (dataset->report) reports.push_back(dataset.get());
  }
  if (reports.empty()) return report_pass(words.say("incomplete"));

  // The longest name wins: "acme 2009" over "acme".
  const Dataset* named = nullptr;
  std::string rest = question.text;
  for (const Dataset* report : reports) {
    const std::optional<std::string> text = without_report_name(question.text, *report);
    if (!text || std::ranges::count(*text, ' ') <= std::ranges::count(rest, ' ')) continue;
    named = report;
    rest = *text;
  }
  if (named != nullptr) {
    // The name may be a label too, as in a report called "ups".
    Outcome whole = plan_on_report(*named, question, question.text, turns, catalog);
    const auto* proposal = std::get_if<Proposal>(&whole);
    if (proposal != nullptr && std::holds_alternative<Plan>(proposal->content)) return whole;
    return plan_on_report(*named, question, rest, turns, catalog);
  }
  if (reports.size() == 1) return plan_on_report(*reports.front(), question, question.text, turns, catalog);

  if (const Dataset* in_mind = report_in_mind(turns, catalog)) {
    Outcome outcome = plan_on_report(*in_mind, question, question.text, turns, catalog);
    if (auto* proposal = std::get_if<Proposal>(&outcome)) {
      proposal->follows_up = true;
      return outcome;
    }
  }
  if (reports.size() > max_reports_tried) return report_pass(words.say("which_report"));
  std::optional<Outcome> found;
  std::vector<Clarification::Choice> choices;
  for (const Dataset* report : reports) {
    Outcome outcome = plan_on_report(*report, question, question.text, turns, catalog);
    const bool fits = std::holds_alternative<Proposal>(outcome);
    if (fits) choices.push_back({report->name, question.text + " " + report->name});
    if (fits || !found) found = std::move(outcome);
  }
  return choices.size() > 1 ? asking_back(words, "", std::move(choices)) : *found;
}

}  // namespace fundqa
