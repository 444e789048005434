#include "ingest/report_text.h"

#include <algorithm>

#include "base/text.h"
#include "base/tokens.h"
#include "ingest/numbers.h"
#include "ingest/report.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t max_sentence_bytes = 600;
constexpr std::size_t max_caption_bytes = 1200;

bool ends_sentence(std::string_view text, std::size_t at) {
  if (text.substr(at, 2) == "\n\n") return true;
  if (!contains(std::string_view(".?!"), text[at])) return false;
  if (at + 1 < text.size() && !strip(text.substr(at + 1, 1)).empty()) return false;
  const std::string_view near =
      text.substr(at - std::min<std::size_t>(at, 12), std::min<std::size_t>(at, 12));
  const std::string word = fold(near.substr(near.find_last_of(" .\n") + 1));
  const bool initial = word.size() == 1 && word[0] >= 'a' && word[0] <= 'z';
  const bool short_month = word.size() == 3 && vocabulary().months.contains(word);
  return !initial && !short_month && !contains(vocabulary().abbreviation, word);
}

std::vector<std::string_view> sentences_of(std::string_view text) {
  std::vector<std::string_view> sentences;
  for (std::size_t start = 0, at = 0; at < text.size(); ++at) {
    if (at + 1 < text.size() && !ends_sentence(text, at)) continue;
    const std::string_view sentence = strip(text.substr(start, at + 1 - start));
    if (sentence.size() > 1) sentences.push_back(sentence);
    start = at + 1;
  }
  return sentences;
}

// The sentence, or the part of a very long one that is around a figure.
std::string_view around(std::string_view sentence, std::size_t at) {
  if (sentence.size() <= max_sentence_bytes) return sentence;
  const std::size_t start = clip(sentence, at - std::min(at, max_sentence_bytes / 2)).size();
  return clip(sentence.substr(start), max_sentence_bytes);
}

// Where the number that starts at `first` ends: 1,250.5 is five tokens.
std::size_t end_of_number(const std::vector<Token>& tokens, std::size_t first) {
  std::size_t end = first + 1;
  while (end + 1 < tokens.size() && (tokens[end].text == "." || tokens[end].text == ",") &&
         tokens[end].glued && tokens[end + 1].glued && tokens[end + 1].kind == Token::Kind::digits) {
    end += 2;
  }
  return end;
}

// Reads the amount that tokens [first, end) make with their neighbours, if they make one.
std::optional<Fact> amount_at(std::string_view sentence, const std::vector<Token>& tokens, std::size_t first,
                              std::size_t end) {
  const auto text = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : std::string(); };
  if (text(first - 1) == "." && tokens[first].glued &&
      (first == 1 || !tokens[first - 1].glued || text(first - 2) == "$"))
    --first;
  const std::optional<Number> number =
      read_number(sentence.substr(tokens[first].begin, tokens[end - 1].end - tokens[first].begin));
  if (!number) return std::nullopt;

  bool negative = false;
  if (text(first - 1) == "(" && text(end) == ")" && contains(vocabulary().currency, text(first - 2))) {
    negative = true;  // $(26)
    --first;
    ++end;
  }
  const bool money = contains(vocabulary().currency, text(first - 1));
  const std::size_t sign = first - (money ? 2 : 1);
  negative = negative || (text(sign) == "-" && !tokens[sign].glued && tokens[sign + 1].glued);
  const bool percent = text(end) == "%" || contains(vocabulary().percent, text(end));
  const auto scale = vocabulary().scales.find(text(end));
  const bool scaled = scale != vocabulary().scales.end();
  if (!money && !percent && !scaled) {
    const bool in_word = (tokens[first].glued && text(first - 1) != "(" && !negative) || text(end) == "/";
    const bool is_year = number->plain && !year_in(number->digits).empty();
    if (in_word || is_year || vocabulary().months.contains(text(first - 1))) return std::nullopt;
  }

  Fact fact;
  fact.value = negative ? "-" : "";
  number->append_to(fact.value, DecimalMark::point);
  fact.scale = scaled ? scale->second : 0;
  fact.unit = unit_name(percent ? "%" : money ? text(first - 1) : "", fact.scale);
  fact.sentence = around(sentence, tokens[first].begin);
  fact.period = year_in(fact.sentence);
  return fact;
}

}  // namespace

std::vector<Fact> facts_in_text(std::string_view body) {
  std::vector<Fact> facts;
  for (const std::string_view sentence : sentences_of(body)) {
    const std::vector<Token> tokens = tokenize(sentence);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].kind != Token::Kind::digits) continue;
      const std::size_t end = end_of_number(tokens, at);
      if (std::optional<Fact> fact = amount_at(sentence, tokens, at, end)) facts.push_back(std::move(*fact));
      at = end - 1;
    }
  }
  return facts;
}

std::string caption_in_text(std::string_view body) {
  const std::vector<std::string_view> before = sentences_of(body.substr(0, body.find("\n\n")));
  const bool marks_place = body.find("\n\n") != std::string_view::npos || before.size() == 1;
  const char* last_before = marks_place && !before.empty() ? before.back().data() : nullptr;
  std::vector<std::string> caption;
  for (const std::string_view sentence : sentences_of(body)) {
    const std::string folded = fold(sentence);
    const bool introduces = std::ranges::any_of(
        vocabulary().introduces_table,
        [&](const std::string& phrase) { return folded.find(phrase) != std::string::npos; });
    if (sentence.data() == last_before) {
      caption.emplace(caption.begin(), sentence);
    } else if (introduces || sentence.ends_with(':')) {
      caption.emplace_back(sentence);
    }
  }
  return std::string(clip(join(caption, " "), max_caption_bytes));
}

}  // namespace fundqa::ingest
