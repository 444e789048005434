// fundqa.chart. Its argument may have been stored or made by hand, so nothing in it is taken on trust.
#include "answer/chart.h"

#include "answer/headings.h"
#include "base/text.h"
#include "pg/runtime/backend.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "executor/executor.h"
#include "utils/builtins.h"
}

namespace fundqa::pg {
namespace {

// As text, which is empty for a null.
std::string answer_attribute(FunctionCallInfo fcinfo, const char* name, PGFunction output) {
  return to_utf8(call([&]() noexcept -> const char* {
    bool is_null = false;
    const Datum value = GetAttributeByName(PG_GETARG_HEAPTUPLEHEADER(0), name, &is_null);
    return is_null ? "" : DatumGetCString(DirectFunctionCall1(output, value));
  }));
}

Column column_of_chart(const Json& entry) {
  Column column{text_member(entry, "name"), text_member(entry, "type")};
  if (column.type == "boolean") column.kind = Column::Kind::boolean;
  for (const char* type : {"smallint", "integer", "bigint", "numeric", "real", "double precision"}) {
    if (column.type.starts_with(type)) column.kind = Column::Kind::number;
  }
  return column;
}

// PostgreSQL takes the rows apart, since a JSON number would be a double here.
Rows rows_of_chart(const std::string& rows_text, const Json& columns) {
  Rows rows;
  std::vector<std::string> cells;
  for (const Json& entry : columns) {
    rows.columns.push_back(column_of_chart(entry));
    cells.push_back("r ->> " + quote_literal(rows.columns.back().name));
  }
  try {
    rows.cells =
        open_database(current_settings())
            ->query("SELECT " + join(cells, ", ") + " FROM jsonb_array_elements($1::jsonb) r", {rows_text})
            .cells;
  } catch (const Refusal& refusal) {
    throw Error(refusal.code == Reason::too_large ? "54000" : "22023",
                "could not read the rows of the answer", refusal.what());
  }
  return rows;
}

}  // namespace

FUNDQA_FUNCTION(fundqa_chart) {
  const std::string rows = answer_attribute(fcinfo, "rows", jsonb_out);
  const std::string provenance = answer_attribute(fcinfo, "provenance", jsonb_out);
  if (!rows.starts_with('[') || !provenance.starts_with('{')) PG_RETURN_NULL();
  Answer answer;
  answer.intent = answer_attribute(fcinfo, "intent", textout);
  answer.provenance = parse_json(provenance);
  const Json columns = answer.provenance.value("columns", Json());
  if (!columns.is_array() || columns.empty()) PG_RETURN_NULL();
  answer.rows = rows_of_chart(rows, columns);
  const std::optional<std::string> chart = chart_of(answer);
  if (!chart) PG_RETURN_NULL();
  return jsonb_datum(*chart);
}

}  // namespace fundqa::pg
