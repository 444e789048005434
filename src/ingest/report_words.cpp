#include "ingest/report_words.h"

#include <algorithm>
#include <optional>

#include "base/json.h"
#include "base/resources.h"
#include "base/text.h"
#include "ingest/moments.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

ReportWords read_report_words() {
  const Json json = parse_json(resources().at("ingest/reports.json"));
  ReportWords words;
  json.at("introduces_table").get_to(words.introduces_table);
  json.at("company").get_to(words.company);
  json.at("abbreviation").get_to(words.abbreviation);
  json.at("scales").get_to(words.scales);
  json.at("scale_notes").get_to(words.scale_notes);
  json.at("scale_preposition").get_to(words.scale_preposition);
  json.at("unscaled").get_to(words.unscaled);
  json.at("percent").get_to(words.percent);
  json.at("percent_label").get_to(words.percent_label);
  json.at("open_before_year").get_to(words.open_before_year);
  json.at("open_after_year").get_to(words.open_after_year);
  json.at("counts").get_to(words.counts);
  return words;
}

// Of a word that gives the year in two digits: FY09, 12/31/09, or a month as 12/09.
std::string short_year_of(const std::string& word) {
  if (const std::optional<Moment> moment = read_moment(word)) {
    std::optional<Date> date = moment->date(DateOrder::mdy);
    if (!date) date = moment->date(DateOrder::dmy);
    if (date) return std::to_string(year_of(*date));
  }
  const bool month = word.size() == 5 && word[2] == '/' && is_digits(word.substr(0, 2)) && word < "13";
  const bool fiscal = word.size() == 4 && word.starts_with("fy");
  if (!month && !fiscal) return "";
  const std::string digits = word.substr(word.size() - 2);
  return is_digits(digits) ? (digits < "70" ? "20" : "19") + digits : "";
}

bool is_open_ended(const std::vector<std::string>& words, std::size_t year) {
  if (year > 0 && contains(report_words().open_before_year, words[year - 1])) return true;
  return words.size() - year <= 3 && contains(report_words().open_after_year, words.back());
}

}  // namespace

const ReportWords& report_words() {
  static const ReportWords words = read_report_words();
  return words;
}

bool mentions(std::string_view text, const WordList& phrases) {
  const std::string folded = fold(text);
  return std::ranges::any_of(phrases,
                             [&](const std::string& each) { return folded.find(each) != std::string::npos; });
}

bool is_year_text(std::string_view text) {
  return text.size() == 4 && is_digits(text) && (text.starts_with("19") || text.starts_with("20"));
}

std::string year_in(std::string_view label) {
  std::vector<std::string> years;
  const std::vector<std::string> words = words_of(label);
  for (std::size_t at = 0; at < words.size(); ++at) {
    // Text taken from a PDF often loses a line break: "December 312008".
    const bool has_day = at > 0 && vocabulary().months.contains(words[at - 1]) && words[at].size() > 4;
    const std::string word = has_day ? words[at].substr(words[at].size() - 4) : words[at];
    if (!is_year_text(word)) continue;
    if (is_open_ended(words, at)) return "";
    add_once(years, word);
  }
  if (years.empty()) {
    for (const std::string& word : split(fold(label), ' ')) {
      if (const std::string year = short_year_of(word); !year.empty()) add_once(years, year);
    }
  }
  return years.size() == 1 ? years[0] : "";
}

int scale_in(std::string_view label) {
  const std::string folded = fold(label);
  std::size_t first = std::string::npos;
  int scale = 0;
  for (const auto& [note, power] : report_words().scale_notes) {
    const std::size_t at = folded.find(note);
    if (at >= first) continue;
    first = at;
    scale = power;
  }
  return scale;
}

std::string unit_name(std::string_view symbol, int scale) {
  for (const auto& [word, power] : report_words().scales) {
    if (power == scale) return std::string(symbol) + (symbol.empty() ? "" : " ") + word + "s";
  }
  return std::string(symbol);
}

}  // namespace fundqa::ingest
