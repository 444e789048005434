// Where C++ meets PostgreSQL. Include this before any other PostgreSQL header.
//
// An ereport is a longjmp, which skips destructors; an exception that reaches PostgreSQL aborts the
// server. So every call into PostgreSQL goes through pg::call, and every SQL function through
// FUNDQA_FUNCTION.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

extern "C" {
#include "postgres.h"

#include "fmgr.h"
}

namespace fundqa::pg {

// A PostgreSQL error on its way through C++ frames. It is no std::exception, so that no ordinary handler
// can swallow a cancel. Only code that has rolled back a subtransaction may absorb one.
struct PgError {
  ErrorData* data;
};

// Runs `body`; gives back the error that it raised, if any.
ErrorData* try_call(void (*body)(void*), void* argument);

// Runs PostgreSQL code, turning its error into PgError. `body` must hold no object with a destructor.
template <typename Body>
auto call(Body body) {
  static_assert(std::is_nothrow_invocable_v<Body>, "an exception must not cross PG_TRY");
  using Result = std::invoke_result_t<Body>;
  if constexpr (std::is_void_v<Result>) {
    ErrorData* error = try_call([](void* erased) { (*static_cast<Body*>(erased))(); }, &body);
    if (error != nullptr) throw PgError{error};
  } else {
    static_assert(std::is_trivially_destructible_v<Result>);
    Result result{};
    call([&]() noexcept { result = body(); });
    return result;
  }
}

// Runs the C++ body of a SQL function, turning any exception into a PostgreSQL error.
Datum run_function(Datum (*body)(FunctionCallInfo), FunctionCallInfo fcinfo);

// The core speaks UTF-8, whatever the server's encoding.
std::string to_utf8(std::string_view server_text);
char* to_server(std::string_view utf8);  // palloc'd

std::string text_argument(FunctionCallInfo fcinfo, int number);
std::string jsonb_argument(FunctionCallInfo fcinfo, int number);  // as JSON text
Datum text_datum(std::string_view utf8);
Datum jsonb_datum(std::string_view json_text);

}  // namespace fundqa::pg

// Defines the SQL-callable function `name`; the body that follows sees `fcinfo` and may throw.
#define FUNDQA_FUNCTION(name)                                                            \
  static Datum name##_body(FunctionCallInfo fcinfo);                                     \
  extern "C" {                                                                           \
  PG_FUNCTION_INFO_V1(name);                                                             \
  Datum name(PG_FUNCTION_ARGS) { return fundqa::pg::run_function(name##_body, fcinfo); } \
  }                                                                                      \
  static Datum name##_body([[maybe_unused]] FunctionCallInfo fcinfo)
