// The last stage of parsing: each phrase that the operators have left goes to its place in the request.
#pragma once

#include "grammar/draft.h"

namespace fundqa::grammar {

struct Assembly {
  Phrases& phrases;
  Draft& draft;
  Request& request;
  const Context& context;

  std::size_t asked = 0;       // the noun that the question is after; the end, if there is none
  bool distinct = false;       // "unique"
  bool every = false;          // "both", "in common"
  bool joined_by_and = false;  // two values of one key are
  bool running = false;        // "cumulative"

  [[nodiscard]] bool asks_for(Kind kind) const { return phrases[asked].is(kind); }
};

// question_words.cpp
void take_now(Assembly& assembly);
void take_question_words(Assembly& assembly);

// memberships.cpp
void take_other_rows(Assembly& assembly);

// nouns.cpp
void mark_splits(Assembly& assembly);
void choose_asked(Assembly& assembly);
void place_rows(Assembly& assembly, std::size_t at);
void place_key(Assembly& assembly, std::size_t at);

// filters.cpp
void place_name(Assembly& assembly, std::size_t at);
void place_test(Assembly& assembly, std::size_t at);
void place_period(Assembly& assembly, std::size_t at);
void settle_selections(Assembly& assembly);

}  // namespace fundqa::grammar
