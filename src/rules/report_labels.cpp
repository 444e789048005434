#include "rules/report_labels.h"

#include <algorithm>

#include "base/lexicon.h"
#include "base/text.h"
#include "ingest/report_words.h"

namespace fundqa::arithmetic {
namespace {

// The same stem, or an abbreviation of it: "amort" and "amortiz". Numbers must be equal.
bool same_word(const std::string& a, const std::string& b) {
  constexpr std::size_t shortest_abbreviation = 5;
  if (a == b) return true;
  return std::min(a.size(), b.size()) >= shortest_abbreviation && !has_digit(a) &&
         (a.starts_with(b) || b.starts_with(a));
}

bool has_word(const std::vector<std::string>& stems, const std::string& stem) {
  return std::ranges::any_of(stems, [&](const std::string& each) { return same_word(each, stem); });
}

// Keeps the candidates for which `rating` is highest.
template <typename Candidate, typename Rating>
void keep_best(std::vector<Candidate>& candidates, Rating rating) {
  if (candidates.empty()) return;
  const auto best = rating(*std::ranges::max_element(candidates, {}, rating));
  std::erase_if(candidates, [&](const Candidate& candidate) { return rating(candidate) < best; });
}

}  // namespace

bool Labels::Label::has(const std::string& stem) const {
  return has_word(stems, stem) || contains(initials, stem) || contains(aliases, stem);
}

Labels::Labels(const Dataset& report, const std::vector<Fact>& facts, const Words& words)
    : words_(words), report_(report.name), caption_(words.stems(report.description)) {
  for (const Fact& fact : facts) {
    if (fact.row == 0) continue;
    entries_.push_back({&fact, label_for(fact.row_label, report), label_for(fact.column_label, report)});
    if (!fact.period.empty()) add_once(periods_, fact.period);
  }
  std::ranges::sort(periods_);
}

std::size_t Labels::label_for(const std::string& text, const Dataset& report) {
  const auto known = std::ranges::find(texts_, text);
  if (known != texts_.end()) return static_cast<std::size_t>(known - texts_.begin());
  Label label;
  label.stems = words_.stems(text);
  for (std::size_t first = 0; first < label.stems.size(); ++first) {
    std::string letters;
    for (std::size_t at = first; at < label.stems.size() && letters.size() < 5; ++at) {
      letters += label.stems[at].front();
      const bool ascii = static_cast<unsigned char>(letters.back()) < 0x80;
      if (!ascii) break;
      if (letters.size() > 2) label.initials.push_back(stem_by_script(letters));
    }
  }
  for (const auto& [field, names] : report.names) {
    for (const auto& [name, values] : names) {
      if (!contains(values, text)) continue;
      for (const std::string& stem : words_.stems(name)) label.aliases.push_back(stem);
    }
  }
  texts_.push_back(text);
  labels_.push_back(std::move(label));
  return labels_.size() - 1;
}

bool Labels::in_a_label(const std::string& stem) const {
  return std::ranges::any_of(labels_, [&](const Label& label) { return label.has(stem); });
}

bool Labels::in_caption(const std::string& stem) const { return has_word(caption_, stem); }

bool Labels::is_spelt_out(const Label& label, const Wanted& wanted) const {
  bool said = false;
  for (const std::string& stem : label.stems) {
    if (has_word(wanted.stems, stem)) {
      said = said || !words_.is_weak(stem);
    } else if (!words_.is_weak(stem) && ingest::year_in(stem).empty()) {
      return false;
    }
  }
  return said;
}

// False if the fact cannot be the one meant.
bool Labels::rate(const Wanted& wanted, Candidate& candidate) const {
  const Fact& fact = *candidate.entry->fact;
  const Label& row = labels_[candidate.entry->row];
  const Label& column = labels_[candidate.entry->column];
  const bool row_named = is_spelt_out(row, wanted);
  const bool column_named = is_spelt_out(column, wanted);
  candidate.named = (row_named ? 1 : 0) + (column_named ? 1 : 0);
  for (const std::string& stem : wanted.stems) {
    const bool in_row = row.has(stem);
    if (words_.is_weak(stem)) {
      candidate.weak_score += in_row || column.has(stem) ? 1 : 0;
    } else if (in_row || column.has(stem)) {
      // The table's own subject picks no row, unless it is all that the row's label says.
      const bool telling = !in_caption(stem) || (in_row ? row_named : column_named);
      candidate.score += telling ? 100 : 1;
      candidate.row_said = candidate.row_said || (in_row && telling);
    } else if (!in_caption(stem)) {
      return false;
    }
  }
  const bool negated = std::ranges::any_of(row.stems, [&](const std::string& stem) {
    return words_.is_negating(stem) && !contains(wanted.stems, stem);
  });
  if (negated && candidate.row_said) candidate.score -= 50;
  if (wanted.year.empty() || fact.period == wanted.year) return true;
  // A fact of no period is of the report's own, as a line between two balances is.
  candidate.score -= 20;
  if (!fact.period.empty()) return false;
  if (periods_.empty()) return in_caption(wanted.year) || row.has(wanted.year);
  return candidate.row_said && wanted.year == periods_.back();
}

// Each anchor in turn settles the row, the column and the period, as far as they are open.
void Labels::follow(const std::vector<const Fact*>& anchors, std::vector<Candidate>& candidates) {
  for (const Fact* anchor : anchors) {
    keep_best(candidates, [&](const Candidate& each) { return each.entry->fact->row == anchor->row; });
    keep_best(candidates, [&](const Candidate& each) { return each.entry->fact->column == anchor->column; });
    keep_best(candidates, [&](const Candidate& each) { return each.entry->fact->period == anchor->period; });
  }
}

std::vector<const Fact*> Labels::find(const Wanted& wanted) const {
  std::vector<Candidate> candidates;
  for (const Entry& entry : entries_) {
    Candidate candidate{.entry = &entry};
    if (rate(wanted, candidate)) candidates.push_back(candidate);
  }
  keep_best(candidates, [](const Candidate& each) { return (each.score + 10) / 20; });
  if (wanted.points_back) follow(wanted.anchors, candidates);
  keep_best(candidates, [](const Candidate& each) { return each.named; });
  const bool only_subject = std::ranges::none_of(candidates, &Candidate::row_said);
  const bool closing =
      std::ranges::any_of(wanted.stems, [&](const std::string& stem) { return words_.is_closing(stem); });
  if (closing || !only_subject) keep_best(candidates, [](const Candidate& each) { return each.weak_score; });
  follow(wanted.anchors, candidates);

  // The table's subject with no row named means its total, or its closing balance.
  const auto closes = [&](std::size_t label) {
    return std::ranges::any_of(labels_[label].stems,
                               [&](const std::string& stem) { return words_.is_closing(stem); });
  };
  if (only_subject && !wanted.stems.empty()) {
    keep_best(candidates, [&](const Candidate& each) { return closes(each.entry->row); });
  }
  keep_best(candidates, [&](const Candidate& each) {
    return each.entry->fact->period.empty() && closes(each.entry->column);
  });

  std::vector<const Fact*> facts;
  for (const Candidate& candidate : candidates) facts.push_back(candidate.entry->fact);
  return facts;
}

}  // namespace fundqa::arithmetic
