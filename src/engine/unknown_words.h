#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/json.h"
#include "catalog/catalog.h"

namespace fundqa {

// Words that people use and a definition lacks.
struct UnknownWords {
  std::string dataset;
  std::string words;
  std::size_t unread = 0;     // questions of the log
  std::size_t confirmed = 0;  // roles that gave them `meaning`
  std::string meaning;
  Json definition;  // that would adopt them; null unless the meaning is one thing that can have synonyms
};

// From those rows of fundqa.log and fundqa.confirmed that the caller may read. The commonest come first.
std::vector<UnknownWords> unknown_words(Catalog& catalog, Database& database);

}  // namespace fundqa
