#include "catalog/evidence/sampled_rows.h"

#include <cmath>
#include <unordered_map>

namespace fundqa {
namespace {

void read_numbers(SampledColumn& sampled) {
  std::vector<double> by_code = {0};
  std::size_t decimals = 0;
  for (const std::string& text : sampled.distinct) {
    const double number = std::strtod(text.c_str(), nullptr);
    by_code.push_back(std::isfinite(number) ? number : 0);
    if (const std::size_t point = text.find('.'); point != std::string::npos)
      decimals = std::max(decimals, text.find_last_not_of('0') - point);
  }
  for (const std::size_t code : sampled.codes) sampled.numbers.push_back(by_code[code]);
  if (decimals > 0) sampled.rounding = 0.5 * std::pow(10.0, -static_cast<double>(decimals));
}

}  // namespace

bool SampledColumn::is_numeric() const {
  return column->type == FieldType::integer || column->type == FieldType::decimal;
}

bool SampledColumn::is_temporal() const {
  using enum FieldType;
  return column->type == date || column->type == timestamp || column->type == timestamptz;
}

const SampledColumn* SampledRows::find(const std::string& name) const {
  const auto found = std::ranges::find(columns, name, &SampledColumn::name);
  return found == columns.end() ? nullptr : &*found;
}

SampledColumns SampledRows::first(std::size_t most,
                                  const std::function<bool(const SampledColumn&)>& test) const {
  SampledColumns found;
  for (const SampledColumn& column : columns) {
    if (found.size() < most && column.filled > 0 && test(column)) found.push_back(&column);
  }
  return found;
}

std::vector<const TableColumn*> sampled_columns(const Table& table) {
  std::vector<const TableColumn*> columns;
  for (const TableColumn& column : table.columns) {
    if (column.readable && (column.type != FieldType::other || column.sql_type == "uuid"))
      columns.push_back(&column);
  }
  return columns;
}

SampledRows by_column(const Table& table, const CellRows& rows, std::size_t leading, bool complete) {
  SampledRows sample{{}, rows.size(), leading, complete};
  for (const TableColumn* column : sampled_columns(table)) {
    const std::size_t at = sample.columns.size();
    SampledColumn& sampled = sample.columns.emplace_back();
    sampled.column = column;
    std::unordered_map<std::string_view, std::size_t> codes;
    for (const std::vector<Cell>& row : rows) {
      const Cell& cell = row[at];
      if (!cell) {
        sampled.codes.push_back(0);
        continue;
      }
      const auto [entry, is_new] = codes.try_emplace(*cell, codes.size() + 1);
      if (is_new) sampled.distinct.push_back(*cell);
      sampled.codes.push_back(entry->second);
      ++sampled.filled;
    }
    if (sampled.is_numeric()) read_numbers(sampled);
  }
  return sample;
}

Grouping grouped_by(const SampledColumns& columns, std::size_t rows) {
  Grouping grouping(rows, 0);
  for (const SampledColumn* column : columns) {
    std::unordered_map<std::size_t, std::size_t> groups;
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t pair = grouping[row] * (column->distinct.size() + 1) + column->codes[row];
      grouping[row] = groups.try_emplace(pair, groups.size()).first->second;
    }
  }
  return grouping;
}

std::size_t group_count(const Grouping& grouping) {
  return grouping.empty() ? 0 : *std::ranges::max_element(grouping) + 1;
}

}  // namespace fundqa
