// Which datasets and fields a question may be about. This only decides what a prompt has room for.
#pragma once

#include <string>
#include <vector>

#include "dialogue/turn.h"
#include "match/reading.h"

namespace fundqa {

class Relevance {
 public:
  struct Candidate {
    const Dataset* dataset = nullptr;
    int score = 0;  // 0: no word of the question points here
  };

  explicit Relevance(const Question& question);

  // All datasets but reports, the likeliest first.
  [[nodiscard]] std::vector<Candidate> datasets(const Turns& turns, Catalog& catalog,
                                                Database& database) const;

  // All of a dataset's fields if they are few, and otherwise the likeliest; in the table's order.
  [[nodiscard]] std::vector<const Field*> fields(const Dataset& dataset) const;

 private:
  [[nodiscard]] int hits(const std::string& text) const;
  [[nodiscard]] int name_score(const Dataset& dataset) const;
  [[nodiscard]] bool is_named(const Field& field) const;

  const Question& question_;
  std::vector<std::string> stems_;
};

}  // namespace fundqa
