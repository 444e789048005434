// Names, text searches, and what a negation applies to.
#include "grammar/phrases.h"

namespace fundqa::grammar {
namespace {

using Mode = Selection::Mode;

// "names containing Pharma"
void join_searches(Phrases& phrases, const Context& context) {
  for (std::size_t at = 1; at < phrases.size(); ++at) {
    const Phrase& word = phrases[at];
    if (!word.is_any({Word::containing, Word::starting, Word::ending})) continue;
    const Phrase& owner = phrases[at - 1];
    const Field* field =
        owner.is(Kind::rows) && owner.span.dataset != nullptr && !context.dataset.item.empty()
            ? context.dataset.field(context.dataset.item.back())
            : owner.field;
    const Span& sought = phrases[at + 1].span;
    if (field == nullptr || field->type != FieldType::text || at + 1 == phrases.size())
      context.unread(word.span.text);
    std::string text = sought.text;
    if (text.size() > 2 && (text.front() == '"' || text.front() == '\''))
      text = text.substr(1, text.size() - 2);
    Phrase test;
    test.kind = Kind::test;
    test.on_rows = true;
    test.expr = binary(word.is(Word::containing) ? "contains"
                       : word.is(Word::starting) ? "starts_with"
                                                 : "ends_with",
                       owner.is(Kind::key) ? owner.expr : Expr::name(field->name), Expr::string(text));
    const bool only_names_the_column = phrases.find_if(&Phrase::is_noun) < at - 1;
    phrases.merge(only_names_the_column && owner.is(Kind::key) ? at - 1 : at, at + 1, test);
  }
}

// "with 'bank' in the name"
void join_quotations(Phrases& phrases, const Context& context) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& key = phrases[at + 1];
    const Span& span = phrases[at].span;
    const std::string& text = span.text;
    if (!key.is(Kind::key) || !key.after(Word::preposition) || key.field == nullptr ||
        key.field->type != FieldType::text)
      continue;
    const bool quoted =
        text.size() > 2 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front();
    const bool is_part = span.kind == Span::Kind::name && key.after(Word::definite) && !key.span.plural &&
                         key.field->name != context.dataset.subject &&
                         contains(context.dataset.item, key.field->name);
    const bool is_own_part = span.kind == Span::Kind::name && span.names[0].way == NameMatch::Way::part &&
                             span.names[0].field == key.field && key.after(Word::definite) &&
                             !key.span.plural;
    if (!quoted && !is_part && !is_own_part) continue;
    Phrase test;
    test.kind = Kind::test;
    test.on_rows = true;
    test.expr = binary("contains", key.expr, Expr::string(quoted ? text.substr(1, text.size() - 2) : text));
    phrases.merge(at, at + 1, test);
  }
}

// "products 2 and 3", "Product 2, 3 or 4": the values are the same words with those numbers.
void join_numbered_names(Phrases& phrases, const Context& context) {
  for (std::size_t at = 1; at < phrases.size(); ++at) {
    const Phrase& before = phrases[at - 1];
    Phrase& number = phrases[at];
    if (!number.is(Kind::number) || !is_digits(number.span.text) || before.field == nullptr ||
        before.field->type != FieldType::text || !before.expr.qualifier.empty())
      continue;
    const bool starts_list = before.is(Kind::key) && before.span.plural && number.attached() &&
                             phrases[at + 1].is(Kind::number) && phrases[at + 1].listed();
    const bool goes_on = before.is(Kind::name) && number.after_any({Word::conjunction, Word::alternative});
    const bool between = before.is(Kind::name) && number.listed() && phrases[at + 1].is(Kind::number) &&
                         phrases[at + 1].listed();
    if (!starts_list && !goes_on && !between) continue;
    const std::vector<std::string> examples =
        starts_list ? context.catalog.first_values(context.dataset, *before.field, 1)
                    : std::vector{before.choice.label};
    const auto value =
        examples.empty() ? std::nullopt : context.with_number(*before.field, examples[0], number.span.text);
    if (!value) continue;
    number.kind = Kind::name;
    number.field = before.field;
    number.expr = before.expr;
    number.choice = {*value, {Expr::string(*value)}};
    if (starts_list) phrases.drop(--at);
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
  const bool noun_follows = next.is(Kind::key) && next.field == match.field && next.attached();
  const bool each = phrases[at - 1].is(Word::each);
  const bool means_all =
      match.way == NameMatch::Way::part && (noun_follows ? each || next.span.plural : name.after(Word::all));
  ask_which_field(name, context);
  if (match.ambiguous && !means_all) ask_which_value(name, context);

  name.field = match.field;
  name.expr = context.reference(*match.dataset, *match.field);
  name.choice.label = match.values.size() == 1 ? match.values.front() : name.span.text;
  const bool made_plural =
      name.span.plural && !contains(words_of(match.values.front()), words_of(name.span.text).back());
  name.names_kind = match.field->name != context.dataset.subject &&
                    (match.inflected || made_plural || match.field->priority >= telling_priority);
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
    const bool counts_them =
        phrases[at - 1].is(Kind::number) &&
        phrases[at - 1].span.number == std::to_string(match.values.size());  // "all three"
    if (each || counts_them) phrases.drop(at - 1);
  } else if (noun_follows) {
    phrases.take(at + 1);
  }
}

// "strategy RATES", "country = DK": the field only says whose value it is.
void absorb_field_names(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& key = phrases[at];
    if (!key.is(Kind::key) || key.after_any({Word::by, Word::which}) || phrases[at - 1].is(Word::each))
      continue;
    const std::size_t name =
        at + (phrases[at + 1].is_any({Word::equal, Word::unequal, Word::negation}) ? 2 : 1);
    const bool same_field = phrases[name].is(Kind::name) && phrases[name].expr == key.expr;
    const bool unrelated =
        phrases[name].listed() || (phrases[name].after(Word::preposition) && !phrases[name].after(Word::of) &&
                                   (key.span.plural || key.after_any({Word::what, Word::list}) || at == 0));
    if (!same_field || unrelated || (key.span.plural && phrases[at + 1].is(Word::without))) continue;
    if (phrases[at + 1].is_any({Word::unequal, Word::negation})) phrases[at + 1] = word_phrase(Word::without);
    if (phrases[at + 1].is(Word::equal)) phrases.take(at + 1);
    phrases[at + 1].lead = key.lead;
    phrases.take(at);
  }
}

void negate_names(Phrases& phrases, std::size_t first, Mode mode) {
  for (std::size_t at = first; phrases[at].is(Kind::name) && phrases[at].expr == phrases[first].expr; ++at) {
    if (at > first && !phrases[at].listed()) break;
    phrases[at].mode = mode;
  }
}

void negate(Phrases& phrases, std::size_t at, const Context& context) {
  const Phrase word = phrases[at];
  const Mode mode = word.is(Word::negation) ? Mode::absent : Mode::without;
  // In "do not hold any bonds" the verb adds nothing.
  const std::size_t next = at + (phrases[at + 1].is(Kind::rows) || phrases[at + 1].is(Word::verb) ? 2 : 1);
  Phrase& target = phrases[next];
  if (target.is(Kind::period) && target.span.period && !phrases[next + 1].is(Kind::period) &&
      !context.dataset.snapshots && !context.is_series()) {
    target.kind = Kind::test;
    target.on_rows = true;
    target.expr =
        binary("during", Expr::name(target.field != nullptr ? target.field->name : context.dataset.time),
               Expr::string(target.span.period->text()));
    target.field = nullptr;
  }
  if (target.is(Kind::name)) {
    negate_names(phrases, next, mode);
  } else if (target.is(Kind::other_rows) && next == at + 1) {
    target.negated = true;
  } else if (target.is(Kind::test)) {
    target.expr = Expr::call("not", {target.expr});
    target.negated = mode == Mode::absent || next > at + 1;
    // "never above 50" is of each row, and not of their total.
    if (word.is(Word::any) && !context.is_series()) target.on_rows = true;
  } else if (target.is(Kind::key) && !target.is_grain() && next == at + 1 && word.is(Word::negation)) {
    // "Customers that did not order" have no rows, and not rows without an order number.
    if (target.field != nullptr && target.field->role == Role::identifier &&
        words_of(target.span.text).size() < words_of(target.field->wording.label).size())
      context.unsure();
    target.kind = Kind::test;
    target.expr = Expr::call("is_null", {target.identity.empty() ? target.expr : target.identity[0]});
    target.on_rows = true;
  } else if (target.is(Kind::measure) && !phrases[at + 1].is(Kind::rows) && word.is(Word::negation) &&
             target.field != nullptr) {
    if (phrases[next + 1].is_filter() && phrases[next + 1].attached())
      context.unsure();  // "never paid a special dividend"
    target.kind = Kind::test;
    target.on_rows = !rolls_up(*target.field);
    target.figures = {target.expr};
    target.expr = binary("=", binary("coalesce", target.expr, Expr::number("0")), Expr::number("0"));
  } else if (next == phrases.size() && phrases[at - 1].is(Kind::name) && mode == Mode::absent) {
    phrases[at - 1].mode = mode;  // "...that Juniper does not"
  } else {
    context.unread(word.span.text);
  }
  phrases.drop(at);
}

}  // namespace

void join_names(Phrases& phrases, Context& context) {
  join_searches(phrases, context);
  join_quotations(phrases, context);
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (phrases[at].is(Kind::name) && phrases[at].choice.values.empty()) {
      const std::size_t before = phrases.size();
      resolve_name(phrases, at, context);
      if (phrases.size() < before) at = static_cast<std::size_t>(-1);
    }
  }
  join_numbered_names(phrases, context);
  absorb_field_names(phrases);
}

void join_negations(Phrases& phrases, Context& context) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].is(Word::missing)) continue;
    if (phrases[at + 1].is(Kind::test) &&
        phrases[at + 1].attached()) {  // "missing a receipt", where that is a flag
      phrases[at].span.words = {Word::without};
      continue;
    }
    const std::size_t column =
        phrases[at + 1].field != nullptr && !phrases[at + 1].is(Kind::name) ? at + 1 : at - 1;
    Phrase test = phrases[column];
    if ((!test.is(Kind::key) && !test.is(Kind::measure)) || is_count(test.expr))
      context.unread(phrases[at].span.text);
    test.kind = Kind::test;
    test.expr = Expr::call("is_null", {test.expr});
    test.on_rows = true;
    phrases.merge(std::min(at, column), std::max(at, column), test);
  }
  if (phrases[0].is(Word::lift) && !phrases[0].is(Word::negation) && phrases[1].is(Kind::name) &&
      phrases.size() == 2)
    phrases[0].span.words = {Word::without};  // "drop Alder"
  for (std::size_t at = phrases.size(); at-- > 0;) {
    if (phrases[at].is_any({Word::negation, Word::without})) negate(phrases, at, context);
  }
}

}  // namespace fundqa::grammar
