#include "match/reports/mentions.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "ingest/numbers.h"
#include "ingest/report_words.h"

namespace fundqa::reports {
namespace {

// Above the cost of an operation in data/grammar, so that a lone word is an operation first.
constexpr int shared_word_cost = 3;

class MentionFinder {
 public:
  MentionFinder(const Sentence& sentence, const Words& words, const Cells* cells,
                const std::vector<bool>& in_rules)
      : sentence_(sentence),
        words_(words),
        cells_(cells),
        in_rules_(in_rules),
        asked_(quotable(sentence.tokens(), words)) {}

  std::vector<MentionPtr> find() {
    for (std::size_t at = 0; at < sentence_.size(); ++at) {
      if (!offer_year(at)) offer_number(at);
      if (!words_.is_small(sentence_[at])) offer_word(at);
    }
    if (cells_ != nullptr) {
      offer_quotes(*cells_);
      for (std::size_t at = 0; at < sentence_.size(); ++at) offer_initials(at, *cells_);
    }
    return std::move(mentions_);
  }

 private:
  Mention& offer(const char* sort, std::size_t first, std::size_t end, std::string value, int cost = 0) {
    const auto mention = std::make_shared<Mention>(Mention{sort, first, end, cost});
    mention->text = sentence_.typed(first, end - first);
    mention->begin_byte = sentence_[first].begin;
    mention->end_byte = sentence_[end - 1].end;
    mention->value = std::move(value);
    mentions_.push_back(mention);
    return *mention;
  }

  [[nodiscard]] bool is_glued_digits(std::size_t at) const {
    return sentence_[at].kind == Token::Kind::digits && sentence_[at].glued;
  }

  [[nodiscard]] bool is_year(std::size_t at) const {
    const bool has_fraction = is_glued_digits(at + 2) && sentence_[at + 1].text == ".";
    return cells_ != nullptr && ingest::is_year_text(sentence_[at].text) && !has_fraction &&
           sentence_[at - 1].text != "$";
  }

  // In "notes due 2021" the year is a name.
  bool offer_year(std::size_t at) {
    if (!is_year(at)) return false;
    const std::string& year = sentence_[at].text;
    const bool is_name = !contains(cells_->periods(), year) && cells_->in_a_label(year);
    offer(is_name ? "LABEL" : "YEAR", at, at + 1, year);
    return true;
  }

  // "-1,250.5", ".5", "three".
  void offer_number(std::size_t at) {
    const Token& first = sentence_[at];
    std::size_t end = at + 1;
    std::string digits = words_.stem(first);
    if (first.kind != Token::Kind::letters) {
      const bool has_lead = (first.text == "-" || first.text == ".") && !first.glued && is_glued_digits(end);
      if (has_lead) ++end;
      while (is_glued_digits(end + 1) && sentence_[end].glued &&
             (sentence_[end].text == "." || sentence_[end].text == ","))
        end += 2;
      const std::string typed = sentence_.typed(at, end - at);  // the number points into it
      const std::optional<ingest::Number> number = ingest::read_number(typed);
      if (!number || at < number_end_ || (first.kind == Token::Kind::symbol && !has_lead)) return;
      digits.clear();
      number->append_to(digits, ingest::DecimalMark::point);
      if (digits.starts_with('.')) digits.insert(0, "0");
    } else if (!is_digits(digits)) {
      return;
    }
    number_end_ = end;
    offer("NUMBER", at, end, digits);
    if (is_digits(digits) && digits.size() <= 2) offer("COUNT", at, end, digits);
  }

  void offer_word(std::size_t at) {
    const std::string stem = words_.stem(sentence_[at]);
    const bool is_plain = words_.is(WordClass::figure, stem) ||
                          words_.is(cells_ == nullptr ? WordClass::total : WordClass::hint, stem);
    const bool is_reports =
        cells_ != nullptr && (cells_->in_a_label(stem) || cells_->in_caption(stem) || is_day(stem));
    const bool is_shared = in_rules_[at] || is_digits(stem);
    if (!is_plain && !is_reports) {
      if (cells_ != nullptr && !is_shared && !is_date(stem)) offer_correction(at, *cells_);
    } else if (is_date(stem) || words_.is(WordClass::time, stem)) {
      offer("MOMENT", at, at + 1, stem, 1);
    } else if (!is_year(at) && (!words_.is(WordClass::operation, stem) || is_whole_label(stem))) {
      const bool costs =
          is_shared && !words_.is(WordClass::qualifier, stem) && !words_.is(WordClass::figure, stem);
      offer("LABEL", at, at + 1, stem, costs ? shared_word_cost : 0);
    }
  }

  [[nodiscard]] bool is_whole_label(const std::string& stem) const {
    return std::ranges::any_of(cells_->labels(),
                               [&](const Label& label) { return label.subject() == Stems{stem}; });
  }

  // A word that the report lacks altogether, one letter away from a label's word.
  void offer_correction(std::size_t at, const Cells& cells) {
    constexpr std::size_t shortest_mended = 6;
    const std::string& typed = sentence_[at].text;
    if (typed.size() < shortest_mended || cells.in_text(typed)) return;
    WordList near;
    for (const Label& label : cells.labels()) {
      for (const std::string& word : words_of(label.text())) {
        if (word[0] == typed[0] && edit_distance(word, typed) == 1) add_once(near, word);
      }
    }
    if (near.size() == 1)
      offer("LABEL", at, at + 1, words_.stem(words_.tokens(near[0]).front())).corrected = near[0];
  }

  // Where the longest run from `first` ends that the label has too.
  [[nodiscard]] std::size_t quote_end(std::size_t first, const Label& label) const {
    const Stems& wording = label.wording();
    std::size_t end = 0;
    for (std::size_t start = 0; start < wording.size(); ++start) {
      for (std::size_t at = first, next = start; at < asked_.size() && next < wording.size(); ++at) {
        if (asked_[at].empty()) continue;
        if (asked_[at] != wording[next++] || asked_[at] == label.year()) break;
        if (!words_.is_small(sentence_[at])) end = std::max(end, at + 1);
      }
    }
    return end;
  }

  // In a quote such as "less than 1 year" or "cash and equivalents", words of the rules are only words.
  // What follows "change" or "total" in a quote is offered too, as that may be what is asked for.
  void offer_quotes(const Cells& cells) {
    std::size_t covered = 0;
    bool follows_operation = false;
    for (std::size_t first = 0; first < asked_.size(); ++first) {
      if (words_.is_small(sentence_[first])) continue;
      std::size_t end = 0;
      for (const Label& label : cells.labels()) end = std::max(end, quote_end(first, label));
      if (end > first + 1 && (end > covered || follows_operation)) offer_quote(first, end, cells);
      covered = std::max(covered, end);
      follows_operation = words_.is(WordClass::operation, asked_[first]) ||
                          words_.is(WordClass::total, asked_[first]) ||
                          words_.is(WordClass::qualifier, asked_[first]);
    }
  }

  void offer_quote(std::size_t first, std::size_t end, const Cells& cells) {
    Stems stems;
    bool has_word_of_rules = false;
    bool has_name = false;  // "net change" and "percent change" stay arithmetic, though a label has them
    int open = 0;
    for (std::size_t at = first; at < end; ++at) {
      const Token& token = sentence_[at];
      const std::string& stem = asked_[at];
      const bool is_shared = in_rules_[at] || is_digits(stem);
      open += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
      has_word_of_rules = has_word_of_rules || !is_read_alike(at);
      if (words_.is_small(token) || !cells.in_a_label(stem)) continue;
      stems.push_back(stem);
      has_name = has_name || is_digits(stem) || words_.is(WordClass::qualifier, stem) ||
                 (!is_shared && !words_.is(WordClass::hint, stem));
    }
    if (open > 0 && sentence_[end].text == ")") ++end;
    if (open < 0 && sentence_[first - 1].text == "(") --first;
    if (has_word_of_rules && has_name) offer("LABEL", first, end, join(stems, " "));
  }

  // Whether it is read alike in a quote and outside one.
  [[nodiscard]] bool is_read_alike(std::size_t at) const {
    const Token& token = sentence_[at];
    const std::string& stem = asked_[at];
    if (token.kind != Token::Kind::letters) return token.text == ",";
    return stem.empty() || (!in_rules_[at] && !words_.is_small(token) && !is_digits(stem) &&
                            !words_.is(WordClass::operation, stem));
  }

  // "Restricted stock units" for a row labelled "RSUs".
  void offer_initials(std::size_t first, const Cells& cells) {
    constexpr std::size_t fewest = 3;
    constexpr std::size_t most = 5;
    std::string letters;
    bool all_in_labels = true;
    for (std::size_t at = first; at < std::min(sentence_.size(), first + most); ++at) {
      if (words_.is_small(sentence_[at])) return;
      letters += asked_[at].front();
      all_in_labels = all_in_labels && cells.in_a_label(asked_[at]);
      if (letters.size() < fewest || all_in_labels) continue;
      for (const std::string& short_form : {letters, letters + "s"}) {
        if (is_whole_label(short_form)) offer("LABEL", first, at + 1, short_form);
      }
    }
  }

  const Sentence& sentence_;
  const Words& words_;
  const Cells* cells_;
  const std::vector<bool>& in_rules_;
  Stems asked_;  // for each token
  std::size_t number_end_ = 0;
  std::vector<MentionPtr> mentions_;
};

}  // namespace

std::vector<MentionPtr> find_mentions(const Sentence& sentence, const Words& words, const Cells* cells,
                                      const std::vector<bool>& in_rules) {
  return MentionFinder(sentence, words, cells, in_rules).find();
}

}  // namespace fundqa::reports
