#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/database.h"
#include "base/period.h"
#include "base/settings.h"
#include "catalog/dataset.h"
#include "catalog/names/spellings.h"
#include "catalog/report_facts.h"

namespace fundqa {

using DatasetPtr = std::shared_ptr<const Dataset>;

struct Footprint;

// What the caller may ask about. Everything here is read with the caller's rights.
// The same Dataset object comes back for as long as nothing about it changes.
class Catalog {
 public:
  virtual ~Catalog() = default;

  [[nodiscard]] virtual const std::vector<DatasetPtr>& datasets() const = 0;  // by name
  [[nodiscard]] virtual const Dataset* find(std::string_view name) const = 0;

  // Differs whenever datasets() would.
  [[nodiscard]] virtual std::uint64_t fingerprint() const = 0;

  // Stored values of a text column that a question might name: those that share one of `words` (as
  // words_of gives them) or have a word within a small typo of one. Where very many share a word, the
  // values with the fewest other words come first and the rest may be left out.
  virtual std::vector<std::string> candidates(const Dataset& dataset, const Field& field,
                                              const std::vector<std::string>& words) = 0;

  // Far fewer of those, and far sooner: the values that a run spells whole. Where a run with a number spells
  // none, some that have another number in its place.
  virtual std::vector<std::string> spelt_by(const Dataset& dataset, const Field& field,
                                            const Spellings& spellings) {
    return candidates(dataset, field, spellings.words);
  }

  // Whether a column holds exactly this value.
  virtual bool is_stored(const Dataset& dataset, const Field& field, const std::string& value) = 0;

  // The first distinct values of a column, in order.
  virtual std::vector<std::string> first_values(const Dataset& dataset, const Field& field,
                                                std::size_t count) = 0;

  // The values of the field `alias.names` on the rows where `alias` has this value.
  virtual std::vector<std::string> named_by(const Dataset& dataset, const Field& alias,
                                            const std::string& value) = 0;

  // The first and last day of a time field, by the dataset's own start of day.
  virtual DateRange date_range(const Dataset& dataset, const Field& field) = 0;

  // The day that the dataset's relative periods count from.
  virtual Date now(const Dataset& dataset) = 0;

  // Whether a to-one relationship that no constraint backs still matches one row at most.
  virtual bool joins_to_one(const Dataset& /*from*/, const Relationship& /*link*/) { return true; }

  virtual std::vector<Fact> facts(const Dataset& report) = 0;

  // Stands for all that this catalog has told so far; null if some of that may change unnoticed.
  virtual std::shared_ptr<const Footprint> footprint() { return nullptr; }

  // Whether it would tell the same again, with the same Dataset objects.
  virtual bool still_holds(const Footprint& /*footprint*/) { return false; }
};

// For one call. What it reads is kept between calls for as long as that is safe.
std::unique_ptr<Catalog> open_catalog(Database& database, const Settings& settings);

// What the guard should let a query read.
std::vector<Readable> readable_relations(const Catalog& catalog);

}  // namespace fundqa
