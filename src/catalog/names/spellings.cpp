#include "catalog/names/spellings.h"

#include "base/text.h"

namespace fundqa {

Spelling::Spelling(std::span<const std::string> words) {
  for (const std::string& word : words) add(word);
}

void Spelling::add(const std::string& word) {
  const bool is_number = is_digits(word);
  if (!any_number.empty()) {
    any_number += is_number ? std::string_view("#") : word;
  } else if (is_number && !glued.empty() && !has_digit(glued)) {
    any_number = glued + '#';
  }
  glued += word;
}

}  // namespace fundqa
