#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace fundqa {

// The roles that a word can play in a question. data/lexicon/ gives each language's words for them.
// clang-format off
#define FUNDQA_WORDS(X) \
  X(filler) X(article) X(preposition) X(have) X(be) X(all) X(any) X(only) \
  X(what) X(which) X(who) X(when) X(how_much) X(list) X(rows) \
  X(count) X(total) X(average) X(median) X(deviation) X(correlation) X(distinct) X(absolute) \
  X(highest) X(lowest) X(best) X(worst) X(biggest) X(smallest) X(most) X(fewest) X(top) X(bottom) \
  X(rank) X(ascending) X(descending) X(earliest) X(latest) X(longest) X(perform) \
  X(by) X(per) X(each) X(trend) X(growth) X(running) X(share) X(percent) X(basis_points) X(of) \
  X(conjunction) X(alternative) X(but) X(both) X(common) X(negation) X(without) X(missing) \
  X(more) X(less) X(at_least) X(at_most) X(or_more) X(or_less) X(equal) X(unequal) X(between) \
  X(up) X(down) X(positive) X(negative) X(zero) X(containing) X(starting) X(ending) \
  X(versus) X(compare) X(beat) X(difference) X(change) X(ratio) X(plus) X(minus) X(times) X(divided) \
  X(combined) X(from) X(to) X(since) X(before) X(after) X(until) X(ago) X(all_time) X(now) \
  X(this_) X(last) X(next) X(previous) X(to_date) X(half) X(quarter_mark) X(year_on_year) X(period_on_period) \
  X(streak) X(sma) X(ema) X(rsi) X(macd) X(signal) X(cross) \
  X(same) X(instead) X(also) X(add) X(it) X(them) X(that) X(comma) \
  X(greeting) X(thanks) X(goodbye) X(help) X(history) X(columns) X(tables) X(define) X(command)
// clang-format on

#define FUNDQA_ENUMERATOR(name) name,
enum class Word : std::uint8_t { FUNDQA_WORDS(FUNDQA_ENUMERATOR) };
#undef FUNDQA_ENUMERATOR

}  // namespace fundqa
