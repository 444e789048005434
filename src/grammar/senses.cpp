// Nouns that are not what they seem: some only qualify a neighbour, and some stand for an amount.
#include "catalog/inference/naming.h"
#include "grammar/ranking.h"

namespace fundqa::grammar {
namespace {

bool is_related_noun(const Phrase& phrase) {
  return phrase.is(Kind::key) && phrase.span.kind == Span::Kind::rows;
}

// The noun of a related dataset that only says whose field or value stands beside it.
bool only_qualifies(const Phrases& phrases, std::size_t at) {
  const Phrase& noun = phrases[at];
  const Phrase& next = phrases[at + (phrases[at + 1].is_any({Word::negation, Word::without}) ? 2 : 1)];
  const auto belongs = [&](const Phrase& other) {
    return other.field != nullptr && other.expr.qualifier == noun.span.dataset->name &&
           other.field != noun.field;
  };
  if (belongs(next) && next.is(Kind::key) && next.attached() && !noun.span.plural)
    return true;  // "customer segment"
  if (!noun.span.plural) return false;
  const bool named_before = phrases[at - 1].is(Kind::name) && belongs(phrases[at - 1]) && noun.attached();
  const bool named_after = next.is(Kind::name) && belongs(next) && !next.listed();
  // "orders from Corporate customers", "revenue from customers in Spain"
  const Phrase& start = named_before ? phrases[at - 1] : noun;
  const bool governed =
      start.after_any({Word::preposition, Word::be, Word::only}) || (start.after(Word::by) && named_before);
  return (named_before || named_after) && governed &&
         !start.after_any({Word::which, Word::what, Word::who, Word::list}) &&
         !phrases[at - (named_before ? 2 : 1)].is(Word::who);
}

// "sales to Corporate customers": the customers are what is added up.
bool is_mere_scope(const Phrases& phrases, std::size_t at) {
  const Phrase& noun = phrases[at];
  const Phrase& name = phrases[at - 1];
  const bool is_qualified = noun.is(Kind::key) && !noun.is_grain() && noun.span.plural && noun.attached() &&
                            name.is(Kind::name) && name.field != noun.field;
  const bool picks = phrases.any(is_superlative) || phrases.has(Kind::number) || phrases.has(Word::count) ||
                     phrases.has(Word::average);
  // "tickets from Corporate customers", "how many tickets do Corporate customers have"
  const bool limits_rows = phrases.find(Kind::rows) < at && !phrases.any(is_superlative) &&
                           !phrases.has(Kind::number) && name.after_any({Word::preposition, Word::have});
  return is_qualified &&
         (limits_rows || (name.after(Word::preposition) && phrases.find(Kind::measure) < at && !picks));
}

// "guests from Japan", "Japanese guests": the noun says whose country it is.
bool owns_value(const Phrases& phrases, std::size_t at) {
  const Phrase& noun = phrases[at];
  if (!noun.is(Kind::key) || noun.field == nullptr || !noun.span.plural) return false;
  const auto is_its_value = [&](const Phrase& name) {
    return name.is(Kind::name) && name.field != nullptr &&
           name.field->wording.label.starts_with(noun.field->wording.label + " ");
  };
  const bool before = is_its_value(phrases[at - 1]) && noun.attached();
  const bool after = is_its_value(phrases[at + 1]) && phrases[at + 1].after(Word::preposition);
  const Phrase& start = phrases[before ? at - 1 : at];
  if (before && start.after(Word::how_much)) return true;  // "how much did Swiss investors redeem"
  return (before || after) && start.after_any({Word::preposition, Word::by}) &&
         !phrases.any(is_superlative) && phrases.find_if([](const Phrase& phrase) {
           return phrase.is(Kind::measure) || phrase.is(Kind::rows);
         }) < at;
}

void drop_qualifying_nouns(Phrases& phrases) {
  for (std::size_t at = phrases.size(); at-- > 0;) {
    const bool repeats_key = phrases[at].is(Kind::key) && phrases[at + 1].is(Kind::key) &&
                             phrases[at].expr == phrases[at + 1].expr && phrases[at + 1].attached();
    const bool repeats_rows = phrases[at + 1].is(Kind::rows) && phrases[at + 1].span.is(Word::rows) &&
                              phrases[at + 1].attached() && phrases[at].is(Kind::rows);  // "order lines"
    const bool repeats_grain = phrases[at].is_grain() && phrases[at].attached() &&
                               phrases[at - 1].is(Kind::name) &&
                               phrases[at - 1].expr == phrases[at].expr;  // "the 9am hour"
    if (owns_value(phrases, at)) {
      std::erase(phrases[at].lead, Word::by);
      phrases.drop(at);
    } else if (repeats_key || repeats_grain || repeats_rows || is_mere_scope(phrases, at) ||
               (is_related_noun(phrases[at]) && only_qualifies(phrases, at))) {
      phrases.drop(at);
    }
  }
}

// "Portland sales" are an amount, though the rows are called so too; "how many sales" and "the largest sale"
// are rows.
void read_rows_as_amount(Phrases& phrases, const Context& context) {
  const std::size_t at = phrases.find(Kind::rows);
  const Field* size = context.dataset.field(context.dataset.size_measure);
  const WordList noun = words_of(phrases[at].span.text);
  if (size == nullptr || noun.empty() || !is_listed("amount noun", singular(noun.back())) ||
      phrases.has(Kind::measure) || phrases.has(Kind::rows, at + 1) ||
      phrases[at - 1].is_any({Word::per, Word::each}))
    return;
  const bool has_key = phrases.has(Kind::key) || phrases.has(Word::who);
  const bool counts = phrases.any([](const Phrase& phrase) {
    return phrase.is_any({Word::count, Word::distinct, Word::negation, Word::when});
  }) || std::min(phrases.find(Word::most), phrases.find(Word::fewest)) < at;
  const bool picks = phrases.mentions(Word::list) || phrases[at].after(Word::which) ||
                     phrases.has(Kind::number) || phrases.any(is_superlative) ||
                     std::min(phrases.find(Word::earliest), phrases.find(Word::latest)) < at;
  const bool is_of_each =
      phrases.find_if([](const Phrase& phrase) { return phrase.is(Kind::key) || phrase.is(Word::who); }) < at;
  if (counts || (picks && !(has_key && (is_of_each || phrases.mentions(Word::list))))) return;
  if (phrases.has(Word::share) &&
      phrases.any([](const Phrase& phrase) { return phrase.after(Word::be); }, at + 1))
    return;
  phrases[at] = measure_phrase(*size, phrases[at]);
  phrases[at].span.kind = Span::Kind::field;
}

// "How many tablets did we sell" asks for their quantity, and not for the number of rows.
void count_goods(Phrases& phrases, const Context& context) {
  const std::size_t word = phrases.find_if([](const Phrase& phrase) {
    return phrase.is_any({Word::count, Word::most, Word::fewest});
  });
  const Phrase& name = phrases[word + 1];
  const std::size_t rows = phrases.find(Kind::rows);
  const bool is_verb =
      rows > word + 1 && !phrases[rows].span.plural && phrases[rows].after_any({Word::be, Word::have});
  if (!name.is(Kind::name) || !name.attached() || name.field == nullptr ||
      !is_listed("goods", name.field->wording.label) || (rows < phrases.size() && !is_verb) ||
      phrases.has(Kind::measure) || (phrases[word + 2].is(Kind::key) && phrases[word + 2].attached()))
    return;
  const auto is_quantity = [](const Field& field) {
    return field.role == Role::measure && label_has(field.wording.label, "quantity");
  };
  const std::vector<Field>& fields = context.dataset.fields;
  const auto quantity = std::ranges::find_if(fields, is_quantity);
  if (quantity == fields.end()) return;
  if (std::ranges::count_if(fields, is_quantity) > 1) context.unsure();
  if (is_verb) phrases.drop(rows);
  phrases[word + 1].lead.push_back(Word::preposition);
  phrases.insert(word + 1, measure_phrase(*quantity, {}));
}

}  // namespace

void settle_senses(Phrases& phrases, Context& context) {
  drop_qualifying_nouns(phrases);
  read_rows_as_amount(phrases, context);
  count_goods(phrases, context);
}

}  // namespace fundqa::grammar
