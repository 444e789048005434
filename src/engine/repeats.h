// A question that comes again need not be read, planned and compiled again. Its query always runs.
#pragma once

#include <memory>
#include <string>

#include "answer/compiled.h"
#include "dialogue/turn.h"
#include "match/reading.h"

namespace fundqa {

// What the rules made of a question.
struct Repeat {
  std::string language;
  Proposal proposal;
  std::shared_ptr<const CompiledPlan> compiled;  // it points into the catalog
  std::shared_ptr<const Footprint> footprint;
};

// The question, with all that the rules may ask of the conversation before they find that it stands alone.
std::string repeat_key(const std::string& text, const Turns& turns, Database& database, Catalog& catalog);

// Null unless the catalog would tell the rules and the compiler just what it told them then.
std::shared_ptr<const Repeat> find_repeat(const std::string& key, Catalog& catalog);

// Keeps nothing of a question that leans on the conversation, or on rows that may change unnoticed.
void keep_repeat(const std::string& key, const Question& question, const Proposal& proposal,
                 std::shared_ptr<const CompiledPlan> compiled, Catalog& catalog);

}  // namespace fundqa
