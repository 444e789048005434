#pragma once

#include <string>

#include "answer/answer.h"
#include "base/settings.h"
#include "pg/functions/memory.h"
#include "pg/runtime/boundary.h"

namespace fundqa::pg {

// A question as a SQL function receives it.
struct Request {
  std::string question;
  Settings settings;
  ConversationName conversation;
  bool remembers = false;
};

// From the arguments (question): part of the connection's conversation.
Request connection_request(FunctionCallInfo fcinfo);

// From the arguments (question, conversation, options).
Request named_request(FunctionCallInfo fcinfo);

// From the arguments (question, options), which start at `first`: part of no conversation.
Request lone_request(FunctionCallInfo fcinfo, int first = 0);

// Both keep the log; only the first adds to the conversation.
Answer answer_request(const Request& request);
Answer explain_request(const Request& request);

// For a function whose result has no room for a status.
void require_answered(const Answer& answer);

}  // namespace fundqa::pg
