#include "llm/verified.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "catalog/names/word_vectors.h"

namespace fundqa {
namespace {

std::vector<Verified> read_verified(const LlmContext& context, const std::string& clauses,
                                    const std::string& parameter) {
  const Rows rows = context.database.query_often(
      "SELECT question, plan::text, array_to_string(relations::oid[], ' '), approved_by "
      "FROM fundqa.verified " +
          clauses,
      {parameter});
  if (rows.cells.empty()) return {};
  const std::vector<Readable> readable = readable_relations(context.catalog);
  std::vector<Verified> entries;
  for (const std::vector<Cell>& row : rows.cells) {
    Verified entry{row.at(0).value_or(""), row.at(1).value_or(""), {}, row.at(3).value_or("")};
    const std::vector<std::string> oids = split(row.at(2).value_or(""), ' ');
    std::ranges::copy_if(readable, std::back_inserter(entry.readable), [&](const Readable& relation) {
      return contains(oids, std::to_string(relation.oid));
    });
    if (!oids.empty() && entry.readable.size() == oids.size()) entries.push_back(std::move(entry));
  }
  return entries;
}

// Whether the likeliest dataset explains some words, and no table of the entry reads the question as well.
bool is_about_another(const Question& question, const Verified& entry) {
  const Reading& likeliest = question.readings.front();
  const auto is_of_dataset = [](const Span& span) {
    using enum Span::Kind;
    return contains(std::array{rows, field, condition, variant, name}, span.kind);
  };
  if (std::ranges::none_of(likeliest.spans, is_of_dataset)) return false;
  return std::ranges::none_of(question.readings, [&](const Reading& reading) {
    return reading.score == likeliest.score &&
           std::ranges::count(entry.readable, reading.dataset->oid, &Readable::oid) > 0;
  });
}

// Those that are near in meaning first; and of the rest, only those that share a word.
void order_by_meaning(std::vector<Verified>& entries, const std::string& words, const WordVectors& typed,
                      Database& database) {
  constexpr float least_similarity = 0.4F;
  std::vector<std::string> questions;
  for (const Verified& entry : entries) questions.push_back(entry.question);
  const WordVectors known(database, questions);
  const WordVectors::Vector meaning = typed.of(words);
  std::map<std::string, float> nearness;
  for (const std::string& text : questions) nearness[text] = WordVectors::similarity(meaning, known.of(text));
  const std::vector<std::string> asked = words_of(words);
  std::erase_if(entries, [&](const Verified& entry) {
    const std::vector<std::string> own = words_of(entry.question);
    return nearness[entry.question] < least_similarity && std::ranges::find_first_of(own, asked) == own.end();
  });
  std::ranges::stable_sort(entries, std::greater{},
                           [&](const Verified& entry) { return nearness[entry.question]; });
}

}  // namespace

bool may_speak_to(const LlmContext& context, const Verified& entry, const Question& question) {
  if (!is_about_another(question, entry)) return true;
  // A superuser has the rights of every owner.
  const Rows trusted = context.database.query(
      "SELECT rolname = current_user OR pg_has_role(r.oid, relowner, 'USAGE') FROM pg_roles r, pg_class c "
      "WHERE rolname = $1::name AND c.oid = $2::oid",
      {entry.approved_by, std::to_string(question.readings.front().dataset->oid)});
  return trusted.single() == "true";
}

std::string question_key(const std::string& question) {
  std::string folded = fold(question);
  std::ranges::replace_if(
      folded, [](char c) { return c == '\n' || c == '\t' || c == '\r'; }, ' ');
  folded.erase(folded.find_last_not_of("?!. ") + 1);
  return join(split(folded, ' '), " ");
}

std::vector<Verified> verified_as(const LlmContext& context, const std::string& question) {
  // Every question comes here, and most servers have no verified one.
  static std::optional<std::uint64_t> checked_at;
  static bool any = true;
  if (const std::uint64_t version = context.database.version(); version != checked_at) {
    any = context.database.query_often("SELECT 1 FROM fundqa.verified LIMIT 1", {}).single().has_value();
    checked_at = version;
  }
  if (!any) return {};
  return read_verified(context, "WHERE question_key = $1 ORDER BY approved_at DESC", question_key(question));
}

std::vector<Verified> verified_near(const LlmContext& context, const Question& question) {
  constexpr std::size_t max_examples = 3;
  std::vector<std::string> words;
  for (const Span& span : question.readings.front().spans) {
    if (!span.ignorable()) words.push_back(fold(span.text));
  }
  const std::string asked = join(words, " ");
  const WordVectors typed(context.database, {asked});
  const std::string order = " ORDER BY shared.words DESC, question_key";
  std::vector<Verified> entries = read_verified(
      context,
      R"(,
      LATERAL (SELECT count(DISTINCT word) FROM unnest(string_to_array(question_key, ' ')) word
               WHERE word = ANY (string_to_array($1, ' '))) shared (words))" +
          (typed.empty() ? " WHERE shared.words > 0" + order + " LIMIT 20" : order + " LIMIT 200"),
      asked);
  if (!typed.empty()) order_by_meaning(entries, asked, typed, context.database);
  std::erase_if(entries, [&](const Verified& entry) { return !may_speak_to(context, entry, question); });
  if (entries.size() > max_examples) entries.resize(max_examples);
  return entries;
}

}  // namespace fundqa
