#include "rules/rules.h"

#include "dialogue/chat.h"
#include "dialogue/reports.h"
#include "grammar/draft.h"
#include "rules/thread.h"

namespace fundqa {
namespace {

using namespace grammar;

// What the grammar makes of the question against one dataset.
struct Attempt {
  enum class Outcome { unread, refused, asks_back, planned };

  const Reading* reading = nullptr;
  Outcome outcome = Outcome::unread;
  std::optional<Refusal> refusal{};
  Proposal proposal{};
  bool has_partner = false;
  bool guesses_rows = false;
};

void understand(Attempt& attempt, Context& context, const Turns& turns) {
  const Turn* last = last_answered(turns);
  Draft draft = assemble(*attempt.reading, context);
  attempt.has_partner = draft.has_partner;
  std::optional<Request> previous = last != nullptr ? request_from_text(last->notes) : std::nullopt;
  if (last != nullptr && is_elliptical(draft, previous, context)) {
    if (!previous || lost_the_thread(turns, *attempt.reading, context)) context.unsure();
    follow_up(draft, std::move(*previous), *last, context);
    attempt.proposal.follows_up = true;
  }
  if (last == nullptr && edits_a_refusal(turns, draft, context)) context.unsure();
  if (draft.has_partner && draft.request.figures.empty() && !draft.totals) context.unsure();
  complete(draft, context);
  attempt.guesses_rows = draft.guesses_rows;
  attempt.proposal.content = plan_of(draft.request, context);
  attempt.proposal.assumptions = context.assumptions;
  attempt.proposal.notes = request_text(draft.request);
  // A follow-up that changes nothing has been misread.
  if (attempt.proposal.follows_up && !draft.lone_phrase &&
      std::get<Plan>(attempt.proposal.content) == last->plan)
    context.unsure();
}

// "Amount" says nothing of a table that has none, unless a dataset that fits as well has it as a measure.
bool ignores_a_figure(const Reading& reading, const Question& question) {
  const auto is_ignored = [&](const Span& span) {
    return span.kind == Span::Kind::field && span.field->role == Role::measure &&
           std::ranges::any_of(reading.spans, [&](const Span& own) {
             return own.ignorable() && own.begin == span.begin && own.end == span.end;
           });
  };
  const auto has_measure = [](const Span& span) {
    return span.field != nullptr && span.field->role == Role::measure;
  };
  return std::ranges::none_of(reading.spans, has_measure) &&
         std::ranges::any_of(question.readings, [&](const Reading& other) {
           return other.score >= reading.score && std::ranges::any_of(other.spans, is_ignored);
         });
}

Attempt attempt_reading(const Question& question, const Reading& reading, const Turns& turns,
                        Catalog& catalog) {
  Attempt attempt{&reading};
  Context context(question, *reading.dataset, catalog);
  try {
    if (ignores_a_figure(reading, question)) context.unsure();
    understand(attempt, context, turns);
    attempt.outcome = Attempt::Outcome::planned;
  } catch (const AskBack& asked) {
    attempt.outcome = Attempt::Outcome::asks_back;
    attempt.proposal = {};
    attempt.proposal.content = asked.clarification;
    attempt.proposal.notes = asked.draft;
  } catch (const Unread& unread) {
    attempt.refusal = unread;
  } catch (const Refusal& refusal) {
    attempt.outcome = Attempt::Outcome::refused;
    attempt.refusal = refusal;
  }
  return attempt;
}

// "Holdings or trades": the count from each dataset that has the name.
Proposal side_by_side(const std::vector<const Attempt*>& attempts) {
  if (attempts.size() == 1) return attempts[0]->proposal;
  Proposal proposal;
  Plan plan;
  Step both;
  both.name = "both";
  for (const Attempt* attempt : attempts) {
    const Plan& own = std::get<Plan>(attempt->proposal.content);
    const std::string step = append_steps(plan, own);
    both.select.push_back(
        {Expr::name(output_name(own.steps.back().select.at(0)), step), attempt->reading->dataset->name});
    for (const std::string& assumption : attempt->proposal.assumptions)
      add_once(proposal.assumptions, assumption);
  }
  plan.steps.push_back(both);
  proposal.content = plan;
  return proposal;
}

Proposal ask_which_dataset(const Question& question, const std::vector<const Attempt*>& attempts,
                           Catalog& catalog) {
  const Context context(question, *attempts[0]->reading->dataset, catalog);
  Clarification clarification;
  std::vector<std::string> names;
  for (const Attempt* attempt : attempts) {
    names.push_back(attempt->reading->dataset->name);
    clarification.choices.push_back(
        {names.back(), context.lexicon.say("in_dataset", {question.text, names.back()})});
  }
  clarification.text = context.lexicon.say("which_dataset", {context.either(names)});
  Proposal proposal;
  proposal.content = clarification;
  proposal.notes = context.lexicon.say("in_dataset", {question.text, std::string(AskBack::gap)});
  return proposal;
}

// Of several datasets that could answer alike, the one in mind; else the one that holds how things stand.
const Attempt* preferred(const std::vector<const Attempt*>& attempts, const Dataset* in_mind) {
  for (const Attempt* attempt : attempts) {
    if (attempts.size() == 1 || (attempt->reading->dataset == in_mind && attempt->proposal.follows_up))
      return attempt;
  }
  const auto holds_state = [](const Attempt* attempt) { return attempt->reading->dataset->snapshots; };
  const bool about_rows =
      std::ranges::any_of(attempts[0]->reading->spans, [](const Span& span) { return span.is(Word::rows); });
  if (about_rows || attempts[0]->guesses_rows || std::ranges::count_if(attempts, holds_state) != 1)
    return nullptr;
  return *std::ranges::find_if(attempts, holds_state);
}

std::variant<Proposal, Pass> decide(const Question& question, const std::vector<Attempt>& attempts,
                                    const Dataset* in_mind, Catalog& catalog) {
  std::vector<const Attempt*> partners;
  for (const Attempt& attempt : attempts) {
    if (attempt.outcome == Attempt::Outcome::planned && attempt.has_partner) partners.push_back(&attempt);
  }
  const auto is_single = [](const Attempt* attempt) {
    return std::get<Plan>(attempt->proposal.content).steps.back().by.empty();
  };
  const auto is_refused = [](const Attempt& attempt) { return attempt.outcome == Attempt::Outcome::refused; };
  if (!partners.empty()) {
    const bool all_heard = partners.size() > 1 || std::ranges::any_of(attempts, is_refused);
    if (all_heard && std::ranges::all_of(partners, is_single)) return side_by_side(partners);
    return Pass{{Reason::not_understood, Lexicon::of(question.language).say("unsure")}};
  }

  // The best-fitting readings that come to anything decide. A follow-up stays with its dataset, even if
  // another has the name that it lacks.
  std::vector<const Attempt*> best;
  for (const Attempt& attempt : attempts) {
    if (attempt.outcome == Attempt::Outcome::unread) continue;
    const bool continues = attempt.reading->dataset == in_mind && attempt.proposal.follows_up;
    if (continues &&
        (best.empty() || best[0]->proposal.follows_up || best[0]->outcome != Attempt::Outcome::planned))
      best.clear();
    if (!best.empty() &&
        (attempt.reading->score < best[0]->reading->score || attempt.outcome < best[0]->outcome))
      continue;
    if (!best.empty() && attempt.outcome > best[0]->outcome) best.clear();
    best.push_back(&attempt);
  }
  // A dataset that explains fewer of the words must not have the last word on them.
  const bool outranked = !best.empty() && best[0]->outcome != Attempt::Outcome::planned &&
                         best[0]->reading->dataset != in_mind &&
                         best[0]->reading->score < attempts[0].reading->score;
  if (best.empty() || outranked) {
    Refusal refusal = attempts[0].refusal.value();
    refusal.suggestions = example_questions(*attempts[0].reading->dataset, question.language);
    return Pass{refusal};
  }
  if (best[0]->outcome == Attempt::Outcome::refused) throw best[0]->refusal.value();
  if (best[0]->outcome == Attempt::Outcome::asks_back) return best[0]->proposal;
  if (best[0]->guesses_rows && !best[0]->proposal.follows_up) {
    for (const Attempt& attempt : attempts) {
      if (attempt.outcome == Attempt::Outcome::planned) add_once(best, &attempt);
    }
  }
  const Attempt* chosen = preferred(best, in_mind);
  if (chosen != nullptr) return chosen->proposal;
  return Pass{{Reason::not_understood, Lexicon::of(question.language).say("unsure")},
              ask_which_dataset(question, best, catalog)};
}

// After a question about a table, "over 40m?", "and the highest?" and "its ROI?" are no arithmetic on its
// answer.
bool edits_last_question(const Reading& reading) {
  const auto first = std::ranges::find_if_not(reading.spans, &Span::ignorable);
  if (first == reading.spans.end()) return false;
  const bool alone = std::all_of(first + 1, reading.spans.end(), std::mem_fn(&Span::ignorable));
  const bool widens =
      std::ranges::any_of(reading.spans, [](const Span& span) { return span.is(Word::all_time); });
  const auto is_no_operator = [](const Span& span) {
    return span.ignorable() || span.is(Word::it) || span.is(Word::them) ||
           (span.kind == Span::Kind::field && span.words.empty());
  };
  return widens || std::ranges::all_of(reading.spans, is_no_operator) || first->is(Word::more) ||
         (alone && (first->is(Word::highest) || first->is(Word::lowest)));
}

std::variant<Proposal, Pass> plan_on_tables(const Question& question, const Turns& turns, Catalog& catalog) {
  if (!edits_last_question(question.readings.front())) {
    if (std::optional<Proposal> program = plan_arithmetic(question, turns, catalog)) return *program;
  }
  std::vector<Attempt> attempts;
  for (const Reading& reading : question.readings) {
    if (!reading.dataset->report) attempts.push_back(attempt_reading(question, reading, turns, catalog));
  }
  return decide(question, attempts, dataset_in_mind(turns, catalog), catalog);
}

// In "sell all my shares" and "approve the claims", a word that the table has for an event is a verb.
bool opens_with_a_verb(const std::vector<Span>& all) {
  const auto start =
      std::ranges::find_if(all, [](const Span& span) { return span.words != std::vector{Word::filler}; });
  const std::span<const Span> spans(start, all.end());
  if (spans.size() < 3 || start - all.begin() > 1 || spans[0].plural || fold(spans[0].text).ends_with("ed"))
    return false;
  const Span& first = spans[0];
  const NameMatch* name = first.kind == Span::Kind::name ? &first.names.front() : nullptr;
  const bool is_event =
      name != nullptr ? name->inflected
                      : (first.kind == Span::Kind::field && first.field->is_temporal()) ||
                            (first.condition != nullptr && first.condition->wording.label.ends_with("ed"));
  const bool is_kind = name != nullptr && name->field->priority >= telling_priority &&
                       name->field->name != name->dataset->subject;
  const bool has_object =
      spans[1].is(Word::all) || spans[1].is(Word::definite) || spans[1].kind == Span::Kind::number;
  const bool names_a_row = spans[1].kind == Span::Kind::rows && !spans[1].plural && spans.size() == 3 &&
                           (spans[2].kind == Span::Kind::name || spans[2].kind == Span::Kind::number);
  return ((is_event || is_kind) && has_object) || (is_event && names_a_row);
}

// Whether the question, or a clause after a semicolon, opens with a word such as "delete". To answer only
// the rest would let the asker think that the order was carried out.
bool gives_an_order(const Question& question) {
  if (opens_with_a_verb(question.readings.front().spans)) return true;
  const auto lifts_filter = [](const Span& span) {
    return span.is(Word::filter);
  };  // "remove the product filter"
  bool opens_clause = std::ranges::none_of(question.readings.front().spans, lifts_filter);
  for (const Span& span : question.readings.front().spans) {
    opens_clause = opens_clause || trim(std::string_view(question.text).substr(0, span.begin)).ends_with(';');
    if (opens_clause && span.kind == Span::Kind::word && span.is(Word::command)) return true;
    opens_clause = opens_clause && span.ignorable();
  }
  return false;
}

}  // namespace

std::variant<Proposal, Pass> plan_with_rules(const Question& question, const Turns& turns, Catalog& catalog) {
  const Lexicon& lexicon = Lexicon::of(question.language);
  if (std::optional<Chat> chat = route_chat(question, turns, catalog)) {
    Proposal proposal;
    proposal.content = std::move(*chat);
    return proposal;
  }
  const Reading& likeliest = question.readings.front();
  if (likeliest.dataset == nullptr) throw Refusal(Reason::not_in_data, lexicon.say("no_datasets"));
  if (gives_an_order(question)) throw Refusal(Reason::out_of_scope, lexicon.say("read_only"));

  const auto is_report = [](const Reading& reading) { return reading.dataset->report; };
  const bool has_tables = !std::ranges::all_of(question.readings, is_report);

  if (std::ranges::none_of(catalog.datasets(), &Dataset::report))
    return plan_on_tables(question, turns, catalog);
  if (!has_tables) return plan_report(question, turns, catalog);
  return plan_report_or_tables(question, turns, catalog,
                               [&] { return plan_on_tables(question, turns, catalog); });
}

}  // namespace fundqa
