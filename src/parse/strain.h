// How far a reading strays from the plainest way to take its words.
#pragma once

#include <set>

#include "parse/request.h"

namespace fundqa::parse {

// What a reading takes for granted that the question does not say.
enum class Guess {
  loose_word,       // a part or another form of a name, or a common word for a value
  part_of_name,     // a name as such, with its capital, for a longer one: "Acme" for Acme Holdings
  loose_name,       // a word in lower case for a value that is spelt otherwise
  function_word,    // "has" for a ticker
  second_referent,  // not the field that the words fit best
  second_parse,     // a likelier parse made no sense
  broken_name,      // and this one takes apart the whole name of a column
  idle_noun,        // a noun that changes nothing
  idle_verb,        // a verb that is taken only to link its nouns, or to go with a figure
  one_of_several,   // of the values that hold the words, the nearest
  same_column,      // two nouns ask for one column
  unused_table,     // words that are the name of a table are taken for something else
  other_table,      // a word is of another table than its noun
  borrowed_column,  // so is a word such as "name", which every table might have
  far_table,        // more than one key away
  unnamed_table,    // the plan starts from a table that no noun names
  related_rows,     // some row of another table is to pass a test
  new_subject,      // a likelier parse went on from the last turn
};

// Those that a model is asked to look over, as `trace.guesses` lists them.
std::vector<std::string> names_of(const std::set<Guess>& guesses);

enum class Strain {
  none,
  some,     // to find nothing would more likely show a misreading than a fact
  too_much  // a doubt
};

// `base` is the table that the plan starts from, and `datasets` all that the words may be of.
Strain strain_of(const std::set<Guess>& guesses, const Request& request, const Dataset& base,
                 const std::vector<const Dataset*>& datasets);

}  // namespace fundqa::parse
