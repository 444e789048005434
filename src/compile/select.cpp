#include "compile/select.h"

#include "base/text.h"

namespace fundqa {
namespace {

// Literals may hold line breaks, so lines are indented as they are made and never afterwards.
std::string laid_out(const Select& select, const std::string& line_start) {
  constexpr std::size_t width = 90;
  const auto list = [&](const std::vector<std::string>& items, const std::string& end,
                        const std::string& start) {
    const std::string flat = join(items, end + " " + std::string(trim(start)) + (end.empty() ? " " : ""));
    return flat.size() <= width || line_start == " " ? flat : join(items, end + line_start + start);
  };
  std::string sql = "SELECT " + list(select.columns, ",", "       ");
  if (!select.from.empty()) sql += line_start + "FROM " + select.from;
  if (!select.where.empty()) sql += line_start + "WHERE " + list(select.where, "", "  AND ");
  if (!select.group_by.empty()) sql += line_start + "GROUP BY " + join(select.group_by, ", ");
  if (!select.having.empty()) sql += line_start + "HAVING " + list(select.having, "", "   AND ");
  if (!select.order_by.empty()) sql += line_start + "ORDER BY " + join(select.order_by, ", ");
  if (select.limit) sql += line_start + "LIMIT " + std::to_string(*select.limit);
  if (select.offset > 0) sql += line_start + "OFFSET " + std::to_string(select.offset);
  return sql;
}

}  // namespace

std::string Select::text() const { return laid_out(*this, "\n"); }

std::string Select::subquery() const { return "(" + laid_out(*this, " ") + ")"; }

CommonTables::CommonTables(const std::vector<Query>& steps) {
  for (const Query& step : steps) taken_.push_back(step.name);
}

std::string CommonTables::fresh_name(const std::string& stem) { return take_name(stem, taken_); }

bool CommonTables::has(const std::string& name) const { return contains(added_, name); }

void CommonTables::add(const std::string& name, const Select& select) {
  added_.push_back(name);
  tables_.push_back(quote_identifier(name) + " AS (\n  " + laid_out(select, "\n  ") + "\n)");
}

std::string CommonTables::before(const std::string& select) const {
  return tables_.empty() ? select : "WITH " + join(tables_, ", ") + "\n" + select;
}

std::string take_name(const std::string& stem, std::vector<std::string>& taken) {
  std::string name = stem;
  for (int number = 2; contains(taken, name); ++number) name = stem + "_" + std::to_string(number);
  taken.push_back(name);
  return name;
}

}  // namespace fundqa
