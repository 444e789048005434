#include "answer/program.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/decimal.h"
#include "base/text.h"
#include "plan/fact_step.h"

namespace fundqa {
namespace {

// The step and the column that a lookup reads.
std::pair<std::size_t, std::size_t> place_of(const Term& lookup, const CheckedPlan& checked) {
  const auto query = std::ranges::find(checked.queries(), lookup.table, &Query::name);
  const auto column = std::ranges::find(query->columns, lookup.text, &QueryColumn::name);
  return {query - checked.queries().begin(), column - query->columns.begin()};
}

class Units {
 public:
  Units(const CheckedPlan& checked, Catalog& catalog) : checked_(checked), catalog_(catalog) {}

  std::string of_column(std::pair<std::size_t, std::size_t> place) {
    if (const auto known = known_.find(place); known != known_.end()) return known->second;
    const Step& step = checked_.plan().steps[place.first];
    const QueryColumn& column = checked_.queries()[place.first].columns[place.second];
    if (const std::optional<Fact> fact = fact_read_by(step, catalog_)) return fact->unit;
    if (!step.from.empty()) return column.term.unit;
    if (column.name == "percent") return "%";
    if (contains(std::array{"thousands", "millions", "billions"}, column.name)) {
      std::string currency;
      column.term.visit([&](const Term& part) {
        if (part.kind != Term::Kind::lookup) return;
        const std::string unit = of_term(part);
        currency = unit.substr(0, unit.find(' '));
      });
      return spaced({words_of(currency).empty() && currency != "%" ? currency : "", column.name});
    }
    return known_[place] = of_term(column.term);
  }

 private:
  std::string of_term(const Term& term) {
    if (term.kind == Term::Kind::lookup) return of_column(place_of(term, checked_));
    if (!contains(std::array{"+", "-", "neg", "abs", "greatest", "least"}, term.text)) return term.unit;
    std::vector<std::string> units;
    for (const Term& arg : term.args) {
      if (!arg.is_constant()) add_once(units, of_term(arg));
    }
    return units.size() == 1 && term.kind == Term::Kind::scalar && !units[0].empty() ? units[0] : term.unit;
  }

  const CheckedPlan& checked_;
  Catalog& catalog_;
  std::map<std::pair<std::size_t, std::size_t>, std::string> known_;
};

class ProgramWriter {
 public:
  ProgramWriter(const CheckedPlan& checked, const Evidence& evidence, const Describer& describer,
                Catalog& catalog)
      : checked_(checked), evidence_(evidence), describer_(describer), catalog_(catalog) {}

  Json write() {
    for (const QueryColumn& column : checked_.queries().back().columns) operand(column.term);
    if (steps_.empty()) return {};
    return {{"steps", join(steps_, ", ")}, {"operands", operands_}};
  }

 private:
  // A figure, or the number of the step that gives it.
  std::string operand(const Term& term) {
    static const std::map<std::string, std::string> names = {
        {"+", "add"},      {"-", "subtract"},       {"*", "multiply"},   {"/", "divide"},   {"neg", "negate"},
        {">", "greater"},  {"<", "less"},           {">=", "at_least"},  {"<=", "at_most"}, {"=", "equal"},
        {"<>", "unequal"}, {"greatest", "maximum"}, {"least", "minimum"}};
    if (term.kind == Term::Kind::lookup) return looked_up(term);
    if (term.args.empty()) return term.text;
    std::vector<std::string> args;
    for (const Term& arg : term.args) args.push_back(operand(arg));
    const auto name = names.find(term.text);
    const std::string step = (name == names.end() ? term.text : name->second) + "(" + join(args, ", ") + ")";
    add_once(steps_, step);
    return "#" + std::to_string(std::ranges::find(steps_, step) - steps_.begin());
  }

  std::string looked_up(const Term& lookup) {
    const auto place = place_of(lookup, checked_);
    if (const auto known = written_.find(place); known != written_.end()) return known->second;
    const Step& step = checked_.plan().steps[place.first];
    if (step.from.empty())
      return written_[place] = operand(checked_.queries()[place.first].columns[place.second].term);
    const auto found = evidence_.operands.find({lookup.table, lookup.text});
    const std::string value =
        found == evidence_.operands.end() ? "null" : without_padding(found->second.value_or("null"));
    Json source = {
        {"value", value}, {"step", step.name}, {"source", describer_.figure_words(step.name, lookup.text)}};
    if (const std::optional<Fact> fact = fact_read_by(step, catalog_); fact && fact->row > 0) {
      source["cell"] = {{"row", fact->row}, {"column", fact->column}};
    }
    operands_.push_back(source);
    return written_[place] = value;
  }

  const CheckedPlan& checked_;
  const Evidence& evidence_;
  const Describer& describer_;
  Catalog& catalog_;
  std::vector<std::string> steps_;
  Json operands_ = Json::array();
  std::map<std::pair<std::size_t, std::size_t>, std::string> written_;
};

}  // namespace

std::optional<Fact> fact_read_by(const Step& step, Catalog& catalog) {
  const Dataset* report = catalog.find(step.from);
  if (report == nullptr || !report->report) return std::nullopt;
  const std::vector<Fact> facts = catalog.facts(*report);
  const Fact* fact = fact_of(step, facts);
  return fact == nullptr ? std::nullopt : std::optional(*fact);
}

std::string unit_of(const CheckedPlan& checked, std::size_t step, std::size_t column, Catalog& catalog) {
  return Units(checked, catalog).of_column({step, column});
}

Json program_of(const CheckedPlan& checked, const Evidence& evidence, const Describer& describer,
                Catalog& catalog) {
  if (!checked.plan().steps.back().from.empty()) return {};
  return ProgramWriter(checked, evidence, describer, catalog).write();
}

}  // namespace fundqa
