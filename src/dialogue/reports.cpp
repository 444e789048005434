#include "dialogue/reports.h"

#include <algorithm>

#include "base/text.h"
#include "dialogue/earlier_results.h"
#include "parse/reports/reader.h"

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
      : question_(question), turns_(turns), catalog_(catalog), words_(reports::Words::of(question.language)) {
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
    const std::string rest = without_report_name(question_.text, report).value_or("");
    if (in_mind_ == nullptr || in_mind_ == &report || !reports::says_nothing(rest, words_))
      return plan_on(report, rest);

    // "And for Birch?" asks the last question of that report, which works if the question was complete.
    const std::string& last = turns_.back().question;
    Outcome again = plan_on(report, without_report_name(last, *in_mind_).value_or(last));
    return is_plan(again) ? again : pass("no_earlier");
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
    const reports::Report report{dataset, catalog_.facts(dataset)};
    const reports::Memory memory(recent_results(turns_, question_.text, &report, catalog_), !turns_.empty());
    Outcome outcome = reports::read(text, words_, &report, memory, question_.text);
    if (is_plan(outcome) && reports_.size() > 1)
      std::get<Proposal>(outcome).assumptions.push_back(words_.say("from_report", {dataset.name}));
    return outcome;
  }

  [[nodiscard]] std::string listed(const std::vector<Clarification::Choice>& choices) const {
    std::vector<std::string> replies;
    for (const Clarification::Choice& choice : choices) replies.push_back(choice.reply);
    return join(replies, " " + words_.say("or") + " ");
  }

  const Question& question_;
  const Turns& turns_;
  Catalog& catalog_;
  const reports::Words& words_;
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

std::optional<Proposal> plan_arithmetic(const Question& question, const Turns& turns, Catalog& catalog) {
  const reports::Memory memory(reports::recent_results(turns, question.text, nullptr, catalog), true);
  if (memory.results().empty()) return std::nullopt;
  auto outcome =
      reports::read(question.text, reports::Words::of(question.language), nullptr, memory, question.text);
  if (auto* pass = std::get_if<Pass>(&outcome)) return std::move(pass->question_back);
  return std::get<Proposal>(std::move(outcome));
}

}  // namespace fundqa
