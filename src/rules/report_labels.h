#pragma once

#include <string>
#include <vector>

#include "base/fact.h"
#include "catalog/dataset.h"
#include "rules/arithmetic_words.h"

namespace fundqa::arithmetic {

// What a question says of one fact.
struct Wanted {
  std::vector<std::string> stems;
  std::string year;
  std::vector<const Fact*> anchors;  // facts in mind, the nearest first: they supply what is left unsaid
  bool points_back = false;          // "that income": an anchor comes before a better-fitting label
};

// The labels of a report's table, for finding the fact that some words mean.
class Labels {
 public:
  Labels(const Dataset& report, const std::vector<Fact>& facts, const Words& words);

  [[nodiscard]] const std::string& report() const { return report_; }
  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }
  [[nodiscard]] const std::vector<std::string>& periods() const { return periods_; }  // in order

  // The facts that fit best: one, or none, or several that nothing tells apart. Every word must be in
  // the fact's labels or the table's caption, or be weak.
  [[nodiscard]] std::vector<const Fact*> find(const Wanted& wanted) const;

  [[nodiscard]] bool in_a_label(const std::string& stem) const;
  [[nodiscard]] bool in_caption(const std::string& stem) const;

 private:
  struct Label {
    std::vector<std::string> stems;
    std::vector<std::string> initials;  // of each run of its words
    std::vector<std::string> aliases;   // stems of the names that a definition gives it

    [[nodiscard]] bool has(const std::string& stem) const;
  };

  struct Entry {
    const Fact* fact;
    std::size_t row;  // in labels_
    std::size_t column;
  };

  struct Candidate {
    const Entry* entry = nullptr;
    int score = 0;
    int named = 0;       // labels that the words spell out in full
    int weak_score = 0;  // weak words that it has
    bool row_said = false;
  };

  std::size_t label_for(const std::string& text, const Dataset& report);
  [[nodiscard]] bool is_spelt_out(const Label& label, const Wanted& wanted) const;
  [[nodiscard]] bool rate(const Wanted& wanted, Candidate& candidate) const;
  static void follow(const std::vector<const Fact*>& anchors, std::vector<Candidate>& candidates);

  const Words& words_;
  std::string report_;
  std::vector<std::string> caption_;
  std::vector<std::string> texts_;
  std::vector<Label> labels_;  // one for each of texts_
  std::vector<Entry> entries_;
  std::vector<std::string> periods_;
};

}  // namespace fundqa::arithmetic
