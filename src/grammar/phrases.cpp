#include "grammar/phrases.h"

namespace fundqa::grammar {
namespace {

// The same question about a name that is like the absent one; or one about the dataset that has it.
std::vector<std::string> questions_near(const Span& absent, const Context& context) {
  constexpr std::size_t most = 5;
  const std::string& text = context.question.text;
  std::vector<std::string> questions;
  for (const NameMatch& name : absent.names) {
    for (const std::string& value : name.values) {
      if (questions.size() == most) return questions;
      add_once(questions,
               name.dataset == &context.dataset
                   ? text.substr(0, absent.begin) + value + text.substr(absent.end)
                   : context.lexicon.say("example_count_for",
                                         {name.dataset->wording.in(context.question.language), value}));
    }
  }
  return questions;
}

void refuse_unknown(const Reading& reading, const Context& context) {
  const bool spans_tables = std::ranges::any_of(reading.spans, [&](const Span& span) {
    return span.kind == Span::Kind::rows && span.dataset != reading.dataset;
  });
  const bool own_rows = std::ranges::any_of(reading.spans, [&](const Span& span) {
    return span.kind == Span::Kind::rows && span.dataset == reading.dataset;
  });
  for (const Span& span : reading.spans) {
    if (span.kind != Span::Kind::absent) continue;
    const std::string reason = context.lexicon.say("unknown_name", {span.text, context.dataset.name});
    if (spans_tables && !own_rows) throw Unread(Reason::unknown_name, reason);
    throw Refusal(Reason::unknown_name, reason, questions_near(span, context));
  }
  for (auto span = reading.spans.begin(); span != reading.spans.end(); ++span) {
    const bool sought =
        span != reading.spans.begin() &&
        (span[-1].is(Word::containing) || span[-1].is(Word::starting) || span[-1].is(Word::ending));
    if (span->kind != Span::Kind::unknown || sought) continue;
    const auto last = std::find_if(span, reading.spans.end(),
                                   [](const Span& next) { return next.kind != Span::Kind::unknown; }) -
                      1;
    const std::string words = context.question.text.substr(span->begin, last->end - span->begin);
    const bool like_a_name = span != reading.spans.begin() && fold(words) != words;
    throw Unread(
        like_a_name ? Reason::unknown_name : Reason::not_understood,
        context.lexicon.say(like_a_name ? "unknown_name" : "unknown_word", {words, context.dataset.name}));
  }
}

// A second sentence adds to the first in ways that the grammar cannot follow.
void refuse_shapeless(const Reading& reading, const Context& context) {
  const std::vector<Span>& spans = reading.spans;
  if (std::ranges::all_of(spans, &Span::ignorable) && std::ranges::none_of(spans, [](const Span& span) {
        return span.is(Word::all_time) || span.is(Word::whole);
      })) {
    throw Unread(Reason::not_understood, context.lexicon.say("incomplete"));
  }
  const auto has_content = [](const Span& span) { return span.kind != Span::Kind::word; };
  for (auto span = spans.begin(); span != spans.end(); ++span) {
    const bool ends_sentence =
        span->text == "?" || (span->text == "." && context.question.text[span->end] == ' ');
    if (ends_sentence && std::count_if(spans.begin(), span, has_content) > 1 &&
        std::count_if(span, spans.end(), has_content) > 1)
      context.unsure();
  }
}

void as_field(Phrase& phrase, const Context& context) {
  const Field& field = *phrase.span.field;
  phrase.field = &field;
  phrase.expr = context.reference(*phrase.span.dataset, field);
  phrase.kind = field.role == Role::measure ? Kind::measure : Kind::key;
  if (const Field* id = phrase.span.dataset->field(field.counted_by)) {
    phrase.identity = {context.reference(*phrase.span.dataset, *id)};
  }
  if (phrase.is(Kind::measure))
    phrase.direction = phrase.span.is(Word::up) ? 1 : phrase.span.is(Word::down) ? -1 : 0;
  if (field.type == FieldType::boolean) {
    phrase.kind = Kind::test;
    phrase.expr = binary("=", phrase.expr, Expr::call("true"));
    phrase.on_rows = true;
  }
}

// The fields that refer to one row of `other`: this dataset's own, or else those of the datasets that it
// refers to.
std::vector<Expr> ways_to(const Dataset& other, const Context& context) {
  std::vector<Expr> own;
  std::vector<Expr> further;
  for (const Relationship& link : context.dataset.relationships) {
    const Dataset* next = link.to_one ? context.catalog.find(link.dataset) : nullptr;
    if (next == nullptr) continue;
    if (next == &other) own.push_back(Expr::name(link.field));
    for (const Relationship& onward : next->relationships) {
      if (onward.to_one && onward.dataset == other.name)
        further.push_back(Expr::name(onward.field, next->name));
    }
  }
  return own.empty() ? further : own;
}

// The rows of a dataset that this one refers to are a key here: "by customer".
void as_related_rows(Phrase& phrase, const Context& context) {
  const Dataset& other = *phrase.span.dataset;
  phrase.kind = Kind::other_rows;
  const std::vector<Expr> ids = ways_to(other, context);
  if (ids.size() != 1) return;
  const Field* name = other.field(other.item.empty() ? other.subject : other.item.back());
  phrase.kind = Kind::key;
  phrase.field = name != nullptr ? name : context.field_of(ids[0]);
  phrase.expr = name != nullptr ? context.reference(other, *name) : ids[0];
  if (name != nullptr) phrase.identity = ids;
}

void as_calendar(Phrase& phrase, const Context& context) {
  const Span& span = phrase.span;
  if (span.field != nullptr &&
      (context.dataset.time.empty() || (span.field->role == Role::measure && span.plural))) {
    return as_field(phrase, context);
  }
  if (context.dataset.time.empty()) {
    context.no_dates(span.text);
  }
  const bool weekday = span.kind == Span::Kind::weekday;
  const bool named = weekday || span.kind == Span::Kind::hour;
  phrase.kind = named ? Kind::name : Kind::key;
  phrase.expr = context.time_key(!named ? span.text_value : weekday ? "weekday" : "hour").expr;
  if (named) phrase.choice.label = span.text;
  if (named && !weekday) phrase.choice.values = {Expr::number(span.number)};
  for (const std::string& day : split(weekday ? span.text_value : "", ','))
    phrase.choice.values.push_back(Expr::string(day));
}

Phrase phrase_of(const Span& span, const Context& context) {
  Phrase phrase;
  phrase.span = span;
  switch (span.kind) {
    case Span::Kind::word:
      phrase.kind = Kind::word;
      break;
    case Span::Kind::rows:
      phrase.kind = Kind::rows;
      if (span.dataset != &context.dataset) as_related_rows(phrase, context);
      break;
    case Span::Kind::field:
    case Span::Kind::condition:
      if (span.field != nullptr) as_field(phrase, context);
      if (span.field == nullptr) phrase.kind = Kind::test;
      if (span.condition != nullptr && span.dataset != &context.dataset) context.unread(span.text);
      if (!span.rivals.empty()) context.unread(span.text);
      break;
    case Span::Kind::variant:
      phrase.kind = Kind::variant;
      break;
    case Span::Kind::name:
      phrase.kind = Kind::name;
      break;
    case Span::Kind::number:
      phrase.kind = Kind::number;
      break;
    case Span::Kind::period:
      phrase.kind = Kind::period;
      break;
    case Span::Kind::grain:
    case Span::Kind::weekday:
    case Span::Kind::hour:
      as_calendar(phrase, context);
      break;
    default:
      phrase.kind = Kind::text;
  }
  if (phrase.is(Word::rows)) phrase.kind = Kind::rows;
  return phrase;
}

// "One" in "which one", and "first" in "first trade", are words before they are numbers.
bool reads_as_word(const std::vector<Span>& spans, std::size_t at) {
  const Span& span = spans[at];
  if (span.is(Word::occasions) && at > 0 && spans[at - 1].is(Word::count)) return true;
  if (span.kind != Span::Kind::number || span.words.empty()) return false;
  if (at + 2 == spans.size() && spans[at + 1].is(Word::each)) return true;
  if (span.is(Word::earliest)) return true;
  const auto counts = [](const Span& other) {
    return other.is(Word::than) || other.is(Word::at_least) || other.is(Word::at_most) ||
           other.is(Word::more) || other.is(Word::equal) || other.is(Word::only);
  };
  const bool before_noun = at + 1 < spans.size() && spans[at + 1].kind != Span::Kind::word;
  return span.is(Word::filler) && (at == 0 || !counts(spans[at - 1])) && !before_noun;
}

// "above its average", "more than they cost", "as a share of its value"
bool is_spare_pronoun(const std::vector<Span>& spans, std::size_t at) {
  if (spans[at].kind != Span::Kind::word || at < 2 || at + 1 == spans.size() ||
      !(spans[at].is(Word::it) || spans[at].is(Word::them)))
    return false;
  const Span& before = spans[at - 1];
  const bool of_share = before.is(Word::of) && spans[at - 2].is(Word::share) && at > 3 &&
                        (spans[at + 1].field != nullptr || spans[at + 1].kind == Span::Kind::rows);
  return before.is(Word::more) || before.is(Word::less) || before.is(Word::than) || of_share;
}

// "There" is a place in "the sales there" and "orders there were late", but not in "how many orders there
// are".
bool is_place(const std::vector<Span>& spans, std::size_t at) {
  if (!spans[at].is(Word::there) || at == 0) return false;
  const auto is_auxiliary = [&](std::size_t place) {
    return place < spans.size() && (spans[place].is(Word::be) || spans[place].is(Word::have));
  };
  const bool says_more = at + 2 < spans.size() && !spans[at + 2].ignorable();
  if (is_auxiliary(at + 1)) return spans[at - 1].kind != Span::Kind::word && says_more;
  return !is_auxiliary(at - 1) && !spans[at - 1].is(Word::greeting);
}

// "Break revenue down by product": the verb goes, and its particle says what it says.
std::vector<Span> with_verbs_rejoined(std::vector<Span> spans, const Context& context) {
  const auto verb = std::ranges::find(spans, std::vector{Word::split}, &Span::words);
  if (verb == spans.end() || verb->kind != Span::Kind::word) return spans;
  const auto particle = std::adjacent_find(verb, spans.end(), [](const Span& span, const Span& next) {
    return span.kind == Span::Kind::word && span.is(Word::down) && next.is(Word::by);
  });
  if (particle == spans.end()) context.unread(verb->text);
  verb->words = {Word::filler};
  particle->words = {Word::by, Word::split};
  return spans;
}

// A word that several fields share names them all if it is their initials: "OHLC".
std::vector<const Field*> spelt_out(const Span& span) {
  if (span.kind != Span::Kind::field || span.rivals.size() + 1 != span.text.size()) return {};
  std::vector<const Field*> all = span.rivals;
  all.push_back(span.field);
  std::vector<const Field*> fields;
  for (const char initial : fold(span.text)) {
    const auto found =
        std::ranges::find(all, initial, [](const Field* field) { return field->wording.label[0]; });
    if (found == all.end() || (*found)->role != Role::measure) return {};
    fields.push_back(*found);
  }
  return fields;
}

}  // namespace

Phrases::Phrases(const Reading& reading, Context& context) {
  refuse_unknown(reading, context);
  refuse_shapeless(reading, context);
  const std::vector<Span> spans = with_verbs_rejoined(reading.spans, context);
  std::vector<Word> lead;
  for (std::size_t at = 0; at < spans.size(); ++at) {
    Span span = spans[at];
    if (reads_as_word(spans, at)) span.kind = Span::Kind::word;
    if (!span.corrected.empty())
      context.assumptions.push_back(context.lexicon.say("corrected", {span.text, span.corrected}));
    if (is_spare_pronoun(spans, at)) continue;
    if (is_place(spans, at)) span.words = {Word::it, Word::there};
    if (at == 0 && span.is(Word::list) && spans.size() > 1 &&
        spans[1].is(Word::article)) {  // "Return the..."
      lead.push_back(Word::list);
      continue;
    }
    if (span.ignorable() && span.is(Word::greeting) && !items_.empty() && !contains(lead, Word::comma))
      context.unread(span.text);  // "this morning"
    if (span.ordinal && at + 1 < spans.size() && spans[at + 1].number == "1" &&
        spans[at + 1].is(Word::filler)) {
      span.kind = Span::Kind::word;  // "the second one"
      span.words = {Word::it};
      ++at;
    }
    if (const auto fields = spelt_out(span); !fields.empty()) {
      for (const Field* field : fields) {
        items_.push_back(measure_phrase(*field, {}));
        items_.back().lead = std::exchange(lead, {Word::comma});
      }
      lead.clear();
      continue;
    }
    const bool searches = span.is(Word::containing) && !items_.empty() && items_.back().is(Kind::key) &&
                          !items_.back().after(Word::which);
    const bool only_one = span.is(Word::only) && at + 2 < spans.size() && spans[at + 1].number == "1" &&
                          spans[at + 2].kind != Span::Kind::word;
    if (only_one) span.words = {Word::equal};
    const bool bounds = span.is(Word::at_most) && !items_.empty() && items_.back().is(Kind::measure) &&
                        at + 1 < spans.size() && spans[at + 1].kind == Span::Kind::number;  // "within"
    const bool compares = bounds || (span.is(Word::equal) && !items_.empty());
    if (span.ignorable() && !searches && !compares) {
      for (const Word word : span.words) {
        if (word != Word::whether || at == 0) add_once(lead, word);
      }
      continue;
    }
    items_.push_back(phrase_of(span, context));
    items_.back().lead = std::exchange(lead, {});
    if (span.kind == Span::Kind::word && span.is(Word::by)) lead = {Word::by};
  }
  items_.emplace_back().lead = lead;
}

bool Phrases::mentions(Word word) const {
  return std::ranges::any_of(items_, [&](const Phrase& phrase) { return phrase.after(word); });
}

void Phrases::merge(std::size_t first, std::size_t last, Phrase phrase) {
  last = std::min(last, size() - 1);
  std::vector<std::string> texts;
  for (std::size_t at = first; at <= last; ++at) texts.push_back(items_[at].span.text);
  phrase.span.text = trim(join(texts, " "));
  phrase.span.begin = items_[first].span.begin;
  phrase.span.end = items_[last].span.end;
  phrase.lead = items_[first].lead;
  items_[first] = std::move(phrase);
  while (last > first) take(last--);
}

void Phrases::insert(std::size_t at, Phrase phrase) {
  items_.insert(items_.begin() + static_cast<std::ptrdiff_t>(at), std::move(phrase));
}

Phrase Phrases::take(std::size_t at) {
  if (at >= size()) return {};
  Phrase phrase = std::move(items_[at]);
  items_.erase(items_.begin() + static_cast<std::ptrdiff_t>(at));
  return phrase;
}

void Phrases::drop(std::size_t at) {
  for (const Word word : take(at).lead) add_once((*this)[at].lead, word);
}

bool Phrases::consume(Word word) {
  const bool found = has(word);
  while (has(word)) drop(find(word));
  return found;
}

Phrase word_phrase(Word word) {
  Phrase phrase;
  phrase.kind = Kind::word;
  phrase.span.words = {word};
  return phrase;
}

Phrase measure_phrase(const Field& field, Phrase from) {
  from.kind = Kind::measure;
  from.field = &field;
  from.expr = Expr::name(field.name);
  return from;
}

}  // namespace fundqa::grammar
