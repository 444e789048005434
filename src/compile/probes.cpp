#include "compile/probes.h"

#include <algorithm>

#include "base/text.h"
#include "compile/step_sql.h"
#include "plan/typing.h"

namespace fundqa {
namespace {

using Kind = Probe::Kind;

Term call_on(const std::string& function, const std::vector<Term>& args) {
  return typed_call(Expr::call(function, std::vector<Expr>(args.size())), args);
}

std::optional<Term> plain_column(const Dataset& dataset, const std::string& name) {
  const Field* field = dataset.field(name);
  if (field == nullptr || field->formula) return std::nullopt;
  return column_term(dataset, *field);
}

// Each aggregate slows a scan of a whole large table by a tenth or so, and there the catalog knows the dates.
bool scans_whole_large_table(const Query& query) {
  return query.grouped && !is_small(*query.dataset) && query.where.empty();
}

std::vector<std::pair<Kind, Term>> row_probes(const Query& query) {
  const Dataset& dataset = *query.dataset;
  const auto over_group = [&](const std::string& function, const Term& value) {
    return query.grouped ? Term::of(Term::Kind::aggregate, function, value, {value}) : value;
  };
  std::vector<std::pair<Kind, Term>> probes = {
      {Kind::rows, query.grouped ? call_on("count", {}) : Term::integer(1)}};
  if (scans_whole_large_table(query)) return probes;
  if (const std::optional<Term> time = plain_column(dataset, dataset.time); time && time->is_temporal()) {
    probes.emplace_back(Kind::first_day, call_on("day", {over_group("min", *time)}));
    probes.emplace_back(Kind::last_day, call_on("day", {over_group("max", *time)}));
  }
  const std::optional<Term> id = plain_column(dataset, dataset.row_id);
  if (id && (is_small(dataset) || !query.grouped || id->is_numeric() || id->type == FieldType::text)) {
    probes.emplace_back(Kind::ids, over_group(is_small(dataset) ? "sample" : "min", *id));
  }
  return probes;
}

// What is odd about a lone total or average.
std::vector<std::pair<Kind, Term>> figure_probes(const Query& query) {
  const Term& figure = query.columns[0].term;
  const bool adds = figure.kind == Term::Kind::aggregate && (figure.text == "sum" || figure.text == "avg");
  if (!adds || query.columns.size() > 1 || !is_small(*query.dataset)) return {};
  const Term& value = figure.args[0];
  Term blanks = call_on("count", {});
  blanks.filter = figure.filter;
  blanks.filter.push_back(
      Term::test("=", {call_on("coalesce", {value, Term::integer(0)}), Term::integer(0)}));
  if (figure.text == "avg") return {{Kind::blanks, blanks}};
  Term largest = call_on("max", {call_on("abs", {value})});
  largest.filter = figure.filter;
  const Term share = call_on("/", {call_on("*", {Term::integer(100), largest}), call_on("abs", {figure})});
  return {{Kind::blanks, blanks}, {Kind::largest_share, share}};
}

class Prober {
 public:
  Prober(const CheckedPlan& checked, Catalog& catalog, bool alone)
      : queries_(checked.queries()), catalog_(catalog), tables_(queries_), alone_(alone) {}

  ProbedSql write() {
    for (std::size_t step = 0; step + 1 < queries_.size(); ++step)
      tables_.add(queries_[step].name, write_step(step));
    Select select = write_step(queries_.size() - 1);
    if (alone_) select = {};
    if (!queries_.back().grouped) probe_operands();
    for (const auto& [probe, sql] : shared_) {
      probes_.push_back(probe);
      select.columns.push_back(sql + " AS " + probe_name());
    }
    return {tables_.before(select.text()), probes_};
  }

 private:
  // No output can have such a name by accident.
  std::string probe_name() { return "fundqa_probe_" + std::to_string(++names_given_); }

  void share(Kind kind, std::size_t step, const std::string& sql, const std::string& column = {}) {
    shared_.emplace_back(Probe{kind, step, false, column}, sql);
  }

  // Sums up probes that are columns of a part of the step.
  void share_columns(std::size_t step, const std::vector<Kind>& kinds,
                     const std::vector<QueryColumn>& columns, const std::string& table) {
    for (std::size_t at = 0; at < kinds.size(); ++at) {
      const std::string& name = columns[at].name;
      const std::string from = " FROM " + table;
      if (kinds[at] != Kind::ids) {
        const char* function = kinds[at] == Kind::rows        ? "sum("
                               : kinds[at] == Kind::first_day ? "min("
                                                              : "max(";
        share(kinds[at], step, "(SELECT " + (function + name) + ")" + from + ")");
      } else if (columns[at].term.text == "sample") {
        share(Kind::ids, step, "(SELECT " + name + from + " ORDER BY " + columns[0].name + " DESC LIMIT 1)");
      } else {
        share(Kind::ids, step, "ARRAY(SELECT " + name + from + " LIMIT 5)");
      }
    }
  }

  void probe_whole_table(std::size_t step) {
    const Dataset& dataset = *queries_[step].dataset;
    if (const std::optional<Term> id = plain_column(dataset, dataset.row_id)) {
      share(Kind::ids, step,
            "ARRAY(SELECT " + quote_identifier(id->text) + " FROM " + dataset.relation + " LIMIT 5)");
    }
  }

  void probe_operands() {
    const TermWriter writer(nullptr, catalog_, Periods::fixed);
    std::vector<Term> operands;
    for (const Query& query : queries_) {
      if (query.dataset != nullptr || !query.from.empty()) continue;
      for (const QueryColumn& column : query.columns) {
        column.term.visit([&](const Term& term) {
          if (term.kind == Term::Kind::lookup) add_once(operands, term);
        });
      }
    }
    for (const Term& operand : operands) {
      const auto step = static_cast<std::size_t>(std::ranges::find(queries_, operand.table, &Query::name) -
                                                 queries_.begin());
      share(Kind::operand, step, writer.sql(operand), operand.text);
    }
  }

  void probe_per_row(Query& query, Kind kind, const Term& term) {
    probes_.push_back({kind, queries_.size() - 1, true, {}});
    query.columns.push_back({probe_name(), term});
  }

  Select write_step(std::size_t step) {
    Query query = queries_[step];
    const bool shown = step + 1 == queries_.size() && !alone_;
    const bool keeps_all_groups =
        query.grouped && query.having.empty() && query.in_period.empty() && !query.limit && query.offset == 0;
    std::vector<Kind> kinds;
    std::vector<QueryColumn> columns;
    if (query.dataset != nullptr) {
      if (scans_whole_large_table(query)) probe_whole_table(step);
      const bool per_row = shown && (is_plain_list(query) || (keeps_all_groups && !query.has_windows()));
      for (const auto& [kind, term] : row_probes(query)) {
        if (per_row) {
          probe_per_row(query, kind, term);
        } else {
          kinds.push_back(kind);
          columns.push_back({probe_name(), term});
        }
      }
      if (shown) {
        for (const auto& [kind, term] : figure_probes(queries_[step])) probe_per_row(query, kind, term);
      }
    }
    bool test_tie = query.limit && query.ranked_by > 0;
    if (test_tie && shown && query.limit_per.empty()) {
      for (std::size_t at = 0; at < query.ranked_by; ++at)
        probe_per_row(query, Kind::sort_key, query.order[at].term);
      ++*query.limit;
      test_tie = false;
    }
    if (is_plain_list(query)) {
      if (test_tie && is_small(*query.dataset))
        share(Kind::tie, step, StepWriter(query, tables_, catalog_, Periods::fixed).tie_test());
      query.columns.insert(query.columns.end(), columns.begin(), columns.end());
      const Select list = StepWriter(query, tables_, catalog_, Periods::fixed).select(shown);
      if (alone_ && step + 1 == queries_.size()) tables_.add(query.name, list);
      share_columns(step, kinds, columns, quote_identifier(query.name));
      return list;
    }
    StepWriter writer(query, tables_, catalog_, Periods::fixed);
    if (!columns.empty()) share_columns(step, kinds, columns, writer.add_first_layer(columns));
    if (test_tie) share(Kind::tie, step, writer.tie_test());
    return writer.select(shown);
  }

  const std::vector<Query>& queries_;
  Catalog& catalog_;
  CommonTables tables_;
  bool alone_;
  int names_given_ = 0;
  std::vector<Probe> probes_;
  std::vector<std::pair<Probe, std::string>> shared_;
};

// The step as a list of the rows that it uses. Where steps read different tables, only an id fits them all.
Query source_rows(const Query& query, bool labelled, bool ids_only) {
  const Dataset& dataset = *query.dataset;
  Query rows;
  if (is_plain_list(query)) rows = query;
  rows.name = query.name;
  rows.dataset = query.dataset;
  rows.joins = query.joins;
  rows.where = query.where;
  rows.columns.clear();
  if (labelled) rows.columns.push_back({"plan_step", Term::string(query.name)});
  if (ids_only) rows.columns.push_back({"dataset", Term::string(dataset.name)});
  for (const Field& field : dataset.fields) {
    if (!field.formula && !ids_only) rows.columns.push_back({field.name, column_term(dataset, field)});
  }
  return rows;
}

}  // namespace

bool is_plain_list(const Query& query) {
  return query.dataset != nullptr && !query.grouped && query.limit_per.empty() && !query.has_windows();
}

ProbedSql compile_probed(const CheckedPlan& checked, Catalog& catalog) {
  return Prober(checked, catalog, false).write();
}

ProbedSql compile_probes_alone(const CheckedPlan& checked, Catalog& catalog) {
  return Prober(checked, catalog, true).write();
}

std::string compile_laggards(const Dataset& dataset, std::size_t limit) {
  const std::string time = quote_identifier(dataset.time);
  Select select;
  select.columns = select.group_by = select.order_by = {quote_identifier(dataset.subject) + "::text"};
  select.from = dataset.relation;
  select.where = {time + " < $1::date + 1"};
  if (!is_small(dataset)) {
    select.where.push_back(time + " >= (SELECT max(" + time + ") FROM " + dataset.relation + " WHERE " +
                           time + " < $1::date)");
  }
  select.having = {"max(" + time + ") < $1::date"};
  select.limit = limit;
  return select.text();
}

std::string compile_source(const CheckedPlan& checked, Catalog& catalog, std::optional<std::size_t> head) {
  const std::vector<Query>& queries = checked.queries();
  std::vector<const Query*> readers;
  for (const Query& query : queries) {
    if (query.dataset != nullptr) readers.push_back(&query);
  }
  const bool ids_only =
      std::ranges::any_of(readers, [&](const Query* query) { return query->dataset != readers[0]->dataset; });
  CommonTables tables(queries);
  std::size_t steps_written = 0;
  std::vector<std::string> parts;
  for (const Query* reader : readers) {
    const Query rows = source_rows(*reader, readers.size() > 1, ids_only);
    const auto uses_steps = [](const Term& term) {
      return term.kind == Term::Kind::lookup || term.kind == Term::Kind::member;
    };
    if (rows.any_result(uses_steps) ||
        std::ranges::any_of(rows.where, [&](const Term& test) { return test.any(uses_steps); })) {
      for (; &queries[steps_written] != reader; ++steps_written) {
        const Query& earlier = queries[steps_written];
        tables.add(earlier.name, StepWriter(earlier, tables, catalog, Periods::fixed).select(false));
      }
    }
    const bool cut = head && reader == &queries.back() && is_plain_list(*reader);
    Select select = StepWriter(rows, tables, catalog, Periods::fixed).select(cut);
    if (cut) select.limit = head;
    if (ids_only) {
      const std::optional<Term> id = plain_column(*reader->dataset, reader->dataset->row_id);
      select.columns.push_back((id ? TermWriter(reader, catalog, Periods::fixed).sql(*id) : "NULL") +
                               "::text AS row_id");
    }
    parts.push_back(readers.size() == 1 ? select.text() : "(" + select.text() + ")");
  }
  return tables.before(join(parts, "\nUNION ALL\n"));
}

}  // namespace fundqa
