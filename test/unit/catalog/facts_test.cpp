#include <gmock/gmock.h>

#include "support/fake_catalog.h"

namespace fundqa::test {
namespace {

Dataset readings(const std::string& definition) {
  return make_dataset("readings", {{"day", "date"}, {"north", "numeric"}, {"south", "numeric"}}, definition);
}

TEST(Facts, KindGivesTheRollup) {
  const Dataset dataset = readings(
      R"({"shape": "snapshots", "fields": {"north": {"kind": "stock"}, "south": {"kind": "return"}}})");
  EXPECT_TRUE(dataset.snapshots);
  EXPECT_EQ(dataset.bases.at("shape"), Basis::declared);
  EXPECT_TRUE(dataset.field("north")->balance);
  EXPECT_EQ(dataset.field("north")->bases.at("kind"), Basis::declared);
  EXPECT_EQ(dataset.field("south")->rollup, Rollup::none);
}

TEST(Facts, SnapshotsKeyGivesTheShape) {
  EXPECT_EQ(readings(R"({"snapshots": true})").shape, TableShape::snapshots);
}

TEST(Facts, WideSeriesGainsTwoFields) {
  const Dataset dataset = readings(R"({"wide_columns": {"north": "North", "south": "South"}, "series": "site",
                                       "wide_value": "depth", "fields": {"depth": {"kind": "level"}}})");
  EXPECT_EQ(dataset.shape, TableShape::wide_series);
  EXPECT_EQ(dataset.wide_columns.back().name, "South");
  EXPECT_EQ(dataset.field("site")->type, FieldType::text);
  EXPECT_EQ(dataset.field("depth")->rollup, Rollup::last);
}

}  // namespace
}  // namespace fundqa::test
