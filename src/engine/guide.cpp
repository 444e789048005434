#include "engine/guide.h"

#include "answer/execute.h"
#include "answer/method.h"
#include "base/text.h"
#include "compile/compile.h"
#include "dialogue/guide_words.h"
#include "dialogue/overview.h"
#include "engine/progress.h"
#include "engine/runner.h"
#include "engine/suggestions.h"
#include "llm/verified.h"

namespace fundqa {
namespace {

class Guide {
 public:
  Guide(const Backend& backend, Catalog& catalog, Progress& progress, const std::string& language)
      : backend_(backend), catalog_(catalog), progress_(progress), book_(guide_book(language)) {}

  // Nothing if the text is better read as a question.
  std::optional<Answer> reply(const GuideRequest& request, Turns& turns) {
    using Kind = GuideRequest::Kind;
    if (request.kind == Kind::help) return catalog_.datasets().empty() ? std::nullopt : std::optional(help());
    if (request.kind == Kind::describe) {
      const Dataset* dataset = dataset_called(request.topic, catalog_, request.language);
      return dataset == nullptr ? std::nullopt : std::optional(describe(*dataset));
    }
    if (request.kind == Kind::restart) {
      Answer answer = chat({book_.say("guide.restarted")});
      turns.clear();
      return answer;
    }
    const auto last = std::find_if(turns.rbegin(), turns.rend(), std::mem_fn(&Turn::answered));
    if (last == turns.rend()) return chat({book_.say("guide.no_answer_yet")});
    const std::optional<Plan>& plan = last->plan;
    if (!plan) return about_written_sql(request.kind, *last);
    const CheckedPlan checked = check(*plan, catalog_, book_.language());
    if (request.kind == Kind::sql)
      return with_sql("guide.sql", *last, compile(checked, catalog_, Periods::fixed));
    return request.kind == Kind::method ? method(*last, checked) : dispute(*last, checked);
  }

 private:
  // The questions also stand in the text, since many clients show nothing else.
  Answer chat(std::vector<std::string> lines, const char* heading = "",
              std::vector<std::string> questions = {}) {
    if (!questions.empty()) lines.push_back(book_.say(heading));
    for (const std::string& question : questions) lines.push_back("- " + question);
    Proposal proposal;
    proposal.content = Chat{"meta", join(lines, "\n")};
    Answer answer =
        Runner(backend_, catalog_, progress_, Runner::Mode::answer).run(proposal, book_.language());
    answer.suggestions = std::move(questions);
    return answer;
  }

  Suggester suggester() {
    constexpr std::size_t wanted = 5;
    return make_suggester(backend_, catalog_, book_.language(), wanted);
  }

  Answer describe(const Dataset& dataset) {
    return chat({overview_of(dataset, catalog_, backend_.database, book_)}, "overview.examples",
                suggester().examples({&dataset}));
  }

  Answer help() {
    std::vector<const Dataset*> datasets;
    for (const DatasetPtr& dataset : catalog_.datasets()) datasets.push_back(dataset.get());
    if (datasets.size() == 1) return describe(*datasets[0]);
    return chat({book_.say("overview.datasets", {dataset_names(catalog_, book_)}),
                 book_.say("overview.more", {datasets[0]->name})},
                "overview.examples", suggester().examples(datasets));
  }

  Answer with_sql(const char* form, const Turn& turn, const std::string& sql) {
    Answer answer = chat({book_.say(form, {turn.question}), sql});
    answer.sql = sql;
    return answer;
  }

  Answer method(const Turn& turn, const CheckedPlan& checked) {
    std::vector<std::string> lines = method_of(checked, catalog_, book_.language());
    lines.insert(lines.begin(), book_.say("guide.method", {turn.question}));
    lines.insert(lines.end(), checked.assumptions().begin(), checked.assumptions().end());
    return chat(lines);
  }

  // The log finds the disputed entry by this plan.
  static Answer disputing(Answer answer, Json plan) {
    answer.plan = std::move(plan);
    answer.provenance["disputed"] = true;
    return answer;
  }

  Answer dispute(const Turn& turn, const CheckedPlan& checked) {
    const Question question = read_question(turn.question, catalog_, checked.queries().front().dataset);
    const std::vector<std::string> others = suggester().other_readings(question, checked);
    std::vector<std::string> lines = {
        book_.say("guide.disputed", {turn.question, describe_plan(checked, catalog_, book_.language())})};
    if (others.empty()) lines.push_back(book_.say("guide.no_other_reading"));
    return disputing(chat(lines, "guide.other_readings", others), plan_to_json(checked.plan()));
  }

  Answer about_written_sql(GuideRequest::Kind kind, const Turn& turn) {
    if (kind == GuideRequest::Kind::dispute)
      return disputing(chat({book_.say("guide.disputed_sql", {turn.question})}), plan_of_sql(turn.sql));
    return with_sql(kind == GuideRequest::Kind::sql ? "guide.sql" : "guide.method_of_sql", turn, turn.sql);
  }

  const Backend& backend_;
  Catalog& catalog_;
  Progress& progress_;
  const Phrasebook& book_;
};

}  // namespace

std::optional<Answer> guide(const Backend& backend, const std::string& text, Turns& turns) {
  if (backend.settings.planner == PlannerChoice::llm) return std::nullopt;
  const std::optional<GuideRequest> request = read_guide_request(text);
  // "Reset" may be the reply to a question back.
  const auto is_choice = [&](const Clarification::Choice& choice) {
    return fold(choice.reply) == fold(trim(text));
  };
  if (!request) return std::nullopt;
  if (const std::optional<Clarification> asked = turns.empty() ? std::nullopt : turns.back().clarification;
      asked && std::ranges::any_of(asked->choices, is_choice))
    return std::nullopt;
  Progress progress(backend);
  std::optional<Answer> answer;
  try {
    const std::unique_ptr<Catalog> catalog = open_catalog(backend.database, backend.settings);
    const LlmContext context{backend.database, backend.http, *catalog, backend.settings, progress.usage};
    if (!verified_as(context, text).empty()) return std::nullopt;
    answer = Guide(backend, *catalog, progress, request->language).reply(*request, turns);
  } catch (const Refusal& refusal) {
    answer = refused(refusal);
  }
  if (answer) answer->trace = progress.finish(*answer);
  return answer;
}

}  // namespace fundqa
