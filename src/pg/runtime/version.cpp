#include "pg/runtime/version.h"

#include "base/error.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/stratnum.h"
#include "access/table.h"
#include "catalog/pg_extension.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"
}

namespace fundqa::pg {
namespace {

constexpr std::string_view library_version = "0.2.0";  // as in fundqa.control

const char* installed_version() {
  Relation extensions = table_open(ExtensionRelationId, AccessShareLock);
  ScanKeyData key;
  ScanKeyInit(&key, Anum_pg_extension_extname, BTEqualStrategyNumber, F_NAMEEQ, CStringGetDatum("fundqa"));
  SysScanDesc scan = systable_beginscan(extensions, ExtensionNameIndexId, true, nullptr, 1, &key);
  HeapTuple row = systable_getnext(scan);
  bool is_null = false;
  const char* version = row == nullptr
                            ? "none"
                            : TextDatumGetCString(heap_getattr(row, Anum_pg_extension_extversion,
                                                               RelationGetDescr(extensions), &is_null));
  systable_endscan(scan);
  table_close(extensions, AccessShareLock);
  return version;
}

}  // namespace

void require_updated_extension() {
  const std::string installed = call([]() noexcept { return installed_version(); });
  if (installed == library_version) return;
  throw Error("55000", "extension \"fundqa\" must be updated",
              "The database has version " + installed + ", and the library is version " +
                  std::string(library_version) + ".",
              "Run ALTER EXTENSION fundqa UPDATE as a superuser, on a new connection.");
}

}  // namespace fundqa::pg
