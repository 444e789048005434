// Finds the cell of a report's table that some words mean.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/fact.h"
#include "catalog/dataset.h"
#include "match/reports/labels.h"

namespace fundqa::reports {

using Facts = std::vector<const Fact*>;

// What a question says of one cell.
struct Wanted {
  Stems words;        // each must be in the cell's labels or the table's caption
  Stems label_words;  // those of `words` for which the caption will not do
  Stems hints;        // these may go unmatched
  Stems faint_hints;  // "value", "number": they count only where nothing else decides
  std::string year;
  Facts anchors;             // cells in mind, the nearest first: they supply what is left unsaid
  Facts taken;               // by the other operands
  bool points_back = false;  // "those fees": an anchor comes before a label that fits better
  bool is_whole = false;     // a share is asked of it, so it is likely a total
  bool is_percent = false;
};

class Cells {
 public:
  // `question` only helps to read the labels.
  Cells(const Dataset& report, const std::vector<Fact>& facts, const Words& words,
        const std::string& question);

  [[nodiscard]] const std::string& report() const { return report_; }
  [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }
  [[nodiscard]] const std::vector<std::string>& periods() const { return periods_; }  // in order
  [[nodiscard]] const std::string& year_of_text() const { return year_of_text_; }     // the most frequent

  // Whether it follows investments that all start at 100, as a filing's performance graph does.
  [[nodiscard]] bool is_index() const { return is_index_; }

  // The cells that fit best: one, or none, or several that nothing tells apart. They may be empty.
  [[nodiscard]] Facts find(const Wanted& wanted) const;

  [[nodiscard]] bool in_a_label(const std::string& stem) const;
  [[nodiscard]] bool in_caption(const std::string& stem) const { return has_stem(caption_, stem); }
  [[nodiscard]] bool in_text(const std::string& word) const { return text_words_.contains(word); }

  // Whether the question has a word such as "average", beyond `said`, that describes each of the facts.
  [[nodiscard]] bool are_qualified(const Facts& facts, const Stems& said) const;

  // Whether the fact is in a row or column of totals.
  [[nodiscard]] bool sums_up(const Fact& fact) const;

  // Text that sorts facts by time; empty for one without a date.
  [[nodiscard]] std::string moment(const Fact& fact) const;

  // Whether the words are about this label of the table: it has them all, or one that the caption lacks.
  [[nodiscard]] bool is_named_by(const std::string& label, const Stems& words) const;

 private:
  struct Cell {
    const Fact* fact;
    const Label* row;
    const Label* column;
    const Label* section = nullptr;  // the row without figures that it stands under
    bool in_empty_row = false;

    [[nodiscard]] bool has(const std::string& stem) const { return row->has(stem) || column->has(stem); }
  };

  class Search;

  void read_labels(const Dataset& report, const std::vector<Fact>& facts, const std::string& question);
  void read_sections();
  void read_caption(const Dataset& report);
  void read_year_of_text(const std::vector<Fact>& facts);
  [[nodiscard]] const Cell* cell_of(const Fact& fact) const;
  [[nodiscard]] static bool row_sums_up(const Cell& cell);
  [[nodiscard]] bool column_sums_up(const Cell& cell) const;

  const Words& words_;
  std::string report_;
  std::vector<Label> labels_;
  std::vector<Cell> cells_;  // in the order of their facts
  std::vector<std::string> periods_;
  std::set<std::string> text_words_;
  std::string year_of_text_;
  Stems caption_;
  Stems asked_;  // the wording of the question
  bool is_index_ = false;
  bool has_balances_ = false;  // its rows lead from an opening balance to a closing one
  bool every_column_is_total_ = false;
};

}  // namespace fundqa::reports
