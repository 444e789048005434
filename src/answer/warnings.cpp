#include "answer/warnings.h"

#include <algorithm>

#include "answer/phrasebook.h"
#include "base/text.h"
#include "compile/probes.h"

namespace fundqa {
namespace {

using Warnings = std::vector<std::string>;

void warn_of_odd_total(Warnings& warnings, const Evidence& evidence) {
  constexpr std::size_t fewest_rows = 10;  // among fewer, one row often stands out
  constexpr double dominant_percent = 50;
  const Phrasebook& book = Phrasebook::of("en");
  const std::size_t rows = evidence.steps.back().rows;
  if (rows < fewest_rows) return;
  if (evidence.largest_share && std::strtod(evidence.largest_share->c_str(), nullptr) >= dominant_percent) {
    warnings.push_back("One of the " + book.count(rows) + " rows is " +
                       book.exact_number(rounded(*evidence.largest_share, 0)) + "% the size of the total.");
  }
  if (evidence.blanks * 4 >= rows) {
    warnings.push_back("The figure is null or zero in " + book.count(evidence.blanks) + " of the " +
                       book.count(rows) + " rows.");
  }
}

void warn_of_partial_period(Warnings& warnings, const Term& during, Catalog& catalog) {
  const Term& time = during.args[0];
  if (time.field == nullptr || !time.plays(&Dataset::time) || !time.field->is_temporal() ||
      time.dataset->snapshots)
    return;
  const Period period = Period::parse(during.args[1].text).value();
  const DateRange asked = period.dates(period.is_relative() ? catalog.now(*time.dataset) : Date{});
  const DateRange held = catalog.date_range(*time.dataset, *time.field);
  const std::string start = "The period is only partly covered: " + time.dataset->name;
  if (asked.first && held.first > asked.first)
    add_once(warnings, start + " starts on " + iso_date(*held.first) + ".");
  if (held.last && asked.last > held.last)
    add_once(warnings, start + " ends on " + iso_date(*held.last) + ".");
}

void warn_of_missing_snapshots(Warnings& warnings, const Query& query, const StepEvidence& read,
                               const Execution& execution) {
  const auto is_newest = [](const Term& test) { return test.kind == Term::Kind::newest; };
  const auto newest = std::ranges::find_if(query.where, is_newest);
  if (newest == query.where.end()) return;
  const Dataset& dataset = *query.dataset;
  const Field* subject = dataset.field(dataset.subject);
  const Term& time = newest->args[0];
  if (subject == nullptr || subject->formula || !time.is_temporal() ||
      std::ranges::any_of(newest->apart, &Term::is_time))
    return;
  if (!pinned_values(query.where, &Dataset::subject).empty()) {
    if (read.days.first == read.days.last) return;
    return add_once(warnings, "Each " + subject->wording.label + " is taken at its own newest date, from " +
                                  iso_date(read.days.first.value()) + " to " +
                                  iso_date(read.days.last.value()) + ".");
  }
  const DateRange held = execution.catalog.date_range(dataset, *time.field);
  if (held.first == held.last || !read.days.last) return;
  constexpr std::size_t most_named = 5;
  const Rows lacking =
      execution.database.query(compile_laggards(dataset, most_named + 1), {iso_date(*read.days.last)});
  std::vector<std::string> names;
  for (const std::vector<Cell>& row : lacking.cells)
    names.push_back(names.size() < most_named ? row[0].value_or("") : "others");
  if (names.empty()) return;
  add_once(warnings, "Left out for having no rows on " + iso_date(*read.days.last) +
                         ", only earlier ones: " + Phrasebook::of("en").list(names) + ".");
}

// A value that was asked for by name, and has no row in the result.
void warn_of_missing_groups(Warnings& warnings, const Query& query, const Rows& rows) {
  if (query.keys.empty() || !query.having.empty() || query.limit || rows.truncated ||
      query.keys[0].type != FieldType::text)
    return;
  for (const Term& condition : query.where) {
    const Pinned pinned = pinned_by(condition);
    if (pinned.column == nullptr || *pinned.column != query.keys[0].args[0]) continue;
    for (const std::string& value : pinned.values) {
      if (std::ranges::none_of(rows.cells, [&](const std::vector<Cell>& row) { return row[0] == value; })) {
        warnings.push_back("No row matches for " + value + ".");
      }
    }
  }
}

}  // namespace

std::string truncation_warning(const Rows& rows) {
  return "The result is cut to its first " + std::to_string(rows.cells.size()) + " rows by fundqa.max_rows.";
}

std::vector<std::string> warnings_for(const CheckedPlan& checked, const Evidence& evidence,
                                      const Execution& execution) {
  Warnings warnings;
  if (evidence.rows.truncated) warnings.push_back(truncation_warning(evidence.rows));
  if (evidence.tie)
    warnings.emplace_back(
        "There is a tie at the cut: a row that is left out ranks the same as one that is kept.");
  warn_of_odd_total(warnings, evidence);
  warn_of_missing_groups(warnings, checked.queries().back(), evidence.rows);
  const auto check_period = [&](const Term& term) {
    if (term.is_scalar("during")) warn_of_partial_period(warnings, term, execution.catalog);
    return false;
  };
  for (std::size_t at = 0; at < checked.queries().size(); ++at) {
    const Query& query = checked.queries()[at];
    for (const Term& condition : query.where) condition.visit(check_period);
    std::ignore = query.any_result(check_period);
    warn_of_missing_snapshots(warnings, query, evidence.steps[at], execution);
  }
  return warnings;
}

}  // namespace fundqa
