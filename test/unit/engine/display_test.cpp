#include "engine/display.h"

#include <gmock/gmock.h>

namespace fundqa {
namespace {

Answer figures_by_key(const std::string& intent, std::vector<std::vector<Cell>> cells) {
  Answer answer;
  answer.answer = "Sentence.";
  answer.status = Status::answered;
  answer.intent = intent;
  answer.rows = {{{"key", "text", Column::Kind::text}, {"pl", "numeric", Column::Kind::number}},
                 std::move(cells)};
  return answer;
}

TEST(Display, AlignsFiguresAndDrawsLossesLeftOfZero) {
  const Answer answer = figures_by_key("top_n", {{"Ölund", "2000"}, {"B", "-1000.001"}, {"C", std::nullopt}});
  EXPECT_THAT(display(answer, Glyphs::ascii),
              testing::ElementsAre("Sentence.", "",                               //
                                   "key           pl",                            //
                                   "Ölund   2,000.00          ################",  //
                                   "B      -1,000.00  ########",                  //
                                   "C"));
}

TEST(Display, SparklineLeavesAGapForAMissingFigure) {
  const Answer answer = figures_by_key("trend", {{"a", "10"}, {"b", "NaN"}, {"c", "13"}, {"d", "17"}});
  EXPECT_EQ(display(answer, Glyphs::blocks).back(), "▁ ▄█");
}

TEST(Display, FiguresThatAreAllTheSame) {
  EXPECT_EQ(display(figures_by_key("top_n", {{"a", "0"}, {"b", "0"}}), Glyphs::ascii).back(), "b     0");
  EXPECT_EQ(display(figures_by_key("trend", {{"a", "5"}, {"b", "5"}}), Glyphs::ascii).back(), "##");
}

TEST(Display, BreaksLongTextsBetweenWords) {
  const std::string word(37, 'w');
  Answer answer;
  answer.answer = word + " " + word + " end";
  answer.suggestions = {word + " " + word};
  EXPECT_THAT(display(answer, Glyphs::ascii),
              testing::ElementsAre(word + " " + word, "end", "- " + word, "  " + word));
}

TEST(Display, RefusalShowsItsReasonAndSuggestions) {
  EXPECT_THAT(display(refused(Refusal(Reason::unknown_name, "No such fund.", {"Alder"})), Glyphs::ascii),
              testing::ElementsAre("Sorry can not find the answer", "No such fund.", "- Alder"));
}

}  // namespace
}  // namespace fundqa
