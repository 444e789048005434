// Datasets and a catalog that need no database.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/definitions/build.h"
#include "catalog/names/name_index.h"

namespace fundqa::test {

template <class Value>
Value present(std::optional<Value> value) {
  if (!value) throw std::logic_error("a value is missing");
  return std::move(*value);
}

// Names and types: {{"fund", "text"}, {"qty", "numeric"}, {"asof", "date"}}.
using Columns = std::vector<std::pair<std::string, std::string>>;

// A table in schema public, as if fundqa had loaded it. A column `row_id` is its primary key.
inline Table make_table(const std::string& name, const Columns& columns,
                        const std::string& definition = "{}") {
  Table table;
  table.dataset = table.name = name;
  table.schema = "public";
  table.oid = static_cast<std::uint32_t>(std::hash<std::string>{}(name)) | 1U;
  table.loaded = table.owned = true;
  table.definition = parse_json(definition);
  for (const auto& [column_name, type] : columns) {
    TableColumn& column = table.columns.emplace_back();
    column.name = column_name;
    column.sql_type = type;
    column.type = field_type(type);
    column.primary = column.unique = column_name == "row_id";
  }
  return table;
}

// By the product's own inference, under `definition`, which may also list relationships.
inline Dataset make_dataset(const std::string& name, const Columns& columns,
                            const std::string& definition = "{}") {
  return present(build_dataset(make_table(name, columns, definition)));
}

class FakeCatalog : public Catalog {
 public:
  const Dataset& add(Dataset dataset) {
    const auto place = std::ranges::upper_bound(datasets_, dataset.name, {}, &Dataset::name);
    return **datasets_.insert(place, std::make_shared<const Dataset>(std::move(dataset)));
  }

  // Two fields' values stand on the same row where they have the same position.
  void set_values(const std::string& dataset, const std::string& field, std::vector<std::string> values) {
    values_[{dataset, field}] = std::move(values);
  }

  void set_dates(const std::string& dataset, const std::string& field, std::string_view first,
                 std::string_view last) {
    dates_[{dataset, field}] = {parse_date(first), parse_date(last)};
  }

  void set_facts(const std::string& report, std::vector<Fact> facts) { facts_[report] = std::move(facts); }

  Date today = present(parse_date("2025-06-15"));

  [[nodiscard]] const std::vector<DatasetPtr>& datasets() const override { return datasets_; }

  [[nodiscard]] const Dataset* find(std::string_view name) const override {
    const auto found = std::ranges::find(datasets_, name, &Dataset::name);
    return found == datasets_.end() ? nullptr : found->get();
  }

  [[nodiscard]] std::uint64_t fingerprint() const override { return fingerprint_ + datasets_.size(); }

  std::vector<std::string> candidates(const Dataset& dataset, const Field& field,
                                      const std::vector<std::string>& words) override {
    return NameIndex(values_[{dataset.name, field.name}]).candidates(words);
  }

  bool is_stored(const Dataset& dataset, const Field& field, const std::string& value) override {
    return contains(values_[{dataset.name, field.name}], value);
  }

  std::vector<std::string> first_values(const Dataset& dataset, const Field& field,
                                        std::size_t count) override {
    std::vector<std::string> values = NameIndex(values_[{dataset.name, field.name}]).values();
    values.resize(std::min(values.size(), count));
    return values;
  }

  std::vector<std::string> named_by(const Dataset& dataset, const Field& alias,
                                    const std::string& value) override {
    const auto& aliases = values_[{dataset.name, alias.name}];
    const auto& names = values_[{dataset.name, alias.names}];
    std::vector<std::string> named;
    for (std::size_t row = 0; row < std::min(aliases.size(), names.size()); ++row) {
      if (aliases[row] == value) add_once(named, names[row]);
    }
    return named;
  }

  DateRange date_range(const Dataset& dataset, const Field& field) override {
    return dates_[{dataset.name, field.name}];
  }

  Date now(const Dataset& dataset) override {
    return dataset.from_today ? today : dates_[{dataset.name, dataset.time}].last.value_or(today);
  }

  std::vector<Fact> facts(const Dataset& report) override { return facts_[report.name]; }

 private:
  using Place = std::pair<std::string, std::string>;

  static std::uint64_t fresh_fingerprint() {
    static std::uint64_t catalogs = 0;
    return ++catalogs << 32U;
  }

  std::uint64_t fingerprint_ = fresh_fingerprint();
  std::vector<DatasetPtr> datasets_;
  std::map<Place, std::vector<std::string>> values_;
  std::map<Place, DateRange> dates_;
  std::map<std::string, std::vector<Fact>> facts_;
};

}  // namespace fundqa::test
