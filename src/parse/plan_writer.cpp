#include "parse/plan_writer.h"

namespace fundqa::parse {
namespace {

constexpr int cost_of_unnamed_table = 2;
constexpr int cost_of_idle_noun = 6;
constexpr int cost_of_conversion = 6;

// These are said for emphasis or to link a question to the last, and need change nothing.
const std::set<std::string> idle_marks = {
    "all",       "same",     "only",    "add",         "ever",   "chart",    "firm",  "title",
    "total",     "distinct", "details", "data",        "closes", "each",     "now",   "combined",
    "breakdown", "then",     "of_rows", "ranked_part", "either", "which_is", "holds", "paid"};

int stated_year(const Request& request) {
  int year = request.option("year").given() ? std::stoi(request.option("year")[0].name) : 0;
  for (const Meaning& filter : request.filters) {
    std::ignore = filter[0].find([&](const Meaning& part) {
      const std::optional<Period> period = part.mention ? part.mention->period : std::nullopt;
      if (period && !part.mention->lacks_year && period->from && period->from->start)
        year = year_of(*period->from->start);
      return false;
    });
  }
  return year;
}

}  // namespace

PlanWriter::PlanWriter(Request request, Attempt& attempt, const Dataset& base)
    : request_(std::move(request)), attempt_(attempt), base_(base), words_(attempt, base) {
  step_.from = base.name;
}

std::string PlanWriter::write(bool as_set) {
  read_options();
  turn_moves_into_figures();
  embed_rankings();
  read_head();
  read_splits();
  read_filters();
  read_related();
  read_outputs();
  read_ranking();
  default_figure();
  read_currency();
  apply_share();
  apply_whether();
  apply_sides();
  apply_times();
  settle_domain();
  read_sorts();
  if (take("percent")) require(words_.used_percent || !figures_.empty() || ranking_);
  require(!words_.variant.given() || words_.used_variant);
  require(!words_.risk_free.given());
  require(std::ranges::includes(idle_marks, request_.marks));
  if (as_set && head_) {
    const bool is_rows = head_->kind == Unit::Kind::rows;
    labels_.insert(labels_.begin(), is_rows && !ranks_items()
                                        ? words_.column(*head_->dataset, head_->dataset->row_id).expr
                                        : words_.keys_of(*head_).back());
  }
  if (lists_rows()) {
    write_rows();
  } else {
    write_groups();
  }
  return attempt_.add(std::move(step_));
}

bool PlanWriter::take(const std::string& mark) { return request_.marks.erase(mark) > 0; }

void PlanWriter::read_options() {
  const auto name = [&](const Meaning& noun) {
    const Meaning* rows = noun.find("ROWS");
    for (std::size_t at = 0; rows != nullptr && at < rows->mention->referents.size(); ++at) {
      if (rows->mention->referents[at].cost == 0)
        add_once(attempt_.named, rows->mention->referents[at].dataset);
    }
  };
  name(request_.head);
  for (const auto* meanings : {&request_.related, &request_.outputs, &request_.splits, &request_.rankings})
    std::ranges::for_each(*meanings, name);
  if (!attempt_.named.empty() && !contains(attempt_.named, &base_)) attempt_.cost += cost_of_unnamed_table;

  for (const char* only_in_follow_ups : {"instead_of", "lift"})
    require(!request_.option(only_in_follow_ups).given());
  if (const Meaning& number = request_.option("number"); number.given()) {
    require(!request_.outputs.empty() && request_.filters.empty());
    const Mention& typed = *number[0].mention;
    throw AskBack({attempt_.lexicon.say("which_thing", {typed.text}), typed.begin_byte, typed.end_byte});
  }
  if (const Meaning& pointed = request_.option("pointed"); pointed.given()) {
    require(!pointed[0].is("ORDINAL") && request_.filters.empty());
    ask_for_value(pointed[0], words_.unit(pointed[0]));
    ask_for(attempt_.lexicon.say("which_context"), {});
  }
  // With one table and nobody else to mean, "it" is that table's fund or series.
  const bool has_one = base_.subject.empty() && base_.series.empty() && base_.shape != TableShape::rows;
  if ((take("it") && !has_one) || (request_.has("then") && request_.filters.empty()) ||
      (take("them") && !request_.head.given() && request_.filters.empty())) {
    ask_for(attempt_.lexicon.say("which_context"), {});
  }
  if (std::ranges::count(request_.options, "variant", &Meaning::name) == 1)
    words_.variant = request_.option("variant")[0];
  words_.risk_free = request_.option("risk_free")[0];
  words_.stated_year = stated_year(request_);
  words_.in_percent = request_.has("percent");
  words_.takes_all = request_.has("all") || request_.has("combined");
  words_.compared_grain = take("year_on_year")                 ? "year"
                          : request_.option("against").given() ? request_.option("against")[0].name
                                                               : "";
  if (const Meaning& date = request_.option("date"); date.given()) {
    const auto is_dated = [](const Meaning& part) { return part.is_any({"during", "GRAIN", "ADVERB"}); };
    const auto has_date = [&](const Meaning& meaning) { return meaning.find(is_dated) != nullptr; };
    require(std::ranges::any_of(request_.filters, has_date) ||
            std::ranges::any_of(request_.splits, has_date) || !request_.rankings.empty() ||
            request_.ask == "when");
    words_.dated_by = words_.column(date[0]);
  }
  if (!words_.dated_by) words_.dated_by = date_of_event();
  require(!request_.has("ever") || !base_.snapshots);
  if (take("portfolio"))
    require(base_.shape != TableShape::rows && !is_series(base_) &&
            (base_.subject.empty() || base_.lists_things() || !request_.filters.empty()));
  require(!request_.has("now") || base_.shape != TableShape::rows || request_.has("same"));
  require(!request_.option("currency").given() || !request_.outputs.empty() || !request_.rankings.empty() ||
          request_.ask == "how_much");
}

// "Resigned in 2024" is a termination reason, so the year is that of the termination date.
std::optional<Column> PlanWriter::date_of_event() {
  const auto root_of = [&](const std::string& text) { return attempt_.lexicon.root(words_of(text).at(0)); };
  for (const Meaning& filter : request_.filters) {
    const Mention* name =
        filter[0].is("is") && filter[0][0].is("NAME") ? filter[0][0].mention.get() : nullptr;
    const Meaning* noun = filter[1].find("ROWS");
    // "Cancelled orders in March" were placed then.
    if (name == nullptr || !name->text.ends_with("ed") ||
        (noun != nullptr && noun->mention->first > name->first))
      continue;
    for (const Field& field : base_.fields) {
      const std::array roots = {root_of(name->referents.at(0).field->wording.label), root_of(name->text)};
      if (field.is_temporal() && words_of(field.wording.label).size() > 1 &&
          contains(roots, root_of(field.wording.label)))
        return words_.column(base_, field.name);
    }
  }
  return std::nullopt;
}

const Unit& PlanWriter::unit_of(const Meaning& noun) {
  const auto known = units_.find(noun.text());
  return known != units_.end() ? known->second : units_.emplace(noun.text(), words_.unit(noun)).first->second;
}

void PlanWriter::read_head() {
  const bool has_labels =
      std::ranges::any_of(request_.outputs, [](const Meaning& output) { return is_label(output[0]); });
  const std::string& ask = request_.ask;
  lists_head_ = request_.lists_head;
  words_.describe({"none"});
  // In "the average age of the members", the members only say whose.
  if (request_.head.given() && !lists_head_ && words_.is_foreign(request_.head) &&
      std::ranges::none_of(request_.outputs, [](const Meaning& output) { return output[0].is("count"); })) {
    request_.related.push_back(std::exchange(request_.head, {"none"}));
    attempt_.cost += cost_of_idle_noun;
  }
  if (request_.head.given()) {
    head_ = unit_of(request_.head);
    // The name of a series' table is that of the series, and not of its rows.
    if (is_series(base_) && request_.head.is("ROWS") && !is_plural(request_.head) &&
        request_.outputs.empty() && request_.rankings.empty()) {
      head_.reset();
    }
  }
  words_.describe(request_.head);
  const auto has_date = [](const Meaning& output) { return output[0].find("DATE") != nullptr; };
  if (ask == "when" && std::ranges::none_of(request_.outputs, has_date)) {
    // "When was the high" asks for the day of the highest.
    const Field* edge = request_.outputs.size() == 1 && request_.outputs.at(0)[0].is("MEASURE")
                            ? request_.outputs.at(0)[0].mention->referents.at(0).field
                            : nullptr;
    if (edge != nullptr && request_.rankings.empty() &&
        (edge->rollup == Rollup::max || edge->rollup == Rollup::min))
      request_.rankings = {
          {"ranking", {{"best", {{edge->rollup == Rollup::max ? "desc" : "asc"}, {"value"}}}}}};
    const Column when = words_.time();
    const Unit day{
        Unit::Kind::time, when.dataset, when.field,
        when.field->type == FieldType::date && !is_series(base_) ? when.expr : unary("day", when.expr)};
    if (head_ && head_->kind == Unit::Kind::rows && !is_series(base_) && !base_.snapshots) {
      labels_.push_back(when.expr);
    } else {
      std::tie(head_, lists_head_) = std::pair(day, true);
    }
  } else if (ask == "who" && !has_labels &&
             (!lists_head_ ||
              (is_rows(request_.head) && base_.shape != TableShape::rows && !base_.subject.empty()))) {
    require(!head_ || head_->dataset == &base_);
    ask_which_person();
    const bool lists_people = base_.lists_things() || base_.subject.empty();
    require(!lists_people || !base_.item.empty());
    std::tie(head_, lists_head_) = std::pair(words_.unit({lists_people ? "things" : "subject"}), true);
    for (Meaning& filter : request_.filters) filter.set(1, {"none"});
    request_.head = {"none"};
  } else if (ask == "where" && request_.outputs.empty() && !request_.has("rank")) {
    request_.outputs.push_back(about({"called", {{"location|address|city|country"}}}, request_.head));
  }
}

void PlanWriter::read_splits() {
  for (const Meaning& split : request_.splits) {
    words_.describe(split[2].given() ? split[2] : request_.head);
    const Unit& unit = unit_of(split[0]);
    if (unit.kind == Unit::Kind::time && parse_grain(unit.expr.text)) words_.split_grain = unit.expr.text;
    if (!words_.groups_rows(unit) &&
        (base_.lists_things() || base_.item.empty() || !request_.rankings.empty()) && !is_held(base_)) {
      require(!head_ || head_ == unit || words_.groups_rows(*head_));
      // "For each student, the name" lists the students.
      if (head_ && head_ != unit) labels_ = words_.keys_of(*head_);
      std::tie(head_, lists_head_) = std::pair(unit, true);
      continue;
    }
    for (const Expr& key : words_.keys_of(unit)) add_once(splits_, key);
    words_.takes_all = words_.takes_all || split[0].is("LABEL");
    if (unit.kind == Unit::Kind::rows && unit.dataset != &base_)
      step_.where.push_back(words_.filter({"some", {split[0]}}));
  }
  if (head_ && lists_head_ && head_->kind == Unit::Kind::time && parse_grain(head_->expr.text))
    words_.split_grain = head_->expr.text;
}

bool PlanWriter::is_pinned(const std::string& field) const {
  const auto pins = [&](const Expr& test) {
    return test.any([&](const Expr& part) {
      return (part.is_call("=") || part.is_call("in")) && words_.stands_for(part.args.at(0), field) &&
             part.args.at(1).is_constant();
    });
  };
  return std::ranges::any_of(step_.where, pins) || std::ranges::any_of(figures_, pins) ||
         std::ranges::any_of(tests_, pins, &Test::condition);
}

// The period and plain names come first, as the earlier steps of other filters inherit them.
void PlanWriter::read_filters() {
  std::vector<Meaning> foreign;
  std::vector<Meaning> own;
  for (const Meaning& filter : request_.filters) {
    words_.describe(filter[1].given() ? filter[1] : request_.head);
    if (words_.is_foreign(filter[0])) {
      foreign.push_back(filter);
    } else if (!words_.take_times(filter[0])) {
      own.push_back(filter);
    }
  }
  if (words_.times) {
    std::vector<Expr> periods;
    for (const Period& period : words_.times->listed) periods.push_back(words_.times->test(period));
    words_.inherited.push_back(joined("or", periods));
  }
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
    if (filter[2].given() && is_series(base_) && (has_several_series || filter[2].is("both")))
      condition = words_.of_series(condition, filter[2]);
    place(condition);
  }
  for (const Expr& condition : words_.replaced) std::erase(step_.where, condition);
  read_foreign(foreign);
}

Expr PlanWriter::read_filter(const Meaning& filter) {
  const Meaning& noun = filter[1].given() ? filter[1] : request_.head;
  const Meaning& what = filter[0];
  words_.describe({"none"});
  const bool is_reached = noun.given() && !words_.is_foreign(noun);
  words_.tested = is_reached ? std::optional(unit_of(noun)) : head_;
  // What has none of something, or so many, is what the question asks about.
  const bool of_whole = what.is_any({"lacks", "both", "only"}) || what.find("count") != nullptr;
  const bool is_aside = is_label(noun) && noun.text() != request_.head.text() && !what.is("test");
  if (of_whole && head_ &&
      (is_aside || (words_.groups_rows(*head_) && (!words_.tested || !words_.groups_rows(*words_.tested)))))
    words_.tested = head_;
  const auto label = std::ranges::find_if(request_.outputs, [](const Meaning& output) {
    return output[0].is_any({"LABEL", "of"}) && is_label(output[0]);
  });
  const bool counts_own_rows = what.is("test") && what[0].is("count") &&
                               (!what[0][0].given() || words_.home_of(what[0]) == &base_) &&
                               (!what[0][0].given() || is_rows(what[0][0]));
  words_.describe(noun);
  if (label != request_.outputs.end() &&
      (!words_.tested || (counts_own_rows && !words_.groups_rows(*words_.tested))))
    words_.tested = unit_of((*label)[0]);
  if (!words_.tested && !is_series(base_)) words_.tested = Unit{Unit::Kind::rows, &base_};
  words_.owner = filter[2];
  return words_.filter(what);
}

// Decides whether a condition is of each row, or of the totals of each thing.
void PlanWriter::place(const Expr& condition) {
  if (condition.is_call("and"))
    return void(std::ranges::for_each(condition.args, [&](const Expr& each) { place(each); }));
  bool has_measure = false;
  bool is_of_rows = false;
  std::ignore = words_.reaches(condition, [&](const Expr& part) {
    const Field* field = words_.field_of(part);
    if (field == nullptr || field->role != Role::measure) return false;
    has_measure = true;
    is_of_rows = is_of_rows || !rolls_up(*field) || (!part.qualifier.empty() && !words_.needs_group(part));
    return false;
  });
  const bool is_lookup = condition.any([](const Expr& part) {
    return part.is_call("is_null") ||
           (part.qualifier.starts_with('s') && is_digits(part.qualifier.substr(1)));
  });
  std::optional<Unit> unit = words_.tested;
  if (!unit || (is_series(base_) && unit->kind == Unit::Kind::rows && words_.looks_back(condition)))
    unit = words_.day();
  const bool is_declared =
      words_.reaches(condition,
                     [&](const Expr& part) {
                       const Field* field = words_.field_of(part);
                       return field != nullptr &&
                              (field->formula || !field->concept_name.empty() || !base_.lists_things());
                     }) &&
      !(base_.lists_things() && !is_series(base_) && unit->field != nullptr && unit->dataset == &base_ &&
        contains(base_.item, unit->field->name));
  if (words_.needs_group(condition) ||
      (has_measure && !is_of_rows && is_declared && words_.groups_rows(*unit) &&
       (!is_lookup || base_.shape != TableShape::rows))) {
    return tests_.push_back({condition, *unit});
  }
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
  if (!condition.args.empty() && words_.stands_for(condition.args.at(0), base_.subject))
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
      by_table[words_.home_of(filter[0])].push_back(filter);
    }
    if (by_table.size() == 1) throw;
    for (const Dataset* dataset : attempt_.datasets) {
      if (by_table.contains(dataset)) step_.where.push_back(words_.has_related(by_table[dataset]));
    }
  }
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
      if (unit.dataset != &base_ && !is_described && (!head_ || head_->dataset != unit.dataset))
        add_once(step_.where, words_.filter({"some", {noun}}));
      continue;
    }
    if (is_described) continue;
    require(unit.kind == Unit::Kind::key);
    attempt_.cost += cost_of_idle_noun;
    const bool is_everywhere =
        unit.field->name == unit.dataset->subject || contains(unit.dataset->item, unit.field->name);
    if (is_everywhere && !is_plural(noun) && !request_.has("share")) ask_for_value(noun, unit);
    // "Held by all funds" is not said of some.
    require(
        !is_everywhere || !(lists_head_ || request_.has_verb) || !is_plural(noun) || !request_.has("all") ||
        !std::ranges::all_of(request_.outputs, [](const Meaning& output) { return is_label(output[0]); }));
    require(is_everywhere || (noun.mention && noun.mention->cost <= 1));
    if (!is_everywhere) step_.where.push_back(words_.filter({"some", {noun}}));
  }
}

void PlanWriter::read_outputs() {
  for (const Meaning& output : request_.outputs) {
    const Meaning& what = output[0];
    words_.describe(output[1]);
    if (!output[1].given() && !request_.splits.empty() && is_rows(request_.splits.at(0)[0]) &&
        !what.is("count"))
      words_.describe(request_.splits.at(0)[0]);
    words_.tested = head_ ? head_ : splits_.empty() ? std::nullopt : std::optional(Unit{Unit::Kind::key});
    if (what.is("name_of") && !what[0].is("LABEL") && !words_.described_noun().is("LABEL")) {
      const Dataset* owner = what[0].given() ? unit_of(what[0]).dataset : words_.described();
      const std::vector<Expr> names = !what[1].given()
                                          ? words_.proper_names_of(owner != nullptr ? *owner : base_)
                                          : words_.names_of(*owner);
      require(!names.empty());
      for (const Expr& name : names) add_once(labels_, name);
    } else if (what.is("GRAIN") || (what.is("DATE") && is_series(base_))) {
      const bool is_own_date =
          what.value() == "day" && head_ && head_->kind == Unit::Kind::rows && !is_series(base_);
      add_once(labels_, is_own_date ? words_.time().expr : unit_of(what).expr);
    } else if (is_label(what) || (what.is("called") && request_.ask == "where")) {
      add_once(labels_, what.is("LABEL") && what.text() == request_.head.text() ? unit_of(what).expr
                                                                                : words_.column(what).expr);
    } else if (what.is("MEASURE") && what.mention->referents.size() > 3 && what.mention->cost == 1 &&
               std::ranges::count(what.mention->referents, &base_, &Referent::dataset) ==
                   std::ssize(what.mention->referents)) {
      // A word that the definition gives to many measures, such as OHLC, asks for them all.
      for (const Referent& referent : what.mention->referents)
        add_once(figures_, Expr::name(referent.field->name));
    } else {
      if (what.is("apply") && !what[1].given() && request_.filters.empty() && !head_ && splits_.empty())
        ask_for_measure();
      const bool is_summed = request_.has("total") && what.is("MEASURE") && request_.outputs.size() == 1;
      if (is_summed) totals_ = true;
      const bool is_change = what.find("change") != nullptr;
      const bool against = !words_.compared_grain.empty() && !is_change;
      add_once(figures_, words_.figure(against     ? Meaning{"change", {what, {"percent"}}}
                                       : is_summed ? Meaning{"apply", {{"sum"}, what}}
                                                   : what));
      totals_ = totals_ || what.is_any({"apply", "count"});
    }
  }
  if (!words_.split_grain.empty() && words_.split_grain == words_.compared_grain && splits_.empty() &&
      !lists_head_)
    splits_.push_back(unary(words_.split_grain, words_.time().expr));
  // In "each major and the number of students", the numbers of the majors are labels.
  const auto is_plain = [&](const Expr& figure) {
    const Field* field = words_.field_of(figure);
    return field != nullptr && !field->formula && field->concept_name.empty() &&
           base_.shape == TableShape::rows &&
           std::ranges::none_of(request_.outputs, [](const Meaning& output) {
             return output[0].is("apply") && output[0][0].is("sum");
           });
  };
  if (totals_ && figures_.size() > 1 && is_plain(figures_.at(0)) && !is_plain(figures_.back())) {
    std::ranges::copy_if(figures_, std::back_inserter(labels_), is_plain);
    std::erase_if(figures_, is_plain);
  }
  read_positions();
  if (take("average")) {
    totals_ = true;
    for (Expr& figure : figures_) figure = figure.is_call("avg") ? figure : unary("avg", figure);
    if (figures_.empty()) request_.marks.insert("average");
  }
}

// Shares that are held, and shares that were traded, are other figures than the column of that name.
void PlanWriter::read_positions() {
  const Field* field = figures_.size() == 1 ? words_.field_of(figures_.at(0)) : nullptr;
  const bool is_quantity = field != nullptr && field->concept_name == "quantity";
  const auto trade =
      std::ranges::find_if(request_.filters, [](const Meaning& filter) { return filter[0].is("traded"); });
  if (is_quantity && trade != request_.filters.end() && !lists_head_) {
    figures_ = {binary("-", unary("closing", figures_.at(0)), unary("opening", figures_.at(0)))};
    words_.names.emplace_back(figures_.at(0), "change");
  }
  // "How many lamps did we sell" asks for their quantity, and not for the number of sales.
  const auto is_goods = [](const Meaning& filter) {
    const Mention* name =
        filter[0].is("is") && filter[0][0].is("NAME") ? filter[0][0].mention.get() : nullptr;
    return name != nullptr && name->plural && name->referents.at(0).field->priority < telling_priority &&
           !name->referents.at(0).values.empty() &&
           !contains(words_of(name->referents.at(0).values.at(0)), words_of(name->text).back());
  };
  const auto units = std::ranges::find_if(base_.fields, [](const Field& any) {
    return any.concept_name == "quantity" || any.wording.label == "quantity";
  });
  if (figures_ == std::vector{Expr::call("count")} && !head_ && base_.shape == TableShape::rows &&
      units != base_.fields.end() && std::ranges::any_of(request_.filters, is_goods)) {
    figures_ = {Expr::name(units->name)};
  }
  // The price that was paid is that of the purchases.
  const auto buy = std::ranges::find(base_.conditions, "buy", &Condition::concept_name);
  const auto is_price = [&](const Expr& part) {
    return words_.field_of(part) != nullptr && words_.field_of(part)->concept_name == "price";
  };
  if (request_.has("paid") && words_.kinds.empty() && buy != base_.conditions.end() && figures_.size() == 1 &&
      figures_.at(0).any(is_price))
    step_.where.push_back(Expr::name(buy->name));
  const Field* position = base_.field_of_concept("position");
  if (position == nullptr || base_.item.empty()) return;
  const bool is_named = is_pinned(base_.item.at(0));
  const bool counts_it = is_named && figures_ == std::vector{Expr::call("count")} && !head_;
  if (words_.kinds.empty() && (request_.has("holds") || request_.has("now")) && (is_quantity || counts_it))
    figures_ = {Expr::name(position->name)};
  if (figures_.empty() && request_.has("holds") && !ranking_ && words_.kinds.empty())
    figures_ = {Expr::name(position->name)};
  if (is_named || !splits_.empty() || figures_ != std::vector{Expr::name(position->name)}) return;
  const Unit item = words_.unit({"item"});
  add_once(labels_, item.expr);
  tests_.push_back({binary("<>", figures_.at(0), Expr::number("0")), item});
}

void PlanWriter::read_sorts() {
  const bool ranks = take("rank");
  const bool sorts = take("sort");
  if (const Meaning& basis = request_.option("basis");
      basis.given() && !ranking_ && (ranks || sorts || lists_head_ || !labels_.empty())) {
    const bool has_direction = request_.sorts.size() == 1 && !request_.sorts.at(0)[0].given();
    const Meaning direction = has_direction ? request_.sorts.at(0)[1] : Meaning{sorts ? "none" : "desc"};
    if (has_direction) request_.sorts.clear();
    request_.sorts.insert(request_.sorts.begin(), {"sort", {basis[0], direction}});
  } else if (basis.given() && !ranking_) {
    require(!basis[0].given() || contains(figures_, words_.figure(basis[0])) || request_.has("of_rows"));
  }
  words_.describe(request_.head);
  for (const Meaning& sort : request_.sorts) {
    const std::vector<Expr> own = !labels_.empty() ? labels_ : head_ ? words_.keys_of(*head_) : splits_;
    require(sort[0].given() || !figures_.empty() || !own.empty());
    const Expr key = is_label(sort[0])  ? words_.column(sort[0]).expr
                     : sort[0].given()  ? words_.figure(sort[0])
                     : ranking_         ? ranking_->by
                     : figures_.empty() ? own[0]
                                        : figures_.at(0);
    const Field* field = words_.field_of(key);
    if (sort[0].given() && !is_label(sort[0]) && (head_ ? words_.groups_rows(*head_) : !labels_.empty()) &&
        !is_per_row(key) && (base_.shape != TableShape::rows || !base_.lists_things()))
      add_once(figures_, key);
    if (sort[0].given() && words_.needs_group(key)) add_once(figures_, key);
    const bool largest_first = field != nullptr && !field->concept_name.empty() && adds_up(*field);
    sorts_.push_back({key, sort[1].given() ? sort[1].is("desc") : largest_first});
  }
  require(!sorts || !sorts_.empty());
  if (request_.option("limit").given() && !ranking_) {
    if (sorts_.empty() && head_ && head_->kind == Unit::Kind::key) ask_for_value(request_.head, *head_);
    require(!sorts_.empty());
    step_.limit = std::stoul(request_.option("limit")[0].value());
  }
}

void PlanWriter::read_currency() {
  const Meaning& wanted = request_.option("currency");
  if (!wanted.given()) return;
  require(!request_.has("share") && (!figures_.empty() || ranking_));
  const auto convert = [&](Expr& figure) {
    require(figure.any([&](const Expr& part) {
      return words_.field_of(part) != nullptr && words_.field_of(part)->role == Role::measure;
    }));
    figure.rewrite([&](Expr& part) {
      const Field* field = words_.field_of(part);
      if (field == nullptr || field->role != Role::measure || field->currency == wanted[0].name) return;
      if (field->currency.empty() && field->currency_field.empty())
        throw Misfit(attempt_.lexicon.say("no_currency", {words_.label(*field), wanted[0].name}),
                     Reason::not_in_data);
      if (!field->currency_field.empty()) attempt_.cost += cost_of_conversion;
      part = binary("convert", part, Expr::string(wanted[0].name));
    });
    if (figure.is_call("convert")) figure = unary("sum", figure);
  };
  std::ranges::for_each(figures_, convert);
  if (ranking_) convert(ranking_->by);
}

}  // namespace fundqa::parse
