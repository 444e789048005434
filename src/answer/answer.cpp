#include "answer/answer.h"

#include <array>

#include "base/text.h"
#include "compile/select.h"

namespace fundqa {
namespace {

std::string cell_json(const Cell& cell, Column::Kind kind) {
  if (!cell) return "null";
  const bool quoted =
      kind == Column::Kind::text || (kind == Column::Kind::number && !has_digit(*cell));  // NaN
  return quoted ? json_text(*cell) : *cell;
}

}  // namespace

std::string_view status_name(Status status) {
  return std::array{"answered", "refused", "clarify", "chat", "unavailable"}.at(
      static_cast<std::size_t>(status));
}

Answer refused(const Refusal& refusal) {
  constexpr std::array reason_codes = {"not_understood", "unknown_name",  "not_in_data", "out_of_scope",
                                       "not_allowed",    "invalid_plan",  "too_large",   "llm_failed",
                                       "timed_out",      "internal_error"};
  Answer answer;
  answer.answer = "Sorry can not find the answer";
  answer.status = refusal.unavailable() ? Status::unavailable : Status::refused;
  answer.reason_code = reason_codes.at(static_cast<std::size_t>(refusal.code));
  answer.reason = refusal.what();
  answer.suggestions = refusal.suggestions;
  if (refusal.code == Reason::out_of_scope) answer.intent = "out_of_scope";
  return answer;
}

std::vector<std::string> row_keys(const Rows& rows) {
  std::vector<std::string> keys;
  for (const Column& column : rows.columns) take_name(column.name, keys);
  return keys;
}

std::string rows_json(const Rows& rows) {
  std::vector<std::string> keys = row_keys(rows);
  for (std::string& key : keys) key = json_text(key) + ":";
  std::string json = "[";
  for (const std::vector<Cell>& row : rows.cells) {
    json += json.size() == 1 ? "{" : ",{";
    for (std::size_t at = 0; at < keys.size(); ++at) {
      json += (at == 0 ? "" : ",") + keys[at] + cell_json(row[at], rows.columns[at].kind);
    }
    json += "}";
  }
  return json + "]";
}

}  // namespace fundqa
