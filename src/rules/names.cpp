// Names, text searches, and what a negation applies to.
#include "rules/phrases.h"

namespace fundqa::grammar {
namespace {

using Mode = Selection::Mode;

// "names containing Bain"
void join_searches(Phrases& phrases, const Context& context) {
  for (std::size_t at = 1; at < phrases.size(); ++at) {
    const Phrase& word = phrases[at];
    if (!word.is_any({Word::containing, Word::starting, Word::ending})) continue;
    const Phrase& owner = phrases[at - 1];
    const Field* field =
        owner.is(Phrase::Kind::rows) && owner.span.dataset != nullptr && !context.dataset.item.empty()
            ? context.dataset.field(context.dataset.item.back())
            : owner.field;
    const Span& sought = phrases[at + 1].span;
    if (field == nullptr || field->type != FieldType::text || at + 1 == phrases.size())
      context.unread(word.span.text);
    std::string text = sought.text;
    if (text.size() > 2 && (text.front() == '"' || text.front() == '\''))
      text = text.substr(1, text.size() - 2);
    Phrase test;
    test.kind = Phrase::Kind::test;
    test.on_rows = true;
    test.expr =
        binary(word.is(Word::containing) ? "contains"
               : word.is(Word::starting) ? "starts_with"
                                         : "ends_with",
               owner.is(Phrase::Kind::key) ? owner.expr : Expr::name(field->name), Expr::string(text));
    const bool only_names_the_column =
        phrases.find_if([](const Phrase& phrase) { return phrase.is_noun(); }) < at - 1;
    phrases.merge(only_names_the_column && owner.is(Phrase::Kind::key) ? at - 1 : at, at + 1, test);
  }
}

void ask_which_field(const Phrase& name, const Context& context) {
  const std::vector<NameMatch>& matches = name.span.names;
  const auto as_likely = [&](const NameMatch& other) {
    return other.way == matches[0].way && other.dataset == matches[0].dataset &&
           other.field->priority == matches[0].field->priority;
  };
  std::vector<std::string> replies;
  for (const NameMatch& match : matches) {
    if (as_likely(match)) replies.push_back(context.label(*match.field) + " " + match.values.front());
  }
  if (replies.size() < 2) return;
  context.ask_back(context.lexicon.say("which_name", {name.span.text, context.either(replies)}),
                   name.span.begin, name.span.end, replies);
}

void ask_which_value(const Phrase& name, const Context& context) {
  constexpr std::size_t most_choices = 12;
  std::vector<std::string> values = name.span.names.front().values;
  values.resize(std::min(values.size(), most_choices));
  context.ask_back(context.lexicon.say("which_name", {name.span.text, context.either(values)}),
                   name.span.begin, name.span.end, values);
}

void resolve_name(Phrases& phrases, std::size_t at, Context& context) {
  Phrase& name = phrases[at];
  const NameMatch& match = name.span.names.front();
  Phrase& next = phrases[at + 1];
  const bool noun_follows = next.is(Phrase::Kind::key) && next.field == match.field && next.attached();
  const bool each = phrases[at - 1].is(Word::each);
  const bool means_all =
      match.way == NameMatch::Way::part && (noun_follows ? each || next.span.plural : name.after(Word::all));
  ask_which_field(name, context);
  if (match.ambiguous && !means_all) ask_which_value(name, context);

  name.field = match.field;
  name.expr = context.reference(*match.dataset, *match.field);
  name.choice.label = match.values.size() == 1 ? match.values.front() : name.span.text;
  for (const std::string& value : match.values) name.choice.values.push_back(Expr::string(value));
  if (match.way >= NameMatch::Way::part) {
    context.assumptions.push_back(
        context.lexicon.say("corrected", {name.span.text, join(match.values, ", ")}));
  } else if (name.span.names.size() > 1 && name.span.names[1].way <= NameMatch::Way::alias) {
    context.assumptions.push_back(
        context.lexicon.say("chosen_field", {name.span.text, context.label(*match.field)}));
  }

  if (noun_follows && match.ambiguous) {
    next.lead.push_back(each ? Word::by : Word::all);
    if (each) phrases.drop(at - 1);
  } else if (noun_follows) {
    phrases.take(at + 1);
  }
}

// "strategy RATES", "country = DK": the field only says whose value it is.
void absorb_field_names(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& key = phrases[at];
    if (!key.is(Phrase::Kind::key) || key.after_any({Word::by, Word::which}) ||
        phrases[at - 1].is(Word::each))
      continue;
    const std::size_t name =
        at + (phrases[at + 1].is_any({Word::equal, Word::unequal, Word::negation}) ? 2 : 1);
    const bool same_field = phrases[name].is(Phrase::Kind::name) && phrases[name].expr == key.expr;
    const bool unrelated =
        phrases[name].listed() || (phrases[name].after(Word::preposition) && !phrases[name].after(Word::of));
    if (!same_field || unrelated || (key.span.plural && phrases[at + 1].is(Word::without))) continue;
    if (phrases[at + 1].is_any({Word::unequal, Word::negation})) phrases[at + 1] = word_phrase(Word::without);
    if (phrases[at + 1].is(Word::equal)) phrases.take(at + 1);
    phrases[at + 1].lead = key.lead;
    phrases.take(at);
  }
}

void negate_names(Phrases& phrases, std::size_t first, Mode mode) {
  for (std::size_t at = first; phrases[at].is(Phrase::Kind::name) && phrases[at].expr == phrases[first].expr;
       ++at) {
    if (at > first && !phrases[at].listed()) break;
    phrases[at].mode = mode;
  }
}

void negate(Phrases& phrases, std::size_t at, const Context& context) {
  const Phrase word = phrases[at];
  const Mode mode = word.is(Word::negation) ? Mode::absent : Mode::without;
  // In "do not hold any bonds" the verb adds nothing.
  const std::size_t next = at + (phrases[at + 1].is(Phrase::Kind::rows) ? 2 : 1);
  Phrase& target = phrases[next];
  if (target.is(Phrase::Kind::name)) {
    negate_names(phrases, next, mode);
  } else if (target.is(Phrase::Kind::other_rows) && next == at + 1) {
    target.negated = true;
  } else if (target.is(Phrase::Kind::test)) {
    target.expr = Expr::call("not", {target.expr});
    target.negated = mode == Mode::absent || next > at + 1;
  } else if (target.is(Phrase::Kind::key) && !target.is_grain() && next == at + 1 &&
             word.is(Word::negation)) {
    target.kind = Phrase::Kind::test;
    target.expr = Expr::call("is_null", {target.identity.empty() ? target.expr : target.identity[0]});
    target.on_rows = true;
  } else if (target.is(Phrase::Kind::measure) && next == at + 1 && word.is(Word::negation) &&
             target.field != nullptr) {
    target.kind = Phrase::Kind::test;
    target.on_rows = !rolls_up(*target.field);
    target.figures = {target.expr};
    target.expr = target.on_rows
                      ? Expr::call("is_null", {target.expr})
                      : binary("=", binary("coalesce", target.expr, Expr::number("0")), Expr::number("0"));
  } else if (next == phrases.size() && phrases[at - 1].is(Phrase::Kind::name) && mode == Mode::absent) {
    phrases[at - 1].mode = mode;  // "...that Heather does not"
  } else {
    context.unread(word.span.text);
  }
  phrases.drop(at);
}

}  // namespace

void join_names(Phrases& phrases, Context& context) {
  join_searches(phrases, context);
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (phrases[at].is(Phrase::Kind::name) && phrases[at].choice.values.empty()) {
      const std::size_t before = phrases.size();
      resolve_name(phrases, at, context);
      if (phrases.size() < before) at = static_cast<std::size_t>(-1);
    }
  }
  absorb_field_names(phrases);
}

void join_negations(Phrases& phrases, Context& context) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].is(Word::missing)) continue;
    const std::size_t column =
        phrases[at + 1].field != nullptr && !phrases[at + 1].is(Phrase::Kind::name) ? at + 1 : at - 1;
    Phrase test = phrases[column];
    if (!test.is(Phrase::Kind::key) && !test.is(Phrase::Kind::measure)) context.unread(phrases[at].span.text);
    test.kind = Phrase::Kind::test;
    test.expr = Expr::call("is_null", {test.expr});
    test.on_rows = true;
    phrases.merge(std::min(at, column), std::max(at, column), test);
  }
  for (std::size_t at = phrases.size(); at-- > 0;) {
    if (phrases[at].is_any({Word::negation, Word::without})) negate(phrases, at, context);
  }
}

}  // namespace fundqa::grammar
