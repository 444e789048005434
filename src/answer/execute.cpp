#include "answer/execute.h"

#include <algorithm>

#include "answer/program.h"
#include "answer/sentence.h"
#include "answer/warnings.h"
#include "base/text.h"
#include "compile/compile.h"
#include "compile/probes.h"

namespace fundqa {
namespace {

bool is_all_null(const Rows& rows, const std::vector<std::size_t>& columns) {
  return std::ranges::all_of(rows.cells, [&](const std::vector<Cell>& row) {
    return std::ranges::none_of(columns, [&](std::size_t at) { return row[at].has_value(); });
  });
}

// The columns that the question is after: the figures, or all if there are none.
std::vector<std::size_t> wanted_columns(const Query& query) {
  const bool has_figures = !std::ranges::all_of(query.columns, &QueryColumn::is_key);
  std::vector<std::size_t> wanted;
  for (std::size_t at = 0; at < query.columns.size(); ++at) {
    if (!has_figures || !query.columns[at].is_key) wanted.push_back(at);
  }
  return wanted;
}

bool only_counts(const Query& query) {
  return std::ranges::all_of(query.aggregates(),
                             [](const Term* aggregate) { return aggregate->text.starts_with("count"); });
}

// Zero is an answer, and so is a search that finds nothing. A figure that does not exist is not.
void require_figures(const CheckedPlan& checked, const Evidence& evidence, Catalog& catalog) {
  const Query& query = checked.queries().back();
  const Step& step = checked.plan().steps.back();
  const Rows& rows = evidence.rows;
  const std::vector<std::size_t> wanted = wanted_columns(query);
  const bool no_rows_read = evidence.rows_used() == 0 && !datasets_of(checked).empty();
  const bool needs_rows = query.grouped && step.having.empty() && !only_counts(query);
  const bool is_listing = step.each_row && rows.cells.size() > 1 && query.columns.size() > wanted.size();
  const bool is_null = !rows.cells.empty() && !is_listing && is_all_null(rows, wanted);
  const bool is_absent = needs_rows && (no_rows_read || (rows.cells.empty() && query.offset == 0));
  if (!is_null && !is_absent) return;

  const Describer describer(checked, catalog, Phrasebook::of("en"), nullptr);
  const std::size_t last = checked.queries().size() - 1;
  if ((no_rows_read || rows.cells.empty()) && !step.from.empty()) {
    throw Refusal(Reason::not_in_data,
                  spaced({"There are no", describer.source_noun(last), describer.scope(last)}) + ".");
  }
  const bool divides =
      query.columns[wanted[0]].term.any([](const Term& term) { return term.is_scalar("/"); });
  throw Refusal(
      Reason::not_in_data,
      spaced({"There is no", describer.column_words(wanted[0], last), describer.scope(last)}) +
          (divides ? ": a figure is missing, or the divisor is zero." : ": the figure is missing."));
}

bool is_figure(const Rows& rows, std::size_t column) {
  return rows.columns[column].kind == Column::Kind::number && has_digit(rows.cells[0][column].value_or(""));
}

Json result_provenance(const Rows& rows, const std::vector<const Dataset*>& tables) {
  Json provenance = {{"tables", Json::array()}, {"columns", Json::array()}, {"truncated", rows.truncated}};
  for (const Dataset* table : tables) provenance["tables"].push_back(table->name);
  const std::vector<std::string> keys = row_keys(rows);
  for (std::size_t at = 0; at < keys.size(); ++at)
    provenance["columns"].push_back({{"name", keys[at]}, {"type", rows.columns[at].type}});
  return provenance;
}

void add_rows_used(Json& provenance, const CheckedPlan& checked, const Evidence& evidence, Catalog& catalog) {
  constexpr std::size_t most_ids = 10;
  DateRange days;
  std::vector<Json> ids;
  for (const StepEvidence& step : evidence.steps) {
    if (step.days.first) days.first = std::min(*step.days.first, days.first.value_or(*step.days.first));
    days.last = std::max(days.last, step.days.last);
    for (const Json& id : step.ids) add_once(ids, id);
  }
  ids.resize(std::min(ids.size(), most_ids));
  provenance["rows_used"] = evidence.rows_used();
  provenance["date_range"] =
      days.first && days.last ? Json::array({iso_date(*days.first), iso_date(*days.last)}) : Json();
  provenance["sample_row_ids"] = ids;
  const std::optional<std::size_t> head =
      evidence.rows.truncated ? std::optional(evidence.rows.cells.size()) : std::nullopt;
  if (const std::string source = compile_source(checked, catalog, head); !source.empty())
    provenance["source_sql"] = source;
}

// The one sum that is not what it seems: that of a figure which is repeated on several rows.
void add_substitutions(std::vector<std::string>& assumptions, const CheckedPlan& checked) {
  for (std::size_t at = 0; at < checked.queries().size(); ++at) {
    const Query& query = checked.queries()[at];
    Step step = checked.plan().steps[at];
    if (query.dataset == nullptr || !query.grouped) continue;
    for (const Field& field : query.dataset->fields) {
      if (field.adds_as.empty()) continue;
      const auto names_it = [&](const Expr* expr) {
        return expr->any([&](const Expr& part) { return part == Expr::name(field.name); });
      };
      const auto is_its_part = [&](const Term& term) {
        return term.kind == Term::Kind::column && term.text == field.adds_as;
      };
      if (std::ranges::none_of(expressions_of(step), names_it) || !query.any_result(is_its_part)) continue;
      add_once(assumptions, field.name + " repeats on every row of one " + field.repeated_per + ", so " +
                                field.adds_as + " is added up instead.");
    }
  }
}

std::string first_rows_of(const std::string& sql, std::size_t rows) {
  const std::string_view select = trim(sql);
  return "SELECT * FROM (\n" + std::string(select.substr(0, select.find_last_not_of("; \t\r\n") + 1)) +
         "\n) result LIMIT " + std::to_string(rows);
}

}  // namespace

Answer answer_from_plan(const CheckedPlan& checked, const Execution& execution) {
  Catalog& catalog = execution.catalog;
  Evidence evidence = gather_evidence(checked, execution);
  require_figures(checked, evidence, catalog);
  const Rows& rows = evidence.rows;
  const Query& query = checked.queries().back();

  Answer answer;
  answer.status = Status::answered;
  answer.answer = plan_sentence(checked, evidence, Phrasebook::of(execution.language), catalog);
  answer.intent = checked.intent();
  answer.plan = plan_to_json(checked.plan());
  answer.sql = rows.truncated ? compile_head(checked, catalog, rows.cells.size())
                              : compile(checked, catalog, Periods::fixed);
  const std::vector<std::size_t> wanted = wanted_columns(query);
  if (rows.cells.size() == 1 && !rows.truncated && wanted.size() == 1 && !query.columns[wanted[0]].is_key &&
      is_figure(rows, wanted[0])) {
    answer.value = rows.cells[0][wanted[0]];
    answer.unit = unit_of(checked, checked.queries().size() - 1, wanted[0], catalog);
  }

  std::vector<std::string> assumptions = execution.assumptions;
  for (const std::string& assumption : checked.assumptions()) add_once(assumptions, assumption);
  add_substitutions(assumptions, checked);
  Json& provenance = answer.provenance = result_provenance(rows, datasets_of(checked));
  add_rows_used(provenance, checked, evidence, catalog);
  provenance["assumptions"] = assumptions;
  provenance["warnings"] = warnings_for(checked, evidence, execution);
  const Describer describer(checked, catalog, Phrasebook::of("en"), &evidence);
  if (Json program = program_of(checked, evidence, describer, catalog); !program.is_null())
    provenance["program"] = std::move(program);
  answer.rows = std::move(evidence.rows);
  return answer;
}

Answer answer_from_sql(const std::string& sql, const Execution& execution) {
  GuardedRows result =
      execution.database.run_guarded(sql, readable_relations(execution.catalog), execution.settings.max_rows);
  const Rows& rows = result.rows;
  if (rows.columns.empty()) throw Refusal(Reason::invalid_plan, "The query has no columns.");
  std::vector<std::size_t> all;
  std::vector<std::size_t> numbers;
  for (std::size_t at = 0; at < rows.columns.size(); ++at) {
    all.push_back(at);
    if (rows.columns[at].kind == Column::Kind::number) numbers.push_back(at);
  }
  if (!rows.cells.empty() && is_all_null(rows, numbers.empty() || rows.cells.size() > 1 ? all : numbers)) {
    throw Refusal(Reason::not_in_data,
                  "The query gives no figure: no row matches, a value is missing, or a divisor is zero.");
  }
  std::vector<const Dataset*> tables;
  for (const DatasetPtr& dataset : execution.catalog.datasets()) {
    if (contains(result.relations, dataset->oid)) tables.push_back(dataset.get());
  }

  const bool one_row = rows.cells.size() == 1 && !rows.truncated;
  Answer answer;
  answer.status = Status::answered;
  answer.answer = rows_sentence(rows, Phrasebook::of(execution.language));
  if (one_row && numbers.size() == 1 && is_figure(rows, numbers[0])) answer.value = rows.cells[0][numbers[0]];
  answer.intent = one_row && !numbers.empty() ? "aggregate" : "list";
  answer.sql = rows.truncated ? first_rows_of(sql, rows.cells.size()) : sql;
  answer.plan = {{"version", 1}, {"sql", sql}};
  answer.provenance = result_provenance(rows, tables);
  if (tables.empty()) answer.provenance["rows_used"] = 0;
  answer.provenance["assumptions"] = execution.assumptions;
  answer.provenance["warnings"] = rows.truncated ? Json::array({truncation_warning(rows)}) : Json::array();
  answer.rows = std::move(result.rows);
  return answer;
}

std::string describe_plan(const CheckedPlan& checked, Catalog& catalog, const std::string& language) {
  const Phrasebook& book = Phrasebook::of(language);
  const Describer describer(checked, catalog, book, nullptr);
  return capitalized(with_order(describer.summary(checked.queries().size() - 1), describer, checked, book)) +
         ".";
}

}  // namespace fundqa
