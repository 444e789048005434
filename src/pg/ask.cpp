// The SQL functions that return a fundqa.answer.
#include "pg/answer_row.h"
#include "pg/backend.h"
#include "pg/log.h"
#include "pg/memory.h"
#include "pg/settings.h"

namespace fundqa::pg {
namespace {

// A null question is refused as an empty one is, so that a table of questions survives it.
std::string question_argument(FunctionCallInfo fcinfo) {
  return PG_ARGISNULL(0) ? "" : text_argument(fcinfo, 0);
}

// The arguments (question) or (question, conversation, options).
struct Request {
  std::string question;
  Settings settings;
  ConversationName conversation;
  bool remembers = false;
};

Request read_request(FunctionCallInfo fcinfo) {
  Request request;
  request.question = question_argument(fcinfo);
  if (PG_NARGS() == 1) {
    request.settings = current_settings();
    request.remembers = request.settings.memory;
    return request;
  }
  const std::string options = PG_ARGISNULL(2) ? "{}" : jsonb_argument(fcinfo, 2);
  request.settings = settings_with(options);
  if (!PG_ARGISNULL(1)) {
    request.conversation = text_argument(fcinfo, 1);
    // The setting is off for shared roles, which are just those that need names. Only the option counts.
    request.remembers = request.settings.memory || !parse_json(options).contains("memory");
  }
  return request;
}

Turns earlier_turns(const Request& request) {
  return request.remembers ? recall(request.conversation) : Turns{};
}

Datum run_written(FunctionCallInfo fcinfo, const std::string& text,
                  Answer (*run)(const Backend&, const std::string&)) {
  const Settings settings = current_settings();
  const Answer answer = answer_with(settings, [&](const Backend& backend) { return run(backend, text); });
  if (settings.log) log_answer(text, std::nullopt, answer, settings);
  return answer_datum(fcinfo, answer);
}

}  // namespace

FUNDQA_FUNCTION(fundqa_ask) {
  const Request request = read_request(fcinfo);
  Turns turns;
  const Answer answer = answer_with(request.settings, [&](const Backend& backend) {
    turns = earlier_turns(request);
    return ask(backend, request.question, turns);
  });
  if (request.remembers) remember(request.conversation, std::move(turns));
  if (request.settings.log) log_answer(request.question, request.conversation, answer, request.settings);
  return answer_datum(fcinfo, answer);
}

FUNDQA_FUNCTION(fundqa_explain) {
  const Request request = read_request(fcinfo);
  const Answer answer = answer_with(request.settings, [&](const Backend& backend) {
    return explain(backend, request.question, earlier_turns(request));
  });
  if (request.settings.log) log_answer(request.question, request.conversation, answer, request.settings);
  return answer_datum(fcinfo, answer);
}

FUNDQA_FUNCTION(fundqa_run_plan) {
  return run_written(fcinfo, PG_ARGISNULL(0) ? "null" : jsonb_argument(fcinfo, 0), run_plan);
}

FUNDQA_FUNCTION(fundqa_run_sql) { return run_written(fcinfo, question_argument(fcinfo), run_sql); }

FUNDQA_FUNCTION(fundqa_forget) {
  remember(PG_ARGISNULL(0) ? ConversationName{} : text_argument(fcinfo, 0), {});
  PG_RETURN_VOID();
}

}  // namespace fundqa::pg
