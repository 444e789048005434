#pragma once

#include <cstdint>

#include "base/database.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "utils/resowner.h"
#include "utils/snapshot.h"
}

namespace fundqa::pg {

// Called once, as the library loads.
void install_change_callbacks();

// One view of the data for all the queries of a call, so that an answer and its proof agree.
class CallSnapshot {
 public:
  CallSnapshot() = default;
  ~CallSnapshot() { release(); }
  CallSnapshot(const CallSnapshot&) = delete;
  CallSnapshot& operator=(const CallSnapshot&) = delete;

  // Makes it active, with the transaction's own writes so far, until the subtransaction is rolled back.
  void activate();

  // The next use takes a new one.
  void release();

  // As those of Database.
  std::uint64_t version();
  SchemaChanges schema_changes(std::uint64_t since_mark);

  // TRUNCATE and table rewrites hide rows from older snapshots, so that a query would count none. Throws
  // a serialization failure if that may have happened to a table that is locked now.
  void check_tables_unchanged() const;

 private:
  Snapshot get();

  ResourceOwner owner_ = CurrentResourceOwner;
  Snapshot snapshot_ = nullptr;
  std::uint64_t invalidations_before_ = 0;
};

}  // namespace fundqa::pg
