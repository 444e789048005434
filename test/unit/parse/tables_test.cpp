#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <set>

#include "dialogue/route.h"
#include "parse/decide.h"
#include "support/sampled_table.h"

namespace fundqa::test {
namespace {

// A question of tables.txt, which describes its format.
struct TableGolden {
  std::string table;  // its name, a colon and its header
  WordList rows;
  std::string question;
  bool follows_up = false;
  std::string outcome = {};
};

std::vector<TableGolden> table_goldens() {
  std::ifstream file(FUNDQA_SOURCE_DIR "/test/unit/parse/tables.txt");
  std::vector<TableGolden> goldens;
  TableGolden next;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with("table ")) {
      next = {line.substr(6), {}, ""};
    } else if (line.starts_with('|')) {
      next.rows.push_back(line.substr(1));
    } else if (line.starts_with("  => ")) {
      goldens.back().outcome = line.substr(5);
    } else {
      next.follows_up = line.starts_with("> ");
      next.question = next.follows_up ? line.substr(2) : line;
      goldens.push_back(next);
    }
  }
  return goldens;
}

// The steps of a plan without the noise of JSON.
std::string short_text(const Plan& plan) {
  WordList steps;
  Json json = plan_to_json(plan);
  for (Json& step : json["steps"]) {
    step.erase("name");
    const std::string text = replace_all(json_text(step), "\"", "");
    steps.push_back(replace_all(replace_all(text.substr(1, text.size() - 2), ":[", " ["), "],", "] "));
  }
  return join(steps, "; ");
}

class TableConversation {
 public:
  explicit TableConversation(const TableGolden& golden) {
    const WordList table = split(golden.table, ':');
    const Dataset& dataset = catalog_.add(sampled_dataset(table.at(0), table.at(1), golden.rows));
    const WordList columns = split(table.at(1), ',');
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const std::string name = split(columns[at], ' ').at(0);
      WordList values;
      for (const std::string& row : golden.rows) values.push_back(split(row, '|').at(at));
      catalog_.set_values(dataset.name, name, values);
      if (columns[at].ends_with("date"))
        catalog_.set_dates(dataset.name, name, std::ranges::min(values), std::ranges::max(values));
    }
  }

  void forget() { turns_.clear(); }

  // The plan, the choices of a question back, or "refused".
  std::string ask(const std::string& text) {
    last = {};
    try {
      const Question question = read_question(text, catalog_, dataset_in_mind(turns_, catalog_));
      const auto outcome = plan_with_rules(question, turns_, catalog_);
      const auto* pass = std::get_if<Pass>(&outcome);
      last = pass == nullptr ? std::get<Proposal>(outcome) : pass->question_back.value_or(Proposal());
    } catch (const Refusal&) {
      return "refused";
    }
    if (const auto* asked = std::get_if<Clarification>(&last.content)) return "asks: " + asked->text;
    const Plan* plan = std::get_if<Plan>(&last.content);
    if (plan == nullptr || plan->steps.empty()) return "refused";
    Turn& turn = turns_.emplace_back();
    std::tie(turn.question, turn.notes, turn.plan) = std::tie(text, last.notes, *plan);
    return short_text(*plan);
  }

  Proposal last;

 private:
  FakeCatalog catalog_;
  Turns turns_;
};

// Calls `test` with each golden, in a conversation about its table.
void for_each_table_golden(const std::function<void(TableConversation&, const TableGolden&)>& test) {
  std::unique_ptr<TableConversation> conversation;
  std::string table;
  for (const TableGolden& golden : table_goldens()) {
    if (std::exchange(table, golden.table) != golden.table)
      conversation = std::make_unique<TableConversation>(golden);
    if (!golden.follows_up) conversation->forget();
    test(*conversation, golden);
  }
}

TEST(Tables, GoldensHoldAndUseEveryRule) {
  std::set<std::string> used;
  for_each_table_golden([&](TableConversation& conversation, const TableGolden& golden) {
    EXPECT_EQ(conversation.ask(golden.question), golden.outcome) << golden.question;
    used.insert(conversation.last.rules.begin(), conversation.last.rules.end());
  });
  std::set<std::string> unused;
  for (const parse::Rule& rule : parse::Grammar::of("en", parse::tables).rules()) {
    if (!used.contains(rule.name)) unused.insert(rule.name);
  }
  EXPECT_THAT(unused, testing::IsEmpty());
}

TEST(Tables, AWordThatNoRuleTakesStopsTheAnswerWhereverItStands) {
  std::mt19937 random(1);
  for_each_table_golden([&](TableConversation& conversation, const TableGolden& golden) {
    // After "contains", any word is the text to look for.
    if (golden.follows_up || golden.question.find("contain") != std::string::npos) return;
    WordList words = split(golden.question, ' ');
    words.insert(words.begin() + static_cast<std::ptrdiff_t>(random() % (words.size() + 1)), "zebra");
    EXPECT_EQ(conversation.ask(join(words, " ")), "refused") << join(words, " ");
  });
}

TEST(Tables, CourtesyChangesNoPlan) {
  for_each_table_golden([&](TableConversation& conversation, const TableGolden& golden) {
    if (golden.follows_up || !golden.outcome.starts_with("from")) return;
    EXPECT_EQ(conversation.ask(golden.question + " please?"), golden.outcome) << golden.question;
  });
}

TEST(Tables, AQuestionWithTooManyParsesIsRefused) {
  std::string text = "market value";
  for (int count = 0; count < 60; ++count) text += " of Alder or Birch and Energy";
  EXPECT_EQ(TableConversation(table_goldens().at(0)).ask(text), "refused");
}

TEST(Tables, AMalformedRuleIsNamedByItsLine) {
  for (const char* rule : {"Part -> Nothing", "Part -> \"x\" => unheard_of(1)", "Part -> \"x\" => keep(f)"}) {
    const std::string text = std::string("[name]\n") + rule + "\n";
    EXPECT_THAT(
        [&] {
          parse::Grammar({{"rules.txt", text}}, parse::tables);
        },
        testing::ThrowsMessage<std::logic_error>(testing::StartsWith("rules.txt:2: ")))
        << rule;
  }
}

}  // namespace
}  // namespace fundqa::test
