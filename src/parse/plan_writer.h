#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "parse/translator.h"

namespace fundqa::parse {

// The question lacks something that only the asker can give.
struct AskBack : std::runtime_error {
  explicit AskBack(QuestionBack question) : runtime_error(question.text), question(std::move(question)) {}
  QuestionBack question;
};

// Writes the plan of a request, starting from one table: what the request says (plan_writer.cpp), how it
// ranks (rankings.cpp), what it leaves unsaid (defaults.cpp), and then the steps (steps.cpp). Throws Misfit,
// AskBack, or a Refusal that holds whichever way the words are taken.
class PlanWriter {
 public:
  PlanWriter(Request request, Attempt& attempt, const Dataset& base);

  // Gives the name of the last step. With `as_set`, its first column tells the things that it lists apart.
  std::string write(bool as_set = false);

 private:
  // A condition on the totals of each thing, and not on each row.
  struct Test {
    Expr condition;
    Unit unit;
  };

  struct Ranking {
    Expr by;
    bool descending = true;
    std::size_t limit = 0;
    std::size_t offset = 0;
    bool by_time = false;
  };

  bool take(const std::string& mark);
  void read_options();
  std::optional<Column> date_of_event();
  void read_head();
  void read_splits();
  void read_filters();
  void read_foreign(const std::vector<Meaning>& filters);
  Expr read_filter(const Meaning& filter);
  void place(const Expr& condition);
  void read_related();
  void read_outputs();
  void read_positions();
  void read_sorts();
  void read_currency();
  const Unit& unit_of(const Meaning& noun);
  [[nodiscard]] bool is_pinned(const std::string& field) const;

  void embed_rankings();
  Meaning ranked_set(const Meaning& ranking);
  void read_ranking();
  Meaning ranking_basis(const Meaning& ranking);
  Expr ranking_figure(const Meaning& basis, const std::string& kind);
  void rank_by_time(const Meaning& ranking);
  void choose_ranked();
  void read_place();

  void turn_moves_into_figures();
  void default_figure();
  void default_for_series();
  void default_for_rows();
  void apply_share();
  void apply_whether();
  void apply_sides();
  void apply_times();
  void split_by_time();
  void settle_domain();
  [[noreturn]] void ask_for(const std::string& text, const WordList& replies) const;
  [[noreturn]] void ask_for_measure() const;
  void ask_which_person() const;
  void ask_for_value(const Meaning& noun, const Unit& unit) const;

  [[nodiscard]] bool lists_rows() const;
  [[nodiscard]] bool ranks_items() const;
  [[nodiscard]] bool is_bare(const Expr& figure) const;
  [[nodiscard]] bool is_per_row(const Expr& figure) const;
  void write_rows();
  void write_groups();
  void gather_keys();
  void settle_series();
  void settle_tests();
  void settle_levels();
  void write_stage(const Unit& unit);
  void write_order();
  [[nodiscard]] Output output(const Expr& expr) const;

  Request request_;
  Attempt& attempt_;
  const Dataset& base_;
  Translator words_;
  std::map<std::string, Unit> units_;

  std::optional<Unit> head_;
  bool lists_head_ = false;
  std::vector<Expr> splits_;
  std::vector<Expr> labels_;
  std::vector<Expr> figures_;
  bool totals_ = false;  // a figure is said to be a total, a count or a statistic
  std::vector<Test> tests_;
  std::vector<Expr> weekdays_;
  std::optional<Ranking> ranking_;
  std::vector<Ordering> sorts_;
  std::optional<Expr> hit_;    // what a share of things asks of each
  std::optional<Unit> stage_;  // the figures are statistics of these things' own figures
  std::vector<Expr> keys_;
  Step step_;
};

}  // namespace fundqa::parse
