#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/names/spellings.h"

namespace fundqa {

// The most values that Catalog::candidates gives.
constexpr std::size_t max_candidates = 200;

// The values of one column in memory, by their words.
class NameIndex {
 public:
  explicit NameIndex(std::vector<std::string> values);

  // As those of Catalog.
  [[nodiscard]] std::vector<std::string> candidates(const std::vector<std::string>& words) const;
  [[nodiscard]] std::vector<std::string> spelt_by(const std::vector<Spelling>& runs) const;

  [[nodiscard]] bool holds(const std::string& value) const;
  [[nodiscard]] const std::vector<std::string>& values() const { return values_; }  // in byte order

 private:
  struct Word {
    std::string text;
    std::size_t length = 0;
    std::uint64_t letters = 0;  // a bit for each, to rule most words out without an edit distance
    std::vector<std::uint32_t> values;
  };

  void add_whole(const std::string& key, std::uint32_t value);
  bool find_whole(const std::string& key, std::vector<std::string>& found) const;
  void add_word(const std::string& text, std::uint32_t value);
  [[nodiscard]] std::vector<const Word*> words_like(const std::string& text) const;

  std::vector<std::string> values_;
  std::vector<std::uint16_t> word_counts_;
  std::unordered_multimap<std::string, std::uint32_t> wholes_;  // by the keys of their Spelling
  std::bitset<2048> whole_shapes_;  // of those keys, to rule most others out without hashing them
  std::vector<Word> words_;
  std::unordered_map<std::string, std::size_t> word_numbers_;
  std::vector<std::size_t> spelt_words_;  // those in which a typo can be made: no numbers
};

// How many slips a typed word may have and still be taken for a stored one.
std::size_t typo_allowance(const std::string& word);

}  // namespace fundqa
