#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace fundqa {

using WordList = std::vector<std::string>;

// Lower case without Latin accents, for comparing what people type with what is stored.
std::string fold(std::string_view text);

std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);  // trimmed, without empty parts
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
bool is_digits(std::string_view text);
bool has_digit(std::string_view text);

// The folded runs of letters and of digits: "Sequoia 1", "sequoia-1" and "SEQUOIA1" all give sequoia, 1.
std::vector<std::string> words_of(std::string_view text);

// Snowball's stem of a folded word. `language` is an ISO 639-1 code; an unknown one stems nothing.
std::string stem(const std::string& word, const std::string& language);

// Insertions, deletions, changes and swaps of neighbouring characters.
std::size_t edit_distance(std::string_view a, std::string_view b);

std::u32string code_points(std::string_view text);

// SQL that means the same text whatever standard_conforming_strings says.
std::string quote_literal(std::string_view text);
std::string quote_identifier(std::string_view name);  // quotes only where PostgreSQL might need it

template <typename Range, typename Value>
bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <typename Value>
void add_once(std::vector<Value>& values, const Value& value) {
  if (!contains(values, value)) values.push_back(value);
}

}  // namespace fundqa
