#pragma once

#include <string>
#include <vector>

#include "check/query.h"
#include "compile/select.h"
#include "compile/term_sql.h"

namespace fundqa {

// Writes one step: as one flat SELECT where SQL allows that, else as layers that each read the one before.
// The first layer groups the source, or the layers that add its row values; each further one adds the windows
// that are ready.
class StepWriter {
 public:
  StepWriter(Query query, CommonTables& tables, Catalog& catalog, Periods periods);

  // Gives the step a first layer whatever it needs itself, with further columns that the step ignores.
  // Gives the layer's name, quoted.
  std::string add_first_layer(std::vector<QueryColumn> extra);

  // SQL that says whether the limit parts rows that the step's own order does not. Call it before select().
  std::string tie_test();

  // `ordered` is false for a step that only others read.
  Select select(bool ordered);

 private:
  [[nodiscard]] TermWriter writer() const;
  [[nodiscard]] Select source(std::vector<std::string> columns, const std::vector<Term>& listed) const;
  [[nodiscard]] std::string ranking(std::size_t sort_keys) const;
  [[nodiscard]] bool needs_window_layer() const;
  std::vector<QueryColumn> hoist(const std::function<bool(const Term&)>& wanted);
  void add_layer(const std::string& ending, const Select& layer);
  void add_zero_layer(const std::vector<QueryColumn>& columns);
  void add_window_layer();
  void add_place_layer();

  Query query_;  // what is left to do; a term that a layer has worked out is a column of that layer
  CommonTables& tables_;
  Catalog& catalog_;
  Periods periods_;
  std::string layer_;  // the newest; empty while the source is read directly
  std::vector<std::string> layer_columns_;
};

}  // namespace fundqa
