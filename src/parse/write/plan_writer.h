#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "parse/translate/translator.h"

namespace fundqa::parse {

// The question lacks something that only the asker can give.
struct AskBack : std::runtime_error {
  explicit AskBack(QuestionBack question) : runtime_error(question.text), question(std::move(question)) {}
  QuestionBack question;
};

// Writes the plan of a request, starting from one table: what the request says, how it ranks, what it leaves
// unsaid, and then the steps. Throws Misfit, AskBack, or a Refusal that holds whichever way the words are
// taken.
class PlanWriter {
 public:
  PlanWriter(Request request, Attempt& attempt, const Dataset& base);

  // Gives the name of the last step. With `as_set`, its first column tells the things that it lists apart.
  std::string write(bool as_set = false);

 private:
  static constexpr int cost_of_idle_noun = 6;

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

  // plan_writer.cpp
  [[nodiscard]] bool counts_unnamed_rows() const;
  bool take(const std::string& mark);
  void note_named_tables();
  [[nodiscard]] bool has_one_subject() const;
  void ask_for_context();
  void take_them_for_series();
  void read_verb_of_rows();
  void read_options();
  std::optional<Column> date_of_event();
  const Unit& unit_of(const Meaning& noun);
  void read_head();
  void leave_out_cash();
  void read_where();
  void read_when();
  [[nodiscard]] const Dataset* only_people_referred() const;
  void read_who();
  void require_people(bool lists_rows);
  void list(Unit things);
  [[nodiscard]] bool head_is(Unit::Kind kind) const;
  [[nodiscard]] bool head_groups_rows() const;
  [[nodiscard]] bool head_is_own_rows() const;
  [[nodiscard]] bool head_is_key(const std::string& field) const;
  [[nodiscard]] bool repeats_head(const Meaning& split, const Unit& unit) const;
  void read_split(const Meaning& split);
  void read_splits();
  [[nodiscard]] bool says_what_concentrates(const Unit& unit) const;
  [[nodiscard]] bool is_one_row_each(const Unit& unit) const;
  [[nodiscard]] bool is_pinned(const std::string& field) const;

  // fit.cpp
  void require_all_is_used() const;
  void require_count_is_meant() const;
  void require_one_date() const;
  void require_one_period() const;
  void require_one_spelling() const;
  void require_words_fit_table();
  void require_verbs_fit_table();

  // conditions.cpp
  void require_room() const;
  void read_own(std::vector<Meaning> own);
  void drop_period_of_stated_changes();
  void read_filters();
  [[nodiscard]] bool names_own_rows(const Unit& unit) const;
  [[nodiscard]] bool is_said_of_head(const Meaning& what, const Meaning& noun) const;
  Expr read_filter(const Meaning& filter);
  void test_own_rows(bool needs_several);
  bool lacks_sister_rows(const Meaning& what);
  [[nodiscard]] bool is_of_totals(const Expr& condition, const Unit& unit) const;
  void place(const Expr& condition);
  void read_foreign(const std::vector<Meaning>& filters);
  void read_idle_noun(const Meaning& noun, const Unit& unit);
  void read_related();

  // outputs.cpp
  void read_output(const Meaning& output);
  void read_outputs();
  void read_label(const Meaning& what);
  void read_column(const Meaning& what);
  void read_figure(const Meaning& what);
  void take_numbers_for_labels(bool has_total);
  void add_up_costs();
  void check_verbs() const;
  void read_ever();
  Expr age_or_time();
  void read_sorts();
  void read_basis(bool ranks, bool sorts);
  Expr read_sort_key(const Meaning& said);
  Expr usual_sort_key(bool is_label);

  // ledger_figures.cpp
  [[nodiscard]] bool asks_for_quantity() const;
  void read_quantity();
  void list_closed_positions();
  void read_balance();
  void leave_out_sold();
  void read_positions();
  void leave_out_options();
  void refuse_unknown_position();
  [[nodiscard]] bool speaks_of_spending() const;
  void read_payer();
  void keep_trades_of_shares();
  void drop_sign_of_spending();

  // figure_units.cpp
  Expr in_percent(const Expr& figure);
  void read_percent();
  void convert(Expr& amount, const Meaning& wanted);
  void require_no_currency_as_filter() const;
  void read_currency();

  // picked_sets.cpp
  [[nodiscard]] bool only_picks(const Meaning& ranking) const;
  void leave_out_ranked();
  [[nodiscard]] bool ranks_head(const Meaning& noun) const;
  [[nodiscard]] bool is_ranked_for_label(const Meaning& noun) const;
  void drop_newest_snapshot();
  void embed_rankings();
  bool ranks_by_heads_figure(const Meaning& ranking);
  Meaning ranked_set(const Meaning& ranking);

  // rankings.cpp
  Meaning ranking_basis(const Meaning& ranking);
  [[nodiscard]] bool counts_events() const;
  Expr usual_ranking_figure(const std::string& kind);
  bool ranks_shares_traded(const std::string& kind, bool is_one_held);
  [[nodiscard]] bool is_only_shown(const std::string& kind) const;
  Expr ranking_figure(const Meaning& basis, const std::string& kind);
  [[nodiscard]] bool is_cost(const Expr& figure) const;
  [[nodiscard]] bool ranks_reversed(const std::string& kind, const Meaning& basis, const Expr& by) const;
  void require_no_rolling_return(const Meaning& noun) const;
  void require_rankable(const Expr& by);

  void require_own_performance(const Meaning& best, const Meaning& basis) const;
  Ranking kept_places(const Meaning& ranking);
  Expr as_traded(const Expr& figure, const Meaning& ranking);
  void read_ranking();
  Unit usually_ranked(const Meaning& ranking);
  void choose_ranked();
  void read_place();

  // time_rankings.cpp
  [[nodiscard]] bool asks_for_state() const;
  bool take_edge_date(const Unit& dates, bool last);
  Expr ranked_date();
  [[nodiscard]] Expr date_of_group(const Meaning& ranking, const Unit& ranked, const Ranking& order) const;
  void read_figure_at_edge(const Meaning& ranking);
  void rank_by_time(const Meaning& ranking, Ranking order);
  void require_order_in_time(const Ranking& order, bool is_one);

  // defaults.cpp
  [[noreturn]] void ask_for(const std::string& text, const WordList& replies) const;
  [[noreturn]] void ask_for_measure() const;
  void ask_for_value(const Meaning& noun, const Unit& unit) const;
  void ask_which_person() const;
  [[nodiscard]] bool asks_size_of_move() const;
  [[nodiscard]] bool asks_what_moved() const;
  void name_what_moved_most();
  void ask_for_latest_dividend();
  void turn_moves_into_figures();
  void rank_by_move(const Meaning& way, Meaning figure);
  void read_bare_variants();
  [[nodiscard]] const Field* balance_meant() const;
  const Field* amount_meant();
  void default_figure();
  void weigh_for_whole();
  [[nodiscard]] Expr weighed_for(const Expr& figure, const std::optional<Unit>& group) const;
  void default_amount();
  [[noreturn]] void ask_for_series() const;
  [[nodiscard]] bool asks_for_each_day() const;
  void choose_figure_of_series(bool is_of_days);
  void default_for_series();
  void require_figure_of_series(bool is_of_days, bool has_parts) const;
  bool count_label();
  [[nodiscard]] bool names_kind_of_row() const;
  void default_for_rows();
  void default_total(bool is_said);
  void split_by_time();

  // scope_of_figures.cpp
  [[nodiscard]] bool names_head(const Sides& sides) const;
  Expr of_side(const Expr& figure, const Expr& test);
  void apply_sides();
  void apply_times();
  [[nodiscard]] bool is_statistic_of_totals(const Expr& figure) const;
  void settle_per();
  [[nodiscard]] bool asks_for_several() const;
  [[nodiscard]] bool asks_for_each_weight() const;
  void require_figures_fit(const Unit& head) const;
  void settle_domain();

  // shares.cpp
  std::vector<Expr> read_part();
  [[nodiscard]] bool is_share_of_things() const;
  void test_each_for_share(const Expr& test);
  void turn_into_share(Expr& figure, const std::vector<Expr>& part);
  Expr usual_basis_of_share();
  void count_only_sales();
  void apply_share();
  void test_flag_asked_about();
  void apply_whether();

  // row_lists.cpp
  [[nodiscard]] bool is_figure_of_row(const Expr& figure) const;
  [[nodiscard]] bool lists_rows() const;
  [[nodiscard]] bool lists_rows_beneath_head() const;
  [[nodiscard]] bool lists_labels_of_rows() const;
  [[nodiscard]] bool names_one_thing() const;
  [[nodiscard]] bool lists_figures_of_rows() const;
  void show(const std::string& field, std::vector<Expr>& columns);
  void show_other_fields(std::vector<Expr>& columns);
  void show_whole_rows(std::vector<Expr>& columns);
  void show_names_tied(std::vector<Expr>& columns);
  void require_list_is_meant();
  void write_rows();

  // series_steps.cpp
  void settle_series();
  void leave_out_benchmark();
  void list_days_of_levels();
  void average_over_days();
  bool is_statistic_of_days(const Expr& figure);
  void choose_days(bool of_rows, bool one_day);
  bool add_series_up(const Field& series);
  void keep_series_apart();
  void refuse_return_of_group(const Field& series);

  // steps.cpp
  [[nodiscard]] Output output(const Expr& expr) const;
  [[nodiscard]] bool is_bare(const Expr& figure) const;
  [[nodiscard]] bool is_per_row(const Expr& figure) const;
  [[nodiscard]] bool ranks_items() const;
  [[nodiscard]] bool tells_namesakes_apart(const Unit& head) const;
  void gather_keys();
  void settle_tests();
  void test_within_subject(const Test& test);
  void settle_test(const Test& test);
  void count_each_once();
  void settle_levels();
  void show_tested_figures();
  [[nodiscard]] bool names_column() const;
  void require_telling_groups() const;
  void require_telling_counts() const;
  void require_more_than_name() const;
  void leave_out_unnamed();
  void write_groups();
  [[nodiscard]] Expr stage_column(std::vector<Output>& outputs, const Expr& expr) const;
  Expr key_stage(const Unit& unit, Step& inner);
  void lift(Expr& expr, const Unit& unit, const Expr& own, Step& inner);
  void write_stage(const Unit& unit);
  void write_order();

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

bool is_count(const Expr& expr);
bool is_time_key(const Expr& key);      // such as month(date) or weekday(date)
bool is_calendar_key(const Expr& key);  // of those, one that does not recur
Expr is_given(const Expr& value);

}  // namespace fundqa::parse
