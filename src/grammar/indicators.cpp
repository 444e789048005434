// Figures that look back along a series: moving averages, RSI, MACD, drawdown, and the day before.
#include "grammar/phrases.h"

namespace fundqa::grammar {
namespace {

bool is_indicator(const Phrase& phrase) {
  return phrase.is_any(
      {Word::sma, Word::ema, Word::rsi, Word::macd, Word::macd_signal, Word::macd_histogram, Word::drawdown});
}

bool is_length(const Phrase& phrase) {
  return phrase.is(Kind::number) && is_digits(phrase.span.number) && !phrase.span.percent;
}

Expr indicator_expr(const Phrase& word, const Expr& figure, const std::string& length,
                    const Context& context) {
  if (word.is(Word::rsi)) return binary("rsi", figure, Expr::number(length.empty() ? "14" : length));
  if (word.is_any({Word::sma, Word::ema})) {
    if (length.empty()) context.unread(word.span.text);
    return binary(word.is(Word::ema) ? "ema" : "sma", figure, Expr::number(length));
  }
  if (!length.empty()) context.unread(length);
  if (word.is(Word::drawdown)) {
    const Expr peak = Expr::call("running_max", {figure});
    return percentage(binary("-", figure, peak), peak);
  }
  const Expr line = Expr::call("macd", {figure, Expr::number("12"), Expr::number("26")});
  Expr signal = Expr::call("macd_signal", line.args);
  signal.args.push_back(Expr::number("9"));
  return word.is(Word::macd) ? line : word.is(Word::macd_signal) ? signal : binary("-", line, signal);
}

// [length [grain]] indicator [length] [of measure]
void join_indicator(Phrases& phrases, std::size_t at, const Context& context) {
  const Phrase word = phrases[at];
  std::size_t first = at;
  std::size_t last = at;
  std::string length;
  std::optional<Phrase> grain;
  if (phrases[first - 1].is_grain() && is_length(phrases[first - 2])) grain = phrases[--first];
  if (is_length(phrases[first - 1])) {
    length = phrases[--first].span.number;
  } else if (is_length(phrases[last + 1]) && phrases[last + 1].attached()) {
    length = phrases[++last].span.number;
  }

  const Field* field = context.level();
  const auto is_plain_measure = [](const Phrase& phrase) {
    return phrase.is(Kind::measure) && phrase.field != nullptr;
  };
  if (is_plain_measure(phrases[last + 1]) &&
      (phrases[last + 1].after(Word::of) ||
       (phrases[last + 1].field == field && !phrases[last + 1].listed()))) {
    field = phrases[++last].field;
  } else if (is_plain_measure(phrases[first - 1]) && field == nullptr) {
    field = phrases[--first].field;
  }
  if (field == nullptr || context.dataset.time.empty()) context.unread(word.span.text);

  Phrase measure;
  measure.kind = Kind::measure;
  measure.expr = indicator_expr(word, Expr::name(field->name), length, context);
  measure.direction = word.is(Word::drawdown) ? -1 : 0;
  if (grain) measure.unit = {grain->key()};
  phrases.merge(first, last, measure);
  if (!word.is(Word::drawdown)) return;
  phrases.consume(Word::percent);
  // "on daily closes" says only what is done anyway.
  if (phrases[first + 2].is_adverb() && phrases[first + 3].field == field) ++first;
  if (phrases[first + 1].is_adverb() && phrases[first + 2].field == field) {
    phrases.take(first + 1);
    phrases.take(first + 1);
  }
}

// "the previous day's high", "the high of the day before"
void join_neighbours(Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& when = phrases[at];
    const bool next_door = when.is(Kind::period) && when.shift != 0 && when.shift_grain == Grain::day;
    if (!next_door && !when.is(Word::previous)) continue;
    const bool follows = phrases[at + 1].is(Kind::measure) && phrases[at + 1].attached();
    const std::size_t measure = follows ? at + 1 : at - 1;
    const std::size_t first = std::min(at, measure);
    const bool compared = phrases[first - 1].is_any({Word::more, Word::less, Word::than});
    if (!phrases[measure].is(Kind::measure) || !compared) continue;
    Phrase earlier = phrases[measure];
    earlier.expr = Expr::call(when.shift > 0 ? "next" : "prev", {earlier.expr});
    earlier.field = nullptr;
    phrases.merge(first, first + 1, earlier);
  }
}

}  // namespace

void join_indicators(Phrases& phrases, Context& context) {
  // "the 200 day average"
  for (std::size_t at = 2; at < phrases.size() && context.is_series(); ++at) {
    const bool has_length =
        phrases[at - 1].is_grain() && !phrases[at - 1].span.plural && is_length(phrases[at - 2]);
    if (phrases[at].is(Word::average) && has_length && !phrases[at + 1].is(Kind::measure))
      phrases[at].span.words = {Word::sma};
  }
  for (std::size_t at = phrases.find_if(is_indicator); at < phrases.size();
       at = phrases.find_if(is_indicator)) {
    join_indicator(phrases, at, context);
  }
  if (context.is_series()) join_neighbours(phrases);
}

}  // namespace fundqa::grammar
