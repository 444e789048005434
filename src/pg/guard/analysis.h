// Lets fundqa see, and stop, the very tree that SPI is about to run.
#pragma once

#include "pg/runtime/boundary.h"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace fundqa::pg {

using ::Query;  // not the core's

// Called once, as the library loads.
void install_analysis_hooks();

// Watches the first parse analysis of its lifetime. PostgreSQL calls its methods, so they may ereport, but
// must neither throw nor hold an object with a destructor.
class AnalysisObserver {
 public:
  AnalysisObserver();
  virtual ~AnalysisObserver();
  AnalysisObserver(const AnalysisObserver&) = delete;
  AnalysisObserver& operator=(const AnalysisObserver&) = delete;

  // Analysis itself is about to run a function, as when a literal meets a domain's CHECK.
  virtual void before_function(Oid /*function*/) noexcept {}

  // Before views and policies are expanded.
  virtual void after_analysis(Query* query) noexcept = 0;

  // Whether no analysis has been seen yet.
  [[nodiscard]] bool waiting() const;
};

}  // namespace fundqa::pg
