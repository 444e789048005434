#include "language/lexicon.h"

#include <stdexcept>

#include "base/resources.h"
#include "base/text.h"

namespace fundqa {
namespace {

const std::vector<Lexicon>& all_lexicons() {
  static const std::vector<Lexicon> lexicons = [] {
    constexpr std::string_view folder = "lexicon/";
    std::vector<Lexicon> found;
    for (const auto& [path, source] : resources()) {
      if (!path.starts_with(folder) || path.find('/', folder.size()) != std::string_view::npos) continue;
      const std::string language(path.substr(folder.size(), path.find('.') - folder.size()));
      found.emplace(language == "en" ? found.begin() : found.end(), language, source);
    }
    return found;
  }();
  return lexicons;
}

const Lexicon& english() { return all_lexicons().front(); }

// A role is a Word, or `kind=value`.
void give_role(LexiconEntry& entry, const std::string& role) {
  const std::size_t equals = role.find('=');
  if (equals == std::string::npos) return add_once(entry.words, word_named(role));
  const std::string kind = role.substr(0, equals);
  const std::string value = role.substr(equals + 1);
  if (kind == "number" || kind == "ordinal") {
    entry.number = value;
    entry.ordinal = kind == "ordinal";
  } else if (kind == "scale") {
    entry.scale = std::stoi(value);
  } else if (kind == "month") {
    entry.month = std::stoi(value);
  } else if (kind == "weekday") {
    entry.weekday = value;
  } else if (kind == "grain") {
    entry.grain = value;
  } else if (kind == "period") {
    entry.period = Period::parse(value);
  } else {
    throw std::logic_error("a lexicon names the unrecognized role " + role);
  }
}

// Short words are mostly function words, whose stems collide.
bool worth_stemming(std::span<const Token> tokens) {
  return tokens.size() > 1 || code_points(tokens.front().text).size() > 3;
}

}  // namespace

Word word_named(const std::string& name) {
#define FUNDQA_NAMED(role) {#role, Word::role},
  static const std::unordered_map<std::string, Word> words = {FUNDQA_WORDS(FUNDQA_NAMED)};
#undef FUNDQA_NAMED
  const auto found = words.find(name);
  if (found == words.end()) throw std::logic_error("there is no role " + name);
  return found->second;
}

Lexicon::Lexicon(std::string language, std::string_view source) : language_(std::move(language)) {
  for (const std::string& line : split(source, '\n')) {
    const std::size_t colon = line.find(':');
    if (line.front() != '#') read_line(line.substr(0, colon), trim(std::string_view(line).substr(colon + 1)));
  }
}

void Lexicon::read_line(const std::string& head, std::string_view body) {
  if (head.starts_with("say ")) {
    replies_[head.substr(4)] = body;
  } else if (head == "alphabet") {
    alphabet_ = code_points(body);
  } else if (head == "inflected") {
    inflected_ = body == "yes";
  } else if (head == "plural") {
    for (const std::string& rule : split(body, '|')) {
      plural_endings_.emplace_back(rule.substr(0, rule.find('>')), rule.substr(rule.find('>') + 1));
    }
  } else if (head == "irregular") {
    for (const std::string& rule : split(body, '|'))
      irregular_[rule.substr(0, rule.find('>'))] = rule.substr(rule.find('>') + 1);
  } else {
    for (const std::string& phrase : split(body, '|')) add_phrase(phrase, split(head, ' '));
  }
}

void Lexicon::add_phrase(const std::string& phrase, const std::vector<std::string>& roles) {
  std::vector<Token> tokens = tokenize(phrase);
  for (const std::string& role : roles) give_role(phrases_[phrase_key(tokens)], role);
  for (const Token& token : tokens) words_.insert(token.text);
  if (!inflected_ || !worth_stemming(tokens)) return;
  for (Token& token : tokens) token.text = stem(token.text, language_);
  for (const std::string& role : roles) give_role(stems_[phrase_key(tokens)], role);
}

const Lexicon& Lexicon::of(const std::string& language) {
  const auto found = std::ranges::find(all_lexicons(), language, &Lexicon::language);
  return found == all_lexicons().end() ? english() : *found;
}

const Lexicon& Lexicon::detect(std::span<const Token> tokens) {
  const Lexicon* best = &english();
  int most = 0;
  for (const Lexicon& lexicon : all_lexicons()) {
    int evidence = 0;
    for (const Token& token : tokens) {
      if (token.kind != Token::Kind::letters) continue;
      const char32_t initial = code_points(token.text).front();
      const bool own_letter = contains(lexicon.alphabet_, initial) && !contains(english().alphabet_, initial);
      // A word of the lexicon says more than a letter, which may be that of a name.
      evidence += lexicon.find_own({&token, 1}) != nullptr ? 2 : own_letter ? 1 : 0;
    }
    if (evidence > 0 && evidence >= most) {
      best = &lexicon;
      most = evidence;
    }
  }
  return *best;
}

const LexiconEntry* Lexicon::find_own(std::span<const Token> tokens) const {
  if (const auto exact = phrases_.find(phrase_key(tokens)); exact != phrases_.end()) return &exact->second;
  if (!inflected_ || !worth_stemming(tokens)) return nullptr;
  std::vector<std::string> stems;
  for (const Token& token : tokens) stems.push_back(stem(token.text, language_));
  const auto found = stems_.find(join(stems, " "));
  return found == stems_.end() ? nullptr : &found->second;
}

const LexiconEntry* Lexicon::find(std::span<const Token> tokens) const {
  const LexiconEntry* entry = find_own(tokens);
  return entry != nullptr || this == &english() ? entry : english().find_own(tokens);
}

std::vector<std::string> Lexicon::singulars(const std::string& word) const {
  std::vector<std::string> forms;
  for (const auto& [plural, singular] : plural_endings_) {
    if ((word.size() < plural.size() + 2 && (word != plural || word.size() < 4)) || !word.ends_with(plural))
      continue;
    if (plural == singular) return {};
    forms.push_back(word.substr(0, word.size() - plural.size()) + singular);
  }
  return forms;
}

std::string Lexicon::root(const std::string& word) const {
  const auto plain = irregular_.find(word);
  return stem_by_script(plain == irregular_.end() ? word : plain->second);
}

std::string Lexicon::say(const std::string& key, std::initializer_list<std::string> arguments) const {
  const std::string& form = replies_.contains(key) ? replies_.at(key) : english().replies_.at(key);
  std::string reply;
  for (std::size_t at = 0; at < form.size(); ++at) {
    if (form[at] == '{') {
      reply += std::data(arguments)[form[at + 1] - '1'];
      at += 2;
    } else {
      reply += form[at];
    }
  }
  return reply;
}

std::string stem_by_script(const std::string& word) {
  const char32_t initial = static_cast<unsigned char>(word[0]) < 0x80 ? word[0] : code_points(word).front();
  for (const Lexicon& lexicon : all_lexicons()) {
    if (contains(lexicon.alphabet_, initial)) return stem(word, lexicon.language_);
  }
  return word;
}

}  // namespace fundqa
