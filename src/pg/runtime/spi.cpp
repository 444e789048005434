#include "pg/runtime/spi.h"

#include "pg/runtime/boundary.h"

extern "C" {
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/plancache.h"
}

namespace fundqa::pg {
namespace {

constexpr std::size_t max_result_megabytes = 128;  // a jsonb value holds 256 at most

// How to spell the values of one result column.
struct ColumnWriter {
  const char* name;
  const char* type_name;
  Oid base_type;
  Column::Kind kind;
  FmgrInfo output;
  FmgrInfo to_json;  // only for Kind::json
};

Column::Kind kind_of(Oid type) {
  switch (type) {
    case INT2OID:
    case INT4OID:
    case INT8OID:
    case FLOAT4OID:
    case FLOAT8OID:
    case NUMERICOID:
      return Column::Kind::number;
    case BOOLOID:
      return Column::Kind::boolean;
    case JSONOID:
    case JSONBOID:
      return Column::Kind::json;
    default:
      return type_is_array(type) || type_is_rowtype(type) || type == RECORDARRAYOID ? Column::Kind::json
                                                                                    : Column::Kind::text;
  }
}

void prepare_writer(ColumnWriter& writer, Form_pg_attribute attribute) {
  writer.name = pstrdup(NameStr(attribute->attname));
  writer.type_name = format_type_with_typemod(attribute->atttypid, attribute->atttypmod);
  writer.base_type = getBaseType(attribute->atttypid);
  writer.kind = kind_of(writer.base_type);
  Oid output = InvalidOid;
  bool is_varlena = false;
  getTypeOutputInfo(writer.kind == Column::Kind::json ? JSONBOID : writer.base_type, &output, &is_varlena);
  fmgr_info(output, &writer.output);
  if (writer.kind == Column::Kind::json) {
    // to_jsonb learns its argument's type from the expression that calls it.
    List* arguments = lappend(NIL, makeNullConst(writer.base_type, -1, InvalidOid));
    fmgr_info(F_TO_JSONB, &writer.to_json);
    writer.to_json.fn_expr = reinterpret_cast<Node*>(
        makeFuncExpr(F_TO_JSONB, JSONBOID, arguments, InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL));
  }
}

const char* without_exponent(const char* number) {
  if (strchr(number, 'e') == nullptr) return number;
  const Datum exact = DirectFunctionCall3(numeric_in, CStringGetDatum(number), ObjectIdGetDatum(InvalidOid),
                                          Int32GetDatum(-1));
  return DatumGetCString(DirectFunctionCall1(numeric_out, exact));
}

const char* spell(ColumnWriter& writer, Datum value) {
  switch (writer.base_type) {
    case BOOLOID:
      return DatumGetBool(value) ? "true" : "false";
    case DATEOID:
    case TIMESTAMPOID:
    case TIMESTAMPTZOID:
      return JsonEncodeDateTime(nullptr, value, writer.base_type, nullptr);
    case FLOAT4OID:
    case FLOAT8OID:
      return without_exponent(OutputFunctionCall(&writer.output, value));
    default:
      if (writer.kind == Column::Kind::json) value = FunctionCall1(&writer.to_json, value);
      return OutputFunctionCall(&writer.output, value);
  }
}

// Receives rows from the executor. It keeps them in PostgreSQL's memory, since it must not throw.
struct Collector {
  DestReceiver receiver;  // first, so that a pointer to it is one to the whole
  MemoryContext memory;
  std::size_t max_rows;
  int width;
  ColumnWriter* writers;
  List* cells;  // row after row
  std::size_t row_count;
  std::size_t bytes;
  bool truncated;
};

void start_collecting(DestReceiver* receiver, int /*operation*/, TupleDesc shape) {
  auto& self = *reinterpret_cast<Collector*>(receiver);
  MemoryContext previous = MemoryContextSwitchTo(self.memory);
  self.width = shape->natts;
  self.writers = static_cast<ColumnWriter*>(palloc0(sizeof(ColumnWriter) * shape->natts));
  self.cells = NIL;  // of several statements, the last counts
  self.row_count = 0;
  for (int i = 0; i < self.width; ++i) prepare_writer(self.writers[i], TupleDescAttr(shape, i));
  MemoryContextSwitchTo(previous);
}

bool collect_row(TupleTableSlot* slot, DestReceiver* receiver) {
  auto& self = *reinterpret_cast<Collector*>(receiver);
  if (self.row_count == self.max_rows) {
    self.truncated = true;
    return false;
  }
  slot_getallattrs(slot);
  MemoryContext previous = MemoryContextSwitchTo(self.memory);
  for (int i = 0; i < self.width; ++i) {
    const char* cell = slot->tts_isnull[i] ? nullptr : spell(self.writers[i], slot->tts_values[i]);
    self.cells = lappend(self.cells, const_cast<char*>(cell));
    self.bytes += strlen(self.writers[i].name) + (cell == nullptr ? 0 : strlen(cell)) + sizeof(cell);
  }
  MemoryContextSwitchTo(previous);
  ++self.row_count;
  if (self.bytes > max_result_megabytes << 20) {
    ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                    errmsg("result is larger than %zu MB", max_result_megabytes)));
  }
  return true;
}

Rows collected_rows(const Collector& collector) {
  Rows rows;
  rows.truncated = collector.truncated;
  for (const ColumnWriter& writer : std::span(collector.writers, collector.width)) {
    rows.columns.push_back({to_utf8(writer.name), to_utf8(writer.type_name), writer.kind});
  }
  rows.cells.resize(collector.row_count);
  int next = 0;
  for (std::vector<Cell>& row : rows.cells) {
    row.reserve(collector.width);
    for (int i = 0; i < collector.width; ++i) {
      const auto* cell = static_cast<const char*>(list_nth(collector.cells, next++));
      row.push_back(cell == nullptr ? Cell{} : to_utf8(cell));
    }
  }
  return rows;
}

ParamListInfo text_parameters(const std::vector<Cell>& parameters) {
  if (parameters.empty()) return nullptr;
  ParamListInfo list = call([&]() noexcept { return makeParamList(static_cast<int>(parameters.size())); });
  ParamExternData* slot = list->params;
  for (const Cell& parameter : parameters) {
    *slot++ = {parameter ? text_datum(*parameter) : Datum{}, !parameter, PARAM_FLAG_CONST, TEXTOID};
  }
  return list;
}

// `execute` is one of SPI's functions, with all but its options bound.
template <typename Execute>
Rows collect(const std::vector<Cell>& parameters, const SpiOptions& options, Execute execute) {
  Collector collector{};
  const auto nothing = [](DestReceiver*) {};
  collector.receiver = {collect_row, start_collecting, nothing, nothing, DestTuplestore};
  collector.memory = CurrentMemoryContext;
  collector.max_rows = options.max_rows;

  // The receiver keeps the cap: a row count given to SPI would turn parallel query off.
  SPIExecuteOptions execution{};
  execution.params = text_parameters(parameters);
  execution.read_only = options.read_only;
  execution.dest = &collector.receiver;
  call([&]() noexcept {
    SPI_connect();
    const int result = execute(&execution);
    if (result < 0) elog(ERROR, "could not run a statement: %s", SPI_result_code_string(result));
    SPI_finish();
  });
  return collected_rows(collector);
}

}  // namespace

Rows run_spi(const std::string& sql, const std::vector<Cell>& parameters, const SpiOptions& options) {
  const char* text = to_server(sql);
  return collect(parameters, options, [&](const SPIExecuteOptions* execution) noexcept {
    return SPI_execute_extended(text, execution);
  });
}

Prepared::Prepared(const std::string& sql, std::size_t parameter_count) {
  const char* text = to_server(sql);
  std::vector<Oid> types(parameter_count, TEXTOID);
  plan_ = call([&]() noexcept {
    SPI_connect();
    SPIPlanPtr plan = SPI_prepare_cursor(text, static_cast<int>(types.size()), types.data(),
                                         CURSOR_OPT_GENERIC_PLAN | CURSOR_OPT_PARALLEL_OK);
    if (plan == nullptr) elog(ERROR, "could not prepare a statement: %s", SPI_result_code_string(SPI_result));
    SPI_keepplan(plan);
    SPI_finish();
    return plan;
  });
}

Prepared::~Prepared() { SPI_freeplan(plan_); }

void Prepared::revalidate() const {
  call([&]() noexcept {
    SPI_connect();
    CachedPlan* current = SPI_plan_get_cached_plan(plan_);
    SPI_finish();
    ReleaseCachedPlan(current, CurrentResourceOwner);
  });
}

Rows Prepared::run(const std::vector<Cell>& parameters, const SpiOptions& options) const {
  return collect(parameters, options, [&](const SPIExecuteOptions* execution) noexcept {
    return SPI_execute_plan_extended(plan_, execution);
  });
}

}  // namespace fundqa::pg
