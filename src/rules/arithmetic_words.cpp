#include "rules/arithmetic_words.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/json.h"
#include "base/lexicon.h"
#include "base/resources.h"
#include "base/text.h"
#include "ingest/numbers.h"
#include "ingest/report_words.h"

namespace fundqa::arithmetic {
namespace {

constexpr std::size_t longest_phrase = 6;

Cue cue_named(const std::string& name) {
#define FUNDQA_CUE_NAMED(cue, key) {key, Cue::cue},
  static const std::map<std::string, Cue> cues = {FUNDQA_CUES(FUNDQA_CUE_NAMED)};
#undef FUNDQA_CUE_NAMED
  return cues.at(name);
}

// The longest phrase of `phrases` that the tokens start with, and its length.
template <typename Meaning>
std::pair<const Meaning*, std::size_t> longest_of(const std::map<std::string, Meaning>& phrases,
                                                  std::span<const Token> tokens) {
  for (std::size_t length = std::min(longest_phrase, tokens.size()); length > 0; --length) {
    const auto found = phrases.find(phrase_key(tokens.first(length)));
    if (found != phrases.end()) return {&found->second, length};
  }
  return {nullptr, 0};
}

// "S&P" and "S & P" are one word, not a conjunction between two.
void join_ampersands(std::vector<Token>& tokens) {
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (tokens[at + 1].text != "&" || tokens[at].text.size() > 2 || tokens[at + 2].text.size() > 2) continue;
    tokens[at].text += tokens[at + 2].text;
    tokens[at].end = tokens[at + 2].end;
    const auto ampersand = tokens.begin() + static_cast<std::ptrdiff_t>(at) + 1;
    tokens.erase(ampersand, ampersand + 2);
  }
}

// "(a)", "(2)", or a digit stuck to the label's end.
bool is_footnote(const std::vector<Token>& tokens, std::size_t at) {
  if (at == 0 || tokens[at].text.size() > 1) return false;
  if (at + 1 == tokens.size()) return tokens[at].glued && tokens[at - 1].text.size() > 3;
  return tokens[at - 1].text == "(" && tokens[at + 1].text == ")";
}

std::string times_ten_to(std::string digits, int power) {
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  const std::size_t moved = point + static_cast<std::size_t>(power);
  if (digits.size() > moved) return digits.insert(moved, ".");
  return digits.append(moved - digits.size(), '0');
}

}  // namespace

std::size_t position(Items items, std::initializer_list<Cue> cues) {
  const auto found = std::ranges::find_if(items, [&](const Item& item) { return contains(cues, item.cue); });
  return static_cast<std::size_t>(found - items.begin());
}

bool has(Items items, std::initializer_list<Cue> cues) { return position(items, cues) < items.size(); }

std::string typed(Items items) {
  std::vector<std::string> parts;
  for (const Item& item : items) {
    if (!contains(std::array{Cue::ask, Cue::be, Cue::comma, Cue::also}, item.cue))
      add_once(parts, item.typed);
  }
  return join(parts, " ");
}

const Words& Words::of(const std::string& language) {
  static std::map<std::string, Words> loaded;
  const auto source = resources().find("arithmetic/" + language + ".json");
  if (source == resources().end()) return of("en");
  return loaded.try_emplace(language, language, source->second).first->second;
}

Words::Words(std::string language, std::string_view json) : language_(std::move(language)) {
  const Json words = parse_json(json);
  const auto key = [](const Json& phrase) { return phrase_key(tokenize(phrase.get<std::string>())); };
  for (const auto& [usual, others] : words.at("same").items()) {
    for (const Json& other : others) same_[key(other)] = usual;
  }
  for (const auto& [name, phrases] : words.at("cues").items()) {
    for (const Json& phrase : phrases) cues_[phrase_key(tokens(phrase.get<std::string>()))] = cue_named(name);
  }
  for (const Json& word : words.at("weak")) weak_.push_back(stem_by_script(key(word)));
  for (const Json& word : words.at("closing")) closing_.push_back(stem_by_script(key(word)));
  for (const Json& word : words.at("negating")) negating_.push_back(stem_by_script(key(word)));
  replies_ = words.at("say").get<std::map<std::string, std::string>>();
}

std::vector<Token> Words::tokens(std::string_view text) const {
  std::vector<Token> written = tokenize(text);
  join_ampersands(written);
  std::vector<Token> result;
  for (std::size_t at = 0; at < written.size();) {
    const auto [usual, length] = longest_of(same_, std::span(written).subspan(at));
    if (usual == nullptr) {
      result.push_back(written[at++]);
      continue;
    }
    for (const std::string& word : split(*usual, ' ')) {
      result.push_back({Token::Kind::letters, word, written[at].begin, written[at + length - 1].end, false});
    }
    at += length;
  }
  return result;
}

std::pair<Cue, std::size_t> Words::cue_at(std::span<const Token> tokens) const {
  const auto [cue, length] = longest_of(cues_, tokens);
  return cue == nullptr ? std::pair(Cue::word, std::size_t{1}) : std::pair(*cue, length);
}

bool Words::is_small(const Token& token) const {
  constexpr std::array small = {Cue::filler, Cue::of,     Cue::conjunction, Cue::alternative,
                                Cue::from,   Cue::to,     Cue::be,          Cue::that,
                                Cue::it,     Cue::figure, Cue::between,     Cue::by};
  return token.kind == Token::Kind::symbol || contains(small, cue_at({&token, 1}).first);
}

std::vector<std::string> Words::stems(std::string_view label) const {
  const std::vector<Token> all = tokens(label);
  std::vector<std::string> result;
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (!is_small(all[at]) && !is_footnote(all, at)) result.push_back(stem_by_script(all[at].text));
  }
  return result;
}

// Marks the runs of tokens that a label has too, from one word that counts to another.
std::vector<bool> Words::quoted(const std::vector<Token>& asked,
                                const std::vector<std::string>& labels) const {
  const auto stems_of = [&](const std::vector<Token>& tokens) {
    std::vector<std::string> stems;
    for (const Token& token : tokens)
      stems.push_back(cue_at({&token, 1}).first == Cue::conjunction ? "&" : stem_by_script(token.text));
    return stems;
  };
  const std::vector<std::string> question = stems_of(asked);
  std::vector<bool> marked(asked.size());
  for (const std::string& text : labels) {
    const std::vector<std::string> label = stems_of(tokens(text));
    for (std::size_t first = 0; first < question.size(); ++first) {
      for (std::size_t start = 0; start < label.size(); ++start) {
        if (label[start] != question[first] || is_small(asked[first])) continue;
        std::size_t end = first;
        while (end < question.size() && start + end - first < label.size() &&
               question[end] == label[start + end - first]) {
          ++end;
        }
        while (is_small(asked[end - 1])) --end;
        // A phrase of arithmetic alone, such as "net change", stays one.
        if (end - first <= cue_at(std::span(asked).subspan(first)).second) continue;
        for (std::size_t at = first; at < end; ++at) marked[at] = true;
      }
    }
  }
  return marked;
}

// Reads a number, year or date. Gives the count of its tokens: none if there is no such thing.
std::size_t Words::read_figure(const std::string& question, std::span<const Token> rest, Item& item) const {
  const auto is_digits_at = [&](std::size_t at) {
    return at < rest.size() && rest[at].kind == Token::Kind::digits;
  };
  const bool signed_or_point =
      (rest[0].text == "-" || rest[0].text == ".") && !rest[0].glued && is_digits_at(1) && rest[1].glued;
  if (!is_digits_at(0) && !signed_or_point) return 0;
  const auto text = [&](std::size_t length) {
    return question.substr(rest[0].begin, rest[length - 1].end - rest[0].begin);
  };
  const auto run = [&](std::string_view joints) {
    std::size_t length = signed_or_point ? 2 : 1;
    while (is_digits_at(length + 1) && rest[length].glued && rest[length + 1].glued &&
           joints.find(rest[length].text) != std::string_view::npos) {
      length += 2;
    }
    return length;
  };
  if (const std::size_t length = run("/.,");
      length == 1 || (!signed_or_point && !ingest::read_number(text(length)))) {
    item.text = ingest::year_in(text(length));
    item.cue = Cue::year;
    if (!item.text.empty()) return length;
  }
  std::size_t length = run(".,");
  const std::string written = text(length);
  const std::optional<ingest::Number> number = ingest::read_number(written);
  item.cue = Cue::word;
  if (!number) return 0;
  item.cue = Cue::number;
  item.text.clear();
  number->append_to(item.text, ingest::DecimalMark::point);
  if (const std::size_t point = item.text.find('.'); point == (number->negative ? 1U : 0U))
    item.text.insert(point, "0");
  if (length == rest.size()) return length;
  const LexiconEntry* next = Lexicon::of(language_).find(rest.subspan(length, 1));
  item.scaled = next != nullptr && next->scale > 0;
  item.percent = rest[length].text == "%";
  if (item.scaled) item.text = times_ten_to(item.text, next->scale);
  return length + (item.scaled || item.percent ? 1 : 0);
}

std::vector<Item> Words::read(const std::string& question, const std::vector<std::string>& labels) const {
  const std::vector<Token> asked = tokens(question);
  const std::vector<bool> in_label = quoted(asked, labels);
  std::vector<Item> items;
  for (std::size_t at = 0; at < asked.size();) {
    Item item;
    std::size_t length = read_figure(question, std::span(asked).subspan(at), item);
    if (in_label[at] && item.cue != Cue::year) {
      item = {};
      item.cue = is_small(asked[at]) ? Cue::filler : Cue::word;
      length = 1;
    } else if (length == 0) {
      std::size_t free = at;
      while (free < asked.size() && !in_label[free]) ++free;
      std::tie(item.cue, length) = cue_at(std::span(asked).subspan(at, free - at));
    }
    if (item.cue != Cue::number && item.cue != Cue::year) item.text = stem_by_script(asked[at].text);
    const LexiconEntry* entry =
        item.cue == Cue::word && !in_label[at] ? Lexicon::of(language_).find({&asked[at], 1}) : nullptr;
    if (entry != nullptr && !entry->number.empty() && !entry->ordinal) {
      item.cue = Cue::number;
      item.text = entry->number;
    }
    item.end = asked[at + length - 1].end;
    item.typed = question.substr(asked[at].begin, item.end - asked[at].begin);
    at += length;
    if (item.cue != Cue::filler) items.push_back(std::move(item));
  }
  return items;
}

bool Words::is_weak(const std::string& stem) const { return contains(weak_, stem); }
bool Words::is_closing(const std::string& stem) const { return contains(closing_, stem); }
bool Words::is_negating(const std::string& stem) const { return contains(negating_, stem); }

std::string Words::say(const std::string& key, std::initializer_list<std::string> arguments) const {
  if (!replies_.contains(key)) return Lexicon::of(language_).say(key, arguments);
  std::string reply = replies_.at(key);
  char number = '1';
  for (const std::string& argument : arguments)
    reply = replace_all(reply, std::string{'{', number++, '}'}, argument);
  return reply;
}

}  // namespace fundqa::arithmetic
