// The sentence for written SQL.
#include <algorithm>

#include "answer/row_words.h"
#include "answer/sentence.h"
#include "base/text.h"

namespace fundqa {
namespace {

RowWords::Heading heading_of(const Rows& rows, std::size_t at) {
  const Column& column = rows.columns[at];
  RowWords::Heading heading{column.name == "?column?" ? "" : replace_all(column.name, "_", " "), {}, true};
  const std::vector<std::string> words = words_of(column.name);
  const bool names_something = !words.empty() && (words.back() == "id" || words.back() == "year");
  heading.traits.type = column.kind == Column::Kind::boolean ? FieldType::boolean : FieldType::text;
  if (column.kind == Column::Kind::number && !names_something) {
    const auto has_decimals = [&](const std::vector<Cell>& row) {
      return row[at].value_or("").find('.') != std::string::npos;
    };
    heading.traits.type =
        std::ranges::any_of(rows.cells, has_decimals) ? FieldType::decimal : FieldType::integer;
  }
  heading.is_label = heading.traits.type == FieldType::text;
  return heading;
}

}  // namespace

std::string rows_sentence(const Rows& rows, const Phrasebook& book) {
  if (rows.cells.empty()) return book.say("answer.sql_none");
  std::vector<RowWords::Heading> headings;
  for (std::size_t at = 0; at < rows.columns.size(); ++at) headings.push_back(heading_of(rows, at));
  const RowWords words(rows, headings, book);
  if (rows.cells.size() > 1) {
    return with_note_of_cut(
        book.say("answer.sql_rows", {book.count(rows.cells.size()), words.entries(0, true)}), rows, book);
  }
  const bool is_verdict = rows.columns[0].kind == Column::Kind::boolean && rows.single();
  const std::string verdict =
      is_verdict ? book.say(rows.single() == "true" ? "answer.sql_yes" : "answer.sql_no") : "";
  const std::string all = is_verdict && headings.size() == 1
                              ? ""
                              : book.say("answer.table", {book.say("answer.sql"), words.entries(0, true)});
  return with_note_of_cut(spaced({verdict, all}), rows, book);
}

}  // namespace fundqa
