#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "match/match.h"

namespace fundqa {

// The loose ways to name the fields and rows of one dataset: "capacity" for student capacity, "date of birth"
// for birth date, "home town" for hometown, "directed" for director.
class NameParts {
 public:
  explicit NameParts(const Dataset& dataset);

  [[nodiscard]] std::vector<LooseMatch> matches(const Sentence& sentence) const;

 private:
  struct Entry {
    Span::Kind kind;
    const Field* field;
    int cost;
    std::string_view sort = {};  // of a word
  };

  void add_runs(const WordList& words, Entry entry, bool any_part);
  void add_without_table(const Dataset& dataset, const Field& field);
  [[nodiscard]] bool has_pair(const Sentence& sentence, std::size_t first, std::size_t second) const;
  void add_title(const WordList& title);
  void add_name(const std::string& name, Entry entry, bool any_part);
  void add(const WordList& words, const Entry& entry, bool is_offered = true);
  void admit_rivals();

  std::unordered_map<std::string, std::vector<Entry>> by_stems_;  // in sorted order
  std::unordered_map<std::string, std::vector<Entry>> rivals_;    // parts too loose to be offered alone
  std::unordered_map<std::string, std::vector<Entry>> glued_;
  std::unordered_set<std::string> stems_;  // those in the keys of by_stems_
};

// Whether it is a word such as "name" or "code", which any table might have.
bool is_generic(const std::string& word);

// "stu" for student, "crs" for course
bool is_short_for(const std::string& word, const std::string& full);

}  // namespace fundqa
