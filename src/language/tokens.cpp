#include "language/tokens.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/text.h"
#include "language/lexicon.h"

namespace fundqa {
namespace {

// Word processors and phones put these in place of what was typed.
std::string plain_symbol(UChar32 character, std::string_view typed) {
  if (character == U'’' || character == U'‘' || character == '`') return "'";
  if (character == U'“' || character == U'”' || character == U'«' || character == U'»') return "\"";
  if (character == U'–' || character == U'—' || character == U'−') return "-";
  return std::string(typed);
}

Token::Kind kind_of(UChar32 character) {
  if (character >= '0' && character <= '9') return Token::Kind::digits;
  return u_isalpha(character) != 0 ? Token::Kind::letters : Token::Kind::symbol;
}

bool joins_words(const std::vector<Token>& tokens, std::size_t at) {
  if (tokens[at].text == "_") return true;
  return tokens[at].text == "-" && at > 0 && at + 1 < tokens.size() && tokens[at].glued &&
         tokens[at + 1].glued &&
         (tokens[at + 1].kind == Token::Kind::letters || tokens[at - 1].kind == Token::Kind::letters);
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> runs;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t at = next;
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(bytes, next, text.size(), character);
    if (u_isUWhiteSpace(character) != 0) continue;
    const Token::Kind kind = kind_of(character);
    const bool glued = !runs.empty() && runs.back().end == at;
    if (glued && kind != Token::Kind::symbol && runs.back().kind == kind) {
      runs.back().end = next;
    } else {
      runs.push_back({kind, plain_symbol(character, text.substr(at, next - at)), at, next, glued});
    }
  }
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    if (joins_words(runs, at)) continue;
    Token token = runs[at];
    if (token.kind != Token::Kind::symbol)
      token.text = fold(text.substr(token.begin, token.end - token.begin));
    token.glued = !tokens.empty() && tokens.back().end == token.begin;
    tokens.push_back(std::move(token));
  }
  return tokens;
}

std::string phrase_key(std::span<const Token> tokens) {
  std::string key;
  for (const Token& token : tokens) key.append(key.empty() ? "" : " ").append(token.text);
  return key;
}

std::string stem_key(std::span<const Token> tokens) {
  std::string key;
  for (const Token& token : tokens) key.append(key.empty() ? "" : " ").append(stem_by_script(token.text));
  return key;
}

}  // namespace fundqa
