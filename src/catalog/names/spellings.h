#pragma once

#include <span>
#include <string>
#include <vector>

namespace fundqa {

// Some neighbouring words, as the keys under which a whole name is filed.
struct Spelling {
  std::string glued;       // "sequoia1"
  std::string any_number;  // "sequoia#"; empty unless they start with a word and hold a number

  Spelling() = default;
  explicit Spelling(std::span<const std::string> words);

  void add(const std::string& word);
  bool operator==(const Spelling&) const = default;
};

// The ways in which a question may name a stored value.
struct Spellings {
  std::vector<std::string> words;  // as for Catalog::candidates
  std::vector<Spelling> runs;

  bool operator==(const Spellings&) const = default;
};

// How many of the values that differ only in their numbers are given out.
constexpr std::size_t max_numbered_alike = 25;

}  // namespace fundqa
