// The SQL functions that answer in one row, or in lines of text.
#include "engine/display.h"
#include "engine/shortlist.h"
#include "pg/functions/answer_row.h"
#include "pg/functions/log.h"
#include "pg/functions/request.h"
#include "pg/functions/result_set.h"
#include "pg/runtime/backend.h"

extern "C" {
#include "mb/pg_wchar.h"
}

namespace fundqa::pg {
namespace {

Datum run_written(FunctionCallInfo fcinfo, const std::string& text,
                  Answer (*run)(const Backend&, const std::string&)) {
  const Settings settings = current_settings();
  const Answer answer = answer_with(settings, [&](const Backend& backend) {
    return with_shortlist(backend, text, {}, [&](const Backend& offered) { return run(offered, text); });
  });
  log_answer(text, std::nullopt, answer, settings);
  return answer_datum(fcinfo, answer);
}

}  // namespace

FUNDQA_FUNCTION(fundqa_ask) { return answer_datum(fcinfo, answer_request(connection_request(fcinfo))); }

FUNDQA_FUNCTION(fundqa_ask_named) { return answer_datum(fcinfo, answer_request(named_request(fcinfo))); }

FUNDQA_FUNCTION(fundqa_explain) { return answer_datum(fcinfo, explain_request(connection_request(fcinfo))); }

FUNDQA_FUNCTION(fundqa_run_plan) {
  return run_written(fcinfo, PG_ARGISNULL(0) ? "null" : jsonb_argument(fcinfo, 0), run_plan);
}

FUNDQA_FUNCTION(fundqa_run_sql) {
  return run_written(fcinfo, PG_ARGISNULL(0) ? "" : text_argument(fcinfo, 0), run_sql);
}

FUNDQA_FUNCTION(fundqa_show) {
  const bool unicode = GetDatabaseEncoding() == PG_UTF8 && pg_get_client_encoding() == PG_UTF8;
  const Answer answer = answer_request(connection_request(fcinfo));
  ResultSet result(fcinfo);
  for (const std::string& line : display(answer, unicode ? Glyphs::blocks : Glyphs::ascii))
    result.add({line});
  return ResultSet::done;
}

FUNDQA_FUNCTION(fundqa_forget) {
  remember(PG_ARGISNULL(0) ? ConversationName{} : text_argument(fcinfo, 0), {});
  PG_RETURN_VOID();
}

}  // namespace fundqa::pg
