#include "answer/sentence.h"

#include <algorithm>

#include "answer/program.h"
#include "base/text.h"

namespace fundqa {
namespace {

// A result as words: each row is its labels and its figures.
class RowWords {
 public:
  struct Heading {
    std::string words;
    Traits traits;
    bool is_label = false;
  };

  RowWords(const Rows& rows, std::vector<Heading> headings, const Phrasebook& book)
      : rows_(rows), headings_(std::move(headings)), book_(book) {}

  [[nodiscard]] const std::vector<Heading>& headings() const { return headings_; }
  [[nodiscard]] std::string value(std::size_t row, std::size_t column) const {
    return book_.value(rows_.cells[row][column], headings_[column].traits);
  }

  // A bare number or date says nothing beside others, so it takes its heading.
  [[nodiscard]] std::string labels(std::size_t row, bool all) const {
    const std::vector<std::size_t> chosen = columns(true, all);
    std::vector<std::string> parts;
    for (const std::size_t at : chosen) {
      const Traits& traits = headings_[at].traits;
      if (chosen.size() > 1 && !rows_.cells[row][at]) continue;
      const bool speaks = traits.type == FieldType::text || !traits.calendar.empty() ||
                          (chosen.size() <= 2 && traits.is_temporal());
      parts.push_back(spaced({speaks ? "" : headings_[at].words, value(row, at)}));
    }
    return join(parts, ", ");
  }

  [[nodiscard]] std::string figures(std::size_t row, bool all, bool headed) const {
    const std::vector<std::size_t> chosen = columns(false, all);
    std::vector<std::string> parts;
    for (const std::size_t at : chosen)
      parts.push_back(spaced({headed || chosen.size() > 1 ? headings_[at].words : "", value(row, at)}));
    return join(parts, ", ");
  }

  // The rows from `first` on, as far as a sentence can bear.
  [[nodiscard]] std::string entries(std::size_t first, bool headed) const {
    constexpr std::size_t most_entries = 12;
    const std::size_t count = rows_.cells.size();
    const std::size_t end = count <= most_entries ? count : first + 5;
    std::vector<std::string> parts;
    for (std::size_t row = first; row < end; ++row) {
      const std::string who = labels(row, count == 1);
      const std::string what = figures(row, count == 1, headed);
      parts.push_back(who.empty() || what.empty() ? who + what : spaced({who, "(" + what + ")"}));
    }
    return end == count ? join(parts, "; ")
                        : book_.say("list.more", {join(parts, "; "), book_.count(count - end)});
  }

 private:
  [[nodiscard]] std::vector<std::size_t> columns(bool labels, bool all) const {
    constexpr std::size_t most_columns = 4;
    std::vector<std::size_t> chosen;
    for (std::size_t at = 0; at < headings_.size() && (all || chosen.size() < most_columns); ++at) {
      if (headings_[at].is_label == labels) chosen.push_back(at);
    }
    return chosen;
  }

  const Rows& rows_;
  std::vector<Heading> headings_;
  const Phrasebook& book_;
};

bool is_count(const Term& term) { return term.kind == Term::Kind::aggregate && term.text == "count"; }

class SentenceWriter {
 public:
  SentenceWriter(const CheckedPlan& checked, const Evidence& evidence, const Phrasebook& book,
                 Catalog& catalog)
      : checked_(checked),
        evidence_(evidence),
        book_(book),
        catalog_(catalog),
        describer_(checked, catalog, book, &evidence),
        last_(checked.queries().size() - 1),
        step_(checked.plan().steps.back()),
        query_(checked.queries().back()),
        scope_(describer_.scope(last_)),
        rows_(evidence.rows, headings(), book) {}

  [[nodiscard]] std::string write() const {
    const std::size_t count = evidence_.rows.cells.size();
    if (count == 0) return book_.say("answer.none", {describer_.result_noun(last_), scope_});
    const auto figures = std::ranges::count(query_.columns, false, &QueryColumn::is_key);
    if (const std::optional<std::size_t> test = verdict_column()) return verdict(*test);
    if (count == 1 && step_.by.empty() && (!step_.each_row || query_.columns.size() == 1) &&
        step_.order.empty())
      return lone_row();
    if (is_ranking()) return ranking();
    if (count == 1 && figures == 1 && !step_.each_row && step_.having.empty()) {
      const std::string who = book_.say("scope.who", {rows_.labels(0, true)});
      const std::string figure = rows_.headings().back().words;
      const bool repeats = scope_.find(rows_.labels(0, true)) != std::string::npos;
      return capitalized(book_.say(
          "answer.figure", {figure, spaced({repeats ? "" : who, scope_}), rows_.figures(0, true, false)}));
    }
    if (step_.each_row || figures == 0 || !step_.having.empty()) {
      const std::string noun = describer_.result_noun(last_);
      return book_.say("answer.list", {book_.count(count), count == 1 ? book_.singular(noun) : noun, scope_,
                                       rows_.entries(0, true)});
    }
    std::string heading = describer_.summary(last_);
    if (!step_.limit_per.empty()) heading = with_order(heading, describer_, checked_, book_);
    return capitalized(book_.say("answer.table", {heading, rows_.entries(0, false)}));
  }

 private:
  [[nodiscard]] std::vector<RowWords::Heading> headings() const {
    std::vector<RowWords::Heading> all;
    const std::optional<Fact> fact = fact_read_by(step_, catalog_);
    for (std::size_t at = 0; at < query_.columns.size(); ++at) {
      const QueryColumn& column = query_.columns[at];
      all.push_back({fact ? fact->name() : describer_.column_words(at, last_), column.term, column.is_key});
      std::string& unit = all.back().traits.unit = unit_of(checked_, last_, at, catalog_);
      if (column.term.type == FieldType::integer && all.back().words.find(unit) != std::string::npos)
        unit.clear();
      if (is_count(column.term)) unit.clear();  // its heading names what is counted
    }
    return all;
  }

  // The one condition of a one-row result that is no list of stored flags.
  [[nodiscard]] std::optional<std::size_t> verdict_column() const {
    std::vector<std::size_t> tests;
    for (std::size_t at = 0; at < query_.columns.size(); ++at) {
      const QueryColumn& column = query_.columns[at];
      const bool stored = column.is_key && query_.columns.size() > 1;
      if (column.term.type == FieldType::boolean && !stored && evidence_.rows.cells[0][at])
        tests.push_back(at);
    }
    return evidence_.rows.cells.size() == 1 && tests.size() == 1 ? std::optional(tests[0]) : std::nullopt;
  }

  [[nodiscard]] std::string verdict(std::size_t test) const {
    const bool holds = evidence_.rows.cells[0][test] == "true";
    std::vector<std::string> parts = {
        book_.say(holds ? "answer.yes" : "answer.no", {rows_.headings()[test].words, scope_})};
    for (std::size_t at = 0; at < query_.columns.size(); ++at) {
      if (at != test) parts.push_back(figure(at, ""));
    }
    if (step_.from.empty() && query_.columns.size() == 1) {
      for (const Term& side : query_.columns[0].term.args) {
        const auto found = evidence_.operands.find({side.table, side.text});
        if (found == evidence_.operands.end()) continue;
        parts.push_back(
            capitalized(book_.say("answer.figure", {describer_.figure_words(side.table, side.text), "",
                                                    book_.value(found->second, side)})));
      }
    }
    return spaced(parts);
  }

  [[nodiscard]] std::string figure(std::size_t column, const std::string& scope) const {
    return capitalized(
        book_.say("answer.figure", {rows_.headings()[column].words, scope, rows_.value(0, column)}));
  }

  [[nodiscard]] std::string lone_row() const {
    if (step_.select.size() == 1 && step_.select[0].expr == Expr::call("count")) return row_count();
    const std::string scope = fact_read_by(step_, catalog_) ? "" : scope_;
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < query_.columns.size(); ++at)
      parts.push_back(figure(at, at == 0 ? scope : ""));
    return spaced(parts);
  }

  [[nodiscard]] std::string row_count() const {
    const bool one = evidence_.rows.single() == "1";
    const std::string noun =
        one ? book_.singular(describer_.source_noun(last_)) : describer_.source_noun(last_);
    const Describer::Setting setting = describer_.setting(last_);
    if (setting.who.size() == 1)
      return book_.say("answer.has", {setting.who[0], rows_.value(0, 0), noun, setting.after_who});
    return book_.say(one ? "answer.count_one" : "answer.count", {rows_.value(0, 0), noun, scope_});
  }

  [[nodiscard]] bool is_ranking() const {
    if (query_.ranked_by == 0 || !query_.limit_per.empty() ||
        std::ranges::none_of(query_.columns, &QueryColumn::is_key))
      return false;
    const Term& by = query_.order[0].term;
    const auto column = std::ranges::find(query_.columns, by, &QueryColumn::term);
    return by.is_numeric() && by.calendar.empty() && (column == query_.columns.end() || !column->is_key);
  }

  [[nodiscard]] std::string ranking() const {
    const auto ranked = std::ranges::find(query_.columns, query_.order[0].term, &QueryColumn::term);
    const std::string form = query_.offset > 0           ? "answer.placed"
                             : step_.order[0].descending ? "answer.highest"
                                                         : "answer.lowest";
    const std::string figures = rows_.figures(0, true, ranked == query_.columns.end());
    std::string first =
        book_.say(form, {rows_.labels(0, true), describer_.result_words(step_.order[0].expr, last_), scope_,
                         figures, book_.count(query_.offset + 1)});
    if (figures.empty() && first.ends_with(":.")) first.erase(first.size() - 2, 1);
    if (evidence_.rows.cells.size() == 1)
      return spaced({first, evidence_.tie ? book_.say("answer.tie") : ""});
    return spaced({first, book_.say("answer.next", {rows_.entries(1, ranked == query_.columns.end())})});
  }

  const CheckedPlan& checked_;
  const Evidence& evidence_;
  const Phrasebook& book_;
  Catalog& catalog_;
  Describer describer_;
  std::size_t last_;
  const Step& step_;
  const Query& query_;
  std::string scope_;
  RowWords rows_;
};

RowWords::Heading heading_of(const Rows& rows, std::size_t at) {
  const Column& column = rows.columns[at];
  RowWords::Heading heading{column.name == "?column?" ? "" : replace_all(column.name, "_", " "), {}, true};
  const std::vector<std::string> words = words_of(column.name);
  const bool names_something = !words.empty() && (words.back() == "id" || words.back() == "year");
  heading.traits.type = column.kind == Column::Kind::boolean ? FieldType::boolean : FieldType::text;
  if (column.kind == Column::Kind::number && !names_something) {
    const auto has_decimals = [&](const std::vector<Cell>& row) {
      return row[at].value_or("").find('.') != std::string::npos;
    };
    heading.traits.type =
        std::ranges::any_of(rows.cells, has_decimals) ? FieldType::decimal : FieldType::integer;
  }
  heading.is_label = heading.traits.type == FieldType::text;
  return heading;
}

std::string with_note_of_cut(const std::string& sentence, const Rows& rows, const Phrasebook& book) {
  return spaced({sentence, rows.truncated ? book.say("answer.cut", {book.count(rows.cells.size())}) : ""});
}

}  // namespace

std::string with_order(std::string text, const Describer& describer, const CheckedPlan& checked,
                       const Phrasebook& book) {
  const std::size_t last = checked.queries().size() - 1;
  const Step& step = checked.plan().steps.back();
  if (!step.order.empty()) {
    text = book.say(step.order[0].descending ? "plan.highest" : "plan.lowest",
                    {text, describer.result_words(step.order[0].expr, last)});
  }
  if (!step.limit) return text;
  std::vector<std::string> keys;
  for (const std::string& key : step.limit_per) keys.push_back(describer.result_words(Expr::name(key), last));
  return book.say(keys.empty() ? "plan.limit" : "plan.limit_per",
                  {text, book.count(*step.limit), book.list(keys)});
}

std::string plan_sentence(const CheckedPlan& checked, const Evidence& evidence, const Phrasebook& book,
                          Catalog& catalog) {
  return with_note_of_cut(SentenceWriter(checked, evidence, book, catalog).write(), evidence.rows, book);
}

std::string rows_sentence(const Rows& rows, const Phrasebook& book) {
  if (rows.cells.empty()) return book.say("answer.sql_none");
  std::vector<RowWords::Heading> headings;
  for (std::size_t at = 0; at < rows.columns.size(); ++at) headings.push_back(heading_of(rows, at));
  const RowWords words(rows, headings, book);
  if (rows.cells.size() > 1) {
    return with_note_of_cut(
        book.say("answer.sql_rows", {book.count(rows.cells.size()), words.entries(0, true)}), rows, book);
  }
  const bool is_verdict = rows.columns[0].kind == Column::Kind::boolean && rows.single();
  const std::string verdict =
      is_verdict ? book.say(rows.single() == "true" ? "answer.sql_yes" : "answer.sql_no") : "";
  const std::string all = is_verdict && headings.size() == 1
                              ? ""
                              : book.say("answer.table", {book.say("answer.sql"), words.entries(0, true)});
  return with_note_of_cut(spaced({verdict, all}), rows, book);
}

}  // namespace fundqa
