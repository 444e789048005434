#include "rules/thread.h"

#include "dialogue/chat.h"

namespace fundqa {
namespace {

using namespace grammar;

// The question of an unanswered turn, unless that was blank, chat, or met with a question back.
std::optional<Question> refused_question(const Turn& turn, const Context& context) {
  if (turn.clarification || trim(turn.question).empty()) return std::nullopt;
  Question question = read_question(turn.question, context.catalog, &context.dataset);
  if (route_chat(question, {}, context.catalog)) return std::nullopt;
  return question;
}

// Whether a refused question changed the subject in words that could not all be read.
bool changed_the_subject(const Turn& turn, const Reading& reading, const Context& context) {
  using Is = Span::Kind;
  const std::optional<Question> earlier = refused_question(turn, context);
  if (!earlier) return false;
  const std::vector<Span> spans = read_against(*earlier, context.dataset, context.catalog).spans;
  const auto has = [&](Is kind) { return std::ranges::count(spans, kind, &Span::kind) > 0; };
  const auto field_of = [](const Span& span) {
    return span.kind == Is::name ? span.names[0].field : span.field;
  };
  const auto is_left_open = [&](const Span& span) {
    if (span.kind == Is::period) return std::ranges::count(reading.spans, span.kind, &Span::kind) == 0;
    return field_of(span) != nullptr && std::ranges::count(reading.spans, field_of(span), field_of) == 0;
  };
  // After "how many of them were X?", "those" are the ones that were X.
  const auto says_them = [](const Span& span) { return span.is(Word::them); };
  if (std::ranges::any_of(spans, says_them) && std::ranges::any_of(reading.spans, says_them)) return true;
  // "What about Zanzibar?" may be tried with another name, but "same for scrap" changed the figure.
  const bool lacks_a_word = std::ranges::any_of(
      spans, [](const Span& span) { return span.kind == Is::unknown && fold(span.text) == span.text; });
  const auto edits = [&](const Span& span) {
    return span.is(Word::by) || span.is(Word::only) || span.is(Word::without) ||
           (span.is(Word::same) && lacks_a_word);
  };
  // A second try at the same edit takes the place of the first.
  const auto is_dropped_edit = [&](const Span& span) {
    return edits(span) && std::ranges::count(reading.spans, span.words, &Span::words) == 0;
  };
  if (has(Is::unknown))
    return std::ranges::any_of(spans, is_left_open) || std::ranges::any_of(spans, is_dropped_edit);
  // A name or a period that the data lacks changes nothing; an edit that could not be followed might have.
  return !has(Is::absent) && !has(Is::period) && !has(Is::rows) && !has(Is::name);
}

}  // namespace

bool lost_the_thread(const Turns& turns, const Reading& reading, const Context& context) {
  const auto answer = std::find_if(turns.rbegin(), turns.rend(), std::mem_fn(&Turn::answered));
  return std::any_of(turns.rbegin(), answer,
                     [&](const Turn& turn) { return changed_the_subject(turn, reading, context); });
}

bool edits_a_refusal(const Turns& turns, const Draft& draft, const Context& context) {
  const bool is_headless =
      !draft.request.has_head() && !draft.compares && !draft.names_kind && !draft.names_rows;
  const bool leans = draft.pointer != Draft::Pointer::none || draft.only_narrows || is_headless;
  return !turns.empty() && leans && is_elliptical(draft, std::nullopt, context) &&
         refused_question(turns.back(), context).has_value();
}

}  // namespace fundqa
