#include "ingest/workbook.h"

#include <algorithm>
#include <map>
#include <set>

#include "ingest/sheet_cells.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t max_links = 10'000;
constexpr std::size_t max_link_bytes = 1000;

// The parts that one part refers to.
class PartLinks final : public XmlHandler {
 public:
  PartLinks(Archive& archive, const std::string& part) : folder_(part.substr(0, part.rfind('/') + 1)) {
    const std::string list = folder_ + "_rels/" + part.substr(folder_.size()) + ".rels";
    if (archive.size_of(list)) read_xml(archive, list, *this);
  }

  void open(std::string_view name, XmlAttributes attributes) override {
    if (name != "Relationship" || links_.size() == max_links) return;
    const auto read = [&](const char* key) { return std::string(clip(attributes[key], max_link_bytes)); };
    const std::string type = read("Type");
    const std::string target = read("Target");
    links_[read("Id")] = {type.substr(type.rfind('/') + 1),
                          target.starts_with('/') ? target.substr(1) : folder_ + target};
  }

  // Empty if there is none of that kind, or with that id.
  [[nodiscard]] std::string part(std::string_view kind, std::optional<std::string_view> id = {}) const {
    for (const auto& [each, link] : links_) {
      if (link.kind == kind && id.value_or(each) == each) return link.part;
    }
    return "";
  }

 private:
  struct Link {
    std::string kind;
    std::string part;
  };

  std::string folder_;
  std::map<std::string, Link> links_;
};

struct ListedSheet {
  std::string name;
  std::string part;
  bool hidden = false;
};

class SheetLister final : public XmlHandler {
 public:
  SheetLister(const PartLinks& links, CellTables& tables) : links_(links), tables_(tables) {}

  void open(std::string_view name, XmlAttributes attributes) override {
    const auto is_set = [&](const char* flag) {
      return attributes[flag] == "1" || attributes[flag] == "true";
    };
    if (name == "workbookPr" && is_set("date1904")) tables_.days_from_1904 = true;
    if (name == "calcPr") tables_.uncalculated = is_set("fullCalcOnLoad");
    if (name != "sheet" || ++seen_ > max_links) return;
    const std::string part = links_.part("worksheet", attributes["id"]);
    if (part.empty() || !parts_.insert(part).second) return;  // a chart
    sheets.push_back({std::string(clip(attributes["name"], max_link_bytes)), part,
                      attributes["state"] == "hidden" || attributes["state"] == "veryHidden"});
  }

  std::vector<ListedSheet> sheets;

 private:
  const PartLinks& links_;
  CellTables& tables_;
  std::set<std::string> parts_;
  std::size_t seen_ = 0;
};

std::string sheet_names(const std::vector<ListedSheet>& sheets) {
  constexpr std::size_t most = 50;
  std::vector<std::string> names;
  for (const ListedSheet& sheet : std::span(sheets).first(std::min(most, sheets.size()))) {
    names.push_back(excerpt(sheet.name));
  }
  return join(names, ", ") + (sheets.size() > most ? " and more." : ".");
}

ListedSheet named_sheet(const std::vector<ListedSheet>& sheets, const Choice& choice) {
  for (std::size_t at = 0; at < sheets.size(); ++at) {
    if (choice.picks(at + 1, sheets[at].name)) return sheets[at];
  }
  throw Error("22023", "the workbook has no sheet " + choice.text(), "Its sheets are " + sheet_names(sheets));
}

ListedSheet only_sheet_of_data(Archive& archive, const std::vector<ListedSheet>& sheets) {
  std::vector<ListedSheet> fullest;
  int most = 1;
  for (const ListedSheet& sheet : sheets) {
    const int content = sheet.hidden ? 0 : sheet_content(archive, sheet.part);
    if (content > most) fullest.clear();
    most = std::max(most, content);
    if (content == most) fullest.push_back(sheet);
  }
  if (fullest.empty()) throw Error("22P04", "the workbook has no rows of data");
  if (fullest.size() == 1) return fullest.front();
  throw Error("22P04", "the workbook has " + std::to_string(fullest.size()) + " sheets of data",
              "They are " + sheet_names(fullest),
              "Pick one with an option such as {\"sheet\": " + json_text(fullest.front().name) + "}.");
}

std::string workbook_part(Archive& archive) {
  std::string part = PartLinks(archive, "").part("officeDocument");
  const char* save = "Save it as .xlsx or CSV.";
  if (archive.size_of("mimetype")) {
    throw Error("22P04", "the file is an OpenDocument file (.ods), which cannot be loaded", "", save);
  }
  if (part.ends_with(".bin")) {
    throw Error("22P04", "the file is a binary workbook (.xlsb), which cannot be loaded", "", save);
  }
  if (part.empty()) {
    throw Error("22P04", "the file is a ZIP archive, which cannot be loaded", "",
                "Unpack it and load the file inside.");
  }
  return part;
}

}  // namespace

Sheet unpack_sheet(Source& workbook, const Options& options, Spool& csv) {
  Archive archive(workbook, max_workbook_bytes);
  const std::string main_part = workbook_part(archive);
  const PartLinks links(archive, main_part);
  CellTables tables;
  SheetLister lister(links, tables);
  read_xml(archive, main_part, lister);
  if (lister.sheets.empty()) throw Error("22P04", "the file is an Office document with no sheets");
  const ListedSheet chosen =
      options.sheet ? named_sheet(lister.sheets, *options.sheet) : only_sheet_of_data(archive, lister.sheets);

  const std::string strings = links.part("sharedStrings");
  if (archive.size_of(strings)) tables.read_strings(archive, strings);
  if (const std::string styles = links.part("styles"); !styles.empty()) tables.read_styles(archive, styles);
  Sheet sheet = write_cells(archive, chosen.part, tables, csv);
  sheet.name = chosen.name;
  return sheet;
}

}  // namespace fundqa::ingest
