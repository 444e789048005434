// The SQL functions of the LLM layer.
#include <array>

#include "base/error.h"
#include "engine/verified_questions.h"
#include "llm/checkup.h"
#include "llm/draft.h"
#include "pg/functions/answer_row.h"
#include "pg/runtime/backend.h"
#include "pg/runtime/settings.h"

extern "C" {
#include "access/htup_details.h"
#include "funcapi.h"
}

namespace fundqa::pg {

FUNDQA_FUNCTION(fundqa_approve) {
  const std::string question = required_text(fcinfo, 0, "question");
  if (PG_ARGISNULL(1) == PG_ARGISNULL(2)) throw Error("22023", "exactly one of plan and sql must be given");
  const Json plan =
      PG_ARGISNULL(1) ? Json{{"sql", text_argument(fcinfo, 2)}} : parse_json(jsonb_argument(fcinfo, 1));
  const Settings settings = current_settings();
  const std::unique_ptr<Database> database = open_database(settings);
  const std::unique_ptr<Catalog> catalog = open_catalog(*database, settings);
  LlmUsage usage;
  approve({*database, http(), *catalog, settings, usage}, question, plan);
  PG_RETURN_VOID();
}

FUNDQA_FUNCTION(fundqa_suggest_definition) {
  const Settings settings = current_settings();
  const std::unique_ptr<Database> database = open_database(settings);
  const std::unique_ptr<Catalog> catalog = open_catalog(*database, Settings{});
  LlmUsage usage;
  return jsonb_datum(
      json_text(draft_definition({*database, http(), *catalog, settings, usage}, text_argument(fcinfo, 0))));
}

FUNDQA_FUNCTION(fundqa_check_llm) {
  const Settings settings = current_settings();
  const Checkup checkup = check_llm(*open_database(settings), http(), settings);
  const Trust trust = checkup.advised_trust.value_or(Trust::low);
  std::array<Datum, 5> values = {BoolGetDatum(checkup.works), Int32GetDatum(checkup.probes_passed),
                                 Int32GetDatum(checkup.probes), text_datum(trust_name(trust)),
                                 text_datum(checkup.advice)};
  std::array<bool, 5> nulls = {false, false, false, !checkup.advised_trust, false};
  return call([&]() noexcept {
    TupleDesc description = nullptr;
    get_call_result_type(fcinfo, nullptr, &description);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(description), values.data(), nulls.data()));
  });
}

}  // namespace fundqa::pg
