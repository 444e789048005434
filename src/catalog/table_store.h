// The registered tables that one role has needed so far. Each is read when first needed, and again only after
// PostgreSQL has announced a change to it.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/table_cache.h"
#include "catalog/word_index.h"

namespace fundqa {

using TablePtr = std::shared_ptr<CachedTable>;
using Oids = std::vector<std::uint32_t>;

class TableStore {
 public:
  // Takes in what has been announced, and runs no SQL.
  void refresh(Database& database);

  // Differs whenever a method below might give something else.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }

  // Whether there are so many datasets that a question should not read them all.
  bool is_large(Database& database);

  // These give only tables that the role may read.
  std::vector<TablePtr> all(Database& database);
  std::vector<TablePtr> some(Database& database, const Oids& relations);
  std::vector<TablePtr> named(Database& database,
                              const std::vector<std::string>& names);  // as in fundqa.datasets

  std::vector<Oids> holders(Database& database, const std::vector<WordKey>& keys);  // as read_holders

 private:
  void note_change(std::uint32_t relation);
  void read(const Oids& relations, const std::vector<std::string>& texts);
  void read_stale(Database& database, const Oids& relations);

  std::optional<std::uint64_t> mark_;  // of the moment up to which all changes are taken in
  std::uint64_t epoch_ = 0;
  std::unordered_map<std::uint32_t, TablePtr> tables_;  // null for one that is unregistered or unreadable
  std::set<std::uint32_t> stale_;
  bool complete_ = false;  // any readable table is in `tables_` or in `stale_`

  std::uint32_t words_oid_ = 0;  // the members below hold until a change of this relation is announced
  std::optional<bool> large_;
  std::unordered_map<WordKey, Oids> holders_;
};

}  // namespace fundqa
