#include "parse/strain.h"

#include <map>

#include "parse/translate/binder.h"

namespace fundqa::parse {
namespace {

struct Kind {
  const char* name;
  int weight;
};

// Each weight follows how much more often a reading is wrong with it than without; docs/grammar.md says how
// that was measured.
const std::map<Guess, Kind> kinds = {
    {Guess::loose_word, {"loose_word", 2}},
    {Guess::part_of_name, {"part_of_name", 2}},
    {Guess::idle_verb, {"idle_verb", 0}},
    {Guess::loose_name, {"loose_name", 4}},
    {Guess::function_word, {"function_word", 20}},
    {Guess::second_referent, {"second_referent", 2}},
    {Guess::second_parse, {"second_parse", 3}},
    {Guess::broken_name, {"broken_name", 20}},
    {Guess::idle_noun, {"idle_noun", 7}},
    {Guess::other_table, {"other_table", 3}},
    {Guess::borrowed_column, {"borrowed_column", 5}},
    {Guess::far_table, {"far_table", 4}},
    {Guess::unnamed_table, {"unnamed_table", 3}},
    {Guess::related_rows, {"related_rows", 1}},
    {Guess::same_column, {"same_column", 11}},
    {Guess::one_of_several, {"one_of_several", 11}},
    {Guess::unused_table, {"unused_table", 3}},
    {Guess::new_subject, {"new_subject", 11}},
};

// Each further part of a question may be taken for the wrong table's.
int weight_of_parts(const Request& request) {
  const std::size_t parts = request.outputs.size() + request.filters.size() + request.related.size();
  return (request.related.size() > 2 ? 8 : 0) + (parts > 4 ? 4 : 0);
}

// Words for a table of a known kind are found by its concepts, and those for a lone table can be of no other.
int most_sure_weight(const Dataset& base, const std::vector<const Dataset*>& datasets) {
  constexpr int of_known_kind = 18;
  constexpr int of_lone_table = 10;
  constexpr int among_tables = 4;
  const auto has_concept = [](const Field& field) { return !field.concept_name.empty(); };
  // So are those for the funds that a table of holdings refers to.
  const auto holds_for_it = [&](const Dataset* other) {
    return is_held(*other) && is_referred_to(base, {other});
  };
  if (base.shape != TableShape::rows || !base.intents.empty() ||
      std::ranges::any_of(datasets, holds_for_it) || std::ranges::count_if(base.fields, has_concept) > 1)
    return of_known_kind;
  return base.relationships.empty() && !is_referred_to(base, datasets) ? of_lone_table : among_tables;
}

}  // namespace

std::vector<std::string> names_of(const std::set<Guess>& guesses) {
  std::vector<std::string> names;
  for (const Guess guess : guesses) {
    // Another name that fitted as well would have been asked about.
    if (guess != Guess::part_of_name) names.emplace_back(kinds.at(guess).name);
  }
  return names;
}

Strain strain_of(const std::set<Guess>& guesses, const Request& request, const Dataset& base,
                 const std::vector<const Dataset*>& datasets) {
  // "Which funds have no trades" may well find none.
  if (std::ranges::includes(std::set{Guess::idle_verb, Guess::related_rows}, guesses)) return Strain::none;
  // Where the likeliest way to rank made no sense, the next seldom ranks what was meant.
  if (guesses.contains(Guess::second_parse) && !request.rankings.empty() && !request.has("outside") &&
      base.shape != TableShape::rows)
    return Strain::too_much;
  // Nor is a second choice among words that fit only loosely.
  if (guesses.contains(Guess::second_parse) && guesses.contains(Guess::loose_word) &&
      base.shape != TableShape::rows)
    return Strain::too_much;
  int weight = weight_of_parts(request);
  for (const Guess guess : guesses) weight += kinds.at(guess).weight;
  if (guesses.contains(Guess::loose_word) && guesses.contains(Guess::part_of_name))
    weight -= kinds.at(Guess::part_of_name).weight;
  return weight > most_sure_weight(base, datasets) ? Strain::too_much : Strain::some;
}

}  // namespace fundqa::parse
