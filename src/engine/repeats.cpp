#include "engine/repeats.h"

#include "base/recent.h"
#include "dialogue/route.h"
#include "verify/word_gate.h"

namespace fundqa {
namespace {

Recent<std::shared_ptr<const Repeat>>& repeats() {
  static Recent<std::shared_ptr<const Repeat>> kept(200);
  return kept;
}

}  // namespace

std::string repeat_key(const std::string& text, const Turns& turns, Database& database, Catalog& catalog) {
  const Dataset* in_mind = dataset_in_mind(turns, catalog);
  std::string key =
      std::to_string(database.role()) + ' ' + std::to_string(in_mind != nullptr ? in_mind->oid : 0);
  key += std::ranges::any_of(turns, &Turn::answered) ? 'a' : '-';
  key += !turns.empty() && turns.back().value ? 'v' : '-';
  return key + text;
}

std::shared_ptr<const Repeat> find_repeat(const std::string& key, Catalog& catalog) {
  std::shared_ptr<const Repeat> repeat = repeats().find(key);
  return repeat && catalog.still_holds(*repeat->footprint) ? repeat : nullptr;
}

void keep_repeat(const std::string& key, const Question& question, const Proposal& proposal,
                 std::shared_ptr<const CompiledPlan> compiled, Catalog& catalog) {
  constexpr std::size_t longest_sql = 8000;
  if (!compiled || compiled->with_evidence.sql.size() > longest_sql) return;
  if (proposal.follows_up || may_be_elliptical(question.readings.front())) return;
  if (std::shared_ptr<const Footprint> footprint = catalog.footprint()) {
    repeats().put(key, std::make_shared<const Repeat>(
                           Repeat{question.language, proposal, std::move(compiled), std::move(footprint)}));
  }
}

}  // namespace fundqa
