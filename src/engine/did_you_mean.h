#pragma once

#include <functional>
#include <string>
#include <vector>

#include "match/reading.h"

namespace fundqa {

// Whether the rules are sure of a plan for a question, and that passes the check. May throw Refusal for no.
using Answerable = std::function<bool(const std::string& question)>;

// Up to three whole questions that are answerable: this one, with something near in meaning in place of its
// unread words. None without word vectors.
std::vector<std::string> did_you_mean(const Question& question, Catalog& catalog, Database& database,
                                      const Answerable& is_answerable);

}  // namespace fundqa
