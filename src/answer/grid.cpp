#include "answer/grid.h"

#include <charconv>
#include <cmath>
#include <unordered_set>

#include "base/text.h"
#include "check/phrasebook.h"

namespace fundqa {
namespace {

constexpr std::size_t iso_month_length = 7;
constexpr std::size_t iso_day_length = 10;
constexpr std::size_t iso_moment_length = 19;

}  // namespace

Grid::Grid(const Answer& answer)
    : rows_(answer.rows), headings_(headings_in(answer.provenance, answer.rows)) {
  for (std::size_t at = 0; at < headings_.size(); ++at) {
    (headings_[at].role == Heading::Role::figure ? figures_ : axis_).push_back(at);
    if (!time_ && headings_[at].role == Heading::Role::time) time_ = at;
  }
  if (axis_.size() == 2 && !figures_.empty()) find_split();
  is_trend_ = axis_.size() == 1 && axis_[0] == time_ && answer.intent != "top_n" &&
              answer.intent != "search" && (split_ || tell_rows_apart(axis_));
}

std::size_t Grid::count_distinct(const std::vector<std::size_t>& columns) const {
  std::unordered_set<std::string> seen;
  for (const std::vector<Cell>& row : rows_.cells) {
    std::string all;
    for (const std::size_t at : columns) all += row[at].value_or("") + '\0';
    seen.insert(std::move(all));
  }
  return seen.size();
}

// Two keys cross where the same values of one come back under the other, as products do under months. A
// ticker beside its name does not.
void Grid::find_split() {
  const bool time_is_second = time_ == axis_[1];
  const std::size_t along = axis_[time_is_second ? 1 : 0];
  const std::size_t across = axis_[time_is_second ? 0 : 1];
  if (!tell_rows_apart(axis_)) return;
  const std::size_t labels = count_distinct({along});
  const std::size_t series = count_distinct({across});
  const bool crosses = series < size() && labels < size() && (time_ || labels * series <= 2 * size());
  if (!crosses && (!time_ || series != 1 || size() == 1)) return;
  split_ = across;
  axis_ = {along};
}

std::string Grid::key(std::size_t row, std::size_t column) const {
  const Cell& given = cell(row, column);
  const Heading& heading = headings_[column];
  const Phrasebook& book = Phrasebook::of("en");
  if (!given) return book.say("null");
  std::string text(trim(*given));
  const std::optional<Date> date = heading.role == Heading::Role::time ? parse_date(text) : std::nullopt;
  if (!date) return text;
  if (heading.grain == "month") return text.substr(0, iso_month_length);
  if (heading.grain == "quarter") {
    return spaced({std::to_string(year_of(*date)),
                   book.say("time.quarter", {std::to_string((month_of(*date) + 2) / 3)})});
  }
  return replace_all(text.substr(0, iso_moment_length), "T", " ");
}

std::string Grid::label(std::size_t row) const {
  std::vector<std::string> parts;
  for (const std::size_t at : axis_) {
    // A bare flag says nothing, nor does a bare number beside other keys.
    const Column::Kind kind = rows_.columns[at].kind;
    const bool is_bare = kind == Column::Kind::boolean ||
                         (kind == Column::Kind::number && axis_.size() > 1 && headings_[at].grain.empty());
    if (cell(row, at) || axis_.size() <= 2)
      add_once(parts, spaced({is_bare ? headings_[at].label : "", key(row, at)}));
  }
  return join(parts, ", ");
}

std::string Grid::series(std::size_t row, std::size_t figure) const {
  if (!split_) return capitalized(headings_[figure].label);
  return key(row, *split_) + (figures_.size() > 1 ? ": " + headings_[figure].label : "");
}

Cell Grid::time(std::size_t row) const {
  if (!time_) return {};
  std::string text = cell(row, *time_).value_or("");
  if (is_digits(text)) text += "-01-01";  // a year
  if (!parse_date(text) || text.ends_with("BC")) return {};
  return text.size() == iso_day_length ? text + "T00:00:00" : text.substr(0, iso_moment_length);
}

std::optional<double> Grid::height(std::size_t row, std::size_t figure) const {
  const std::string text = cell(row, figure).value_or("");
  double number = NAN;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace fundqa
