#include "catalog/names/word_vectors.h"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <set>

#include "base/text.h"
#include "language/lexicon.h"

namespace fundqa {
namespace {

// What may stand in for a word that has no vector, the best first: its singular, or its longest part, as the
// "name" of "forename".
std::vector<std::string> stand_ins(const std::string& word) {
  constexpr std::size_t shortest = 4;
  constexpr std::size_t longest = 24;
  std::vector<std::string> forms = Lexicon::of("en").singulars(word);
  const std::string whole = forms.empty() ? word : forms.back();
  if (whole.size() > longest || code_points(whole).size() != whole.size()) return forms;
  for (std::size_t size = whole.size(); size-- > shortest;) {
    forms.push_back(whole.substr(whole.size() - size));
    forms.push_back(whole.substr(0, size));
  }
  return forms;
}

WordVectors::Vector normalised(WordVectors::Vector vector) {
  const float length = std::sqrt(WordVectors::similarity(vector, vector));
  if (length == 0) return {};
  for (float& part : vector) part /= length;
  return vector;
}

WordVectors::Vector vector_in(const std::string& hex) {
  constexpr int base = 16;
  WordVectors::Vector vector;
  for (std::size_t at = 0; at + 2 <= hex.size(); at += 2) {
    std::uint8_t byte = 0;
    std::from_chars(hex.data() + at, hex.data() + at + 2, byte, base);
    vector.push_back(static_cast<std::int8_t>(byte));
  }
  return normalised(std::move(vector));
}

std::unordered_map<std::string, WordVectors::Vector> read_vectors(Database& database,
                                                                  const std::set<std::string>& words) {
  if (words.empty()) return {};
  const Rows rows = database.query(
      "SELECT word, encode(vector, 'hex') FROM fundqa.word_vectors WHERE word = ANY (string_to_array($1, ' "
      "'))",
      {join({words.begin(), words.end()}, " ")});
  std::unordered_map<std::string, WordVectors::Vector> vectors;
  for (const std::vector<Cell>& row : rows.cells)
    vectors[row[0].value_or("")] = vector_in(row[1].value_or(""));
  return vectors;
}

}  // namespace

WordVectors::WordVectors(Database& database, const std::vector<std::string>& texts) {
  std::set<std::string> words;
  for (const std::string& text : texts) std::ranges::move(words_of(text), std::inserter(words, words.end()));
  std::erase_if(words, is_digits);
  if (words.empty()) return;
  vectors_ = read_vectors(database, words);

  std::erase_if(words, [&](const std::string& word) { return vectors_.contains(word); });
  std::set<std::string> forms;
  for (const std::string& word : words) std::ranges::move(stand_ins(word), std::inserter(forms, forms.end()));
  const auto others = read_vectors(database, forms);
  for (const std::string& word : words) {
    for (const std::string& form : stand_ins(word)) {
      if (others.contains(form)) vectors_.emplace(word, others.at(form));
    }
  }
}

WordVectors::Vector WordVectors::of(const std::string& text) const {
  Vector sum;
  for (const std::string& word : words_of(text)) {
    const auto found = vectors_.find(word);
    if (found == vectors_.end()) continue;
    sum.resize(found->second.size());
    std::ranges::transform(sum, found->second, sum.begin(), std::plus{});
  }
  return normalised(std::move(sum));
}

float WordVectors::similarity(const Vector& one, const Vector& other) {
  return one.size() == other.size() ? std::inner_product(one.begin(), one.end(), other.begin(), 0.0F) : 0;
}

}  // namespace fundqa
