#include "rules/report.h"

#include <algorithm>

#include "base/text.h"
#include "rules/arithmetic_grammar.h"
#include "rules/arithmetic_plans.h"

namespace fundqa {
namespace {

// Beyond this, a question must name its report.
constexpr std::size_t max_reports_tried = 20;

// The text with blanks in place of the report's name, if it has that. Its length stays the same.
std::optional<std::string> without_report_name(const std::string& text, const Dataset& report) {
  std::vector<std::string> names = report.wording.synonyms;
  names.insert(names.begin(), {report.name, report.wording.label});
  const std::vector<Token> asked = tokenize(text);
  for (const std::string& name : names) {
    const std::vector<Token> tokens = tokenize(name);
    const auto found = std::ranges::search(asked, tokens, {}, &Token::text, &Token::text);
    if (found.empty()) continue;
    const std::size_t length = found.back().end - found.front().begin;
    return std::string(text).replace(found.front().begin, length, length, ' ');
  }
  return std::nullopt;
}

class ReportPlanner {
 public:
  using Outcome = std::variant<Proposal, Pass>;

  ReportPlanner(const Question& question, const Turns& turns, Catalog& catalog)
      : question_(question),
        turns_(turns),
        catalog_(catalog),
        words_(arithmetic::ArithmeticWords::of(question.language)) {
    for (const DatasetPtr& dataset : catalog.datasets()) {
      if (dataset->report) reports_.push_back(dataset.get());
    }
    const Dataset* in_mind = dataset_in_mind(turns, catalog);
    if (in_mind != nullptr && in_mind->report) in_mind_ = in_mind;
  }

  Outcome plan() {
    if (const Dataset* named = named_report()) return plan_on_named(*named);
    if (reports_.size() == 1) return plan_on(*reports_.front(), question_.text);
    if (in_mind_ != nullptr) {
      Outcome outcome = plan_on(*in_mind_, question_.text);
      if (fits(outcome)) return outcome;
    }
    return plan_on_any();
  }

  Outcome plan_or(const std::function<Outcome()>& plan_on_tables) {
    const bool goes_first = in_mind_ != nullptr || named_report() != nullptr;
    std::optional<Outcome> own;
    if (goes_first && fits(own.emplace(plan()))) return *own;
    try {
      Outcome other = plan_on_tables();
      if (is_plan(other)) return other;
      if (!own) own = plan();
      const bool is_better =
          std::holds_alternative<Proposal>(other) ? is_plan(*own) : goes_first || fits(*own);
      return is_better ? *own : other;
    } catch (const Refusal&) {
      // That no table has the name or the period is not final, since a report may have it.
      if (!own) own = plan();
      if (named_report() != nullptr || fits(*own)) return *own;
      throw;
    }
  }

 private:
  static bool fits(const Outcome& outcome) {
    return std::holds_alternative<Proposal>(outcome) || std::get<Pass>(outcome).question_back;
  }

  static bool is_plan(const Outcome& outcome) {
    const auto* proposal = std::get_if<Proposal>(&outcome);
    return proposal != nullptr && std::holds_alternative<Plan>(proposal->content);
  }

  [[nodiscard]] Pass pass(const std::string& key) const {
    return {Refusal(Reason::not_understood, words_.say(key))};
  }

  // The longest name wins: "acme 2009" over "acme".
  [[nodiscard]] const Dataset* named_report() const {
    const Dataset* named = nullptr;
    std::ptrdiff_t most_blanks = 0;
    for (const Dataset* report : reports_) {
      const std::optional<std::string> rest = without_report_name(question_.text, *report);
      if (!rest || std::ranges::count(*rest, ' ') <= most_blanks) continue;
      named = report;
      most_blanks = std::ranges::count(*rest, ' ');
    }
    return named;
  }

  Outcome plan_on_named(const Dataset& report) {
    // The name may be a label too, as in a report called "ups".
    Outcome whole = plan_on(report, question_.text);
    if (is_plan(whole)) return whole;
    const std::string rest = without_report_name(question_.text, report).value();
    if (in_mind_ == nullptr || in_mind_ == &report || !says_nothing(rest)) return plan_on(report, rest);

    // "And for Birch?" asks the last question of that report, which works if the question was complete.
    const std::string& last = turns_.back().question;
    Outcome again = plan_on(report, without_report_name(last, *in_mind_).value_or(last));
    return is_plan(again) ? again : pass("no_earlier");
  }

  [[nodiscard]] bool says_nothing(const std::string& text) const {
    std::vector<std::string> unused;
    return arithmetic::has_only(
        arithmetic::read_phrase(text, words_, nullptr, arithmetic::Quotes::any, unused), {});
  }

  // The one report that can answer, or a question back if several can.
  Outcome plan_on_any() {
    if (reports_.size() > max_reports_tried) return pass("which_report");
    std::optional<Outcome> found;
    std::vector<Clarification::Choice> choices;
    for (const Dataset* report : reports_) {
      Outcome outcome = plan_on(*report, question_.text);
      if (fits(outcome)) choices.push_back({report->name, question_.text + " " + report->name});
      if (fits(outcome) || !found) found = std::move(outcome);
    }
    if (choices.size() < 2) return found.value_or(pass("incomplete"));
    Proposal proposal;
    proposal.content = Clarification{words_.say("which_dataset", {listed(choices)}), choices};
    return proposal;
  }

  Outcome plan_on(const Dataset& dataset, const std::string& text) {
    using namespace arithmetic;
    const Report report{dataset, catalog_.facts(dataset)};
    const Cells cells(dataset, report.facts, words_, text);
    const Memory memory(recent_results(turns_, question_.text, &report, catalog_), !turns_.empty(), words_);
    try {
      const Program program = Grammar(words_, &cells, memory).read(text);
      // Numbers alone are a step of the conversation, or else no question about a report.
      if (program.term.facts().empty() && (!program.term.is_call() || memory.results().empty()))
        return pass("incomplete");
      Proposal proposal;
      proposal.content = plan_of(program.term, &report, program.output);
      proposal.assumptions = program.assumptions;
      if (reports_.size() > 1) proposal.assumptions.push_back(words_.say("from_report", {dataset.name}));
      proposal.follows_up = !memory.results().empty();
      return proposal;
    } catch (const Unread& unread) {
      if (unread.tie.labels.empty()) return Pass{unread};
      Proposal proposal;
      proposal.content = ask_which(unread.tie);
      if (unread.tie.near) return proposal;
      return Pass{unread, proposal};
    }
  }

  [[nodiscard]] Clarification ask_which(const arithmetic::Unread::Tie& tie) const {
    std::vector<Clarification::Choice> choices;
    for (const std::string& label : tie.labels) {
      const std::size_t end = std::min(tie.end, question_.text.size());
      choices.push_back({label, question_.text.substr(0, end) + " " + label + question_.text.substr(end)});
    }
    return {words_.say("which_name", {tie.words, listed(choices)}), choices};
  }

  [[nodiscard]] std::string listed(const std::vector<Clarification::Choice>& choices) const {
    std::vector<std::string> replies;
    for (const Clarification::Choice& choice : choices) replies.push_back(choice.reply);
    return join(replies, " " + words_.say("or") + " ");
  }

  const Question& question_;
  const Turns& turns_;
  Catalog& catalog_;
  const arithmetic::ArithmeticWords& words_;
  std::vector<const Dataset*> reports_;
  const Dataset* in_mind_ = nullptr;
};

}  // namespace

std::variant<Proposal, Pass> plan_report(const Question& question, const Turns& turns, Catalog& catalog) {
  return ReportPlanner(question, turns, catalog).plan();
}

std::variant<Proposal, Pass> plan_report_or_tables(
    const Question& question, const Turns& turns, Catalog& catalog,
    const std::function<std::variant<Proposal, Pass>()>& plan_on_tables) {
  return ReportPlanner(question, turns, catalog).plan_or(plan_on_tables);
}

}  // namespace fundqa
