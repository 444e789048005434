#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace fundqa {

// What a SELECT does, as far as the checks on written SQL need to know. It is read from PostgreSQL's
// analysed query, so aliases, subqueries and CTEs are seen through.
struct QueryFacts {
  // One mention of a relation in a FROM, or a subquery that groups or limits its rows.
  struct Table {
    std::uint32_t relation = 0;    // 0 for a subquery or a function
    bool has_key = false;          // a subquery known to have one row for each value of `key`
    std::vector<std::string> key;  // empty: one row in all
  };

  struct Column {
    std::size_t table = 0;  // index into `tables`
    std::string name;
    bool operator==(const Column&) const = default;
  };

  // A column compared with constant text.
  struct Comparison {
    enum class Kind { equal, like, regex };

    Column column;
    Kind kind = Kind::equal;
    bool any_case = false;
    bool negated = false;
    std::vector<std::string> values;  // any of these
  };

  // One use of sum(), with the rows that it runs over.
  struct Sum {
    std::vector<Column> added;        // the columns of its argument, but those of a CASE's tests
    std::vector<std::size_t> tables;  // all that are joined to make its rows
    std::vector<std::pair<Column, Column>> joins;
    std::vector<Column> fixed;     // has one value in a group: grouped by, or equal to one value
    std::vector<Column> narrowed;  // used by any other condition or grouping
  };

  std::vector<Table> tables;
  std::vector<Column> columns;  // all that it uses
  std::vector<Comparison> comparisons;
  std::vector<Sum> sums;
  std::vector<std::string> constants;  // as text, with dates in ISO form
  bool reads_clock = false;
};

}  // namespace fundqa
