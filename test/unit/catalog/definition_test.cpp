#include "catalog/definitions/definition.h"

#include <gmock/gmock.h>

#include <random>

#include "catalog/definitions/validation.h"
#include "support/fake_catalog.h"

namespace fundqa::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Table positions(const std::string& definition = "{}") {
  return make_table("book",
                    {{"AsOfDate", "date"},
                     {"Portfolio_Name", "text"},
                     {"ticker", "text"},
                     {"SecName", "text"},
                     {"MV", "numeric"},
                     {"plytd", "numeric"},
                     {"OpenDate", "text"}},
                    definition);
}

Table without_right_to(const std::string& name, Table table) {
  std::ranges::find(table.columns, name, &TableColumn::name)->readable = false;
  return table;
}

// Defines, builds, and gives the error's message if there is one.
std::string fault_of(const Json& change) {
  try {
    check_shape(change);
    Table table = positions();
    merge_change(table.definition, change);
    validate_change(table, change,
                    {[](const std::string&) { return std::nullopt; },
                     [](const Expr& call) {
                       if (call.text == "nonsense")
                         throw Refusal(Reason::invalid_plan, "no function nonsense");
                     }});
    build_dataset(table);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Concepts, RolesTakeTheNamesOfColumns) {
  const Dataset dataset = present(build_dataset(positions()));
  EXPECT_EQ(dataset.subject, "Portfolio_Name");
  EXPECT_EQ(dataset.time, "AsOfDate");
  EXPECT_TRUE(dataset.snapshots);
  EXPECT_EQ(expr_text(present(dataset.field("gross_exposure")->formula)), "sum(abs(\"MV\"))");
}

TEST(Concepts, WhatNeedsAMissingRoleIsDropped) {
  const Dataset dataset = present(build_dataset(positions()));
  EXPECT_EQ(dataset.condition("is_open"), nullptr);
  EXPECT_EQ(dataset.field("SecName")->counted_by, "");
  EXPECT_EQ(dataset.field("plytd")->variants.size(), 1U);
  EXPECT_THAT(dataset.intents.back().measures, ElementsAre("plytd"));
}

TEST(Concepts, ColumnOfTheWrongTypeKeepsOnlyItsLabel) {
  const Dataset dataset = present(build_dataset(positions()));
  EXPECT_EQ(dataset.field("OpenDate")->role, Role::dimension);
  EXPECT_EQ(dataset.field("OpenDate")->wording.label, "open date");
}

TEST(Concepts, SynonymYieldsToAColumnOfThatName) {
  EXPECT_THAT(present(build_dataset(positions())).field("SecName")->wording.synonyms,
              Not(Contains("ticker")));
}

TEST(Concepts, FigureRepeatsOnlyWhereItIsAllocated) {
  Columns columns = {{"id", "bigint"}, {"fund", "text"}, {"side", "text"}, {"qty", "numeric"}};
  EXPECT_EQ(make_dataset("deals", columns).field("qty")->repeated_per, "");
  columns.emplace_back("allocation_qty", "numeric");
  EXPECT_EQ(make_dataset("deals", columns).field("qty")->repeated_per, "id");
}

TEST(Concepts, ColumnBeatsFormula) {
  const Dataset dataset = make_dataset(
      "ads", {{"channel", "text"}, {"revenue", "numeric"}, {"cost", "numeric"}, {"Profit", "numeric"}});
  EXPECT_EQ(dataset.field("profit"), nullptr);
  EXPECT_FALSE(dataset.field("Profit")->up_words.empty());
}

TEST(Concepts, BarsOfSeveralThingsStayApart) {
  const Columns columns = {{"coin", "text"},    {"date", "date"},   {"open", "numeric"},
                           {"high", "numeric"}, {"low", "numeric"}, {"close", "numeric"}};
  EXPECT_EQ(make_dataset("prices", columns).series, "coin");
}

TEST(Definitions, SynonymsAddUpAndMove) {
  const Dataset dataset =
      present(build_dataset(positions(R"({"fields": {"plytd": {"synonyms": ["value"]}}})")));
  EXPECT_THAT(dataset.field("plytd")->wording.synonyms, AllOf(Contains("value"), Contains("pnl")));
  EXPECT_THAT(dataset.field("MV")->wording.synonyms, Not(Contains("value")));
}

TEST(Definitions, NullRemovesAllButColumns) {
  const Dataset dataset = present(
      build_dataset(positions(R"({"subject": null, "fields": {"gross_exposure": null, "MV": null}})")));
  EXPECT_EQ(dataset.subject, "");
  EXPECT_EQ(dataset.field("gross_exposure"), nullptr);
  EXPECT_EQ(dataset.field("MV")->wording.label, "market value");
}

TEST(Definitions, HiddenColumnTakesItsFormulasWithIt) {
  const Dataset dataset = present(build_dataset(positions(R"({"fields": {"MV": {"hidden": true}}})")));
  EXPECT_THAT(dataset.hidden_columns, ElementsAre("MV"));
  EXPECT_EQ(dataset.field("gross_exposure"), nullptr);
  EXPECT_EQ(dataset.size_measure, "");
}

TEST(Definitions, UnreadableColumnTakesItsNamesWithIt) {
  const Table table = positions(R"({"names": {"ticker": {"the secret": ["XYZ"]}}})");
  const Dataset dataset = present(build_dataset(without_right_to("ticker", table)));
  EXPECT_EQ(dataset.field("ticker"), nullptr);
  EXPECT_FALSE(dataset.names.contains("ticker"));
}

TEST(Definitions, SnapshotsWithoutTheirDatesCannotBeAsked) {
  Table table = without_right_to("AsOfDate", positions());
  EXPECT_FALSE(build_dataset(table).has_value());
  table.traits = parse_json(R"({"AsOfDate": ["constant"]})");
  EXPECT_TRUE(build_dataset(table).has_value());
}

TEST(Definitions, FaultsNameTheirPaths) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"feilds": {}})", "at feilds: unknown key"},
      {R"({"fields": {"MV": {"synonyms": ["a", 1]}}})", "at fields.MV.synonyms[1]: must be a string"},
      {R"({"fields": {"MV": {"rollup": "total"}}})", "at fields.MV.rollup: must be one of"},
      {R"({"fields": {"ticker": {"role": "measure"}}})", "at fields.ticker.role"},
      {R"({"fields": {"nope": {"label": "x"}}})", "at fields.nope: there is no such column"},
      {R"({"fields": {"x": {"formula": "1 +"}}})", "at fields.x.formula"},
      {R"({"fields": {"x": {"formula": "nope + 1"}}})", "has no field \"nope\""},
      {R"j({"fields": {"x": {"formula": "nonsense(plytd)"}}})j", "no function nonsense"},
      {R"({"fields": {"x": {"formula": "y"}, "y": {"formula": "x"}}})", "refers to itself"},
      {R"({"conditions": {"x": {"label": "x"}}})", "at conditions.x: needs a formula"},
      {R"({"names": {"nope": {"a": ["b"]}}})", "at names.nope"},
      {R"({"names": {"ticker": {"a": []}}})", "at names.ticker.a"},
      {R"({"time": "ticker"})", "at time"},
      {R"({"item": ["ticker", "nope"]})", "at item[1]"},
      {R"({"day_starts_at": "25:00"})", "at day_starts_at"},
      {R"({"relationships": [{"field": "ticker", "dataset": "x", "other_field": "y"}]})", "no dataset \"x\""},
  };
  for (const auto& [change, message] : cases) EXPECT_THAT(fault_of(parse_json(change)), HasSubstr(message));
}

TEST(Definitions, FormulasMayNotExplode) {
  Json change = parse_json(R"({"fields": {"f0": {"formula": "plytd"}}})");
  for (int at = 1; at < 14; ++at) {
    change["fields"]["f" + std::to_string(at)]["formula"] =
        replace_all("f# + f#", "#", std::to_string(at - 1));
  }
  EXPECT_THAT(fault_of(change), HasSubstr("more than 1000 parts"));
}

TEST(Definitions, MutatedOnesAreTakenOrRejectedWithAPath) {
  const Json whole = layered_definition(positions());
  ASSERT_EQ(fault_of(whole), "");
  const Json leaves = whole.flatten();
  const Json replacements =
      parse_json(R"([null, 1, true, "", "MV", "ticker", "gross_exposure", [], {}, ["x"], {"x": null}])");
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases on every run
  for (int round = 0; round < 300; ++round) {
    Json::json_pointer place(std::next(leaves.begin(), static_cast<int>(random() % leaves.size())).key());
    while (random() % 2 == 0 && !place.parent_pointer().empty()) place.pop_back();
    Json change = whole;
    change[place] = replacements[random() % replacements.size()];
    const std::string fault = fault_of(change);
    EXPECT_TRUE(fault.empty() || fault.starts_with("invalid definition at ")) << fault;
  }
}

}  // namespace
}  // namespace fundqa::test
