// A question as the grammar of arithmetic sees it: a row of items, without its filler words.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "rules/report_cells.h"

namespace fundqa::arithmetic {

struct Item {
  Cue cue = Cue::word;
  Stems stems;            // of its words, in case they are a label's
  std::string digits;     // of a number or a year
  int scale = 0;          // of a number: 6 if "million" follows
  bool percent = false;   // of a number
  std::size_t count = 0;  // of Cue::several; 0 if it is not said
  std::string typed;      // as in the question
  std::size_t end = 0;    // in bytes of the question
};

using Phrase = std::vector<Item>;
using Cues = std::initializer_list<Cue>;

// "The change in fair value" may quote a label, or ask for a change.
enum class Quotes { any, not_from_change };

// Where the question quotes a label of `cells`, as in "less than 1 year", its words are only words. A
// misspelling that was mended is added to `assumptions`.
Phrase read_phrase(const std::string& question, const ArithmeticWords& words, const Cells* cells,
                   Quotes quotes, std::vector<std::string>& assumptions);

std::size_t position(const Phrase& phrase, Cues cues);  // of the first, or the size
bool has(const Phrase& phrase, Cues cues);
bool has_only(const Phrase& phrase, Cues cues);

Phrase before(const Phrase& phrase, std::size_t at);
Phrase after(const Phrase& phrase, std::size_t at);
Phrase without(Phrase phrase, Cues cues);
Phrase operator+(Phrase first, const Phrase& second);

// Whether the item only holds an operand's words together, or points: "what was that value of".
bool is_glue(const Item& item);
bool points_back(const Phrase& phrase);

std::vector<std::string> years_in(const Phrase& phrase);  // each once, as they come
Item year_item(const std::string& year);

// Its words, for a message.
std::string typed(const Phrase& phrase);

}  // namespace fundqa::arithmetic
