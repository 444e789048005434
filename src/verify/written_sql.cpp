#include "verify/written_sql.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace fundqa {
namespace {

using SqlColumn = QueryFacts::Column;
using SqlComparison = QueryFacts::Comparison;
using SqlSum = QueryFacts::Sum;

std::string column_list(const std::vector<std::string>& names) {
  std::vector<std::string> quoted;
  std::ranges::transform(names, std::back_inserter(quoted), quote_identifier);
  return join(quoted, ", ");
}

std::vector<std::string> names_in(const std::vector<SqlColumn>& columns, std::size_t table) {
  std::vector<std::string> names;
  for (const SqlColumn& column : columns) {
    if (column.table == table) add_once(names, column.name);
  }
  return names;
}

class SqlCheck {
 public:
  SqlCheck(const QueryFacts& facts, Database& database, Catalog& catalog, SqlAuthor author)
      : facts_(facts), database_(database), catalog_(catalog), author_(author) {}

  std::vector<std::string> run() {
    for (const SqlComparison& comparison : facts_.comparisons) check_stored(comparison);
    for (const SqlSum& sum : facts_.sums) {
      for (const SqlColumn& column : sum.added) check_added(sum, column);
      if (sum.tables.size() > 1 && !sum.added.empty()) check_joins(sum);
    }
    for (std::size_t table = 0; table < facts_.tables.size(); ++table) warn_of_mixed_snapshots(table);
    return warnings_;
  }

 private:
  [[nodiscard]] const Dataset* dataset_at(std::size_t table) const {
    return dataset_of(facts_.tables.at(table), catalog_);
  }

  [[nodiscard]] const Field* field_of(const SqlColumn& column) const {
    const Dataset* dataset = dataset_at(column.table);
    return dataset == nullptr ? nullptr : dataset->field(column.name);
  }

  void check_added(const SqlSum& sum, const SqlColumn& column) {
    const Field* field = field_of(column);
    if (field == nullptr) return;
    if (field->balance) check_snapshots(sum, column);
    if (!field->repeated_per.empty()) check_repeats(sum, column, *field);
    const Dataset& dataset = *dataset_at(column.table);
    const bool is_unfiltered = sum.narrowed.empty() && sum.tables.size() == 1;
    if (field->balance && dataset.shape == TableShape::ledger && is_unfiltered)
      report("The SQL adds up " + column.name + ", a running balance, of which only the last counts.");
    if (!field->currency_field.empty() && sum.added.size() == 1) check_currencies(sum, column, *field);
    if (dataset.total_rows && is_unfiltered && sum.fixed.empty())
      report("The SQL adds up " + dataset.name + " with its rows of totals.");
  }

  // A person may know better.
  void report(const std::string& fault) {
    if (author_ == SqlAuthor::llm) reject(fault);
    add_once(warnings_, fault);
  }

  void check_currencies(const SqlSum& sum, const SqlColumn& column, const Field& field) {
    const SqlColumn currency{column.table, field.currency_field};
    if (contains(sum.fixed, currency) || contains(sum.narrowed, currency)) return;
    const std::string grouped = column_list(names_in(sum.fixed, column.table));
    if (exists("SELECT FROM " + rows_of(sum, column.table) + (grouped.empty() ? "" : " GROUP BY " + grouped) +
               " HAVING count(DISTINCT " + quote_identifier(currency.name) + ") > 1") != true)
      return;
    if (sum.tables.size() > 1 || has_other_conditions(sum))
      return add_once(warnings_, "The SQL may add " + column.name + " in several currencies.");
    report("The SQL adds " + column.name + " in several currencies; it must keep each " + currency.name +
           " apart.");
  }

  void check_stored(const SqlComparison& comparison) {
    const Field* field = field_of(comparison.column);
    if (field == nullptr || field->type != FieldType::text) return;
    const Dataset& dataset = *dataset_at(comparison.column.table);
    const bool is_equality = comparison.kind == SqlComparison::Kind::equal;
    std::vector<std::string> missing;
    for (const std::string& value : comparison.values) {
      if (value.empty() ||
          (is_equality && !comparison.any_case && catalog_.is_stored(dataset, *field, value)))
        continue;
      if (stored_matches(dataset, comparison, value, database_).empty()) missing.push_back(value);
    }
    // A weekend is Saturday and Sunday, even if no row is of a Sunday; and leaving out nothing does no harm.
    const bool is_harmless =
        field->name != dataset.subject && (comparison.negated || missing.size() < comparison.values.size());
    const bool among_others =
        comparison.values.size() > 1 ||
        std::ranges::count(facts_.comparisons, comparison.column, &SqlComparison::column) > 1;
    const bool is_persons_list = author_ == SqlAuthor::person && among_others;
    for (const std::string& value : missing) {
      const bool is_name = is_equality || (comparison.kind == SqlComparison::Kind::like &&
                                           value.find('%') == std::string::npos);
      const std::string fault =
          "No " + field->name + " of " + dataset.name + (is_name ? " is '" : " matches '") + value + "'.";
      if (is_name && !is_harmless && !is_persons_list) throw Refusal(Reason::unknown_name, fault);
      add_once(warnings_, fault);
    }
  }

  bool has_several_snapshots(const Dataset& dataset) {
    const Field* time = dataset.field(dataset.time);
    if (!dataset.snapshots || time == nullptr) return false;
    const DateRange range = catalog_.date_range(dataset, *time);
    return range.first != range.last;
  }

  // A count or a list that ignores the date, or a sum of each date's totals. Either may be what was asked.
  void warn_of_mixed_snapshots(std::size_t table) {
    const Dataset* dataset = dataset_at(table);
    if (dataset == nullptr || !has_several_snapshots(*dataset)) return;
    const auto adds_up_dates = [&](const SqlSum& sum) {
      return std::ranges::any_of(sum.added, [&](const SqlColumn& column) {
        const SqlColumn date{column.table, dataset->time};
        return contains(facts_.tables.at(column.table).key, date.name) && !contains(sum.fixed, date);
      });
    };
    if (!contains(facts_.columns, SqlColumn{table, dataset->time}) ||
        std::ranges::any_of(facts_.sums, adds_up_dates)) {
      add_once(warnings_,
               "The SQL may mix the snapshots of " + dataset->name + ", each of which holds all rows.");
    }
  }

  void check_snapshots(const SqlSum& sum, const SqlColumn& column) {
    const Dataset& dataset = *dataset_at(column.table);
    if (!has_several_snapshots(dataset)) return;
    const SqlColumn date{column.table, dataset.time};
    const auto pins_date = [&](const auto& link) {
      return link.first == date &&
             (dataset_at(link.second.table) == nullptr || contains(sum.fixed, link.second));
    };
    if (contains(sum.fixed, date) || std::ranges::any_of(sum.joins, pins_date)) return;
    const std::string what = column.name + " across the snapshots of " + dataset.name;
    if (!contains(sum.narrowed, date)) {
      throw Refusal(Reason::invalid_plan,
                    "The SQL adds " + what + "; it must keep to one " + dataset.time + ".");
    }
    add_once(warnings_, "The SQL may add " + what + ".");
  }

  // The rows of a table that the sum's plain equalities leave, as a FROM item.
  [[nodiscard]] std::string rows_of(const SqlSum& sum, std::size_t table) const {
    std::string sql = dataset_at(table)->relation + " WHERE true";
    for (const SqlComparison& comparison : facts_.comparisons) {
      const SqlColumn& column = comparison.column;
      const Field* field = field_of(column);
      if (column.table != table || field == nullptr ||
          (field->type != FieldType::text && field->type != FieldType::integer))
        continue;
      const bool is_only_test = std::ranges::count(facts_.comparisons, column, &SqlComparison::column) == 1;
      if (is_only_test && comparison.kind == SqlComparison::Kind::equal && !comparison.negated &&
          comparison.values.size() == 1 && contains(sum.fixed, column) && contains(sum.narrowed, column)) {
        sql +=
            " AND " + quote_identifier(column.name) + "::text = " + quote_literal(comparison.values.front());
      }
    }
    return sql;
  }

  // A query for the values of `key` that several of the table's rows share within one group of the sum.
  [[nodiscard]] std::string repeated_keys(const SqlSum& sum, std::size_t table,
                                          const std::vector<std::string>& key) const {
    std::vector<std::string> grouped = names_in(sum.fixed, table);
    std::string sql = "SELECT " + column_list(key) + " FROM " + rows_of(sum, table);
    for (const std::string& name : key) {
      add_once(grouped, name);
      sql += " AND " + quote_identifier(name) + " IS NOT NULL";
    }
    return sql + (grouped.empty() ? "" : " GROUP BY " + column_list(grouped)) + " HAVING count(*) > 1";
  }

  // Nothing if the data cannot tell, as when two joined columns have no common operator in pg_catalog.
  std::optional<bool> exists(const std::string& query) {
    try {
      return database_.query("SELECT EXISTS (" + query + ")", {}).single() == "true";
    } catch (const Refusal& refusal) {
      if (refusal.unavailable()) throw;
      return std::nullopt;
    }
  }

  // Whether some condition that the probes cannot repeat might leave the offending rows out.
  static bool has_other_conditions(const SqlSum& sum) {
    return std::ranges::any_of(sum.narrowed,
                               [&](const SqlColumn& column) { return !contains(sum.fixed, column); });
  }

  void check_repeats(const SqlSum& sum, const SqlColumn& column, const Field& field) {
    const std::optional<bool> repeats = exists(repeated_keys(sum, column.table, {field.repeated_per}));
    if (repeats == false) return;
    const std::string fault = column.name + ", which is repeated on each row of one " + field.repeated_per;
    if (repeats && (!field.adds_as.empty() || !has_other_conditions(sum))) {
      throw Refusal(Reason::invalid_plan,
                    "The SQL adds up " + fault +
                        (field.adds_as.empty() ? "." : "; it must add " + field.adds_as + "."));
    }
    add_once(warnings_, "The SQL may add " + fault + ", more than once.");
  }

  // The columns of `table` that are joined to one of `settled`, or to a column with one value.
  static std::vector<std::string> joined_columns(const SqlSum& sum, std::size_t table,
                                                 const std::vector<std::size_t>& settled) {
    std::vector<std::string> names;
    for (const auto& [own, other] : sum.joins) {
      const bool is_outer_row = !contains(sum.tables, other.table);
      if (own.table == table &&
          (contains(settled, other.table) || contains(sum.fixed, other) || is_outer_row))
        add_once(names, own.name);
    }
    return names;
  }

  bool gives_one_row(const SqlSum& sum, std::size_t table, const std::vector<std::string>& key) {
    const Dataset* dataset = dataset_at(table);
    if (dataset == nullptr) {
      const QueryFacts::Table& subquery = facts_.tables.at(table);
      return subquery.has_key && std::ranges::all_of(subquery.key, [&](const std::string& name) {
               return contains(key, name) || contains(sum.fixed, SqlColumn{table, name});
             });
    }
    if (contains(key, dataset->row_id) || contains(sum.fixed, SqlColumn{table, dataset->row_id})) return true;
    return exists(repeated_keys(sum, table, key)) == false;
  }

  // The tables that may match several rows for one row of `root`.
  std::vector<std::size_t> multipliers(const SqlSum& sum, std::size_t root) {
    std::vector<std::size_t> settled = {root};
    std::vector<std::size_t> open = sum.tables;
    std::erase(open, root);
    const auto settles = [&](std::size_t table) {
      if (!gives_one_row(sum, table, joined_columns(sum, table, settled))) return false;
      settled.push_back(table);
      return true;
    };
    while (std::erase_if(open, settles) > 0) database_.check_for_interrupts();
    return open;
  }

  // The columns that are equal to this one, through any chain of joins.
  static std::vector<SqlColumn> equals_of(const SqlSum& sum, const SqlColumn& column) {
    std::vector<SqlColumn> equals = {column};
    for (std::size_t at = 0; at < equals.size(); ++at) {
      for (const auto& [left, right] : sum.joins) {
        if (left == equals[at]) add_once(equals, right);
      }
    }
    return equals;
  }

  // `open` holds `other`, and the other tables that may match several rows for one row of `root`.
  bool is_shown_to_multiply(const SqlSum& sum, std::size_t root, std::size_t other,
                            const std::vector<std::size_t>& open) {
    if (dataset_at(root) == nullptr || dataset_at(other) == nullptr) return false;
    // A condition that the probe cannot repeat may leave one match. A person is trusted to know; a model
    // can write the query so that it shows.
    const auto is_unknown = [&](const SqlColumn& column) {
      return contains(open, column.table) && (column.table != other || !contains(sum.fixed, column));
    };
    if (author_ == SqlAuthor::person &&
        (std::ranges::any_of(sum.narrowed, is_unknown) || std::ranges::any_of(sum.fixed, is_unknown)))
      return false;
    std::vector<std::string> key;
    std::vector<std::string> root_key;
    std::vector<std::string> shared_key;  // the columns of `key` that are equal to those of `root_key`
    for (const std::string& name : joined_columns(sum, other, sum.tables)) {
      const std::vector<SqlColumn> equals = equals_of(sum, {other, name});
      const auto is_settled = [&](const SqlColumn& column) { return !contains(open, column.table); };
      if (std::ranges::none_of(equals, is_settled) && !contains(sum.fixed, equals.back())) {
        if (dataset_at(equals.back().table) == nullptr) return false;  // a subquery may pick one row
        continue;
      }
      key.push_back(name);
      const auto own = std::ranges::find(equals, root, &SqlColumn::table);
      if (own == equals.end()) continue;
      root_key.push_back(own->name);
      shared_key.push_back(name);
    }
    if (key.empty()) return sum.joins.empty() && std::ranges::none_of(sum.narrowed, is_unknown);
    const std::string repeated = repeated_keys(sum, other, key);
    if (root_key.empty()) return author_ == SqlAuthor::llm && exists(repeated) == true;
    return exists("SELECT FROM " + rows_of(sum, root) + " AND (" + column_list(root_key) + ") IN (SELECT " +
                  column_list(shared_key) + " FROM (" + repeated + ") repeated)") == true;
  }

  void check_joins(const SqlSum& sum) {
    // A product of columns of several tables belongs to the finest of them.
    std::vector<std::size_t> open;
    for (const SqlColumn& column : sum.added) {
      open = multipliers(sum, column.table);
      if (open.empty()) return;
    }
    const SqlColumn& column = sum.added.back();
    const bool of_one_table = names_in(sum.added, column.table).size() == sum.added.size();
    for (const std::size_t other : open) {
      if (of_one_table && is_shown_to_multiply(sum, column.table, other, open)) {
        throw Refusal(Reason::invalid_plan,
                      "The join with " + dataset_at(other)->name +
                          " repeats rows, which multiplies the sum of " + column.name +
                          "; add up before joining, use EXISTS, or pick the one row in a subquery.");
      }
    }
    add_once(warnings_, "A join may repeat rows in the sum of " + column.name + ".");
  }

  const QueryFacts& facts_;
  Database& database_;
  Catalog& catalog_;
  SqlAuthor author_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> check_written_sql(const QueryFacts& facts, Database& database, Catalog& catalog,
                                           SqlAuthor author) {
  return SqlCheck(facts, database, catalog, author).run();
}

const Dataset* dataset_of(const QueryFacts::Table& table, const Catalog& catalog) {
  if (table.relation == 0) return nullptr;
  const auto found = std::ranges::find_if(
      catalog.datasets(), [&](const DatasetPtr& dataset) { return dataset->oid == table.relation; });
  return found == catalog.datasets().end() ? nullptr : found->get();
}

std::vector<std::string> stored_matches(const Dataset& dataset, const QueryFacts::Comparison& comparison,
                                        const std::string& value, Database& database) {
  const std::string column = quote_identifier(comparison.column.name) + "::text";
  const Field* field = dataset.field(comparison.column.name);
  const bool any_case = comparison.any_case || (field != nullptr && field->sql_type.ends_with("citext"));
  std::string test = any_case ? "lower(btrim(" + column + ")) = lower(btrim($1))" : column + " = $1";
  if (comparison.kind != SqlComparison::Kind::equal) {
    test =
        column + (comparison.kind == SqlComparison::Kind::like ? " ~~" : " ~") + (any_case ? "* $1" : " $1");
  }
  const Rows rows = database.query(
      "SELECT DISTINCT " + column + " FROM " + dataset.relation + " WHERE " + test + " ORDER BY 1 LIMIT 3",
      {value});
  std::vector<std::string> values;
  for (const std::vector<Cell>& row : rows.cells) values.push_back(row.front().value_or(""));
  return values;
}

}  // namespace fundqa
