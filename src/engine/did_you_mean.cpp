#include "engine/did_you_mean.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/names/nearest.h"
#include "engine/sure_plan.h"
#include "verify/likely_name.h"

namespace fundqa {
namespace {

constexpr std::size_t max_rewordings = 12;

// Bytes of the question that something else may replace.
struct Gap {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool has_known_word = false;
  bool takes_values = true;  // nobody asks "by North" or "which Acme"

  [[nodiscard]] std::string in(const std::string& text) const { return text.substr(begin, end - begin); }
};

// The ways to replace one run of unread words: alone, or with a known neighbour, since "family name" as a
// whole is the last name.
using UnreadRun = std::vector<Gap>;

// None if there are too many to guess at, or if one is a name: a name that is not there has no synonym.
std::vector<UnreadRun> unread_runs(const std::vector<Span>& spans) {
  constexpr std::size_t max_runs = 3;
  const auto is_unread = [](const Span& span) { return span.kind == Span::Kind::unknown; };
  const auto is_noun = [](const Span& span) {
    return span.kind == Span::Kind::field || span.kind == Span::Kind::rows;
  };
  const auto wants_noun = [](const Span& span) {
    return span.is(Word::by) || span.is(Word::each) || span.is(Word::per) || span.is(Word::which);
  };
  std::vector<UnreadRun> runs;
  for (auto first = spans.begin(); (first = std::find_if(first, spans.end(), is_unread)) != spans.end();) {
    const auto after = std::find_if_not(first, spans.end(), is_unread);
    if (runs.size() == max_runs || std::any_of(first, after, is_capitalised)) return {};
    const Span& before = first == spans.begin() ? *first : *std::prev(first);
    const std::size_t end = std::prev(after)->end;
    UnreadRun& run = runs.emplace_back(UnreadRun{{first->begin, end, false, !wants_noun(before)}});
    if (is_noun(before)) run.push_back({before.begin, end, true, false});
    if (after != spans.end() && is_noun(*after)) run.push_back({first->begin, after->end, true, false});
    first = after;
  }
  return runs;
}

// A gap is near to the known word that it holds, but to put that word alone there would drop the unread one.
bool only_drops_words(const std::string& phrase, const std::string& words) {
  std::vector<std::string> typed = words_of(phrase);
  std::ranges::transform(typed, typed.begin(), stem_by_script);
  return std::ranges::all_of(words_of(words),
                             [&](const std::string& word) { return contains(typed, stem_by_script(word)); });
}

// The question up to byte `done`, with its gaps filled.
struct Rewording {
  std::string text;
  std::size_t done = 0;
  float distance = 0;  // in meaning, over all its gaps
};

void keep_nearest(std::vector<Rewording>& rewordings) {
  std::ranges::stable_sort(rewordings, {}, &Rewording::distance);
  std::vector<Rewording> kept;
  for (Rewording& rewording : rewordings) {
    if (kept.size() < max_rewordings && std::ranges::count(kept, rewording.text, &Rewording::text) == 0)
      kept.push_back(std::move(rewording));
  }
  rewordings = std::move(kept);
}

class Reworder {
 public:
  Reworder(const Question& question, Catalog& catalog, Database& database) : text_(question.text) {
    std::vector<const Dataset*> likely;
    for (const Reading& reading : question.readings) {
      if (reading.dataset == nullptr) continue;
      likely.push_back(reading.dataset);
      for (const UnreadRun& run : runs_.emplace_back(unread_runs(reading.spans))) {
        for (const Gap& gap : run) add_once(phrases_, gap.in(text_));
      }
    }
    terms_ = nearest_terms(phrases_, likely, catalog, database);
  }

  // The nearest first.
  [[nodiscard]] std::vector<Rewording> all() const {
    std::vector<Rewording> whole;
    for (const std::vector<UnreadRun>& runs : runs_) {
      if (runs.empty()) continue;
      std::vector<Rewording> starts(1);
      for (const UnreadRun& run : runs) starts = continued(starts, run);
      for (const Rewording& start : starts)
        whole.push_back({start.text + text_.substr(start.done), text_.size(), start.distance});
    }
    keep_nearest(whole);
    return whole;
  }

 private:
  [[nodiscard]] bool fits(const NearTerm& term, const Gap& gap) const {
    const std::string& phrase = phrases_[term.phrase];
    return phrase == gap.in(text_) && (gap.takes_values || !term.is_value) &&
           !(gap.has_known_word && only_drops_words(phrase, term.words));
  }

  [[nodiscard]] std::vector<Rewording> continued(const std::vector<Rewording>& starts,
                                                 const UnreadRun& run) const {
    std::vector<Rewording> longer;
    for (const Gap& gap : run) {
      for (const NearTerm& term : terms_) {
        if (!fits(term, gap)) continue;
        for (const Rewording& start : starts) {
          if (start.done > gap.begin) continue;
          longer.push_back({start.text + text_.substr(start.done, gap.begin - start.done) + term.words,
                            gap.end, start.distance + 1 - term.similarity});
        }
      }
    }
    keep_nearest(longer);
    return longer;
  }

  const std::string& text_;
  std::vector<std::vector<UnreadRun>> runs_;  // for each reading
  std::vector<std::string> phrases_;
  std::vector<NearTerm> terms_;
};

}  // namespace

std::vector<std::string> did_you_mean(const Question& question, const Turns& turns, Catalog& catalog,
                                      Database& database) {
  constexpr std::size_t max_suggestions = 3;
  std::vector<Plan> plans;
  std::vector<std::string> suggestions;
  for (const Rewording& rewording : Reworder(question, catalog, database).all()) {
    const std::optional<Proposal> proposal = sure_plan(rewording.text, turns, catalog);
    if (!proposal || contains(plans, std::get<Plan>(proposal->content))) continue;
    plans.push_back(std::get<Plan>(proposal->content));
    suggestions.push_back(rewording.text);
    if (suggestions.size() == max_suggestions) break;
  }
  return suggestions;
}

}  // namespace fundqa
