#include "ingest/copy_text.h"

#include <algorithm>

#include "base/error.h"
#include "ingest/values.h"

namespace fundqa::ingest {

namespace {

// The survey has read every cell, so these need not be read again.
bool needs_no_conversion(const FileColumn& column, const Survey& survey) {
  if (column.is_added()) return false;
  const Evidence& cells = survey.columns[column.position];
  if (!cells.simple) return false;
  if (column.type == ColumnType::date) return cells.moments.count == cells.filled();
  return cells.numbers.count == cells.filled() && column.mark == DecimalMark::point &&
         (column.type == ColumnType::numeric ||
          (column.type == ColumnType::bigint && cells.integers_with_point));
}

}  // namespace

CopyText::CopyText(Source& source, const Survey& survey, const Schema& schema, const Options& options,
                   std::uint64_t first_row_id)
    : reader_(source, survey.layout.dialect),
      survey_(survey),
      schema_(schema),
      options_(options),
      row_id_(first_row_id),
      next_labels_(schema.columns.size()) {
  for (const FileColumn& column : schema.columns)
    as_written_.push_back(needs_no_conversion(column, survey) ? 1 : 0);
}

std::string_view CopyText::next() {
  text_.clear();
  while (text_.size() < chunk_bytes) {
    const Record* record = reader_.next();
    if ((record == nullptr) != (records_ == survey_.is_data.size())) {
      throw Error("55000", "the file changed while it was being loaded");
    }
    if (record == nullptr) break;
    if (survey_.is_data[records_++]) append_row(*record);
  }
  return text_;
}

std::string_view CopyText::cell_of(const Record& record, std::size_t column) {
  const FileColumn& source = schema_.columns[column];
  if (!source.is_added()) return source.position < record.cells.size() ? record.cells[source.position] : "";
  std::size_t& next = next_labels_[column];
  while (next < source.labels.size() && source.labels[next].line <= record.line) ++next;
  return next == 0 ? std::string_view() : source.labels[next - 1].text;
}

void CopyText::append_row(const Record& record) {
  text_ += std::to_string(row_id_++);
  for (std::size_t at = 0; at < schema_.columns.size(); ++at) {
    const FileColumn& column = schema_.columns[at];
    const std::string_view cell = cell_of(record, at);
    text_ += '\t';
    const bool null = is_null(cell, options_);
    if (!null && as_written_[at] != 0) {
      text_ += cell;
      continue;
    }
    if (!null && append_cell(column, cell)) continue;
    if (!null && !is_no_figure(cell, options_) &&
        !(column.has_strays && is_temporal(column.type) && !read_moment(cell))) {
      throw Error(
          "22P02",
          about_cell(record.line, column.name, cell) + " cannot be read as " +
              std::string(type_name(column.type)),
          "", R"(Correct the cell, or see the options "nulls", "types", "date_order" and "decimal_mark".)");
    }
    text_ += "\\N";
  }
  text_ += '\n';
}

bool CopyText::append_cell(const FileColumn& column, std::string_view cell) {
  switch (column.type) {
    case ColumnType::text:
      append_text(cell == padded_dash ? "-" : cell);
      return true;
    case ColumnType::bigint:
    case ColumnType::numeric:
      return append_number(column, cell);
    case ColumnType::boolean: {
      const std::optional<bool> truth = read_boolean(cell);
      if (truth) text_ += *truth ? 't' : 'f';
      return truth.has_value();
    }
    default:
      return append_moment(column, cell);
  }
}

bool CopyText::append_number(const FileColumn& column, std::string_view cell) {
  std::optional<Number> number = read_number(cell == padded_dash ? "0" : cell);
  if (!number) number = read_scaled_number(cell);
  if (!number && column.has_strays) number = read_marked_number(cell);
  if (!number || (options_.decimal_mark && !number->reads_with(*options_.decimal_mark))) return false;
  if (column.type == ColumnType::bigint && !number->is_integer(column.mark)) return false;
  number->append_to(text_, column.mark);
  return true;
}

bool CopyText::append_moment(const FileColumn& column, std::string_view cell) {
  std::optional<Moment> moment = read_moment(cell);
  if (!moment) moment = read_month(cell);
  if (!moment) moment = read_compact_month(cell);
  if (!moment && column.type_is_given) moment = read_serial_day(cell);
  if (!moment) return false;
  const std::optional<Date> date = moment->date(column.order);
  if (!date || (column.type == ColumnType::timestamp && moment->zone)) return false;
  text_ += iso_date(*date);
  if (column.type != ColumnType::date) moment->append_time_to(text_);
  return true;
}

void CopyText::append_text(std::string_view cell) {
  const auto is_special = [](char c) {
    return c == '\\' || (c <= '\r' && (c == '\t' || c == '\n' || c == '\r'));
  };
  if (std::ranges::none_of(cell, is_special)) {
    text_ += cell;
    return;
  }
  for (const char c : cell) {
    if (is_special(c)) text_ += '\\';
    text_ += c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
}

}  // namespace fundqa::ingest
