#include <gmock/gmock.h>

#include "catalog/inference/naming.h"
#include "support/fake_catalog.h"

namespace fundqa::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;
using testing::Not;

Dataset with_traits(const std::string& name, const Columns& columns, const std::string& traits) {
  Table table = make_table(name, columns);
  table.traits = parse_json(traits);
  return present(build_dataset(table));
}

Field lone_field(const std::string& name, const std::string& type) {
  return make_dataset("things", {{name, type}}).fields.at(0);
}

TEST(Inference, NumbersThatNameSomethingAreNoMeasures) {
  for (const char* name : {"id", "customer_id", "CustomerID", "orderid", "year", "fiscal_year", "zip",
                           "zip_code", "invoice_no", "phone", "day_of_week", "is_active", "status"}) {
    EXPECT_NE(lone_field(name, "bigint").role, Role::measure) << name;
  }
}

TEST(Inference, PricesAndRatesDoNotAdd) {
  for (const char* name : {"price", "UnitPrice", "unit_cost", "fx_rate", "age", "rating", "margin_pct",
                           "avg_amount", "cost_per_click", "latitude"}) {
    EXPECT_EQ(lone_field(name, "numeric").role, Role::measure) << name;
    EXPECT_EQ(lone_field(name, "numeric").rollup, Rollup::none) << name;
  }
}

TEST(Inference, AmountsAndCountsAdd) {
  for (const char* name : {"amount", "qty", "total_price", "rating_count", "discount_amt", "number_of_guests",
                           "paid", "mileage", "weight_kg", "sales_last_year"}) {
    EXPECT_EQ(lone_field(name, "bigint").rollup, Rollup::sum) << name;
  }
}

TEST(Inference, WrittenPercentDoesNotAdd) {
  const Dataset dataset = with_traits("things", {{"gain", "numeric"}}, R"({"gain": ["unit %"]})");
  EXPECT_EQ(dataset.field("gain")->unit, "%");
  EXPECT_EQ(dataset.field("gain")->rollup, Rollup::none);
}

TEST(Inference, LabelsComeFromNames) {
  EXPECT_EQ(lone_field("ShipQty", "bigint").wording.label, "ship quantity");
  EXPECT_EQ(lone_field("vendor_name", "text").wording.label, "vendor");
  EXPECT_EQ(lone_field("first_name", "text").wording.label, "first name");
  EXPECT_EQ(lone_field("shipped_at", "timestamp").wording.label, "shipped date");
  EXPECT_EQ(lone_field("Цена", "numeric").wording.label, "цена");
  EXPECT_EQ(lone_field("?", "text").wording.label, "?");
}

TEST(Inference, GluedPrefixIsDropped) {
  const Dataset dataset =
      make_dataset("xycustomer", {{"xycustid", "text"}, {"xycustname", "text"}, {"xycustjoindate", "date"}});
  EXPECT_EQ(dataset.wording.label, "customers");
  EXPECT_EQ(dataset.field("xycustid")->role, Role::identifier);
  EXPECT_EQ(dataset.field("xycustjoindate")->wording.label, "join date");
  EXPECT_EQ(dataset.subject, "xycustname");
}

TEST(Inference, WordThatFitsTwoColumnsNamesNeither) {
  const Dataset dataset =
      make_dataset("cars", {{"engine_type", "text"}, {"fuel_type", "text"}, {"sale_status", "text"}});
  EXPECT_THAT(dataset.field("engine_type")->wording.synonyms, Not(Contains("type")));
  EXPECT_THAT(dataset.field("sale_status")->wording.synonyms, Contains("status"));
}

TEST(Inference, TimeIsWhenTheEventHappened) {
  const auto time_of = [](const Columns& columns) { return make_dataset("orders", columns).time; };
  EXPECT_EQ(time_of({{"created_at", "timestamp"}, {"ship_date", "date"}, {"order_date", "date"}}),
            "order_date");
  EXPECT_EQ(time_of({{"shipped_at", "timestamp"}, {"created_at", "timestamp"}}), "created_at");
  EXPECT_EQ(time_of({{"updated_at", "timestamp"}, {"birth_date", "date"}}), "");
}

TEST(Inference, PeopleWithOneNameStayApart) {
  const Dataset dataset = with_traits(
      "customers", {{"id", "bigint"}, {"city", "text"}, {"first_name", "text"}, {"last_name", "text"}},
      R"({"id": ["unique"]})");
  EXPECT_THAT(dataset.item, ElementsAre("id", "first_name", "last_name"));
  EXPECT_EQ(dataset.field("last_name")->counted_by, "id");
}

TEST(Inference, BalancesNeverAddAcrossDates) {
  const Columns columns = {{"account", "text"}, {"date", "date"}, {"balance", "numeric"}};
  const Dataset monthly = with_traits("cash", columns, R"({"date": ["panel"]})");
  EXPECT_TRUE(monthly.snapshots);
  EXPECT_TRUE(monthly.field("balance")->balance);
  const Dataset statement = make_dataset("cash", columns);
  EXPECT_FALSE(statement.snapshots);
  EXPECT_EQ(statement.field("balance")->rollup, Rollup::none);
}

TEST(Inference, DailySalesAreNoSnapshots) {
  EXPECT_FALSE(with_traits("sales", {{"store", "text"}, {"date", "date"}, {"amount", "numeric"}},
                           R"({"date": ["panel"]})")
                   .snapshots);
}

TEST(Inference, FlagGivesCondition) {
  const Dataset dataset = make_dataset("users", {{"is_active", "boolean"}});
  EXPECT_EQ(expr_text(dataset.condition("active")->formula), "is_active = true");
}

TEST(Inference, CountryNamesFindCodes) {
  const Dataset dataset = with_traits("visits", {{"country", "text"}}, R"({"country": ["countries"]})");
  EXPECT_THAT(dataset.names.at("country").at("Denmark"), IsSupersetOf({"DK", "DNK", "Denmark"}));
}

TEST(Naming, SingularAndPluralAgree) {
  for (const std::string noun : {"order", "category", "address", "batch", "day", "status", "sales person"}) {
    EXPECT_NE(plural(noun), noun);
    EXPECT_EQ(singular(plural(noun)), noun);
    EXPECT_EQ(plural(plural(noun)), plural(noun));
  }
}

}  // namespace
}  // namespace fundqa::test
