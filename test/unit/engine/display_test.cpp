#include "engine/display.h"

#include <gmock/gmock.h>

namespace fundqa {
namespace {

Answer figures_by_key(const std::string& intent, std::vector<std::vector<Cell>> cells) {
  Answer answer;
  answer.answer = "Sentence.";
  answer.status = Status::answered;
  answer.intent = intent;
  answer.provenance = parse_json(
      R"({"title": "Title", "columns": [{"label": "fund", "role": "key"}, {"label": "P&L", "role": "figure"}]})");
  if (intent == "trend") answer.provenance["columns"][0]["role"] = "time";
  answer.rows = {{{"key", "text", Column::Kind::text}, {"pl", "numeric", Column::Kind::number}},
                 std::move(cells)};
  return answer;
}

TEST(Display, AlignsFiguresAndDrawsLossesLeftOfZero) {
  const Answer answer = figures_by_key("top_n", {{"Ölund", "2000"}, {"B", "-1000.001"}, {"C", std::nullopt}});
  EXPECT_THAT(display(answer, Glyphs::ascii),
              testing::ElementsAre("Title", "",                                   //
                                   "Fund         P&L",                            //
                                   "Ölund   2,000.00          ################",  //
                                   "B      -1,000.00  ########",                  //
                                   "C"));
}

TEST(Display, SparklineLeavesAGapForAMissingFigure) {
  const Answer answer = figures_by_key("trend", {{"a", "10"}, {"b", "NaN"}, {"c", "13"}, {"d", "17"}});
  EXPECT_EQ(display(answer, Glyphs::blocks).back(), "▁ ▄█");
}

TEST(Display, FiguresThatAreAllTheSame) {
  EXPECT_EQ(display(figures_by_key("top_n", {{"a", "0"}, {"b", "0"}}), Glyphs::ascii).back(), "b       0");
  EXPECT_EQ(display(figures_by_key("trend", {{"a", "5"}, {"b", "5"}, {"c", "5"}, {"d", "5"}}), Glyphs::ascii)
                .back(),
            "####");
}

TEST(Display, ShowsAScreenfulAndCountsTheRest) {
  std::vector<std::vector<Cell>> cells;
  for (int day = 1000; day < 2000; ++day) cells.push_back({std::to_string(day), "1.0769"});
  const auto ranking = display(figures_by_key("top_n", cells), Glyphs::ascii);
  EXPECT_EQ(ranking.size(), 28U);
  EXPECT_EQ(ranking.back(), "(976 more rows)");
  EXPECT_THAT(display(figures_by_key("trend", cells), Glyphs::ascii),
              testing::IsSupersetOf({"1000  1.0769", "(976 more rows)", "1999  1.0769"}));
}

TEST(Display, BreaksLongTextsBetweenWords) {
  const std::string word(37, 'w');
  Answer answer;
  answer.answer = word + " " + word + " end";
  const std::string other(37, 'o');
  answer.suggestions = {other + " " + other};
  EXPECT_THAT(display(answer, Glyphs::ascii),
              testing::ElementsAre(word + " " + word, "end", "Try: " + other, "     " + other));
}

TEST(Display, RefusalShowsItsReasonAndSuggestions) {
  EXPECT_THAT(display(refused(Refusal(Reason::unknown_name, "No such fund.", {"Alder"})), Glyphs::ascii),
              testing::ElementsAre("Sorry can not find the answer", "No such fund.", "Try: Alder"));
}

}  // namespace
}  // namespace fundqa
