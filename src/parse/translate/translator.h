#pragma once

#include <optional>
#include <vector>

#include "base/period.h"
#include "catalog/functions.h"
#include "parse/translate/binder.h"

namespace fundqa::parse {

// The period of a whole question.
struct Times {
  std::vector<Period> listed;
  std::optional<std::pair<Period, Period>> ends = {};  // of "from A to B", which a change takes apart
  Expr column = {};
  bool apart = false;          // each of the listed is wanted by itself
  bool starts_at_end = false;  // "from the end of 2021"
  bool is_start = false;       // "from March", which a change begins at
  bool starts_after = false;   // its start is the day after the one that was named

  [[nodiscard]] Expr test(const Period& period) const;
  [[nodiscard]] bool is_one_day() const;
};

// Things that a question sets side by side: "Alder vs Juniper".
struct Sides {
  std::vector<Expr> tests;
  std::optional<Expr> key = {};  // if each side is one value of it
  bool compared = false;         // "vs"
  bool apart = true;             // else they are alternatives: "Alder or Juniper"
};

// The figure whose sign a move, way(sign, figure), speaks of.
Meaning moving_figure(const Meaning& way);

// Whether a count of zero is within the bound.
bool holds_for_none(const Meaning& bound);

// Turns the meanings of filters, figures and periods into expressions on one table, adding the earlier steps
// that they need. Throws Misfit.
class Translator : public Binder {
 public:
  using Binder::Binder;

  Expr filter(const Meaning& meaning);
  Expr figure(const Meaning& meaning);

  // Whether the filter or noun is of a table that the base does not reach.
  [[nodiscard]] bool is_foreign(const Meaning& meaning) const;
  // Tests that one row of another table, which refers to this row, passes all of these.
  Expr has_related(const std::vector<Meaning>& filters, bool negated = false);
  // Tests that the unit of this row is among those of `step`, whose keys it sets.
  Expr is_among(const Unit& unit, Step step);
  std::vector<Expr> keys_of(const Unit& unit);
  Expr own_key(const Unit& unit);  // of those, the one that tells namesakes apart

  // Has a bound on the one level that is shown hold if it ever did.
  void test_extreme(Expr& test);
  // The test, of each series that the names give: "ZEN rose while QUO fell".
  Expr of_series(const Expr& test, const Meaning& names);

  // Takes the filter for the period of the whole question, if it can be that.
  bool take_times(const Meaning& filter);
  Period period(const Meaning& meaning, const Column& when);
  // The same for the two years of a change, in a table that has a column of years and no dates. Gives the
  // test for their rows.
  std::optional<Expr> take_years(const Meaning& filter);

  // Has a return "since" a day, or from one day to another, start at that day's close.
  void span_return(const Expr& figure);

  Expr size_figure();
  Expr closing_less_opening(const Expr& figure, bool percent);
  [[nodiscard]] std::optional<Expr> stored_weight() const;
  Expr performance_figure();
  Expr realized_gain();
  Expr level_figure();
  Expr in_unit(const Expr& figure, const std::string& unit);
  Expr in_basis_points(const Expr& figure);
  Expr count_of(const Meaning& noun);
  [[nodiscard]] std::optional<Expr> says_yes(const Column& flag) const;
  // The figure by its size, if that is how people speak of it.
  [[nodiscard]] Expr magnitude(const Expr& figure, bool of_amount) const;

  // Whether it is cash that is stored with a minus, on the rows that the question is about.
  [[nodiscard]] bool is_paid_out(const Expr& figure) const;

  [[nodiscard]] bool may_be_percent(const Expr& figure) const;
  [[nodiscard]] bool holds_yields() const;
  [[nodiscard]] bool holds_amounts(const Unit& unit) const;
  [[nodiscard]] bool is_aggregate(const Expr& expr) const;  // as written
  [[nodiscard]] bool needs_group(const Expr& expr) const;   // it means nothing for one row
  [[nodiscard]] bool looks_back(const Expr& expr) const;
  [[nodiscard]] bool groups_rows(const Unit& unit) const;
  [[nodiscard]] bool names_each_row(const Unit& unit) const;

  // What the rest of the question says.
  std::optional<Unit> tested;   // the things that a filter is said of
  Meaning owner{"none"};        // the name that stands before it
  std::vector<Expr> inherited;  // conditions that hold in earlier steps too
  std::optional<Times> times;
  std::optional<std::pair<Expr, Expr>> compared_years;  // tests for the earlier and the later
  std::vector<Sides> sides;
  Meaning variant{"none"};
  Meaning risk_free{"none"};
  std::string split_grain;
  std::string compared_grain;  // "year", of "year on year"
  int stated_year = 0;
  bool in_percent = false;
  bool in_money = false;       // "how much are we up"
  bool counts_things = false;  // the question asks how many
  bool takes_all = false;      // a part of several names means all of them

  // What the figures and filters have found out.
  std::optional<Unit> per;  // a statistic is of the totals of these
  std::vector<StepJoin> joins;
  std::vector<std::pair<Expr, std::string>> names;  // for some columns of the result
  std::vector<Expr> shown;                          // the figures that were tested
  std::vector<Expr> replaced;                       // conditions that a figure has taken over
  std::vector<Expr> kind_tests;                     // and the conditions of those kinds
  WordList kinds;                                   // of row, that the filters name: "dividend"
  bool tests_items = false;                         // a filter is said of each item, whichever rows it has
  bool used_variant = false;
  bool used_percent = false;

 private:
  struct Value;

  // filters.cpp
  Expr named(const Meaning& meaning);
  Expr in_role(const Meaning& meaning);
  Column column_of_names(const std::vector<const Meaning*>& choices, const Meaning& column, const Fits& role);
  [[nodiscard]] Refusal absent(const std::string& name, const Column& column) const;
  [[nodiscard]] bool numbers_a_series(const Meaning& number) const;
  Expr literal(const Meaning& choice, const Column& column);
  void narrow_by_verb(WordList& values, const Mention& name) const;
  [[nodiscard]] WordList all_spellings(const Column& column, const Referent& referent) const;
  [[nodiscard]] bool means_all(const Mention& mention, const Referent& referent, const Column& column,
                               bool all) const;
  void ask_which(const Mention& mention, WordList& values);
  Expr concept_condition(const std::string& name);
  Expr event(const Meaning& meaning);
  void require_is_no_kind(const Mention& mention, const Referent& name, const Column& column) const;
  [[nodiscard]] std::optional<Expr> with_short_names(const Mention& merchant, const Column& column) const;
  [[nodiscard]] std::optional<Expr> search_for(const Mention& mention, const Referent& name,
                                               const Column& column, const WordList& values, bool all) const;
  Value value_of(const Meaning& choice, const Column& column, bool all);
  Value listed_value(const WordList& values, const Referent& referent, const Mention& mention);
  Expr listed(const Meaning& choices, const Meaning& column, const Fits& role);
  Expr flagged(const Meaning& meaning);
  Expr searched(const Meaning& meaning);

  // presence.cpp
  [[nodiscard]] std::vector<std::pair<int, const Dataset*>> starts_between(
      const Dataset& anchor, const std::vector<const Dataset*>& homes) const;
  bool add_filters(Step& step, const std::vector<Meaning>& filters);
  Expr periods_held(const Meaning& noun);
  Expr throughout(const Meaning& meaning);
  Expr sister_presence(const Dataset& sister);
  Expr presence(const Meaning& thing);
  Expr has_rows(const Expr& test);
  [[nodiscard]] bool is_of_other_table(const Unit& key) const;
  void require_testable_lack(const std::vector<Meaning>& pieces) const;
  Expr denied(const Expr& test);
  Expr lacking(const Meaning& meaning);
  Expr never(const Meaning& scope);
  Expr having_both(const Meaning& meaning);
  [[nodiscard]] bool is_tested_value(const Expr& test) const;
  Expr having_only(const Meaning& meaning);

  // comparisons.cpp
  Expr bounded_by_default(const Meaning& bound);
  void require_comparable(const Meaning& meaning, const Meaning& bound);
  Expr compared(const Meaning& meaning);
  Expr bounded(Expr left, const Meaning& bound, bool flipped = false);
  Expr as_stored(Expr& figure, Expr percent) const;
  [[nodiscard]] Expr in_money_of(const Expr& figure, const Field& field, const std::string& currency) const;
  Expr measured_threshold(Expr& left, const Field* field, const Meaning& value);
  void require_known_scale(const Field& field, const std::string& number);
  Expr threshold(Expr& left, const Meaning& value, bool is_money = false);
  Expr against_figure(const Expr& left, const Meaning& value);
  Expr scalar(const Expr& figure, std::vector<Expr> where);
  Expr against_others(const Expr& left, const Meaning& others, const std::string& sign);
  Expr against_average(const Expr& left, const Meaning& average);

  // moves.cpp
  Expr move_in_money(const Expr& move);
  Expr moved(const Meaning& meaning);
  Expr traded_as_stated(const std::string& kind);
  Expr traded(const Meaning& meaning);
  Expr earlier(const Meaning& meaning);
  Expr streak(const Meaning& meaning);

  // times.cpp
  Period unit_period(const Meaning& meaning, const Column& when);
  [[nodiscard]] Period day_ago(Grain grain, int offset, const Column& when) const;
  [[nodiscard]] Date newest_day(const Column& when) const;
  Period trailing(int count, Grain grain, const Column& when);
  [[nodiscard]] bool starts_after(const Meaning& time) const;
  Period shifted_period(const Meaning& shift, const Column& when);
  Expr in_part_of_year(const Mention& said, const Column& years);
  Expr in_years(const Meaning& time, const Column& years);
  Expr in_last_sessions(const Meaning& meaning);
  Expr timed(const Meaning& meaning);

  // figures.cpp
  Expr called(Expr expr, const std::string& name);
  Expr closing_price(const Meaning& meaning);
  Expr weight(const Meaning& meaning);
  Expr stake(const Meaning& meaning);
  Expr restated(const Meaning& meaning);
  Expr money(const Meaning& meaning);
  Expr measure(const Meaning& meaning);
  Expr for_period(const Column& to_date);
  Expr ratio(const Meaning& meaning);
  Expr adjusted_level();
  Expr net_of(const Meaning& meaning);
  Expr part_of(const Meaning& meaning);
  Expr of_level(const Meaning& meaning);
  Expr gap(const Meaning& meaning);
  Expr fall(const Meaning& meaning);
  Expr usual_figure();
  Expr running(const Meaning& meaning);
  Expr units_of(const Meaning& meaning);
  void require_operands(const Meaning& meaning, const Expr& left, const Expr& right) const;
  Expr computed(const Meaning& meaning);
  Expr calculation(const Meaning& meaning);
  Expr called_with(const Meaning& meaning);
  void span_dates(const Function& function, const Expr& of);

  // statistics.cpp
  Expr counted(const Meaning& meaning);
  Expr count_of_values(const Meaning& noun, const Unit& counted);
  [[nodiscard]] Expr total_of(const Expr& figure) const;
  [[nodiscard]] Expr total_said(const Meaning& words, const Expr& figure) const;
  [[nodiscard]] bool is_rate(const Expr& figure) const;
  void choose_what_is_averaged(const Meaning& meaning, bool is_extreme);
  Expr statistic(const Meaning& meaning);
  void require_statistic_fits(const Meaning& meaning, const std::string& function, const Field* field);
  Expr extreme(const Meaning& meaning, Expr of);

  // changes.cpp
  Expr figure_of_sides(const Meaning& said, bool is_ratio);
  Expr between_sides(const Meaning& meaning);
  Expr change(const Meaning& meaning);
  Expr change_of_state(const Expr& figure, bool percent);
  Expr change_of_years(const Expr& figure, bool percent);
  Expr change_by_period(const Expr& figure, bool percent);
  Expr change_of_flow(const Expr& flow, bool percent);
};

// A statistic that has the unit of the figure that it is of.
bool is_plain_statistic(const Expr& figure);

}  // namespace fundqa::parse
