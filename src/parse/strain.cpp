#include "parse/strain.h"

#include <map>

namespace fundqa::parse {
namespace {

// Each weight follows how much more often a reading is wrong with it than without; docs/grammar.md says how
// that was measured.
const std::map<Guess, int> weights = {
    {Guess::loose_word, 2},   {Guess::function_word, 16}, {Guess::second_referent, 2},
    {Guess::second_parse, 2}, {Guess::idle_noun, 4},      {Guess::other_table, 2},
    {Guess::far_table, 4},    {Guess::unnamed_table, 3},  {Guess::related_rows, 3}};
constexpr int most_sure_weight = 9;
constexpr int relief_of_known_shape = 6;

// Across tables, each further part of a question may be taken for the wrong table's.
int weight_of_parts(const Request& request) {
  const std::size_t parts = request.outputs.size() + request.filters.size() + request.related.size();
  return (request.related.empty() ? 0 : 3) + (request.related.size() > 2 ? 6 : 0) +
         (request.splits.empty() ? 0 : 4) + (request.rankings.empty() ? 0 : 2) +
         (request.filters.empty() ? 0 : 1) + (parts > 2 ? 2 : 0);
}

}  // namespace

Strain strain_of(const std::set<Guess>& guesses, const Request& request, bool known_shape) {
  int weight = 0;
  for (const Guess guess : guesses) weight += weights.at(guess);
  if (guesses.lower_bound(Guess::idle_noun) != guesses.end()) weight += weight_of_parts(request);
  if (weight > most_sure_weight + (known_shape ? relief_of_known_shape : 0)) return Strain::too_much;
  // "Which funds have no trades" may well find none.
  return guesses.empty() || guesses == std::set{Guess::related_rows} ? Strain::none : Strain::some;
}

}  // namespace fundqa::parse
