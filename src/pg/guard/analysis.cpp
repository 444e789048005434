#include "pg/guard/analysis.h"

#include <utility>

extern "C" {
#include "catalog/objectaccess.h"
#include "parser/analyze.h"
}

namespace fundqa::pg {
namespace {

AnalysisObserver* observer = nullptr;
post_parse_analyze_hook_type next_analysis_hook = nullptr;
object_access_hook_type next_access_hook = nullptr;

void on_analysed(ParseState* state, Query* query, JumbleState* jumble) {
  if (observer != nullptr) std::exchange(observer, nullptr)->after_analysis(query);
  if (next_analysis_hook != nullptr) next_analysis_hook(state, query, jumble);
}

void on_object_access(ObjectAccessType access, Oid catalog, Oid object, int part, void* argument) {
  if (observer != nullptr && access == OAT_FUNCTION_EXECUTE) observer->before_function(object);
  if (next_access_hook != nullptr) next_access_hook(access, catalog, object, part, argument);
}

}  // namespace

void install_analysis_hooks() {
  next_analysis_hook = std::exchange(post_parse_analyze_hook, on_analysed);
  next_access_hook = std::exchange(object_access_hook, on_object_access);
}

AnalysisObserver::AnalysisObserver() { observer = this; }

AnalysisObserver::~AnalysisObserver() {
  if (waiting()) observer = nullptr;
}

bool AnalysisObserver::waiting() const { return observer == this; }

}  // namespace fundqa::pg
