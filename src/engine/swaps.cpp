#include "engine/swaps.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "catalog/names/nearest.h"
#include "catalog/names/word_vectors.h"
#include "match/match.h"
#include "match/vocabulary.h"

namespace fundqa {
namespace {

// A swap costs its distance in meaning, from 0 to about 1, and these.
constexpr float cost_of_dropping = 0.85F;
constexpr float cost_of_value = 0.25F;
constexpr float cost_of_label_word = 0.1F;
constexpr float cost_of_far_table = 0.1F;
constexpr float cost_of_neighbour = 0.1F;
constexpr float cost_of_slip = 0.3F;
constexpr float cost_of_key = 0.15F;
constexpr float gain_of_whole_label = 0.3F;

constexpr float distance_of_short_form = 0.35F;
constexpr float farthest_label_word = 0.7F;
constexpr float dearest_for_read_word = 0.8F;

bool has_word(const std::vector<Word>& roles, std::initializer_list<Word> wanted) {
  return std::ranges::find_first_of(roles, wanted) != roles.end();
}

// "dept" of "department", "qty" of "quantity", "inst" of "institution".
bool is_short_for(const std::string& label, const std::string& word) {
  constexpr std::size_t shortest = 3;
  if (label.size() < shortest || label.size() + 2 > word.size() || label[0] != word[0]) return false;
  const auto alike = static_cast<std::size_t>(std::ranges::mismatch(label, word).in1 - label.begin());
  std::size_t at = alike;
  for (const char letter : label.substr(alike)) {
    at = word.find(letter, at);
    if (at++ == std::string::npos || contains(std::string_view("aeiou"), letter)) return false;
  }
  return true;
}

// What the rows or a field of a dataset are called.
struct Label {
  std::string text;
  WordList stems;
  bool is_likely = false;  // the question points to its dataset
};

class SwapFinder {
 public:
  SwapFinder(const Question& question, Catalog& catalog, Database& database)
      : question_(question),
        sentence_(question.text, Lexicon::of(question.language)),
        catalog_(catalog),
        database_(database) {
    for (const Token& token : sentence_.tokens()) stems_.push_back(stem_by_script(token.text));
    for (const Reading& reading : question.readings) {
      if (reading.dataset != nullptr) likely_.push_back(reading.dataset);
    }
  }

  std::vector<Suspect> all(const WordList& unread) && {
    if (WordVectors(database_, {question_.text}).empty()) return {};
    read_labels();
    std::vector<Suspect> suspects = find_suspects(unread);
    std::vector<Gap> gaps;
    WordList phrases;
    for (Suspect& suspect : suspects) std::ranges::move(gaps_at(suspect), std::back_inserter(gaps));
    for (const Gap& gap : gaps) phrases.push_back(sentence_.typed(gap.first, gap.count));
    if (gaps.empty()) return {};

    const std::vector<NearTerm> terms = nearest_terms(phrases, likely_, catalog_, database_);
    for (const Label& label : labels_) phrases.push_back(label.text);
    const WordVectors vectors(database_, phrases);
    for (const NearTerm& term : terms) {
      if (!leans_on_neighbour(gaps[term.phrase], term, vectors)) offer_term(gaps[term.phrase], term);
    }
    for (const Gap& gap : gaps) {
      if (gap.count == 1) offer_labels(gap, vectors);
      if (gap.count == 1 && gap.suspect->is_unread) offer_spellings(gap);
    }
    for (Suspect& suspect : suspects) {
      if (suspect.is_unread && !is_only_noun(suspect.token))
        suspect.swaps.push_back({{stems_[suspect.token]}, "", cost_of_dropping});
      keep_cheapest(suspect.swaps);
    }
    return suspects;
  }

 private:
  // Tokens that something else may replace.
  struct Gap {
    Suspect* suspect;
    std::size_t first;
    std::size_t count;
  };

  void read_labels() {
    constexpr std::size_t max_datasets = 30;
    std::vector<const Dataset*> datasets = likely_;
    for (const Dataset* dataset : likely_datasets(sentence_, catalog_, max_datasets))
      add_once(datasets, dataset);
    for (const Dataset* dataset : datasets) {
      if (dataset->report) continue;
      const auto add = [&](const Wording& wording) {
        labels_.push_back({wording.label, stems_of(wording.label), contains(likely_, dataset)});
      };
      add(dataset->wording);
      for (const Field& field : dataset->fields) {
        if (field.name != dataset->row_id || !dataset->loaded) add(field.wording);
      }
    }
  }

  [[nodiscard]] bool is_capitalised(std::size_t at) const {
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    return at > 0 && at < sentence_.size() && std::ranges::any_of(sentence_.typed(at, 1), is_capital);
  }

  // A word that may be part of a label: no name, and none of those that hold a sentence together.
  [[nodiscard]] bool is_content(std::size_t at) const {
    if (sentence_[at].kind != Token::Kind::letters || is_capitalised(at)) return false;
    const std::vector<Word>& roles = sentence_.entry(at).words;
    return !sentence_.has_entry(at, 1) || (has_word(roles, {Word::generic, Word::data, Word::company}) &&
                                           !has_word(roles, {Word::article, Word::count}));
  }

  [[nodiscard]] bool is_in_a_label(std::size_t at) const {
    return std::ranges::any_of(labels_,
                               [&](const Label& label) { return contains(label.stems, stems_[at]); });
  }

  // Whether the likeliest reading has the word for a term, a period, a quotation or a whole name.
  [[nodiscard]] bool is_settled(std::size_t at) const {
    const auto settles = [&](const Span& span) {
      const bool is_loose = span.kind == Span::Kind::unknown ||
                            (span.kind == Span::Kind::word && words_of(span.text).size() == 1) ||
                            (span.kind == Span::Kind::name && span.names.front().way > NameMatch::Way::alias);
      return span.begin <= sentence_[at].begin && sentence_[at].end <= span.end && !is_loose;
    };
    return std::ranges::any_of(question_.readings.front().spans, settles);
  }

  [[nodiscard]] std::vector<Suspect> find_suspects(const WordList& unread) const {
    constexpr std::ptrdiff_t max_unread = 4;
    constexpr std::size_t max_suspects = 6;
    std::vector<Suspect> suspects;
    const auto add = [&](std::size_t at, bool is_unread) {
      const auto is_same = [&](const Suspect& other) { return stems_[other.token] == stems_[at]; };
      if (std::ranges::none_of(suspects, is_same)) suspects.push_back({at, is_unread, {}});
    };
    for (std::size_t at = 0; at < sentence_.size(); ++at) {
      if (!contains(unread, sentence_.typed(at, 1))) continue;
      if (is_capitalised(at) || sentence_[at].kind != Token::Kind::letters) return {};
      add(at, true);
    }
    if (std::ssize(suspects) > max_unread) return {};
    for (std::size_t at = 0; at < sentence_.size() && suspects.size() < max_suspects; ++at) {
      if (is_content(at) && !is_in_a_label(at) && !is_settled(at)) add(at, false);
    }
    std::ranges::sort(suspects, {}, &Suspect::token);
    return suspects;
  }

  // The word alone, and with either neighbour, since "family name" as a whole is the last name.
  [[nodiscard]] std::vector<Gap> gaps_at(Suspect& suspect) const {
    const std::size_t at = suspect.token;
    std::vector<Gap> gaps = {{&suspect, at, 1}};
    if (at > 0 && is_content(at - 1)) gaps.push_back({&suspect, at - 1, 2});
    if (is_content(at + 1)) gaps.push_back({&suspect, at, 2});
    // "The number of pupils enrolled" may be a column.
    if (at > 1 && contains(sentence_.entry(at - 2, 2).words, Word::count) && sentence_.is(at - 1, Word::of))
      gaps.push_back({&suspect, at - 2, is_content(at + 1) ? 4U : 3U});
    return gaps;
  }

  [[nodiscard]] WordList stems_in(const Gap& gap) const {
    const auto first = stems_.begin() + static_cast<std::ptrdiff_t>(gap.first);
    return {first, first + static_cast<std::ptrdiff_t>(gap.count)};
  }

  [[nodiscard]] bool follows(std::size_t at, std::initializer_list<Word> roles) const {
    return at > 0 && has_word(sentence_.entry(at - 1).words, roles);
  }

  // Whether the sentence would have a hole without the word: "the haul of", "by zone?".
  [[nodiscard]] bool is_only_noun(std::size_t at) const {
    const bool opens = at > 0 && !is_content(at - 1) && !is_capitalised(at - 1) &&
                       !follows(at, {Word::be, Word::negation, Word::have});
    return opens && (sentence_[at + 1].kind == Token::Kind::symbol ||
                     has_word(sentence_.entry(at + 1).words, {Word::filler, Word::by}));
  }

  // Nobody asks "by North", "which Acme", "list the North" or "the North of the orders".
  [[nodiscard]] bool takes_values(const Gap& gap) const {
    const std::size_t next = gap.first + gap.count;
    const std::size_t start = gap.first - (follows(gap.first, {Word::article}) ? 1 : 0);
    if (follows(start, {Word::list, Word::comma}) && !is_content(next)) return false;
    return gap.count <= 2 && !follows(gap.first, {Word::by, Word::each, Word::per, Word::which}) &&
           !sentence_.is(next, Word::of) && sentence_[next].text != "\"" && !is_capitalised(next);
  }

  // Whether the word in the gap would make a label with a neighbour, as "zip" does before "code".
  [[nodiscard]] bool completes_a_label(const Gap& gap, const std::string& stem) const {
    const auto is_in = [&](const Label& label, const WordList& pair) {
      return !std::ranges::search(label.stems, pair).empty();
    };
    return std::ranges::any_of(labels_, [&](const Label& label) {
      return (gap.first > 0 && is_in(label, {stems_[gap.first - 1], stem})) ||
             (gap.first + 1 < stems_.size() && is_in(label, {stem, stems_[gap.first + 1]}));
    });
  }

  // "phone number number", "the schools of schools"
  [[nodiscard]] bool stutters(const Gap& gap, const WordList& stems) const {
    const std::size_t next = gap.first + gap.count;
    const std::size_t owner = next + (sentence_.is(next + 1, Word::article) ? 2 : 1);
    const bool owns_itself = sentence_.is(next, Word::of) && owner < stems_.size() &&
                             stems == WordList{stems_[owner]} && !is_content(owner + 1) &&
                             (gap.first == 0 || !is_content(gap.first - 1));
    return owns_itself || (gap.first > 0 && stems_[gap.first - 1] == stems.front()) ||
           (next < stems_.size() && stems_[next] == stems.back());
  }

  void offer(const Gap& gap, const std::string& words, float cost, bool keeps_form) const {
    const WordList gone = stems_in(gap);
    const WordList come = stems_of(words);
    // A gap is near to the known word that it holds, but to put that word alone there only drops the other.
    if (std::ranges::all_of(come, [&](const std::string& stem) { return contains(gone, stem); })) return;
    if (stutters(gap, come)) return;
    if (gap.count > 1) cost += cost_of_neighbour;
    // A "customer id" is near to whatever a customer is.
    if (come.size() > 1 && come.back() == "id") cost += cost_of_key;
    if (gap.suspect->is_unread || cost < dearest_for_read_word)
      gap.suspect->swaps.push_back({gone, words, cost, keeps_form});
  }

  // "Shabby kennels" is near to whatever "kennels" is, and must not give way to that.
  [[nodiscard]] bool leans_on_neighbour(const Gap& gap, const NearTerm& term,
                                        const WordVectors& vectors) const {
    constexpr float least_similarity = 0.15F;
    if (gap.count != 2) return false;
    const std::size_t own = gap.suspect->token;
    const std::size_t neighbour = gap.first == own ? own + 1 : gap.first;
    const WordList stems = stems_of(term.words);
    const bool keeps_its_place =
        !stems.empty() && stems_[neighbour] == (neighbour > own ? stems.back() : stems.front());
    return is_in_a_label(neighbour) && !keeps_its_place &&
           WordVectors::similarity(vectors.of(sentence_[own].text), vectors.of(term.words)) <
               least_similarity;
  }

  void offer_term(const Gap& gap, const NearTerm& term) const {
    constexpr std::size_t longest_value = 3;  // words; a longer one is a name, and has no synonym
    if (term.is_value && (!takes_values(gap) || words_of(term.words).size() > longest_value)) return;
    const float cost = 1 - term.similarity + (term.is_value ? cost_of_value : 0) +
                       (contains(likely_, term.dataset) ? 0 : cost_of_far_table);
    offer(gap, term.words, cost, term.is_value || term.dataset->report || gap.count > 2);
  }

  // Labels however far they are in meaning, since few of them may fit the sentence; and their single words.
  void offer_labels(const Gap& gap, const WordVectors& vectors) const {
    const std::string& word = sentence_[gap.first].text;
    const WordVectors::Vector typed = vectors.of(word);
    std::map<std::string, float> distances;
    const auto distance_to = [&](const std::string& words) {
      const auto [entry, is_new] = distances.try_emplace(words);
      float& distance = entry->second;
      if (!is_new) return distance;
      distance = 1 - WordVectors::similarity(typed, vectors.of(words));
      if (is_short_for(fold(words), word)) distance = std::min(distance, distance_of_short_form);
      return distance;
    };
    for (const Label& label : labels_) {
      database_.check_for_interrupts();
      const float cost = label.is_likely ? 0 : cost_of_far_table;
      offer(gap, label.text, cost + distance_to(label.text), false);
      if (label.stems.size() == 1) continue;
      for (const std::string& part : words_of(label.text)) {
        if (completes_a_label(gap, stem_by_script(part))) {
          offer(gap, part, cost + distance_to(part) - gain_of_whole_label, false);
        } else if (distance_to(part) < farthest_label_word) {
          offer(gap, part, cost + distance_to(part) + cost_of_label_word, false);
        }
      }
    }
  }

  // A slip of one letter, which the reader does not mend by itself, as it may make another word.
  void offer_spellings(const Gap& gap) const {
    constexpr std::size_t shortest = 6;
    const std::string& typed = sentence_[gap.first].text;
    if (typed.size() < shortest) return;
    for (const std::string& word : sentence_.lexicon().words()) {
      if (word[0] == typed[0] && word.back() == typed.back() && edit_distance(word, typed) == 1)
        offer(gap, word, cost_of_slip, true);
    }
  }

  static void keep_cheapest(std::vector<Swap>& swaps) {
    constexpr std::size_t max_swaps = 24;
    std::ranges::stable_sort(swaps, {}, &Swap::cost);
    std::vector<Swap> kept;
    for (Swap& swap : swaps) {
      const auto is_same = [&](const Swap& other) {
        return other.stems == swap.stems && stems_of(other.words) == stems_of(swap.words);
      };
      if (kept.size() < max_swaps && std::ranges::none_of(kept, is_same)) kept.push_back(std::move(swap));
    }
    swaps = std::move(kept);
  }

  const Question& question_;
  Sentence sentence_;
  Catalog& catalog_;
  Database& database_;
  WordList stems_;  // of each token
  std::vector<const Dataset*> likely_;
  std::vector<Label> labels_;
};

}  // namespace

std::vector<Suspect> suspects_in(const Question& question, const std::vector<std::string>& unread,
                                 Catalog& catalog, Database& database) {
  return SwapFinder(question, catalog, database).all(unread);
}

}  // namespace fundqa
