#include "catalog/evidence/panels.h"

#include <cmath>
#include <numeric>
#include <unordered_set>

namespace fundqa {
namespace {

// For each row, the place of its time among the first rows' times.
Grouping time_ranks(const SampledColumn& time, std::size_t rows) {
  const std::size_t times =
      *std::max_element(time.codes.begin(), time.codes.begin() + static_cast<std::ptrdiff_t>(rows));
  std::vector<std::size_t> codes(times);
  std::iota(codes.begin(), codes.end(), 1);
  std::ranges::sort(codes, {},
                    [&](std::size_t code) -> const std::string& { return time.distinct[code - 1]; });
  std::vector<std::size_t> rank_of(times + 1);
  for (std::size_t rank = 0; rank < times; ++rank) rank_of[codes[rank]] = rank;
  Grouping ranks;
  for (std::size_t row = 0; row < rows; ++row) ranks.push_back(rank_of[time.codes[row]]);
  return ranks;
}

// Whether half the things of a date, or more, were there on the date before.
bool is_carried(const Grouping& ranks, const Grouping& things) {
  const std::size_t times = group_count(ranks);
  std::unordered_set<std::size_t> present;
  for (std::size_t row = 0; row < ranks.size(); ++row) present.insert(things[row] * times + ranks[row]);
  std::size_t later = 0;
  std::size_t carried = 0;
  for (const std::size_t cell : present) {
    if (cell % times == 0) continue;
    ++later;
    carried += present.contains(cell - 1) ? 1 : 0;
  }
  return later > 0 && at_least(50, carried, later);
}

// The smaller sets first.
std::vector<SampledColumns> key_sets(const SampledColumns& keys) {
  constexpr std::size_t most_for_three = 5;
  std::vector<SampledColumns> sets;
  for (const SampledColumn* key : keys) sets.push_back({key});
  for (std::size_t a = 0; a < keys.size(); ++a) {
    for (std::size_t b = a + 1; b < keys.size(); ++b) sets.push_back({keys[a], keys[b]});
  }
  for (std::size_t c = 2; c < std::min(keys.size(), most_for_three); ++c) {
    for (std::size_t b = 1; b < c; ++b) {
      for (std::size_t a = 0; a < b; ++a) sets.push_back({keys[a], keys[b], keys[c]});
    }
  }
  return sets;
}

std::size_t cell_count(const SampledColumn& time, SampledColumns keys, std::size_t rows) {
  keys.push_back(&time);
  return group_count(grouped_by(keys, rows));
}

// The smallest set that leaves hardly two rows on one date, and of that size the one that leaves fewest.
SampledColumns best_keys(const SampledRows& sample, const SampledColumn& time, const SampledColumns& keys) {
  const std::size_t quick = std::min<std::size_t>(sample.rows, 300);
  SampledColumns best;
  std::size_t most_cells = 0;
  for (const SampledColumns& set : key_sets(keys)) {
    if (most_cells == sample.rows || (!best.empty() && set.size() > best.size())) break;
    if (!at_least(85, cell_count(time, set, quick), quick)) continue;
    const std::size_t cells = cell_count(time, set, sample.rows);
    if (cells <= most_cells || !at_least(97, cells, sample.rows)) continue;
    best = set;
    most_cells = cells;
  }
  std::ranges::stable_sort(best, {}, [](const SampledColumn* key) { return key->distinct.size(); });
  return best;
}

bool determines(const SampledColumn& a, const SampledColumn& b) {
  constexpr auto unseen = static_cast<std::size_t>(-1);
  std::vector<std::size_t> value_of(a.distinct.size() + 1, unseen);
  for (std::size_t row = 0; row < a.codes.size(); ++row) {
    std::size_t& known = value_of[a.codes[row]];
    if (a.codes[row] == 0 ? b.codes[row] != 0 : known != unseen && known != b.codes[row]) return false;
    known = b.codes[row];
  }
  return true;
}

struct Course {
  double steps = 0;
  double travelled = 0;  // the sum of the sizes of the steps
  double spread = 0;     // the sum of the distances from each thing's mean
  double ups = 0;
  double downs = 0;
  double negative = 0;
  double positive = 0;
  double largest = 0;
  double sum = 0;

  void add(const std::vector<double>& run) {
    if (run.size() < 2) return;
    const double total = std::accumulate(run.begin(), run.end(), 0.0);
    sum += total;
    for (std::size_t at = 0; at < run.size(); ++at) {
      spread += std::abs(run[at] - total / static_cast<double>(run.size()));
      negative += run[at] < 0 ? 1 : 0;
      positive += run[at] > 0 ? 1 : 0;
      largest = std::max(largest, std::abs(run[at]));
      if (at == 0) continue;
      ++steps;
      travelled += std::abs(run[at] - run[at - 1]);
      ups += run[at] > run[at - 1] ? 1 : 0;
      downs += run[at] < run[at - 1] ? 1 : 0;
    }
  }
};

}  // namespace

SampledColumns find_panel(const SampledRows& sample, const SampledColumn& time, const SampledColumns& keys,
                          Findings& findings) {
  if (time.distinct.size() < 2) return {};
  SampledColumns best = best_keys(sample, time, keys);
  const Grouping things = grouped_by(best, sample.rows);
  if (best.empty() || !at_least(125, sample.rows, group_count(things))) return {};
  WordList columns = {time.name()};
  for (const SampledColumn* key : best) columns.push_back(key->name());
  const Grouping ranks = time_ranks(time, sample.leading);
  if (is_carried(ranks, things) && time.distinct.size() < time.filled) {
    findings.add("panel", columns, cell_count(time, best, sample.rows) == sample.rows ? "exact" : "near");
  } else if (!sample.complete && group_count(ranks) <= 2) {
    findings.add("panel", columns, "likely");
  } else {
    if (best.size() == 1) findings.add("staggered", columns);
    return {};
  }
  return best;
}

void find_dependencies(const SampledRows& sample, const SampledColumns& keys, Findings& findings) {
  for (const SampledColumn* a : keys) {
    for (const SampledColumn* b : keys) {
      if (a != b && sample.rows > 0 && determines(*a, *b)) findings.add("determines", {a->name(), b->name()});
    }
  }
}

// Two companies may share a ticker by chance, but not a quarter of those that recur.
void find_respellings(const SampledColumn& code, const SampledColumn& name, Findings& findings) {
  std::map<std::size_t, std::vector<std::size_t>> names_of;
  for (std::size_t row = 0; row < code.codes.size(); ++row) {
    if (code.codes[row] != 0) names_of[code.codes[row]].push_back(name.codes[row]);
  }
  std::size_t recurring = 0;
  std::size_t respelt = 0;
  for (const auto& [value, names] : names_of) {
    recurring += names.size() > 1 ? 1 : 0;
    respelt += std::ranges::min(names) != std::ranges::max(names) ? 1 : 0;
  }
  if (respelt > 1 && at_least(25, respelt, recurring) && at_least(97, code.filled, code.codes.size()))
    findings.add("respelt", {code.name(), name.name()});
}

Movement::Movement(const SampledRows& sample, const SampledColumn& time, const SampledColumns& keys)
    : things_(grouped_by(keys, sample.leading)), order_(sample.leading) {
  const Grouping ranks = time_ranks(time, sample.leading);
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {}, [&](std::size_t row) { return things_[row] * ranks.size() + ranks[row]; });
}

WordList Movement::traits(const SampledColumn& figure) const {
  Course course;
  std::vector<double> run;
  for (std::size_t at = 0; at < order_.size(); ++at) {
    if (figure.codes[order_[at]] != 0) run.push_back(figure.numbers[order_[at]]);
    if (at + 1 == order_.size() || things_[order_[at + 1]] != things_[order_[at]])
      course.add(std::exchange(run, {}));
  }
  constexpr double fewest_steps = 11;
  if (2 * course.steps >= fewest_steps && course.ups + course.downs < 0.6 * course.steps) return {"sticky"};
  if (course.steps < fewest_steps || course.spread == 0) return {};
  // Values that are drawn each on its own travel 1.4 times their spread.
  const double roughness = course.travelled / course.spread;
  if (roughness < 0.8 && 10 * std::min(course.ups, course.downs) > course.ups + course.downs) return {"walk"};
  const bool both_signs = 20 * std::min(course.negative, course.positive) > course.negative + course.positive;
  if (roughness >= 0.8 && both_signs && course.largest <= 200 && figure.rounding > 0 &&
      std::abs(course.sum) < 1.5 * course.spread)
    return {"centred"};
  return {};
}

}  // namespace fundqa
