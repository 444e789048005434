#include "pg/functions/log.h"

#include "base/text.h"
#include "llm/credentials.h"
#include "pg/runtime/boundary.h"
#include "pg/runtime/owner.h"

extern "C" {
#include "access/xact.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
}

namespace fundqa::pg {
namespace {

Json null_if_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

// An over-long question is refused, but must not fill the log.
std::string clipped(const std::string& text) {
  constexpr int max_bytes = 10'000;
  return text.substr(0,
                     pg_encoding_mbcliplen(PG_UTF8, text.data(), static_cast<int>(text.size()), max_bytes));
}

// Its keys are the columns of fundqa.log.
Json log_entry(const std::string& question, const Cell& conversation, const Answer& answer,
               const Settings& settings) {
  const auto role_name = [](Oid role) {
    return to_utf8(call([&]() noexcept { return GetUserNameFromId(role, false); }));
  };
  Json entry = {{"asked_by", role_name(GetUserId())},
                {"session_role", role_name(GetSessionUserId())},
                {"conversation", conversation ? Json(*conversation) : Json()},
                {"question", clipped(question)},
                {"status", status_name(answer.status)},
                {"reason_code", null_if_empty(answer.reason_code)},
                {"plan", answer.plan},
                {"sql", null_if_empty(answer.sql)},
                {"max_rows", settings.max_rows},
                {"digest", answer.rows.columns.empty() ? Json() : Json(result_digest(answer.rows))}};
  for (const char* key : {"planner", "ms", "input_tokens", "output_tokens"}) {
    entry[key] = answer.trace.contains(key) ? answer.trace[key] : Json();
  }
  return entry;
}

}  // namespace

std::string result_digest(const Rows& rows) {
  std::vector<std::string> lines;
  for (const std::vector<Cell>& row : rows.cells) {
    Json cells = Json::array();
    for (const Cell& cell : row) cells.push_back(cell ? Json(*cell) : Json());
    lines.push_back(json_text(cells));
  }
  std::ranges::sort(lines);
  return sha256_hex(join(lines, ""));
}

void log_answer(const std::string& question, const Cell& conversation, const Answer& answer,
                const Settings& settings) {
  if (!settings.log) return;
  const std::string entry = json_text(log_entry(question, conversation, answer, settings));
  // Even where the table takes it too, since the caller can undo that with ROLLBACK.
  const char* line = to_server(entry);
  call([&]() noexcept {
    ereport(LOG_SERVER_ONLY, (errmsg_internal("fundqa: %s", line), errhidestmt(true), errhidecontext(true)));
  });
  if (XactReadOnly) return;
  const std::string columns =
      "asked_by, session_role, conversation, question, status, reason_code, plan, sql, max_rows, digest, "
      "planner, ms, input_tokens, output_tokens";
  execute_as_owner("log",
                   "INSERT INTO fundqa.log (" + columns + ") SELECT " + columns +
                       " FROM json_populate_record(NULL::fundqa.log, $1::json)",
                   {entry});
  // The reply to "that is wrong" carries the plan of the answer that it is about.
  if (!answer.provenance.contains("disputed")) return;
  execute_as_owner("log", R"(
      UPDATE fundqa.log SET disputed = true WHERE id = (
        SELECT max(l.id) FROM fundqa.log l, json_populate_record(NULL::fundqa.log, $1::json) e
        WHERE l.asked_by = e.asked_by AND l.conversation IS NOT DISTINCT FROM e.conversation
          AND l.status = 'answered' AND l.plan = e.plan))",
                   {entry});
}

}  // namespace fundqa::pg
