#include "pg/analysis.h"
#include "pg/boundary.h"
#include "pg/memory.h"
#include "pg/settings.h"
#include "pg/snapshot.h"

extern "C" {
PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init() {
  fundqa::pg::define_settings();
  fundqa::pg::install_analysis_hooks();
  fundqa::pg::install_change_callbacks();
  fundqa::pg::install_discard_hook();
}
}
