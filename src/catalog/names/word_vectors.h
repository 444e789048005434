#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "base/database.h"

namespace fundqa {

// What some texts mean, by the table fundqa.word_vectors. A text means the sum of its words.
class WordVectors {
 public:
  using Vector = std::vector<float>;

  // Reads the vectors of the words of these texts.
  WordVectors(Database& database, const std::vector<std::string>& texts);

  [[nodiscard]] bool empty() const { return vectors_.empty(); }

  // Of length 1; or empty, if no word of the text is known.
  [[nodiscard]] Vector of(const std::string& text) const;

  // From -1 to 1, and 0 if either is empty.
  [[nodiscard]] static float similarity(const Vector& one, const Vector& other);

 private:
  std::unordered_map<std::string, Vector> vectors_;
};

}  // namespace fundqa
