#include "ingest/titles.h"

#include <algorithm>
#include <span>

#include "ingest/names.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t longest_title = 200;
constexpr std::size_t most_title_cells = 4;  // a longer line is a row of some table

std::string_view without_marks(std::string_view text) {
  constexpr std::string_view marks = " ,.:;()#*-|";
  const std::size_t first = text.find_first_not_of(marks);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(marks) + 1 - first);
}

std::string joined_words(std::span<const std::string> words) {
  return join({words.begin(), words.end()}, " ");
}

// A title, in words, with the dates that it holds.
struct TitleLine {
  WordList words;
  std::vector<Moment> dates;
  std::size_t first_date = 0;  // its first word, or the end

  explicit TitleLine(const std::string& text) : words(split(text, ' ')), first_date(words.size()) {
    for (std::size_t at = 0; at < words.size();) at += take_date(at);
  }

  std::size_t take_date(std::size_t at) {
    for (std::size_t count = 1; count <= 3 && at + count <= words.size(); ++count) {
      const std::string text(without_marks(joined_words(std::span(words).subspan(at, count))));
      const std::optional<Moment> moment = is_digits(text) ? std::nullopt : read_moment(text);
      if (!moment) continue;
      dates.push_back({.parts = moment->parts,
                       .order = moment->order,
                       .dotted = moment->dotted,
                       .fraction = {},
                       .zone = {}});
      first_date = std::min(first_date, at);
      return count;
    }
    return 1;
  }

  // 0: it does not date the file; 1: it may; 2: it says so.
  [[nodiscard]] int dating() const {
    if (dates.size() != 1) return 0;
    const std::span<const std::string> lead = std::span(words).first(first_date);
    if (header_has(joined_words(lead.last(std::min<std::size_t>(lead.size(), 3))), vocabulary().other_date))
      return 0;
    return header_has(joined_words(lead), vocabulary().as_of) ? 2 : 1;
  }

  // "Positions for Alder Fund as of 4 June 2024" gives "Alder Fund".
  [[nodiscard]] std::string name() const {
    const auto is_filler = [](const std::string& word) {
      return without_marks(word).empty() || is_one_of(without_marks(word), vocabulary().title_filler);
    };
    const auto as =
        std::ranges::find_if(words, [](const std::string& word) { return is_one_of(word, {"as"}); });
    std::span<const std::string> rest = std::span(words).first(first_date);
    if (!dates.empty())
      rest = rest.first(std::min(rest.size(), static_cast<std::size_t>(as - words.begin())));
    while (!rest.empty() && is_filler(rest.front())) rest = rest.subspan(1);
    while (!rest.empty() && is_filler(rest.back())) rest = rest.first(rest.size() - 1);
    const std::string text = joined_words(rest);
    if (rest.size() < 2 || rest.size() > 12 || !header_has(text, vocabulary().name_word)) return "";
    return text.substr(0, text.find_last_not_of(",:") + 1);
  }
};

// "Fund name: Alder", in one cell or two.
std::string labelled_name(const WordList& cells) {
  const std::size_t colon = cells[0].find(':');
  if (!is_one_of(strip(cells[0].substr(0, colon)), vocabulary().name_label)) return "";
  const std::string rest(colon == std::string::npos ? "" : strip(cells[0].substr(colon + 1)));
  return rest.empty() && cells.size() > 1 ? cells[1] : rest;
}

std::optional<Moment> only_date(const std::vector<TitleLine>& lines) {
  std::vector<Moment> best;
  int most = 1;
  for (const TitleLine& line : lines) {
    // A range, or "From ..." above "To ...", is a period.
    if (line.dates.size() > 1) return std::nullopt;
    const int dating = line.dating();
    if (dating == 0 && !line.dates.empty() && most == 1) most = 2;
    if (dating > most) best.clear();
    most = std::max(most, dating);
    if (dating == most) best.push_back(line.dates.front());
  }
  const auto differs = [&](const Moment& each) { return each.parts != best.front().parts; };
  if (best.empty() || std::ranges::any_of(best, differs)) return std::nullopt;
  return best.front();
}

}  // namespace

Titles read_titles(const std::vector<KeptRecord>& records) {
  Titles titles;
  std::vector<TitleLine> lines;
  std::string labelled;
  for (const KeptRecord& record : records) {
    WordList cells = record.cells;
    std::erase(cells, "");
    const std::string text = replace_all(join(cells, " "), "\n", " ");
    if (cells.empty() || cells.size() > most_title_cells || text.size() > longest_title) continue;
    titles.lines.push_back(text);
    const TitleLine& line = lines.emplace_back(text);
    if (labelled.empty()) labelled = labelled_name(cells);
    if (titles.name.empty() && (cells.size() == 1 || !line.dates.empty())) titles.name = line.name();
    const Unit unit = unit_in_title(text);
    if (titles.unit.name.empty()) titles.unit.name = currency_code(unit.name);
    if (titles.unit.scale == 0) titles.unit.scale = unit.scale;
  }
  if (!labelled.empty() && (titles.name.empty() || !has_digit(labelled))) titles.name = labelled;
  titles.as_of = only_date(lines);
  return titles;
}

std::optional<DateOrder> Titles::date_order() const {
  if (!as_of || as_of->date(DateOrder::dmy).has_value() == as_of->date(DateOrder::mdy).has_value())
    return std::nullopt;
  return as_of->date(DateOrder::dmy) ? DateOrder::dmy : DateOrder::mdy;
}

std::optional<Date> Titles::date(std::optional<DateOrder> order) const {
  if (!as_of) return std::nullopt;
  const std::optional<Date> day_first = as_of->date(DateOrder::dmy);
  const std::optional<Date> month_first = as_of->date(DateOrder::mdy);
  if (order && as_of->date(*order)) return as_of->date(*order);
  if (!day_first) return month_first;
  return !month_first || day_first == month_first || as_of->dotted ? day_first : std::nullopt;
}

}  // namespace fundqa::ingest
