#include "dialogue/suggester.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "dialogue/overview.h"

namespace fundqa {
namespace {

// Counted round the list, so that a short one still gives something.
const Field* nth_field(const std::vector<const Field*>& fields, std::size_t place) {
  return fields.empty() ? nullptr : fields[place % fields.size()];
}

// The first measure of a dataset that a step names.
const Field* measure_named(const Step& step, const Dataset& dataset) {
  const Field* found = nullptr;
  for (const Output& output : step.select) {
    output.expr.visit([&](const Expr& part) {
      const Field* field = part.kind == Expr::Kind::name ? dataset.field(part.text) : nullptr;
      if (found == nullptr && field != nullptr && field->role == Role::measure) found = field;
    });
  }
  return found;
}

const Field* field_mentioned(const Reading& reading, const std::vector<const Field*>& fields) {
  const auto found =
      std::ranges::find_if(reading.spans, [&](const Span& span) { return contains(fields, span.field); });
  return found == reading.spans.end() ? nullptr : found->field;
}

bool shares_a_word(const std::string& one, const std::string& other) {
  const std::vector<std::string> words = words_of(one);
  return std::ranges::any_of(
      words_of(other), [&](const std::string& word) { return word.size() > 1 && contains(words, word); });
}

// Other fields that the words of a span name too, or name in part.
std::vector<const Field*> fields_like(const Span& span, const Dataset& dataset, const Phrasebook& book) {
  std::vector<const Field*> alike = span.rivals;
  for (const Field& field : dataset.fields) {
    const bool is_alike = shares_a_word(book.label(field), book.label(*span.field)) ||
                          shares_a_word(book.label(field), span.text);
    if (&field != span.field && field.role == span.field->role && is_alike) add_once(alike, &field);
  }
  return alike;
}

std::string without_end_mark(const std::string& question) {
  return question.substr(0, question.find_last_not_of("?.! ") + 1);
}

}  // namespace

// A rehearsal costs as much as reading a question, so the number of failed ones is limited too.
bool Suggester::is_done() const { return questions_.size() >= wanted_ || rehearsals_ >= 4 * wanted_; }

// Gives false if the question would not be answered from the dataset, which may be null for any.
bool Suggester::offer(const std::string& question, const Dataset* dataset, Words words) {
  if (is_done()) return true;
  ++rehearsals_;
  const std::optional<Rehearsal> rehearsal = rehearse_(question, words);
  if (!rehearsal || (dataset != nullptr && !contains(rehearsal->datasets, dataset->name))) return false;
  if (!contains(plans_, rehearsal->plan)) {
    plans_.push_back(rehearsal->plan);
    questions_.push_back(question);
  }
  return true;
}

void Suggester::offer_drafts(const std::vector<std::string>& drafts, const Dataset& dataset) {
  const Words words = dataset.report ? Words::any : Words::of_definitions;
  for (const std::string& draft : drafts) {
    if (draft.empty() || is_done()) continue;
    const std::string question = capitalized(draft);
    if (offer(question, &dataset, words) || catalog_.datasets().size() == 1) continue;
    const std::string stem = without_end_mark(question);
    offer(book_.say("ask.in_dataset", {stem, dataset.name}) + question.substr(stem.size()), &dataset, words);
  }
}

void Suggester::offer_in_place(const Question& question, const Span& span, const std::string& words) {
  offer(capitalized(question.text.substr(0, span.begin) + words + question.text.substr(span.end)), nullptr,
        Words::any);
}

// "revenue", "average price" or "number of trades"
std::string Suggester::figure_of(const Focus& focus) const {
  if (focus.measure == nullptr) return book_.say("ask.number", {focus.dataset->wording.in(book_.language())});
  const std::string label = book_.label(*focus.measure);
  const bool has_meaning = focus.measure->formula || focus.measure->rollup != Rollup::none;
  return has_meaning ? label : book_.say("ask.average", {label});
}

// Things that are too many to list are ranked.
std::string Suggester::split_draft(const Focus& focus) const {
  if (focus.key == nullptr) return {};
  const std::string key = book_.label(*focus.key);
  const bool are_many =
      focus.key->name != focus.dataset->series &&
      (contains(focus.dataset->item, focus.key->name) || focus.key->name == focus.dataset->subject);
  return book_.say(are_many && focus.measure != nullptr ? "ask.top" : "ask.by",
                   {figure_of(focus), key, book_.plural(key)});
}

std::string Suggester::trend_draft(const Focus& focus) const {
  constexpr std::chrono::days longest_by_day{62};
  const Field* time = focus.dataset->field(focus.dataset->time);
  if (time == nullptr || !time->is_temporal()) return {};
  const DateRange dates = catalog_.date_range(*focus.dataset, *time);
  if (!dates.first || !dates.last || dates.first == dates.last) return {};
  return book_.say(*dates.last - *dates.first > longest_by_day ? "ask.by_month" : "ask.by_day",
                   {figure_of(focus)});
}

std::vector<std::string> Suggester::report_drafts(const Dataset& report) const {
  std::vector<std::string> drafts;
  int last_row = 0;
  for (const Fact& fact : catalog_.facts(report)) {
    if (fact.row <= last_row || fact.row_label.empty() || fact.period.empty()) continue;
    last_row = fact.row;
    drafts.push_back(book_.say("ask.fact", {fact.row_label, fact.period}));
  }
  return drafts;
}

std::vector<std::string> Suggester::example_drafts(const Dataset& dataset) const {
  if (dataset.report) return report_drafts(dataset);
  const std::vector<const Field*> measures = main_measures(dataset);
  const std::vector<const Field*> keys = main_dimensions(dataset);
  const auto focus = [&](std::size_t measure, std::size_t key) {
    return Focus{&dataset, nth_field(measures, measure), nth_field(keys, key)};
  };
  std::vector<std::string> drafts = {split_draft(focus(0, 0)), trend_draft(focus(0, 0))};
  if (!keys.empty()) {
    drafts.push_back(book_.say("ask.leader", {figure_of(focus(1, 1)), book_.label(*nth_field(keys, 1))}));
    if (keys.size() > 2) drafts.push_back(split_draft({&dataset, nullptr, keys[2]}));
    drafts.push_back(book_.say("ask.values", {book_.plural(book_.label(*nth_field(keys, 3)))}));
  }
  for (std::size_t at = 0; at < std::min<std::size_t>(measures.size(), 2); ++at) {
    const std::string label = book_.label(*measures[at]);
    if (measures[at]->rollup == Rollup::sum) drafts.push_back(book_.say("ask.total", {label}));
    drafts.push_back(book_.say("ask.highest", {label}));
    if (at == 0) drafts.push_back(book_.say("ask.count", {dataset.wording.in(book_.language())}));
    drafts.push_back(book_.say("ask.average", {label}));
  }
  drafts.push_back(book_.say("ask.count", {dataset.wording.in(book_.language())}));
  drafts.push_back(split_draft(focus(2, 1)));
  return drafts;
}

std::vector<std::string> Suggester::examples(const std::vector<const Dataset*>& datasets) && {
  std::vector<std::vector<std::string>> drafts;
  for (std::size_t at = 0; at < std::min(datasets.size(), wanted_); ++at)
    drafts.push_back(example_drafts(*datasets[at]));
  for (std::size_t round = 0; round < 4 * wanted_; ++round) {
    for (std::size_t at = 0; at < drafts.size(); ++at) {
      // Each dataset starts at another kind of question.
      if (round < drafts[at].size())
        offer_drafts({drafts[at][(round + at) % drafts[at].size()]}, *datasets[at]);
    }
  }
  return std::move(questions_);
}

std::vector<std::string> Suggester::follow_ups(const CheckedPlan& answered) && {
  const Query& query = answered.queries().front();
  const Dataset* dataset = query.dataset;
  // Reading a question may scan a view anew, which would cost as much as the answer did.
  if (dataset == nullptr || dataset->report || !dataset->cacheable) return {};
  plans_.push_back(json_text(plan_to_json(answered.plan())));
  const Step& step = answered.plan().steps.front();
  std::vector<const Field*> measures = main_measures(*dataset);
  std::vector<const Field*> keys = main_dimensions(*dataset);
  Focus focus{dataset, measure_named(step, *dataset)};
  if (focus.measure == nullptr && step.select.empty()) focus.measure = nth_field(measures, 0);
  for (const Term& key : query.keys) {
    if (std::erase(keys, key.field) > 0) focus.key = key.field;
  }
  std::erase(measures, focus.measure);

  const bool is_trend = std::ranges::any_of(query.keys, &Term::is_time);
  const std::string trend = trend_draft(focus);
  const Focus other{dataset, nth_field(measures, 0), focus.key != nullptr ? focus.key : nth_field(keys, 0)};
  offer_drafts({split_draft({dataset, focus.measure, nth_field(keys, 0)}), is_trend ? "" : trend,
                is_trend ? trend_draft(other) : split_draft(other),
                split_draft({dataset, focus.measure, nth_field(keys, 1)})},
               *dataset);
  if (questions_.size() < 2) offer_drafts(example_drafts(*dataset), *dataset);
  return std::move(questions_);
}

// With the stored names and the labels that are spelt most like the span.
void Suggester::offer_mended(const Question& refused, const Span& span, const Dataset& dataset) {
  constexpr std::size_t most_searched = 3;  // columns
  constexpr std::size_t most_tried = 2;
  const std::string typed = fold(span.text);
  std::multimap<std::size_t, std::string> near;
  for (const Field& field : dataset.fields) {
    const std::string label = book_.label(field);
    const std::size_t distance = edit_distance(fold(label), typed);
    if (distance * 3 <= typed.size() || shares_a_word(label, typed)) near.emplace(distance, label);
  }
  const std::vector<const Field*> keys = main_dimensions(dataset);
  for (std::size_t at = 0; dataset.cacheable && at < std::min(keys.size(), most_searched); ++at) {
    if (keys[at]->formula || keys[at]->sql_type.empty()) continue;
    for (const std::string& name : catalog_.candidates(dataset, *keys[at], words_of(typed)))
      near.emplace(edit_distance(fold(name), typed), name);
  }
  std::size_t tried = 0;
  for (auto entry = near.begin(); entry != near.end() && tried < most_tried; ++entry, ++tried)
    offer_in_place(refused, span, entry->second);
}

std::vector<std::string> Suggester::nearest(const Question& refused) && {
  const Reading& reading = refused.readings.front();
  const Dataset* dataset = reading.dataset;
  if (dataset == nullptr) return {};
  if (dataset->report) return std::move(*this).examples({dataset});
  const auto is_unread = [](const Span& span) {
    return span.kind == Span::Kind::unknown || span.kind == Span::Kind::absent;
  };
  if (std::ranges::count_if(reading.spans, is_unread) == 1)
    offer_mended(refused, *std::ranges::find_if(reading.spans, is_unread), *dataset);

  const std::vector<const Field*> measures = main_measures(*dataset);
  const std::vector<const Field*> keys = main_dimensions(*dataset);
  Focus focus{dataset, field_mentioned(reading, measures), field_mentioned(reading, keys)};
  const bool counts_rows = std::ranges::count(reading.spans, Span::Kind::rows, &Span::kind) > 0;
  if (focus.measure == nullptr && !counts_rows) focus.measure = nth_field(measures, 0);
  const auto name = std::ranges::find(reading.spans, Span::Kind::name, &Span::kind);
  if (name != reading.spans.end()) {
    const std::string asked = focus.key != nullptr ? split_draft(focus) : figure_of(focus);
    offer(capitalized(book_.say("ask.for", {asked, name->text})), dataset, Words::any);
  }
  if (focus.key == nullptr) focus.key = nth_field(keys, 0);
  offer_drafts({split_draft(focus), trend_draft(focus)}, *dataset);
  if (!is_done()) offer_drafts(example_drafts(*dataset), *dataset);
  return std::move(questions_);
}

std::vector<std::string> Suggester::other_readings(const Question& question, const CheckedPlan& answered) && {
  const Dataset* dataset = answered.queries().front().dataset;
  const auto reading = std::ranges::find(question.readings, dataset, &Reading::dataset);
  if (dataset == nullptr || reading == question.readings.end()) return {};
  plans_.push_back(json_text(plan_to_json(answered.plan())));
  for (const Span& span : reading->spans) {
    for (std::size_t at = 1; at < span.names.size(); ++at)
      offer_in_place(question, span, spaced({book_.label(*span.names[at].field), span.text}));
    if (span.kind != Span::Kind::field) continue;
    for (const Field* field : fields_like(span, *dataset, book_))
      offer_in_place(question, span, book_.label(*field));
  }
  const std::string stem = without_end_mark(question.text);
  for (const Reading& other : question.readings) {
    if (other.dataset != dataset)
      offer(book_.say("ask.in_dataset", {stem, other.dataset->name}), other.dataset, Words::any);
  }
  // "Best" and "biggest" leave the figure to the definition.
  const Field* used = measure_named(answered.plan().steps.front(), *dataset);
  const bool is_named = used != nullptr && shares_a_word(book_.label(*used), stem);
  if (!is_named && answered.queries().back().ranked_by > 0) {
    for (const Field* measure : main_measures(*dataset))
      offer(book_.say("ask.by", {stem, book_.label(*measure)}), dataset, Words::any);
  }
  return std::move(questions_);
}

}  // namespace fundqa
