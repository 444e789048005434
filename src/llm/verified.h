#pragma once

#include <string>
#include <vector>

#include "llm/context.h"
#include "match/reading.h"

namespace fundqa {

// A row of fundqa.verified.
struct Verified {
  std::string question;
  std::string plan;                // JSON, as in fundqa.answer.plan
  std::vector<Readable> readable;  // the tables that it was approved for
  std::string approved_by;
};

// The question without what cannot change its meaning: case, spacing and the closing punctuation.
std::string question_key(const std::string& question);

// Whether the entry has a say in this question. Owning some table gives none in questions about other tables.
bool may_speak_to(const LlmContext& context, const Verified& entry, const Question& question);

// Both give only entries whose tables the caller may ask about, the best first.
std::vector<Verified> verified_as(const LlmContext& context, const std::string& question);
std::vector<Verified> verified_near(const LlmContext& context, const Question& question);

}  // namespace fundqa
