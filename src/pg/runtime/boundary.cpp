#include "pg/runtime/boundary.h"

#include <new>

#include "base/error.h"

extern "C" {
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"
}

namespace fundqa::pg {
namespace {

// An exception's texts, on the stack: nothing may allocate or longjmp inside a catch block.
class Failure {
 public:
  void set(int sqlstate, const char* message, const char* detail = "", const char* hint = "") {
    sqlstate_ = sqlstate;
    copy(message_, message);
    copy(detail_, detail);
    copy(hint_, hint);
  }

  [[noreturn]] void raise() const {
    ereport(ERROR, (errcode(sqlstate_), errmsg_internal("%s", converted(message_)),
                    detail_[0] != '\0' ? errdetail_internal("%s", converted(detail_)) : 0,
                    hint_[0] != '\0' ? errhint("%s", converted(hint_)) : 0));
    pg_unreachable();
  }

 private:
  using Text = std::array<char, 1024>;

  // Stops before a character that is cut or invalid.
  static void copy(Text& to, const char* from) {
    strlcpy(to.data(), from, to.size());
    to[pg_encoding_verifymbstr(PG_UTF8, to.data(), static_cast<int>(strlen(to.data())))] = '\0';
  }

  static const char* converted(const Text& text) {
    return pg_any_to_server(text.data(), static_cast<int>(strlen(text.data())), PG_UTF8);
  }

  int sqlstate_ = 0;
  Text message_;
  Text detail_;
  Text hint_;
};

}  // namespace

ErrorData* try_call(void (*body)(void*), void* argument) {
  MemoryContext context = CurrentMemoryContext;
  ErrorData* volatile error = nullptr;
  PG_TRY();
  { body(argument); }
  PG_CATCH();
  {
    MemoryContextSwitchTo(context);
    error = CopyErrorData();
    FlushErrorState();
  }
  PG_END_TRY();
  return error;
}

Datum run_function(Datum (*body)(FunctionCallInfo), FunctionCallInfo fcinfo) {
  ErrorData* original = nullptr;
  Failure failure;
  try {
    return body(fcinfo);
  } catch (const PgError& error) {
    original = error.data;
  } catch (const Error& error) {
    const char* state = error.sqlstate.size() == 5 ? error.sqlstate.c_str() : "XX000";
    failure.set(MAKE_SQLSTATE(state[0], state[1], state[2], state[3], state[4]), error.what(),
                error.detail.c_str(), error.hint.c_str());
  } catch (const Refusal& refusal) {
    failure.set(ERRCODE_DATA_EXCEPTION, refusal.what());
  } catch (const std::bad_alloc&) {
    failure.set(ERRCODE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    failure.set(ERRCODE_INTERNAL_ERROR, "unexpected failure in fundqa", error.what());
  } catch (...) {
    failure.set(ERRCODE_INTERNAL_ERROR, "unexpected failure in fundqa");
  }
  if (original != nullptr) ReThrowError(original);
  failure.raise();
}

std::string to_utf8(std::string_view server_text) {
  if (GetDatabaseEncoding() == PG_UTF8) return std::string(server_text);
  const std::string terminated(server_text);
  return call([&]() noexcept {
    return pg_server_to_any(terminated.c_str(), static_cast<int>(terminated.size()), PG_UTF8);
  });
}

char* to_server(std::string_view utf8) {
  return call([&]() noexcept {
    const char* copy = pnstrdup(utf8.empty() ? "" : utf8.data(), utf8.size());
    return pg_any_to_server(copy, static_cast<int>(strlen(copy)), PG_UTF8);
  });
}

std::string text_argument(FunctionCallInfo fcinfo, int number) {
  const text* value = call([&]() noexcept { return PG_GETARG_TEXT_PP(number); });
  return to_utf8({VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)});
}

std::string jsonb_argument(FunctionCallInfo fcinfo, int number) {
  return to_utf8(call(
      [&]() noexcept { return DatumGetCString(DirectFunctionCall1(jsonb_out, PG_GETARG_DATUM(number))); }));
}

Datum text_datum(std::string_view utf8) {
  const char* converted = to_server(utf8);
  return call([&]() noexcept { return CStringGetTextDatum(converted); });
}

Datum jsonb_datum(std::string_view json_text) {
  const char* converted = to_server(json_text);
  return call([&]() noexcept { return DirectFunctionCall1(jsonb_in, CStringGetDatum(converted)); });
}

}  // namespace fundqa::pg
