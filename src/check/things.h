#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "check/query.h"

namespace fundqa {

// Which columns speak of the same thing. A fund may be an id, a name beside it, or a row of a related table.
class Things {
 public:
  Things(const Dataset& dataset, const std::vector<Join>& joins) : dataset_(dataset), joins_(joins) {}

  // Whether the column has one value for each value of the field, as a fund's manager has.
  [[nodiscard]] bool describes(const Term& column, const std::string& field) const;
  // Whether it also tells them apart, as a fund's name does.
  [[nodiscard]] bool names(const Term& column, const std::string& field) const;
  // Whether the term has columns, and each describes one of the fields. The time may be among those.
  [[nodiscard]] bool is_about(const Term& term, const std::vector<std::string>& fields) const;

 private:
  [[nodiscard]] std::string main_field(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> sources_of(const std::string& name) const;

  const Dataset& dataset_;
  const std::vector<Join>& joins_;
};

// The field, or for an id that refers to another table, the name that it has there.
Expr readable_name(const Dataset& dataset, const std::string& field, const Catalog& catalog);

// The fields that tell one series of prices from another.
std::vector<std::string> priced_things(const Dataset& dataset, bool unpivoted);

}  // namespace fundqa
