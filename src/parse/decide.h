#pragma once

#include <functional>
#include <variant>

#include "catalog/catalog.h"
#include "parse/grammar.h"
#include "parse/request.h"
#include "plan/proposal.h"

namespace fundqa::parse {

extern const Subject tables;

// What the conversation makes of a parsed question.
struct Context {
  const Dataset* in_mind = nullptr;
  // Edits the request and gives true, if it follows up an earlier one. May throw Misfit.
  std::function<bool(Request&)> follow_up = {};
};

// A rule took every word, and one plan is left that makes sense; or one question back that any reader would
// ask.
struct Sure {
  Proposal proposal;
  Request request;
};

// Several plans are left.
struct Doubtful {
  Pass pass;
};

// No parse spans the question, or none makes sense.
struct Unread {
  Pass pass;
};

// Throws Refusal where the whole question parses, but the data lacks the name or the period in it.
std::variant<Sure, Doubtful, Unread> decide(const std::string& question, const std::string& language,
                                            const Context& context, Catalog& catalog);

// Where a reply goes in the notes of a question back.
constexpr std::string_view gap = "___";

}  // namespace fundqa::parse
