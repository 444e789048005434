#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "check/query.h"

namespace fundqa {

// One SELECT, clause by clause.
struct Select {
  std::vector<std::string> columns;
  std::string from;
  std::vector<std::string> where;
  std::vector<std::string> group_by;
  std::vector<std::string> having;
  std::vector<std::string> order_by;
  std::optional<std::size_t> limit;
  std::size_t offset = 0;

  [[nodiscard]] std::string text() const;      // a clause to a line
  [[nodiscard]] std::string subquery() const;  // on one line, in parentheses
};

// The WITH clause of a statement.
class CommonTables {
 public:
  explicit CommonTables(const std::vector<Query>& steps);  // whose names fresh_name() will not give

  [[nodiscard]] std::string fresh_name(const std::string& stem);
  [[nodiscard]] bool has(const std::string& name) const;
  void add(const std::string& name, const Select& select);
  [[nodiscard]] std::string before(const std::string& select) const;

 private:
  std::vector<std::string> taken_;
  std::vector<std::string> added_;
  std::vector<std::string> tables_;
};

// `stem`, numbered if need be so that it is none of `taken`, to which it is then added.
std::string take_name(const std::string& stem, std::vector<std::string>& taken);

}  // namespace fundqa
