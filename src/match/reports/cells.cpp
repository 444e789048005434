#include "match/reports/cells.h"

#include <algorithm>
#include <map>

#include "base/decimal.h"
#include "base/text.h"

namespace fundqa::reports {

Cells::Cells(const Dataset& report, const std::vector<Fact>& facts, const Words& words,
             const std::string& question)
    : words_(words), report_(report.name), asked_(quotable(words.tokens(question), words)) {
  std::erase(asked_, "");
  read_labels(report, facts, question);
  read_sections();
  read_year_of_text(facts);
  for (const Cell& cell : cells_) {
    if (!cell.fact->period.empty()) add_once(periods_, cell.fact->period);
  }
  std::ranges::sort(periods_);

  is_index_ = periods_.size() > 1 && std::ranges::all_of(cells_, [&](const Cell& cell) {
                return cell.fact->period != periods_.front() || cell.in_empty_row ||
                       (without_padding(cell.fact->value) == "100" && cell.fact->unit != "%");
              });
  has_balances_ = std::ranges::any_of(
      cells_, [](const Cell& cell) { return row_sums_up(cell) && !cell.row->has(WordClass::total); });
  every_column_is_total_ =
      std::ranges::all_of(cells_, [](const Cell& cell) { return cell.column->has(WordClass::total); });
  read_caption(report);
}

void Cells::read_labels(const Dataset& report, const std::vector<Fact>& facts, const std::string& question) {
  std::map<std::string, std::size_t> places;
  std::set<std::string> texts = {report.description};
  for (const Fact& fact : facts) {
    texts.insert(fact.sentence);
    if (fact.row == 0) continue;
    places.try_emplace(fact.row_label, places.size());
    places.try_emplace(fact.column_label, places.size());
  }
  for (const std::string& text : texts) {
    for (std::string& word : words_of(text)) text_words_.insert(std::move(word));
  }
  std::set<std::string> known = text_words_;
  for (std::string& word : words_of(question)) known.insert(std::move(word));

  for (auto& [text, place] : places) {
    place = labels_.size();
    labels_.emplace_back(text, words_, known);
  }
  for (const auto& [field, names] : report.names) {
    for (const auto& [name, values] : names) {
      for (const std::string& value : values) {
        if (places.contains(value)) labels_[places.at(value)].add_alias(name);
      }
    }
  }
  for (const Fact& fact : facts) {
    if (fact.row == 0) continue;
    cells_.push_back({&fact, &labels_[places.at(fact.row_label)], &labels_[places.at(fact.column_label)]});
  }
}

// A section runs from a row without figures to the next such row, or to a total.
void Cells::read_sections() {
  const Label* section = nullptr;
  for (auto first = cells_.begin(); first != cells_.end();) {
    const auto end = std::find_if(first, cells_.end(),
                                  [&](const Cell& cell) { return cell.fact->row != first->fact->row; });
    const bool is_empty = std::all_of(first, end, [](const Cell& cell) { return cell.fact->value.empty(); });
    for (Cell& cell : std::span(first, end)) {
      cell.in_empty_row = is_empty;
      cell.section = is_empty ? nullptr : section;
    }
    if (is_empty) section = first->row;
    if (first->row->has(WordClass::total)) section = nullptr;
    first = end;
  }
}

void Cells::read_caption(const Dataset& report) {
  for (const Token& token : words_.tokens(report.description)) {
    if (!words_.is_small(token)) add_once(caption_, words_.stem(token));
  }
  if (is_index_) std::ranges::copy(words_.stems_of(WordClass::index), std::back_inserter(caption_));
}

void Cells::read_year_of_text(const std::vector<Fact>& facts) {
  std::map<std::string, int> counts;
  int most = 0;
  for (const Fact& fact : facts) {
    if (fact.row == 0 && !fact.period.empty()) most = std::max(most, ++counts[fact.period]);
  }
  for (const auto& [year, count] : counts) {
    if (count == most) year_of_text_ = year;
  }
}

const Cells::Cell* Cells::cell_of(const Fact& fact) const {
  const auto found = std::ranges::lower_bound(cells_, &fact, {}, &Cell::fact);
  return found != cells_.end() && found->fact == &fact ? &*found : nullptr;
}

bool Cells::row_sums_up(const Cell& cell) {
  if (cell.row->has(WordClass::total)) return true;
  if (cell.row->has(WordClass::opening)) return false;
  const bool is_dated = !cell.row->year().empty() && cell.column->year().empty();
  return is_dated || (cell.row->has(WordClass::closing) && cell.row->unsaid({}) == 0);
}

bool Cells::column_sums_up(const Cell& cell) const {
  return cell.column->has(WordClass::total) && !every_column_is_total_;
}

bool Cells::are_qualified(const Facts& facts, const Stems& said) const {
  return !facts.empty() && std::ranges::any_of(asked_, [&](const std::string& stem) {
    return words_.is(WordClass::qualifier, stem) && !contains(said, stem) &&
           std::ranges::all_of(facts, [&](const Fact* fact) {
             const Cell* cell = cell_of(*fact);
             return cell != nullptr && cell->has(stem);
           });
  });
}

bool Cells::sums_up(const Fact& fact) const {
  const Cell* cell = cell_of(fact);
  return cell != nullptr && (cell->row->has(WordClass::total) || column_sums_up(*cell));
}

std::string Cells::moment(const Fact& fact) const {
  const Cell* cell = cell_of(fact);
  if (cell == nullptr) return fact.period;
  const std::string& date = cell->row->date().empty() ? cell->column->date() : cell->row->date();
  if (!fact.period.empty() || periods_.empty()) return fact.period + date;
  return periods_.size() == 1 && !date.empty() ? periods_.front() + date : "";
}

bool Cells::in_a_label(const std::string& stem) const {
  return std::ranges::any_of(labels_, [&](const Label& label) { return label.has(stem); });
}

bool Cells::is_named_by(const std::string& label, const Stems& words) const {
  const auto found = std::ranges::find(labels_, label, &Label::text);
  const auto has = [&](const std::string& stem) { return found->has(stem); };
  const auto tells = [&](const std::string& stem) {
    return has(stem) && !is_date(stem) && !in_caption(stem);
  };
  return std::ranges::all_of(words, has) || std::ranges::any_of(words, tells);
}

}  // namespace fundqa::reports
