#include "ingest/report_text.h"

#include <algorithm>

#include "base/text.h"
#include "ingest/numbers.h"
#include "ingest/report_words.h"
#include "ingest/vocabulary.h"
#include "language/tokens.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t max_sentence_bytes = 900;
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
  return !initial && !short_month && !contains(report_words().abbreviation, word);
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

// A very long sentence, such as a table that was run into the text, is cut at spaces.
std::vector<std::string_view> pieces_of(std::string_view text) {
  std::vector<std::string_view> pieces;
  for (std::string_view sentence : sentences_of(text)) {
    while (sentence.size() > max_sentence_bytes) {
      const std::string_view start = clip(sentence, max_sentence_bytes);
      pieces.push_back(start.substr(0, start.rfind(' ')));
      sentence = strip(sentence.substr(pieces.back().size()));
    }
    pieces.push_back(sentence);
  }
  return pieces;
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

// A number among the tokens of a sentence.
class NumberInText {
 public:
  NumberInText(std::string_view sentence, const std::vector<Token>& tokens, std::size_t first)
      : sentence_(sentence), tokens_(tokens), first_(first), end_(end_of_number(tokens, first)) {
    const bool opens_with_point =
        before(1) == "." && tokens[first].glued && (!tokens[first - 1].glued || before(2) == "$");
    if (opens_with_point) --first_;
  }

  [[nodiscard]] std::size_t end() const { return end_; }

  // Nothing for a year, a day of the month or a part of a word.
  [[nodiscard]] std::optional<Fact> fact() const {
    const std::size_t begin = tokens_[first_].begin;
    const std::optional<Number> number = read_number(sentence_.substr(begin, tokens_[end_ - 1].end - begin));
    if (!number) return std::nullopt;

    // Prose brackets many a positive figure; only "$(26)" and "(26)%" are sure to be negative.
    const bool bracketed = before(1) == "(" && after(1) == ")" && (is_currency(before(2)) || after(2) == "%");
    const std::size_t outside = bracketed ? 2 : 1;
    const std::string currency = is_currency(before(outside)) ? before(outside) : "";
    const bool negative = bracketed || has_minus(currency.empty() ? 1 : 2);
    const bool percent = after(outside) == "%" || contains(report_words().percent, after(outside));
    const auto scale = report_words().scales.find(after(outside));

    Fact fact;
    fact.scale = scale == report_words().scales.end() ? 0 : scale->second;
    fact.unit = unit_name(percent ? "%" : currency, fact.scale);
    if (fact.unit.empty() && !negative && is_no_amount(*number)) return std::nullopt;
    fact.value = negative ? "-" : "";
    number->append_to(fact.value, DecimalMark::point);
    return fact;
  }

 private:
  [[nodiscard]] std::string before(std::size_t steps) const {
    return steps <= first_ ? tokens_[first_ - steps].text : "";
  }

  [[nodiscard]] std::string after(std::size_t steps) const {
    return end_ + steps <= tokens_.size() ? tokens_[end_ + steps - 1].text : "";
  }

  static bool is_currency(const std::string& text) { return contains(vocabulary().currency, text); }

  // Not the hyphen of a range, nor a dash between spaces.
  [[nodiscard]] bool has_minus(std::size_t steps) const {
    return before(steps) == "-" && !tokens_[first_ - steps].glued && tokens_[first_ - steps + 1].glued;
  }

  [[nodiscard]] bool is_no_amount(const Number& number) const {
    const bool in_word = (tokens_[first_].glued && before(1) != "(") || after(1) == "/";
    const bool is_day = vocabulary().months.contains(before(1)) ||
                        (before(1) == "." && vocabulary().months.contains(before(2)));
    return in_word || (number.plain && (is_day || is_year_text(number.digits)));
  }

  std::string_view sentence_;
  const std::vector<Token>& tokens_;
  std::size_t first_;
  std::size_t end_;
};

// A page often opens with the name of its company: "Acme Tools, Inc. and subsidiaries".
std::string_view company_heading(std::string_view body) {
  constexpr std::size_t bytes_searched = 50;
  for (const Token& token : tokenize(clip(body, bytes_searched))) {
    if (contains(report_words().company, token.text)) return body.substr(0, token.end);
  }
  return {};
}

}  // namespace

std::vector<Fact> facts_in_text(std::string_view body) {
  std::vector<Fact> facts;
  for (const std::string_view sentence : pieces_of(body)) {
    const std::size_t first = facts.size();
    const std::vector<Token> tokens = tokenize(sentence);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      std::optional<Fact> fact;
      if (tokens[at].kind == Token::Kind::digits) {
        const NumberInText number(sentence, tokens, at);
        fact = number.fact();
        at = number.end() - 1;
      } else if (report_words().counts.contains(tokens[at].text)) {
        fact.emplace().value = std::to_string(report_words().counts.at(tokens[at].text));
      }
      if (fact) facts.push_back(std::move(*fact));
    }
    if (facts.size() == first) facts.emplace_back();
    const std::string year = year_in(sentence);
    for (Fact& fact : std::span(facts).subspan(first)) {
      fact.sentence = sentence;
      fact.period = year;
    }
  }
  return facts;
}

std::string caption_in_text(std::string_view body) {
  const std::size_t table_at = body.find("\n\n");
  const std::vector<std::string_view> sentences = sentences_of(body);
  const std::size_t before = sentences_of(body.substr(0, table_at)).size();
  const bool place_known = table_at != std::string_view::npos || before == 1;

  // The nearest come first: their note on scale counts, and a long caption loses its end.
  std::vector<std::string> caption;
  for (std::size_t at = before; at-- > 0;) {
    const bool is_near = place_known && before - at <= 2;
    const bool is_last = place_known && before - at == 1;
    const bool announces = sentences[at].find(':') != std::string_view::npos && (is_near || !place_known);
    if (is_last || announces || mentions(sentences[at], report_words().introduces_table))
      caption.emplace_back(sentences[at]);
  }
  if (before < sentences.size() && mentions(sentences[before], report_words().introduces_table) &&
      !sentences[before].ends_with(':')) {
    caption.emplace_back(sentences[before]);
  }
  std::string text(clip(join(caption, " "), max_caption_bytes));
  const std::string_view company = company_heading(body);
  if (text.find(company) == std::string::npos) text += (text.empty() ? "" : " ") + std::string(company);
  return text;
}

int scale_noted_in_text(std::string_view body) {
  const std::string folded = fold(body);
  std::vector<int> scales;
  for (const auto& [word, power] : report_words().scales) {
    if (folded.find(report_words().scale_preposition + word + "s") != std::string::npos)
      scales.push_back(power);
  }
  return scales.size() == 1 ? scales.front() : 0;
}

}  // namespace fundqa::ingest
