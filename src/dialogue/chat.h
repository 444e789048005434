#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dialogue/turn.h"
#include "match/reading.h"

namespace fundqa {

// The reply to a question that is about the conversation, the datasets or a term, and not about figures.
std::optional<Chat> route_chat(const Question& question, const Turns& turns, Catalog& catalog);

// Questions that the dataset can answer.
std::vector<std::string> example_questions(const Dataset& dataset, const std::string& language);

}  // namespace fundqa
