#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/period.h"
#include "catalog/catalog.h"
#include "language/lexicon.h"

namespace fundqa {

// Stored values of one field that some words stand for.
struct NameMatch {
  enum class Way { exact, alias, part, typo };  // from the surest down

  const Dataset* dataset = nullptr;  // the reading's, or one that it has a to-one relationship with
  const Field* field = nullptr;
  std::vector<std::string> values;
  Way way = Way::exact;
  bool inflected = false;                // the words are another form of the value: "bought" for Buy
  bool ambiguous = false;                // several values, of which the words mean only one
  std::vector<std::string> others = {};  // values that hold the words too, but less surely
};

// Some neighbouring words of a question, and what they stand for.
struct Span {
  enum class Kind {
    unknown,
    word,       // of the lexicon
    rows,       // the noun for the rows of `dataset`, which may be another than the reading's
    field,      // `field` of `dataset`
    condition,  // `condition`
    variant,    // a word of some Field::variants; `field` is the field that it leads to
    name,       // `names`
    absent,     // a name that another dataset holds, or one like a stored name but for a number
    number,     // `number`
    period,     // `period`
    grain,      // "month", "monthly": `text_value` is a time function of plan/plan.h
    weekday,    // `text_value` is its English name
    hour,       // `number`
    quoted,     // `text_value` is the text between the quotes, which is no stored value
  };

  Kind kind = Kind::unknown;
  std::string text;       // as typed
  std::size_t begin = 0;  // bytes of the question
  std::size_t end = 0;

  // Every role that the lexicon gives these words, whatever the kind. A field named by a direction or a
  // superlative ("fell", "quietest") has Word::up, down, highest or lowest.
  std::vector<Word> words;
  const Dataset* dataset = nullptr;
  const Field* field = nullptr;
  std::vector<const Field*> rivals;  // other fields that the words name as well
  const Condition* condition = nullptr;
  std::vector<NameMatch> names;  // the likeliest field first
  std::string number;            // exact digits, with "2.5m" written out
  bool percent = false;          // of a number
  bool ordinal = false;
  std::optional<Period> period;
  bool lacks_year = false;  // the period's year is the newest that fits, for want of one
  std::string text_value;
  bool plural = false;
  std::string corrected;  // how the words were read, if they seem mistyped

  [[nodiscard]] bool is(Word word) const { return std::ranges::find(words, word) != words.end(); }
  [[nodiscard]] bool ignorable() const { return kind == Kind::word && is(Word::filler); }
};

// A question as it reads against one dataset. The spans cover all of it but punctuation.
struct Reading {
  const Dataset* dataset = nullptr;  // null only if there is no dataset at all
  std::vector<Span> spans;
  int score = 0;  // how much of the question this dataset explains
};

struct Question {
  std::string text;
  std::string language;
  std::vector<Reading> readings;  // for the few likeliest datasets, the best first; never empty
};

// Throws Refusal for an empty or over-long question. The dataset `in_mind`, that of the conversation, is
// always among the readings.
Question read_question(const std::string& text, Catalog& catalog, const Dataset* in_mind);

// The reading against a dataset that may not be among `question.readings`.
Reading read_against(const Question& question, const Dataset& dataset, Catalog& catalog);

}  // namespace fundqa
