#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace fundqa {

// Misuse or bad input: reaches the client as an ordinary ERROR. Texts follow PostgreSQL's message style.
struct Error : std::runtime_error {
  Error(std::string sqlstate, const std::string& message, std::string detail = {}, std::string hint = {})
      : runtime_error(message),
        sqlstate(std::move(sqlstate)),
        detail(std::move(detail)),
        hint(std::move(hint)) {}

  std::string sqlstate;
  std::string detail;
  std::string hint;
};

// Users' programs depend on these names: fundqa.answer.reason_code.
enum class Reason {
  not_understood,  // the words could not be read
  unknown_name,    // no such stored value in the table asked about
  not_in_data,     // no such field, period or figure
  out_of_scope,    // not a question about data, or a request to change it
  not_allowed,     // stopped by the guard, by privileges or by fundqa.intents
  invalid_plan,    // a plan or SQL that is malformed, or would give a misleading figure
  too_large,       // beyond a stated limit
  llm_failed,      // with status "unavailable"
  timed_out,       // with status "unavailable"
  internal_error,  // a fault in fundqa
};

// There is no answer. Any stage may throw this; the engine turns it into a row.
struct Refusal : std::runtime_error {
  Refusal(Reason code, const std::string& reason, std::vector<std::string> suggestions = {})
      : runtime_error(reason), code(code), suggestions(std::move(suggestions)) {}

  // Whether the same question might be answered later.
  [[nodiscard]] bool unavailable() const { return code == Reason::llm_failed || code == Reason::timed_out; }

  Reason code;
  std::vector<std::string> suggestions;
};

// SQL failed in a way that only its author can explain. Where that is fundqa, it is an internal_error.
struct FaultySql : Refusal {
  explicit FaultySql(const std::string& reason) : Refusal(Reason::invalid_plan, reason) {}
};

// Throws the Refusal for a fault that the plan's author could mend.
[[noreturn]] inline void reject(const std::string& reason) { throw Refusal(Reason::invalid_plan, reason); }

}  // namespace fundqa
