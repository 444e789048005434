// Where each filter of a question holds: of a row, of a group, or of the rows of another table.
#include "catalog/inference/naming.h"
#include "parse/write/plan_writer.h"

namespace fundqa::parse {
namespace {

// "Older than 23 and younger than 20" are said of different rows.
bool leave_no_room(const Expr& above, const Expr& below) {
  const auto is_bound = [](const Expr& test, char sign) {
    return test.args.size() == 2 && test.text[0] == sign && test.text != "<>" &&
           test.args[1].kind == Expr::Kind::number;
  };
  return is_bound(above, '>') && is_bound(below, '<') && above.args[0] == below.args[0] &&
         std::strtod(above.args[1].text.c_str(), nullptr) > std::strtod(below.args[1].text.c_str(), nullptr);
}

// "Alder but not Birch" says nothing of one row.
bool is_vacuous(const Expr& test, const Expr& other) {
  const bool excludes = test.is_call("<>") || (test.is_call("not") && test.args[0].is_call("="));
  const Expr& denied = test.is_call("not") ? test.args[0] : test;
  return excludes && other.is_call("=") && other.args[0] == denied.args[0] &&
         other.args[1].kind == Expr::Kind::string;
}

bool denies(const Expr& test, const Expr& other) {
  return test.is_call("is_null") &&
         (other == is_given(test.args[0]) || (other.is_call("=") && other.args[0] == test.args[0]));
}

bool asks_for_change(const Request& request) {
  const auto is_change = [](const Meaning& part) {
    return part.is("change") || (part.is("way") && part[1].is("MEASURE") && moving_figure(part).is("change"));
  };
  const auto has_change = [&](const Meaning& meaning) { return meaning.find(is_change) != nullptr; };
  return std::ranges::any_of(
      std::array{&request.outputs, &request.rankings, &request.filters, &request.options},
      [&](const auto* meanings) { return std::ranges::any_of(*meanings, has_change); });
}

void require_compatible(const std::vector<Meaning>& filters) {
  // The last day "in March" is not that of the data.
  const auto is_edge = [](const Meaning& filter) { return filter.find("edge") != nullptr; };
  require(std::ranges::none_of(filters, is_edge) || std::ranges::count_if(filters, is_period_filter) == 1);
  // What was bought "in 2023 and 2024" was not so between them.
  const auto is_in_each = [](const Meaning& filter) {
    return is_time_filter(filter[0]) && filter[0][0].is("and");
  };
  const bool has_two =
      std::ranges::any_of(filters, is_in_each) || std::ranges::count_if(filters, is_period_filter) > 1;
  require(std::ranges::count_if(filters, is_traded_filter) < (has_two ? 1 : 2));
  // "Up in 2018 and down in 2019" has a period for each test.
  const auto is_one_period = [](const Meaning& filter) {
    return filter[0].is("during") && filter[0][0].is("PERIOD") && !filter[0][1].given() &&
           !filter[0][0].mention->lacks_year;
  };
  const auto is_test = [](const Meaning& filter) { return filter[0].is_any({"move", "test"}); };
  require(std::ranges::count_if(filters, is_one_period) < 2 || std::ranges::none_of(filters, is_test));
}

}  // namespace

void PlanWriter::require_room() const {
  const auto has_kind = [&](const char* kind) {
    const Condition* condition = condition_of_concept(base_, kind);
    return condition != nullptr && contains(step_.where, Expr::name(condition->name));
  };
  require(!(has_kind("buy") && has_kind("sell")) && !(has_kind("inflow") && has_kind("outflow")));
  // No sale is a purchase, so "sold without buying" speaks of different rows.
  const auto lacks_kind = [&](const char* kind) {
    const Condition* condition = condition_of_concept(base_, kind);
    return condition != nullptr && contains(step_.where, unary("not", Expr::name(condition->name)));
  };
  require(!(has_kind("sell") && lacks_kind("buy")) && !(has_kind("buy") && lacks_kind("sell")));
  // Where buys are those that were filled, a question about the status of orders means their side.
  const auto has_status = [&](const Expr& any) {
    return any.any([&](const Expr& part) {
      return words_.field_of(part) != nullptr && words_.field_of(part)->concept_name == "status";
    });
  };
  if (base_.condition("is_unfilled") != nullptr &&
      (contains(words_.kinds, "buy") || contains(words_.kinds, "sell") || contains(words_.kinds, "trade")))
    require(std::ranges::none_of(step_.where, has_status) && std::ranges::none_of(figures_, has_status));
  for (const Expr& test : step_.where) {
    for (const Expr& other : step_.where)
      require(!leave_no_room(test, other) && !denies(test, other) && !is_vacuous(test, other));
  }
  // The average that a thing is held against is not that of the rows which pass another test.
  const auto is_of_average = [](const Expr& test) {
    return test.any([](const Expr& part) { return part.is_call("overall_avg"); });
  };
  const auto is_bound = [](const Expr& test) {
    return test.args.size() == 2 && test.args[1].kind == Expr::Kind::number && !test.is_call("=");
  };
  require(std::ranges::none_of(step_.having, is_of_average) || std::ranges::none_of(step_.where, is_bound));
}

void PlanWriter::read_own(std::vector<Meaning> own) {
  std::ranges::stable_partition(own, [](const Meaning& filter) { return filter[0].is("is"); });
  const auto names_series = [&](const Meaning& filter) {
    const Meaning* name = filter[0].is("is") && filter[0][0].is("NAME") ? &filter[0][0] : nullptr;
    return name != nullptr && name->mention->referents.at(0).field->name == base_.series;
  };
  const bool has_several_series = std::ranges::count_if(own, names_series) > 1;
  for (const Meaning& filter : own) {
    if ((has_several_series && names_series(filter)) || (is_series(base_) && filter[0].is("both"))) {
      const auto is_its = [&](const Meaning& other) {
        return !other[0].is("is") && other[2].text() == filter[0].text();
      };
      require(std::ranges::any_of(own, is_its));
      continue;
    }
    Expr condition = read_filter(filter);
    if (filter[0].is("test") && condition.args.size() == 2) {
      const Expr plain = std::exchange(condition.args[0], weighed_for(condition.args[0], words_.tested));
      std::ranges::replace(words_.shown, plain, condition.args[0]);
    }
    if (filter[2].given() && is_series(base_) && (has_several_series || filter[2].is("both")))
      condition = words_.of_series(condition, filter[2]);
    place(condition);
  }
  for (const Expr& condition : words_.replaced) std::erase(step_.where, condition);
}

// The changes that a list with no dates states are those of its last quarter, whenever that was.
void PlanWriter::drop_period_of_stated_changes() {
  if (!base_.time.empty() || std::ranges::none_of(request_.filters, is_traded_filter)) return;
  const auto is_last_quarter = [](const Meaning& filter) {
    const Meaning& time = filter[0][0];
    const Period period = time.is("PERIOD") ? time.mention->period.value_or(Period{}) : Period{};
    const CalendarUnit from = period.from.value_or(CalendarUnit{});
    return period.is_relative() && period.is_single() && from.grain == Grain::quarter && from.offset >= -1;
  };
  if (std::erase_if(request_.filters, is_last_quarter) > 0) attempt_.assume("undated_changes", {});
}

// The period and plain names come first, as the earlier steps of other filters inherit them.
void PlanWriter::read_filters() {
  require_compatible(request_.filters);
  drop_period_of_stated_changes();
  // "The winner after 2007" is the next one.
  const auto is_next_to = [](const Meaning& filter) {
    return filter[0].is("during") && filter[0][0].is_any({"after", "before"});
  };
  require(base_.shape != TableShape::rows || request_.outputs.size() != 1 ||
          !request_.outputs.at(0)[0].is("LABEL") || is_plural(request_.outputs.at(0)[0]) ||
          request_.head.given() || !request_.rankings.empty() || request_.filters.size() != 1 ||
          !is_next_to(request_.filters.at(0)));
  // What has been held since a date is not all that is held now.
  const auto is_since = [](const Meaning& filter) {
    return is_time_filter(filter[0]) && filter[0][0].is("since");
  };
  const auto is_plain = [&](const Meaning& filter) { return is_since(filter) || filter[0].is("is"); };
  require(!base_.snapshots || !request_.lists_head || !request_.outputs.empty() ||
          !request_.rankings.empty() || std::ranges::none_of(request_.filters, is_since) ||
          !std::ranges::all_of(request_.filters, is_plain));
  std::vector<Meaning> foreign;
  std::vector<Meaning> own;
  for (const Meaning& filter : request_.filters) {
    words_.describe(filter[1].given() ? filter[1] : request_.head);
    if (words_.is_foreign(filter[0])) {
      foreign.push_back(filter);
    } else if (const std::optional<Expr> years =
                   asks_for_change(request_) ? words_.take_years(filter[0]) : std::nullopt) {
      step_.where.push_back(*years);
    } else if (!words_.take_times(filter[0])) {
      own.push_back(filter);
    }
  }
  if (words_.times) {
    std::vector<Expr> periods;
    for (const Period& period : words_.times->listed) periods.push_back(words_.times->test(period));
    words_.inherited.push_back(joined("or", periods));
  }
  read_own(std::move(own));
  read_foreign(foreign);
}

// What is said of "room names" is said of the rooms.
bool PlanWriter::names_own_rows(const Unit& unit) const {
  return unit.kind == Unit::Kind::key && unit.dataset == &base_ && base_.shape == TableShape::rows &&
         base_.lists_things() && !base_.loaded && base_.subject == unit.field->name;
}

// What has none of something, or so many, is what the question asks about.
bool PlanWriter::is_said_of_head(const Meaning& what, const Meaning& noun) const {
  const bool denies_of_rows =
      what.is("lacks") && noun.is("ROWS") && base_.shape == TableShape::rows && what.find("ROWS") == nullptr;
  const bool of_whole =
      (what.is_any({"lacks", "both", "only"}) && !denies_of_rows) || what.find("count") != nullptr;
  const bool is_aside = is_label(noun) && noun.text() != request_.head.text() && !what.is("test");
  return of_whole && head_ &&
         (is_aside ||
          (words_.groups_rows(*head_) && (!words_.tested || !words_.groups_rows(*words_.tested))));
}

Expr PlanWriter::read_filter(const Meaning& filter) {
  const Meaning& noun = filter[1].given() ? filter[1] : request_.head;
  const Meaning& what = filter[0];
  words_.describe({"none"});
  const bool is_reached = noun.given() && !words_.is_foreign(noun);
  words_.tested = is_reached ? std::optional(unit_of(noun)) : head_;
  if (is_said_of_head(what, noun)) words_.tested = head_;
  const auto label = std::ranges::find_if(request_.outputs, [](const Meaning& output) {
    return output[0].is_any({"LABEL", "of"}) && is_label(output[0]);
  });
  const bool counts_own_rows =
      what.is("test") && what[0].is("count") &&
      (!what[0][0].given() || (words_.home_of(what[0]) == &base_ && is_rows(what[0][0])));
  const bool lacks_sister = lacks_sister_rows(what);
  words_.describe(noun);
  // One row of a list of things has no count, and only one value in each column.
  const bool needs_several =
      counts_own_rows || lacks_sister ||
      (what.is("both") && base_.shape == TableShape::rows && words_.home_of(what) == &base_);
  const bool is_untold = !words_.tested || (needs_several && !words_.groups_rows(*words_.tested));
  // Several columns are asked of each row.
  const bool is_of_rows = !needs_several && what.is("test") && what[0].is("MEASURE") &&
                          base_.shape == TableShape::rows && request_.outputs.size() > 1 &&
                          !request_.asks_for_figure();
  if (is_of_rows && (!noun.given() || (is_label(noun) && !lists_head_))) {
    words_.tested = Unit{Unit::Kind::rows, &base_};
  } else if (is_untold && label != request_.outputs.end()) {
    words_.tested = unit_of((*label)[0]);
    if (what.is("both")) request_.marks.insert("distinct");
  } else if (is_untold && counts_own_rows && request_.splits.size() == 1 && base_.shape == TableShape::rows) {
    words_.tested = unit_of(request_.splits.at(0)[0]);
  }
  test_own_rows(needs_several);
  words_.owner = filter[2];
  return words_.filter(what);
}

void PlanWriter::test_own_rows(bool needs_several) {
  if (!words_.tested && !is_series(base_)) words_.tested = Unit{Unit::Kind::rows, &base_};
  if (!needs_several && words_.tested && names_own_rows(*words_.tested))
    words_.tested = Unit{Unit::Kind::rows, &base_};
}

bool PlanWriter::lacks_sister_rows(const Meaning& what) {
  // "Funds with trades but no holdings" lack them, and not the trades.
  return what.is("lacks") && what.find("ROWS") != nullptr && words_.is_foreign(*what.find("ROWS")) &&
         !lists_head_ && std::ranges::count(base_.relationships, false, &Relationship::to_one) > 0 &&
         !is_referred_to(base_, attempt_.datasets);
}

// "Funds worth over a million" tests their totals; "employees over 40" each row.
bool PlanWriter::is_of_totals(const Expr& condition, const Unit& unit) const {
  bool has_measure = false;
  bool is_of_rows = false;
  bool is_declared = false;
  std::ignore = words_.reaches(condition, [&](const Expr& part) {
    const Field* field = words_.field_of(part);
    if (field == nullptr) return false;
    is_declared = is_declared || field->formula || !field->concept_name.empty() || !base_.lists_things();
    if (field->role != Role::measure) return false;
    has_measure = true;
    // What "ever paid more than 3" did so at one time.
    is_of_rows = is_of_rows || (request_.has("ever") && field->kind == MeasureKind::flow);
    is_of_rows = is_of_rows || !rolls_up(*field) || (!part.qualifier.empty() && !words_.needs_group(part));
    return false;
  });
  const bool is_lookup = condition.any([](const Expr& part) {
    return part.is_call("is_null") ||
           (part.qualifier.starts_with('s') && is_digits(part.qualifier.substr(1)));
  });
  const bool is_each_row =
      words_.names_each_row(unit) ||
      (unit.field != nullptr && unit.dataset == &base_ && base_.shape == TableShape::rows &&
       base_.time.empty() && contains(words_of(base_.name), plural(unit.field->name)));
  const bool is_position = splits_positions(base_) && !unit.single;
  // Few look for a total by its very amount.
  is_of_rows =
      is_of_rows || (base_.shape == TableShape::rows && condition.is_call("=") && base_.time.empty());
  return has_measure && !is_of_rows && is_declared && !is_each_row &&
         (words_.groups_rows(unit) || is_position) && (!is_lookup || base_.shape != TableShape::rows);
}

// Decides whether a condition is of each row, or of the totals of each thing.
void PlanWriter::place(const Expr& condition) {
  if (condition.is_call("and"))
    return void(std::ranges::for_each(condition.args, [&](const Expr& each) { place(each); }));
  // A kind of row, such as an inflow, is that whatever the rows add up to.
  const Condition* kind = condition.kind == Expr::Kind::name ? base_.condition(condition.text) : nullptr;
  if (kind != nullptr && !kind->concept_name.empty() && base_.shape == TableShape::ledger) {
    words_.kind_tests.push_back(condition);
    return add_once(step_.where, condition);
  }
  const bool is_of_days = !words_.tested || (is_series(base_) && words_.tested->kind == Unit::Kind::rows &&
                                             words_.looks_back(condition));
  // What a name never does "in a month" is to be tested of all its months, and not of each.
  require(!is_series(base_) || !condition.is_call("not") || !head_is(Unit::Kind::time) || lists_head_ ||
          !request_.asks_for_label());
  const Unit unit = is_of_days ? words_.day() : words_.tested.value_or(Unit{});
  if (words_.needs_group(condition) || is_of_totals(condition, unit))
    return tests_.push_back({condition, unit});
  if (condition.any([](const Expr& part) { return part.is_call("weekday"); }))
    return weekdays_.push_back(condition);
  // Two values of one field leave no rows.
  const auto conflicts = [&](const Expr& other) {
    const auto is_choice = [](const Expr& test) {
      return (test.is_call("=") || test.is_call("in")) && test.args.at(1).is_constant();
    };
    return is_choice(other) && is_choice(condition) && other.args.at(0) == condition.args.at(0) &&
           other != condition;
  };
  require(std::ranges::none_of(step_.where, conflicts));
  add_once(step_.where, condition);
  const auto is_of = [&](const std::string& field) {
    return !condition.args.empty() && words_.stands_for(condition.args.at(0), field);
  };
  if (is_of(base_.subject) || (base_.shape == TableShape::ledger && std::ranges::any_of(base_.item, is_of)))
    words_.inherited.push_back(condition);
}

// Filters on one other table hold for one of its rows, where they can; else each for some row.
void PlanWriter::read_foreign(const std::vector<Meaning>& filters) {
  std::vector<Meaning> all = filters;
  words_.describe({"none"});
  for (const Meaning& noun : request_.related) {
    if (words_.is_foreign(noun)) all.push_back(about({"some", {noun}}, noun));
  }
  if (all.empty()) return;
  words_.tested = head_;
  const auto label =
      std::ranges::find_if(request_.outputs, [](const Meaning& output) { return output[0].is("LABEL"); });
  if (!head_ && label != request_.outputs.end()) words_.tested = unit_of((*label)[0]);
  const Attempt before = attempt_;
  try {
    if (all.size() == 1 && all[0][0].is("some")) all = {Meaning(all[0][0])};
    step_.where.push_back(words_.has_related(all));
  } catch (const Misfit&) {
    if (all.size() == 1) throw;
    std::tie(attempt_.plan, attempt_.cost) = std::pair(before.plan, before.cost + 1);
    std::map<const Dataset*, std::vector<Meaning>> by_table;
    for (const Meaning& filter : all) {
      words_.describe(filter[1]);
      const Dataset* home =
          words_.home_of(filter[0]) != nullptr ? words_.home_of(filter[0]) : words_.described();
      require(contains(attempt_.datasets, home));
      by_table[home].push_back(filter);
    }
    if (by_table.size() == 1) throw;
    for (const Dataset* dataset : attempt_.datasets) {
      if (by_table.contains(dataset)) step_.where.push_back(words_.has_related(by_table[dataset]));
    }
  }
}

// A column that is named, and of which nothing is said.
void PlanWriter::read_idle_noun(const Meaning& noun, const Unit& unit) {
  require(unit.kind == Unit::Kind::key);
  if (const std::optional<Expr> yes = words_.says_yes({unit.expr, unit.dataset, unit.field}))
    return step_.where.push_back(*yes);
  attempt_.guess(Guess::idle_noun, cost_of_idle_noun);
  const bool is_everywhere =
      unit.field->name == unit.dataset->subject || contains(unit.dataset->item, unit.field->name);
  if (is_everywhere && !is_plural(noun) && !request_.has("share")) ask_for_value(noun, unit);
  // "Held by all funds" is not said of some.
  require(!is_everywhere || !(lists_head_ || request_.has_verb) || !is_plural(noun) || !request_.has("all") ||
          (!request_.rankings.empty() && !request_.has_verb) ||
          !std::ranges::all_of(request_.outputs, [](const Meaning& output) { return is_label(output[0]); }));
  require(is_everywhere || (noun.mention && noun.mention->cost <= 1));
  if (!is_everywhere) step_.where.push_back(words_.filter({"some", {noun}}));
}

// A further noun that nothing describes says only that there is such a thing.
void PlanWriter::read_related() {
  for (const Meaning& noun : request_.related) {
    words_.describe({"none"});
    if (words_.is_foreign(noun)) continue;
    const Unit& unit = unit_of(noun);
    const auto describes = [&](const Meaning& meaning) { return meaning[1].text() == noun.text(); };
    const bool is_described =
        std::ranges::any_of(request_.filters, describes) || std::ranges::any_of(request_.outputs, describes);
    if (unit.kind == Unit::Kind::rows) {
      // "The count by fund" is not that of the holdings of some fund.
      if (unit.dataset != &base_ && is_held(base_) && !is_plural(noun) && !request_.has_verb &&
          !is_pinned(base_.subject))
        attempt_.guess(Guess::idle_noun, 2 * cost_of_idle_noun);
      if (unit.dataset != &base_ && !is_described && (!head_ || head_->dataset != unit.dataset))
        add_once(step_.where, words_.filter({"some", {noun}}));
      continue;
    }
    if (!is_described) read_idle_noun(noun, unit);
  }
}

}  // namespace fundqa::parse
