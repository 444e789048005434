#include "answer/row_words.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace fundqa {

RowWords::RowWords(const Rows& rows, std::vector<Heading> headings, const Phrasebook& book)
    : rows_(rows), headings_(std::move(headings)), book_(book) {
  const std::size_t most_columns = rows.cells.size() == 1 ? 12 : 3;  // of each kind
  for (std::size_t at = 0; at < headings_.size(); ++at) {
    std::vector<std::size_t>& kind = headings_[at].is_label ? labels_ : figures_;
    const bool is_empty =
        headings_[at].may_lack && headings_.size() > 2 &&
        std::ranges::none_of(rows.cells, [&](const std::vector<Cell>& row) { return row[at].has_value(); });
    if (!headings_[at].is_silent && !is_empty && kind.size() < most_columns) kind.push_back(at);
  }
}

std::string RowWords::value(std::size_t row, std::size_t column) const {
  const Heading& own = headings_[column];
  const Cell& cell = rows_.cells[row][column];
  if (!cell && own.is_label) return book_.say("no_label", {own.words});
  const std::string said = book_.value(cell, own.traits);
  return own.form.empty() ? said : book_.say(own.form, {said});
}

std::string RowWords::labels(std::size_t row, std::size_t skipped) const {
  std::vector<std::string> parts;
  for (std::size_t at = skipped; at < labels_.size(); ++at) {
    const Heading& own = headings_[labels_[at]];
    const bool is_null = !rows_.cells[row][labels_[at]];
    const bool has_other =
        std::ranges::any_of(labels_, [&](std::size_t other) { return rows_.cells[row][other].has_value(); });
    if (is_null && (labels_.size() > 2 || (own.may_lack && has_other))) continue;
    // A bare number or flag says nothing beside others, so it takes its heading.
    const bool speaks =
        is_null || own.traits.type == FieldType::text || !own.traits.calendar.empty() ||
        (own.traits.is_temporal() && (labels_.size() <= 2 || own.traits.plays(&Dataset::time))) ||
        (labels_.size() == 1 && own.traits.type != FieldType::boolean);
    add_once(parts, spaced({speaks ? "" : own.words, value(row, labels_[at])}));
  }
  return join(parts, ", ");
}

std::string RowWords::figures(std::size_t row, bool headed) const {
  std::vector<std::string> parts;
  parts.reserve(figures_.size());
  for (const std::size_t at : figures_) {
    if (headings_[at].may_lack && !rows_.cells[row][at] && !labels_.empty()) continue;
    parts.push_back(spaced({headed || figures_.size() > 1 ? headings_[at].words : "", value(row, at)}));
  }
  return join(parts, ", ");
}

std::string RowWords::first_figure_then_others(std::size_t row) const {
  std::vector<std::string> parts = {value(row, figures_.at(0))};
  for (std::size_t at = 1; at < figures_.size(); ++at)
    parts.push_back(spaced({headings_[figures_[at]].words, value(row, figures_[at])}));
  const std::string first = parts[0];
  parts.erase(parts.begin());
  return parts.empty() ? first : book_.say("list.along_with", {first, book_.list(parts)});
}

std::string RowWords::entry(std::size_t row, bool headed, std::size_t skipped) const {
  const std::string who = labels(row, skipped);
  const std::string what = figures(row, headed);
  return who.empty() || what.empty() ? who + what : who + " (" + what + ")";
}

bool RowWords::fits_whole() const {
  constexpr std::size_t most_figures = 12;
  return rows_.cells.size() * std::max<std::size_t>(figures_.size(), 1) <= most_figures;
}

std::string RowWords::run(std::size_t first, std::size_t end, std::size_t shown, bool headed,
                          bool in_group) const {
  const std::size_t skipped = in_group ? 1 : 0;
  const std::size_t stop = first + shown + 1 >= end ? end : first + shown;  // "and 1 more" saves nothing
  std::vector<std::string> parts;
  for (std::size_t row = first; row < stop; ++row) parts.push_back(entry(row, headed, skipped));
  const auto has_comma = [](const std::string& part) { return part.find(", ") != std::string::npos; };
  const bool needs_semicolons = !in_group && std::ranges::any_of(parts, has_comma);
  if (stop < end) {
    // Where a series ends matters as much as where it starts.
    const auto is_earlier = [&](const std::vector<Cell>& a, const std::vector<Cell>& b) {
      return a[labels_[0]] < b[labels_[0]];
    };
    const bool is_series = !in_group && labels_.size() == 1 && headings_[labels_[0]].traits.is_time() &&
                           !rows_.truncated && std::ranges::is_sorted(rows_.cells, is_earlier);
    parts.push_back(book_.say(is_series ? "list.more_up_to" : "list.more",
                              {book_.count(end - stop), entry(end - 1, headed, skipped)}));
  }
  if (!needs_semicolons || parts.size() < 2) return book_.list(parts);
  const std::string last = parts.back();
  parts.pop_back();
  return book_.say("list.last_of_long", {join(parts, "; "), last});
}

std::string RowWords::entries(std::size_t first, bool headed) const {
  const std::size_t count = rows_.cells.size();
  const bool are_long = figures_.size() > 1 || labels_.size() > 2;
  return run(first, count, fits_whole() ? count : are_long ? 3 : 5, headed, false);
}

// The first row of each run of one value of the first label; empty if a value comes back.
std::vector<std::size_t> RowWords::group_starts() const {
  std::vector<std::size_t> starts;
  std::vector<Cell> seen;
  for (std::size_t row = 0; row < rows_.cells.size(); ++row) {
    const Cell& label = rows_.cells[row][labels_[0]];
    if (!seen.empty() && seen.back() == label) continue;
    constexpr std::size_t most_remembered = 100;
    if (seen.size() < most_remembered && contains(seen, label)) return {};
    seen.push_back(label);
    starts.push_back(row);
  }
  return starts;
}

std::string RowWords::grouped_entries(bool headed) const {
  const auto names_first = [&](const Field* first, const Field* second) {
    return first != nullptr && second != nullptr &&
           (second->names == first->name || first->names == second->name ||
            (first->concept_name == "security" && second->concept_name == "ticker"));
  };
  const bool has_groups = labels_.size() == 2 && !names_first(headings_[labels_[0]].traits.field,
                                                              headings_[labels_[1]].traits.field);
  std::vector<std::size_t> starts = has_groups ? group_starts() : std::vector<std::size_t>{};
  if (starts.empty() || headings_[labels_[0]].traits.type == FieldType::boolean) return entries(0, headed);
  const std::size_t count = rows_.cells.size();
  const std::size_t groups = starts.size();
  const std::size_t groups_shown =
      fits_whole() ? groups : std::min<std::size_t>(groups, groups == count ? 5 : 3);
  starts.push_back(count);
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < groups_shown; ++at) {
    const std::string members = run(starts[at], starts[at + 1],
                                    fits_whole() ? count
                                    : groups > 2 ? 2
                                                 : 3,
                                    headed, true);
    parts.push_back(book_.say("list.group", {value(starts[at], labels_[0]), members}));
  }
  if (groups_shown == groups) return join(parts, "; ");
  return book_.say("list.last_of_long",
                   {join(parts, "; "), book_.say("list.more", {book_.count(count - starts[groups_shown])})});
}

std::string with_note_of_cut(const std::string& sentence, const Rows& rows, const Phrasebook& book) {
  return spaced({sentence, rows.truncated ? book.say("answer.cut", {book.count(rows.cells.size())}) : ""});
}

}  // namespace fundqa
