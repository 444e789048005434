#include "engine/confirmed.h"

#include <algorithm>

#include "base/text.h"
#include "engine/sure_plan.h"
#include "verify/usage.h"

namespace fundqa {
namespace {

struct ConfirmedChoice {
  std::string words;  // as phrase_key gives them
  std::string meaning;
  const Dataset* dataset = nullptr;
};

// Without the closing punctuation, which means nothing.
std::vector<Token> tokens_to_compare(const std::string& text) {
  return tokenize(std::string_view(text).substr(0, text.find_last_not_of("?!. ") + 1));
}

ConfirmedChoice difference_of(const std::string& question, const std::string& meant) {
  const std::vector<Token> asked_tokens = tokens_to_compare(question);
  const std::vector<Token> meant_tokens = tokens_to_compare(meant);
  std::span<const Token> words = asked_tokens;
  std::span<const Token> meaning = meant_tokens;
  // One word stays on each side, since "Sequoia" may mean "Sequoia 1".
  const auto can_shrink = [&] { return words.size() > 1 && meaning.size() > 1; };
  const auto are_alike = [](const Token& one, const Token& other) { return one.text == other.text; };
  if (words.empty() || meaning.empty() || std::ranges::equal(words, meaning, are_alike)) return {};
  const auto shared =
      static_cast<std::size_t>(std::ranges::mismatch(words, meaning, are_alike).in1 - words.begin());
  while (can_shrink() && std::min(words.size(), meaning.size()) > shared &&
         are_alike(words.back(), meaning.back())) {
    words = words.first(words.size() - 1);
    meaning = meaning.first(meaning.size() - 1);
  }
  while (can_shrink() && are_alike(words.front(), meaning.front())) {
    words = words.subspan(1);
    meaning = meaning.subspan(1);
  }
  return {phrase_key(words), meant.substr(meaning.front().begin, meaning.back().end - meaning.front().begin)};
}

// Whether the words stand at these bytes only as a part of something longer that is known: "Sequoia 11".
bool is_inside_a_span(const Question& question, std::size_t begin, std::size_t end) {
  return std::ranges::any_of(question.readings.front().spans, [&](const Span& span) {
    return span.kind != Span::Kind::unknown && span.begin <= begin && end <= span.end &&
           span.end - span.begin > end - begin;
  });
}

// The question with the first choice that fits at each place. `used` gets those choices.
std::string reworded(const Question& question, const std::vector<ConfirmedChoice>& choices,
                     std::vector<const ConfirmedChoice*>& used) {
  const std::vector<Token> tokens = tokenize(question.text);
  std::string text;
  std::size_t done = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    for (const ConfirmedChoice& choice : choices) {
      const std::size_t count = split(choice.words, ' ').size();
      if (count == 0 || tokens[at].begin < done || at + count > tokens.size()) continue;
      const std::size_t end = tokens[at + count - 1].end;
      if (phrase_key(std::span(tokens).subspan(at, count)) != choice.words ||
          is_inside_a_span(question, tokens[at].begin, end))
        continue;
      text += question.text.substr(done, tokens[at].begin - done) + choice.meaning;
      done = end;
      add_once(used, &choice);
    }
  }
  return text + question.text.substr(done);
}

// The longest first, and of those the newest.
std::vector<ConfirmedChoice> choices_for(const Question& question, const Catalog& catalog,
                                         Database& database) {
  const Rows rows = database.query_often(
      "SELECT words, meaning, relation::oid::int8 FROM fundqa.confirmed WHERE confirmed_by = current_user "
      "AND strpos($1, ' ' || words || ' ') > 0 ORDER BY length(words) DESC, confirmed_at DESC LIMIT 20",
      {" " + phrase_key(tokenize(question.text)) + " "});
  std::vector<ConfirmedChoice> choices;
  for (const std::vector<Cell>& row : rows.cells) {
    for (const DatasetPtr& dataset : catalog.datasets()) {
      if (std::to_string(dataset->oid) == row[2])
        choices.push_back({row[0].value_or(""), row[1].value_or(""), dataset.get()});
    }
  }
  return choices;
}

}  // namespace

void confirm(const std::string& question, const std::string& meant, Catalog& catalog, Database& database) {
  constexpr std::size_t max_bytes = 200;
  const std::optional<Proposal> proposal = sure_plan(meant, {}, catalog);
  const Usage usage = proposal ? usage_of(std::get<Plan>(proposal->content), catalog) : Usage{};
  if (usage.datasets.empty())
    throw Error("22023", "meant must be a question that the rules answer from a table", "",
                "Pass one of the suggestions.");
  const ConfirmedChoice choice = difference_of(question, meant);
  if (choice.words.empty() || std::max(choice.words.size(), choice.meaning.size()) > max_bytes)
    throw Error("22023", "question and meant must differ in a few words");
  if (sure_plan(question, {}, catalog))
    throw Error("22023", "question already has an answer", "",
                "To change what a known word means, use fundqa.define().");
  database.execute(
      "INSERT INTO fundqa.confirmed (relation, words, meaning) VALUES ($1::oid, $2, $3) "
      "ON CONFLICT (confirmed_by, words, relation) DO UPDATE SET meaning = $3, confirmed_at = DEFAULT",
      {std::to_string(usage.datasets.front()->oid), choice.words, choice.meaning});
}

std::optional<Proposal> find_confirmed(const Question& question, const Turns& turns, Catalog& catalog,
                                       Database& database) {
  const std::vector<ConfirmedChoice> all = choices_for(question, catalog, database);
  std::vector<const Dataset*> datasets;
  for (const ConfirmedChoice& choice : all) add_once(datasets, choice.dataset);
  std::optional<Proposal> found;
  for (const Dataset* dataset : datasets) {
    std::vector<ConfirmedChoice> choices = all;
    std::erase_if(choices, [&](const ConfirmedChoice& choice) { return choice.dataset != dataset; });
    std::vector<const ConfirmedChoice*> used;
    const std::string text = reworded(question, choices, used);
    std::optional<Proposal> proposal = used.empty() ? std::nullopt : sure_plan(text, turns, catalog);
    if (!proposal || !contains(usage_of(std::get<Plan>(proposal->content), catalog).datasets, dataset))
      continue;
    if (found && std::get<Plan>(found->content) != std::get<Plan>(proposal->content))
      return std::nullopt;  // the words mean one thing here and another there
    for (const ConfirmedChoice* choice : used)
      proposal->assumptions.push_back("Read \"" + choice->words + "\" as " + choice->meaning +
                                      ", as you confirmed.");
    found = std::move(proposal);
  }
  return found;
}

}  // namespace fundqa
