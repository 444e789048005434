#include "parse/reports/reader.h"

#include <algorithm>

#include "base/text.h"
#include "ingest/report_words.h"
#include "match/reports/mentions.h"
#include "parse/chart.h"
#include "parse/reports/interpreter.h"

namespace fundqa::reports {
namespace {

constexpr std::size_t most_tokens = 80;
constexpr int most_tries = 800;
constexpr int cost_of_part = 1000;  // so that a parse in one part comes before any in two
constexpr int widest_margin = 6;    // a parse that costs more than this above the cheapest is far-fetched

std::vector<Token> tokens_of(const std::string& text, const Words& words) {
  std::vector<Token> tokens = words.tokens(text);
  std::erase_if(tokens, [](const Token& token) { return token.text == "\""; });
  // "2007-2009" is no subtraction.
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at].text == "-" && tokens[at].glued && ingest::is_year_text(tokens[at - 1].text) &&
        ingest::is_year_text(tokens[at + 1].text))
      tokens[at].text = "…";
  }
  return tokens;
}

// For each token, whether some phrase of the rules takes it.
std::vector<bool> in_phrases(const parse::Grammar& grammar, const Sentence& sentence) {
  std::vector<bool> taken(sentence.size());
  for (std::size_t first = 0; first < sentence.size(); ++first) {
    std::string phrase;
    for (std::size_t last = first; last < sentence.size(); ++last) {
      phrase += (last == first ? "" : " ") + parse::Grammar::key_of(sentence[last].text);
      const auto* lists = grammar.lists_with(phrase);
      if (lists == nullptr) break;
      for (std::size_t at = first; at <= last && !lists->empty(); ++at) taken[at] = true;
    }
  }
  return taken;
}

bool draws_on_a_query(const Term& term) {
  return term.kind == Term::Kind::query || std::ranges::any_of(term.args, draws_on_a_query);
}

// In symbols and brackets: "(Sales, 2009 - 100) / 2". Empty if it has a part that cannot be so written.
std::string formula_of(const Term& term, bool is_inner = false) {
  if (term.fact != nullptr) return term.fact->row == 0 ? "" : term.fact->name();
  if (!term.is_call()) return term.text;
  if (term.text.size() != 1) return "";
  const std::string left = formula_of(term.args[0], true);
  const std::string right = formula_of(term.args[1], true);
  if (left.empty() || right.empty()) return "";
  const std::string formula = left + " " + term.text + " " + right;
  return is_inner ? "(" + formula + ")" : formula;
}

// The parses of one text, and what each comes to.
class Readings {
 public:
  struct Sense {
    Program program;
    parse::Parse parse;
  };

  Readings(const std::string& text, const Words& words, const Report* report, const Memory& memory)
      : words_(words),
        report_(report),
        memory_(memory),
        sentence_(text, Lexicon::of(words.language()), tokens_of(text, words)) {
    if (sentence_.size() > most_tokens) return;
    if (report != nullptr) cells_.emplace(report->dataset, report->facts, words, text);
    const parse::Grammar& grammar = grammar_of(words.language());
    const parse::Chart chart(grammar, sentence_,
                             find_mentions(sentence_, words, cells(), in_phrases(grammar, sentence_)));
    interpret(chart);
    if (!senses.empty() || failure || chart.overflowed()) return;
    for (const std::size_t at : chart.unknown_tokens()) add_once(unknown_words, sentence_.typed(at, 1));
  }

  std::vector<Sense> senses;      // the cheapest, each with a program of its own
  std::optional<Unread> failure;  // of the cheapest parse, or a tie that can be asked about
  WordList unknown_words;

 private:
  [[nodiscard]] const Cells* cells() const { return cells_ ? &*cells_ : nullptr; }

  void interpret(const parse::Chart& chart) {
    parse::Chart::Parses parses(chart, "Question", cost_of_part);
    int most_cost = 2 * cost_of_part - 1;
    bool wants_figure = true;
    int tries_left = most_tries;
    while (std::optional<parse::Parse> parse = parses.next(most_cost)) {
      if (parse->parts.empty() || --tries_left < 0) break;
      most_cost = std::min(most_cost, parse->cost + widest_margin);
      const Meaning& meaning = parse->parts.front();
      const bool gives_figure = !meaning.is_any({"which_year", "how_many_years", "unread"});
      // Once the words can ask for a year, a figure is no answer to them.
      if (!gives_figure && std::exchange(wants_figure, false)) senses.clear();
      if (gives_figure && !wants_figure) continue;
      try {
        Program program = checked(Interpreter(meaning, words_, cells(), memory_, tries_left).program());
        most_cost = parse->cost;
        const auto is_same = [&](const Sense& sense) { return sense.program.term == program.term; };
        if (std::ranges::none_of(senses, is_same)) senses.push_back({std::move(program), std::move(*parse)});
      } catch (const Unread& unread) {
        // That several cells fit is a sign that the words were read rightly.
        if (unread.reply == "several_facts") most_cost = std::min(most_cost, parse->cost + 2);
        if (!failure || (failure->labels.empty() && !unread.labels.empty())) failure = unread;
      }
    }
    // A reading that was not tried might differ.
    if (tries_left < 0) senses.clear();
  }

  // Numbers alone are a step of the conversation, or else no question about data.
  [[nodiscard]] Program checked(Program program) const {
    const Term& term = program.term;
    const bool is_about_data = report_ == nullptr
                                   ? term.is_call() && draws_on_a_query(term)
                                   : !term.facts().empty() || (term.is_call() && !memory_.results().empty());
    if (!is_about_data) fail("incomplete");
    return program;
  }

  const Words& words_;
  const Report* report_;
  const Memory& memory_;
  Sentence sentence_;
  std::optional<Cells> cells_;
};

class Verdict {
 public:
  Verdict(const Words& words, const Report* report, const Memory& memory, const std::string& question)
      : words_(words), report_(report), memory_(memory), question_(question) {}

  [[nodiscard]] std::variant<Proposal, Pass> on(const Readings& readings) const {
    if (readings.senses.size() == 1) return proposal_of(readings.senses.front());
    if (!readings.senses.empty()) return doubt(readings.senses);
    if (readings.failure) return refusal(*readings.failure);
    const WordList& unknown = readings.unknown_words;
    Pass pass{{Reason::not_understood,
               unknown.empty() ? words_.say("unsure") : words_.say("unread", {join(unknown, " ")})}};
    pass.unknown_words = unknown;
    return pass;
  }

 private:
  [[nodiscard]] Proposal proposal_of(const Readings::Sense& sense) const {
    Proposal proposal;
    proposal.content = plan_of(sense.program.term, report_, sense.program.output);
    for (const Meaning* label : all_named(sense.parse.parts.front(), "LABEL")) {
      const Mention& words = *label->mention;
      if (!words.corrected.empty())
        add_once(proposal.assumptions, words_.say("corrected", {words.text, words.corrected}));
    }
    std::ranges::copy(sense.program.assumptions, std::back_inserter(proposal.assumptions));
    proposal.follows_up = !memory_.results().empty();
    proposal.rules = sense.parse.rules;
    proposal.parse = sense.parse.parts.front().text();
    return proposal;
  }

  // A formula is offered only if it reads back as the same program.
  [[nodiscard]] Pass doubt(const std::vector<Readings::Sense>& senses) const {
    Pass pass{{Reason::not_understood, words_.say("several_readings")}};
    std::vector<Clarification::Choice> choices;
    for (const Readings::Sense& sense : senses) {
      const std::string formula = formula_of(sense.program.term);
      const Readings again(formula, words_, report_, memory_);
      if (again.senses.size() != 1 || again.senses[0].program.term != sense.program.term) continue;
      choices.push_back({formula, formula});
      pass.candidates.push_back({formula, proposal_of(sense)});
    }
    std::ranges::sort(choices, {}, &Clarification::Choice::reply);
    if (choices.size() == senses.size())
      pass.question_back.emplace().content =
          Clarification{words_.say("which_reading", {either(choices)}), choices};
    return pass;
  }

  [[nodiscard]] std::variant<Proposal, Pass> refusal(const Unread& unread) const {
    const std::string name = report_ == nullptr ? "" : report_->dataset.name;
    const bool is_absent = unread.reply == "no_fact" || unread.reply == "no_one_year";
    Pass pass{{is_absent ? Reason::not_in_data : Reason::not_understood,
               words_.say(unread.reply, {name, unread.words})}};
    if (unread.labels.empty()) return pass;
    std::vector<Clarification::Choice> choices;
    const std::size_t end = std::min(unread.end, question_.size());
    for (const std::string& label : unread.labels)
      choices.push_back({label, question_.substr(0, end) + " " + label + question_.substr(end)});
    Proposal& asked = pass.question_back.emplace();
    asked.content = Clarification{words_.say("which_name", {unread.words, either(choices)}), choices};
    if (unread.near) return asked;
    return pass;
  }

  [[nodiscard]] std::string either(const std::vector<Clarification::Choice>& choices) const {
    WordList replies;
    for (const Clarification::Choice& choice : choices) replies.push_back(choice.reply);
    return join(replies, " " + words_.say("or") + " ");
  }

  const Words& words_;
  const Report* report_;
  const Memory& memory_;
  const std::string& question_;
};

}  // namespace

const parse::Grammar& grammar_of(const std::string& language) {
  static const parse::Subject subject = {
      "reports", "LABEL MOMENT YEAR NUMBER COUNT",
      "with/2 several/1 time/2 span/3 list/2 since/1 as_of/1 unit/1 cell/1 number/2 described/2 function/3 "
      "both/3 "
      "between/3 against/2 onto/3 share/3 as/2 operation/3 including/2 about/2 fragment/1 sequel/1 test/2 "
      "which_year/2 how_many_years/2 unread/1"};
  return parse::Grammar::of(language, subject);
}

std::variant<Proposal, Pass> read(const std::string& text, const Words& words, const Report* report,
                                  const Memory& memory, const std::string& question) {
  return Verdict(words, report, memory, question).on(Readings(text, words, report, memory));
}

bool says_nothing(const std::string& text, const Words& words) {
  const Sentence sentence(text, Lexicon::of(words.language()), tokens_of(text, words));
  if (sentence.size() > most_tokens) return false;
  const parse::Chart chart(grammar_of(words.language()), sentence, {});
  return parse::Chart::Parses(chart, "Opening", 0).next(cost_of_part).has_value();
}

}  // namespace fundqa::reports
