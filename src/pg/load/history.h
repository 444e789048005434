#pragma once

#include <string>

#include "base/json.h"
#include "ingest/columns.h"

namespace fundqa::pg {

// What the loads of a table have settled, which later ones follow.
//
// It is kept in the comment on the table's primary key. That marks the table as made by a load, and unlike a
// table of ours it shares the table's owner, dump and drop.
class LoadHistory {
 public:
  // Nothing if the comment is none of ours.
  static std::optional<LoadHistory> parse(const std::string& comment);
  [[nodiscard]] std::string comment() const;

  // Forgets what held for the rows, when they are replaced.
  void forget_rows();

  void recall(ingest::Precedent& precedent) const;
  void record(const ingest::Schema& schema);

  // The change that makes `definition` say what the files do. It leaves alone what the owner has defined.
  Json restate(const ingest::Schema& schema, const Json& definition);

 private:
  [[nodiscard]] std::string text(const char* key) const;

  Json json_ = Json::object();
};

}  // namespace fundqa::pg
