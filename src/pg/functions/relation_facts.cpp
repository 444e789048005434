// What PostgreSQL's catalogs say about a relation, for catalog/table.cpp. It reads the catalogs' caches,
// which costs a new connection far less than planning a query would, and it takes no lock on the relation.
#include "base/json.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/stratnum.h"
#include "access/table.h"
#include "catalog/pg_am.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_class.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_index.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_opclass.h"
#include "catalog/pg_partitioned_table.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "commands/comment.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/syscache.h"
}

namespace fundqa::pg {
namespace {

template <typename Form>
const Form* form_of(HeapTuple row) {
  return row == nullptr ? nullptr : reinterpret_cast<const Form*>(GETSTRUCT(row));
}

// A copy; null if it has been dropped meanwhile.
template <typename Form>
const Form* cached_row(int cache, Oid oid) {
  return form_of<Form>(call([&]() noexcept { return SearchSysCacheCopy1(cache, ObjectIdGetDatum(oid)); }));
}

// Copies of the rows of a catalog whose `column`, which starts `index`, holds the OID.
std::vector<HeapTuple> catalog_rows(Oid catalog, Oid index, AttrNumber column, Oid oid) {
  const List* found = call([&]() noexcept {
    Relation table = table_open(catalog, AccessShareLock);
    ScanKeyData key;
    ScanKeyInit(&key, column, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(oid));
    SysScanDesc scan = systable_beginscan(table, index, true, nullptr, 1, &key);
    List* copies = NIL;
    while (HeapTuple row = systable_getnext(scan)) copies = lappend(copies, heap_copytuple(row));
    systable_endscan(scan);
    table_close(table, AccessShareLock);
    return copies;
  });
  std::vector<HeapTuple> rows;
  for (int i = 0; i < list_length(found); ++i) rows.push_back(static_cast<HeapTuple>(list_nth(found, i)));
  return rows;
}

// `get` calls PostgreSQL for a text that may be null.
template <typename Get>
std::string text_from(Get get) {
  const char* text = call(get);
  return text == nullptr ? "" : to_utf8(text);
}

std::string comment_on(Oid object, Oid catalog, int column, int most_characters) {
  return text_from([&]() noexcept {
    char* text = GetComment(object, catalog, column);
    if (text != nullptr) text[pg_mbcharcliplen(text, static_cast<int>(strlen(text)), most_characters)] = '\0';
    return text;
  });
}

class RelationFacts {
 public:
  explicit RelationFacts(const FormData_pg_class& relation) : relation_(relation), oid_(relation.oid) {}

  Json read() && {
    bool dropped = false;
    all_readable_ = call([&]() noexcept {
                      return pg_class_aclcheck_ext(oid_, GetUserId(), ACL_SELECT, &dropped);
                    }) == ACLCHECK_OK;
    add_names();
    for (AttrNumber number = 1; number <= relation_.relnatts; ++number) add_column(number);
    add_indexes();
    add_foreign_keys();
    add_family();
    facts_["keeps_dictionary"] = relation_.relhastriggers && keeps_dictionary();
    facts_["owned"] = call([&]() noexcept { return has_privs_of_role(GetUserId(), relation_.relowner); });
    facts_["visible"] = is_visible();
    facts_["columns"] = Json::array();
    for (auto& [number, column] : columns_) facts_["columns"].push_back(std::move(column));
    return std::move(facts_);
  }

 private:
  void add_names() {
    facts_["oid"] = oid_;
    facts_["schema"] = text_from([&]() noexcept { return get_namespace_name(relation_.relnamespace); });
    facts_["name"] = to_utf8(NameStr(relation_.relname));
    facts_["comment"] = comment_on(oid_, RelationRelationId, 0, 2000);
    const std::string of_schema = comment_on(relation_.relnamespace, NamespaceRelationId, 0, 4000);
    if (of_schema != "standard public schema") facts_["schema_comment"] = of_schema;
  }

  void add_column(AttrNumber number) {
    const auto* column = form_of<FormData_pg_attribute>(
        call([&]() noexcept { return SearchSysCacheCopyAttNum(oid_, number); }));
    if (column == nullptr) return;
    const auto* base =
        cached_row<FormData_pg_type>(TYPEOID, call([&]() noexcept { return getBaseType(column->atttypid); }));
    if (base == nullptr) return;
    bool dropped = false;
    const bool readable =
        all_readable_ || call([&]() noexcept {
          return pg_attribute_aclcheck_ext(oid_, number, GetUserId(), ACL_SELECT, &dropped) == ACLCHECK_OK;
        });
    collations_[number] = column->attcollation;
    columns_[number] = {{"name", to_utf8(NameStr(column->attname))},
                        {"number", number},
                        {"type", text_from([&]() noexcept {
                           return format_type_with_typemod(column->atttypid, column->atttypmod);
                         })},
                        {"base", base->typtype == TYPTYPE_ENUM ? "text" : to_utf8(NameStr(base->typname))},
                        {"comment", comment_on(oid_, RelationRelationId, number, 1000)},
                        {"readable", readable}};
  }

  bool starts_plain_btree(HeapTuple index, AttrNumber column) {
    const auto first_of = [&](AttrNumber vector) {
      bool is_null = false;
      const Datum oids =
          call([&]() noexcept { return SysCacheGetAttr(INDEXRELID, index, vector, &is_null); });
      return reinterpret_cast<const oidvector*>(DatumGetPointer(oids))->values[0];
    };
    const auto* operators = cached_row<FormData_pg_opclass>(CLAOID, first_of(Anum_pg_index_indclass));
    return operators != nullptr && operators->opcdefault && operators->opcmethod == BTREE_AM_OID &&
           first_of(Anum_pg_index_indcollation) == collations_[column];
  }

  void add_index(HeapTuple row) {
    const auto* index = form_of<FormData_pg_index>(row);
    const std::span keys(&index->indkey.values[0], index->indnkeyatts);
    if (!columns_.contains(keys[0])) return;  // an expression
    Json& first = columns_[keys[0]];
    if (starts_plain_btree(row, keys[0])) first["indexed"] = true;
    if (keys.size() == 1) {
      if (index->indisprimary) first["primary"] = true;
      if (index->indisunique) first["unique"] = true;
      return;
    }
    if (columns_.contains(keys[1]) && first["readable"] == true)
      columns_[keys[1]].emplace("indexed_after", Json(first["name"]));
    Json names = Json::array();
    for (const AttrNumber key : keys) {
      if (columns_.contains(key)) names.push_back(columns_[key]["name"]);
    }
    if (index->indisunique && names.size() == keys.size()) facts_["unique_keys"].push_back(names);
  }

  void add_indexes() {
    std::vector<HeapTuple> rows =
        catalog_rows(IndexRelationId, IndexIndrelidIndexId, Anum_pg_index_indrelid, oid_);
    std::ranges::sort(rows, {}, [](HeapTuple row) { return form_of<FormData_pg_index>(row)->indexrelid; });
    for (HeapTuple row : rows) {
      if (form_of<FormData_pg_index>(row)->indisvalid && heap_attisnull(row, Anum_pg_index_indpred, nullptr))
        add_index(row);
    }
  }

  // A key to a partitioned table has a further constraint for each partition, which comes later.
  void add_foreign_keys() {
    std::vector<HeapTuple> rows = catalog_rows(ConstraintRelationId, ConstraintRelidTypidNameIndexId,
                                               Anum_pg_constraint_conrelid, oid_);
    std::ranges::sort(rows, {}, [](HeapTuple row) {
      return std::pair(form_of<FormData_pg_constraint>(row)->conparentid,
                       form_of<FormData_pg_constraint>(row)->oid);
    });
    for (HeapTuple row : rows) {
      const auto* key = form_of<FormData_pg_constraint>(row);
      if (key->contype != CONSTRAINT_FOREIGN) continue;
      int count = 0;
      std::array<AttrNumber, INDEX_MAX_KEYS> own{};
      std::array<AttrNumber, INDEX_MAX_KEYS> other{};
      call([&]() noexcept {
        DeconstructFkConstraintRow(row, &count, own.data(), other.data(), nullptr, nullptr, nullptr, nullptr,
                                   nullptr);
      });
      if (count != 1 || !columns_.contains(own[0])) continue;
      columns_[own[0]].emplace("parent", key->confrelid);
      columns_[own[0]].emplace(
          "parent_column", text_from([&]() noexcept { return get_attname(key->confrelid, other[0], true); }));
    }
  }

  void add_family() {
    const List* family = call([&]() noexcept { return find_all_inheritors(oid_, NoLock, nullptr); });
    bool stored = true;
    double rows = 0;
    for (int i = 0; i < list_length(family); ++i) {
      const auto* member = cached_row<FormData_pg_class>(RELOID, list_nth_oid(family, i));
      if (member == nullptr || member->relkind == RELKIND_PARTITIONED_TABLE) continue;
      stored = stored && (member->relkind == RELKIND_RELATION || member->relkind == RELKIND_MATVIEW);
      rows += std::max(member->reltuples, 0.0F);
    }
    // Rounded, so that an ANALYZE seldom makes a new dataset of an old one.
    facts_["rows"] = call([&]() noexcept { return strtod(psprintf("%.1e", rows), nullptr); });
    facts_["has_children"] = relation_.relhassubclass;
    facts_["plain"] = relation_.relkind == RELKIND_RELATION && !relation_.relhassubclass &&
                      !call([&]() noexcept { return has_superclass(oid_); });
    facts_["cacheable"] =
        stored && call([&]() noexcept { return check_enable_rls(oid_, InvalidOid, true); }) != RLS_ENABLED;
    if (stored) return;
    facts_["untrusted"] = is_of_lesser_role();
    if (relation_.relkind == RELKIND_PARTITIONED_TABLE && all_readable_) add_shard_key();
  }

  void add_shard_key() {
    const auto* key = cached_row<FormData_pg_partitioned_table>(PARTRELID, oid_);
    if (key == nullptr) return;
    for (const AttrNumber number : std::span(&key->partattrs.values[0], key->partnatts)) {
      if (columns_.contains(number)) facts_["shard_key"].push_back(columns_[number]["name"]);
    }
  }

  // As Table::untrusted.
  [[nodiscard]] bool is_of_lesser_role() const {
    return call([&]() noexcept {
      const Oid caller = GetUserId();
      return relation_.relowner != caller && !superuser_arg(relation_.relowner) &&
             (is_member_of_role(caller, ROLE_PG_EXECUTE_SERVER_PROGRAM) ||
              is_member_of_role(caller, ROLE_PG_WRITE_SERVER_FILES));
    });
  }

  [[nodiscard]] bool keeps_dictionary() const {
    const auto files_names = [](HeapTuple row) {
      const auto* trigger = form_of<FormData_pg_trigger>(row);
      return (trigger->tgenabled == 'O' || trigger->tgenabled == 'A') &&
             text_from([&]() noexcept { return get_func_name(trigger->tgfoid); }) == "_keep_dictionary";
    };
    return std::ranges::count_if(
               catalog_rows(TriggerRelationId, TriggerRelidNameIndexId, Anum_pg_trigger_tgrelid, oid_),
               files_names) == 3;
  }

  [[nodiscard]] bool is_visible() const {
    const auto readable = [](const auto& column) { return column.second.value("readable", false); };
    return (all_readable_ || std::ranges::any_of(columns_, readable)) && call([&]() noexcept {
             return SearchSysCacheExists1(NAMESPACEOID, ObjectIdGetDatum(relation_.relnamespace)) &&
                    DatumGetBool(DirectFunctionCall2(has_schema_privilege_id,
                                                     ObjectIdGetDatum(relation_.relnamespace),
                                                     CStringGetTextDatum("USAGE")));
           });
  }

  const FormData_pg_class& relation_;
  Oid oid_;
  bool all_readable_ = false;
  Json facts_ = Json::object();
  std::map<AttrNumber, Json> columns_;
  std::map<AttrNumber, Oid> collations_;
};

}  // namespace

// Null for a relation that is gone, and with `only_visible` for one that the caller cannot read.
FUNDQA_FUNCTION(fundqa_relation_facts) {
  const auto* relation = cached_row<FormData_pg_class>(RELOID, PG_GETARG_OID(0));
  if (relation == nullptr) PG_RETURN_NULL();
  const Json facts = RelationFacts(*relation).read();
  if (facts["visible"] == false && PG_GETARG_BOOL(1)) PG_RETURN_NULL();
  return text_datum(json_text(facts));
}

}  // namespace fundqa::pg
