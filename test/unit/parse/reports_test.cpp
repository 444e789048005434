#include "dialogue/reports.h"

#include <gtest/gtest.h>

#include <fstream>
#include <set>

#include "ingest/report.h"
#include "parse/reports/reader.h"
#include "plan/fact_step.h"
#include "support/fake_catalog.h"

namespace fundqa::test {
namespace {

// A question of reports.txt, which describes its format.
struct ReportGolden {
  Json cells;
  std::string body;
  std::string language;
  std::string question;
  bool follows_up = false;
  std::string meaning = {};
  std::string program = {};
};

std::vector<ReportGolden> report_goldens() {
  std::ifstream file(FUNDQA_SOURCE_DIR "/test/unit/parse/reports.txt");
  std::vector<ReportGolden> goldens;
  ReportGolden next;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::string rest(trim(line.substr(line.find(' ') + 1)));
    if (line.starts_with("report ")) {
      next = {Json::array(), "", rest, ""};
    } else if (line.starts_with("text ")) {
      next.body = rest;
    } else if (line.starts_with('|')) {
      Json& row = next.cells.emplace_back(Json::array());
      for (const std::string& cell : split(line, '|')) row.push_back(cell == "." ? "" : cell);
    } else if (line.starts_with("  => ")) {
      goldens.back().program = line.substr(5);
    } else if (line.starts_with("  ")) {
      goldens.back().meaning = rest;
    } else {
      next.follows_up = line.starts_with("> ");
      next.question = next.follows_up ? rest : line;
      goldens.push_back(next);
    }
  }
  return goldens;
}

class ReportConversation {
 public:
  explicit ReportConversation(const ReportGolden& golden) : language_(golden.language) {
    const ingest::Report report = ingest::read_report(golden.cells, golden.body);
    Dataset dataset;
    dataset.name = "filing";
    dataset.report = true;
    dataset.description = report.caption;
    catalog_.add(dataset);
    catalog_.set_facts(dataset.name, facts_ = report.facts);
  }

  // The program with its figures, the choices of a question back, or "refused".
  std::string ask(const std::string& text) {
    Question question;
    question.text = text;
    question.language = language_;
    const auto outcome = plan_report(question, turns_, catalog_);
    Turn& turn = turns_.emplace_back();
    const auto* pass = std::get_if<Pass>(&outcome);
    last = pass == nullptr ? std::get<Proposal>(outcome) : pass->question_back.value_or(Proposal());
    if (const auto* asked = std::get_if<Clarification>(&last.content)) {
      WordList replies;
      for (const Clarification::Choice& choice : asked->choices) replies.push_back(choice.reply);
      return "asks " + join(replies, " | ");
    }
    if (pass != nullptr) return "refused";
    const Plan& plan = std::get<Plan>(last.content);
    turn.plan = plan;
    turn.value = "0";
    return program_of(plan, plan.steps.back());
  }

  Proposal last;

 private:
  [[nodiscard]] std::string program_of(const Plan& plan, const Step& step) const {
    return step.from.empty() ? formula(plan, step.select[0].expr, false) : fact_of(step, facts_)->value;
  }

  [[nodiscard]] std::string formula(const Plan& plan, const Expr& expr, bool is_inner) const {
    if (expr.kind == Expr::Kind::name)
      return program_of(plan, *std::ranges::find(plan.steps, expr.qualifier, &Step::name));
    if (expr.args.empty()) return expr.text;
    const bool is_infix = expr.text.size() == 1;
    WordList args;
    for (const Expr& arg : expr.args) args.push_back(formula(plan, arg, is_infix));
    if (!is_infix) return expr.text + "(" + join(args, ", ") + ")";
    const std::string text = join(args, " " + expr.text + " ");
    return is_inner ? "(" + text + ")" : text;
  }

  std::string language_;
  FakeCatalog catalog_;
  std::vector<Fact> facts_;
  Turns turns_;
};

TEST(Reports, GoldensHoldAndUseEveryRule) {
  std::unique_ptr<ReportConversation> conversation;
  std::set<std::string> used;
  for (const ReportGolden& golden : report_goldens()) {
    if (!golden.follows_up) conversation = std::make_unique<ReportConversation>(golden);
    EXPECT_EQ(conversation->ask(golden.question), golden.program) << golden.question;
    EXPECT_EQ(conversation->last.parse, golden.meaning) << golden.question;
    used.insert(conversation->last.rules.begin(), conversation->last.rules.end());
  }
  // These leave no trace in a plan: what is passed over, and what only stops an answer.
  used.insert({"small_words", "loose_words", "same_period", "not_a_figure", "other_report"});
  for (const parse::Rule& rule : reports::grammar_of("ru").rules())
    EXPECT_TRUE(used.contains(rule.name)) << rule.name;
}

TEST(Reports, AWordThatNoRuleTakesStopsTheAnswer) {
  for (const ReportGolden& golden : report_goldens()) {
    if (golden.follows_up || golden.meaning.empty()) continue;
    for (const std::string& text : {"zebra " + golden.question, golden.question + " not"})
      EXPECT_EQ(ReportConversation(golden).ask(text), "refused") << text;
  }
}

TEST(Reports, AQuestionWithTooManyParsesIsRefused) {
  std::string text = "What is net sales in 2009";
  for (int count = 0; count < 14; ++count) text += " less sales over sales";
  EXPECT_EQ(ReportConversation(report_goldens().at(0)).ask(text), "refused");
  text = "What is sales in 1990";
  for (int count = 0; count < 35; ++count) text += " + 2";
  EXPECT_EQ(ReportConversation(report_goldens().at(0)).ask(text), "refused");
}

TEST(Reports, OnlyAnOpeningSaysNothing) {
  const reports::Words& words = reports::Words::of("en");
  EXPECT_TRUE(reports::says_nothing("And what about for    ?", words));
  EXPECT_FALSE(reports::says_nothing("And the sales of    ?", words));
}

}  // namespace
}  // namespace fundqa::test
