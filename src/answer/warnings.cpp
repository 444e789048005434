#include "answer/warnings.h"

#include <algorithm>
#include <utility>

#include "base/decimal.h"
#include "base/text.h"
#include "compile/source.h"

namespace fundqa {
namespace {

class Warner {
 public:
  Warner(const Evidence& evidence, const Execution& execution)
      : evidence_(evidence),
        execution_(execution),
        catalog_(execution.catalog),
        book_(Phrasebook::of(execution.language)) {}

  std::vector<std::string> warnings(const std::vector<Query>& queries) && {
    if (evidence_.rows.truncated) warnings_.push_back(truncation_warning(evidence_.rows, book_));
    if (evidence_.tie) warn("tie");
    check_total();
    check_named_groups(queries.back());
    const auto check_periods = [&](const Term& term) {
      if (term.is_scalar("during")) check_period(term);
      return false;
    };
    for (std::size_t at = 0; at < queries.size(); ++at) {
      const Query& query = queries[at];
      for (const Term& condition : query.where) condition.visit(check_periods);
      std::ignore = query.any_result(check_periods);
      for (const Term& key : query.keys) check_ends_of_trend(key, evidence_.steps[at].days);
      check_snapshots(query, evidence_.steps[at].days);
    }
    return std::move(warnings_);
  }

 private:
  void warn(const std::string& form, const std::vector<std::string>& parts = {}) {
    add_once(warnings_, book_.say("warning." + form, parts));
  }

  void check_total() {
    constexpr std::size_t fewest_rows = 10;  // among fewer, one row often stands out
    constexpr double dominant_percent = 50;
    const std::size_t rows = evidence_.steps.back().rows;
    if (rows < fewest_rows) return;
    const Cell& share = evidence_.largest_share;
    if (share && std::strtod(share->c_str(), nullptr) >= dominant_percent) {
      warn("dominant_row", {book_.count(rows), book_.exact_number(rounded(*share, 0))});
    }
    if (evidence_.blanks * 4 >= rows) warn("blanks", {book_.count(evidence_.blanks), book_.count(rows)});
  }

  // A value that was asked for by name, and has no row in the result.
  void check_named_groups(const Query& query) {
    const Rows& rows = evidence_.rows;
    const bool shows_all =
        query.having.empty() && rows.cells.size() != query.limit && query.offset == 0 && !rows.truncated;
    if (query.keys.empty() || !shows_all || query.keys[0].type != FieldType::text) return;
    for (const Term& condition : query.where) {
      const Pinned pinned = pinned_by(condition);
      if (pinned.column == nullptr || *pinned.column != query.keys[0].args[0]) continue;
      for (const std::string& value : pinned.values) {
        if (std::ranges::none_of(rows.cells, [&](const std::vector<Cell>& row) {
              return row[0] && trim(*row[0]) == trim(value);
            }))
          warn("no_rows_for", {value});
      }
    }
  }

  // Snapshots are apart by nature, so they cover no period.
  static bool covers_periods(const Term& time) {
    return time.plays(&Dataset::time) && time.field->is_temporal() && !time.dataset->snapshots;
  }

  void check_coverage(const Term& time, const DateRange& asked) {
    const auto [first, last] = catalog_.date_range(*time.dataset, *time.field);
    if (first && asked.first && first > asked.first)
      warn("starts_late", {time.dataset->name, book_.day(*first)});
    if (last && asked.last && last < asked.last) warn("ends_early", {time.dataset->name, book_.day(*last)});
  }

  void check_period(const Term& during) {
    const Term& time = during.args[0];
    if (!covers_periods(time)) return;
    const Period period = Period::parse(during.args[1].text).value();
    check_coverage(time, period.dates(period.is_relative() ? catalog_.now(*time.dataset) : Date{}));
  }

  // The first and last month, quarter or year of a trend may be only parts of one.
  void check_ends_of_trend(const Term& key, const DateRange& read) {
    const Grain grain = key.grain().value_or(Grain::day);
    if (grain < Grain::month || !covers_periods(key) || !read.first || !read.last) return;
    const auto [first, last] = catalog_.date_range(*key.dataset, *key.field);
    DateRange ends;
    if (read.first == first) ends.first = start_of(*read.first, grain);
    if (read.last == last) ends.last = Period::of(grain, *read.last).dates({}).last;
    check_coverage(key, ends);
  }

  void check_snapshots(const Query& query, const DateRange& read) {
    const auto is_newest = [](const Term& test) { return test.kind == Term::Kind::newest; };
    const auto newest = std::ranges::find_if(query.where, is_newest);
    if (newest == query.where.end() || !read.first || !read.last) return;
    const Dataset& dataset = *query.dataset;
    const Field* subject = dataset.field(dataset.subject);
    const Term& time = newest->args[0];
    if (subject == nullptr || subject->formula || !time.is_temporal()) return;
    if (!pinned_values(query.where, &Dataset::subject).empty()) {
      const bool is_trend = std::ranges::any_of(newest->apart, &Term::is_time);
      if (read.first != read.last && !is_trend)
        warn("own_dates", {book_.label(*subject), book_.span(*read.first, *read.last)});
      return;
    }
    const DateRange held = catalog_.date_range(dataset, *time.field);
    if (held.first == held.last) return;
    constexpr std::size_t most_named = 5;
    const Rows lacking =
        execution_.database.query(compile_laggards(dataset, most_named + 1), {iso_date(*read.last)});
    std::vector<std::string> names;
    for (const std::vector<Cell>& row : lacking.cells) {
      names.push_back(names.size() < most_named ? row[0].value_or(book_.say("null"))
                                                : book_.say("list.others"));
    }
    if (!names.empty()) warn("left_out", {book_.day(*read.last), book_.list(names)});
  }

  const Evidence& evidence_;
  const Execution& execution_;
  Catalog& catalog_;
  const Phrasebook& book_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::string truncation_warning(const Rows& rows, const Phrasebook& book) {
  return book.say("warning.cut", {book.count(rows.cells.size())});
}

std::vector<std::string> warnings_for(const CheckedPlan& checked, const Evidence& evidence,
                                      const Execution& execution) {
  return Warner(evidence, execution).warnings(checked.queries());
}

}  // namespace fundqa
