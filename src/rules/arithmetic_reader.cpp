// read_phrase: from a question's text to its items.
#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "ingest/numbers.h"
#include "ingest/report_words.h"
#include "language/lexicon.h"
#include "rules/arithmetic_phrase.h"

namespace fundqa::arithmetic {
namespace {

class PhraseReader {
 public:
  PhraseReader(const std::string& question, const ArithmeticWords& words, const Cells* cells, Quotes quotes)
      : question_(question),
        words_(words),
        cells_(cells),
        quotes_(quotes),
        tokens_(words.tokens(question)),
        quoted_(tokens_.size()) {}

  Phrase read(std::vector<std::string>& assumptions) {
    if (cells_ != nullptr) {
      mend_spelling(assumptions);
      const Stems asked = quotable(tokens_, words_);
      for (const Label& label : cells_->labels()) mark_quotes(asked, label);
    }
    Phrase phrase;
    for (std::size_t at = 0; at < tokens_.size();) {
      Item item;
      const std::size_t length = read_item(at, item);
      for (const Token& token : std::span(tokens_).subspan(at, length)) {
        if (!words_.is_small(token)) item.stems.push_back(words_.stem(token));
      }
      item.end = tokens_[at + length - 1].end;
      item.typed = question_.substr(tokens_[at].begin, item.end - tokens_[at].begin);
      if (item.cue == Cue::word && words_.any_is(WordClass::hint, item.stems)) item.cue = Cue::hint;
      if (item.cue != Cue::filler) phrase.push_back(std::move(item));
      at += length;
    }
    return phrase;
  }

 private:
  // A word that the report lacks altogether, one letter away from a label's word.
  void mend_spelling(std::vector<std::string>& assumptions) {
    constexpr std::size_t shortest_mended = 6;
    for (Token& token : tokens_) {
      const std::string stem = words_.stem(token);
      if (token.kind != Token::Kind::letters || token.text.size() < shortest_mended || is_date(stem) ||
          words_.cue_of(token) != Cue::word || words_.is(WordClass::hint, stem) || cells_->in_a_label(stem) ||
          cells_->in_caption(stem) || cells_->in_text(token.text)) {
        continue;
      }
      std::vector<std::string> near;
      for (const Label& label : cells_->labels()) {
        for (const std::string& word : words_of(label.text())) {
          if (word[0] == token.text[0] && edit_distance(word, token.text) == 1) add_once(near, word);
        }
      }
      if (near.size() != 1) continue;
      assumptions.push_back(words_.say("corrected", {token.text, near.front()}));
      token.text = words_.tokens(near.front()).front().text;
    }
  }

  // Marks each run of two words or more that the label has too.
  void mark_quotes(const Stems& asked, const Label& label) {
    const Stems& wording = label.wording();
    for (std::size_t first = 0; first < asked.size(); ++first) {
      if (!contains(wording, asked[first]) || words_.is_small(tokens_[first])) continue;
      const Cue cue = words_.cue_at(std::span(tokens_).subspan(first)).first;
      if (quotes_ == Quotes::not_from_change && (cue == Cue::change || cue == Cue::decrease)) continue;
      for (std::size_t start = 0; start < wording.size(); ++start) {
        if (wording[start] != asked[first]) continue;
        std::size_t last = first;
        for (std::size_t at = first, next = start; at < asked.size() && next < wording.size(); ++at) {
          if (asked[at].empty()) continue;
          if (asked[at] != wording[next++] || (!label.year().empty() && asked[at] == label.year())) break;
          if (!words_.is_small(tokens_[at]) || words_.cue_of(tokens_[at]) == Cue::period) last = at;
        }
        if (last > first && !is_all_arithmetic(first, last))
          std::fill(quoted_.begin() + first, quoted_.begin() + last + 1, true);
      }
    }
  }

  // "Net change" and "percent change" stay arithmetic, though a label has them. "Average balance" is a name.
  [[nodiscard]] bool is_all_arithmetic(std::size_t first, std::size_t last) const {
    const bool qualifies =
        contains(std::array{Cue::average, Cue::maximum, Cue::minimum}, words_.cue_of(tokens_[first]));
    for (std::size_t at = first; at <= last;) {
      const auto [cue, length] = words_.cue_at(std::span(tokens_).subspan(at));
      if (cue == Cue::word && (qualifies || !words_.is(WordClass::hint, words_.stem(tokens_[at]))))
        return false;
      at += length;
    }
    return true;
  }

  // Gives the count of its tokens.
  std::size_t read_item(std::size_t at, Item& item) const {
    const Token& token = tokens_[at];
    if (quoted_[at] && !is_percentage_of_at(at)) {
      const Cue cue = words_.cue_of(token);
      item.cue = words_.is_small(token)                    ? Cue::filler
                 : cue == Cue::total || cue == Cue::figure ? cue
                                                           : Cue::word;
      return 1;
    }
    if (is_year_at(at)) {
      item.cue = Cue::year;
      item.digits = token.text;
      return 1;
    }
    if (token.text == "-" && token.glued && is_year_at(at - 1) && is_year_at(at + 1)) {
      item.cue = Cue::to;
      return 1;
    }
    if (const std::size_t length = read_number_at(at, item)) return length;
    std::size_t end = at;
    while (end < tokens_.size() && !quoted_[end]) ++end;
    const auto [cue, length] = words_.cue_at(std::span(tokens_).subspan(at, end - at));
    item.cue = cue;
    return length;
  }

  // "4.1% of that" is arithmetic, though a label has "4.1% notes".
  [[nodiscard]] bool is_percentage_of_at(std::size_t at) const {
    Item number;
    const std::size_t next = at + read_number_at(at, number);
    return number.percent && next < tokens_.size() && !quoted_[next] &&
           words_.cue_of(tokens_[next]) == Cue::of;
  }

  [[nodiscard]] bool is_glued_digits(std::size_t at) const {
    return at < tokens_.size() && tokens_[at].kind == Token::Kind::digits && tokens_[at].glued;
  }

  // Without a report, 2000 is a number like any other.
  [[nodiscard]] bool is_year_at(std::size_t at) const {
    if (cells_ == nullptr || at >= tokens_.size() || !ingest::is_year_text(tokens_[at].text)) return false;
    const bool has_fraction = is_glued_digits(at + 2) && tokens_[at + 1].text == ".";
    return !has_fraction && (at == 0 || tokens_[at - 1].text != "$");
  }

  // "-1,250.5", ".5", "three", "2 million", "10%". Gives the count of its tokens: none if there is no number.
  std::size_t read_number_at(std::size_t at, Item& item) const {
    const Token& first = tokens_[at];
    std::size_t end = at + 1;
    if (first.kind == Token::Kind::letters) {
      if (!is_digits(words_.stem(first)) || words_.cue_of(first) != Cue::word) return 0;
      item.digits = words_.stem(first);
    } else {
      const bool has_lead = (first.text == "-" || first.text == ".") && !first.glued && is_glued_digits(end);
      if (first.kind == Token::Kind::symbol && !has_lead) return 0;
      if (has_lead) ++end;
      while (is_glued_digits(end + 1) && tokens_[end].glued &&
             (tokens_[end].text == "." || tokens_[end].text == ","))
        end += 2;
      const std::string written = question_.substr(first.begin, tokens_[end - 1].end - first.begin);
      const std::optional<ingest::Number> number = ingest::read_number(written);
      if (!number) return 0;
      number->append_to(item.digits, ingest::DecimalMark::point);
      if (item.digits.starts_with('.')) item.digits.insert(0, "0");
    }
    item.cue = Cue::number;
    if (end == tokens_.size()) return end - at;
    const LexiconEntry* next = Lexicon::of(words_.language()).find({&tokens_[end], 1});
    item.scale = next == nullptr ? 0 : next->scale;
    item.percent = words_.cue_of(tokens_[end]) == Cue::percent && tokens_[end].text.back() != 's';
    return end - at + (item.scale > 0 || item.percent ? 1 : 0);
  }

  const std::string& question_;
  const ArithmeticWords& words_;
  const Cells* cells_;
  Quotes quotes_;
  std::vector<Token> tokens_;
  std::vector<bool> quoted_;
};

Cue cue_or_filler(const Phrase& phrase, std::size_t at) {
  return at < phrase.size() ? phrase[at].cue : Cue::filler;
}

void erase_items(Phrase& phrase, std::size_t first, std::size_t end) {
  phrase.erase(phrase.begin() + static_cast<std::ptrdiff_t>(first),
               phrase.begin() + static_cast<std::ptrdiff_t>(end));
}

// "Those two", "all 3", "the five year period": a count of figures or years, not a number to compute with.
void read_counts(Phrase& phrase) {
  for (std::size_t at = 0; at < phrase.size(); ++at) {
    Item& item = phrase[at];
    const Cue lead = cue_or_filler(phrase, at - 1);
    const Cue next = cue_or_filler(phrase, at + 1);
    const bool is_small = item.cue == Cue::number && is_digits(item.digits) && item.digits.size() <= 2 &&
                          item.scale == 0 && !item.percent;
    const bool is_counted = lead == Cue::those || lead == Cue::several || lead == Cue::previous ||
                            (lead == Cue::the && next != Cue::word && next != Cue::hint);
    if (item.cue == Cue::all && (next == Cue::word || next == Cue::hint))
      item.cue = Cue::the;  // "all leases"
    if (item.cue == Cue::both) {
      item.count = 2;
    } else if (is_small && (is_counted || next == Cue::period)) {
      item.count = std::stoul(item.digits);
    } else if (item.cue != Cue::all && (item.cue != Cue::those || next != Cue::period)) {
      continue;
    }
    item.cue = Cue::several;
    if (lead == Cue::previous || lead == Cue::several) phrase[at - 1].cue = Cue::the;
  }
}

// In "over the entire period" and "over those three years", "over" divides nothing.
void drop_over_of_time(Phrase& phrase) {
  constexpr std::array inside = {Cue::the, Cue::that, Cue::those, Cue::hint, Cue::several};
  for (std::size_t at = 0; at < phrase.size(); ++at) {
    if (phrase[at].cue != Cue::over || words_of(phrase[at].typed).size() != 1) continue;
    std::size_t end = at + 1;
    while (contains(inside, cue_or_filler(phrase, end))) ++end;
    const bool is_preface = has_only(before(phrase, at), {}) && has(after(phrase, at), {Cue::ask});
    if (is_preface || cue_or_filler(phrase, end) == Cue::period) phrase[at].cue = Cue::the;
  }
}

// "In that same period" only says that the years stay as they are.
void drop_periods(Phrase& phrase) {
  for (std::size_t at = 0; at < phrase.size(); ++at) {
    if (phrase[at].cue != Cue::period) continue;
    for (std::size_t lead = at; lead-- > 0 && phrase[lead].cue == Cue::that;) phrase[lead].cue = Cue::the;
  }
  phrase = without(phrase, {Cue::the, Cue::period});
}

// In "the sales that were abroad", "that" points at nothing.
void drop_relative_pronouns(Phrase& phrase) {
  for (std::size_t at = 1; at + 1 < phrase.size(); ++at) {
    const bool follows_noun = phrase[at - 1].cue == Cue::word || phrase[at - 1].cue == Cue::hint;
    if (follows_noun && phrase[at].cue == Cue::that && phrase[at + 1].cue == Cue::be)
      erase_items(phrase, at, at + 1);
  }
}

// "Percentage change" is one function.
void join_percent_and_change(Phrase& phrase) {
  for (std::size_t at = 0; at + 1 < phrase.size(); ++at) {
    const Cue next = phrase[at + 1].cue;
    if (phrase[at].cue != Cue::percent && phrase[at].cue != Cue::in_percent) continue;
    if (!contains(std::array{Cue::change, Cue::difference, Cue::growth, Cue::decrease, Cue::yield}, next))
      continue;
    phrase[at].cue = next == Cue::decrease ? Cue::shrinkage
                     : next == Cue::yield  ? Cue::rate_of_return
                                           : Cue::growth;
    phrase[at].typed += " " + phrase[at + 1].typed;
    std::ranges::copy(phrase[at + 1].stems, std::back_inserter(phrase[at].stems));
    erase_items(phrase, at + 1, at + 2);
  }
}

// "Restricted stock units" for a row labelled "RSUs".
void shorten_to_initials(Phrase& phrase, const Cells& cells) {
  constexpr std::size_t fewest = 3;
  constexpr std::size_t most = 5;
  for (std::size_t first = 0; first < phrase.size(); ++first) {
    std::string letters;
    bool all_in_labels = true;
    for (std::size_t at = first; at < std::min(phrase.size(), first + most); ++at) {
      if (phrase[at].cue != Cue::word || phrase[at].stems.empty()) break;
      letters += phrase[at].stems.front().front();
      all_in_labels = all_in_labels && cells.in_a_label(phrase[at].stems.front());
      const auto is_label = [&](const Label& label) {
        return label.subject() == Stems{letters} || label.subject() == Stems{letters + "s"};
      };
      const auto label = std::ranges::find_if(cells.labels(), is_label);
      if (letters.size() < fewest || all_in_labels || label == cells.labels().end()) continue;
      phrase[at].stems = label->subject();
      erase_items(phrase, first, at);
      break;
    }
  }
}

}  // namespace

Phrase read_phrase(const std::string& question, const ArithmeticWords& words, const Cells* cells,
                   Quotes quotes, std::vector<std::string>& assumptions) {
  Phrase phrase = PhraseReader(question, words, cells, quotes).read(assumptions);
  read_counts(phrase);
  drop_over_of_time(phrase);
  drop_periods(phrase);
  drop_relative_pronouns(phrase);
  join_percent_and_change(phrase);
  if (cells != nullptr) shorten_to_initials(phrase, *cells);
  return phrase;
}

}  // namespace fundqa::arithmetic
