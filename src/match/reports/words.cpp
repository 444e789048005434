#include "match/reports/words.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/json.h"
#include "base/resources.h"
#include "base/text.h"
#include "ingest/moments.h"
#include "ingest/report_words.h"
#include "ingest/vocabulary.h"
#include "language/lexicon.h"

namespace fundqa::reports {
namespace {

constexpr std::size_t longest_respelt = 5;
constexpr std::array class_keys = {"hint",    "figure", "operation", "qualifier",  "prefix",  "sign",
                                   "and",     "year",   "total",     "net",        "opening", "closing",
                                   "quarter", "time",   "index",     "negating",   "amount",  "derived",
                                   "count",   "worth",  "price",     "preposition"};

// The longest of `phrases` that the tokens start with, and its length.
std::pair<const std::string*, std::size_t> longest_of(const std::map<std::string, std::string>& phrases,
                                                      std::span<const Token> tokens) {
  for (std::size_t length = std::min(longest_respelt, tokens.size()); length > 0; --length) {
    const auto found = phrases.find(phrase_key(tokens.first(length)));
    if (found != phrases.end()) return {&found->second, length};
  }
  return {nullptr, 0};
}

// What some tokens are to be read as.
struct Respelling {
  std::vector<std::string> words;
  std::size_t length = 0;
};

std::string date_stem(int month, int day) {
  const auto two_digits = [](int number) { return (number < 10 ? "0" : "") + std::to_string(number); };
  return "@" + two_digits(month) + (day == 0 ? "" : "-" + two_digits(day));
}

int month_at(std::span<const Token> tokens, std::size_t at) {
  const auto& months = ingest::vocabulary().months;
  const auto found = at < tokens.size() ? months.find(tokens[at].text) : months.end();
  return found == months.end() ? 0 : found->second;
}

bool is_day_number(const std::string& text) {
  return is_digits(text) && text.size() <= 2 && std::stoi(text) <= 31;
}

// "31 December", "Dec. 31st", "December", and "December 312008", which has lost its comma.
std::optional<Respelling> worded_date(std::span<const Token> tokens) {
  if (is_day_number(tokens[0].text) && month_at(tokens, 1) != 0)
    return Respelling{{date_stem(month_at(tokens, 1), std::stoi(tokens[0].text))}, 2};
  const int month = month_at(tokens, 0);
  if (month == 0) return std::nullopt;
  const auto text = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; };
  const std::size_t next = text(1) == "." ? 2 : 1;
  const std::string year = ingest::year_in(text(0) + " " + text(next));
  const std::string day = text(next).substr(0, text(next).size() - year.size());
  if (!is_day_number(day)) return Respelling{{date_stem(month, 0)}, 1};
  if (!year.empty()) return Respelling{{date_stem(month, std::stoi(day)), year}, next + 1};
  const bool has_ending = contains(ingest::vocabulary().ordinal, text(next + 1));
  return Respelling{{date_stem(month, std::stoi(day))}, next + (has_ending ? 2 : 1)};
}

// "12/31/09", "2009-12-31", "12/09", "FY09".
std::optional<Respelling> numeric_date(std::span<const Token> tokens) {
  std::string text = tokens[0].text;
  std::size_t length = 1;
  for (; length < std::min<std::size_t>(tokens.size(), 5) && tokens[length].glued; ++length) {
    const bool continues =
        tokens[length].kind == Token::Kind::digits ||
        (length + 1 < tokens.size() && tokens[length + 1].kind == Token::Kind::digits &&
         tokens[length + 1].glued && (tokens[length].text == "/" || tokens[length].text == "-"));
    if (!continues) break;
    text += tokens[length].text;
  }
  const std::string year = length == 1 ? "" : ingest::year_in(text);
  if (year.empty()) return std::nullopt;
  if (const std::optional<ingest::Moment> moment = ingest::read_moment(text)) {
    std::optional<Date> date = moment->date(ingest::DateOrder::mdy);
    if (!date) date = moment->date(ingest::DateOrder::dmy);
    if (date) return Respelling{{date_stem(month_of(*date), day_of(*date)), year}, length};
  }
  if (text.find(year) != std::string::npos) return std::nullopt;
  if (!is_digits(tokens[0].text)) return Respelling{{year}, length};
  return Respelling{{date_stem(std::stoi(tokens[0].text), 0), year}, length};
}

// "S&P" and "SG & A" are one word, not a conjunction between two.
std::optional<Respelling> joined_initials(std::span<const Token> tokens) {
  const auto is_short = [](const Token& token) {
    return token.kind == Token::Kind::letters && token.text.size() <= 2;
  };
  if (tokens.size() < 3 || tokens[1].text != "&" || !is_short(tokens[0]) || !is_short(tokens[2]))
    return std::nullopt;
  return Respelling{{tokens[0].text + tokens[2].text}, 3};
}

}  // namespace

const Words& Words::of(const std::string& language) {
  static std::map<std::string, Words> loaded;
  const auto source = resources().find("reports/" + language + ".json");
  if (source == resources().end()) return of("en");
  return loaded.try_emplace(language, language, source->second).first->second;
}

Words::Words(std::string language, std::string_view json) : language_(std::move(language)) {
  const Json words = parse_json(json);
  for (const auto& [usual, others] : words.at("same").items()) {
    for (const Json& other : others) same_[phrase_key(tokenize(other.get<std::string>()))] = usual;
  }
  words.at("gaps").get_to(gaps_);
  words.at("links").get_to(links_);
  for (const char* key : class_keys) {
    std::vector<std::string>& stems = classes_.emplace_back();
    for (const Json& word : words.at("classes").value(key, Json::array()))
      stems.push_back(stem(tokens(word.get<std::string>()).at(0)));
  }
  words.at("say").get_to(replies_);
}

std::vector<Token> Words::tokens(std::string_view text) const {
  const std::vector<Token> written = tokenize(text);
  std::vector<Token> result;
  for (std::span<const Token> rest = written; !rest.empty();) {
    std::optional<Respelling> other;
    if (const auto [usual, length] = longest_of(same_, rest); usual != nullptr)
      other = Respelling{split(*usual, ' '), length};
    for (const auto read : {joined_initials, worded_date, numeric_date}) {
      if (!other) other = read(rest);
    }
    if (!other) {
      result.push_back(rest.front());
      rest = rest.subspan(1);
      continue;
    }
    for (const std::string& word : other->words) {
      const Token::Kind kind = is_digits(word) ? Token::Kind::digits : Token::Kind::letters;
      result.push_back({kind, word, rest.front().begin, rest[other->length - 1].end, false});
    }
    rest = rest.subspan(other->length);
  }
  return result;
}

std::string Words::stem(const Token& token) const {
  if (token.kind != Token::Kind::letters || is_date(token.text)) return token.text;
  const LexiconEntry* entry = Lexicon::of(language_).find({&token, 1});
  const bool is_number = entry != nullptr && !entry->number.empty() && !entry->ordinal;
  return is_number ? entry->number : stem_by_script(token.text);
}

bool Words::is_gap(const Token& token) const {
  return token.kind == Token::Kind::symbol || gaps_.contains(token.text);
}

bool Words::is_small(const Token& token) const { return is_gap(token) || links_.contains(token.text); }

const std::vector<std::string>& Words::stems_of(WordClass kind) const {
  return classes_.at(static_cast<std::size_t>(kind));
}

bool Words::is(WordClass kind, const std::string& stem) const { return contains(stems_of(kind), stem); }

bool Words::any_is(WordClass kind, const std::vector<std::string>& stems) const {
  return std::ranges::any_of(stems, [&](const std::string& stem) { return is(kind, stem); });
}

std::string Words::say(const std::string& key, std::initializer_list<std::string> arguments) const {
  if (!replies_.contains(key)) return Lexicon::of(language_).say(key, arguments);
  std::string reply = replies_.at(key);
  char number = '1';
  for (const std::string& argument : arguments)
    reply = replace_all(reply, std::string{'{', number++, '}'}, argument);
  return reply;
}

}  // namespace fundqa::reports
