#pragma once

#include <string>
#include <variant>
#include <vector>

#include "plan/plan.h"

namespace fundqa {

struct WrittenSql {
  std::string sql;
};

// A question back.
struct Clarification {
  struct Choice {
    std::string reply;
    std::string question;  // the whole question, as it stands once this is chosen
  };

  std::string text;
  std::vector<Choice> choices;  // the first is the default
};

struct Chat {
  std::string intent;  // concept, meta, chitchat or terminate
  std::string text;
};

// What a planner makes of a question. A planner that refuses throws Refusal.
struct Proposal {
  std::variant<Plan, WrittenSql, Clarification, Chat> content;
  std::vector<std::string> assumptions;  // whole sentences
  bool follows_up = false;               // it depends on the conversation
  std::string notes;                     // the planner's own; given back in Turn::notes
  std::vector<std::string> warnings;     // for provenance
};

}  // namespace fundqa
