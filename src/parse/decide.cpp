#include "parse/decide.h"

#include <limits>

#include "check/check.h"
#include "match/lattice.h"
#include "match/vocabulary.h"
#include "parse/candidate.h"
#include "parse/chart.h"
#include "parse/reach.h"
#include "parse/write/plan_writer.h"

namespace fundqa::parse {

const Subject tables = {"tables", table_terminals, R"(
  ask/2 link/2 joint/2 mark/2 restated/2 noun/3 output/3 keep/2 split/3 basis/1 sort/3 share/2 numbered/3 variant/1
  against/1 currency/2 risk_free/1 instead_of/1 others/1 lift/1 pointed/3 number/1 top_share/1 weighted_by/1 from_level/1
  rank/3 rank_by/2 rank_of/2 rank_at/2 best/3 degree/2
  things/2 item/1 subject/0 with/2 distinct/1 of/2 name_of/3 id_of/2 called/1 concept/1 year_in/1 kind/1
  is/2 is_any/2 role/2 text/3 and/2 or/2 plus/2 list/2 versus/2 not/1 lacks/2 some/1 both/3 said_of/2 only/1 holds/1 event/1
  test/2 graded/2 bound/2 between/2 money/2 measured/2 figure_of/3 average/2 way/2 move/3 traded/1 previously/1 streak/2 throughout/1
  in_grain/2 each_of/1 during/2 weekday/2 hour/1 range/2 since/1 from/1 after/1 before/1 until/1 end_of/2 current/1 edge/1 decade/1 sessions/1 trailing/2 shift/3
  size/0 cash/2 units/1 counted/1 worth/0 time/0 closing/1 ratio/1 level/1 performance/0 weight/2 stake/1 count/1 apply/2 per/2 where/2 varied/2 compute/4 call/4 indicator/3
  sides/2 change/2 falling/1 loss/1 running/1 part_of/1 net_of/2 in_bps/1 of_level/2 title/1 flag/1 par/0 answer/0 gap/3)"};

namespace {

constexpr int cost_of_part = 10;
constexpr int cost_of_asking = 9;
constexpr int cost_of_unused_table = 3;

// A parse that costs this much more than the cheapest is too far-fetched to try.
constexpr int widest_margin = 30;
// So is one that costs this much more than a reading which the check rejects.
constexpr int margin_after_fault = 5;
constexpr std::size_t most_parses = 150;
// A parse counts once more for each so many parts, since it takes that much longer to try.
constexpr std::size_t parts_of_long_parse = 16;
constexpr std::size_t most_tokens = 200;
// A parse that costs this much more than another is the second choice.
constexpr int cost_of_second_parse = 6;

std::string with_reply(const std::string& question, const QuestionBack& asked, std::string_view reply) {
  const std::string before(trim(question.substr(0, asked.begin)));
  return std::string(
      trim(before + " " + std::string(reply) + " " + std::string(trim(question.substr(asked.end)))));
}

Proposal asking(const std::string& question, const QuestionBack& asked) {
  Clarification clarification{asked.text, {}};
  for (const std::string& reply : asked.replies)
    clarification.choices.push_back({reply, with_reply(question, asked, reply)});
  return {clarification, {}, false, with_reply(question, asked, asked.before_reply + std::string(gap)), {}};
}

// The plural nouns that are whole names of tables, and no part of a longer name or value.
std::vector<MentionPtr> names_of_tables(const std::vector<MentionPtr>& mentions) {
  std::vector<MentionPtr> names;
  for (const MentionPtr& noun : mentions) {
    const auto holds_it = [&](const MentionPtr& other) {
      return other->first <= noun->first && other->end >= noun->end &&
             other->end - other->first > noun->end - noun->first && !other->referents.empty() &&
             other->cost <= 1;
    };
    if (noun->sort == "ROWS" && noun->plural && noun->cost <= 2 && std::ranges::none_of(mentions, holds_it))
      names.push_back(noun);
  }
  return names;
}

// The figures that several words name exactly: "book value".
std::vector<MentionPtr> long_names_of_figures(std::vector<MentionPtr> mentions) {
  std::erase_if(mentions, [](const MentionPtr& name) {
    return name->sort != "MEASURE" || name->end - name->first < 2 || name->cost > 0;
  });
  return mentions;
}

class Decider {
 public:
  Decider(const std::string& question, const std::string& language, const Context& context, Catalog& catalog)
      : question_(question), lexicon_(Lexicon::of(language)), context_(context), catalog_(catalog) {}

  // Exact words first; then parts of names; then slips of the pen.
  std::variant<Sure, Doubtful, Unread> run() {
    const Sentence sentence(question_, lexicon_);
    if (sentence.size() > most_tokens) return too_much();
    Lattice lattice(sentence, context_.in_mind, catalog_);
    const std::vector<std::size_t> unknown = read_or_loosen(sentence, lattice);
    if (has_overflowed_ && candidates_.empty()) return too_much();
    if (candidates_.empty() || mends_name()) read_mended(sentence, lattice);
    if (candidates_.empty()) return Unread{unread(sentence, lattice, unknown)};
    return verdict();
  }

 private:
  [[nodiscard]] bool has_answer() const { return std::ranges::any_of(candidates_, has_plan); }

  [[nodiscard]] Unread too_much() const { return {{{Reason::not_understood, lexicon_.say("unsure")}}}; }

  // Whether the best reading rests on a slip for a name, which may rather be one for a word.
  [[nodiscard]] bool mends_name() const {
    return std::ranges::any_of(
        candidates_, [](const Candidate& any) { return std::holds_alternative<Refusal>(any.outcome); });
  }

  // A token may be part of a name unless it is a word of the grammar that the parses get past.
  [[nodiscard]] std::vector<bool> open_tokens(const Sentence& sentence, const Lattice& lattice) const {
    std::vector<bool> open(sentence.size());
    for (const std::size_t at : unexplained_) open[at] = true;
    for (const MentionPtr& mention : lattice.mentions()) {
      const bool is_typed_as_name = !lacks_data_ && mention->first > 0 &&
                                    fold(mention->text) != mention->text && mention->sort == "TOKEN";
      const bool is_verb = mention->sort == "TOKEN" && sentence.is(mention->first, Word::verb) &&
                           !sentence.is(mention->first, Word::light);
      if (is_typed_as_name || is_verb || (mention->sort == "NAME" && !lacks_data_)) {
        for (std::size_t at = mention->first; at < mention->end; ++at) open[at] = true;
      }
    }
    return open;
  }

  void read_mended(const Sentence& sentence, const Lattice& lattice) {
    std::vector<Token> tokens = sentence.tokens();
    WordList notes;
    for (const std::size_t at : unexplained_) {
      for (const Dataset* dataset : lattice.datasets()) {
        const auto word = tokens[at].kind == Token::Kind::letters
                              ? intended_word(tokens[at].text, lexicon_, *dataset, catalog_)
                              : std::nullopt;
        if (!word) continue;
        notes.push_back(lexicon_.say("corrected", {sentence.typed(at, 1), *word}));
        tokens[at].text = *word;
        break;
      }
    }
    if (notes.empty()) return;
    const Sentence mended(question_, lexicon_, tokens);
    Lattice other(mended, context_.in_mind, catalog_);
    candidates_.clear();
    ceiling_ = std::numeric_limits<int>::max();
    read_or_loosen(mended, other);
    for (Candidate& candidate : candidates_)
      candidate.assumptions.insert(candidate.assumptions.begin(), notes.begin(), notes.end());
  }

  std::vector<std::size_t> read_or_loosen(const Sentence& sentence, Lattice& lattice) {
    std::vector<std::size_t> unknown = read(sentence, lattice);
    if (has_answer() || has_overflowed_) return unknown;
    lattice.loosen(open_tokens(sentence, lattice));
    return read(sentence, lattice);
  }

  // Gives the tokens that nothing knows.
  std::vector<std::size_t> read(const Sentence& sentence, const Lattice& lattice) {
    const std::vector<MentionPtr> mentions = lattice.mentions();
    hinted_.clear();
    for (const MentionPtr& mention : mentions) {
      if (mention->sort == "ROWS" && !mention->referents.empty() && mention->text.ends_with("ed"))
        add_once(hinted_, mention->referents[0].dataset);
    }
    table_names_ = names_of_tables(mentions);
    figure_names_ = long_names_of_figures(mentions);
    const Chart chart(Grammar::of(lexicon_.language(), tables), sentence, mentions);
    has_overflowed_ = chart.overflowed();
    Chart::Parses parses(chart, "Part", cost_of_part);
    int limit = likeliest_ = first_follow_up_ = std::numeric_limits<int>::max();
    std::size_t tried = 0;
    while (const std::optional<Parse> parse = parses.next(std::min(limit, ceiling_))) {
      tried += 1 + parse->parts.size() / parts_of_long_parse;
      if (tried > most_parses) {
        candidates_.clear();
        break;
      }
      is_understood_ = false;
      const bool fits = try_parse(*parse, lattice.datasets());
      if (fits) limit = std::min(limit, parse->cost + (is_understood_ ? margin_after_fault : widest_margin));
    }
    furthest_ = tried > 0 ? sentence.size() : parses.furthest();
    unexplained_ = chart.unknown_tokens({"TOKEN", "NAME", "TITLE", "UNIT"});
    return chart.unknown_tokens({"TOKEN", "UNIT"});
  }

  // Gives false if the parts do not even fit together.
  bool try_parse(const Parse& parse, const std::vector<const Dataset*>& datasets) {
    Candidate model{Refusal(Reason::not_understood, ""), parse.cost};
    try {
      model.request = arrange(parse.parts);
      const int before = std::exchange(first_follow_up_, std::min(first_follow_up_, parse.cost));
      model.follows_up = context_.follow_up && context_.follow_up(model.request);
      if (!model.follows_up) first_follow_up_ = before;
      model.drops_context = !model.follows_up && first_follow_up_ < parse.cost;
    } catch (const Misfit& misfit) {
      note(misfit, parse.cost);
      // A follow-up that has lost its thread is no question by itself.
      is_understood_ = *misfit.what() != '\0';
      return is_understood_;
    }
    if (model.request.head.given() || !model.request.outputs.empty() || model.request.filters.empty())
      likeliest_ = std::min(likeliest_, parse.cost);
    model.cost += model.request.cost;
    model.is_second_parse = model.cost - cost_of_second_parse >= likeliest_;
    model.rules = parse.rules;
    for (const Meaning& part : parse.parts) model.parse += (model.parse.empty() ? "" : " ") + part.text();
    std::vector<Candidate> found = from_each_table(model, datasets);
    if (std::ranges::none_of(found, has_plan)) {
      if (std::optional<Candidate> several = from_several_tables(model, datasets))
        found = {std::move(*several)};
    }
    for (Candidate& each : found) consider(std::move(each));
    return true;
  }

  // The cheapest first.
  std::vector<Candidate> from_each_table(const Candidate& model,
                                         const std::vector<const Dataset*>& datasets) {
    std::vector<Candidate> all;
    // A table that fails costs more than one that fits, so those that can only fail just give their reasons.
    std::vector<const Dataset*> cut_off;
    for (const Dataset* base : datasets) {
      if (!model.follows_up && is_cut_off(*base, model.request, catalog_)) {
        cut_off.push_back(base);
      } else {
        try_base(model, *base, datasets, all);
      }
    }
    if (std::ranges::any_of(all, has_plan)) cut_off.clear();
    for (const Dataset* base : cut_off) try_base(model, *base, datasets, all);
    std::ranges::stable_sort(all, {}, &Candidate::cost);
    return all;
  }

  // Of tables that fit alike: that of the conversation, else that which holds how things stand.
  [[nodiscard]] int cost_of_base(const Candidate& model, const Dataset& base,
                                 const std::vector<const Dataset*>& datasets) const {
    if (model.follows_up && &base == context_.in_mind) return -2;
    const bool is_central = (is_held(base) && !model.request.head.is("things")) ||
                            std::ranges::any_of(base.relationships, &Relationship::to_one) ||
                            is_referred_to(base, datasets);
    return is_central ? 0 : 3;
  }

  // Where words fit several fields alike, each is tried.
  void try_base(const Candidate& model, const Dataset& base, const std::vector<const Dataset*>& datasets,
                std::vector<Candidate>& all) {
    for (std::size_t choice = 0, choices = 1; choice < choices; ++choice) {
      Attempt attempt{catalog_, lexicon_, question_, datasets, choice};
      attempt.hinted = hinted_;
      std::optional<Candidate> found = write(model, attempt, base);
      if (attempt.tie) choices = attempt.tie->replies.size();
      if (!found) continue;
      found->cost += cost_of_base(model, base, datasets);
      if (attempt.tie) {
        found->reply = attempt.tie->replies[choice];
        found->question = with_reply(question_, *attempt.tie, found->reply);
      }
      found->is_clear = !attempt.has_further_ties;
      all.push_back(std::move(*found));
    }
  }

  std::optional<Candidate> write(const Candidate& model, Attempt& attempt, const Dataset& base) {
    std::variant<Plan, QuestionBack, Refusal> outcome;
    try {
      PlanWriter(model.request, attempt, base).write();
      if (attempt.absent) throw Refusal(*attempt.absent);
      if (attempt.ambiguous) {
        outcome = *attempt.ambiguous;
        attempt.cost += margin_after_fault;
      } else {
        outcome = std::move(attempt.plan);
      }
    } catch (const Misfit& misfit) {
      note(misfit, model.cost + attempt.cost);
      return std::nullopt;
    } catch (const AskBack& asked) {
      outcome = asked.question;
      if (attempt.absent) outcome = *attempt.absent;
      attempt.cost += cost_of_asking;
    } catch (const Refusal& refusal) {
      if (refusal.unavailable()) throw;
      outcome = refusal;
    }
    Candidate found = model;
    std::tie(found.outcome, found.base, found.assumptions) =
        std::tuple(std::move(outcome), &base, attempt.assumptions);
    std::tie(found.fields, found.tables) = std::tie(attempt.fields, attempt.tables);
    // Where two tables give the same, it is found from that of the things asked for.
    const Meaning* rows = model.request.head.find("ROWS");
    const bool is_heads =
        rows != nullptr && std::ranges::count(rows->mention->referents, &base, &Referent::dataset) > 0;
    found.cost += attempt.cost + (is_heads ? 1 : 2);
    if (base.shape == TableShape::rows && leaves_out_table(attempt)) {
      attempt.guesses.insert(Guess::unused_table);
      found.cost += cost_of_unused_table;
    }
    if (model.drops_context && base.shape == TableShape::rows) attempt.guesses.insert(Guess::new_subject);
    if (model.is_second_parse) attempt.guesses.insert(Guess::second_parse);
    if (model.is_second_parse && breaks_name(attempt)) attempt.guesses.insert(Guess::broken_name);
    if (model.request.has("acts")) attempt.guesses.insert(Guess::idle_verb);
    found.fits_loosely = attempt.guesses.contains(Guess::second_referent);
    found.strain = strain_of(attempt.guesses, model.request, base, attempt.datasets);
    found.guesses = names_of(attempt.guesses);
    return found;
  }

  [[nodiscard]] bool leaves_out_table(const Attempt& attempt) const {
    // A column that is called as a table is stands for that table.
    const auto is_used = [&](const Referent& table) {
      const auto is_its_key = [&](const Field* field) {
        return field != nullptr && field->name == table.dataset->name;
      };
      return attempt.tables.contains(table.dataset) || std::ranges::any_of(attempt.fields, is_its_key);
    };
    return std::ranges::any_of(
        table_names_, [&](const MentionPtr& name) { return std::ranges::none_of(name->referents, is_used); });
  }

  [[nodiscard]] bool breaks_name(const Attempt& attempt) const {
    const auto is_used = [&](const Referent& figure) { return attempt.fields.contains(figure.field); };
    const auto is_left_out = [&](const MentionPtr& name) {
      return std::ranges::none_of(name->referents, is_used);
    };
    return attempt.guesses.contains(Guess::loose_word) && std::ranges::any_of(figure_names_, is_left_out);
  }

  // "Market value and number of trades per fund": each figure from its own table.
  std::optional<Candidate> from_several_tables(const Candidate& model,
                                               const std::vector<const Dataset*>& datasets) {
    const std::vector<Meaning>& outputs = model.request.outputs;
    if (outputs.size() < 2 || datasets.size() < 2 || !model.request.rankings.empty() ||
        model.request.asks_for_label()) {
      return std::nullopt;
    }
    Candidate all = model;
    Plan plan;
    Step last;
    for (const Meaning& output : outputs) {
      Candidate alone = model;
      alone.request.outputs = {output};
      for (Meaning& filter : alone.request.filters) filter.set(1, {"none"});
      alone.request.head = output[0].is("count") ? output[0][0] : output[1];
      const std::vector<Candidate> each = from_each_table(alone, datasets);
      if (each.empty() || (each.size() > 1 && each[1].cost == each[0].cost)) return std::nullopt;
      const Candidate& found = each[0];
      // "Holdings or trades" asks for those that there are.
      if (std::holds_alternative<Refusal>(found.outcome) && model.request.has("either")) continue;
      if (!has_plan(found)) return found;
      if (found.base == all.base || std::get<Plan>(found.outcome).steps.back().select.empty())
        return std::nullopt;
      add_figure(std::get<Plan>(found.outcome), *found.base, plan, last);
      std::tie(all.base, all.outcome) = std::tie(found.base, found.outcome);
      all.cost = std::max(all.cost, found.cost);
      for (const std::string& assumption : found.assumptions) add_once(all.assumptions, assumption);
      for (const std::string& guess : found.guesses) add_once(all.guesses, guess);
    }
    if (last.select.empty()) return std::nullopt;
    last.name = "both";
    plan.steps.push_back(last);
    if (last.select.size() > 1) all.outcome = plan;
    return all;
  }

  static void add_figure(const Plan& own, const Dataset& base, Plan& plan, Step& last) {
    const Step& result = own.steps.back();
    const std::string step = append_steps(plan, own);
    const std::string name = output_name(result.select.at(0));
    const bool is_source = !result.by.empty() && last.from.empty();
    if (is_source) last.from = step;
    if (!result.by.empty() && !is_source) last.joins.push_back({StepJoin::Kind::full, step});
    last.select.push_back({Expr::name(name, is_source ? "" : step), name == "count" ? base.name : name});
  }

  // Keeps the cheapest readings that pass the check.
  void consider(Candidate found) {
    // A plan is only as strained as the plainest way to it.
    for (Candidate& other : candidates_) {
      if (other.strain != found.strain && has_plan(other) && is_same(other, found))
        other.strain = found.strain = std::min(other.strain, found.strain);
    }
    if (found.cost > ceiling_) return;
    const auto is_known = [&](const Candidate& other) {
      return other.cost <= found.cost && is_same(other, found);
    };
    if (std::ranges::any_of(candidates_, is_known)) return;
    try {
      if (const Plan* plan = std::get_if<Plan>(&found.outcome))
        found.checked = std::make_shared<const CheckedPlan>(check(*plan, catalog_, lexicon_.language()));
    } catch (const Refusal& refusal) {
      if (refusal.unavailable()) throw;
      if (refusal.code == Reason::invalid_plan) {
        if (!fault_) fault_ = refusal.what();
        is_understood_ = true;
        return;
      }
      found.outcome = refusal;
    }
    ceiling_ = found.cost;
    std::erase_if(candidates_, [&](const Candidate& other) { return other.cost > ceiling_; });
    candidates_.push_back(std::move(found));
  }

  void note(const Misfit& misfit, int cost) {
    lacks_data_ = lacks_data_ || misfit.code == Reason::not_in_data;
    is_understood_ = is_understood_ || misfit.code == Reason::not_in_data;
    if (misfit.code == Reason::not_understood) cost += cost_of_part;
    if (*misfit.what() == '\0' || (misfit_ && misfit_->first <= cost)) return;
    misfit_.emplace(cost, misfit);
  }

  [[nodiscard]] Proposal proposal_of(const Candidate& found) const {
    Proposal proposal;
    if (const auto* asked = std::get_if<QuestionBack>(&found.outcome)) proposal = asking(question_, *asked);
    if (const auto* plan = std::get_if<Plan>(&found.outcome))
      std::tie(proposal.content, proposal.assumptions, proposal.follows_up) =
          std::tie(*plan, found.assumptions, found.follows_up);
    std::tie(proposal.rules, proposal.parse, proposal.guesses) =
        std::tie(found.rules, found.parse, found.guesses);
    proposal.expects_rows =
        has_plan(found) && (found.strain != Strain::none || !found.request.rankings.empty());
    proposal.shows_ties = asks_for_leaders(found);
    return proposal;
  }

  std::variant<Sure, Doubtful, Unread> verdict() {
    // Of readings that fit alike, those count that the data can answer.
    if (has_answer())
      std::erase_if(candidates_,
                    [](const Candidate& any) { return !std::holds_alternative<Plan>(any.outcome); });
    drop_needless(candidates_);
    Pass pass{{Reason::not_understood, lexicon_.say("unsure")}};
    if (candidates_.empty()) return Unread{pass};
    const Candidate& first = candidates_[0];
    if (const auto* refusal = std::get_if<Refusal>(&first.outcome)) throw *refusal;
    const bool is_strained = std::ranges::min(candidates_, {}, &Candidate::strain).strain == Strain::too_much;
    if (!has_answer() || (candidates_.size() == 1 && first.is_clear && !is_strained)) {
      Sure sure{proposal_of(first), std::move(candidates_[0].request)};
      sure.proposal.checked = first.checked;
      return sure;
    }

    Clarification clarification;
    WordList replies;
    const bool by_table = std::ranges::count(candidates_, first.base, &Candidate::base) == 1;
    for (const Candidate& found : candidates_) {
      const std::string question =
          by_table ? lexicon_.say("in_dataset", {question_, found.base->name}) : found.question;
      pass.candidates.push_back({question.empty() ? question_ : question, proposal_of(found)});
      if (question.empty()) continue;
      replies.push_back(by_table ? found.base->name : found.reply);
      clarification.choices.push_back({replies.back(), question});
    }
    if (std::set(replies.begin(), replies.end()).size() == candidates_.size() && replies.size() > 1 &&
        !is_strained) {
      const std::string either = Attempt{catalog_, lexicon_, question_, {}}.either(replies);
      clarification.text = lexicon_.say("which_dataset", {either});
      pass.question_back = Proposal{clarification,
                                    {},
                                    false,
                                    by_table ? lexicon_.say("in_dataset", {question_, std::string(gap)}) : "",
                                    {}};
    }
    return Doubtful{pass};
  }

  [[nodiscard]] Pass unread(const Sentence& sentence, const Lattice& lattice,
                            const std::vector<std::size_t>& unknown) const {
    const std::string table = lattice.datasets().empty() ? "" : lattice.datasets()[0]->name;
    if (const std::string& date = lattice.unclear_date(); !date.empty())
      return {{Reason::not_understood, lexicon_.say("unclear_date", {date})}};
    if (!unknown.empty()) {
      std::size_t count = 1;
      while (contains(unknown, unknown[0] + count)) ++count;
      const std::string words = sentence.typed(unknown[0], count);
      const bool is_name = unknown[0] > 0 && fold(words) != words;
      Pass pass{{is_name ? Reason::unknown_name : Reason::not_understood,
                 lexicon_.say(is_name ? "unknown_name" : "unknown_word", {words, table})}};
      for (const std::size_t at : unknown) pass.unknown_words.push_back(sentence.typed(at, 1));
      return pass;
    }
    if (furthest_ < sentence.size())
      return {{Reason::not_understood, lexicon_.say("unread", {sentence.typed(furthest_, 1)})}};
    if (fault_) return {{Reason::not_understood, lexicon_.say("misleading", {*fault_})}};
    return {misfit_ ? Refusal(misfit_->second) : Refusal(Reason::not_understood, lexicon_.say("unsure"))};
  }

  const std::string& question_;
  const Lexicon& lexicon_;
  const Context& context_;
  Catalog& catalog_;
  std::vector<MentionPtr> table_names_;
  std::vector<MentionPtr> figure_names_;
  std::vector<Candidate> candidates_;
  std::vector<const Dataset*> hinted_;
  int ceiling_ = std::numeric_limits<int>::max();
  int first_follow_up_ = 0;  // the cost of the first parse that goes on from the last turn
  int likeliest_ = 0;        // the cost of the first parse whose parts fit together
  std::optional<std::pair<int, Misfit>> misfit_;  // the cheapest that gives a reason
  std::optional<std::string> fault_;              // the first that the check found
  std::vector<std::size_t> unexplained_;
  std::size_t furthest_ = 0;
  bool has_overflowed_ = false;  // the last chart did, and so would one with more mentions
  bool is_understood_ = false;   // the last parse asks for what the data cannot give
  bool lacks_data_ = false;      // some parse does
};

}  // namespace

std::variant<Sure, Doubtful, Unread> decide(const std::string& question, const std::string& language,
                                            const Context& context, Catalog& catalog) {
  return Decider(question, language, context, catalog).run();
}

}  // namespace fundqa::parse
