#include "engine/verified_questions.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "catalog/table.h"
#include "compile/compile.h"
#include "engine/stored_plan.h"
#include "llm/codec.h"
#include "llm/verified.h"
#include "verify/written_sql.h"

namespace fundqa {
namespace {

// The relations that a proposal reads, as the guard finds them.
std::vector<std::uint32_t> relations_read(const LlmContext& context, const Proposal& proposal) {
  const auto* written = std::get_if<WrittenSql>(&proposal.content);
  const std::string sql = written != nullptr
                              ? written->sql
                              : compile(check(std::get<Plan>(proposal.content), context.catalog),
                                        context.catalog, Periods::fixed);
  const QueryFacts facts = context.database.inspect(sql, readable_relations(context.catalog));
  std::vector<std::uint32_t> relations;
  for (const QueryFacts::Table& table : facts.tables) {
    if (table.relation != 0) add_once(relations, table.relation);
  }
  return relations;
}

}  // namespace

std::optional<Proposal> find_verified(const LlmContext& context, const Question& question) {
  for (const Verified& entry : verified_as(context, question.text)) {
    if (!may_speak_to(context, entry, question)) continue;
    try {
      Proposal proposal = stored_proposal(context, json_or_null(entry.plan), entry.readable);
      // The right to approve rests on the tables that the row lists, so the plan may read no others.
      const auto is_listed = [&](std::uint32_t oid) {
        return std::ranges::find(entry.readable, oid, &Readable::oid) != entry.readable.end();
      };
      if (std::ranges::all_of(relations_read(context, proposal), is_listed)) return proposal;
    } catch (const Refusal& refusal) {
      if (refusal.unavailable()) throw;  // otherwise it no longer fits the tables
    }
  }
  return std::nullopt;
}

void approve(const LlmContext& context, const std::string& question, const Json& plan) {
  const std::string key = question_key(question);
  if (key.empty()) throw Error("22023", "question must not be empty");
  std::vector<std::string> oids;
  try {
    read_question(question, context.catalog, nullptr);  // one that cannot be asked cannot be approved
    for (const std::uint32_t oid :
         relations_read(context, stored_proposal(context, plan, readable_relations(context.catalog)))) {
      oids.push_back(std::to_string(oid));
    }
  } catch (const Refusal& refusal) {
    throw Error("22023", "cannot approve a question that would be refused", refusal.what());
  }
  if (oids.empty()) throw Error("22023", "cannot approve a plan that reads no table");
  const std::string relations = array_text(oids);
  const Cell is_owner =
      context.database
          .query("SELECT bool_and(pg_has_role(relowner, 'USAGE')) FROM pg_class WHERE oid = ANY ($1::oid[])",
                 {relations})
          .single();
  if (is_owner != "true") throw Error("42501", "must be owner of every table that the plan reads");
  context.database.execute(R"(
      WITH replaced AS (DELETE FROM fundqa.verified WHERE question_key = $2)
      INSERT INTO fundqa.verified (question, question_key, plan, relations)
      VALUES ($1, $2, $3::jsonb, $4::oid[]::regclass[]))",
                           {question, key, json_text(plan), relations});
}

}  // namespace fundqa
