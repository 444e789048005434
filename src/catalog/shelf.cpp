#include "catalog/shelf.h"

#include "base/text.h"
#include "catalog/build.h"
#include "catalog/definition.h"
#include "catalog/naming.h"

namespace fundqa {
namespace {

using TablePtr = std::shared_ptr<ShelvedTable>;
using SelectionPtr = std::shared_ptr<const Selection>;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  constexpr std::uint64_t fnv_prime = 0x100000001b3;
  return (hash ^ more) * fnv_prime + 1;
}

void build_once(ShelvedTable& shelved) {
  if (shelved.built) return;
  if (std::optional<Dataset> dataset = build_dataset(shelved.table)) {
    shelved.join_columns = join_columns(shelved.table, *dataset);
    shelved.head_noun = head_noun(table_name(shelved.table, shelved.table.dataset));
    shelved.alone = std::make_shared<const Dataset>(std::move(*dataset));
  }
  shelved.built = true;
}

// "Customer" stands for customer_id only where there is no table of customers to say more.
DatasetPtr with_relationships(const Dataset& alone, std::vector<Relationship> relationships, Words synonyms) {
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
  for (const TablePtr& shelved : tables) {
    ++head_nouns[shelved->head_noun];
    joinables.push_back({&shelved->table, shelved->alone.get(), &shelved->join_columns});
  }
  std::vector<std::vector<Relationship>> relationships = find_relationships(joinables);
  auto selection = std::make_shared<Selection>();
  for (std::size_t at = 0; at < tables.size(); ++at) {
    ShelvedTable& shelved = *tables[at];
    // "Payments" means payments_made only while there is no payments_received.
    Words synonyms = shelved.alone->wording.synonyms;
    const bool defined = contains(member(shelved.table.definition, "synonyms"), Json(shelved.head_noun));
    if (head_nouns[shelved.head_noun] > 1 && !defined) std::erase(synonyms, shelved.head_noun);
    if (!shelved.linked || shelved.linked->relationships != relationships[at] ||
        shelved.linked->wording.synonyms != synonyms) {
      shelved.linked = with_relationships(*shelved.alone, std::move(relationships[at]), std::move(synonyms));
    }
    selection->datasets.push_back(shelved.linked);
    selection->tables[shelved.table.oid] = tables[at];
    selection->fingerprint = mixed(selection->fingerprint, shelved.digest);
    if (!shelved.table.cacheable && !member(shelved.table.definition, "names").empty()) {
      selection->with_private_names.push_back(at);
    }
  }
  return selection;
}

class Shelf {
 public:
  SelectionPtr select(Database& database, const std::vector<std::string>& names) {
    refresh(database);
    if (const auto found = selections_.find(names); found != selections_.end()) return found->second;
    std::vector<TablePtr> chosen;
    for (const auto& [text, shelved] : tables_) {
      if (!is_offered(shelved->table, names)) continue;
      database.check_for_interrupts();
      build_once(*shelved);
      if (shelved->alone) chosen.push_back(shelved);
    }
    std::ranges::sort(chosen, {},
                      [](const TablePtr& shelved) -> const std::string& { return shelved->table.dataset; });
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
      TablePtr shelved = known != tables_.end() ? known->second : std::make_shared<ShelvedTable>(text);
      tables.emplace(std::move(text), std::move(shelved));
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
  static std::map<std::uint32_t, std::shared_ptr<Shelf>> shelves;
  const std::uint32_t role = database.role();
  if (!shelves.contains(role)) {
    if (shelves.size() >= most_roles) shelves.clear();
    shelves[role] = std::make_shared<Shelf>();
  }
  const std::shared_ptr<Shelf> shelf = shelves[role];
  return shelf->select(database, names);
}

}  // namespace fundqa
