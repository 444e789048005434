#pragma once

#include <vector>

#include "catalog/catalog.h"
#include "match/match.h"
#include "match/mention.h"
#include "match/vocabulary.h"

namespace fundqa {

// The sorts of the mentions that a Lattice offers.
constexpr std::string_view table_terminals =
    "ROWS MEASURE LABEL DATE RISE FALL MOST LEAST AVERAGE VARIANT CONDITION VERB TITLE UNIT NAME ABSENT "
    "NUMBER PERCENT ORDINAL WHOLE PERIOD GRAIN ADVERB WEEKDAY HOUR QUOTED TOKEN SERIAL VALUE CURRENCY "
    "ONE_OF_TWO";

// Everything that the words of a question may stand for in the tables that it may be about.
class Lattice {
 public:
  // Offers what the words spell exactly. `in_mind` is the dataset of the conversation, or null.
  Lattice(const Sentence& sentence, const Dataset* in_mind, Catalog& catalog);

  // Also offers names in the tables that no word points to, parts of names and other forms of words, for the
  // tokens marked as open. Looking for these is what costs, above all in a view or a large table.
  void loosen(const std::vector<bool>& open);

  // The datasets that the words point to, the likeliest first, and those related to them.
  [[nodiscard]] const std::vector<const Dataset*>& datasets() const { return datasets_; }
  // A date such as 03/04/2023, which could be read in two ways and so is not read; or empty.
  [[nodiscard]] const std::string& unclear_date() const { return unclear_date_; }
  [[nodiscard]] std::vector<MentionPtr> mentions() const;

 private:
  void choose_datasets(const Dataset* in_mind);
  void offer_numbers();
  void offer_general();
  [[nodiscard]] bool is_picked_by_clause(std::size_t first, std::size_t count) const;
  void offer_periods();
  void drop_parts_of_figures(const std::vector<Match>& matches);
  void keep_full_name(std::size_t open, std::size_t close);
  void offer_quotations();
  void offer_names_with_nouns();
  void offer_pairs();
  void offer_currencies(const Dataset& dataset);
  bool offer_terms(const Dataset& dataset);
  [[nodiscard]] bool follows_determiner(std::size_t token) const;
  [[nodiscard]] bool hides_column(const Match& words, const Dataset& dataset) const;
  void offer_term(const TermMatch& term, const Dataset& dataset);
  void offer_rows(const TermMatch& term, const Referent& referent);
  void offer_part_of_term(const LooseMatch& part, const Dataset& dataset);
  [[nodiscard]] bool is_other_word(const Match& match, const Referent& referent) const;
  void offer_field(const Match& match, const Referent& referent);
  void offer_names(const std::vector<const Dataset*>& datasets);
  void offer_name(const Match& match, int cost);
  void mark_absent_subjects();
  void refer_to_sisters(Mention& name, const Referent& known);
  Mention& offer(const std::string& sort, std::size_t first, std::size_t end, int cost = 0);
  void refer(const std::string& sort, const Match& match, const Referent& referent);
  [[nodiscard]] bool stands_out(std::size_t first, std::size_t end) const;
  [[nodiscard]] bool is_kind_and_noun(const Mention& name) const;
  void prefer_kinds(Mention& name) const;
  void prefer_table_of_neighbour(Mention& name) const;
  void prefer_referred(Mention& label) const;
  [[nodiscard]] int cost_beside_others(const Mention& mention) const;
  void prefer_referents(Mention& mention) const;
  [[nodiscard]] int cost_of_neighbours(const Mention& mention) const;
  [[nodiscard]] int cost_as_name(const Mention& mention) const;

  const Sentence& sentence_;
  Catalog& catalog_;
  std::vector<const Dataset*> datasets_;
  std::vector<const Dataset*> searched_;  // for names
  std::vector<Mention> mentions_;
  std::string unclear_date_;
};

}  // namespace fundqa
