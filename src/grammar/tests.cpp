// Comparisons: "MV over 25m", "at least 8 funds", "fell more than 2%", "above average", "trade id 17".
#include "grammar/ranking.h"

namespace fundqa::grammar {
namespace {

std::string comparison_of(const Phrase& word) {
  if (word.is(Word::at_least)) return ">=";
  if (word.is(Word::at_most)) return "<=";
  if (word.is(Word::more)) return ">";
  if (word.is(Word::less)) return "<";
  if (word.is(Word::unequal)) return "<>";
  if (word.is(Word::between)) return "between";
  return word.is(Word::equal) ? "=" : "";
}

bool is_comparable(const Phrase& phrase) {
  return phrase.is(Kind::measure) ||
         (phrase.is(Kind::key) && phrase.field != nullptr && phrase.field->is_numeric());
}

// "Fell more than 2%" is a change below -2.
Expr compared(const Phrase& subject, std::string function, std::string number) {
  if (subject.direction < 0 && !number.starts_with('-')) {
    number = "-" + number;
    if (function.starts_with('>')) {
      function[0] = '<';
    } else if (function.starts_with('<') && function != "<>") {
      function[0] = '>';
    }
  }
  return binary(function, subject.expr, Expr::number(number));
}

Expr sign_test(const Phrase& measure) {
  return binary(measure.direction > 0 ? ">" : "<", measure.expr, Expr::number("0"));
}

Phrase test_of(const Phrase& subject, Expr expr) {
  Phrase test = subject;
  test.kind = Kind::test;
  test.figures = {subject.expr};
  test.expr = std::move(expr);
  test.on_rows = subject.is(Kind::key) || (subject.expr.kind == Expr::Kind::name &&
                                           subject.field != nullptr && !rolls_up(*subject.field));
  return test;
}

// Rewrites "5 or more", "2%+" and "fell 2%" as "at least ...".
void spell_out_bounds(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].is(Kind::number) || !comparison_of(phrases[at - 1]).empty() ||
        phrases[at - 1].is(Word::than))
      continue;
    const std::size_t end = at + (is_comparable(phrases[at + 1]) ? 2 : 1);
    const std::size_t bound = phrases[at + 1].is_any({Word::or_more, Word::or_less}) ? at + 1 : end;
    Phrase word = word_phrase(phrases[bound].is(Word::or_less) ? Word::at_most : Word::at_least);
    const auto moves = [](const Phrase& phrase) { return phrase.is(Kind::measure) && phrase.direction != 0; };
    if (phrases[bound].is_any({Word::or_more, Word::or_less})) {
      phrases.take(bound);
    } else if (!(phrases[at].span.percent && (moves(phrases[at - 1]) || moves(phrases[at + 1])))) {
      continue;
    }
    word.lead = std::exchange(phrases[at].lead, {});
    phrases.insert(at++, word);
  }
}

class TestJoiner {
 public:
  TestJoiner(Phrases& phrases, Context& context) : phrases_(phrases), context_(context) {}

  // The comparison word at `at` may also be no comparison: "which has more".
  void join(std::size_t at) {
    function_ = comparison_of(phrases_[at]);
    first_ = at;
    last_ = at + 1;
    subject_.reset();
    if (is_comparable(phrases_[last_]) && phrases_[last_ + 1].is(Word::than)) subject_ = phrases_[last_++];
    if (phrases_[last_].is(Word::than)) ++last_;
    if (phrases_[last_].is(Kind::number)) return with_number();
    if (function_ == "between") return;
    if (phrases_[last_].is(Word::average)) return with_average();
    const bool subtracts = phrases_[at].is(Word::minus) && last_ == at + 1;
    if (is_comparable(phrases_[last_]) && !subtracts && !phrases_[last_ + 1].is(Word::than)) with_figure();
  }

 private:
  bool take_subject_before() {
    if (subject_) return true;
    // "days when the RSI of ZEN was above 70": the figure moves up to its test.
    std::size_t far = first_ - 1;
    while (phrases_[far].is(Kind::name) || phrases_[far].is(Kind::period)) --far;
    const auto heads = [](const Phrase& phrase) { return phrase.is_noun() || is_count(phrase.expr); };
    if (far + 1 < first_ && phrases_[far].is(Kind::measure) && !is_count(phrases_[far].expr) &&
        phrases_.find_if(heads) < far && !phrases_[far].after(Word::by)) {
      phrases_.insert(first_ - 1, phrases_.take(far));
    }
    const Phrase& before = phrases_[first_ - 1];
    if (!is_comparable(before) || phrases_[first_].after(Word::comma)) return false;
    // In "how many lots over 10m" the lots are counted, and it is not their count that is compared.
    const bool is_head = is_count(before.expr) && phrases_.find_if([](const Phrase& phrase) {
      return phrase.is_noun() || phrase.is(Word::who) || is_count(phrase.expr);
    }) == first_ - 1;
    if (is_head) return false;
    subject_ = phrases_[--first_];
    return true;
  }

  // "Positions over 10m" are compared by the measure that the question is about, or by size.
  void assume_subject() {
    std::size_t named = phrases_.find_if(
        [](const Phrase& phrase) { return phrase.is(Kind::measure) && phrase.field != nullptr; });
    // In "orders over 2,000 with no discount", the discount has a test of its own.
    if (phrases_[named - 1].is_any({Word::negation, Word::missing})) named = phrases_.size();
    const Field* field = named < phrases_.size() ? phrases_[named].field
                                                 : context_.dataset.field(context_.dataset.size_measure);
    if (field == nullptr) context_.unread(phrases_[last_].span.text);
    if (phrases_[named].direction != 0) context_.unsure();  // its direction would be lost
    subject_ = measure_phrase(*field, {});
    subject_->implicit = named == phrases_.size();
    if (subject_->implicit && phrases_.any(&Phrase::names_kind) && context_.may_be_signed(subject_->expr))
      subject_->expr = Expr::call("abs", {subject_->expr});
  }

  void finish(Expr expr) { phrases_.merge(first_, last_, test_of(subject_.value(), std::move(expr))); }

  void with_number() {
    const Span number = phrases_[last_].span;
    std::string upper;
    if (function_ == "between") {
      if (!phrases_[last_ + 1].is(Kind::number)) return;
      upper = phrases_[++last_].span.number;
    }
    if (phrases_[last_ + 1].is_any({Word::more, Word::less}) && is_comparable(phrases_[last_ + 2]) &&
        take_subject_before()) {
      return with_distance(number);
    }
    const Phrase& next = phrases_[last_ + 1];
    const bool of_total = number.percent && next.after(Word::of);
    const bool named_after = is_comparable(next) &&
                             (next.attached() || (!next.listed() && !is_comparable(phrases_[first_ - 1]) &&
                                                  !next.after(Word::by))) &&
                             comparison_of(phrases_[last_ + 2]).empty();
    if (!subject_ && named_after) subject_ = phrases_[++last_];
    if (!subject_ && next.is(Kind::name) && next.attached() && !number.percent &&
        !is_comparable(phrases_[first_ - 1])) {
      subject_ = count_of({}, context_);  // "more than 5 shorts"
    }
    if (!take_subject_before()) assume_subject();
    Phrase& subject = subject_.value();
    if (subject.direction != 0 && is_statistic(subject.expr)) context_.unsure();

    const bool in_percent = subject.field == nullptr || subject.field->unit == "%";
    if (number.percent && !in_percent) {
      const auto sibling = subject.field->in_units.find("%");
      if (sibling == subject.field->in_units.end() && !of_total) context_.unread(number.text);
      subject.expr = of_total ? Expr::call("share", {subject.expr}) : Expr::name(sibling->second);
    }
    if (function_ == "between")
      return finish(binary("and", compared(subject, ">=", number.number), compared(subject, "<=", upper)));
    Expr test = compared(subject, function_, number.number);
    const bool bounded_only =
        subject.direction != 0 && function_.starts_with('<') && !number.number.starts_with('-');
    finish(bounded_only ? binary("and", sign_test(subject), test) : test);
  }

  // "closed 200+ points above the low"
  void with_distance(const Span& number) {
    if (number.percent) context_.unread(number.text);
    const bool above = phrases_[last_ + 1].is(Word::more);
    last_ += 2;
    Phrase& subject = subject_.value();
    subject.expr = above ? binary("-", subject.expr, phrases_[last_].expr)
                         : binary("-", phrases_[last_].expr, subject.expr);
    finish(binary(function_, subject.expr, Expr::number(number.number)));
  }

  // "above average", "above the average fund's", "above average MV"
  void with_average() {
    if (phrases_[last_ + 1].is_noun() && phrases_[last_ + 1].attached() && !phrases_[last_ + 1].span.plural)
      ++last_;
    const bool named_after = is_comparable(phrases_[last_ + 1]) && phrases_[last_ + 1].attached();
    if (!take_subject_before() && named_after) subject_ = phrases_[last_ + 1];
    if (!subject_) assume_subject();
    if (named_after && phrases_[++last_].expr != subject_.value().expr) context_.unsure();
    finish(binary(function_, subject_.value().expr, Expr::call("overall_avg", {subject_.value().expr})));
  }

  void with_figure() {
    const Expr other = phrases_[last_].expr;
    const bool crosses = phrases_[first_ - 1].is(Word::cross);
    if (crosses) --first_;
    if (!take_subject_before()) {
      if (context_.level() == nullptr || !context_.looks_back(other)) return;
      subject_ = measure_phrase(*context_.level(), {});
    }
    const std::size_t at = first_;
    const std::string function = !crosses ? function_ : function_ == ">" ? "crosses_above" : "crosses_below";
    finish(binary(function, subject_.value().expr, other));
    phrases_[at].figures.push_back(other);
  }

  Phrases& phrases_;
  Context& context_;
  std::string function_;
  std::optional<Phrase> subject_;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
};

// An id names a thing, as a name does. On a large table the query itself is left to find none.
void refuse_unknown_id(const Phrase& key, const Span& number, const Context& context) {
  constexpr double most_rows = 1e6;
  const bool is_own_id = key.field->role == Role::identifier && key.field->type == FieldType::integer &&
                         key.expr.qualifier.empty();
  if (!is_own_id || context.dataset.estimated_rows > most_rows ||
      context.catalog.is_stored(context.dataset, *key.field, number.number))
    return;
  throw Refusal(Reason::unknown_name,
                context.lexicon.say("unknown_name",
                                    {context.label(*key.field) + " " + number.text, context.dataset.name}));
}

// "trade id 17", "trade 17", "zero cost", "a rating of 5"
void join_equalities(Phrases& phrases, const Context& context) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase number = phrases[at];
    if (!number.is(Kind::number) || number.span.percent || number.span.ordinal) continue;
    Phrase subject = phrases[at - 1];
    std::size_t other = at - 1;
    const Field* id = context.dataset.field(context.dataset.item.empty() ? context.dataset.row_id
                                                                         : context.dataset.item.front());
    if (subject.is(Kind::rows) && !subject.span.plural && id != nullptr && id->is_numeric() &&
        number.attached()) {
      subject.kind = Kind::key;
      subject.field = id;
      subject.expr = Expr::name(id->name);
    }
    if (number.span.number == "0" && is_comparable(phrases[at + 1]) && phrases[at + 1].attached()) {
      subject = phrases[other = at + 1];
    } else {
      const bool stated = (number.attached() || number.after_any({Word::of, Word::be})) &&
                          !number.after(Word::definite) && !is_superlative(phrases[at + 1]) &&
                          !(subject.is(Kind::measure) && phrases.size() == 2 && number.after(Word::of));
      if (!is_comparable(subject) || subject.field == nullptr || !stated || subject.after(Word::by) ||
          number.after(Word::comma))
        continue;
    }
    Phrase test = test_of(subject, binary("=", subject.expr, Expr::number(number.span.number)));
    if (subject.is(Kind::key)) {
      refuse_unknown_id(subject, number.span, context);
      test.kind = Kind::name;
      test.expr = subject.expr;
      test.choice = {number.span.text, {Expr::number(number.span.number)}};
    }
    phrases.merge(std::min(at, other), std::max(at, other), test);
  }
}

// A direction that no ranking or total takes is a test of the sign: "funds that lost money", "red days".
void join_signs(Phrases& phrases, const Context& context) {
  const auto picks = [](const Phrase& phrase) {
    return (phrase.is_noun() && !phrase.after(Word::by)) || is_count(phrase.expr) ||
           phrase.after(Word::whether) ||
           (phrase.is(Kind::name) && phrase.span.kind == Span::Kind::weekday) ||
           phrase.is_any({Word::who, Word::when, Word::share, Word::streak, Word::after, Word::them,
                          Word::earliest, Word::latest});
  };
  const bool picked = phrases.any(picks) && !phrases.mentions(Word::how_much);
  const bool other_figure =
      phrases.any([](const Phrase& phrase) { return phrase.is(Kind::measure) && phrase.direction == 0; });
  const bool ranked = phrases.any(is_superlative) && !phrases.has(Word::streak);
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& measure = phrases[at];
    if (!measure.is(Kind::measure) || measure.direction == 0 || measure.field == nullptr) continue;
    if (ranked && !other_figure && !phrases[at - 1].is(Word::after)) continue;
    if (is_statistic(measure.expr)) context.unsure();
    // "How much did it lose" asks for the figure itself; "total losses" would need the losing rows alone.
    const bool nothing_else = !context.is_series() && measure.span.plural;
    if (picked || (measure.implicit && phrases.size() == 1)) {
      phrases.merge(at, at, test_of(measure, sign_test(measure)));
    } else if (nothing_else || measure.span.is(Word::sign)) {
      context.unread(measure.span.text);
    }
  }
}

// "after a rise of 1%": the test is of the day before. What is known at the open belongs to the same day.
void join_sequences(Phrases& phrases, const Context& context) {
  const std::size_t at = phrases.find(Word::after);
  if (at == phrases.size() || !context.is_series()) return;
  const bool names_day =
      phrases[at - 1].is_grain() && phrases[at - 1].after(Word::definite) && !phrases[at - 1].span.plural;
  bool found = false;
  for (std::size_t next = phrases.size(); next-- > at + 1;) {
    Phrase& test = phrases[next];
    if (test.span.kind == Span::Kind::weekday) context.unsure();  // of which of the two days?
    if (test.is_grain() && test.expr.text == "day") phrases.drop(next);
    if (!test.is(Kind::test)) continue;
    found = true;
    const bool known_at_open =
        test.field != nullptr && test.field->formula && context.looks_back(*test.field->formula);
    if (known_at_open && !names_day) continue;
    const std::vector<Expr> figures = test.figures;
    if (figures.empty()) test.expr = Expr::call("prev", {test.expr});
    test.expr.rewrite([&](Expr& part) {
      if (contains(figures, part)) part = Expr::call("prev", {part});
    });
    for (Expr& figure : test.figures) figure = Expr::call("prev", {figure});
  }
  if (!found) context.unsure();
  phrases[at + 1].lead.push_back(Word::after);
  phrases.take(at);
  if (names_day) phrases.take(at - 1);
}

}  // namespace

void join_tests(Phrases& phrases, Context& context) {
  spell_out_bounds(phrases);
  // The length of a streak is no test of a figure.
  const bool streak = phrases.has(Word::streak);
  TestJoiner joiner(phrases, context);
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& number = phrases[at + (phrases[at + 1].is(Word::than) ? 2 : 1)];
    if (!comparison_of(phrases[at]).empty() && !(streak && number.is(Kind::number) && !number.span.percent))
      joiner.join(at);
  }
  if (!streak) join_equalities(phrases, context);
  join_signs(phrases, context);
  join_sequences(phrases, context);
}

}  // namespace fundqa::grammar
