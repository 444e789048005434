#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/survey.h"

namespace fundqa::ingest {

// A column of the file and how its cells are read.
struct FileColumn {
  std::size_t position = 0;  // in a record
  std::string header = {};
  std::string name = {};
  ColumnType type = ColumnType::text;
  bool type_is_given = false;  // by an option
  DecimalMark mark = DecimalMark::point;
  DateOrder order = DateOrder::dmy;
  Unit unit = {};  // that its numbers were written with, or its header gives
  bool indexed = false;
  bool has_long_cell = false;  // for a btree
  bool has_strays = false;     // a few cells that are no dates, and become null; or numbers with a mark

  // Of a column that titles make.
  Labels labels = {};
  std::string earlier_value = {};  // for the rows that the table has already

  [[nodiscard]] bool is_added() const { return !labels.empty(); }
};

// What the table that is being added to already settles.
struct Precedent {
  std::map<std::string, ColumnType> types;  // kept, or widened from bigint to numeric and date to timestamp
  std::optional<DateOrder> date_order;      // of an earlier file, for one whose dates do not show theirs
  std::optional<DecimalMark> decimal_mark;  // likewise
  bool appending = false;
  bool knows_scales = false;  // release 0.1.0 recorded none
  std::vector<std::string> columns;
  std::map<std::string, Unit> units;
  Titles titles;            // what holds for all its rows
  std::string date_column;  // made from titles, if any
  std::string name_column;
};

struct Schema {
  std::vector<FileColumn> columns;
  std::optional<DateOrder> date_order;  // if any date needed one
  std::optional<DecimalMark> decimal_mark;
  bool names_currencies = false;  // a column gives each row's

  // As Precedent has them, once the file is in.
  Titles titles;
  std::string date_column;
  std::string name_column;

  std::vector<std::string> warnings;
};

// Names and types the columns. Throws Error where the cells could be read in two ways.
Schema decide_schema(const Survey& survey, const Options& options, const Precedent& precedent = {});

// The start of a message about a cell: line 7, column "price": "12x"
std::string about_cell(std::uint64_t line, const std::string& column, std::string_view cell);

}  // namespace fundqa::ingest
