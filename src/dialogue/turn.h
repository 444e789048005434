#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/database.h"
#include "catalog/catalog.h"
#include "plan/proposal.h"

namespace fundqa {

// What is remembered of one question.
struct Turn {
  std::string question;
  std::optional<Plan> plan;  // of an answer from a plan
  std::string sql;           // of an answer from written SQL
  std::string notes;
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> first_rows;  // a few, for "it" and "the second one"
  std::size_t row_count = 0;
  Cell value;
  std::string unit;

  std::optional<Clarification> clarification;  // what was asked back
  int clarification_round = 0;

  [[nodiscard]] bool answered() const { return plan || !sql.empty(); }
};

using Turns = std::vector<Turn>;  // oldest first

const Turn* last_answered(const Turns& turns);  // or null

// The dataset that the conversation is about.
const Dataset* dataset_in_mind(const Turns& turns, const Catalog& catalog);

Json turns_to_json(const Turns& turns);
Turns turns_from_json(const Json& json);

}  // namespace fundqa
