// The readers of CSV files, their options and cells, and of reports.
#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "fuzz.h"
#include "ingest/copy_text.h"
#include "ingest/report.h"

namespace fundqa::fuzz {
namespace {

using namespace ingest;
using namespace std::string_literals;

const Texts numbers = {"1,234.56", "1.234,56", "1 234,56", "(123)",       "-$694.48", "11.75%",
                       "1.5E+10",  "$  -",     "007",      "12,34,567.8", "5- EUR",   "'-1"};
const Texts dates = {
    "2024-06-04T09:30:00.123+02:00",   "04/06/24",    "25.06.2024 9:30",        "20240604;093000",
    "Tue, June 4th, 2024 9:30 PM EST", "04-Jun-2024", "6/4/2024 as of 6/3/2024"};
const Texts marks = {",", ".", "-",  "+", "(", ")", "$", "%",   "e", "E-",
                     "0", "9", "31", " ", "/", ":", "Z", "Feb", "€"};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long files are written in parts
const Texts files = {
    "Fund,Qty,Value,Date\nAlder,10,\"1,000.50\",25/06/2024\nBirch,NULL,(20),01/07/2024\nTotal,10,980.50,\n",
    "\uFEFFsep=;\r\nTitle;;\r\n\r\nFonds;Betrag;Tag\r\n\"A\r\n\"\"B\"\"\";1.234,5 "
    "€;04.06.24\r\nC;-;05.06.24\r\n\r\nNote: x\r\n",
    "A\tB\t\rx\t=\"007\"\t\ry\ttrue\t\r",
    "Name|At|W\nEquities||\nCaf\xE9|2024-06-04T10:00Z|5%\nB\\|2024-06-05T10:00Z|6%\n||11%\nName|At|W\n",
    "\xFF\xFE"
    "a\0,\0b\0\n\0"
    "1\0,\0"
    "2\0\n\0"s};
// NOLINTEND(bugprone-suspicious-missing-comma)

void load_file(const std::string& bytes, const Options& options) {
  MemorySource source(bytes);
  const Survey survey = survey_file(source, find_layout(source, options), options);
  const Schema schema = decide_schema(survey, options);
  CopyText rows(source, survey, schema, options, 1);
  std::string text;
  for (std::string_view piece; !(piece = rows.next()).empty();) text += piece;
  const auto count = [&](char c) { return static_cast<std::uint64_t>(std::ranges::count(text, c)); };
  require(count('\n') == survey.rows, "COPY gets one line for each row");
  require(count('\t') == survey.rows * schema.columns.size(), "COPY gets one cell for each column");
  require(count('\0') + count('\r') == 0, "COPY gets no zero byte and no carriage return");
  static_cast<void>(Json(text).dump());  // throws unless it is UTF-8
}

void read_any_number(const std::string& text) {
  const std::optional<Number> number = read_number(text);
  if (!number) throw Error("22P02", "no number");
  for (const DecimalMark mark : {DecimalMark::point, DecimalMark::comma}) {
    std::string plain;
    number->append_to(plain, mark);
    std::size_t used = 0;
    static_cast<void>(std::stold(plain, &used));
    require(used == plain.size(), "a number is written as PostgreSQL reads it");
    static_cast<void>(number->approximate(mark));
  }
}

void read_any_moment(const std::string& text) {
  const std::optional<Moment> moment = read_moment(text);
  if (!moment) throw Error("22007", "no date");
  for (const DateOrder order : {DateOrder::dmy, DateOrder::mdy, DateOrder::ymd}) {
    const std::optional<Date> date = moment->date(order);
    if (!date) continue;
    std::string iso = iso_date(*date);
    moment->append_time_to(iso);
    const std::optional<Moment> again = read_moment(iso);
    require(again && again->date(order) == date && again->seconds == moment->seconds &&
                again->zone == moment->zone,
            "the ISO form reads back the same");
  }
}

void read_any_json(const std::string& text) {
  const Json json = parse_json(text);
  require(json == Json::parse(text), "JSON is read as the library reads it");
}

}  // namespace

std::vector<Target> file_targets() {
  Texts pieces = {"\"", "\"\"", "\n", "\r", "\n\n", ";", "\t", "|", "Total", "N/A", "\\", "=", "\xC3", ",,,"};
  for (const Texts& more : {numbers, dates, marks}) pieces.insert(pieces.end(), more.begin(), more.end());
  const Texts options = {
      R"({"delimiter": ",", "header_line": 1, "encoding": "UTF-8", "nulls": ["null"], "skip_lines": [4, "9-"]})",
      R"({"types": {"qty": "numeric", "Date": "timestamp"}, "names": {"fund": "f"}, "indexes": ["qty"]})",
      R"({"date_order": "dmy", "decimal_mark": ".", "keep_lines": ["2-4"], "header_line": 0, "skip_lines": [1]})"};
  const Texts reports = {
      R"j({"cells": [["($ in millions)", "2009", "Dec. 31, 2008"], ["net sales", "$ 1,200", "(26)"], ["margin", "5.5%", "-"]],
           "body": "The following table shows sales. Costs were $ 4.5 billion in 2009, up 3 percent."})j"};
  return {{"numbers", 5000, numbers, marks, read_any_number},
          {"json", 300, options, {R"("a": 1,)", R"("a": [], "a": 2,)", "[", "{", "}", "]"}, read_any_json},
          {"dates", 5000, dates, marks, read_any_moment},
          {"csv", 300, files, pieces, [](const std::string& bytes) { load_file(bytes, {}); }},
          {"options",
           100,
           options,
           {"text", "bigint", "date", "value", "UTF-16", "ISO-2022-JP", "-", " ", "\t"},
           [](const std::string& json) { load_file(files.front(), parse_options(parse_json(json))); }},
          {"reports", 100, reports, pieces, [](const std::string& text) {
             const Json json = parse_json(text);
             if (!json.contains("cells") || !json.contains("body")) throw Error("22023", "no report");
             read_report(json["cells"], json_text(json["body"]));
           }}};
}

}  // namespace fundqa::fuzz
