#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace fundqa::ingest {

// The words that exported files use, from data/ingest/words.json. All but currencies are in lower case.
struct Vocabulary {
  WordList null;       // null in any column
  WordList no_figure;  // null among numbers or dates, but a value among text: NA is also a ticker
  WordList total;
  WordList total_qualifier;    // "grand"
  WordList names_after_total;  // "return": Total Return is a name
  WordList statistic;          // "average": such a row is left out like a total
  WordList currency_header;
  WordList code_header;  // a column so named is text, even if it holds only digits
  WordList id_header;
  WordList date_header;
  WordList second_date;  // what joins a date to another that is not read
  WordList ordinal;
  WordList weekday;
  WordList currency;
  std::map<std::string, int, std::less<>> months;  // 1 to 12
  std::map<std::string, int, std::less<>> zones;   // minutes east of UTC
};

const Vocabulary& vocabulary();

// Whether the text is one of the lower-case words, in any ASCII case. Fast enough for every cell.
bool is_one_of(std::string_view text, const WordList& words);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Without the spaces around it, including those that do not break.
std::string_view strip(std::string_view text);

// The longest start of UTF-8 text that fits in so many bytes.
std::string_view clip(std::string_view text, std::size_t bytes);

// The start of a cell or line in double quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace fundqa::ingest
