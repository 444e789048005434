#include "catalog/inference/sample.h"

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "catalog/concepts/column_concepts.h"
#include "catalog/concepts/currencies.h"
#include "catalog/evidence/arithmetic.h"
#include "catalog/evidence/column_traits.h"
#include "catalog/evidence/events.h"
#include "catalog/evidence/panels.h"

namespace fundqa {
namespace {

// A sample cannot prove these, and a wrong "unique" would let a join multiply rows. Each test reads the
// whole table, so there is a limit to their number and to its size.
class ColumnProofs {
 public:
  ColumnProofs(Database& database, const Table& table) : database_(&database), table_(&table) {}

  bool operator()(const TableColumn& column, bool unique) {
    constexpr std::size_t most_rows = 1'000'000;
    if (!table_->cacheable || table_->estimated_rows > most_rows) return false;
    if (rows_ == 0) {
      const std::string some =
          "SELECT FROM " + table_->relation() + " LIMIT " + std::to_string(most_rows + 1);
      rows_ =
          std::stoul(database_->query("SELECT count(*) FROM (" + some + ") t", {}).single().value_or("0"));
    }
    constexpr std::size_t most_tests = 12;
    std::size_t& tests = unique ? unique_tests_ : constant_tests_;
    if (rows_ > most_rows || ++tests > most_tests || tests * rows_ > 2 * most_rows) return false;
    const std::string name = quote_identifier(column.name);
    const std::string test = unique ? "count(" + name + ") = count(DISTINCT " + name + ")"
                                    : "min(" + name + "::text) = max(" + name + "::text)";
    return database_->query("SELECT " + test + " FROM " + table_->relation(), {}).single() == "true";
  }

 private:
  Database* database_;
  const Table* table_;
  std::size_t rows_ = 0;
  std::size_t unique_tests_ = 0;
  std::size_t constant_tests_ = 0;
};

// Dates stay as they are, since only then do they come in ISO order.
std::string sampled_text(const TableColumn& column) {
  std::string name = quote_identifier(column.name);
  if (SampledColumn{.column = &column}.is_temporal()) return name;
  return "left(" + name + (column.sql_type == "money" ? "::numeric" : "") + "::text, 200)";
}

// The first rows show how rows follow each other. Pages from all over show what the first rows lack.
Json read_traits(Database& database, const Table& table) {
  constexpr std::size_t most_cells = 200'000;
  const std::size_t limit = std::min<std::size_t>(10'000, most_cells / (table.columns.size() + 1));
  const bool spreads = table.cacheable && table.estimated_rows > static_cast<double>(limit);
  WordList outputs;
  for (const TableColumn* column : sampled_columns(table)) outputs.push_back(sampled_text(*column));
  if (outputs.empty()) return Json::object();
  if (spreads) outputs.emplace_back("tableoid::text || ctid::text");
  const std::string select = "SELECT " + join(outputs, ", ") + " FROM " + table.relation();
  const std::string limited = " LIMIT " + std::to_string(limit);
  CellRows rows = database.query(select + limited, {}).cells;
  const std::size_t leading = rows.size();
  if (leading < limit) return facts_of_rows(table, std::move(rows), leading, {});
  if (spreads) {
    std::set<Cell> seen;
    for (const std::vector<Cell>& row : rows) seen.insert(row.back());
    const std::string percent = std::to_string(50 * static_cast<double>(limit) / table.estimated_rows);
    Rows more = database.query(select + " TABLESAMPLE SYSTEM ($1::real) REPEATABLE (0)" + limited, {percent});
    for (std::vector<Cell>& row : more.cells) {
      if (!seen.contains(row.back())) rows.push_back(std::move(row));
    }
  }
  return facts_of_rows(table, std::move(rows), leading, ColumnProofs(database, table));
}

Json traits_by_column(const Table& table, const SampledRows& sample, const WholeColumnTest& throughout) {
  Json traits = Json::object();
  for (const SampledColumn& sampled : sample.columns) {
    const TableColumn& column = *sampled.column;
    const auto confirmed = [&](bool unique) { return !throughout || throughout(column, unique); };
    WordList found = column_traits(sampled);
    const bool matters = column.type != FieldType::decimal && !column.unique && sampled.filled > 0;
    if (matters && sampled.distinct.size() == sampled.filled && confirmed(true)) found.emplace_back("unique");
    if (matters && sampled.distinct.size() == 1 && confirmed(false)) {
      found.emplace_back("constant");
      if (table.loaded && contains(found, "currencies"))
        found.push_back("code " + currency_of(sampled.distinct[0]));
    }
    if (!found.empty()) traits[column.name] = found;
  }
  return traits;
}

// Looks for what columns show together. Each search is limited to the first so many columns that could
// take part, so that its cost does not grow with the table's width.
class Survey {
 public:
  Survey(Table& table, const SampledRows& sample, Findings& findings)
      : table_(table), sample_(sample), findings_(findings), columns_(column_roles(table)) {
    std::set<const TableColumn*> naming;
    std::set<const TableColumn*> counting;
    for (const ColumnRole& guess : columns_) {
      if (guess.role == Role::dimension || guess.role == Role::identifier) naming.insert(guess.column);
      if (guess.role == Role::measure ||
          (guess.name.is("serial") && guess.role != Role::identifier &&
           guess.column->type != FieldType::text) ||
          table.has_trait(guess.column->name, "negative"))
        counting.insert(guess.column);
    }
    figures_ = sample.first(16, [&](const SampledColumn& it) { return counting.contains(it.column); });
    keys_ = sample.first(10, [&](const SampledColumn& it) {
      return naming.contains(it.column) && !counting.contains(it.column) && !it.is_sparse() &&
             it.distinct.size() > 1 && it.distinct.size() < sample.rows;
    });
  }

  void run() {
    find_products(sample_, figures_, findings_);
    const SampledColumns times =
        sample_.first(5, [](const SampledColumn& it) { return it.is_temporal() && !it.is_sparse(); });
    for (const SampledColumn* time : times) follow(*time);
    find_weights(sample_, figures_, weight_groupings(times), findings_);
    find_values_of_weights(times);
    find_own_dates(times);
    if (!times.empty()) find_running_balance(sample_, figures_, few_valued_keys(), findings_);

    const ColumnConcepts concepts(table_, columns_, findings_, "ledger");
    SampledColumns names;
    for (const char* name : {"security", "ticker", "isin", "cusip", "sedol"}) {
      if (const SampledColumn* column = sample_.find(concepts.column(name))) names.push_back(column);
    }
    find_dependencies(sample_, names, findings_);
    const SampledColumn* ticker = sample_.find(concepts.column("ticker"));
    const SampledColumn* security = sample_.find(concepts.column("security"));
    if (ticker != nullptr && security != nullptr) find_respellings(*ticker, *security, findings_);
    if (concepts.has_any({"amount", "quantity", "principal", "debit"}))
      find_events(sample_, figures_, concepts.has_any({"quantity", "isin"}) || concepts.is_sure("ticker"),
                  findings_);
    const SampledColumn* quantity = sample_.find(concepts.column("quantity"));
    for (const char* name : {"amount", "principal"}) {
      const SampledColumn* cash = sample_.find(concepts.column(name));
      if (cash != nullptr && quantity != nullptr) find_opposed(*cash, *quantity, findings_);
    }
    const ColumnConcepts bars(table_, columns_, findings_, "bars");
    const SampledColumn* high = sample_.find(bars.column("high"));
    const SampledColumn* low = sample_.find(bars.column("low"));
    if (high != nullptr && low != nullptr) find_bounds(*high, *low, findings_);
    if (!times.empty()) find_base_currency();
  }

 private:
  void follow(const SampledColumn& time) {
    const SampledColumns keys = find_panel(sample_, time, keys_, findings_);
    const Finding* panel = findings_.first("panel", {time.name()});
    if (panel != nullptr && panel->note != "likely") table_.traits[time.name()].push_back("panel");
    if (followed_ || (keys.empty() && !is_nearly_unique(time))) return;
    followed_ = true;
    const Movement movement(sample_, time, keys);
    for (const SampledColumn& figure : sample_.columns) {
      if (!figure.is_numeric()) continue;
      for (const std::string& trait : movement.traits(figure)) table_.traits[figure.name()].push_back(trait);
    }
  }

  [[nodiscard]] SampledColumns few_valued_keys() const {
    SampledColumns keys = keys_;
    std::erase_if(keys, [&](const SampledColumn* key) { return 2 * key->distinct.size() > sample_.rows; });
    keys.resize(std::min<std::size_t>(keys.size(), 3));
    return keys;
  }

  [[nodiscard]] std::vector<SampledColumns> weight_groupings(const SampledColumns& times) const {
    std::vector<SampledColumns> groupings = {{}};
    if (!times.empty()) groupings.push_back({times.front()});
    for (const SampledColumn* key : few_valued_keys()) {
      groupings.push_back({key});
      if (!times.empty()) groupings.push_back({key, times.front()});
    }
    return groupings;
  }

  // Within a fund and a date, and by no other key: within one currency, even local values follow the weights.
  void find_values_of_weights(const SampledColumns& times) {
    const ColumnConcepts concepts(table_, columns_, findings_, "holdings");
    const SampledColumn* weight = sample_.find(concepts.column("weight"));
    if (weight == nullptr) return;
    SampledColumns keys;
    if (const SampledColumn* fund = sample_.find(concepts.column("fund"))) keys.push_back(fund);
    std::vector<SampledColumns> groupings = {keys};
    if (!times.empty()) groupings.emplace_back(keys).push_back(times.front());
    find_proportions(sample_, *weight, figures_, groupings, findings_);
  }

  // Each fund, or each security, may have one date of its own.
  void find_own_dates(const SampledColumns& times) {
    const ColumnConcepts concepts(table_, columns_, findings_, "holdings");
    const SampledColumn* date = sample_.find(concepts.column("as_of"));
    if (!contains(times, date) || date->distinct.size() < 2 || !sample_.complete) return;
    for (const char* name : {"fund", "ticker"}) {
      if (const SampledColumn* key = sample_.find(concepts.column(name)))
        find_dependencies(sample_, {key, date}, findings_);
    }
  }

  // The rates stand in one column beside their currencies, or in a column for each currency.
  void find_base_currency() {
    const ColumnConcepts concepts(table_, columns_, findings_, "series");
    const SampledColumn* currency = sample_.find(concepts.column("currency"));
    const SampledColumn* rate = sample_.find(concepts.column("fx_rate"));
    std::map<std::string, double> rates;
    for (std::size_t row = 0; row < sample_.rows && currency != nullptr && rate != nullptr; ++row) {
      if (currency->codes[row] != 0) rates[currency->distinct[currency->codes[row] - 1]] = rate->numbers[row];
    }
    for (const SampledColumn* figure : figures_) {
      const std::string code = currency_in_name(figure->name());
      if (!code.empty() && currency == nullptr) rates[code] = figure->numbers[sample_.rows / 2];
    }
    if (const std::string base = likely_base(rates); !base.empty())
      findings_.add("base", {rate != nullptr ? rate->name() : figures_.front()->name()}, base);
  }

  Table& table_;
  const SampledRows& sample_;
  Findings& findings_;
  std::vector<ColumnRole> columns_;
  SampledColumns figures_;
  SampledColumns keys_;  // might name things that recur
  bool followed_ = false;
};

}  // namespace

Json facts_of_rows(const Table& table, CellRows rows, std::size_t leading,
                   const WholeColumnTest& throughout) {
  if (rows.empty()) return Json::object();
  Table sampled = table;
  Findings findings;
  SampledRows sample = by_column(sampled, rows, leading, !throughout);
  if (const std::vector<std::size_t> totals = find_total_rows(sample, findings); !totals.empty()) {
    for (const std::size_t row : totals) rows[row].clear();
    std::erase(rows, std::vector<Cell>{});
    sample = by_column(sampled, rows, rows.size(), true);
  }
  sampled.traits = traits_by_column(sampled, sample, throughout);
  Survey(sampled, sample, findings).run();
  if (Json found = findings.json(); !found.empty()) sampled.traits[""] = std::move(found);
  return std::move(sampled.traits);
}

Json sample_facts(Database& database, const Table& table) {
  try {
    return read_traits(database, table);
  } catch (const Refusal& failure) {
    database.notice("could not sample the values of " + table.relation(), failure.what());
    return Json::object();
  }
}

}  // namespace fundqa
