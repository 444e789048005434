// Whether what an LLM proposes is what the question asks.
#pragma once

#include <string>
#include <vector>

#include "base/query_facts.h"
#include "plan/turn.h"
#include "reading/reading.h"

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
  std::vector<Gloss> glosses;
  bool follows_up = false;
};

// Plan and question must agree on names, numbers, periods and negation. Code misreads words too, so most
// differences stand if a gloss explains them, and all glosses are among the assumptions given back.
// Throws Refusal.
std::vector<std::string> agree_with_plan(const Plan& plan, const Exchange& exchange);

// The same for written SQL. A pattern for a recognised name must also match that name alone.
std::vector<std::string> agree_with_sql(const std::string& sql, const QueryFacts& facts,
                                        const Exchange& exchange, Database& database);

// The glosses as assumptions.
std::vector<std::string> gloss_sentences(const std::vector<Gloss>& glosses);

// The question's reading against a dataset, made anew only if it has none.
Reading reading_for(const Question& question, const Dataset& dataset, Catalog& catalog);

}  // namespace fundqa
