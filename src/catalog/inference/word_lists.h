#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"

namespace fundqa {

// A file of data/ with lines of `list: entry, entry`. A list may take several lines.
class WordLists {
 public:
  explicit WordLists(std::string_view path);

  [[nodiscard]] const WordList& list(const std::string& name) const;  // empty if there is none
  [[nodiscard]] bool has(const std::string& name, const std::string& entry) const;

  // Whether any one or two neighbouring words are an entry.
  [[nodiscard]] bool has_part(const std::string& name, const WordList& words) const;

  // The right sides of a list's `left=right` entries.
  [[nodiscard]] const WordList& paired_with(const std::string& name, const std::string& left) const;

  [[nodiscard]] const std::map<std::string, WordList>& all() const { return lists_; }

 private:
  std::map<std::string, WordList> lists_;
  std::unordered_set<std::string> entries_;           // as "list:entry"
  std::unordered_map<std::string, WordList> rights_;  // by "list:left"
};

}  // namespace fundqa
