// A seeded mutation fuzzer for everything that reads text from outside.
#pragma once

#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace fundqa::fuzz {

using Texts = std::vector<std::string>;

struct Target {
  std::string name;
  int runs = 0;  // in a short run
  Texts seeds;   // good inputs
  Texts words;   // to put into them
  // Throws Error or Refusal for a bad input. Any other exception is a finding.
  std::function<void(const std::string&)> read;
};

std::vector<Target> file_targets();
std::vector<Target> language_targets();

// One of the target's seeds, changed a few times: by bytes, by words, or by members if it is JSON.
std::string mutant(const Target& target, std::mt19937& random);

inline void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

}  // namespace fundqa::fuzz
