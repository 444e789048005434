#include <gmock/gmock.h>

#include "ingest/cell_format.h"
#include "ingest/moments.h"
#include "ingest/numbers.h"

namespace fundqa::ingest {
namespace {

using Readings = std::vector<std::pair<std::string, std::string>>;

// Every value that the text could have, or nothing.
std::string as_number(const std::string& text) {
  const std::optional<Number> number = read_number(text);
  if (!number) return "";
  std::string values;
  number->append_to(values, DecimalMark::point);
  if (number->is_ambiguous()) number->append_to(values += " or ", DecimalMark::comma);
  return values;
}

std::string as_moment(const std::string& text, DateOrder order) {
  const std::optional<Moment> moment = read_moment(text);
  const std::optional<Date> date = moment ? moment->date(order) : std::nullopt;
  if (!moment || !date) return "";
  std::string iso = iso_date(*date);
  if (moment->has_time() || moment->zone) moment->append_time_to(iso);
  return iso;
}

TEST(Numbers, AreReadDigitForDigit) {
  const Readings readings = {{"1,234.56", "1234.56"},
                             {"1.234,56", "1234.56"},
                             {"1 234,56", "1234.56"},
                             {"1\u202F234,5", "1234.5"},
                             {"1'234.50", "1234.50"},
                             {"12,34,567", "1234567"},
                             {"(123)", "-123"},
                             {"($1.50)", "-1.50"},
                             {"-$694.48", "-694.48"},
                             {"$-694.48", "-694.48"},
                             {"694.48-", "-694.48"},
                             {"−5", "-5"},
                             {"'-5", "-5"},
                             {"+11.75%", "11.75"},
                             {"(0.5)%", "-0.5"},
                             {"USD 5", "5"},
                             {"5,00 kr.", "5.00"},
                             {"$   -", "0"},
                             {"- €", "0"},
                             {".5", ".5"},
                             {"1.5E+10", "1.5E+10"},
                             {"1,234E-05", "1.234E-05"},
                             {"0,123", "0.123"},
                             {"1,234", "1234 or 1.234"},
                             {"1.234", "1.234 or 1234"},
                             {"123456789012345678901234.56", "123456789012345678901234.56"}};
  for (const auto& [text, value] : readings) EXPECT_EQ(as_number(text), value) << text;
}

TEST(Numbers, CodesAndGarbleAreNone) {
  for (const char* text : {"12345E104", "CAD123", "1,23,4", "1.2.3", "12 34", "(5", "-(5)", "--5", "$5€",
                           "5-6", "1.5M", "100 CR", "-", "$", "0x10", "1,234.5,6"}) {
    EXPECT_EQ(as_number(text), "") << text;
  }
}

TEST(Numbers, SuffixesArePowersOfTen) {
  const Readings readings = {{"66.5K", "66.5E+3"},
                             {"($1.2 bn)", "-1.2E+9"},
                             {"1,5 Mio €", "1.5E+6"},
                             {"£2m", "2E+6"},
                             {"2m", ""},
                             {"5 kr", ""},
                             {"1E+3K", ""},
                             {"5K%", ""}};
  for (const auto& [text, value] : readings) {
    std::string read;
    if (const std::optional<Number> number = read_scaled_number(text))
      number->append_to(read, DecimalMark::point);
    EXPECT_EQ(read, value) << text;
  }
}

TEST(StoredNumbers, AreWrittenByTheirFormats) {
  struct Case {
    const char* format;
    const char* stored;
    const char* text;
  };
  for (const Case& each : std::vector<Case>{{"General", "0.30000000000000004", "0.3"},
                                            {"General", "999.99999999999989", "1000"},
                                            {"General", "-7.0000000000000007E-2", "-0.07"},
                                            {"General", "1.2345678901234568E+17", "1.23456789012346E+17"},
                                            {"General", "-0", "0"},
                                            {"0.00%", "0.125", "12.50%"},
                                            {"0%", "0", "0%"},
                                            {"0.0\"%\"", "12.5", "12.5"},
                                            {"00000", "501", "00501"},
                                            {"#,##0.00\\ [$€-407];[Red]-0", "-5", "-5.00 €"},
                                            {"0 \"days\"", "45447", "45447"},
                                            {"[$-409]d\\-mmm\\-yy;@", "45447", "2024-06-04"},
                                            {"m/d/yy h:mm", "45447.749999999993", "2024-06-04 18:00:00"},
                                            {"yyyy-mm-dd", "59", "1900-02-28"},
                                            {"yyyy-mm-dd", "61", "1900-03-01"},
                                            {"h:mm AM/PM", "0.5", "12:00:00"},
                                            {"[h]:mm", "1.5", "36:00:00"}}) {
    std::string text;
    EXPECT_TRUE(CellFormat::parse(each.format).append_to(text, each.stored, false));
    EXPECT_EQ(text, each.text) << each.format;
  }
}

TEST(Dates, FormsThatSayTheirOrder) {
  for (const char* text :
       {"2024-06-04", "2024/6/4", "20240604", "4 June 2024", "04-Jun-24", "04JUN2024", "June 4th, 2024",
        "Tue, Jun. 4, 2024", "4. Juni 2024", "4 июня 2024", "2024-06-04 00:00:00.000"}) {
    EXPECT_EQ(as_moment(text, DateOrder::dmy), "2024-06-04") << text;
    EXPECT_EQ(as_moment(text, DateOrder::mdy), "2024-06-04") << text;
  }
}

TEST(Dates, FormsThatNeedAnOrder) {
  EXPECT_EQ(as_moment("04/06/12", DateOrder::dmy), "2012-06-04");
  EXPECT_EQ(as_moment("04/06/12", DateOrder::mdy), "2012-04-06");
  EXPECT_EQ(as_moment("04/06/12", DateOrder::ymd), "2004-06-12");
  EXPECT_EQ(as_moment("25.06.99", DateOrder::dmy), "1999-06-25");
  EXPECT_EQ(as_moment("25.06.99", DateOrder::mdy), "");
}

TEST(Dates, TimesAndZones) {
  const Readings readings = {{"2024-06-04T09:30:00.25Z", "2024-06-04 09:30:00.25+00:00"},
                             {"2024-06-04 09:30-0430", "2024-06-04 09:30:00-04:30"},
                             {"6/4/2024 12:05 AM", "2024-06-04 00:05:00"},
                             {"Jun 4, 2024, 12:05:07 PM EDT", "2024-06-04 12:05:07-04:00"},
                             {"20240604;093000", "2024-06-04 09:30:00"},
                             {"04JUN2024:09:30:00", "2024-06-04 09:30:00"}};
  for (const auto& [text, iso] : readings) EXPECT_EQ(as_moment(text, DateOrder::mdy), iso) << text;
}

TEST(Dates, ImpossibleAndPartialOnesAreNone) {
  for (const char* text :
       {"2023-02-29", "31/31/2024", "2024-06", "Jun 2024", "1.2.10", "00:00.0", "12345678",
        "2024-06-04 25:00", "2024-06-04 13:00 PM", "2024-06-04 09:30 IST", "2024-06-04 x"}) {
    EXPECT_FALSE(read_moment(text)) << text;
  }
}

}  // namespace
}  // namespace fundqa::ingest
