#include "base/keywords.h"
#include "engine/warm_up.h"
#include "pg/functions/memory.h"
#include "pg/guard/analysis.h"
#include "pg/runtime/boundary.h"
#include "pg/runtime/settings.h"
#include "pg/runtime/snapshot.h"

extern "C" {
#include "common/keywords.h"
#include "miscadmin.h"
}

namespace {

bool needs_quotes(std::string_view word) {
  const int number = ScanKeywordLookup(std::string(word).c_str(), &ScanKeywords);
  return number >= 0 && ScanKeywordCategories[number] != UNRESERVED_KEYWORD;
}

}  // namespace

extern "C" {
PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init() {
  fundqa::is_sql_keyword = needs_quotes;
  fundqa::pg::define_settings();
  fundqa::pg::install_analysis_hooks();
  fundqa::pg::install_change_callbacks();
  fundqa::pg::install_discard_hook();
  if (process_shared_preload_libraries_in_progress) fundqa::warm_up();
}
}
