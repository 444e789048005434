// The grammar works on a list of phrases. Each pass joins neighbours into a larger phrase, and assembly
// takes the phrases out one by one; any that is left over stops the answer.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "base/text.h"
#include "grammar/context.h"

namespace fundqa::grammar {

enum class Kind { none, word, number, text, rows, other_rows, key, measure, variant, name, test, period };

struct Phrase {
  Kind kind = Kind::none;
  Span span;               // of its head, but with the whole phrase's text and extent
  std::vector<Word> lead;  // the roles of the fillers just before it

  Expr expr;                     // of a measure or test; of a key; the key of a name
  const Field* field = nullptr;  // of a measure or key
  std::vector<Expr> identity;    // of a key
  std::vector<Expr> figures;     // of a test
  std::vector<Key> unit;         // of a statistic: what its argument is first totalled for
  Selection::Choice choice;      // of a name
  Selection::Mode mode = Selection::Mode::any;
  int direction = 0;        // of a measure that is named as rising or falling
  bool implicit = false;    // a measure that only a direction stands for
  bool on_rows = false;     // a test that cannot be of a group
  bool negated = false;     // of other rows; of a test, by "no"
  bool part = false;        // of a name or test that marks the part of a share
  bool asked = false;       // of the noun that a ranking ranks
  bool names_kind = false;  // a name that stands for its rows: "dividends", "bought"
  int shift = 0;            // a period without `span.period` lies this many `shift_grain`s from another
  Grain shift_grain = Grain::day;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool is(Word word) const { return kind == Kind::word && span.is(word); }
  [[nodiscard]] bool is_any(std::initializer_list<Word> words) const {
    return std::ranges::any_of(words, [&](Word word) { return is(word); });
  }
  [[nodiscard]] bool after(Word word) const { return contains(lead, word); }
  [[nodiscard]] bool after_any(std::initializer_list<Word> words) const {
    return std::ranges::any_of(words, [&](Word word) { return after(word); });
  }

  // Whether it follows the phrase before with nothing that would set the two apart.
  [[nodiscard]] bool attached() const {
    return !after_any({Word::preposition, Word::by, Word::conjunction, Word::alternative, Word::but,
                       Word::comma, Word::have, Word::be, Word::which, Word::what, Word::that});
  }
  [[nodiscard]] bool listed() const { return after_any({Word::conjunction, Word::alternative, Word::comma}); }
  [[nodiscard]] bool is_noun() const { return is(Kind::rows) || is(Kind::key); }
  [[nodiscard]] bool is_filter() const { return is(Kind::name) || is(Kind::test); }
  [[nodiscard]] bool is_date() const { return is(Kind::key) && field != nullptr && field->is_temporal(); }
  [[nodiscard]] bool is_grain() const { return is(Kind::key) && expr.kind == Expr::Kind::call; }
  [[nodiscard]] bool is_adverb() const { return is_grain() && span.is(Word::adverb); }
  [[nodiscard]] bool names_kind_of_event() const { return names_kind && field->priority >= telling_priority; }
  [[nodiscard]] Key key() const { return {expr, identity, span.kind == Span::Kind::rows}; }
};

class Phrases {
 public:
  // Throws for an unknown word or an absent name.
  Phrases(const Reading& reading, Context& context);

  [[nodiscard]] std::size_t size() const { return items_.size() - 1; }

  // Beyond either end stands a phrase of no kind, led by the question's last fillers.
  Phrase& operator[](std::size_t at) { return items_[std::min(at, size())]; }
  const Phrase& operator[](std::size_t at) const { return items_[std::min(at, size())]; }

  template <typename Predicate>
  [[nodiscard]] std::size_t find_if(Predicate predicate, std::size_t from = 0) const {
    while (from < size() && !std::invoke(predicate, items_[from])) ++from;
    return std::min(from, size());
  }
  template <typename What>
  [[nodiscard]] std::size_t find(What what, std::size_t from = 0) const {
    return find_if([&](const Phrase& phrase) { return phrase.is(what); }, from);
  }
  template <typename Predicate>
  [[nodiscard]] bool any(Predicate predicate, std::size_t from = 0) const {
    return find_if(predicate, from) < size();
  }
  template <typename What>
  [[nodiscard]] bool has(What what, std::size_t from = 0) const {
    return find(what, from) < size();
  }

  // "by fund", "each fund", "per fund", "monthly"
  [[nodiscard]] bool is_split(std::size_t at) const {
    return (*this)[at].after(Word::by) || (*this)[at].is_adverb() ||
           (*this)[at - 1].is_any({Word::each, Word::per});
  }

  // Whether a filler with this role stands anywhere.
  [[nodiscard]] bool mentions(Word word) const;

  // Puts one phrase in the place of those from `first` to `last`.
  void merge(std::size_t first, std::size_t last, Phrase phrase);
  void insert(std::size_t at, Phrase phrase);

  // Takes a phrase out. With `drop`, its lead passes to the next.
  Phrase take(std::size_t at);
  void drop(std::size_t at);

  // Drops every word with this role, and says whether there was one.
  bool consume(Word word);

 private:
  std::vector<Phrase> items_;
};

Phrase word_phrase(Word word);
Phrase measure_phrase(const Field& field, Phrase from);

Phrase count_of(const Phrase& noun, const Context& context);

// The noun that the word at `at` governs, if it follows.
std::size_t noun_after(const Phrases& phrases, std::size_t at);

// The passes, in the order in which they run.
void join_names(Phrases& phrases, Context& context);
void settle_senses(Phrases& phrases, Context& context);
void join_compounds(Phrases& phrases, Context& context);
void join_periods(Phrases& phrases, Context& context);
void join_measures(Phrases& phrases, Context& context);
void join_indicators(Phrases& phrases, Context& context);
void join_aggregates(Phrases& phrases, Context& context);
void join_compared_arithmetic(Phrases& phrases);
void join_tests(Phrases& phrases, Context& context);
void join_arithmetic(Phrases& phrases, Context& context);
void join_negations(Phrases& phrases, Context& context);

}  // namespace fundqa::grammar
