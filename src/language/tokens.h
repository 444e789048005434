#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fundqa {

// A run of letters, a run of digits, or one other character.
struct Token {
  enum class Kind { letters, digits, symbol };

  Kind kind = Kind::symbol;
  std::string text;       // folded
  std::size_t begin = 0;  // bytes of the text that it came from
  std::size_t end = 0;
  bool glued = false;  // nothing stands between it and the token before
};

// A hyphen or underscore between letters counts as a space, so "year-to-date" is "year to date".
std::vector<Token> tokenize(std::string_view text);

// The key under which a phrase is looked up: its tokens, or their stems, with spaces between.
std::string phrase_key(std::span<const Token> tokens);
std::string stem_key(std::span<const Token> tokens);

}  // namespace fundqa
