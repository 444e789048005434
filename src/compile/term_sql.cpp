#include "compile/term_sql.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "plan/functions.h"

namespace fundqa {
namespace {

std::string clause(const std::string& keyword, const std::vector<std::string>& items) {
  return items.empty() ? "" : keyword + " " + join(items, ", ");
}

bool is_double(const Term& term) {
  return term.kind == Term::Kind::column && term.field != nullptr &&
         term.field->sql_type == "double precision";
}

// Whether this takes the values of a table's integer column, in that column's own type.
bool is_narrow_integer(const Term& term) {
  if (term.type != FieldType::integer) return false;
  if (term.is_scalar("neg") || term.is_scalar("abs")) return is_narrow_integer(term.args[0]);
  return term.field != nullptr && term.calendar.empty();
}

// The values of a step's column, under each name that they have on the side that tests them.
std::string member_list(const Term& member, const std::string& alias) {
  const std::string column = quote_identifier(member.text);
  const std::string from = " FROM " + quote_identifier(member.table);
  std::string list =
      "(SELECT " + column + (member.args[0].is_scalar("as_text") ? "::text" : "") + alias + from;
  for (std::size_t at = 1; at + 1 < member.args.size(); at += 2) {
    list += " UNION ALL SELECT " + quote_literal(member.args[at + 1].text);
    list += from + " WHERE " + column + " = " + quote_literal(member.args[at].text);
  }
  return list + ")";
}

// The frame that holds the calendar unit so many before or after this one, and nothing if that has no rows.
std::string calendar_frame(Grain grain, int count, bool before) {
  std::string distance = std::to_string(grain == Grain::quarter ? 3 * count : count);
  if (grain != Grain::year)
    distance = "interval '" + distance + (grain == Grain::week ? " week'" : " month'");
  distance += before ? " PRECEDING" : " FOLLOWING";
  return "RANGE BETWEEN " + distance + " AND " + distance;
}

}  // namespace

bool is_small(const Dataset& dataset) {
  constexpr double most_rows = 50'000;
  return dataset.estimated_rows > 0 && dataset.estimated_rows <= most_rows;
}

std::string TermWriter::named(const Term& term, const std::string& name) const {
  const std::string value = sql(term);
  const std::string alias = quote_identifier(name);
  return value == alias || (name == "count" && value == "count(*)") ? value : value + " AS " + alias;
}

std::vector<std::string> TermWriter::each(const std::vector<Term>& terms) const {
  std::vector<std::string> written;
  written.reserve(terms.size());
  for (const Term& term : terms) written.push_back(sql(term));
  return written;
}

std::vector<std::string> TermWriter::conditions(const std::vector<Term>& terms) const {
  std::vector<std::string> written;
  for (const Term& term : terms) {
    const std::string condition = operand(term, Binding::conjunction);
    if (condition != "true") add_once(written, condition);
  }
  return written;
}

std::string TermWriter::sorted(const SortKey& key, const std::string& output_name) const {
  std::string value = output_name.empty() ? sql(key.term) : quote_identifier(output_name);
  if (key.term.calendar == "weekday") {
    value = "array_position(ARRAY['" + join(weekday_names(), "', '") + "'], " + sql(key.term) + ")";
  }
  return value + (key.descending ? " DESC NULLS LAST" : "");
}

Select TermWriter::rows(const std::vector<Term>& where) const {
  Select select;
  select.where = conditions(where);
  if (source_->dataset == nullptr) {
    if (!source_->from.empty()) select.from = quote_identifier(source_->from);
    return select;
  }
  select.from = source_->dataset->relation;
  if (!source_->joins.empty()) select.from += " " + quote_identifier(source_->dataset->name);
  for (const Join& joined : source_->joins) {
    select.from += " LEFT JOIN " + joined.dataset->relation + " " + quote_identifier(joined.alias) + " ON " +
                   sql(joined.condition);
  }
  return select;
}

TermWriter::Piece TermWriter::write(const Term& term) const {
  switch (term.kind) {
    case Term::Kind::number:
      return {term.text, term.text.starts_with('-') ? Binding::product : Binding::atom};
    case Term::Kind::string:
      return {quote_literal(term.text)};
    case Term::Kind::column:
      return {column(term)};
    case Term::Kind::key:
      return write(term.args[0]);
    case Term::Kind::scalar:
      return scalar(term);
    case Term::Kind::aggregate:
      return aggregate(term);
    case Term::Kind::window:
      return window(term);
    case Term::Kind::lookup:
      return {lookup(term)};
    case Term::Kind::member:
      return {operand(term.args[0], Binding::sum) + " IN " + member_list(term, ""), Binding::comparison};
    case Term::Kind::newest:
      return newest(term);
    case Term::Kind::surroundings:
      break;
  }
  return surroundings(term);
}

std::string TermWriter::operand(const Term& term, Binding least) const {
  const Piece piece = write(term);
  return piece.binding < least ? "(" + piece.text + ")" : piece.text;
}

std::string TermWriter::as_numeric(const Term& term) const {
  return operand(term, Binding::atom) + "::numeric";
}

std::string TermWriter::column(const Term& term) const {
  std::string name = quote_identifier(term.text);
  if (source_ == nullptr || source_->dataset == nullptr) return name;
  if (!source_->joins.empty())
    name = quote_identifier(term.table.empty() ? source_->dataset->name : term.table) + "." + name;
  // Sums of real lose digits, and money mixes with no other type.
  return contains(std::array{"real", "money"}, term.field->sql_type) ? name + "::numeric" : name;
}

TermWriter::Piece TermWriter::scalar(const Term& term) const {
  const std::string& name = term.text;
  const std::vector<Term>& args = term.args;
  const auto compared = [&](const std::string& rest) {
    return Piece{operand(args[0], Binding::sum) + " " + rest, Binding::comparison};
  };
  if (args.empty()) return {name};
  if (contains(std::array{"+", "-", "*", "/"}, name)) return arithmetic(term);
  if (contains(std::array{"=", "<", "<=", ">", ">="}, name))
    return compared(name + " " + operand(args[1], Binding::sum));
  if (name == "<>") return compared("IS DISTINCT FROM " + operand(args[1], Binding::sum));
  if (name == "is_null") return compared("IS NULL");
  if (name == "in") return compared("IN (" + join(each({args.begin() + 1, args.end()}), ", ") + ")");
  if (name == "and")
    return {operand(args[0], Binding::conjunction) + " AND " + operand(args[1], Binding::conjunction),
            Binding::conjunction};
  if (name == "or") return {sql(args[0]) + " OR " + sql(args[1]), Binding::disjunction};
  if (name == "as_text") return {operand(args[0], Binding::atom) + "::text"};
  if (name == "not") return negation(args[0]);
  if (name == "neg") return {"-" + operand(args[0], Binding::atom), Binding::product};
  if (name == "during") return during(term);
  if (contains(std::array{"contains", "starts_with", "ends_with"}, name)) return text_match(term);
  if (find_function(name)->family == Family::calendar) return calendar(name, args[0]);
  if (name == "if") {
    return {"CASE WHEN " + sql(args[0]) + " THEN " + sql(args[1]) +
            (args.size() > 2 ? " ELSE " + sql(args[2]) : "") + " END"};
  }
  if (name == "power") return {"power(" + as_numeric(args[0]) + ", " + as_numeric(args[1]) + ")"};
  if (name == "round") {
    return {"round(" + as_numeric(args[0]) +
            (args.size() > 1 ? ", " + operand(args[1], Binding::atom) + "::integer)" : ")")};
  }
  return {name + "(" + join(each(args), ", ") + ")"};
}

TermWriter::Piece TermWriter::arithmetic(const Term& term) const {
  const Term& left = term.args[0];
  const Term& right = term.args[1];
  if (term.text == "+" || term.text == "-") {
    const std::string added = term.type == FieldType::date ? operand(right, Binding::atom) + "::integer"
                                                           : operand(right, Binding::product);
    const bool may_overflow = is_narrow_integer(left) && is_narrow_integer(right);
    return {(may_overflow ? as_numeric(left) : operand(left, Binding::sum)) + " " + term.text + " " + added,
            Binding::sum};
  }
  // Integers would overflow, or drop the remainder. A product of them is already numeric.
  std::string first = operand(left, Binding::product);
  if (left.type == FieldType::integer && right.type == FieldType::integer && !left.is_scalar("*")) {
    first = left.kind == Term::Kind::number && term.text == "/" ? first + ".0" : as_numeric(left);
  }
  const bool may_be_zero =
      right.kind != Term::Kind::number || right.text.find_first_of("123456789") == std::string::npos;
  if (term.text == "/" && may_be_zero) return {first + " / nullif(" + sql(right) + ", 0)", Binding::product};
  return {first + " " + term.text + " " + operand(right, Binding::atom), Binding::product};
}

TermWriter::Piece TermWriter::negation(const Term& test) const {
  if (test.is_scalar("is_null"))
    return {operand(test.args[0], Binding::sum) + " IS NOT NULL", Binding::comparison};
  if (test.is_scalar("not") && test.args[0].is_scalar("is_null")) return write(test.args[0]);
  const auto is_column = [](const Term& value) {
    return (value.is_scalar("as_text") ? value.args[0] : value).kind == Term::Kind::column;
  };
  if (test.kind == Term::Kind::member && is_column(test.args[0])) {  // this can be an anti-join
    return {"NOT EXISTS (SELECT FROM " + member_list(test, " AS listed_value") +
                " listed WHERE listed_value = " + sql(test.args[0]) + ")",
            Binding::comparison};
  }
  return {operand(test, Binding::atom) + " IS NOT TRUE", Binding::comparison};
}

TermWriter::Piece TermWriter::text_match(const Term& term) const {
  std::string pattern = term.args[1].text;
  for (const std::string special : {"\\", "%", "_"}) pattern = replace_all(pattern, special, "\\" + special);
  pattern = (term.text == "starts_with" ? "" : "%") + pattern + (term.text == "ends_with" ? "" : "%");
  const Term& text = term.args[0];
  const bool plain = text.field != nullptr && text.field->sql_type == "text";
  return {operand(text, Binding::atom) + (plain ? "" : "::text") + " ILIKE " + quote_literal(pattern),
          Binding::comparison};
}

TermWriter::Piece TermWriter::aggregate(const Term& term) const {
  const std::vector<std::string> tests = conditions(term.filter);
  const std::string filter = tests.empty() ? "" : " FILTER (WHERE " + join(tests, " AND ") + ")";
  const std::string args = term.args.empty() ? "*" : join(each(term.args), ", ");
  if (term.text == "count_distinct") return {"count(DISTINCT " + args + ")" + filter};
  if (term.text == "corr") return {"(corr(" + args + ")" + filter + ")::numeric"};
  if (term.text == "sample") return {"(array_agg(" + args + "))[1:5]"};
  if (term.text == "median") {  // percentile_cont would pass the figures through a double
    const std::string middle = "percentile_disc(0.5) WITHIN GROUP (ORDER BY " + as_numeric(term.args[0]);
    return {"(" + middle + ")" + filter + " + " + middle + " DESC)" + filter + ") / 2", Binding::product};
  }
  if (term.text == "first" || term.text == "last") {
    std::vector<std::string> order;
    for (const Term& time : term.along) order.push_back(sorted({time, term.text == "last"}));
    return {"(array_agg(" + args + " " + clause("ORDER BY", order) + ")" + filter + ")[1]"};
  }
  if (term.type == FieldType::boolean)
    return {(term.text == "min" ? "bool_and(" : "bool_or(") + args + ")" + filter};
  const std::string call = term.text + "(" + args + ")" + filter;
  // The last digits of a sum of doubles are noise that depends on the order of the rows; the cast drops them.
  const bool adds_doubles =
      contains(std::array{"sum", "avg", "stddev"}, term.text) && term.args[0].any(is_double);
  if (!adds_doubles) return {call};
  return {(filter.empty() ? call : "(" + call + ")") + "::numeric"};
}

TermWriter::Piece TermWriter::window(const Term& term) const {
  const std::string& name = term.text;
  const std::string value = sql(term.args[0]);
  std::vector<std::string> apart = each(term.apart);
  std::vector<std::string> along = each(term.along);
  const auto over = [&](const std::string& frame = {}) {
    std::vector<std::string> parts = {clause("PARTITION BY", apart), clause("ORDER BY", along), frame};
    std::erase(parts, "");
    return " OVER (" + join(parts, " ") + ")";
  };
  const std::string so_far = "ROWS UNBOUNDED PRECEDING";
  if (name == "share") {
    return {
        "100.0 * " + operand(term.args[0], Binding::atom) + " / nullif(sum(" + value + ")" + over() + ", 0)",
        Binding::product};
  }
  if (name == "overall_avg") return {"avg(" + value + ")" + over()};
  if (name == "rank") {
    along = {sorted({term.args[0], true})};
    return {"rank()" + over()};
  }
  if (name.starts_with("running_")) {
    return {(name == "running_total" ? "sum" : name.substr(name.find('_') + 1)) + "(" + value + ")" +
            over(so_far)};
  }
  const std::string second = term.args.size() > 1 ? sql(term.args[1]) : "";
  if (name == "streak") {
    apart.push_back(second);
    const std::string count = "count(*) FILTER (WHERE " + value + ")";
    const std::string starts =
        operand(term.args[0], Binding::conjunction) + " AND " + count + over(so_far) + " = 1";
    along.clear();
    return {"CASE WHEN " + starts + " THEN " + count + over() + " END"};
  }
  if (name == "prev" || name == "next") {
    const Grain grain = term.along[0].grain().value_or(Grain::day);
    if (grain > Grain::day)
      return {"first_value(" + value + ")" + over(calendar_frame(grain, std::stoi(second), name == "prev"))};
    return {(name == "prev" ? "lag(" : "lead(") + value + (second == "1" ? "" : ", " + second) + ")" +
            over()};
  }
  if (name == "sma") {
    const std::string frame = over("ROWS " + std::to_string(std::stoi(second) - 1) + " PRECEDING");
    return {"CASE WHEN count(" + value + ")" + frame + " = " + second + " THEN avg(" + value + ")" + frame +
            " END"};
  }
  std::vector<std::string> args = each(term.args);
  args[0] = as_numeric(term.args[0]);
  return {"fundqa." + name + "(" + join(args, ", ") + ")" + over(so_far)};
}

std::string TermWriter::lookup(const Term& term) const {
  const std::string from = " FROM " + quote_identifier(term.table);
  if (term.args.empty()) return "(SELECT " + quote_identifier(term.text) + from + ")";
  // Under other names, the step's columns hide none of the outer query's.
  return "(SELECT its_figure FROM (SELECT " + quote_identifier(term.args[1].text) + " AS its_key, " +
         quote_identifier(term.text) + " AS its_figure" + from +
         ") keyed WHERE its_key = " + sql(term.args[0]) + ")";
}

TermWriter::Piece TermWriter::newest(const Term& term) const {
  const Term& time = term.args[0];
  if (periods_ == Periods::fixed && time.type == FieldType::date) {
    const DateRange held = catalog_.date_range(*time.dataset, *time.field);
    if (held.first == held.last) return {"true"};
  }
  std::vector<std::string> tested;
  for (const Term& key : term.apart) {
    if (key.plays(&Dataset::subject)) tested.push_back(sql(key));
  }
  Select dates = rows(term.filter);
  dates.columns = tested;
  dates.columns.push_back("max(" + sql(time) + ")");
  dates.group_by = each(term.apart);
  tested.push_back(sql(time));
  const std::string left = tested.size() == 1 ? tested[0] : "(" + join(tested, ", ") + ")";
  return {left + (term.apart.empty() ? " = " : " IN ") + dates.subquery(), Binding::comparison};
}

}  // namespace fundqa
