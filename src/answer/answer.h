#pragma once

#include <string>
#include <vector>

#include "base/database.h"
#include "base/error.h"
#include "base/json.h"

namespace fundqa {

enum class Status { answered, refused, clarify, chat, unavailable };

// The row type fundqa.answer. An empty text or a null Json is SQL's NULL.
struct Answer {
  std::string answer;
  Status status = Status::refused;
  Cell value;
  std::string unit;
  Rows rows;  // NULL unless answered
  std::string intent;
  std::string sql;
  Json provenance;
  std::string reason_code;
  std::string reason;
  std::vector<std::string> suggestions;
  Json plan;
  Json trace;
};

std::string_view status_name(Status status);
Answer refused(const Refusal& refusal);

// The names of the columns, numbered where they repeat.
std::vector<std::string> row_keys(const Rows& rows);

// An array of objects, with numbers exact and keys unique.
std::string rows_json(const Rows& rows);

}  // namespace fundqa
