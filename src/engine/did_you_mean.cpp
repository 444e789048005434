#include "engine/did_you_mean.h"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>

#include "base/text.h"
#include "dialogue/guide_words.h"
#include "engine/sure_plan.h"
#include "engine/swaps.h"

namespace fundqa {
namespace {

// Each try costs as much as reading a question.
constexpr std::size_t max_tries = 40;

// On the scale of a swap's cost.
constexpr float cost_of_keeping = 0.45F;
constexpr float cost_of_keeping_unread = 0.9F;
// Beside a rewording that is answered, one that costs this much more is too far-fetched to offer.
constexpr float widest_margin = 0.3F;

// The question with some of its tokens replaced.
struct Rewording {
  std::map<std::size_t, std::string> fills;  // by token
  float cost = 0;
};

class Reworder {
 public:
  explicit Reworder(const Question& question)
      : text_(question.text),
        tokens_(tokenize(text_)),
        lexicon_(Lexicon::of(question.language)),
        book_(guide_book(question.language)) {
    for (const Token& token : tokens_) stems_.push_back(stem_by_script(token.text));
  }

  // The cheapest first, each with its cost.
  [[nodiscard]] std::vector<std::pair<std::string, float>> all(const std::vector<Suspect>& suspects) const {
    std::vector<Rewording> rewordings(1);
    for (const Suspect& suspect : suspects) rewordings = continued(rewordings, suspect);
    std::vector<std::pair<std::string, float>> texts;
    for (const Rewording& rewording : rewordings) {
      std::string text = text_of(rewording);
      if (!rewording.fills.empty() && texts.size() < max_tries && !contains(std::views::keys(texts), text))
        texts.emplace_back(std::move(text), rewording.cost);
    }
    return texts;
  }

 private:
  // An unread word may stay too: it may be read once another word has led to its table.
  [[nodiscard]] std::vector<Rewording> continued(const std::vector<Rewording>& starts,
                                                 const Suspect& suspect) const {
    std::vector<Rewording> longer;
    for (const Rewording& start : starts) {
      const bool is_gone = start.fills.contains(suspect.token);
      const bool stays_unread = suspect.is_unread && !is_gone;
      longer.push_back({start.fills, start.cost + (stays_unread ? cost_of_keeping_unread : cost_of_keeping)});
      if (is_gone) continue;
      for (const Swap& swap : suspect.swaps) {
        Rewording next{start.fills, start.cost + swap.cost};
        for (std::size_t at = 0; at < tokens_.size(); ++at) fill(next, at, swap);
        if (next.fills.contains(suspect.token)) longer.push_back(std::move(next));
      }
    }
    std::ranges::stable_sort(longer, {}, &Rewording::cost);
    longer.resize(std::min(longer.size(), 2 * max_tries));
    return longer;
  }

  // If the swap's words stand at this token, and are still there.
  void fill(Rewording& rewording, std::size_t first, const Swap& swap) const {
    const std::size_t end = first + swap.stems.size();
    for (std::size_t at = first; at < end; ++at) {
      if (at == stems_.size() || stems_[at] != swap.stems[at - first] || rewording.fills.contains(at)) return;
    }
    for (std::size_t at = first; at < end; ++at) rewording.fills[at] = "";
    const bool keeps_form = swap.words.empty() || swap.keeps_form;
    rewording.fills[first] = keeps_form ? swap.words : in_number_of(tokens_[end - 1].text, swap.words);
  }

  [[nodiscard]] bool is_plural(const std::string& noun) const { return !lexicon_.singulars(noun).empty(); }

  [[nodiscard]] std::string in_number_of(const std::string& typed, const std::string& label) const {
    if (is_plural(typed) == is_plural(label)) return label;
    return is_plural(typed) ? book_.plural(label) : book_.singular(label);
  }

  [[nodiscard]] std::string text_of(const Rewording& rewording) const {
    std::string text;
    std::size_t done = 0;
    for (const auto& [at, words] : rewording.fills) {
      // The space before a word goes with it.
      const std::size_t begin = words.empty() && at > 0 ? tokens_[at - 1].end : tokens_[at].begin;
      text += text_.substr(done, begin - done) + words;
      done = tokens_[at].end;
    }
    return std::string(trim(text + text_.substr(done)));
  }

  const std::string& text_;
  std::vector<Token> tokens_;
  const Lexicon& lexicon_;
  const Phrasebook& book_;
  WordList stems_;  // of each token
};

}  // namespace

std::vector<std::string> did_you_mean(const Question& question, const std::vector<std::string>& unread,
                                      const Turns& turns, Catalog& catalog, Database& database) {
  constexpr std::size_t max_suggestions = 3;
  const std::vector<Suspect> suspects = suspects_in(question, unread, catalog, database);
  if (suspects.empty()) return {};
  std::vector<Plan> plans;
  std::vector<std::string> suggestions;
  float ceiling = std::numeric_limits<float>::max();
  for (const auto& [text, cost] : Reworder(question).all(suspects)) {
    if (cost > ceiling) break;
    const std::optional<Proposal> proposal = sure_plan(text, turns, catalog);
    if (!proposal || contains(plans, std::get<Plan>(proposal->content))) continue;
    plans.push_back(std::get<Plan>(proposal->content));
    suggestions.push_back(text);
    ceiling = std::min(ceiling, cost + widest_margin);
    if (suggestions.size() == max_suggestions) break;
  }
  return suggestions;
}

}  // namespace fundqa
