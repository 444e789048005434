// Runs of days that pass the same tests.
#include "grammar/draft.h"

namespace fundqa::grammar {

void take_streak(Phrases& phrases, Draft& draft, const Context& context) {
  if (!phrases.consume(Word::streak)) return;
  if (!context.is_series() || !phrases.has(Kind::test)) context.unsure();
  // A figure of the days in or after a streak needs a further step.
  const auto asks_more = [](const Phrase& phrase) {
    return phrase.after(Word::after) || is_statistic(phrase.expr);
  };
  if (phrases.any(asks_more)) context.unsure();
  Request& request = draft.request;
  request.streak.on = true;
  const std::size_t length = phrases.find(Kind::number);
  const std::size_t count = phrases.find_if([](const Phrase& phrase) { return is_count(phrase.expr); });
  const bool counted = count < length && !phrases.has(Word::longest);
  const bool longest = phrases.has(Word::longest) || phrases.has(Word::most) || phrases.has(Word::highest);
  if (length < phrases.size() && !longest) {
    request.streak.length = phrases.take(length).span.number;
    if (phrases.consume(Word::than) || phrases.has(Word::more)) request.streak.comparison = ">";
    if (phrases.consume(Word::equal)) request.streak.comparison = "=";
    if (!phrases.consume(Word::at_least) && !phrases.consume(Word::more) && request.streak.comparison == ">")
      context.unsure();
  } else if (!longest) {
    context.unsure();
  }
  for (const Word word : {Word::longest, Word::most, Word::highest, Word::when, Word::occasions})
    phrases.consume(word);

  Key unit = context.time_key("day");
  for (std::size_t at = phrases.size(); at-- > 0;) {
    const bool names_unit = phrases[at].is_grain() && !phrases[at].after(Word::by);
    if (names_unit) unit = phrases[at].key();
    if (is_count(phrases[at].expr) && at != count && !phrases[at].unit.empty()) unit = phrases[at].unit[0];
    if (names_unit || is_count(phrases[at].expr)) phrases.drop(at);
  }
  if (counted && !longest) {
    request.unit = {unit};
    request.figures = {Expr::call("count_distinct", {unit.expr})};
  } else {
    request.asked = {unit};
  }
  request.ranking.on = longest;
  request.ranking.limit = longest ? 1 : 0;
  draft.states_limit = longest;
}

}  // namespace fundqa::grammar
