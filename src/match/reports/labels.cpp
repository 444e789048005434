#include "match/reports/labels.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "ingest/report_words.h"
#include "language/lexicon.h"

namespace fundqa::reports {
namespace {

// "(a)", "(2)", or a digit stuck to the label's end.
bool is_footnote(const std::vector<Token>& tokens, std::size_t at) {
  if (at == 0 || tokens[at].text.size() > 1) return false;
  if (at + 1 == tokens.size()) return tokens[at].glued && tokens[at - 1].text.size() > 3;
  return tokens[at - 1].text == "(" && tokens[at + 1].text == ")";
}

// "Number of securitiesto be issued" has lost a line break.
std::string with_words_parted(const std::string& text, const std::set<std::string>& known,
                              const Words& words) {
  constexpr std::size_t shortest_part = 2;
  constexpr std::size_t shortest_pair = 7;
  const auto is_word = [&](const std::string& part) {
    const Token token{Token::Kind::letters, part};
    const auto is_of = [&](WordClass kind) { return words.is(kind, words.stem(token)); };
    return known.contains(part) || words.is_small(token) ||
           std::ranges::any_of(std::array{WordClass::negating, WordClass::total, WordClass::figure,
                                          WordClass::operation, WordClass::qualifier},
                               is_of);
  };
  std::string parted;
  std::size_t copied = 0;
  for (const Token& token : tokenize(text)) {
    const std::string& word = token.text;
    if (token.kind != Token::Kind::letters || word.size() < shortest_pair || is_word(word)) continue;
    for (std::size_t cut = word.size() - shortest_part; cut >= shortest_part; --cut) {
      if (words.is(WordClass::prefix, word.substr(0, cut)) || !is_word(word.substr(0, cut)) ||
          !is_word(word.substr(cut)))
        continue;
      parted += text.substr(copied, token.begin - copied) + word.substr(0, cut) + " " + word.substr(cut);
      copied = token.end;
      break;
    }
  }
  return parted + text.substr(copied);
}

}  // namespace

bool has_stem(const Stems& stems, const std::string& stem) {
  constexpr std::size_t shortest_abbreviation = 5;
  constexpr std::size_t most_left_off = 3;
  return std::ranges::any_of(stems, [&](const std::string& other) {
    const std::string& shorter = other.size() < stem.size() ? other : stem;
    const std::string& longer = other.size() < stem.size() ? stem : other;
    if (!longer.starts_with(shorter)) return false;
    return longer.size() == shorter.size() ||
           (shorter.size() >= shortest_abbreviation && !has_digit(longer) &&
            longer.size() - shorter.size() <= most_left_off);
  });
}

Stems quotable(const std::vector<Token>& tokens, const Words& words) {
  Stems stems;
  for (const Token& token : tokens) {
    const bool joins = token.text == "&" || words.is(WordClass::conjunction, token.text);
    stems.push_back(joins ? "&" : words.is_gap(token) ? "" : words.stem(token));
  }
  return stems;
}

Label::Label(std::string text, const Words& words, const std::set<std::string>& known)
    : words_(&words), text_(std::move(text)), year_(ingest::year_in(text_)) {
  const std::vector<Token> tokens = words.tokens(with_words_parted(text_, known, words));
  const Stems wording = wording_ = quotable(tokens, words);
  std::erase(wording_, "");
  bool in_head = true;
  int brackets = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    brackets += tokens[at].text == "(" ? 1 : tokens[at].text == ")" ? -1 : 0;
    if (brackets == 0 && !is_footnote(tokens, at) && !wording[at].empty()) name_.push_back(wording[at]);
    if (!needed_.empty() && words.is(WordClass::preposition, words.stem(tokens[at]))) in_head = false;
    if (!words.is_small(tokens[at]) && !is_footnote(tokens, at)) read_word(tokens[at], in_head, brackets > 0);
  }
  // Under the quarters, "Full year" is their total.
  if (needed_.empty() && year_.empty() && date_.empty() && words.any_is(WordClass::year, wording_))
    std::ranges::copy(words.stems_of(WordClass::total), std::back_inserter(stems_));
  add_initials();
}

void Label::read_word(const Token& token, bool in_head, bool in_brackets) {
  const std::string stem = words_->stem(token);
  stems_.push_back(stem);
  const Stems& quarters = words_->stems_of(WordClass::quarter);
  if (is_date(stem)) {
    date_ = stem;
    stems_.push_back(month_of_date(stem));
    // "January 1" and "beginning" name each other, as do "December 31" and "end".
    const WordClass edge = stem == first_day_of_year ? WordClass::opening : WordClass::closing;
    if (stem == first_day_of_year || stem == last_day_of_year)
      std::ranges::copy(words_->stems_of(edge), std::back_inserter(stems_));
  } else if (words_->is(WordClass::opening, stem) || words_->is(WordClass::closing, stem)) {
    const std::string_view day = words_->is(WordClass::opening, stem) ? first_day_of_year : last_day_of_year;
    if (date_.empty()) date_ = day;
  } else if (stem != year_ && !in_brackets) {
    if (const auto quarter = std::ranges::find(quarters, stem); quarter != quarters.end())
      date_ = "@q" + std::to_string(quarter - quarters.begin());
    const bool is_sign = stems_.size() == 1 && words_->is(WordClass::sign, stem);
    if (is_sign || words_->is(WordClass::figure, stem)) return;  // "Less: allowance", "Amount of debt"
    subject_.push_back(stem);
    if (words_->is(WordClass::hint, stem)) return;
    needed_.push_back({stem, in_head});
    initials_ += token.text.front();
  }
}

// "UPS" is United Parcel Service Inc., and "DJ" starts Dow Jones Industrials.
void Label::add_initials() {
  constexpr std::size_t most_initials = 6;
  const auto is_letter = [](char initial) { return initial >= 'a' && initial <= 'z'; };
  for (std::size_t count = 2; count <= std::min(initials_.size(), most_initials); ++count) {
    const std::string letters = initials_.substr(0, count);
    if (!std::ranges::all_of(letters, is_letter)) return;
    aliases_.push_back({{stem_by_script(letters)}, count == needed_.size()});
  }
}

void Label::add_alias(const std::string& alias) {
  Stems stems;
  for (const Token& token : words_->tokens(alias)) {
    if (!words_->is_small(token)) stems.push_back(words_->stem(token));
  }
  if (!stems.empty()) aliases_.push_back({std::move(stems), true});
}

bool Label::has(const std::string& stem) const {
  return has_stem(stems_, stem) || (is_date(stem) && stem == date_) ||
         std::ranges::any_of(aliases_, [&](const Alias& alias) { return contains(alias.stems, stem); });
}

bool Label::is_quoted_in(const Stems& wording) const { return !std::ranges::search(wording, name_).empty(); }

bool Label::has(WordClass kind) const { return words_->any_is(kind, stems_); }

bool Label::alias_is_said(const Stems& said) const {
  return std::ranges::any_of(aliases_, [&](const Alias& alias) {
    return alias.whole &&
           std::ranges::all_of(alias.stems, [&](const std::string& stem) { return contains(said, stem); });
  });
}

std::size_t Label::unsaid(const Stems& said) const {
  if (alias_is_said(said)) return 0;
  return std::ranges::count_if(needed_, [&](const Part& part) { return !has_stem(said, part.stem); });
}

bool Label::head_is_said(const Stems& said) const {
  return std::ranges::all_of(needed_,
                             [&](const Part& part) { return !part.in_head || has_stem(said, part.stem); });
}

bool Label::head_is_touched(const Stems& said) const {
  return std::ranges::any_of(needed_,
                             [&](const Part& part) { return part.in_head && has_stem(said, part.stem); });
}

bool Label::is_other_than(const Stems& said) const {
  if (alias_is_said(said)) return false;
  const bool amount_said = std::ranges::any_of(needed_, [&](const Part& part) {
    return words_->is(WordClass::amount, part.stem) && contains(said, part.stem);
  });
  for (std::size_t at = 0; at < needed_.size(); ++at) {
    const Part& part = needed_[at];
    if (has_stem(said, part.stem)) continue;
    const bool next_said = at + 1 < needed_.size() && has_stem(said, needed_[at + 1].stem);
    if (words_->is(WordClass::negating, part.stem) && next_said) return true;
    if (words_->is(WordClass::derived, part.stem) && part.in_head && amount_said) return true;
  }
  return false;
}

}  // namespace fundqa::reports
