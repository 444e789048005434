// Cells::find: which cells could be meant, and the order in which a question's words and the conversation
// decide between them.
#include <algorithm>

#include "base/text.h"
#include "match/reports/cells.h"

namespace fundqa::reports {

class Cells::Search {
 public:
  Search(const Cells& table, const Wanted& wanted)
      : table_(table),
        words_(table.words_),
        wanted_(wanted),
        says_total_(words_.any_is(WordClass::total, wanted.hints)),
        asks_for_worth_(!wanted.words.empty() && words_.any_is(WordClass::worth, wanted.faint_hints) &&
                        !words_.any_is(WordClass::count, wanted.faint_hints) &&
                        std::ranges::any_of(table.labels_,
                                            [](const Label& label) { return label.has(WordClass::price); })) {
    for (const std::string& stem : wanted.words) {
      if (!is_subject(stem)) telling_.push_back(stem);
    }
    for (const Cell& cell : table.cells_) {
      if (!has_words(cell)) continue;
      if (has_year(cell)) most_matched_ = std::max(most_matched_, count_in(cell, telling_));
      if (!is_another_figure(cell)) left_.push_back(&cell);
    }
    // The caption may have the words too, but cannot stand in for a row that has no figure for the year.
    if (std::ranges::any_of(left_, [&](const Cell* cell) { return spelt_out(*cell->row) > 0; }))
      prefer([&](const Cell& cell) { return count_in(cell, telling_) > 0; });
    std::erase_if(left_, [&](const Cell* cell) { return !has_year(*cell); });
  }

  Facts run() {
    const bool asks_for_subject = names_only_the_balance();
    if (asks_for_subject) {
      prefer([&](const Cell& cell) { return spelt_out(*cell.column); });
      prefer([](const Cell& cell) { return row_sums_up(cell); });
    }
    // A cell that fits worse does not come in because the best was ruled out.
    if (!asks_for_subject)
      std::erase_if(left_, [&](const Cell* cell) { return count_in(*cell, telling_) < most_matched_; });
    prefer([&](const Cell& cell) { return count_in(cell, telling_); });
    prefer([&](const Cell& cell) { return spelt_out(*cell.row) + spelt_out(*cell.column); });
    prefer([&](const Cell& cell) { return wanted_.year.empty() || cell.fact->period == wanted_.year; });
    if (wanted_.points_back) {
      prefer([&](const Cell& cell) { return !contains(wanted_.taken, cell.fact); });
      prefer_named_anchor();
      follow_anchors();
    }
    if (says_total_ || wanted_.is_whole) prefer_totals();
    prefer([&](const Cell& cell) { return count_in(cell, wanted_.hints); });
    if (!wanted_.points_back) prefer_quoted();
    // "Total sales" is neither the domestic nor the foreign ones, whichever came up last.
    if (!says_total_ || !names_several_rows()) follow_anchors();
    if (!wanted_.words.empty() || !wanted_.hints.empty() || !wanted_.anchors.empty()) take_defaults();

    if (left_.size() == 1) add_rival(*left_.front());

    Facts facts;
    for (const Cell* cell : left_) {
      if (!says_only_when() || continues_an_anchor(*cell)) facts.push_back(cell->fact);
    }
    return facts;
  }

 private:
  // Keeps the cells that rate highest.
  template <typename Rating>
  void prefer(Rating rating) {
    if (left_.size() < 2) return;
    const auto rate = [&](const Cell* cell) { return rating(*cell); };
    const auto best = rate(std::ranges::max(left_, {}, rate));
    std::erase_if(left_, [&](const Cell* cell) { return rate(cell) < best; });
  }

  // A word that only the caption accounts for may be the whole label of another row: "unvested shares
  // granted".
  void add_rival(const Cell& best) {
    if (spelt_out(*best.row) == 0 ||
        (best.section != nullptr && best.section->unsaid(wanted_.words) < best.section->unsaid({})))
      return;
    const auto is_left_over = [&](const std::string& stem) { return count_in(best, {stem}) == 0; };
    for (const Cell& cell : table_.cells_) {
      const auto is_rivals = [&](const std::string& stem) {
        return is_left_over(stem) && cell.row->has(stem);
      };
      const auto is_in_either = [&](const std::string& stem) {
        return !is_left_over(stem) || cell.row->has(stem);
      };
      if (cell.column == best.column && std::ranges::all_of(telling_, is_in_either) && !cell.in_empty_row &&
          !cell.row->has(WordClass::total) && spelt_out(*cell.row) > 0 &&
          std::ranges::any_of(telling_, is_rivals) && has_words(cell) && has_year(cell))
        return left_.push_back(&cell);
    }
  }

  [[nodiscard]] bool says_only_when() const {
    const auto is_edge = [&](const std::string& stem) {
      return is_day(stem) || words_.is(WordClass::closing, stem);
    };
    return std::ranges::all_of(wanted_.words, is_edge) && std::ranges::all_of(wanted_.hints, is_edge) &&
           !wanted_.is_whole;
  }

  // A word for what the whole table is about picks no label. The caption has it, and so has a total row, or
  // every row or column but the total.
  [[nodiscard]] bool is_subject(const std::string& stem) const {
    if (table_.is_index_) return words_.is(WordClass::index, stem);
    if (!table_.in_caption(stem) || is_date(stem)) return false;
    const auto is_in_all = [&](const Label* Cell::*label) {
      return std::ranges::all_of(table_.cells_, [&](const Cell& cell) {
        return (cell.*label)->has(stem) || (cell.*label)->has(WordClass::total);
      });
    };
    const auto is_in_total = [&](const Cell& cell) {
      return cell.row->has(WordClass::total) && cell.row->has(stem);
    };
    return is_in_all(&Cell::row) || is_in_all(&Cell::column) ||
           std::ranges::any_of(table_.cells_, is_in_total);
  }

  // "Unrecognized tax benefits" are the balance, not the rows that move it, though their labels say so too.
  [[nodiscard]] bool names_only_the_balance() const {
    const auto in_caption = [&](const std::string& stem) {
      return table_.in_caption(stem) && !words_.is(WordClass::opening, stem);
    };
    const auto spells_row = [&](const Cell* cell) { return spelt_out(*cell->row) > 0; };
    return table_.has_balances_ && !wanted_.points_back && wanted_.words.size() > 1 &&
           std::ranges::all_of(wanted_.words, in_caption) && std::ranges::none_of(left_, spells_row);
  }

  // A cell without a period is of the report's own year.
  [[nodiscard]] bool has_year(const Cell& cell) const {
    const std::string& year = wanted_.year;
    if (year.empty() || cell.fact->period == year) return true;
    if (!cell.fact->period.empty()) return false;
    if (table_.periods_.empty()) return table_.in_caption(year) || year == table_.year_of_text_;
    const bool is_named = count_in(cell, telling_) > 0 || (says_total_ && cell.row->has(WordClass::total));
    return is_named && !contains(table_.periods_, year) && table_.in_caption(year);
  }

  [[nodiscard]] bool has_words(const Cell& cell) const {
    if (wanted_.is_percent && cell.fact->unit != "%") return false;
    return std::ranges::all_of(wanted_.words, [&](const std::string& stem) {
      if (cell.has(stem) || (cell.section != nullptr && cell.section->has(stem))) return true;
      if (is_date(stem)) return is_day(stem) && may_be_on(cell, stem);
      return table_.in_caption(stem) && !contains(wanted_.label_words, stem);
    });
  }

  // The column "2009" may be as of March 31; "March 2009" may be; "June 30, 2009" is not.
  [[nodiscard]] bool may_be_on(const Cell& cell, const std::string& day) const {
    for (const Label* label : {cell.row, cell.column}) {
      if (std::ranges::any_of(label->stems(), is_date)) return label->date() == month_of_date(day);
    }
    if (cell.row->has(WordClass::opening)) return false;
    return table_.in_caption(day) || day == last_day_of_year || cell.row->has(WordClass::closing);
  }

  // The label has the question's words, but also one that makes it something else.
  [[nodiscard]] bool is_another_figure(const Cell& cell) const {
    if (words_.any_is(WordClass::closing, wanted_.hints) && cell.row->has(WordClass::opening)) return true;
    for (const Label* label : {cell.row, cell.column}) {
      if (label->is_other_than(wanted_.words)) return true;
      // Beside a price, the value of some shares is not their number.
      if (label->has(WordClass::count) && asks_for_worth_) return true;
      // "Net sales" may be the row "Sales", but "net income" is not "Operating income", nor "total assets"
      // "Intangible assets".
      const bool lacks_hint =
          !label->has(WordClass::total) && !wanted_.points_back &&
          (says_total_ || (words_.any_is(WordClass::net, wanted_.hints) && !label->has(WordClass::net)));
      const bool names_amount = std::ranges::any_of(wanted_.words, [&](const std::string& stem) {
        return words_.is(WordClass::amount, stem) && label->has(stem);
      });
      const bool says_more = says_total_ && has_total_row_ ? label->unsaid(wanted_.words) > 0
                                                           : !label->head_is_said(wanted_.words);
      if (lacks_hint && names_amount && label == cell.row && says_more) return true;
    }
    return false;
  }

  // A word counts for more in the cell's own labels than in its section's, unless the row is named in full.
  [[nodiscard]] int count_in(const Cell& cell, const Stems& stems) const {
    int count = 0;
    for (const std::string& stem : stems) {
      if (cell.has(stem)) {
        count += 2;
      } else if (cell.section != nullptr && cell.section->has(stem)) {
        count += spelt_out(*cell.row) > 0 ? 2 : 1;
      }
    }
    return count;
  }

  // How many of the words the label accounts for, if they leave nothing of it unsaid.
  [[nodiscard]] std::ptrdiff_t spelt_out(const Label& label) const {
    if (label.unsaid(wanted_.words) > 0) return 0;
    if (label.has(WordClass::total) && wanted_.points_back && !says_total_) return 0;
    // "Income" alone fits "Net income" no better than it fits "Operating income".
    const bool net_unsaid = label.has(WordClass::net) && !words_.any_is(WordClass::net, wanted_.hints) &&
                            !words_.any_is(WordClass::net, table_.caption_) && !label.has(WordClass::total);
    if (net_unsaid && label.unsaid({}) == 1 && wanted_.words.size() == 1) return 0;
    return spelt_in(label);
  }

  [[nodiscard]] bool names_several_rows() const {
    return std::ranges::any_of(left_, [&](const Cell* cell) {
      const bool is_named =
          std::ranges::any_of(telling_, [&](const std::string& stem) { return cell->row->has(stem); });
      return is_named && cell->row->subject() != left_.front()->row->subject();
    });
  }

  // "Other assets" are not "Total other assets", nor is "owed by" "owed to".
  void prefer_quoted() {
    prefer([&](const Cell& cell) {
      return !cell.in_empty_row && spelt_out(*cell.row) > 0 && cell.row->is_quoted_in(table_.asked_);
    });
  }

  void prefer_totals() {
    const auto is_free = [&](const Cell& cell) { return !contains(wanted_.taken, cell.fact); };
    prefer([&](const Cell& cell) { return is_free(cell) && cell.row->has(WordClass::total); });
    const bool in_total_row = !left_.empty() && left_.front()->row->has(WordClass::total);
    // Beside another figure, "the total" is that of its column.
    const Facts& beside = wanted_.words.empty() && wanted_.taken.empty() ? wanted_.anchors : wanted_.taken;
    if (in_total_row && !beside.empty())
      prefer([&](const Cell& cell) { return cell.fact->column == beside.front()->column; });
    prefer([&](const Cell& cell) { return is_free(cell) && table_.column_sums_up(cell); });
    prefer([&](const Cell& cell) {
      return cell.row->has(WordClass::total) && cell.row->unsaid(wanted_.words) == 0;
    });
  }

  // After "funds over total investments", "that investment" is the total.
  void prefer_named_anchor() {
    const auto words_in = [&](const Cell& cell) {
      const auto is_its_row = [&](const Fact* anchor) { return anchor->row == cell.fact->row; };
      const auto nearest = std::span(wanted_.anchors).first(std::min<std::size_t>(wanted_.anchors.size(), 2));
      return std::ranges::any_of(nearest, is_its_row) ? spelt_in(*cell.row) : 0;
    };
    prefer(words_in);
  }

  [[nodiscard]] std::ptrdiff_t spelt_in(const Label& label) const {
    return std::ranges::count_if(wanted_.words,
                                 [&](const std::string& stem) { return !is_date(stem) && label.has(stem); });
  }

  // Each anchor in turn settles the row, the column and the period, as far as they are open.
  void follow_anchors() {
    for (const Fact* fact : wanted_.anchors) {
      const Cell* anchor = table_.cell_of(*fact);
      if (anchor == nullptr) continue;
      // Between rows that the words fit alike, one that came up a while ago is no more than a guess.
      const bool picks_row = wanted_.points_back || fact == wanted_.anchors.front() || !names_several_rows();
      if (picks_row) prefer([&](const Cell& cell) { return cell.fact->row == fact->row; });
      // "And diluted?" stays in the section of the last figure.
      if (fact == wanted_.anchors.front() && wanted_.words.size() == 1 && anchor->section != nullptr)
        prefer([&](const Cell& cell) { return cell.section == anchor->section; });
      prefer([&](const Cell& cell) { return cell.fact->column == fact->column; });
      if (picks_row) prefer([&](const Cell& cell) { return cell.row->subject() == anchor->row->subject(); });
      prefer([&](const Cell& cell) { return cell.column->subject() == anchor->column->subject(); });
      prefer([&](const Cell& cell) { return cell.fact->period == fact->period; });
    }
  }

  // With no row named, the table's subject means its total or its closing balance.
  void take_defaults() {
    prefer([](const Cell& cell) { return !cell.in_empty_row; });
    const bool head_said = std::ranges::any_of(left_, [&](const Cell* cell) {
      return cell->row->head_is_touched(telling_) && cell->row->head_is_said(wanted_.words);
    });
    if (head_said) prefer([&](const Cell& cell) { return cell.row->head_is_touched(telling_); });
    if (!names_several_rows()) {
      // Where the years run down, their total stands for them all.
      prefer([](const Cell& cell) { return cell.row->has(WordClass::total); });
      prefer([](const Cell& cell) { return row_sums_up(cell); });
      prefer([&](const Cell& cell) { return row_sums_up(cell) && cell.row->unsaid(wanted_.words) == 0; });
    }
    prefer([&](const Cell& cell) { return count_in(cell, wanted_.faint_hints); });
    prefer([&](const Cell& cell) {
      return table_.column_sums_up(cell) && cell.column->unsaid(wanted_.words) == 0;
    });
    if (std::ranges::all_of(left_, [&](const Cell* cell) { return cell->row == left_.front()->row; }))
      prefer([](const Cell& cell) { return cell.fact->unit != "%"; });
  }

  // "And in 2007?" must keep to what it was asked of, even if 2007 has a figure for something else only.
  [[nodiscard]] bool continues_an_anchor(const Cell& cell) const {
    const auto agree = [](const Label* a, const Label* b) {
      return a->subject().empty() || b->subject().empty() || a->subject() == b->subject();
    };
    return wanted_.anchors.empty() || std::ranges::any_of(wanted_.anchors, [&](const Fact* fact) {
             const Cell* anchor = table_.cell_of(*fact);
             return anchor != nullptr && agree(anchor->row, cell.row) && agree(anchor->column, cell.column);
           });
  }

  const Cells& table_;
  const Words& words_;
  const Wanted& wanted_;
  bool says_total_;
  bool has_total_row_ =
      std::ranges::any_of(table_.cells_, [](const Cell& cell) { return cell.row->has(WordClass::total); });
  bool asks_for_worth_;
  Stems telling_;  // the words that can pick a label
  int most_matched_ = 0;
  std::vector<const Cell*> left_;
};

Facts Cells::find(const Wanted& wanted) const { return Search(*this, wanted).run(); }

}  // namespace fundqa::reports
