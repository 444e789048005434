#include "engine/plan_cache.h"

#include <algorithm>
#include <deque>

#include "base/error.h"
#include "base/text.h"
#include "catalog/table.h"
#include "engine/stored_plan.h"
#include "llm/codec.h"
#include "llm/credentials.h"
#include "llm/tables.h"
#include "llm/verified.h"
#include "verify/usage.h"
#include "verify/word_gate.h"

namespace fundqa {
namespace {

constexpr std::size_t max_cached_plans = 500;  // for each role
constexpr std::string_view value_slot = "#value#";

// Stands for all that a plan depends on beside its question. Unlike Catalog::fingerprint, it is the same in
// every backend.
std::string circumstances(const LlmContext& context) {
  const Settings& settings = context.settings;
  Json parts = {context.database.role(), settings.provider, settings.endpoint, settings.model,
                settings.llm_trust};
  std::vector<std::string> oids;
  for (const DatasetPtr& dataset : context.catalog.datasets()) {
    oids.push_back(std::to_string(dataset->oid));
    parts.push_back({dataset->name, dataset->oid, dataset->description, dataset->notes});
    for (const Field& field : dataset->fields) parts.push_back(field_text(*dataset, field));
  }
  const Rows definitions = context.database.query_definitions(
      "SELECT string_agg(definition::text, '' ORDER BY name) FROM fundqa.definitions "
      "WHERE relation = ANY ($1::oid[])",
      {array_text(oids)});
  return sha256_hex(json_text(parts) + definitions.single().value_or(""));
}

// The one stored value that a question names, and the question with a slot in its place.
struct Slot {
  std::string key;
  std::string value;
  const Dataset* dataset;
  const Field* field;
};

std::optional<Slot> slot_in(const Question& question) {
  const std::vector<Span>& spans = question.readings.front().spans;
  if (std::ranges::count(spans, Span::Kind::name, &Span::kind) != 1) return std::nullopt;
  const Span& span = *std::ranges::find(spans, Span::Kind::name, &Span::kind);
  const NameMatch& name = span.names.front();
  if (name.values.size() != 1 || name.way == NameMatch::Way::typo) return std::nullopt;
  // The capital keeps it apart from every folded question.
  return Slot{question_key(question.text.substr(0, span.begin)) + " SLOT " + name.dataset->name + "." +
                  name.field->name + " " + question_key(question.text.substr(span.end)),
              name.values.front(), name.dataset, name.field};
}

// A value as it stands in the JSON text of a plan.
std::string as_stored(const std::string& value) {
  const std::string json = json_text("'" + replace_all(value, "'", "''") + "'");
  return json.substr(1, json.size() - 2);
}

// All that stands between single quotes.
std::string literals_in(const std::string& plan) {
  std::string literals;
  bool inside = false;
  for (const char c : plan) {
    if (c == '\'') inside = !inside;
    if (inside) literals += c == '\'' ? ' ' : c;
  }
  return literals;
}

// Whether `general`, an entry with the slot in it, would be as right for any other value. It is not if the
// value also stands in an alias, a pattern or an assumption, or if the model chose a second value to go with
// it.
bool fits_any_value(const std::string& general, const Slot& slot, Catalog& catalog) {
  if (has_phrase(general, slot.value)) return false;
  const Json entry = json_or_null(replace_all(general, value_slot, ""));
  std::string said = literals_in(json_text(member_at(entry, "/plan")));
  for (const Json& assumption : member_at(entry, "/assumptions")) said += " " + text_at(assumption, "");
  const std::vector<std::string> words = words_of(said);
  return words.empty() ||
         std::ranges::none_of(catalog.candidates(*slot.dataset, *slot.field, words),
                              [&](const std::string& value) { return has_phrase(said, value); });
}

// A plan that fixes dates which its question does not give holds only while this day stays the same.
std::string day_of_validity(const LlmContext& context, const Question& question) {
  return iso_date(context.catalog.now(*question.readings.front().dataset));
}

bool names_own_dates(const std::string& plan, const Question& question) {
  const std::vector<Span>& spans = question.readings.front().spans;
  const bool is_relative = std::ranges::any_of(
      spans, [](const Span& span) { return span.period && (span.period->is_relative() || span.lacks_year); });
  const std::vector<std::string> typed = numbers_in(question.text);
  return std::ranges::any_of(words_of(plan), [&](const std::string& word) {
    return could_be_year(word) && (is_relative || !contains(typed, word));
  });
}

// What a read-only transaction could not write to fundqa.plan_cache, the newest first. The circumstances
// in each key include the role.
std::deque<std::pair<std::string, std::string>>& unwritten_plans() {
  static std::deque<std::pair<std::string, std::string>> plans;
  return plans;
}

std::string cached_entry(const LlmContext& context, const std::string& state, const std::string& key) {
  const auto kept =
      std::ranges::find_if(unwritten_plans(), [&](const auto& plan) { return plan.first == state + key; });
  if (kept != unwritten_plans().end()) return kept->second;
  return context.database
      .query(
          "SELECT entry FROM fundqa.plan_cache WHERE asked_by = $3::oid AND circumstances = $1 AND "
          "question_hash = $2 "
          "ORDER BY cached_at DESC LIMIT 1",
          {state, sha256_hex(key), std::to_string(context.database.role())})
      .single()
      .value_or("");
}

void cache_entry(const LlmContext& context, const std::string& key, const std::string& entry) {
  const std::string state = circumstances(context);
  // Under a stricter isolation level, trimming the table could fail the caller's transaction.
  const bool may_write =
      context.database.writable() &&
      context.database.query("SELECT current_setting('transaction_isolation')", {}).single() ==
          "read committed";
  if (!may_write) {
    unwritten_plans().emplace_front(state + key, entry);
    if (unwritten_plans().size() > max_cached_plans) unwritten_plans().pop_back();
    return;
  }
  // With no unique key and SKIP LOCKED, one asker never waits for another.
  context.database.execute(R"(
      WITH trimmed AS (
        DELETE FROM fundqa.plan_cache WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM fundqa.plan_cache WHERE asked_by = $5::oid AND cached_at <= (
            SELECT cached_at FROM fundqa.plan_cache WHERE asked_by = $5::oid
            ORDER BY cached_at DESC OFFSET $4::integer - 1 LIMIT 1)
          FOR UPDATE SKIP LOCKED)))
      INSERT INTO fundqa.plan_cache (circumstances, question_hash, entry) VALUES ($1, $2, $3))",
                           {state, sha256_hex(key), entry, std::to_string(max_cached_plans),
                            std::to_string(context.database.role())});
}

std::optional<Proposal> cached_proposal(const LlmContext& context, const Question& question,
                                        const std::string& text) {
  const Json entry = json_or_null(text);
  const std::string day = text_at(entry, "/day");
  if (!entry.is_object() || (!day.empty() && day != day_of_validity(context, question))) return std::nullopt;
  try {
    Proposal proposal =
        stored_proposal(context, member_at(entry, "/plan"), readable_relations(context.catalog));
    for (const Json& assumption : member_at(entry, "/assumptions"))
      proposal.assumptions.push_back(text_at(assumption, ""));
    return proposal;
  } catch (const Refusal& refusal) {
    if (refusal.unavailable()) throw;
    return std::nullopt;
  }
}

// A report's plan holds ids, which mean other facts once it is loaded anew. A question that may lean on
// earlier ones means something else in a conversation.
bool may_cache(const Question& question) {
  const Reading& reading = question.readings.front();
  return reading.dataset != nullptr && !reading.dataset->report && !may_be_elliptical(reading);
}

}  // namespace

std::optional<Proposal> find_cached(const LlmContext& context, const Question& question) {
  if (!may_cache(question)) return std::nullopt;
  const std::string state = circumstances(context);
  std::string entry = cached_entry(context, state, question_key(question.text));
  if (const std::optional<Slot> slot = slot_in(question); entry.empty() && slot) {
    entry = replace_all(cached_entry(context, state, slot->key), value_slot, as_stored(slot->value));
  }
  return cached_proposal(context, question, entry);
}

void remember_plan(const LlmContext& context, const Question& question, const Proposal& proposal) {
  const auto* plan = std::get_if<Plan>(&proposal.content);
  const auto* written = std::get_if<WrittenSql>(&proposal.content);
  if (proposal.follows_up || !may_cache(question) || (plan == nullptr && written == nullptr)) return;
  Json entry = {{"plan", plan != nullptr ? plan_to_json(*plan) : Json{{"sql", written->sql}}},
                {"assumptions", proposal.assumptions}};
  if (names_own_dates(json_text(entry["plan"]), question)) entry["day"] = day_of_validity(context, question);
  const std::string text = json_text(entry);
  if (const std::optional<Slot> slot = slot_in(question);
      slot && text.find(value_slot) == std::string::npos) {
    const std::string general = replace_all(text, as_stored(slot->value), value_slot);
    if (general != text && fits_any_value(general, *slot, context.catalog))
      return cache_entry(context, slot->key, general);
  }
  cache_entry(context, question_key(question.text), text);
}

}  // namespace fundqa
