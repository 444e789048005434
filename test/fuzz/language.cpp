// The readers of questions, plans, expressions, definitions and what an LLM sends back.
#include "answer/execute.h"
#include "base/query_facts.h"
#include "base/resources.h"
#include "catalog/definitions/definition.h"
#include "catalog/definitions/validation.h"
#include "compile/compile.h"
#include "dialogue/route.h"
#include "fuzz.h"
#include "llm/codec.h"
#include "llm/planner.h"
#include "support/fake_catalog.h"

namespace fundqa::fuzz {
namespace {

const test::Columns holdings = {{"row_id", "bigint"},   {"asofdate", "date"}, {"portfolioname", "text"},
                                {"secname", "text"},    {"qty", "numeric"},   {"price", "numeric"},
                                {"mv_base", "numeric"}, {"pl_ytd", "numeric"}};

test::FakeCatalog make_catalog() {
  test::FakeCatalog made;
  made.add(test::make_dataset("holdings", holdings));
  made.set_values("holdings", "portfolioname", {"Alder", "Birch 1", "Birch 11"});
  made.set_values("holdings", "secname", {"Acme Corp", "Acme Bond", "O'Neil"});
  made.set_dates("holdings", "asofdate", "2023-01-31", "2024-06-28");
  made.add(test::make_dataset("bars", {{"timestamp", "timestamp"},
                                       {"symbol", "text"},
                                       {"open", "numeric"},
                                       {"high", "numeric"},
                                       {"low", "numeric"},
                                       {"close", "numeric"},
                                       {"volume", "bigint"}}));
  made.set_values("bars", "symbol", {"AAA", "BBB"});
  made.set_dates("bars", "timestamp", "2022-01-03", "2024-06-28");
  made.add(test::make_dataset("annual",
                              {{"id", "bigint"},
                               {"row_label", "text"},
                               {"column_label", "text"},
                               {"period", "text"},
                               {"value", "numeric"},
                               {"unit", "text"}},
                              R"({"report": true})"));
  made.set_facts("annual", {{1, "net sales", "2009", "2009", "120", "$ millions", 6, 1, 1, ""},
                            {2, "net sales", "2008", "2008", "100", "$ millions", 6, 1, 2, ""}});
  return made;
}

Catalog& catalog() {
  static test::FakeCatalog only = make_catalog();
  return only;
}

void compile_plan(const Plan& plan) {
  const CheckedPlan checked = check(plan, catalog());
  require(!compile(checked, catalog(), Periods::fixed).empty(), "a checked plan compiles");
  require(!describe_plan(checked, catalog(), "en").empty(), "a checked plan can be described");
}

// A conversation: questions with | between them.
void converse(const std::string& text) {
  Turns turns;
  for (std::string asked : split(text, '|')) {
    if (!turns.empty() && turns.back().clarification) asked = resume(asked, turns.back(), catalog());
    const Question question = read_question(asked, catalog(), dataset_in_mind(turns, catalog()));
    const auto decision = plan_with_rules(question, turns, catalog());
    if (const auto* pass = std::get_if<Pass>(&decision)) throw Refusal(pass->refusal);
    const auto& proposal = std::get<Proposal>(decision);
    Turn& turn = turns.emplace_back();
    turn.question = asked;
    turn.notes = proposal.notes;
    if (const auto* back = std::get_if<Clarification>(&proposal.content)) turn.clarification = *back;
    if (const auto* plan = std::get_if<Plan>(&proposal.content)) {
      compile_plan(*plan);
      turn.plan = *plan;
      turn.columns = {"value"};
      turn.value = "1";
      turn.first_rows = {{turn.value}};
      turn.row_count = 1;
    }
  }
}

void read_any_expression(const std::string& text) {
  const Expr expr = parse_expr(text);
  const std::string printed = expr_text(expr);
  try {
    require(parse_expr(printed) == expr, "an expression reads back the same");
  } catch (const Error& error) {
    require(error.sqlstate == "54000", "a printed expression can be read");
  }
}

void define(const std::string& text) {
  const Json change = parse_json(text);
  check_shape(change);
  Table table = test::make_table("holdings", holdings);
  merge_change(table.definition, change);
  validate_change(table, change, {[](const std::string&) { return std::nullopt; }, [](const Expr&) {}});
  build_dataset(table);
}

// A provider that answers every call with one text, beside a database with no rows.
class Outside final : public Http, public Database {
 public:
  explicit Outside(const std::string& reply) {
    response_.status = 200;
    response_.body = json_text({{"choices", Json::array({{{"message", {{"content", reply}}}}})}});
  }

  HttpResponse post(const HttpRequest&) override { return response_; }
  void sleep(std::chrono::milliseconds) override {}

  Rows query(const std::string&, const std::vector<Cell>&) override { return {}; }
  Rows execute(const std::string&, const std::vector<Cell>&) override { return {}; }
  GuardedRows run_guarded(const std::string&, const std::vector<Readable>&, std::size_t) override {
    return {};
  }
  QueryFacts inspect(const std::string&, const std::vector<Readable>&) override {
    throw Refusal(Reason::not_allowed, "There is no PostgreSQL to read SQL.");
  }
  std::uint64_t version() override { return 1; }
  std::optional<std::uint64_t> rows_digest(std::uint32_t) override { return std::nullopt; }
  SchemaChanges schema_changes(std::uint64_t) override { return {}; }
  std::uint32_t role() override { return 1; }
  bool writable() override { return false; }
  Date today() override { return {}; }
  void notice(const std::string&, const std::string&) override {}
  void check_for_interrupts() override {}

 private:
  HttpResponse response_;
};

void take_reply(const std::string& reply) {
  static const Question question = read_question("total quantity by fund", catalog(), nullptr);
  Settings settings;
  settings.provider = Provider::llama;
  settings.endpoint = "http://model.invalid";
  settings.llm_trust = reply.size() % 4 == 0 ? Trust::low : Trust::sql;
  Outside around(reply);
  LlmUsage usage;
  plan_with_llm({around, around, catalog(), settings, usage}, question, {}, [](const Proposal& proposal) {
    if (const auto* plan = std::get_if<Plan>(&proposal.content)) compile_plan(*plan);
  });
}

void decode_response(const std::string& body) {
  decode_error(body);
  bool usable = false;
  for (const Provider provider : {Provider::openai, Provider::anthropic, Provider::bedrock}) {
    usable = decode_completion(provider, body).fault.empty() || usable;
  }
  if (!usable) throw Refusal(Reason::llm_failed, "no provider's format");
}

Texts words_in(const Texts& texts) {
  Texts words;
  for (const std::string& text : texts) {
    for (const std::string& word : split(text, ' ')) words.push_back(word);
  }
  return words;
}

const Texts questions = {
    "How many holdings does Alder have? | and Birch 1? | same but by security",
    "top 3 funds by market value in Q2 2024 | only those over 2.5m | the second one",
    "average price of Acme where quantity is between 10 and 20 excluding Alder | Acme Corp",
    "compare market value of Alder vs Birch 11 last month",
    "what share of market value is in securities containing \"bond\"?",
    "monthly volume of AAA since March 2023 | and the month before",
    "days when AAA closed up more than 2% | how many?",
    "longest streak of down days for BBB in 2023",
    "14 day RSI of AAA on 2024-06-04",
    "what was the percentage change in net sales from 2008 to 2009? | divided by 2",
    "Сколько позиций у Alder за прошлый год?",
    "what can I ask? | thanks"};

const Texts expressions = {"100 * filter(mv_base, secname in ('Acme Corp', 'O''Neil')) / mv_base",
                           "not (qty between -1 and 2.5 or \"price\" is not null)",
                           "if(count(distinct s1.secname) != 0, -(1 - 2), count(*))"};

const Texts plan_words =
    words_in({"( ) , ' \" . * / - = < and or not in as desc null s1 s2 t1 qty price close asofdate timestamp "
              "symbol holdings bars",
              "sum(qty) count() prev(close,2) sma(close,3) rsi(close,14) share(qty) rank(qty) "
              "streak(close>open) week(timestamp)",
              "during(asofdate,'2024') filter( round( power( if( contains( running_total( limit offset "
              "limit_per having each_row",
              "formula hidden role measure time rollup names fields conditions synonyms repeated_per subject "
              "snapshots"});

const Texts plans = {
    R"j({"version": 1, "steps": [{"name": "s1", "from": "holdings", "where": ["secname <> 'Acme Corp'"],
         "by": ["portfolioname"], "select": ["sum(qty) as q", "share(mv_base)"], "having": ["q > 1"], "order": ["q desc"], "limit": 2}]})j",
    R"j({"steps": [{"name": "s1", "from": "bars", "where": ["symbol = 'AAA'", "during(timestamp, '2023')"],
         "by": ["day(timestamp)"], "select": ["high - low as r", "ema(close, 5)"]}, {"name": "s2", "from": "s1", "select": ["avg(r) as a"]},
         {"name": "s3", "select": ["s2.a * 2"]}]})j",
    R"j({"steps": [{"name": "s1", "from": "holdings", "each_row": true, "select": ["secname", "qty * price"], "offset": 1}]})j"};

const Texts definitions = {
    R"j({"label": "lots", "time": "asofdate", "snapshots": true, "subject": "portfolioname",
         "names": {"portfolioname": {"Trees": ["Alder", "Birch 1"]}}, "notes": "text"})j",
    R"j({"fields": {"cost": {"formula": "sum(qty * price)", "synonyms": ["outlay"]},
         "twice": {"formula": "2 * cost"}, "price": {"rollup": "avg", "unit": "$"}, "pl_ytd": {"hidden": true}}})j"};

const Texts replies = {
    R"j({"readings": [{"words": "total", "meaning": "sum"}], "follows_up": false, "kind": "plan", "steps": [{"name": "s1",
         "from": "holdings", "where": [], "by": ["portfolioname"], "select": ["sum(qty)"], "order": [], "limit": 0}], "sql": ""})j",
    R"j({"kind": "clarify", "text": "Which fund?", "choices": ["Alder", "Birch"]})j",
    "```json\n{\"kind\": \"concept\", \"text\": \"A lot is 1 purchase.\"}\n```",
    R"j({"kind": "sql", "sql": "SELECT 1", "text": ""})j"};

const Texts responses = {
    R"({"choices": [{"message": {"content": "a", "tool_calls": [{"function": {"arguments": "{}"}}]}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 5, "completion_tokens": 2}})",
    R"({"content": [{"type": "text", "text": "a"}, {"input": {"kind": "plan"}}], "stop_reason": "end_turn", "usage": {"input_tokens": 5}})",
    R"({"output": {"message": {"content": [{"toolUse": {"input": {}}}]}}, "stopReason": "tool_use", "usage": {"inputTokens": 5}})",
    R"([{"error": {"message": "no", "code": "insufficient_quota", "details": {"error_code": 1}}}])"};

}  // namespace

std::vector<Target> language_targets() {
  Texts question_words = words_in(questions);
  for (const std::string& word : words_of(resources().at("lexicon/en.txt"))) question_words.push_back(word);
  return {{"questions", 150, questions, question_words, converse},
          {"expressions", 1000, expressions, plan_words, read_any_expression},
          {"plans", 300, plans, plan_words,
           [](const std::string& text) { compile_plan(plan_from_json(parse_json(text))); }},
          {"definitions", 40, definitions, plan_words, define},
          {"replies", 60, replies, plan_words, take_reply},
          {"responses", 300, responses, {"length", "refusal", "content", "0", "[", "{"}, decode_response}};
}

}  // namespace fundqa::fuzz
