#include "catalog/evidence/findings.h"

#include "catalog/definitions/definition.h"

namespace fundqa {
namespace {

// An owner can write anything into their traits.
bool is_well_formed(const Json& stored) {
  if (!stored.is_array() || stored.size() < 3 || !std::ranges::all_of(stored, &Json::is_string)) return false;
  static const std::map<std::string, std::size_t> columns_needed = {
      {"panel", 2},   {"staggered", 2},    {"determines", 2}, {"product", 3},
      {"opposed", 2}, {"proportional", 2}, {"moves", 2},      {"bounds", 2}};
  const auto needed = columns_needed.find(stored[0].get<std::string>());
  return needed == columns_needed.end() || stored.size() >= 2 + needed->second;
}

}  // namespace

Findings::Findings(const Table& table) {
  for (const Json& stored : member(table.traits, "")) {
    if (!is_well_formed(stored)) continue;
    WordList columns = stored.get<WordList>();
    columns.erase(columns.begin(), columns.begin() + 2);
    if (std::ranges::all_of(columns, [&](const std::string& name) { return table.column(name) != nullptr; }))
      add(stored[0].get<std::string>(), std::move(columns), stored[1].get<std::string>());
  }
}

void Findings::add(std::string what, WordList columns, std::string note) {
  findings_.push_back({std::move(what), std::move(note), std::move(columns)});
}

std::vector<const Finding*> Findings::all(std::string_view what, const WordList& columns) const {
  std::vector<const Finding*> found;
  for (const Finding& finding : findings_) {
    if (finding.what == what && std::ranges::mismatch(columns, finding.columns).in1 == columns.end())
      found.push_back(&finding);
  }
  return found;
}

const Finding* Findings::first(std::string_view what, const WordList& columns) const {
  const std::vector<const Finding*> found = all(what, columns);
  return found.empty() ? nullptr : found.front();
}

Json Findings::json() const {
  Json stored = Json::array();
  for (const Finding& finding : findings_) {
    WordList parts = {finding.what, finding.note};
    parts.insert(parts.end(), finding.columns.begin(), finding.columns.end());
    stored.push_back(parts);
  }
  return stored;
}

}  // namespace fundqa
