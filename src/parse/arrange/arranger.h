#pragma once

#include "parse/request.h"

namespace fundqa::parse {

// Reads the parts from left to right. What a noun or a figure is for depends on what stands before it.
class Arranger {
 public:
  Request run(const std::vector<Meaning>& parts);

 private:
  inline static const Meaning none{"none"};

  // Each part goes to its place: arranger.cpp.
  void take(const Meaning& part);
  void require_whole_sentence(const std::vector<Meaning>& parts) const;
  void take_sort(const Meaning& sort);
  [[nodiscard]] bool after(std::initializer_list<std::string_view> kinds) const;
  [[nodiscard]] bool has_figure() const;
  [[nodiscard]] bool points_within(const Meaning& pointed) const;
  void end_ranked_filters();
  [[nodiscard]] bool follows_whether() const;
  void list_in_place_of_whether();
  void take_ask(const Meaning& part);
  void take_link_in_share(const std::string& kind);
  void note_sense_of_verb(const std::string& sense);
  void take_link(const Meaning& part);
  [[nodiscard]] bool follows_compound() const;
  void take_joint(const Meaning& part);
  [[nodiscard]] bool has_antecedent() const;
  [[nodiscard]] bool has_earlier_noun(const Meaning& pronoun) const;
  void take_pronoun(const Meaning& pronoun);
  void take_mark(const Meaning& part);
  Meaning unwrap(const Meaning& noun);
  void note_addition();
  void note_owner();
  void take_occasions(Meaning verb);
  void take_table_as_verb(const Meaning& table);
  void take_noun(const Meaning& part);
  void place_noun(const Meaning& noun, bool asked, bool is_owned = false);
  void place_beside_head(const Meaning& noun, bool asked, bool is_owned);
  void place_label(const Meaning& noun, bool is_owned);
  void note_compound(const Meaning& label);
  void adopt_label();
  void add_output(const Meaning& what);
  [[nodiscard]] bool asks_for_one() const;
  void take_output(const Meaning& part);
  static const Meaning& bare(const Meaning& noun);
  void add_figures(const Meaning& figure);
  void keep_ranking_by_size();
  bool bounds_earlier_move(const Meaning& filter);
  void take_filter(const Meaning& part);
  void add_filter(const Meaning& filter, const Meaning& noun);
  void take_split(const Meaning& part);
  void take_numbered(const Meaning& part);
  void place_ranked_noun(const Meaning& noun, bool asked);
  void take_ranking(const Meaning& part);
  void take_ranked_date(const Meaning& best, const Meaning& figure, const Meaning& noun, bool is_of);
  void add_ranking(Meaning ranking);
  void take_share(const Meaning& part);

  // Where a part cannot stand: placement.cpp.
  [[nodiscard]] bool follows_bare_extreme() const;
  void require_place_for_link(const Meaning& part) const;
  void require_place_for_mark(const Meaning& part) const;
  void require_place_for_noun(const Meaning& part) const;
  void require_place_for_extreme(bool follows_label, bool follows_preposition) const;
  void require_place_for(const Meaning& figure, bool follows_preposition) const;
  void require_place_for_bound(const Meaning& test) const;
  void require_place_for_name(const Meaning& filter) const;
  void require_place_for_filter(const Meaning& part) const;
  void require_place_for_split(const Meaning& part) const;
  [[nodiscard]] bool names_amount(const Meaning& noun, bool follows_preposition) const;
  void require_countable(const Meaning& best, const Meaning& figure, const Meaning& noun) const;
  void require_place_for_ranking(const Meaning& noun, bool is_of) const;

  // What only the whole question decides: settling.cpp.
  void move_to_part(std::size_t at);
  static bool is_period(const Meaning& filter);
  void find_part();
  void settle_share();
  void settle_difference();
  void restate_beating();
  void hoist(Meaning& figure, const Meaning& noun);
  void hoist_filters();

  Request request_;
  std::string last_;          // the kind of the part before
  std::string last_content_;  // of the last that was no link or joint
  std::string last_filter_;
  std::string last_mark_;    // if the part before is one
  Meaning context_{"none"};  // the noun that a filter here would describe
  Meaning name_{"none"};
  Meaning owner_{"none"};  // the table of the last compound, such as "student id"
  std::vector<Meaning> owners_;
  Meaning share_{"none"};
  std::size_t filters_before_share_ = 0;
  std::size_t filters_before_than_ = 0;
  bool asking_ = true;  // a bare noun here is asked for
  bool joined_ = false;
  bool has_ = false;  // what follows is said to be had
  bool in_clause_ = false;
  bool asks_later_ = false;      // some part asks "which"
  bool asks_again_ = false;      // a second question has been joined to the first
  bool follows_clause_ = false;  // a joint stands after some noun or name
  bool is_of_them_ = false;
  bool opened_with_whether_ = false;
  bool verb_follows_joint_ = false;
  bool follows_bare_bound_ = false;
  bool sharing_ = false;
  bool in_part_ = false;
  bool verb_follows_how_much_ = false;
  bool points_at_part_ = false;  // "what share of the fund is that"
  bool all_named_ = false;

  bool has_own_subject_ = false;  // "does" follows the whole of a share
  bool needs_figure_ = false;
  bool split_follows_verb_ = false;
  bool filter_follows_and_ = false;
};

}  // namespace fundqa::parse
