// Whether what an LLM proposes is what the question asks.
#pragma once

#include <string>
#include <vector>

#include "dialogue/turn.h"
#include "match/reading.h"
#include "verify/usage.h"

namespace fundqa {

// How the model says that it took some words.
struct Gloss {
  std::string words;
  std::string meaning;
};

struct Exchange {
  const Question& question;
  const Turns& turns;
  Catalog& catalog;
  Database& database;
  std::vector<Gloss> glosses;
  bool follows_up = false;
};

// A plan or SQL must agree with the question on names, numbers, periods, totals, filters and negation. Code
// misreads words too, so most differences stand if a gloss explains them, and all glosses are among the
// assumptions given back. Throws Refusal.
std::vector<std::string> agree(Usage usage, const Exchange& exchange);

// The glosses as assumptions.
std::vector<std::string> gloss_sentences(const std::vector<Gloss>& glosses);

}  // namespace fundqa
