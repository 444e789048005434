#include "llm/privacy.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "verify/listed_words.h"
#include "verify/usage.h"

namespace fundqa {
namespace {

bool is_private_name(const std::string& name) {
  constexpr std::size_t shortest_part = 5;
  const std::vector<std::string> words = words_of(name);
  const std::string spaced = " " + join(words, " ") + " ";
  const std::string letters = join(words, "");
  return std::ranges::any_of(listed_words("private"), [&](const std::string& phrase) {
    if (phrase.size() >= shortest_part)
      return letters.find(replace_all(phrase, " ", "")) != std::string::npos;
    return spaced.find(" " + phrase + " ") != std::string::npos ||
           spaced.find(" " + phrase + "s ") != std::string::npos;
  });
}

bool has_mail_address(std::string_view value) {
  const std::size_t at = value.find('@');
  if (at == 0 || at == std::string_view::npos) return false;
  return value[at - 1] != ' ' && value.find('.', at) < value.find(' ', at);
}

// Longer than any security's code, or in the form of an IBAN.
bool has_long_code(std::string_view value) {
  constexpr std::size_t shortest_key = 21;
  constexpr std::size_t shortest_iban = 15;
  std::string text(value);
  std::ranges::replace_if(
      text, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  return std::ranges::any_of(split(text, ' '), [](const std::string& run) {
    if (run.size() >= shortest_key) return has_digit(run);
    return run.size() >= shortest_iban && !has_digit(run.substr(0, 2)) && is_digits(run.substr(2, 2)) &&
           is_digits(run.substr(run.size() - 10));
  });
}

// Nine digits on their own may be a CUSIP.
bool is_long_number(std::string_view value) {
  constexpr std::ptrdiff_t fewest_digits = 9;
  return value.find_first_not_of("0123456789 +-()") == std::string_view::npos &&
         std::ranges::count_if(value, [](char c) { return c >= '0' && c <= '9'; }) >= fewest_digits &&
         std::ssize(value) > fewest_digits && !parse_date(value);
}

}  // namespace

bool is_private(const Field& field) {
  if (field.send_values) return !*field.send_values;
  return field.role != Role::measure && field.type != FieldType::boolean && is_private_name(field.name);
}

bool looks_private(std::string_view value) {
  return has_mail_address(value) || has_long_code(value) || is_long_number(value);
}

bool is_private(const Field& field, std::string_view value) {
  return is_private(field) || (!field.send_values && looks_private(value));
}

bool names_private_column(const std::string& text, const Catalog& catalog) {
  const std::string folded = fold(text);
  return std::ranges::any_of(catalog.datasets(), [&](const DatasetPtr& dataset) {
    const std::string table = dataset->relation.substr(dataset->relation.find('.') + 1);
    const auto is_there = [&](const std::string& name) {
      return folded.find(fold(name)) != std::string::npos;
    };
    return (is_there(dataset->name) || is_there(table)) &&
           std::ranges::any_of(dataset->fields, [&](const Field& field) {
             return is_there(field.name) && has_phrase(text, field.name) && is_private(field);
           });
  });
}

bool holds_private(const Rows& rows, const Catalog& catalog) {
  for (std::size_t at = 0; at < rows.columns.size(); ++at) {
    const Column& column = rows.columns[at];
    bool is_allowed = false;
    for (const DatasetPtr& dataset : catalog.datasets()) {
      const Field* field = dataset->field(column.name);
      if (field != nullptr && is_private(*field)) return true;
      is_allowed = is_allowed || (field != nullptr && field->send_values);
    }
    const auto is_private_cell = [&](const std::vector<Cell>& row) {
      return looks_private(row[at].value_or(""));
    };
    if (!is_allowed && column.kind != Column::Kind::number &&
        std::ranges::any_of(rows.cells, is_private_cell))
      return true;
  }
  return false;
}

}  // namespace fundqa
