// The words by which a question leans on the one before: "same but", "its", "instead of", "drop the filter".
#include "grammar/draft.h"

namespace fundqa::grammar {
namespace {

using Pointer = Draft::Pointer;

// In "funds and their MV" the pronoun is of the question's own noun.
bool has_antecedent(const Phrases& phrases, std::size_t pronoun) {
  if (phrases[pronoun].is(Word::there)) return phrases.find(Kind::name) < pronoun;
  const bool governed = phrases[pronoun].after_any({Word::have, Word::preposition});
  // "Which funds own it", "who operates it": the noun is a verb here, and the pronoun its object.
  if (pronoun == 2 && phrases[1].is_noun() && phrases[1].attached() &&
      (phrases[0].after(Word::which) || phrases[0].is(Word::who)) && phrases[pronoun].attached())
    return false;
  // "Which channels had their spend cut"
  if (pronoun == 1 && phrases[0].is(Kind::key) && phrases[0].span.plural && phrases[pronoun].is(Word::them) &&
      phrases[pronoun].after(Word::have) && phrases[2].is(Kind::measure))
    return true;
  const auto is_antecedent = [&](const Phrase& phrase) {
    const bool is_thing = phrase.is_noun() && !phrase.after_any({Word::which, Word::what}) && !governed;
    return phrase.is_filter() || is_thing ||
           (phrase.is(Kind::measure) && (phrase.span.plural || phrases[pronoun].after(Word::comma)) &&
            pronoun + 1 == phrases.size() && phrases.has(Word::who));
  };
  return phrases.find_if(is_antecedent) < pronoun;
}

bool is_adverbial_now(const Phrase& phrase) { return phrase.is(Word::now) && phrase.span.is(Word::also); }

}  // namespace

void take_retractions(Phrases& phrases, Draft& draft, const Context& context) {
  // "range instead of volume": the new takes the old one's place anyway.
  if (const std::size_t at = phrases.find(Word::instead_of); at < phrases.size()) {
    if (at + 2 != phrases.size() || at == 0) context.unread(phrases[at].span.text);
    phrases.take(at + 1);
    phrases.take(at);
    draft.point(Pointer::same, {});
  }
  // "drop the product filter"
  if (const std::size_t at = phrases.find(Word::filter); at < phrases.size()) {
    const Phrase& key = phrases[at - 1];
    if (at != 2 || !phrases[0].is(Word::lift) || !(key.is(Kind::key) || key.is(Kind::name)))
      context.unread(phrases[at].span.text);
    draft.lifts.push_back(key.expr);
    draft.point(Pointer::same, {});
    for (std::size_t taken = 0; taken <= at; ++taken) phrases.take(0);
  }
  // "Accounts that were ever overdrawn" are not those of the newest snapshot.
  if (phrases.mentions(Word::all_time) && context.dataset.snapshots && !phrases.has(Word::trend) &&
      !phrases.any(&Phrase::is_grain)) {
    const DateRange held =
        context.catalog.date_range(context.dataset, *context.dataset.field(context.dataset.time));
    if (held.first != held.last) context.unsure();
  }
  if (phrases.mentions(Word::all_time)) draft.lifts.push_back(context.time_key("year").expr);
  if (phrases.mentions(Word::whole)) draft.lifts.push_back(Expr::name(context.dataset.subject));
}

void take_pointers(Phrases& phrases, Draft& draft, const Context& context) {
  if (phrases[0].after_any({Word::conjunction, Word::only, Word::but}) || phrases.mentions(Word::also))
    draft.point(Pointer::weak, {});
  // "Now by fund" and "by fund now" move on; they do not mean today.
  const bool opens_with_now = is_adverbial_now(phrases[0]) && !phrases[0].after(Word::what);
  if (opens_with_now || (draft.fragment && phrases.size() == 2 && is_adverbial_now(phrases[1]))) {
    draft.point(Pointer::weak, {});
    phrases.drop(opens_with_now ? 0 : 1);
  }
  draft.ends_with_that = phrases[phrases.size()].after(Word::that);
  if (phrases.mentions(Word::same) || draft.ends_with_that ||
      phrases[phrases.find(Word::versus)].after(Word::that))
    draft.point(Pointer::same, {});
  // "When was the latest one?"
  if (const Phrase& end = phrases[phrases.size()];
      end.after(Word::singular) && !end.after_any({Word::be, Word::have}) && !phrases.any(&Phrase::is_noun) &&
      !phrases.any(&Phrase::is_filter))
    draft.point(Pointer::same, {});
  if (phrases.mentions(Word::add)) draft.adds = true;  // "and cost too"
  if (phrases[0].is(Word::add)) {
    draft.adds = true;
    draft.point(Pointer::same, {});
    phrases.drop(0);
  }
  for (std::size_t at = phrases.size(); at-- > 0;) {
    if (!phrases[at].is_any({Word::it, Word::them})) continue;
    // "Who is her manager?" asks for no row whose level is Manager.
    if (const Phrase& next = phrases[at + 1]; next.is(Kind::name) && next.attached() && !next.span.plural &&
                                              at + 2 == phrases.size() && phrases[at].after(Word::be) &&
                                              phrases.has(Word::who))
      context.unsure();
    if (!has_antecedent(phrases, at))
      draft.point(phrases[at].is(Word::it) ? Pointer::it : Pointer::them, phrases[at].span);
    phrases[at].lead.push_back(Word::them);
    phrases.drop(at);
  }
}

}  // namespace fundqa::grammar
