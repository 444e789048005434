// Rows that another query picks: the leaders of a ranking, or those that another dataset has.
#include "grammar/assembly.h"
#include "grammar/ranking.h"

namespace fundqa::grammar {
namespace {

Membership link_to(const Dataset& other, const Expr& key, const Context& context) {
  std::vector<Membership> links;
  const auto add = [&](const std::string& own_field, const std::string& other_field) {
    links.push_back({Expr::name(own_field), other.name, Expr::name(other_field), {}});
  };
  if (const Field* field = context.field_of(key)) {
    const Field* id = context.dataset.field(field->counted_by);
    const Field& own = id != nullptr ? *id : *field;
    for (const Field& theirs : other.fields) {
      if (theirs.wording.label == own.wording.label && theirs.type == own.type) add(own.name, theirs.name);
    }
  } else {
    for (const Relationship& link : other.relationships) {
      if (link.dataset == context.dataset.name && link.to_one) add(link.other_field, link.field);
    }
  }
  if (links.size() != 1) context.unsure();
  return links.front();
}

// "[the] [3] biggest [3] [performing] funds", as places among the phrases.
struct Leaders {
  std::size_t first = 0;
  std::size_t noun = 0;
  std::size_t count = 1;
  bool performs = false;
};

Leaders leaders_around(const Phrases& phrases, std::size_t word) {
  Leaders leaders{word, word + 1};
  if (is_limit(phrases[word - 1])) leaders.count = std::stoul(phrases[--leaders.first].span.number);
  if (is_limit(phrases[leaders.noun])) leaders.count = std::stoul(phrases[leaders.noun++].span.number);
  leaders.performs = phrases[leaders.noun].is(Word::perform);
  if (leaders.performs) ++leaders.noun;
  return leaders;
}

}  // namespace

// "...does the best performing fund have": a ranking that only says whose figure is wanted.
void take_leaders(Phrases& phrases, Draft& draft, const Context& context) {
  const Dataset& dataset = context.dataset;
  const std::size_t word = phrases.find_if(is_superlative);
  if (word == phrases.size() || phrases.has(Word::share)) return;
  const Phrase superlative = phrases[word];
  const Leaders leaders = leaders_around(phrases, word);
  const std::size_t head =
      phrases.find_if([](const Phrase& phrase) { return phrase.is(Kind::measure) || phrase.is_noun(); });
  const bool has_figure = phrases[head].is(Kind::measure);
  const Phrase& start = phrases[leaders.first];
  if (head > word || start.span.ordinal ||
      !(start.after(Word::preposition) || (has_figure && start.after(Word::have))))
    return;

  const Phrase noun = phrases[leaders.noun];
  const bool wants_one_figure =
      phrases.has(Word::total) || phrases.has(Word::combined) || is_statistic(phrases[head].expr);
  const bool of_items = noun.is(Kind::rows) && wants_one_figure && has_figure && !dataset.item.empty();
  if (!(noun.is(Kind::key) || of_items) || !noun.attached() || noun.is_grain()) return;

  std::size_t last = leaders.noun;
  Phrase measure = phrases[last + 1];
  if (measure.is(Kind::measure) && measure.after(Word::by)) {
    ++last;
  } else if (noun.span.plural && has_figure && !leaders.performs && !wants_one_figure) {
    return;
  } else if (noun.span.plural && superlative.is_any({Word::top, Word::bottom}) &&
             phrases[head].field != nullptr && !leaders.performs) {
    measure = measure_phrase(*phrases[head].field, {});
  } else {
    const bool judged = leaders.performs || basis_of(superlative) == Draft::Basis::performance;
    const Field* field = dataset.field(judged ? dataset.default_measure : dataset.size_measure);
    if (field == nullptr || basis_of(superlative) == Draft::Basis::count) context.unsure();
    measure = measure_phrase(*field, {});
  }
  if (noun.span.plural && leaders.count == 1) context.unsure();

  Membership membership;
  membership.key = of_items                ? Expr::name(dataset.item.front())
                   : noun.identity.empty() ? noun.expr
                                           : noun.identity[0];
  membership.leaders = {.on = true, .limit = leaders.count, .by = {measure.expr}};
  membership.within_filters = of_items;
  orient(membership.leaders, superlative, measure, context);
  draft.request.memberships.push_back(membership);
  if (!wants_one_figure && has_figure) draft.request.splits.push_back(noun.key());
  for (std::size_t at = last + 1; at-- > leaders.first;) phrases.take(at);
}

// "funds with trades but no holdings", "customers with orders", "holdings or trades"
void take_other_rows(Assembly& assembly) {
  Phrases& phrases = assembly.phrases;
  const Context& context = assembly.context;
  const std::size_t at = phrases.find(Kind::other_rows);
  if (at == phrases.size()) return;
  const Phrase other = phrases[at];
  const std::size_t own = phrases.find_if([](const Phrase& phrase) {
    return phrase.is(Kind::rows) || (phrase.expr.is_call("count") && !phrase.implicit);
  });
  if (own == phrases.size()) context.unread(other.span.text);
  const Phrase& key = phrases[phrases.find_if(
      [](const Phrase& phrase) { return phrase.is(Kind::key) || phrase.expr.is_call("count_distinct"); })];
  const bool has_key = !key.is(Kind::none);

  const bool listed_together = (own + 1 == at && other.listed()) ||
                               (at + 1 == own && phrases[own].listed()) ||
                               (own == at + 2 && phrases[at + 1].expr.is_call("count"));
  if (!has_key && !other.negated && listed_together) {
    assembly.draft.has_partner = true;
    phrases.take(at);
    return;
  }
  if (other.attached() && !other.negated && phrases[at - 1].is_noun() && !other.span.plural &&
      other.span.words.empty())
    context.unsure();  // "business category"
  if (phrases[at + 1].is(Kind::rows) && phrases[at + 1].attached()) context.unsure();
  if (assembly.request.ranking.on && assembly.request.figures.empty() && !phrases.has(Kind::measure))
    context.unsure();  // "the most leases" are counted there
  // A filter could be meant for either dataset.
  const auto narrows = [](const Phrase& phrase) { return phrase.is_filter() || phrase.is(Kind::period); };
  if (phrases.any(narrows, other.negated ? at : 0)) context.unsure();
  if ((!has_key && own > at) || (!other.negated && other.after(Word::alternative))) context.unsure();
  const Expr wanted = !has_key ? Expr{} : key.is(Kind::key) ? key.expr : key.unit.at(0).expr;
  assembly.request.memberships.push_back(link_to(*other.span.dataset, wanted, context));
  assembly.request.memberships.back().negated = other.negated;
  assembly.every = false;
  phrases.take(at);
}

}  // namespace fundqa::grammar
