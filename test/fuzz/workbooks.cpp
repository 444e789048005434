// The reader of workbooks, and of files with sections, titles and several tables.
#include "workbooks.h"

#include <zip.h>

#include <algorithm>
#include <map>

#include "ingest/copy_text.h"
#include "ingest/workbook.h"

namespace fundqa::fuzz {
namespace {

using Parts = std::map<std::string, std::string>;

const Parts good_parts = {
    {"_rels/.rels",
     R"(<Relationships><Relationship Id="1" Type="x/officeDocument" Target="xl/book.xml"/></Relationships>)"},
    {"xl/_rels/book.xml.rels",
     R"(<Relationships><Relationship Id="1" Type="x/worksheet" Target="/xl/sheet.xml"/>
      <Relationship Id="2" Type="x/sharedStrings" Target="strings.xml"/>
      <Relationship Id="3" Type="x/styles" Target="styles.xml"/></Relationships>)"},
    {"xl/book.xml",
     R"(<workbook><workbookPr date1904="1"/><sheets><sheet name="A" r:id="1"/></sheets></workbook>)"},
    {"xl/strings.xml",
     "<sst><si><t>Fund</t></si><si><r><t>Va</t></r><r><t>lue_x000D_</t></r><rPh><t>x</t></rPh></si></sst>"},
    {"xl/styles.xml",
     R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$€-407]#,##0.00,;\-0"/></numFmts>
      <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="22"/><xf numFmtId="10"/></cellXfs></styleSheet>)"},
    {"xl/sheet.xml", R"(<worksheet><sheetData>
      <row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c><c t="inlineStr"><is><t>Day</t></is></c></row>
      <row r="2"><c r="A2" t="str"><f>X</f><v>Alder, "A"</v></c><c s="1"><v>-1.5E-2</v></c><c s="2"><v>45447.5</v></c></row>
      <row><c r="B3" s="1"><v>99.999999999999986</v></c><c r="C3" s="2"><v>1</v></c><c r="D3" s="3"><v>0.07</v></c></row>
      </sheetData><mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="C1:D1"/></mergeCells></worksheet>)"}};

std::string zipped(const Parts& parts) {
  zip_source_t* buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(buffer);
  zip_t* archive = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, text] : parts) {
    const zip_int64_t index =
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
    zip_file_set_mtime(archive, static_cast<zip_uint64_t>(index), 1'700'000'000, 0);  // so that runs repeat
  }
  require(zip_close(archive) == 0, "the parts can be packed");
  std::string bytes(ingest::chunk_bytes, '\0');
  zip_source_open(buffer);
  bytes.resize(static_cast<std::size_t>(zip_source_read(buffer, bytes.data(), bytes.size())));
  zip_source_close(buffer);
  zip_source_free(buffer);
  return bytes;
}

void load_table(ingest::Source& text, const ingest::Options& options, const ingest::Dialect& dialect) {
  const ingest::Survey survey = ingest::survey_table(text, options, dialect);
  const ingest::Schema schema = ingest::decide_schema(survey, options);
  ingest::CopyText rows(text, survey, schema, options, 1);
  std::string copied;
  for (std::string_view piece; !(piece = rows.next()).empty();) copied += piece;
  const auto count = [&](char c) { return static_cast<std::uint64_t>(std::ranges::count(copied, c)); };
  require(count('\n') == survey.rows, "COPY gets one line for each row");
  require(count('\t') == survey.rows * schema.columns.size(), "COPY gets one cell for each column");
  static_cast<void>(
      Json({copied, survey.warnings, schema.warnings, schema.titles.name}).dump());  // throws unless UTF-8
}

void load_workbook(const std::string& bytes) {
  ingest::MemorySource workbook(bytes);
  ingest::MemorySpool csv;
  load_table(csv, {}, {.sheet = ingest::unpack_sheet(workbook, {}, csv)});
}

void load_statement(const std::string& bytes) {
  ingest::MemorySource file(bytes);
  ingest::Options options;
  if (bytes.find("Header") != std::string::npos) options.table = {.name = "", .number = 2};
  load_table(file, options, ingest::find_dialect(file, options));
}

// A changed byte of the archive seldom gets past its checksum, so each part is also changed before it is
// packed.
Target part_target(const std::string& name, const std::string& part, int runs) {
  const Texts words = {"0",        "9", "1048576", "4294967295", "-",      "E+308", ".",      "ZZZ",
                       "A1",       ":", "_x0000_", "&#10;",      "&quot;", "<c/>",  "<row/>", "<si/>",
                       "<v>1</v>", "[", "\\",      "%",          "[h]",    "yy",    ";"};
  return {name, runs, {good_parts.at(part)}, words, [part](const std::string& text) {
            Parts parts = good_parts;
            parts[part] = text;
            load_workbook(zipped(parts));
          }};
}

}  // namespace

std::vector<Target> workbook_targets() {
  const Texts statements = {
      "Price,Close,Close\nTicker,A,B\nDate,,\n2024-03-13,66.5K, -  \n2024-03-14,2M,3\n",
      "Alder Fund as of 4 June "
      "2024\n($000s)\n,Net,,Index,\nName,In,Out,In,Out\n,%,(kg),,\nA:\nB\nx,1,2,3,4\nTotal B,1,2,3,4\n",
      "A,Header,F,G\nA,Data,x,y\nT,Header,Kind,Month,Qty\nT,Data,Order,Jan-24,5\nT,Data,Lot,Jan-24,5\nT,"
      "Total,,,5\n"};
  const Texts pieces = {",", "\n", "\n\n",  "Total", "Average", "All",  "(", ")",
                        "€", "in", "as of", "Order", ":",       "Date", "M"};
  return {{"workbook", 200, {zipped(good_parts)}, {"PK", "\xFF\xFF\xFF\xFF", "\x01"}, load_workbook},
          part_target("sheet", "xl/sheet.xml", 500),
          part_target("styles", "xl/styles.xml", 200),
          part_target("strings", "xl/strings.xml", 100),
          part_target("sheet list", "xl/book.xml", 100),
          {"statement", 500, statements, pieces, load_statement}};
}

}  // namespace fundqa::fuzz
