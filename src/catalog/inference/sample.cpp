#include "catalog/inference/sample.h"

#include <cmath>
#include <unordered_set>

#include "base/error.h"
#include "base/text.h"
#include "catalog/names/places.h"

namespace fundqa {
namespace {

using Distinct = std::unordered_set<std::string>;

struct Sampled {
  const TableColumn* column = nullptr;
  std::vector<std::string> values;  // by row; empty for null
  Distinct distinct;
  std::size_t filled = 0;
};

std::vector<Sampled> read_sample(Database& database, const Table& table, std::size_t rows) {
  std::vector<Sampled> sample;
  std::vector<std::string> outputs;
  for (const TableColumn& column : table.columns) {
    if (!column.readable || (column.type == FieldType::other && column.sql_type != "uuid")) continue;
    sample.emplace_back().column = &column;
    outputs.push_back("left(" + quote_identifier(column.name) + "::text, 200)");
  }
  if (sample.empty()) return sample;
  const std::string sql =
      "SELECT " + join(outputs, ", ") + " FROM " + table.relation() + " LIMIT " + std::to_string(rows);
  for (const auto& row : database.query(sql, {}).cells) {
    for (std::size_t at = 0; at < sample.size(); ++at) {
      sample[at].values.push_back(row[at].value_or(""));
      if (!row[at]) continue;
      sample[at].distinct.insert(*row[at]);
      ++sample[at].filled;
    }
  }
  return sample;
}

bool is_prose(const Sampled& sampled) {
  std::size_t spaces = 0;
  std::size_t bytes = 0;
  for (const std::string& value : sampled.distinct) {
    spaces += static_cast<std::size_t>(std::ranges::count(value, ' '));
    bytes += value.size();
  }
  return spaces > 10 * sampled.distinct.size() || bytes > 120 * sampled.distinct.size();
}

bool holds_codes(const Sampled& sampled, const std::string& standard) {
  if (sampled.distinct.size() > 300) return false;
  const auto known = std::ranges::count_if(
      sampled.distinct, [&](const std::string& value) { return is_place_code(standard, value); });
  return 4 * known >= 3 * std::ssize(sampled.distinct);
}

// Only to guess by, so a double will do.
std::pair<double, double> sum_and_largest(const Sampled& sampled) {
  double sum = 0;
  double largest = 0;
  for (const std::string& value : sampled.values) {
    const double number = std::strtod(value.c_str(), nullptr);
    sum += number;
    largest = std::max(largest, std::abs(number));
  }
  return {sum, largest};
}

bool is_panel(const Sampled& time, const Sampled& thing) {
  const bool names = thing.column->type == FieldType::text || thing.column->type == FieldType::integer;
  const std::size_t full = time.distinct.size() * thing.distinct.size();
  const std::size_t rows = time.values.size();
  if (!names || time.distinct.size() < 2 || thing.distinct.size() < 2) return false;
  if (rows > full || 4 * rows < 3 * full) return false;
  Distinct pairs;
  for (std::size_t row = 0; row < rows; ++row) pairs.insert(time.values[row] + '\n' + thing.values[row]);
  return pairs.size() == rows;
}

std::vector<std::string> traits_of(const Sampled& sampled, const std::vector<Sampled>& sample) {
  std::vector<std::string> traits;
  const auto add_if = [&](bool holds, const char* trait) {
    if (holds) traits.emplace_back(trait);
  };
  const auto all = [&](const auto& test) { return std::ranges::all_of(sampled.distinct, test); };
  using Value = const std::string&;
  Field typed;
  typed.type = sampled.column->type;
  if (typed.is_numeric()) {
    add_if(all(is_digits), "whole");
    add_if(all([](Value value) { return value == "0" || value == "1"; }), "binary");
    add_if(all([](Value value) {
             return value.size() == 4 && is_digits(value) && value >= "1800" && value <= "2100";
           }),
           "years");
    const auto [sum, largest] = sum_and_largest(sampled);
    add_if(sum > 95 && sum < 105, "hundred in all");
    add_if(largest > 1 && largest <= 100, "up to a hundred");
  } else if (typed.is_temporal()) {
    add_if(std::ranges::any_of(sample, [&](const Sampled& thing) { return is_panel(sampled, thing); }),
           "panel");
    add_if(sampled.distinct.size() > 20 && 4 * sampled.distinct.size() > sampled.filled, "scattered");
  } else if (typed.type == FieldType::text) {
    add_if(is_prose(sampled), "prose");
    add_if(sampled.filled < sampled.values.size(), "gaps");
    add_if(holds_codes(sampled, "country"), "countries");
    add_if(holds_codes(sampled, "us_state"), "us_states");
    add_if(3 * sampled.distinct.size() < 2 * sampled.filled, "repeats");
  }
  return traits;
}

// A sample cannot prove these, and a wrong "unique" would let a join multiply rows.
bool holds_throughout(Database& database, const Table& table, const TableColumn& column, bool unique) {
  constexpr double most_rows_to_check = 1'000'000;
  if (!table.cacheable || table.estimated_rows > most_rows_to_check) return false;
  const std::string name = quote_identifier(column.name);
  const std::string test = unique ? "count(" + name + ") = count(DISTINCT " + name + ")"
                                  : "min(" + name + "::text) = max(" + name + "::text)";
  return database.query("SELECT " + test + " FROM " + table.relation(), {}).single() == "true";
}

Json read_traits(Database& database, const Table& table) {
  constexpr std::size_t most_cells = 200'000;
  const std::size_t limit = std::min<std::size_t>(10'000, most_cells / (table.columns.size() + 1));
  const std::vector<Sampled> sample = read_sample(database, table, limit);
  Json traits = Json::object();
  for (const Sampled& sampled : sample) {
    if (sampled.distinct.empty()) continue;
    const TableColumn& column = *sampled.column;
    const auto confirmed = [&](bool unique) {
      return sampled.values.size() < limit || holds_throughout(database, table, column, unique);
    };
    std::vector<std::string> found = traits_of(sampled, sample);
    if (sampled.distinct.size() < sampled.filled) found.emplace_back("recurs");
    const bool matters = column.type != FieldType::decimal && !column.unique;
    if (matters && sampled.distinct.size() == sampled.filled && confirmed(true)) found.emplace_back("unique");
    if (matters && sampled.distinct.size() == 1 && confirmed(false)) found.emplace_back("constant");
    if (!found.empty()) traits[column.name] = found;
  }
  return traits;
}

}  // namespace

Json sample_facts(Database& database, const Table& table) {
  try {
    return read_traits(database, table);
  } catch (const Refusal& failure) {
    database.notice("could not sample the values of " + table.relation(), failure.what());
    return Json::object();
  }
}

}  // namespace fundqa
