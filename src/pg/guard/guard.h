// The guard: default-deny on the tree that PostgreSQL's own analyzer makes of a SELECT.
// Both steps belong inside the sandbox, and refuse by raising a PostgreSQL error.
#pragma once

#include <string>
#include <vector>

#include "base/database.h"
#include "pg/guard/analysis.h"

namespace fundqa::pg {

struct ScreenedSql {
  std::string sql;             // with the schema of each relation that the search path would not find
  std::vector<Oid> relations;  // the readable ones that it names
};

// Before analysis, which takes locks: one plain SELECT, naming only readable relations.
ScreenedSql screen_sql(const std::string& sql, const std::vector<Readable>& readable);

// Checks the next statement that is analysed, and limits its rows to one more than `max_rows`.
class Guard : public AnalysisObserver {
 public:
  Guard(const ScreenedSql& screened, const std::vector<Readable>& readable,
        std::optional<std::size_t> max_rows);

  void before_function(Oid function) noexcept override;
  void after_analysis(Query* query) noexcept override;

 private:
  static bool visit(Node* node, void* guard);
  void check_query(Query* query);
  void check_source(const Query* query, RangeTblEntry* source);
  void check_columns(Oid relation, const Bitmapset* selected) const;
  void check_expression(Node* node) const;
  void check_function(Oid function) const;
  void check_operator(Oid operator_id) const;
  void check_type(Oid type) const;
  [[nodiscard]] bool is_extension_function(Oid function) const;
  [[nodiscard]] List* column_types() const;

  std::map<Oid, std::vector<const char*>> hidden_columns_;  // for each relation that may be read
  std::optional<std::size_t> max_rows_;
  bool reads_foreign_table_ = false;
};

// PostgreSQL 15 declares a tree walker without its parameters.
inline auto as_walker(bool (*walker)(Node*, void*)) {
#if PG_VERSION_NUM >= 160000
  return walker;
#else
  return reinterpret_cast<bool (*)()>(reinterpret_cast<void (*)()>(walker));
#endif
}

// Raises the guard's error: `kind "name" is not allowed`, or `kind is not allowed`.
[[noreturn]] void forbid(const char* kind, const char* name = nullptr);

}  // namespace fundqa::pg
