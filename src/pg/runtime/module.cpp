#include "pg/functions/memory.h"
#include "pg/guard/analysis.h"
#include "pg/runtime/boundary.h"
#include "pg/runtime/settings.h"
#include "pg/runtime/snapshot.h"

extern "C" {
PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init() {
  fundqa::pg::define_settings();
  fundqa::pg::install_analysis_hooks();
  fundqa::pg::install_change_callbacks();
  fundqa::pg::install_discard_hook();
}
}
