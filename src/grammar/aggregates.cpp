// Counts and statistics: "how many funds", "trade count", "average weekly spend".
#include "catalog/inference/naming.h"
#include "grammar/ranking.h"

namespace fundqa::grammar {
namespace {

// What may stand between an operator and its noun: "how many open Alder positions".
bool is_adjective(const Phrase& phrase) {
  return phrase.is(Kind::name) || phrase.is(Kind::test) || phrase.is(Kind::period) ||
         phrase.is_any({Word::distinct, Word::without, Word::total, Word::them}) ||
         (phrase.is(Kind::measure) && phrase.direction != 0);
}

bool is_countable(const Phrase& phrase) {
  return (phrase.is_noun() && !phrase.is_adverb() && !phrase.after(Word::by)) || phrase.is(Word::occasions);
}

// "How many late fees" asks for no sum, as "how many shares" does.
bool is_money(const Phrase& measure) {
  const auto ends_in_money = [](const std::string& text) {
    const WordList words = words_of(text);
    return !words.empty() && is_listed("money", singular(words.back()));
  };
  return measure.field != nullptr && measure.span.plural &&
         (ends_in_money(measure.span.text) || ends_in_money(measure.field->wording.label));
}

void join_count(Phrases& phrases, std::size_t at, const Context& context) {
  const Phrase& next = phrases[at + 1];
  std::size_t noun = noun_after(phrases, at);
  // "How many shares" asks for their sum.
  const bool is_compared = phrases[at + 2].is_any(
      {Word::more, Word::less, Word::at_least, Word::at_most, Word::between});  // "how many earn over 150k"
  const bool amount_follows =
      next.is(Kind::measure) && next.direction == 0 && next.attached() && !is_compared;
  if (noun == phrases.size() && amount_follows && next.field != nullptr && !rolls_up(*next.field) &&
      next.field->unit.empty())
    context.unsure();
  if (noun == phrases.size() && amount_follows && is_money(next)) context.unsure();
  // "How many of them are in stock?"
  const Phrase& last = phrases[phrases.size() - 1];
  const bool ends_in_amount = !phrases.any(&Phrase::is_noun) && last.is(Kind::measure) &&
                              last.direction == 0 && last.after(Word::preposition) &&
                              !phrases.has(Kind::number);
  if (noun == phrases.size() && (amount_follows || ends_in_amount)) return phrases.drop(at);
  if (next.is_any({Word::more, Word::less})) return;  // "how many more ... than" is a difference
  const bool by_count = phrases[at].after(Word::by) && phrases.has(Word::share);
  if (by_count) return phrases.drop(at);
  if (noun == phrases.size() && phrases[at - 1].is_noun() && phrases[at - 1].after(Word::by) &&
      !phrases[at - 1].span.plural && phrases[at].attached() &&
      (phrases[at - 1].is(Kind::rows) || phrases.any(is_superlative))) {
    noun = at - 1;  // "by trade count"
  } else if (noun == phrases.size() && !phrases[at].after(Word::by)) {
    const auto is_counted = [&](const Phrase& phrase) {
      return is_countable(phrase) && !phrase.after(Word::which);
    };
    const std::size_t first = phrases[at - 1].is_noun() && phrases[at].attached() &&
                                      is_counted(phrases[at - 1]) &&
                                      !(phrases[at - 1].is(Kind::rows) && phrases.has(Word::distinct))
                                  ? at - 1
                                  : phrases.find_if(is_counted);
    if (first < at && !phrases[first - 1].is_any({Word::each, Word::per})) noun = first;
  }
  if (noun == phrases.size()) {
    phrases[at] = count_of(phrases[at], context);
    phrases[at].implicit = true;
    return;
  }
  const Phrase count = count_of(phrases[noun], context);
  const std::size_t kept = noun > at ? at : noun;
  const std::vector<Word> lead = phrases[kept].lead;
  phrases.take(std::max(at, noun));
  phrases[kept] = count;
  phrases[kept].lead = lead;
}

// "the most trades", "at least 8 funds": a noun that is counted without saying so.
void join_implied_counts(Phrases& phrases, const Context& context) {
  for (std::size_t at = 1; at < phrases.size(); ++at) {
    const Phrase& word = phrases[at];
    const bool has_owner = phrases.find_if([](const Phrase& phrase) {
      return phrase.is_noun() || phrase.is(Word::who) || phrase.is(Kind::name) || phrase.is(Word::count) ||
             is_count(phrase.expr);
    }) < at;
    const bool superlative = word.is_any({Word::most, Word::fewest}) && !phrases[at + 1].is(Word::than);
    const bool compared = word.is(Kind::number) && !word.span.percent &&
                          (phrases[at - 1].is_any({Word::than, Word::more, Word::less, Word::at_least,
                                                   Word::at_most, Word::equal}));
    const bool ends_range = word.is(Kind::number) && !word.span.percent && phrases[at - 1].is(Kind::number) &&
                            phrases[at - 2].is(Word::between);
    const bool bounded = word.is_any({Word::or_more, Word::or_less}) && phrases[at - 1].is(Kind::number) &&
                         !phrases[at - 1].span.percent && !phrases.has(Word::streak);
    const std::size_t noun = noun_after(phrases, at);
    if (!has_owner || !(superlative || compared || bounded || ends_range) || noun == phrases.size()) continue;
    const bool is_first_noun = phrases.find_if([](const Phrase& phrase) {
      return phrase.is_noun() || phrase.is(Word::who) || is_count(phrase.expr);
    }) == noun;
    if (is_first_noun && !word.is(Word::comparative)) continue;
    // "a stay above 5 days" and "over 2,000 a month" count no dates.
    const std::size_t comparison = at - (phrases[at - 1].is(Word::than) || bounded || ends_range ? 2 : 1);
    const bool has_subject = phrases[comparison - 1].is(Kind::measure) &&
                             !is_count(phrases[comparison - 1].expr) &&
                             !phrases[comparison].after(Word::preposition);
    if (!superlative && phrases[noun].is_grain() && !context.is_series() &&
        (has_subject || phrases[noun].after(Word::article)))
      context.unsure();
    const Phrase count = count_of(phrases.take(noun), context);
    phrases.insert(at + 1, count);
  }
}

std::string statistic_of(const Phrase& word) {
  if (word.is(Word::average)) return "avg";
  if (word.is(Word::median)) return "median";
  return word.is(Word::deviation) ? "stddev" : "";
}

// Where the measure of the statistic at `at` stands: after it, or else anywhere before.
std::size_t operand_of(const Phrases& phrases, std::size_t at) {
  const auto is_operand = [](const Phrase& phrase) {
    return phrase.is(Kind::measure) && !is_statistic(phrase.expr);
  };
  const std::size_t next = phrases.find_if(is_operand, at);
  const std::size_t plain =
      phrases.find_if([&](const Phrase& phrase) { return is_operand(phrase) && phrase.direction == 0; }, at);
  if (plain < phrases.size()) return plain;
  for (std::size_t before = at; before-- > 0;) {
    if (is_operand(phrases[before])) return before;
  }
  return next;
}

// In "average revenue per campaign" the campaigns are what is averaged. In "average salary per department"
// they are not: among a handful of groups, people want one figure for each.
bool is_unit_of(const Phrase& measure, const Phrase& key, const Context& context) {
  if (measure.field != nullptr && !rolls_up(*measure.field)) return false;
  if (key.is_grain()) return parse_grain(key.expr.text).has_value();
  if (is_count(measure.expr)) return true;
  return context.has_many_values(key.expr);
}

std::size_t noun_phrase_start(const Phrases& phrases, std::size_t noun) {
  while (noun > 0 && phrases[noun].attached() && is_adjective(phrases[noun - 1])) --noun;
  return noun;
}

// Takes out what says whose totals the statistic is of.
void take_unit(Phrases& phrases, std::size_t word, std::size_t& operand, const Context& context) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const Phrase& noun = phrases[at];
    const bool inside = at > word && at < operand && noun.is_noun() && !noun.after(Word::by);
    const bool per = noun.is_noun() && phrases[at - 1].is(Word::per);
    const bool in_one =
        noun.is_grain() && noun.after(Word::article) && !noun.after(Word::definite) && !noun.span.plural;
    // "the average P&L of funds"
    const bool of_all = noun.is(Kind::key) && noun.span.plural && !noun.is_grain() && at > operand &&
                        phrases[noun_phrase_start(phrases, at)].after(Word::of) &&
                        !phrases.any([](const Phrase& other) {
                          return other.is_any({Word::top, Word::highest, Word::lowest, Word::biggest,
                                               Word::smallest, Word::best, Word::worst, Word::rank});
                        });
    if (!inside && !per && !in_one && !of_all && !noun.is_adverb()) continue;
    if (per && context.is_series() && noun.is_grain() && parse_grain(noun.expr.text) > Grain::day &&
        !phrases.any(&Phrase::is_adverb)) {
      context.unsure();  // the average quarter, or each quarter's average day?
    }
    const bool adds_up = phrases[operand].field == nullptr || rolls_up(*phrases[operand].field);
    if (noun.is(Kind::key) && !(of_all && !adds_up)) {
      const bool is_named_unit = (inside && !noun.is_grain()) || of_all;
      if (!is_named_unit && !is_unit_of(phrases[operand], noun, context)) continue;
      phrases[operand].unit = {noun.key()};
    }
    for (std::size_t taken = 0; taken < (per ? 2U : 1U); ++taken) {
      phrases.take(at - taken);
      if (at - taken < operand) --operand;
    }
    return;
  }
}

bool join_statistic(Phrases& phrases, std::size_t at, const Context& context) {
  const std::string function = statistic_of(phrases[at]);
  std::size_t operand = operand_of(phrases, at);
  if (const std::size_t noun = noun_after(phrases, at);
      operand == phrases.size() && phrases[noun + 1].is(Word::per)) {
    phrases[noun] = count_of(phrases[noun], context);  // "average trades per fund"
    operand = noun;
  }
  const Field* size = context.dataset.field(context.dataset.size_measure);
  if (const std::size_t noun = noun_after(phrases, at);
      operand == phrases.size() && size != nullptr && phrases[noun].is(Kind::rows) &&
      !phrases[noun].span.plural && !context.is_series() && !context.dataset.snapshots) {
    phrases[noun] = measure_phrase(*size, phrases[noun]);  // "the average hotel expense"
    operand = noun;
  }
  if (operand == phrases.size()) return false;
  const bool counts = is_count(phrases[operand].expr);
  const bool of_days = counts && context.is_series();
  if (counts) phrases[operand].unit.clear();
  take_unit(phrases, at, operand, context);
  Phrase& measure = phrases[operand];
  if (of_days || (counts && measure.unit.empty())) context.unsure();
  // In "the average gain on up days" it is the days that are picked by their sign.
  if (phrases.any([&](const Phrase& other) {
        return &other != &measure && other.direction != 0 && other.direction == measure.direction;
      }))
    measure.direction = 0;
  const Expr argument = measure.expr;
  const Field* field = measure.field;
  // The average of a ratio is the ratio of the totals, unless groups are named to average over.
  const bool is_ratio =
      field != nullptr && field->formula && context.calls(*field->formula, {"/"}) && !context.is_series();
  if (!(function == "avg" && is_ratio && measure.unit.empty()))
    measure.expr = Expr::call(function, {argument});

  // "average and median price"; "average price and quantity"
  at = phrases.find_if([&](const Phrase& phrase) { return statistic_of(phrase) == function; });
  if (!statistic_of(phrases[at + 1]).empty() && phrases[at + 1].listed()) {
    Phrase copy = measure;
    copy.expr = argument;
    copy.lead = {Word::conjunction};
    phrases.insert(operand + 1, copy);
  } else if (Phrase& next = phrases[operand + 1]; field != nullptr && next.is(Kind::measure) &&
                                                  next.field != nullptr && next.listed() &&
                                                  next.direction == 0) {
    next.expr = Expr::call(function, {next.expr});
    next.unit = measure.unit;
  }
  phrases.drop(at);
  return true;
}

// "balance-weighted average rate", "average rate weighted by balance"
void join_weighted_average(Phrases& phrases, const Context& context) {
  const std::size_t word = phrases.find(Word::weighted);
  if (word == phrases.size()) return;
  const bool weight_follows = phrases[word + 1].after(Word::by);
  const std::size_t at = weight_follows ? word + 1 : word - 1;
  const Phrase weight = phrases[at];
  if (!weight.is(Kind::measure) || weight.field == nullptr || weight.field->rollup != Rollup::sum)
    context.unread(phrases[word].span.text);
  phrases.drop(std::max(at, word));
  phrases.drop(std::min(at, word));
  if (!phrases.consume(Word::average)) context.unsure();
  Phrase& measure = phrases[phrases.find(Kind::measure)];
  if (measure.field == nullptr || measure.field->formula) context.unsure();
  const Expr known = is_given(measure.expr);
  measure.expr = binary("/", Expr::call("sum", {binary("*", weight.expr, measure.expr)}),
                        binary("filter", weight.expr, known));
  measure.field = nullptr;
}

void join_correlation(Phrases& phrases, const Context& context) {
  const std::size_t word = phrases.find(Word::correlation);
  if (word == phrases.size()) return;
  const std::size_t first = phrases.find(Kind::measure);
  const std::size_t second = phrases.find(Kind::measure, first + 1);
  const std::size_t name = phrases.find(Kind::name);
  const bool of_two_series = second == phrases.size() && first < second && context.is_series() &&
                             phrases[name + 1].is(Kind::name) && phrases[name + 1].expr == phrases[name].expr;
  if (of_two_series) {
    const auto of_name = [&](const Phrase& side) {
      return binary("filter", phrases[first].expr, Selection{side.expr, {side.choice}}.test());
    };
    phrases[first].expr = binary("corr", of_name(phrases[name]), of_name(phrases[name + 1]));
  } else {
    if (second == phrases.size()) context.unread(phrases[word].span.text);
    phrases[first].expr = binary("corr", phrases[first].expr, phrases.take(second).expr);
  }
  phrases[first].field = nullptr;
  if (of_two_series) {
    phrases.take(name);
    phrases.take(name);
  }
  phrases.consume(Word::correlation);
  phrases.consume(Word::between);
  if (const std::size_t adverb = phrases.find_if(&Phrase::is_adverb); adverb < phrases.size()) {
    const Key unit = phrases.take(adverb).key();
    phrases[phrases.find(Kind::measure)].unit = {unit};
  }
}

}  // namespace

std::size_t noun_after(const Phrases& phrases, std::size_t at) {
  for (std::size_t next = at + 1; next < phrases.size(); ++next) {
    const Phrase& phrase = phrases[next];
    const bool in_list = phrase.is(Kind::name) && phrase.listed() && phrases[next - 1].is(Kind::name);
    if (!phrase.attached() && !in_list &&
        !(next == at + 1 && (phrase.after(Word::of) || (phrase.after(Word::be) && phrase.is(Kind::test)))))
      break;
    if (is_countable(phrase)) return next;
    if (!is_adjective(phrase)) break;
  }
  return phrases.size();
}

Phrase count_of(const Phrase& noun, const Context& context) {
  Phrase count = noun;
  count.kind = Kind::measure;
  count.field = nullptr;
  if (noun.is(Kind::key)) {
    count.expr = Expr::call("count_distinct", {noun.identity.empty() ? noun.expr : noun.identity.front()});
    count.unit = {noun.key()};
  } else if (context.is_series() && !noun.is(Kind::rows)) {
    count.unit = {context.time_key("day")};
    count.expr = Expr::call("count_distinct", {count.unit.front().expr});
  } else {
    count.expr = Expr::call("count");
  }
  return count;
}

void join_aggregates(Phrases& phrases, Context& context) {
  for (std::size_t at = phrases.size(); at-- > 0;) {
    if (phrases[at].is(Word::count) && phrases[at + 1].is(Word::count)) phrases.take(at + 1);
  }
  for (std::size_t at = phrases.size(); at-- > 0;) {
    if (phrases[at].is(Word::count)) join_count(phrases, at, context);
  }
  join_implied_counts(phrases, context);
  // "How does it do on average after a rise?"
  const Field* usual = context.dataset.field(context.dataset.default_measure);
  const bool has_figure =
      phrases.any([](const Phrase& phrase) { return phrase.is(Kind::measure) && phrase.direction == 0; });
  if (context.is_series() && usual != nullptr && !has_figure && phrases.has(Word::perform) &&
      phrases.has(Word::average)) {
    phrases.insert(phrases.find(Word::average) + 1, measure_phrase(*usual, {}));
  }
  join_correlation(phrases, context);
  join_weighted_average(phrases, context);
  for (std::size_t at = 0; at < phrases.size();) {
    const bool is_threshold = phrases[at - 1].is_any({Word::more, Word::less, Word::than});
    const bool joined =
        !statistic_of(phrases[at]).empty() && !is_threshold && join_statistic(phrases, at, context);
    at = joined ? 0 : at + 1;
  }
}

}  // namespace fundqa::grammar
