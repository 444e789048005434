#pragma once

#include <optional>

#include "dialogue/turn.h"
#include "grammar/phrases.h"

namespace fundqa::grammar {

// A request as one question states it: before the conversation and the defaults fill its gaps.
struct Draft {
  enum class Pointer { none, weak, same, it, them };  // how it refers to what went before
  enum class Basis { none, count, performance, size };

  Request request;
  Pointer pointer = Pointer::none;
  Span pointing_word;
  Basis basis = Basis::none;  // what a ranking's word would rank by, where no figure is named

  bool fragment = false;  // it has no question word
  bool lone_phrase = false;
  bool only_narrows = false;      // "only on urgent tickets"
  bool continues = false;         // "for which funds?"
  bool asks_for_the_one = false;  // "who is the borrower?"
  bool asks_amount = false;       // "how much"
  bool wants_one = false;         // "which has"
  bool names_kind = false;        // see Phrase
  bool ends_with_that = false;    // "what was the high then?"
  bool asks_when = false;
  bool asks_for_all = false;   // "all channels"
  bool names_nothing = false;  // neither a figure nor a thing, before the defaults
  bool follows_up = false;     // the last request has been merged in
  bool breaks_down = false;    // "sector breakdown"
  bool guesses_rows = false;   // "the most popular category" was taken to count this dataset's rows
  bool ranks_pair = false;     // "which was better?"
  bool ranks_within = false;   // "the top 2 per office"
  bool ranks_unnamed = false;  // "which was highest?"
  bool adds = false;           // to the last question's choices or periods
  bool compares = false;
  bool performs = false;
  bool trends = false;
  bool lists = false;
  bool totals = false;
  bool names_date = false;        // it says which date its periods are of
  bool names_rows = false;        // the dataset's own noun is in it
  bool counts_unnamed = false;    // "how many?"
  bool tests_unnamed = false;     // "over 40m?"
  bool states_direction = false;  // of the ranking
  bool states_limit = false;
  bool year_on_year = false;
  bool lacks_year = false;
  bool has_partner = false;  // "holdings or trades"

  std::vector<Expr> lifts;        // keys that are to be limited no longer: "across all funds"
  std::optional<Span> number;     // that nothing in the question takes
  std::optional<Phrase> shift;    // a period that counts from another
  std::optional<Phrase> vague;    // "the fund", with no fund named
  std::optional<Span> operation;  // "total" or "average", with nothing to apply to

  // Keeps the strongest.
  void point(Pointer kind, const Span& word) {
    if (kind <= pointer) return;
    pointer = kind;
    pointing_word = word;
  }
};

// Runs the grammar's passes and takes every phrase into a draft. Throws Unread if one is left over.
Draft assemble(const Reading& reading, Context& context);

// The parts of assembly. Each takes out the phrases that it understands.
void take_retractions(Phrases& phrases, Draft& draft, const Context& context);
void take_pointers(Phrases& phrases, Draft& draft, const Context& context);
void take_streak(Phrases& phrases, Draft& draft, const Context& context);
void take_leaders(Phrases& phrases, Draft& draft, const Context& context);
void take_ranking(Phrases& phrases, Draft& draft, const Context& context);
void take_share(Phrases& phrases, Draft& draft, const Context& context);
void take_comparison(Phrases& phrases, Draft& draft, const Context& context);
void take_growth(Phrases& phrases, Draft& draft, const Context& context);

// Whether the draft needs an earlier question to make sense.
bool is_elliptical(const Draft& draft, const std::optional<Request>& previous, const Context& context);

// Fills the draft's gaps from the request that `turn` answered.
void follow_up(Draft& draft, Request previous, const Turn& turn, Context& context);

// Applies the defaults, or asks back for what has none.
void complete(Draft& draft, Context& context);

Plan plan_of(const Request& request, const Context& context);

}  // namespace fundqa::grammar
