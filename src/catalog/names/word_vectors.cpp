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

// The word, and then what may stand in for it.
std::vector<std::string> spellings_to_try(const std::string& word) {
  std::vector<std::string> forms = Lexicon::of("en").singulars(word);
  forms.insert(forms.begin(), word);
  return forms;
}

WordVectors::Vector normalised(WordVectors::Vector vector) {
  const float length = std::sqrt(WordVectors::similarity(vector, vector));
  if (length == 0) return {};
  for (float& part : vector) part /= length;
  return vector;
}

WordVectors::Vector vector_in(std::string_view hex) {
  constexpr int base = 16;
  WordVectors::Vector vector;
  for (; hex.size() >= 2; hex.remove_prefix(2)) {
    std::uint8_t byte = 0;
    std::from_chars(hex.data(), hex.data() + 2, byte, base);
    vector.push_back(static_cast<std::int8_t>(byte));
  }
  return normalised(std::move(vector));
}

}  // namespace

WordVectors::WordVectors(Database& database, const std::vector<std::string>& texts) {
  std::set<std::string> words;
  for (const std::string& text : texts) {
    for (const std::string& word : words_of(text)) {
      if (!is_digits(word)) std::ranges::copy(spellings_to_try(word), std::inserter(words, words.end()));
    }
  }
  if (words.empty()) return;
  const Rows rows = database.query(
      "SELECT word, encode(vector, 'hex') FROM fundqa.word_vectors WHERE word = ANY (string_to_array($1, ' "
      "'))",
      {join({words.begin(), words.end()}, " ")});
  for (const std::vector<Cell>& row : rows.cells)
    vectors_[row[0].value_or("")] = vector_in(row[1].value_or(""));
}

WordVectors::Vector WordVectors::of(const std::string& text) const {
  Vector sum;
  for (const std::string& word : words_of(text)) {
    for (const std::string& form : spellings_to_try(word)) {
      const auto found = vectors_.find(form);
      if (found == vectors_.end()) continue;
      sum.resize(found->second.size());
      std::ranges::transform(sum, found->second, sum.begin(), std::plus{});
      break;
    }
  }
  return normalised(std::move(sum));
}

float WordVectors::similarity(const Vector& one, const Vector& other) {
  return one.size() == other.size() ? std::inner_product(one.begin(), one.end(), other.begin(), 0.0F) : 0;
}

}  // namespace fundqa
