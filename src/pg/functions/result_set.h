#pragma once

#include <string>
#include <vector>

#include "base/database.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "funcapi.h"
}

namespace fundqa::pg {

// The rows of a set-returning function, in the shape that its caller expects.
class ResultSet {
 public:
  static constexpr Datum done{};  // what the function returns

  explicit ResultSet(FunctionCallInfo fcinfo);

  [[nodiscard]] std::vector<std::string> column_names() const;

  // Each cell is read by its column's type.
  void add(const std::vector<Cell>& cells);

 private:
  ReturnSetInfo* set_;
  AttInMetadata* readers_ = nullptr;
  MemoryContext row_memory_ = nullptr;
};

}  // namespace fundqa::pg
