#include "check/unions.h"

#include "check/scope.h"
#include "check/typing.h"

namespace fundqa {
namespace {

std::vector<QueryColumn> visible_columns(const Query& step) {
  std::vector<QueryColumn> columns = step.columns;
  std::erase_if(columns, std::mem_fn(&QueryColumn::hidden));
  return columns;
}

// Keeps of a column only what also holds for the one that is put under it.
void unite_column(QueryColumn& whole, const QueryColumn& other, const std::string& other_step) {
  const Expr written = Expr::call("union", {Expr::name(whole.name), Expr::name(other.name, other_step)});
  Term& term = whole.term;
  Term added = column_term(other);
  make_comparable(term, added, written);
  if (term.calendar != added.calendar) reject(expr_text(written) + " mixes different units of time");
  if (term.is_numeric()) {
    const Term sum = typed_call(Expr::call("+", written.args), {term, added});
    term.type = sum.type;
    term.unit = sum.unit;
    term.balance = sum.balance;
    term.currency_field = sum.currency_field;
  }
  if (term.field != added.field) term.field = nullptr;
  if (term.measure == MeasureKind::unknown) term.measure = added.measure;
  if (whole.rollup != other.rollup) whole.rollup = Rollup::none;
}

}  // namespace

Query united(const std::vector<const Query*>& steps) {
  Query whole;
  whole.name = steps[0]->name;
  whole.columns = visible_columns(*steps[0]);
  for (QueryColumn& column : whole.columns) column.term = column_term(column);
  for (const Query* step : steps) {
    const std::vector<QueryColumn> columns = visible_columns(*step);
    if (columns.size() != whole.columns.size())
      reject("a union needs as many columns in " + step->name + " as in " + whole.name);
    Query& part = whole.unions.emplace_back();
    part.from = step->name;
    for (std::size_t at = 0; at < columns.size(); ++at) {
      unite_column(whole.columns[at], columns[at], step->name);
      const Term value = column_term(columns[at]);
      // An enum unites only with its own type.
      const bool is_other_text =
          value.type == FieldType::text && value.field != nullptr && value.field->sql_type != "text";
      part.columns.push_back({whole.columns[at].name, is_other_text ? call_on("as_text", {value}) : value});
    }
  }
  return whole;
}

}  // namespace fundqa
