#include "catalog/values.h"

#include "base/text.h"
#include "catalog/dictionary.h"

namespace fundqa {
namespace {

constexpr std::size_t most_values_in_memory = 120'000;
constexpr std::size_t most_bytes_in_memory = 4 << 20;
constexpr std::size_t most_memo_bytes = 1 << 20;

std::size_t text_bytes(const std::vector<std::string>& values) {
  std::size_t bytes = 0;
  for (const std::string& value : values) bytes += value.size();
  return bytes;
}

// A test that can use the column's index where its type allows, and that fails on no value.
std::string equals_sql(const TableColumn& column, const std::string& value) {
  const bool integer = column.type == FieldType::integer && is_digits(value) && value.size() < 19;
  return quote_identifier(column.name) + (integer ? " = $1::int8" : "::text = $1");
}

std::string stored_key(const std::string& column, const std::string& value) {
  return '\0' + column + '\0' + value;
}

std::string distinct_sql(const Table& table, const TableColumn& column) {
  const std::string name = quote_identifier(column.name);
  return "SELECT DISTINCT " + name + " AS value FROM " + table.relation() + " WHERE " + name + " IS NOT NULL";
}

}  // namespace

void Values::revalidate(Database& database, std::uint64_t version) {
  if (version_ == version) return;
  // Every write to a row gives it a new place or a new writer. Adding those up takes one quick scan, where
  // reading the names again would take one for each column.
  Cell stamp;
  constexpr double most_rows_to_stamp = 2'000'000;
  if (table_.cacheable && table_.stampable && !table_.has_dictionary() &&
      table_.estimated_rows <= most_rows_to_stamp) {
    stamp = database
                .query(
                    "SELECT concat_ws(' ', count(*), sum(hash_record(ROW(tableoid, ctid, xmin, cmin))), "
                    "current_setting('TimeZone')) FROM " +
                        table_.relation(),
                    {})
                .single();
  }
  if (!stamp || stamp != stamp_) forget();
  stamp_ = stamp;
  version_ = version;
}

void Values::forget() {
  indexes_.clear();
  memo_.clear();
  index_bytes_ = memo_bytes_ = 0;
}

const Values::List& Values::remember(const std::string& key, List list) {
  memo_bytes_ += key.size() + text_bytes(list) + (list.size() + 4) * sizeof(std::string);
  return memo_[key] = std::move(list);
}

const Values::List& Values::recall(Database& database, const std::string& sql,
                                   const std::vector<Cell>& parameters) {
  std::string key = sql;
  for (const Cell& parameter : parameters) key += '\0' + parameter.value_or("");
  if (const auto found = memo_.find(key); found != memo_.end()) return found->second;
  trim_memo();
  return remember(key, first_cells(database.query(sql, parameters)));
}

void Values::trim_memo() {
  if (memo_bytes_ <= most_memo_bytes) return;
  memo_.clear();
  memo_bytes_ = 0;
}

// Under a policy or a barrier each probe of a skip scan may read most of the table.
bool Values::can_skip(const TableColumn& column) const {
  constexpr double fewest_rows = 20'000;
  return column.has_text_index() && table_.cacheable && table_.estimated_rows >= fewest_rows &&
         !column.unique;
}

const NameIndex* Values::name_index(Database& database, const TableColumn& column) {
  if (const auto found = indexes_.find(column.name); found != indexes_.end()) return &found->second;
  if (too_many_.contains(column.name)) return nullptr;
  const std::string source =
      can_skip(column) ? skip_scan_sql(table_, column, most_values_in_memory + 1)
                       : distinct_sql(table_, column) + " LIMIT " + std::to_string(most_values_in_memory + 1);
  // The running total stops long values before they arrive; a null stands for each that is cut off.
  const Rows rows = database.query(
      "SELECT CASE WHEN sum(octet_length(value::text)) OVER (ROWS UNBOUNDED PRECEDING) <= " +
          std::to_string(most_bytes_in_memory) + " THEN value::text END FROM (" + source + ") v",
      {});
  if (rows.cells.size() > most_values_in_memory || (!rows.cells.empty() && !rows.cells.back().front())) {
    too_many_.insert(column.name);
    return nullptr;
  }
  List values = first_cells(rows);
  constexpr std::size_t overhead_of_a_value = 250;
  index_bytes_ += 3 * text_bytes(values) + values.size() * overhead_of_a_value;
  return &indexes_.emplace(column.name, NameIndex(std::move(values))).first->second;
}

// The values of which least is left once the words are taken out.
Values::List Values::scan_for(Database& database, const TableColumn& column, const List& words) {
  List telling = words;
  std::erase_if(telling, [](const std::string& word) { return word.size() < 3 && !is_digits(word); });
  if (telling.empty()) return {};
  const std::string text = "value::text COLLATE \"default\"";
  const std::string sql = "SELECT value::text FROM (" + distinct_sql(table_, column) + ") v WHERE " + text +
                          " ~* $1 AND octet_length(value::text) <= 500 ORDER BY length(regexp_replace(" +
                          text + ", $2, '', 'gi')), length(value::text) DESC LIMIT 1000";
  return NameIndex(recall(database, sql, {join(telling, "|"), join(words, "|") + "|\\W"})).candidates(words);
}

Values::List Values::candidates(Database& database, const TableColumn& column, const List& words) {
  if (column.listing == Listing::none) {
    if (table_.has_trait(column.name, "prose")) return {};
    const NameIndex* index = name_index(database, column);
    return index != nullptr ? index->candidates(words) : scan_for(database, column, words);
  }
  const std::string question = '\0' + join(words, " ");
  if (const auto found = memo_.find(column.name + question); found != memo_.end()) return found->second;
  trim_memo();
  if (column.listing == Listing::too_many) {
    return remember(column.name + question, probe_spellings(database, table_, column, words));
  }
  // One search serves all columns, which are about to be asked for too.
  auto found = search_dictionary(database, table_, words);
  for (const TableColumn& other : table_.columns) {
    if (other.listing == Listing::by_words) remember(other.name + question, found[other.name]);
  }
  for (const auto& [name, values] : found) {
    for (const std::string& value : values) remember(stored_key(name, value), {value});
  }
  return found[column.name];
}

bool Values::is_stored(Database& database, const TableColumn& column, const std::string& value) {
  if (const auto found = indexes_.find(column.name); found != indexes_.end())
    return found->second.holds(value);
  if (memo_.contains(stored_key(column.name, value))) return true;
  const std::string sql = can_skip(column) ? "SELECT 1 WHERE " + is_stored_sql(table_, column, "$1")
                                           : "SELECT 1 FROM " + table_.relation() + " WHERE " +
                                                 equals_sql(column, value) + " LIMIT 1";
  return !recall(database, sql, {value}).empty();
}

Values::List Values::first_values(Database& database, const TableColumn& column, std::size_t count) {
  if (const auto found = indexes_.find(column.name); found != indexes_.end()) {
    const List& values = found->second.values();
    return {values.begin(), values.begin() + static_cast<std::ptrdiff_t>(std::min(count, values.size()))};
  }
  count = std::min(count, most_values_in_memory);
  const std::string source =
      can_skip(column) ? skip_scan_sql(table_, column, count)
                       : distinct_sql(table_, column) + " ORDER BY 1 LIMIT " + std::to_string(count);
  return recall(database, "SELECT left(value::text, 500) FROM (" + source + ") v");
}

Values::List Values::named_by(Database& database, const TableColumn& alias, const TableColumn& named,
                              const std::string& value) {
  return recall(database,
                "SELECT value::text FROM (" + distinct_sql(table_, named) + " AND " +
                    equals_sql(alias, value) + ") v ORDER BY 1 LIMIT " + std::to_string(max_candidates),
                {value});
}

DateRange Values::date_range(Database& database, const TableColumn& column, int day_shift_minutes) {
  const std::string name = quote_identifier(column.name);
  const std::string shift =
      " + interval '" + std::to_string(column.type == FieldType::date ? 0 : day_shift_minutes) + " minutes'";
  const List& days = recall(database, "SELECT to_char(unnest(ARRAY[min(" + name + "), max(" + name + ")])" +
                                          shift + ", 'YYYY-MM-DD') FROM " + table_.relation() + " WHERE " +
                                          name + " > '-infinity' AND " + name + " < 'infinity'");
  return {parse_date(days.at(0)), parse_date(days.at(1))};
}

}  // namespace fundqa
