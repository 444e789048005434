#include "engine/did_you_mean.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "catalog/names/nearest.h"
#include "verify/likely_name.h"

namespace fundqa {
namespace {

// Bytes of the question that something else may replace.
struct Gap {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string unread;

  bool operator==(const Gap&) const = default;
};

// The reading's one run of unread words; and the same with a known neighbour, since "family name" as a whole
// is the last name. A name that is not there has no synonym.
void add_gaps(const Reading& reading, const std::string& text, std::vector<Gap>& gaps) {
  const std::vector<Span>& spans = reading.spans;
  const auto is_unread = [](const Span& span) { return span.kind == Span::Kind::unknown; };
  const auto first = std::ranges::find_if(spans, is_unread);
  const auto after = std::find_if_not(first, spans.end(), is_unread);
  if (first == after || std::any_of(first, after, is_capitalised)) return;
  const std::size_t end = std::prev(after)->end;
  const std::string unread = text.substr(first->begin, end - first->begin);
  const auto is_another = [&](const Span& span) {
    return is_unread(span) && fold(span.text) != fold(unread);
  };
  if (std::any_of(after, spans.end(), is_another)) return;
  const auto is_noun = [](const Span& span) {
    return span.kind == Span::Kind::field || span.kind == Span::Kind::rows;
  };
  add_once(gaps, {first->begin, end, unread});
  if (first != spans.begin() && is_noun(*std::prev(first)))
    add_once(gaps, {std::prev(first)->begin, end, unread});
  if (after != spans.end() && is_noun(*after)) add_once(gaps, {first->begin, after->end, unread});
}

std::string with_gap_filled(const std::string& text, const Gap& gap, const std::string& words) {
  return text.substr(0, gap.begin) + words + replace_all(text.substr(gap.end), " " + gap.unread, " " + words);
}

// A wider gap is near to the known word that it holds, but to put that word alone there would drop the unread
// one.
bool only_drops_words(const std::string& phrase, const std::string& words) {
  std::vector<std::string> typed = words_of(phrase);
  std::ranges::transform(typed, typed.begin(), stem_by_script);
  return std::ranges::all_of(words_of(words),
                             [&](const std::string& word) { return contains(typed, stem_by_script(word)); });
}

bool can_answer(const std::string& question, const Answerable& is_answerable) {
  try {
    return is_answerable(question);
  } catch (const Refusal&) {
    return false;
  }
}

}  // namespace

std::vector<std::string> did_you_mean(const Question& question, Catalog& catalog, Database& database,
                                      const Answerable& is_answerable) {
  constexpr std::size_t max_suggestions = 3;
  constexpr std::size_t max_tries = 12;
  std::vector<Gap> gaps;
  std::vector<const Dataset*> likely;
  for (const Reading& reading : question.readings) {
    if (reading.dataset == nullptr) continue;
    add_gaps(reading, question.text, gaps);
    likely.push_back(reading.dataset);
  }
  std::vector<std::string> phrases;
  for (const Gap& gap : gaps) phrases.push_back(question.text.substr(gap.begin, gap.end - gap.begin));

  std::vector<std::string> tried;
  std::vector<std::string> suggestions;
  for (const NearTerm& term : nearest_terms(phrases, likely, catalog, database)) {
    const Gap& gap = gaps[term.phrase];
    const std::string text = with_gap_filled(question.text, gap, term.words);
    if (contains(tried, text) ||
        (phrases[term.phrase] != gap.unread && only_drops_words(phrases[term.phrase], term.words)))
      continue;
    tried.push_back(text);
    if (can_answer(text, is_answerable)) suggestions.push_back(text);
    if (suggestions.size() == max_suggestions || tried.size() == max_tries) break;
  }
  return suggestions;
}

}  // namespace fundqa
