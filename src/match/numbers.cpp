#include "match/match.h"

namespace fundqa {
namespace {

// Moves the decimal point to the right.
std::string scaled(std::string whole, std::string fraction, int power) {
  const auto places = static_cast<std::size_t>(power);
  if (fraction.size() < places) fraction.resize(places, '0');
  whole += fraction.substr(0, places);
  fraction.erase(0, places);
  whole.erase(0, std::min(whole.find_first_not_of('0'), whole.size() - 1));
  return fraction.empty() ? whole : whole + "." + fraction;
}

// The digits after a separator that is glued to both its neighbours, as in 1,000 and 2.5.
std::string digits_after(const Sentence& sentence, std::size_t at, std::string_view separator) {
  const Token& digits = sentence[at + 1];
  const bool glued = sentence[at].text == separator && sentence[at].glued && digits.glued;
  return glued && digits.kind == Token::Kind::digits ? digits.text : "";
}

std::optional<Match> number_at(const Sentence& sentence, std::size_t first) {
  std::size_t at = first;
  const bool after_operand = sentence[at].glued && sentence[at - 1].kind != Token::Kind::symbol;
  const bool negative = sentence[at].text == "-" && sentence[at + 1].glued && !after_operand;
  if (negative) at += sentence[at + 1].text == "$" ? 2 : 1;

  Span span;
  span.kind = Span::Kind::number;
  std::string whole;
  std::string fraction;
  if (sentence[at].kind == Token::Kind::digits) {
    whole = sentence[at++].text;
    for (; digits_after(sentence, at, ",").size() == 3; at += 2) whole += sentence[at + 1].text;
    fraction = digits_after(sentence, at, ".");
    if (fraction.empty() && digits_after(sentence, at, ",").size() < 3)
      fraction = digits_after(sentence, at, ",");
    if (!fraction.empty()) at += 2;
  } else if (!sentence.entry(at).number.empty()) {
    span.ordinal = sentence.entry(at).ordinal;
    whole = sentence.entry(at++).number;
  } else if (sentence.is(at, Word::article) && sentence.entry(at + 1).scale > 0) {
    whole = "1";
    ++at;
  } else if (sentence[at].text == "." && !after_operand && sentence[at + 1].glued &&
             sentence[at + 1].kind == Token::Kind::digits) {
    whole = "0";
    fraction = sentence[at + 1].text;
    at += 2;
  } else {
    return std::nullopt;
  }

  const int power = sentence.entry(at).scale;
  span.percent = sentence.is(at, Word::percent) && sentence.is(at, Word::share);
  const bool ordinal_mark = sentence.is(at, Word::ordinal_mark) && sentence[at].glued;
  if (power > 0 || span.percent || ordinal_mark) ++at;
  span.ordinal = span.ordinal || ordinal_mark;
  span.number = (negative ? "-" : "") + scaled(whole, fraction, power);
  return Match{first, at - first, std::move(span)};
}

// "2pm", "14:00". A time between the hours is left unread.
std::optional<Match> hour_at(const Sentence& sentence, std::size_t first) {
  if (sentence[first].kind != Token::Kind::digits || sentence[first].text.size() > 2) return std::nullopt;
  int hour = std::stoi(sentence[first].text);
  std::size_t at = first + 1;
  const std::string minutes = digits_after(sentence, at, ":");
  if (!minutes.empty()) at += 2;
  if (sentence.is(at, Word::am) || sentence.is(at, Word::pm)) {
    hour = hour % 12 + (sentence.is(at++, Word::pm) ? 12 : 0);
  }
  if (at == first + 1) return std::nullopt;
  Span span;
  if (hour < 24 && (minutes.empty() || minutes == "00")) {
    span.kind = Span::Kind::hour;
    span.number = std::to_string(hour);
  }
  return Match{first, at - first, std::move(span)};
}

}  // namespace

std::vector<Match> match_numbers(const Sentence& sentence) {
  std::vector<Match> matches;
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    if (auto number = number_at(sentence, at)) matches.push_back(std::move(*number));
    if (auto hour = hour_at(sentence, at)) matches.push_back(std::move(*hour));
  }
  return matches;
}

}  // namespace fundqa
