#include "match/vocabulary.h"

#include <unordered_map>
#include <unordered_set>

#include "catalog/inference/naming.h"
#include "match/name_parts.h"

namespace fundqa {
namespace {

struct Term {
  Span::Kind kind = Span::Kind::field;
  const Field* field = nullptr;
  const Condition* condition = nullptr;
  std::optional<Word> word{};
  const std::vector<std::string>* values = nullptr;  // of a further name
  bool own_name = false;
};

// A dataset's words, by phrase and by stems.
class Vocabulary {
 public:
  using Index = std::unordered_map<std::string, std::vector<Term>>;

  explicit Vocabulary(const Dataset& dataset) : dataset_(dataset) {
    // Where the rows of `orders` are their lines, a field goes by that word. So do a series' share prices.
    const std::string one = singular(replace_all(dataset.name, "_", " "));
    const bool name_is_taken = std::ranges::any_of(dataset.fields, [&](const Field& field) {
      return contains(field.wording.synonyms, dataset.name) ||
             (!dataset.series.empty() && contains(one, ' ') && field.role == Role::measure &&
              contains(field.wording.synonyms, one));
    });
    add_wording(name_is_taken ? "" : dataset.name, dataset.wording, {.kind = Span::Kind::rows});
    add_all(dataset.row_words, {.kind = Span::Kind::rows, .word = Word::rows});
    add_all(dataset.verbs, {.kind = Span::Kind::word, .word = Word::filler});
    for (const Field& field : dataset.fields) add_field(dataset, field);
    for (const Condition& condition : dataset.conditions) {
      add_wording(condition.name, condition.wording,
                  {.kind = Span::Kind::condition, .condition = &condition});
    }
    for (const auto& [field_name, names] : dataset.names) {
      const Field* field = dataset.field(field_name);
      if (field == nullptr) continue;
      for (const auto& [name, values] : names)
        add(name, {.kind = Span::Kind::name, .field = field, .values = &values});
    }
  }

  [[nodiscard]] const Index& phrases() const { return phrases_; }
  [[nodiscard]] const Index& stems() const { return stems_; }
  [[nodiscard]] const std::unordered_set<std::string>& words() const { return words_; }

  [[nodiscard]] const NameParts& parts() const {
    if (!parts_) parts_.emplace(dataset_);
    return *parts_;
  }

  // The number of words in the longest phrase that starts with this stem.
  [[nodiscard]] std::size_t longest_from(const std::string& stem) const {
    const auto found = longest_.find(stem);
    return found == longest_.end() ? 0 : std::min(found->second, Sentence::longest_phrase);
  }

 private:
  void add(const std::string& phrase, const Term& term) {
    const std::vector<Token> tokens = tokenize(phrase);
    if (tokens.empty()) return;
    const std::string key = phrase_key(tokens);
    const std::string stems = stem_key(tokens);
    phrases_[key].push_back(term);
    for (const Token& token : tokens) {
      if (term.kind != Span::Kind::name) words_.insert(token.text);
    }
    for (const std::string& first : {tokens[0].text, stems.substr(0, stems.find(' '))}) {
      std::size_t& longest = longest_[first];
      longest = std::max(longest, tokens.size());
    }
    stems_[stems].push_back(term);
    // A stemmer may cut a word's plain form shorter than its inflections.
    if (stems != key) stems_[key].push_back(term);
  }

  void add_all(const std::vector<std::string>& phrases, const Term& term) {
    for (const std::string& phrase : phrases) add(phrase, term);
  }

  void add_wording(const std::string& name, const Wording& wording, Term term) {
    add_all(wording.synonyms, term);
    term.own_name = true;
    add_all({name, wording.label}, term);
    for (const auto& [language, label] : wording.labels) add(label, term);
  }

  void add_field(const Dataset& dataset, const Field& field) {
    add_wording(field.name, field.wording, {.field = &field});
    add_all(field.up_words, {.field = &field, .word = Word::up});
    add_all(field.down_words, {.field = &field, .word = Word::down});
    add_all(field.most_words, {.field = &field, .word = Word::highest});
    add_all(field.least_words, {.field = &field, .word = Word::lowest});
    add_all(field.average_words, {.field = &field, .word = Word::average});
    for (const auto& [name, words] : field.variants) {
      if (const Field* other = dataset.field(name))
        add_all(words, {.kind = Span::Kind::variant, .field = other});
    }
  }

  const Dataset& dataset_;
  mutable std::optional<NameParts> parts_;
  Index phrases_;
  Index stems_;
  std::unordered_set<std::string> words_;
  std::unordered_map<std::string, std::size_t> longest_;
};

// Indexes for the catalog as it was last seen. They hold on to its datasets, as terms point into them.
struct Indexes {
  std::uint64_t fingerprint = 0;
  std::vector<DatasetPtr> datasets;
  std::unordered_map<std::string, std::vector<std::pair<const Dataset*, int>>> weights;  // by stems
};

// Each lasts as long as its dataset, whichever catalogs hold that.
auto& vocabularies() {
  static std::unordered_map<const Dataset*, std::pair<std::weak_ptr<const Dataset>, Vocabulary>> kept;
  return kept;
}

Indexes& indexes_of(const Catalog& catalog) {
  static Indexes indexes;
  if (indexes.fingerprint != catalog.fingerprint() || indexes.datasets != catalog.datasets()) {
    indexes = {catalog.fingerprint(), catalog.datasets(), {}};
    std::erase_if(vocabularies(), [](const auto& kept) { return kept.second.first.expired(); });
  }
  return indexes;
}

const Vocabulary& vocabulary_of(const Dataset& dataset, const Catalog& catalog) {
  if (const auto known = vocabularies().find(&dataset);
      known != vocabularies().end() && !known->second.first.expired())
    return known->second.second;
  const std::vector<DatasetPtr>& datasets = indexes_of(catalog).datasets;
  vocabularies().erase(&dataset);
  const auto owner = std::ranges::find(datasets, &dataset, &DatasetPtr::get);
  return vocabularies()
      .try_emplace(&dataset, owner != datasets.end() ? *owner : nullptr, dataset)
      .first->second.second;
}

std::optional<Span> span_of(const Term& term, const Dataset& dataset, Catalog& catalog) {
  Span span;
  span.kind = term.kind;
  span.dataset = &dataset;
  span.condition = term.condition;
  if (term.word) span.words = {*term.word};
  if (term.values == nullptr) {
    span.field = term.field;
    return span;
  }
  NameMatch name{&dataset, term.field, {}, NameMatch::Way::alias};
  for (const std::string& value : *term.values) {
    if (catalog.is_stored(dataset, *term.field, value)) name.values.push_back(value);
  }
  if (name.values.empty()) return std::nullopt;
  span.names = {std::move(name)};
  return span;
}

// Two letters swapped, or one left out or doubled, inside the word. Other edits too often make another word.
bool is_slip_for(const std::string& typed, const std::string& word) {
  constexpr std::size_t shortest = 4;
  constexpr std::size_t long_word = 9;  // which no small change turns into another
  if (word.size() < shortest || typed.size() + 1 < word.size() || typed.size() > word.size() + 1 ||
      typed[0] != word[0])
    return false;
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(typed, word).in1 - typed.begin());
  if (at == typed.size()) return false;
  if (typed.size() < word.size())
    return word.size() > shortest + 1 && typed.substr(at) == word.substr(at + 1);
  if (typed.size() > word.size())
    return word.size() > shortest && typed[at] == typed[at - 1] && typed.substr(at + 1) == word.substr(at);
  if (word.size() >= long_word && at + 2 < word.size() && typed.substr(at + 1) == word.substr(at + 1))
    return true;
  return typed[at] == word[at + 1] && typed[at + 1] == word[at] &&
         typed.substr(at + 2) == word.substr(at + 2);
}

// "Fee" and "net fee" are names of a column fee_usd.
bool is_called(const Field& field, const WordList& names) {
  const std::string bare = field.currency.empty() ? field.name : field.name.substr(0, field.name.rfind('_'));
  return std::ranges::any_of(
      names, [&](const std::string& name) { return name.substr(name.rfind(' ') + 1) == bare; });
}

// The terms that these tokens spell, and whether exactly.
std::vector<std::pair<const Term*, bool>> terms_at(const Sentence& sentence, std::size_t at,
                                                   std::size_t count, const Vocabulary& vocabulary) {
  std::vector<std::pair<const Term*, bool>> terms;
  const auto by_stems = vocabulary.stems().find(sentence.stems(at, count));
  if (by_stems == vocabulary.stems().end()) return terms;
  const std::string key = sentence.key(at, count);
  auto exact = vocabulary.phrases().find(key);
  for (const std::string& singular : sentence.lexicon().singulars(key)) {
    if (exact == vocabulary.phrases().end()) exact = vocabulary.phrases().find(singular);
  }
  const bool is_exact = exact != vocabulary.phrases().end();
  if (is_exact) {
    for (const Term& term : exact->second) terms.emplace_back(&term, true);
  }
  // "Which fund holds" does not name the fund holdings, nor "stocks priced" a stock price.
  const bool starts_plural = !sentence.lexicon().singulars(sentence[at].text).empty();
  for (const Term& term : by_stems->second) {
    const bool fits =
        term.kind == Span::Kind::rows ? count == 1 : !is_exact && (count == 1 || !starts_plural);
    // The fees may be the rows of a table so called, or its column of fees.
    const bool is_amount = term.kind == Span::Kind::field && term.field->rollup == Rollup::sum &&
                           is_called(*term.field, sentence.lexicon().singulars(key));
    const auto is_rows = [](const auto& found) { return found.first->kind == Span::Kind::rows; };
    if (fits || (is_amount && std::ranges::all_of(terms, is_rows))) terms.emplace_back(&term, false);
  }
  return terms;
}

const Indexes& weighed_indexes_of(const Catalog& catalog) {
  Indexes& indexes = indexes_of(catalog);
  if (!indexes.weights.empty()) return indexes;
  for (const DatasetPtr& dataset : catalog.datasets()) {
    for (const auto& [stems, terms] : vocabulary_of(*dataset, catalog).stems())
      indexes.weights[stems].emplace_back(dataset.get(), terms.front().kind == Span::Kind::rows ? 3 : 1);
  }
  return indexes;
}

std::vector<std::pair<const Dataset*, double>> scored_datasets(const Sentence& sentence,
                                                               const Catalog& catalog) {
  const Indexes& indexes = weighed_indexes_of(catalog);
  std::unordered_map<const Dataset*, double> scores;
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    for (std::size_t length = 1; length <= Sentence::longest_phrase && at + length <= sentence.size();
         ++length) {
      const auto found = indexes.weights.find(sentence.stems(at, length));
      if (found == indexes.weights.end()) continue;
      // A word says less, the more datasets have it.
      const double rarity = 1 + 1 / static_cast<double>(found->second.size());
      for (const auto& [dataset, weight] : found->second) scores[dataset] += weight * rarity;
    }
  }
  return {scores.begin(), scores.end()};
}

struct FoundTerms {
  explicit FoundTerms(const Sentence& /*sentence*/) {}

  std::map<const Dataset*, std::vector<TermMatch>> by_dataset;
};

}  // namespace

std::vector<LooseMatch> match_parts_of_names(const Sentence& sentence, const Dataset& dataset,
                                             const Catalog& catalog) {
  return vocabulary_of(dataset, catalog).parts().matches(sentence);
}

bool uses_word(const Dataset& dataset, const std::string& word, const Catalog& catalog) {
  return vocabulary_of(dataset, catalog).words().contains(word);
}

std::optional<std::string> intended_word(const std::string& typed, const Lexicon& lexicon,
                                         const Dataset& dataset, const Catalog& catalog) {
  const auto& own_words = vocabulary_of(dataset, catalog).words();
  if (own_words.contains(typed) || lexicon.words().contains(typed)) return std::nullopt;
  // People shorten words in questions as they do in headers.
  if (const WordList& full = paired_with("abbreviation", typed); full.size() == 1 && !contains(full[0], ' '))
    return full[0];
  std::vector<std::string> found;
  for (const auto* words : {&own_words, &lexicon.words()}) {
    for (const std::string& word : *words) {
      if (!is_slip_for(typed, word)) continue;
      // "Ether" is no slip for a word that would then be passed over.
      const LexiconEntry* entry = typed.size() < word.size() ? lexicon.find(tokenize(word)) : nullptr;
      const bool is_idle = entry != nullptr && entry->words == std::vector{Word::filler} && word.size() <= 6;
      if (!is_idle) add_once(found, word);
    }
  }
  if (found.size() == 1) return found[0];
  // "secotrs"
  const std::vector<std::string> singulars =
      found.empty() ? lexicon.singulars(typed) : std::vector<std::string>{};
  if (singulars.empty() || !typed.starts_with(singulars.back())) return std::nullopt;
  const std::optional<std::string> singular = intended_word(singulars.back(), lexicon, dataset, catalog);
  return singular ? std::optional(*singular + typed.substr(singulars.back().size())) : std::nullopt;
}

const std::vector<TermMatch>& match_vocabulary(const Sentence& sentence, const Dataset& dataset,
                                               Catalog& catalog) {
  auto& known = sentence.once<FoundTerms>().by_dataset;
  if (const auto found = known.find(&dataset); found != known.end()) return found->second;
  const Vocabulary& vocabulary = vocabulary_of(dataset, catalog);
  std::vector<TermMatch> matches;
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    const std::size_t longest = vocabulary.longest_from(sentence.stems(at, 1));
    for (std::size_t count = 1; count <= longest && at + count <= sentence.size(); ++count) {
      for (const auto& [term, exact] : terms_at(sentence, at, count, vocabulary)) {
        if (auto span = span_of(*term, dataset, catalog))
          matches.push_back({{at, count, std::move(*span)}, exact, term->own_name});
      }
    }
  }
  return known[&dataset] = std::move(matches);
}

std::vector<const Dataset*> likely_datasets(const Sentence& sentence, const Catalog& catalog,
                                            std::size_t count) {
  std::vector<const Dataset*> likely;
  if (catalog.datasets().size() > count) {
    auto ranked = scored_datasets(sentence, catalog);
    const auto end = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(count, ranked.size()));
    std::partial_sort(ranked.begin(), end, ranked.end(), [](const auto& a, const auto& b) {
      return a.second != b.second ? a.second > b.second : a.first->name < b.first->name;
    });
    for (auto entry = ranked.begin(); entry != end; ++entry) likely.push_back(entry->first);
    if (!likely.empty()) return likely;
  }
  for (const DatasetPtr& dataset : catalog.datasets()) {
    if (likely.size() == count) break;
    likely.push_back(dataset.get());
  }
  return likely;
}

}  // namespace fundqa
