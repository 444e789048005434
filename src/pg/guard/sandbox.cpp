#include "pg/guard/sandbox.h"

#include <csignal>
#include <exception>

#include "base/error.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "access/xact.h"
#include "miscadmin.h"
#include "storage/latch.h"
#include "utils/memutils.h"
#include "utils/resowner.h"
#include "utils/timeout.h"
}

namespace fundqa::pg {
namespace {

volatile std::sig_atomic_t timer_cancelled_query = 0;

void on_time_limit() {
  if (QueryCancelPending != 0) return;  // that cancel is somebody else's, and must pass
  timer_cancelled_query = 1;
  QueryCancelPending = 1;
  InterruptPending = 1;
  SetLatch(MyLatch);
}

// Cancels the query after a while. statement_timeout cannot be changed in mid-statement.
class Timer {
 public:
  void start(std::chrono::milliseconds limit) {
    // On first use: a preloaded library starts before the backend resets its timeouts.
    static const TimeoutId registered =
        call([]() noexcept { return RegisterTimeout(USER_TIMEOUT, on_time_limit); });
    if (get_timeout_active(registered)) return;  // a view asks a question: the outer limit holds
    id_ = registered;
    statement_timer_ran_ = get_timeout_active(STATEMENT_TIMEOUT);
    call([&]() noexcept { enable_timeout_after(registered, static_cast<int>(limit.count())); });
  }

  // Whether this timer, and nothing else, has cancelled the query.
  bool stop() {
    if (!id_) return false;
    disable_timeout(*id_, false);
    if (timer_cancelled_query == 0) return false;
    timer_cancelled_query = 0;
    return !statement_timer_ran_ || get_timeout_active(STATEMENT_TIMEOUT);
  }

 private:
  std::optional<TimeoutId> id_;
  bool statement_timer_ran_ = false;
};

// The rollback undoes both.
void forbid_changes() {
  XactReadOnly = true;
  Oid user = InvalidOid;
  int context = 0;
  GetUserIdAndSecContext(&user, &context);
  SetUserIdAndSecContext(user, context | SECURITY_RESTRICTED_OPERATION | SECURITY_LOCAL_USERID_CHANGE);
}

// Nothing for an error that must reach the client: a cancel, a recovery conflict, a failing disk.
std::optional<Reason> reason_for(int sqlstate) {
  if (sqlstate == ERRCODE_INSUFFICIENT_PRIVILEGE || sqlstate == ERRCODE_READ_ONLY_SQL_TRANSACTION) {
    return Reason::not_allowed;
  }
  if (sqlstate == ERRCODE_LOCK_NOT_AVAILABLE) return Reason::timed_out;
  if (sqlstate == ERRCODE_DATA_CORRUPTED || sqlstate == ERRCODE_INDEX_CORRUPTED) return std::nullopt;
  switch (ERRCODE_TO_CATEGORY(sqlstate)) {
    case ERRCODE_OPERATOR_INTERVENTION:
    case ERRCODE_TRANSACTION_ROLLBACK:
    case ERRCODE_SYSTEM_ERROR:
      return std::nullopt;
    case ERRCODE_CONNECTION_EXCEPTION:  // to a foreign server, which may be back later
      return Reason::timed_out;
    case ERRCODE_INSUFFICIENT_RESOURCES:
    case ERRCODE_PROGRAM_LIMIT_EXCEEDED:
      return Reason::too_large;
    default:
      return Reason::invalid_plan;
  }
}

// Sound SQL too can meet a figure or a date that is out of range, or a text that the encoding lacks.
bool is_about_values(int sqlstate) {
  return sqlstate == ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE || sqlstate == ERRCODE_DATETIME_FIELD_OVERFLOW ||
         sqlstate == ERRCODE_UNTRANSLATABLE_CHARACTER || sqlstate == ERRCODE_CHARACTER_NOT_IN_REPERTOIRE;
}

}  // namespace

void run_in_sandbox(std::chrono::milliseconds time_limit, const std::function<void()>& work) {
  MemoryContext outer_memory = CurrentMemoryContext;
  ResourceOwner outer_owner = CurrentResourceOwner;
  MemoryContext scratch = call([&]() noexcept {
    BeginInternalSubTransaction(nullptr);
    forbid_changes();
    return AllocSetContextCreate(outer_memory, "fundqa sandbox", ALLOCSET_DEFAULT_SIZES);
  });
  MemoryContextSwitchTo(scratch);

  Timer timer;
  ErrorData* error = nullptr;
  std::exception_ptr exception;
  try {
    timer.start(time_limit);
    work();
  } catch (const PgError& failure) {
    error = failure.data;
  } catch (...) {
    exception = std::current_exception();
  }
  const bool timed_out = timer.stop();
  const bool cancelled = error != nullptr && error->sqlerrcode == ERRCODE_QUERY_CANCELED;
  if (timed_out && !cancelled) QueryCancelPending = 0;  // the work ended before it noticed

  call([]() noexcept { RollbackAndReleaseCurrentSubTransaction(); });
  MemoryContextSwitchTo(outer_memory);
  CurrentResourceOwner = outer_owner;

  if (timed_out && cancelled) {
    exception = std::make_exception_ptr(
        Refusal(Reason::timed_out, "The query took longer than fundqa.query_timeout, which is " +
                                       std::to_string(time_limit.count()) + " ms."));
  } else if (error != nullptr) {
    const std::optional<Reason> reason = reason_for(error->sqlerrcode);
    if (!reason) throw PgError{error};  // it lives in `scratch`, which the abort frees
    // Not the hint, which may name a hidden column.
    const std::string text = "The query cannot run: " + to_utf8(error->message) + ".";
    const bool is_faulty = reason == Reason::invalid_plan && !is_about_values(error->sqlerrcode);
    exception = is_faulty ? std::make_exception_ptr(FaultySql(text))
                          : std::make_exception_ptr(Refusal(*reason, text));
  }
  MemoryContextDelete(scratch);
  if (exception) std::rethrow_exception(exception);
}

}  // namespace fundqa::pg
