#include "engine/evaluation.h"

#include <gtest/gtest.h>

namespace fundqa {
namespace {

Rows day_and_figure(std::vector<std::vector<Cell>> cells) {
  return {{{"day", "date", Column::Kind::text}, {"figure", "numeric", Column::Kind::number}},
          std::move(cells)};
}

std::string_view judge_two_days(std::vector<std::vector<Cell>> expected, bool ordered = false) {
  Answer answer;
  answer.status = Status::answered;
  answer.rows = day_and_figure({{"2024-01-01", "1.004"}, {"2024-01-02", "2"}});
  return judge(answer, day_and_figure(std::move(expected)), ordered);
}

TEST(Judge, ComparesToTwoDecimalsAndReadsMidnightAsADate) {
  EXPECT_EQ(judge_two_days({{"2024-01-01T00:00:00+00:00", "1"}, {"2024-01-02", "2.000"}}), "right");
  EXPECT_EQ(judge_two_days({{"2024-01-01", "1.01"}, {"2024-01-02", "2"}}), "wrong");
}

TEST(Judge, FiguresMustStayWithTheirKeys) {
  EXPECT_EQ(judge_two_days({{"2024-01-01", "2"}, {"2024-01-02", "1"}}), "wrong");
  EXPECT_EQ(judge_two_days({{"2024-01-01", "1"}}), "wrong");
}

TEST(Judge, OrderCountsOnlyWhenAsked) {
  EXPECT_EQ(judge_two_days({{"2024-01-02", "2"}, {"2024-01-01", "1"}}), "right");
  EXPECT_EQ(judge_two_days({{"2024-01-02", "2"}, {"2024-01-01", "1"}}, true), "wrong");
}

TEST(Judge, AnOutageIsNoRightRefusal) {
  EXPECT_EQ(judge(refused(Refusal(Reason::unknown_name, "")), std::nullopt, false), "right");
  EXPECT_EQ(judge(refused(Refusal(Reason::llm_failed, "")), std::nullopt, false), "declined");
}

}  // namespace
}  // namespace fundqa
