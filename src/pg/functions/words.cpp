// The SQL functions by which fundqa learns people's words.
#include "engine/confirmed.h"
#include "engine/unknown_words.h"
#include "pg/functions/answer_row.h"
#include "pg/functions/result_set.h"
#include "pg/runtime/backend.h"

namespace fundqa::pg {

FUNDQA_FUNCTION(fundqa_confirm) {
  const std::string question = required_text(fcinfo, 0, "question");
  const std::string meant = required_text(fcinfo, 1, "meant");
  const Settings settings = current_settings();
  const std::unique_ptr<Database> database = open_database(settings);
  confirm(question, meant, *open_catalog(*database, settings), *database);
  PG_RETURN_VOID();
}

FUNDQA_FUNCTION(fundqa_unknown_words) {
  ResultSet result(fcinfo);
  const Settings settings = current_settings();
  const std::unique_ptr<Database> database = open_database(settings);
  for (const UnknownWords& entry : unknown_words(*open_catalog(*database, settings), *database)) {
    result.add({entry.dataset, entry.words, std::to_string(entry.unread), std::to_string(entry.confirmed),
                entry.meaning.empty() ? Cell{} : entry.meaning,
                entry.definition.is_null() ? Cell{} : json_text(entry.definition)});
  }
  return ResultSet::done;
}

}  // namespace fundqa::pg
