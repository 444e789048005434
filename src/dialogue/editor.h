#pragma once

#include <functional>

#include "dialogue/turn.h"
#include "parse/request.h"

namespace fundqa::parse {

// Whether a filter names some holdings, or the fund or series that the rows are of.
bool names_holdings(const Meaning& filter);
bool names_subject(const Meaning& filter);
bool share_a_field(const Meaning& a, const Meaning& b);
// Whether a new filter stands in place of an old one.
bool replaces(const Meaning& fresh, const Meaning& old);
Meaning* find_in(Meaning& meaning, const std::function<bool(const Meaning&)>& test);
Meaning* find_in(std::vector<Meaning>& meanings, std::initializer_list<std::string_view> names);

// Makes one request of the last one and a follow-up.
class Editor {
 public:
  Editor(Request last, Request fragment, const Turn& turn, const Catalog& catalog)
      : last_(std::move(last)), new_(std::move(fragment)), turn_(turn), catalog_(catalog) {}

  Request run(const std::optional<Request>& before);

 private:
  // What the follow-up points at: follow_up.cpp.
  void resolve_pointers(const std::optional<Request>& before);
  void rank_within_named_group();
  void keep_deepest_drawdown();
  void widen_period();
  void widen_to_whole();
  void measure_from_peak();
  void point_at_ranking();
  void take_amount_of_share();
  void name_what_is_counted();
  void point_with_bare_figure();
  void point_at_ranked();
  void edit_marks();
  void require_something_meant() const;
  void lift(const Meaning& noun);
  [[nodiscard]] bool points_at_subject() const;
  [[nodiscard]] bool points_back() const;
  [[nodiscard]] bool last_ranked_by_time() const;
  [[nodiscard]] bool asks_for_now() const;
  [[nodiscard]] bool points_at_label() const;
  [[nodiscard]] bool points_at_tested() const;
  [[nodiscard]] bool points_at_result() const;
  void turn_to_label(const Meaning& value);
  void drop_terms_of_ranking(const Meaning& things);
  bool sums_up_ranked();
  void pin_result();

  // Follow-ups about the things, groups or figure that were answered: listed_things.cpp.
  Request against_answer();
  Request with_bound_on_groups();
  Request with_ranking_of_groups();
  void join_two_turns(const std::optional<Request>& before);
  void name_things_meant();
  void replace_ones(const Meaning& listed);
  void rank_among_listed(Meaning& ranking);
  void rank_by_extreme();
  void pin_things_picked(const Meaning& noun);
  void name_listed_rows();
  void turn_to_others();
  [[nodiscard]] bool only_carries_filter() const;
  void keep_head();
  [[nodiscard]] bool turns_to_other_rows() const;
  Request about_other_rows();
  [[nodiscard]] bool asks_for_each_listed() const;
  void count_groups_shown();
  void split_by_listed();

  // A new part in place of the old, or beside it: edits.cpp.
  void edit_filters();
  [[nodiscard]] bool takes_place_of(const Meaning& fresh, const Meaning& old) const;
  [[nodiscard]] bool is_further_test(const Meaning& fresh, const Meaning& old) const;
  void name_figure_bounded(Meaning& fresh) const;
  bool edit_span(const Meaning& fresh);
  bool edit_other_side(const Meaning& fresh);
  bool edit_move(const Meaning& fresh);
  bool asks_for_gain(const Meaning& way);
  void ask_for_gap();
  bool turn_extreme(const Meaning& way);
  bool replace_in_figure(const Meaning& fresh);
  void replace_filter(Meaning& old, Meaning fresh);
  void keep_year(const Meaning& old);
  void set_option(const Meaning& option);
  void list_things();
  void edit_head();
  void edit_question_word(bool is_bare);
  void drop_splits_of_head(bool was_count);
  void replace_head();
  [[nodiscard]] bool asks_for_its_day() const;
  void ask_when();
  void edit_outputs();
  void add_outputs(const std::vector<Meaning>& outputs);
  void replace_outputs(std::vector<Meaning> outputs, bool has_pronoun);
  void count_listed(Meaning& count);
  void complete(Meaning& fresh, const Meaning& was) const;
  void edit_splits();
  void edit_options();
  void set_number(const Meaning& number);
  void take_together();
  void take_share();

  // A new ranking: ranking_edits.cpp.
  void rank_by(const Meaning& figure);
  void keep_basis(Meaning& fresh) const;
  void keep_noun(Meaning& fresh);
  void require_things_to_rank(const Meaning& fresh) const;
  bool turn_ranked_move(const Meaning& fresh);
  void rank_by_last_count();
  void edit_rankings();
  void make_room_for(const Meaning& fresh);

  // What reaches back past the last turn: earlier_turns.cpp.
  bool resume_after_pin(const Request& earlier);
  void resume_ranking(const std::optional<Request>& before);
  void compare_two_sides();
  void compare_two_turns(const Request& before);
  void span_two_turns(const Request& before);

  Request last_;
  Request new_;
  const Turn& turn_;
  const Catalog& catalog_;
  bool pinned_ = false;
};

}  // namespace fundqa::parse
