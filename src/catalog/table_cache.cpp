#include "catalog/table_cache.h"

#include "base/text.h"
#include "catalog/definitions/build.h"
#include "catalog/definitions/definition.h"
#include "catalog/inference/naming.h"

namespace fundqa {
namespace {

using TablePtr = std::shared_ptr<CachedTable>;
using SelectionPtr = std::shared_ptr<const Selection>;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  constexpr std::uint64_t fnv_prime = 0x100000001b3;
  return (hash ^ more) * fnv_prime + 1;
}

void build_once(CachedTable& cached) {
  if (cached.built) return;
  if (std::optional<Dataset> dataset = build_dataset(cached.table)) {
    cached.join_columns = join_columns(cached.table, *dataset);
    cached.head_noun = head_noun(table_name(cached.table, cached.table.dataset));
    cached.alone = std::make_shared<const Dataset>(std::move(*dataset));
  }
  cached.built = true;
}

// "Customer" stands for customer_id only where there is no table of customers to say more.
DatasetPtr with_relationships(const Dataset& alone, std::vector<Relationship> relationships,
                              WordList synonyms) {
  Dataset dataset = alone;
  dataset.wording.synonyms = std::move(synonyms);
  dataset.relationships = std::move(relationships);
  for (Field& field : dataset.fields) {
    const auto leads_away = [&](const Relationship& link) { return link.to_one && link.field == field.name; };
    if (field.role != Role::identifier || std::ranges::none_of(dataset.relationships, leads_away)) continue;
    std::erase_if(field.wording.synonyms,
                  [&](const std::string& synonym) { return field.wording.label.starts_with(synonym + " "); });
  }
  return std::make_shared<const Dataset>(std::move(dataset));
}

bool is_offered(const Table& table, const std::vector<std::string>& names) {
  if (names.empty()) return !table.untrusted;
  return std::ranges::any_of(names, [&](const std::string& name) {
    return fold(name) == fold(table.dataset) || name == table.schema + "." + table.name;
  });
}

SelectionPtr link_together(const std::vector<TablePtr>& tables) {
  std::vector<Joinable> joinables;
  std::map<std::string, int> head_nouns;
  for (const TablePtr& cached : tables) {
    ++head_nouns[cached->head_noun];
    joinables.push_back({&cached->table, cached->alone.get(), &cached->join_columns});
  }
  std::vector<std::vector<Relationship>> relationships = find_relationships(joinables);
  auto selection = std::make_shared<Selection>();
  for (std::size_t at = 0; at < tables.size(); ++at) {
    CachedTable& cached = *tables[at];
    // "Payments" means payments_made only while there is no payments_received.
    WordList synonyms = cached.alone->wording.synonyms;
    const bool defined = contains(member(cached.table.definition, "synonyms"), Json(cached.head_noun));
    if (head_nouns[cached.head_noun] > 1 && !defined) std::erase(synonyms, cached.head_noun);
    if (!cached.linked || cached.linked->relationships != relationships[at] ||
        cached.linked->wording.synonyms != synonyms) {
      cached.linked = with_relationships(*cached.alone, std::move(relationships[at]), std::move(synonyms));
    }
    selection->datasets.push_back(cached.linked);
    selection->tables[cached.table.oid] = tables[at];
    selection->fingerprint = mixed(selection->fingerprint, cached.digest);
    if (!cached.table.cacheable && !member(cached.table.definition, "names").empty()) {
      selection->with_private_names.push_back(at);
    }
  }
  return selection;
}

class TableCache {
 public:
  SelectionPtr select(Database& database, const std::vector<std::string>& names) {
    refresh(database);
    if (const auto found = selections_.find(names); found != selections_.end()) return found->second;
    std::vector<TablePtr> chosen;
    for (const auto& [text, cached] : tables_) {
      if (!is_offered(cached->table, names)) continue;
      database.check_for_interrupts();
      build_once(*cached);
      if (cached->alone) chosen.push_back(cached);
    }
    std::ranges::sort(chosen, {},
                      [](const TablePtr& cached) -> const std::string& { return cached->table.dataset; });
    constexpr std::size_t most_selections = 16;
    if (selections_.size() >= most_selections) selections_.clear();
    return selections_[names] = link_together(chosen);
  }

 private:
  void refresh(Database& database) {
    const SchemaChanges changes = database.schema_changes(mark_.value_or(0));
    if (!mark_ || changes.anything || any_differs(database, changes.relations)) read_tables(database);
    mark_ = changes.mark;
  }

  // PostgreSQL also announces each vacuum and each temporary table. A real change to one table may show in
  // the texts of others, by a foreign key.
  bool any_differs(Database& database, const std::vector<std::uint32_t>& relations) const {
    if (relations.empty()) return false;
    const std::vector<std::string> texts = table_texts(database, relations);
    const auto is_new = [&](const std::string& text) { return !tables_.contains(text); };
    const auto is_gone = [&](const auto& known) {
      return contains(relations, known.second->table.oid) && !contains(texts, known.first);
    };
    return std::ranges::any_of(texts, is_new) || std::ranges::any_of(tables_, is_gone);
  }

  void read_tables(Database& database) {
    std::unordered_map<std::string, TablePtr> tables;
    bool changed = false;
    for (std::string& text : table_texts(database)) {
      const auto known = tables_.find(text);
      changed = changed || known == tables_.end();
      TablePtr cached = known != tables_.end() ? known->second : std::make_shared<CachedTable>(text);
      tables.emplace(std::move(text), std::move(cached));
    }
    if (changed || tables.size() != tables_.size()) selections_.clear();
    tables_ = std::move(tables);
  }

  std::optional<std::uint64_t> mark_;                 // of the moment up to which all changes are taken in
  std::unordered_map<std::string, TablePtr> tables_;  // by their texts
  std::map<std::vector<std::string>, SelectionPtr> selections_;
};

}  // namespace

SelectionPtr select_datasets(Database& database, const std::vector<std::string>& names) {
  constexpr std::size_t most_roles = 8;
  static std::map<std::uint32_t, std::shared_ptr<TableCache>> caches;
  const std::uint32_t role = database.role();
  if (!caches.contains(role)) {
    if (caches.size() >= most_roles) caches.clear();
    caches[role] = std::make_shared<TableCache>();
  }
  const std::shared_ptr<TableCache> cache = caches[role];
  return cache->select(database, names);
}

}  // namespace fundqa
