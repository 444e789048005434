#include "llm/planner.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "llm/client.h"
#include "llm/form.h"
#include "llm/privacy.h"
#include "llm/reply.h"
#include "llm/report.h"
#include "llm/tables.h"
#include "verify/usage.h"
#include "verify/word_gate.h"
#include "verify/written_sql.h"

namespace fundqa {
namespace {

constexpr std::size_t max_reply_text = 1200;

// The reports that the question could be about, if it is about one. Reports never mix, so the
// conversation's wins a tie.
std::vector<const Dataset*> reports_meant(const Question& question, const Turns& turns) {
  const auto last =
      std::find_if(turns.rbegin(), turns.rend(), [](const Turn& turn) { return turn.answered(); });
  std::vector<const Dataset*> reports;
  for (const Reading& reading : question.readings) {
    if (reading.score < question.readings.front().score || !reading.dataset->report) continue;
    if (last != turns.rend() && was_about(*last, *reading.dataset)) return {reading.dataset};
    reports.push_back(reading.dataset);
  }
  return question.readings.front().dataset->report ? reports : std::vector<const Dataset*>{};
}

Proposal proposal_of(decltype(Proposal::content) content) {
  Proposal proposal;
  proposal.content = std::move(content);
  return proposal;
}

Proposal which_report(const std::vector<const Dataset*>& reports, const Question& question) {
  Clarification clarification{"Which report do you mean?", {}};
  for (const Dataset* report : reports)
    clarification.choices.push_back({report->name, report->name + ": " + question.text});
  return proposal_of(clarification);
}

Clarification clarification_in(const Json& reply) {
  constexpr std::size_t max_choices = 5;
  Clarification clarification{clipped(text_at(reply, "/text"), max_reply_text), {}};
  for (const Json& choice : member_at(reply, "/choices")) {
    const std::string question = clipped(text_at(choice, ""), max_reply_text);
    if (!question.empty() && clarification.choices.size() < max_choices)
      clarification.choices.push_back({question, question});
  }
  return clarification;
}

// One question's exchange with the model.
class Planner {
 public:
  Planner(const LlmContext& context, const Question& question, const Turns& turns,
          const Candidates& candidates, const Dataset* report)
      : context_(context),
        question_(question),
        turns_(turns),
        candidates_(candidates),
        values_(context.settings.llm_send_values) {
    if (report != nullptr) report_.emplace(ReportInPlay{*report, read_facts(context.database, *report)});
    prompt_ = report_ ? report_prompt(*report_, question, turns)
                      : query_prompt(context, question, turns, candidates, values_);
  }

  Proposal run(const Attempt& attempt) {
    LlmClient client(context_.http, context_.settings, context_.usage);
    for (int number = 1;; ++number) {
      const std::string text = client.complete(prompt_);
      Json reply = object_in(text);
      values_.restore(reply);
      const std::string kind = kind_of(reply);
      throw_if_refusal(kind, reply);
      try {
        Proposal proposal = proposal_in(kind, reply);
        attempt(proposal);
        return proposal;
      } catch (const Refusal& fault) {
        if (number == max_llm_attempts || !is_mendable(fault, number)) throw;
        prompt_.messages.push_back(clipped(text, prompt_.system.size()));
        prompt_.messages.push_back(repair_request(fault, text));
      }
    }
  }

 private:
  static void throw_if_refusal(const std::string& kind, const Json& reply) {
    static const std::map<std::string, Reason> reasons = {{"unknown_name", Reason::unknown_name},
                                                          {"not_in_data", Reason::not_in_data},
                                                          {"out_of_scope", Reason::out_of_scope}};
    if (!reasons.contains(kind)) return;
    const std::string why = clipped(text_at(reply, "/text"), max_reply_text);
    throw Refusal(reasons.at(kind), why.empty() ? "The LLM found no answer in the data." : why);
  }

  // A name may be misspelt or in the wrong column once; asking twice would invite a like one.
  [[nodiscard]] bool is_mendable(const Refusal& fault, int attempt_number) const {
    return fault.code == Reason::invalid_plan || fault.code == Reason::llm_failed ||
           (fault.code == Reason::not_allowed && context_.settings.intents.empty()) ||
           (fault.code == Reason::unknown_name && attempt_number == 1);
  }

  std::string repair_request(const Refusal& fault, const std::string& reply) {
    const bool is_private = names_private_column(reply, context_.catalog);
    std::string text =
        "Rejected: " +
        values_.screened(clipped(fault.what(), max_reply_text), is_private, reply + question_.text) + "\n";
    if (!report_) text += tables_first_named(reply);
    return text +
           "Mend it. If it is right as it stands, repeat it and say in readings how you took those words. "
           "If the data lacks what is asked, refuse.";
  }

  // The columns of tables that the model reached for and had seen only by name.
  std::string tables_first_named(const std::string& reply) {
    constexpr std::size_t max_tables = 3;
    std::string text;
    std::size_t count = 0;
    for (const DatasetPtr& dataset : context_.catalog.datasets()) {
      const bool was_shown = is_described_in(join(prompt_.messages, "\n"), *dataset);
      if (dataset->report || was_shown || !has_phrase(reply, dataset->name) || ++count > max_tables) continue;
      text += describe_table(*dataset, question_, context_.catalog, values_);
    }
    return text;
  }

  Proposal proposal_in(const std::string& kind, const Json& reply) {
    if (kind == "plan" || kind == "sql") return query_in(kind, reply);
    if (kind == "candidate") return candidate_in(reply);
    const std::string text = clipped(text_at(reply, "/text"), max_reply_text);
    if (kind.empty() || text.empty())
      throw Refusal(Reason::llm_failed, "The LLM's reply does not follow the schema.");
    if (kind == "clarify") return proposal_of(clarification_in(reply));
    if (kind == "concept")
      return proposal_of(Chat{kind, text + " (General knowledge from the LLM, not from your data.)"});
    const std::vector<std::string> shown = numbers_in(prompt_.messages.front());
    for (const std::string& number : numbers_in(text)) {
      if (!contains(shown, number))
        throw Refusal(Reason::invalid_plan, "The LLM's reply states a figure that no query gave.");
    }
    return proposal_of(Chat{kind, text});
  }

  [[nodiscard]] bool follows_up(const Json& reply) const {
    return !turns_.empty() &&
           (member_at(reply, "/follows_up") == true || may_be_elliptical(question_.readings.front()));
  }

  // The rules have tied every word to a candidate, so it needs no holding against the question.
  [[nodiscard]] Proposal candidate_in(const Json& reply) const {
    const std::vector<std::string> numbers = numbers_in(json_text(member_at(reply, "/text")));
    const std::size_t shown = report_ ? 0 : std::min(candidates_.size(), max_candidates_shown);
    for (std::size_t at = 0; at < shown && numbers.size() == 1; ++at) {
      if (numbers.front() != std::to_string(at + 1)) continue;
      const Pass::Candidate& candidate = candidates_[at];
      Proposal proposal = candidate.proposal;
      proposal.assumptions.push_back("The LLM read the question as: " + candidate.question);
      proposal.follows_up = proposal.follows_up || follows_up(reply);
      return proposal;
    }
    reject("The LLM's reply picks no candidate that was listed.");
  }

  Proposal query_in(const std::string& kind, const Json& reply) {
    Proposal proposal;
    proposal.follows_up = follows_up(reply);
    const Exchange exchange{
        question_, turns_, context_.catalog, context_.database, glosses_in(reply), proposal.follows_up};
    if (kind == "sql") {
      if (report_ || context_.settings.llm_trust != Trust::sql)
        throw Refusal(Reason::invalid_plan, "The LLM may write no SQL here, only a plan.");
      const std::string sql = text_at(reply, "/sql");
      const QueryFacts facts = context_.database.inspect(sql, readable_relations(context_.catalog));
      proposal.assumptions = agree(usage_of(sql, facts, context_.catalog), exchange);
      proposal.warnings = check_written_sql(facts, context_.database, context_.catalog);
      proposal.content = WrittenSql{sql};
    } else if (report_) {
      proposal.content = report_plan_in(reply, *report_, question_, turns_);
      proposal.assumptions = gloss_sentences(exchange.glosses);
    } else {
      const Plan plan = plan_in(reply, turns_);
      proposal.assumptions = agree(usage_of(plan, context_.catalog), exchange);
      proposal.content = plan;
    }
    return proposal;
  }

  const LlmContext& context_;
  const Question& question_;
  const Turns& turns_;
  const Candidates& candidates_;
  ValueGate values_;
  std::optional<ReportInPlay> report_;
  Prompt prompt_;
};

}  // namespace

Proposal plan_with_llm(const LlmContext& context, const Question& question, const Turns& turns,
                       const Attempt& attempt, const Candidates& candidates) {
  if (question.readings.front().dataset == nullptr)
    throw Refusal(Reason::not_in_data, "No table is registered that you may read.");
  const bool is_low = context.settings.llm_trust == Trust::low;
  const std::vector<const Dataset*> reports = reports_meant(question, turns);
  if (is_low || reports.size() > 1) {
    Proposal proposal = is_low ? plan_with_form(context, question, turns) : which_report(reports, question);
    attempt(proposal);
    return proposal;
  }
  if (!reports.empty() && !context.settings.llm_send_values) {
    throw Refusal(Reason::not_understood,
                  "This needs the LLM to read the report, and fundqa.llm_send_values is off.");
  }
  return Planner(context, question, turns, candidates, reports.empty() ? nullptr : reports.front())
      .run(attempt);
}

}  // namespace fundqa
