#include "llm/verified.h"

#include <algorithm>

#include "base/text.h"

namespace fundqa {
namespace {

std::vector<Verified> read_verified(const LlmContext& context, const std::string& clauses,
                                    const std::string& parameter) {
  const Rows rows = context.database.query_often(
      "SELECT question, plan::text, array_to_string(relations::oid[], ' ') FROM fundqa.verified " + clauses,
      {parameter});
  if (rows.cells.empty()) return {};
  const std::vector<Readable> readable = readable_relations(context.catalog);
  std::vector<Verified> entries;
  for (const std::vector<Cell>& row : rows.cells) {
    Verified entry{row.at(0).value_or(""), row.at(1).value_or(""), {}};
    const std::vector<std::string> oids = split(row.at(2).value_or(""), ' ');
    std::ranges::copy_if(readable, std::back_inserter(entry.readable), [&](const Readable& relation) {
      return contains(oids, std::to_string(relation.oid));
    });
    if (!oids.empty() && entry.readable.size() == oids.size()) entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace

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
  std::vector<Verified> entries = read_verified(context, R"(,
      LATERAL (SELECT count(DISTINCT word) FROM unnest(string_to_array(question_key, ' ')) word
               WHERE word = ANY (string_to_array($1, ' '))) shared (words)
      WHERE shared.words > 0 ORDER BY shared.words DESC, question_key LIMIT 20)",
                                                join(words, " "));
  if (entries.size() > max_examples) entries.resize(max_examples);
  return entries;
}

}  // namespace fundqa
