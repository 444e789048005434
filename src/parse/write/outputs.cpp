// What a question asks to see: labels and figures, and their order.
#include "catalog/inference/naming.h"
#include "parse/write/plan_writer.h"

namespace fundqa::parse {

void PlanWriter::read_output(const Meaning& output) {
  const Meaning& what = output[0];
  words_.describe(words_.referred(output[1]));
  if (!output[1].given() && !request_.splits.empty() && is_rows(request_.splits.at(0)[0]) &&
      !what.is("count"))
    words_.describe(request_.splits.at(0)[0]);
  words_.tested = head_;
  if (!head_ && !splits_.empty()) words_.tested = Unit{Unit::Kind::key};
  if (is_label(what) || (what.is("called") && request_.ask == "where")) {
    const std::size_t known = labels_.size();
    read_label(what);
    // Other words would hardly ask for the same column again.
    if (labels_.size() == known) attempt_.guess(Guess::same_column, cost_of_idle_noun);
  } else {
    read_figure(what);
  }
}

void PlanWriter::read_outputs() {
  for (const Meaning& output : request_.outputs) read_output(output);
  if (!words_.split_grain.empty() && words_.split_grain == words_.compared_grain && splits_.empty() &&
      !lists_head_)
    splits_.push_back(unary(words_.split_grain, words_.time().expr));
  take_numbers_for_labels(totals_);
  totals_ = totals_ || (request_.has("combined") && !figures_.empty() && !lists_head_ && labels_.empty() &&
                        request_.rankings.empty() && !is_series(base_));
  add_up_costs();
  read_quantity();
  read_positions();
  leave_out_options();
  if (take("average")) {
    totals_ = true;
    for (Expr& figure : figures_) figure = figure.is_call("avg") ? figure : unary("avg", figure);
    if (figures_.empty()) request_.marks.insert("average");
  }
}

void PlanWriter::read_label(const Meaning& what) {
  if (what.is("name_of") && !what[0].is("LABEL") && !words_.described_noun().is("LABEL")) {
    const Dataset* owner = what[0].given() ? unit_of(what[0]).dataset : words_.described();
    if (owner == nullptr) owner = &base_;
    // In "allergies and their types", the second noun is meant as more than the first.
    if (what[1].is("any") && head_ && lists_head_ && head_ == unit_of(what[0]))
      attempt_.guess(Guess::same_column, cost_of_idle_noun);
    const std::vector<Expr> names =
        what[1].given() ? words_.names_of(*owner) : words_.proper_names_of(*owner);
    require(!names.empty());
    require(!what[2].is("personal") || names.size() > 1 || names.at(0).text.starts_with("full"));
    for (const Expr& name : names) add_once(labels_, name);
  } else if (what.is("GRAIN") || (what.is("DATE") && is_series(base_))) {
    const bool is_own_date = what.value() == "day" && head_is(Unit::Kind::rows) && !is_series(base_);
    add_once(labels_, is_own_date ? words_.time().expr : unit_of(what).expr);
  } else {
    read_column(what);
  }
}

void PlanWriter::read_column(const Meaning& what) {
  const bool is_head = what.is("LABEL") && what.text() == request_.head.text();
  const Expr label = is_head ? unit_of(what).expr : words_.column(what).expr;
  add_once(labels_, label);
  // "Which sites" asks for more than their numbers.
  const Field* field = words_.field_of(label);
  const bool is_own_key = field != nullptr && label == Expr::name(base_.row_id) && field->is_numeric() &&
                          base_.shape == TableShape::rows && what.mention &&
                          words_of(what.mention->text).size() < words_of(field->wording.label).size() &&
                          !what.mention->generic;
  if (is_own_key)
    std::ranges::for_each(words_.names_of(base_), [&](const Expr& name) { add_once(labels_, name); });
  if ((is_head || request_.ask == "who") && request_.outputs.size() == 1 && field != nullptr)
    add_once(labels_, words_.by_name({label, &base_, field}).expr);
}

void PlanWriter::read_figure(const Meaning& what) {
  // A word that the definition gives to many measures, such as OHLC, asks for them all.
  if (what.is("MEASURE") && what.mention->referents.size() > 3 && what.mention->cost == 1 &&
      std::ranges::count(what.mention->referents, &base_, &Referent::dataset) ==
          std::ssize(what.mention->referents)) {
    for (const Referent& referent : what.mention->referents)
      add_once(figures_, Expr::name(referent.field->name));
    return;
  }
  if (what.is("apply") && !what[1].given() && request_.filters.empty() && !head_ && splits_.empty())
    ask_for_measure();
  const bool is_summed = request_.has("total") && what.is_any({"MEASURE", "worth", "size", "counted"}) &&
                         request_.outputs.size() == 1;
  Meaning figure = is_summed ? Meaning{"apply", {{"sum"}, what}} : what;
  // "How many beds are there" asks for one number.
  if (figure.is("counted") && request_.outputs.size() == 1 && !head_ && splits_.empty() &&
      request_.rankings.empty() && base_.shape == TableShape::rows && request_.ask.empty() &&
      !is_pinned(base_.subject) && !request_.has("same"))
    totals_ = true;
  totals_ = totals_ || figure.is_any({"apply", "count"});
  // What two funds both hold is counted once.
  const auto is_both = [](const Meaning& filter) { return filter[0].is("both"); };
  if (what.is("count") && what[0].is("ROWS") && is_held(base_) &&
      std::ranges::any_of(request_.filters, is_both))
    figure.set(0, {"distinct", {what[0]}});
  if (!words_.compared_grain.empty() && what.find("change") == nullptr)
    figure = {"change", {what, {"percent"}}};
  add_once(figures_, words_.figure(figure));
}

// In "each major and the number of students", the numbers of the majors are labels.
void PlanWriter::take_numbers_for_labels(bool has_total) {
  if (base_.shape != TableShape::rows || std::ranges::any_of(request_.outputs, is_sum)) return;
  const auto is_plain = [&](const Expr& figure) {
    const Field* field = words_.field_of(figure);
    return field != nullptr && !field->formula && field->concept_name.empty();
  };
  if (has_total && figures_.size() > 1 && is_plain(figures_.at(0)) && !is_plain(figures_.back())) {
    std::ranges::copy_if(figures_, std::back_inserter(labels_), is_plain);
    std::erase_if(figures_, is_plain);
  }
}

// "Commissions and fees together"
void PlanWriter::add_up_costs() {
  const auto is_cost = [&](const Expr& figure) {
    return words_.field_of(figure) != nullptr &&
           contains(std::array{"fee", "commission"}, words_.field_of(figure)->concept_name);
  };
  if (!request_.has("combined") || figures_.size() != 2 || !std::ranges::all_of(figures_, is_cost)) return;
  for (Expr& figure : figures_) figure = binary("coalesce", figure, Expr::number("0"));
  figures_ = {Expr::call("+", figures_)};
  words_.names.emplace_back(figures_.at(0), "costs");
}

// "Paid" and "worth" are said of money.
void PlanWriter::check_verbs() const {
  for (const Expr& figure : figures_) {
    const bool is_statistic =
        figure.is_call("avg") || (is_series(base_) && (figure.is_call("max") || figure.is_call("min")));
    const Field* field = words_.field_of(is_statistic ? figure.args.at(0) : figure);
    const std::string meant = field != nullptr ? field->concept_name : "";
    require(!request_.has("paid") || !contains(std::array{"quantity", "weight", "market_value"}, meant));
    require(!request_.has("paid") || meant != "price" || (!is_held(base_) && !is_series(base_)));
    require(request_.ask != "how_much" || meant != "quantity" || base_.shape != TableShape::ledger ||
            request_.outputs.empty() || !is_plural(request_.outputs.at(0)[0]));
    require(!request_.has("worth") || meant != "price" || is_series(base_));
  }
}

// Snapshots give their newest date unless a period is named.
void PlanWriter::read_ever() {
  if (!base_.snapshots) return;
  const auto spans_dates = [](const Expr& figure) {
    return contains(std::array{"max", "min", "avg", "total_return"}, figure.text) && !figure.args.empty();
  };
  // One holding has one figure on each date, so its highest is that of all dates.
  const auto pins_security = [&](const Field& field) {
    return (names_security(&field) || contains(base_.item, field.name)) && is_pinned(field.name);
  };
  const bool is_of_one = std::ranges::any_of(base_.fields, pins_security) &&
                         (is_pinned(base_.subject) || has_one_subject()) && !head_ && splits_.empty() &&
                         !request_.has("now") && figures_.size() == 1 &&
                         (figures_.at(0).is_call("max") || figures_.at(0).is_call("min"));
  const bool ranks_days = request_.ask == "when" && !request_.rankings.empty();
  if ((!request_.has("ever") && !is_of_one) || ranks_days) return;
  require(!figures_.empty() && std::ranges::all_of(figures_, spans_dates));
  // It may take several rows on each.
  const Field* measure = is_of_one ? words_.field_of(figures_.at(0).args.at(0)) : nullptr;
  if (measure != nullptr && adds_up(*measure) && !words_.per) words_.per = words_.day();
  const Column when = words_.time();
  const std::optional<Date> first = attempt_.catalog.date_range(base_, *when.field).first;
  if (first && !words_.times)
    words_.times = Times{{{Period::of(Grain::day, *first).from, std::nullopt}}, {}, when.expr};
}

Expr PlanWriter::age_or_time() {
  const auto age = std::ranges::find_if(base_.fields, holds_age);
  return age != base_.fields.end() ? Expr::name(age->name) : words_.time_or_year();
}

void PlanWriter::read_sorts() {
  const bool sorts = take("sort");
  read_basis(take("rank"), sorts);
  words_.describe(request_.head);
  for (const Meaning& sort : request_.sorts) {
    const bool by_age = sort[1].is_any({"oldest", "newest"});
    // "Longest first" is no order of the names.
    require(sort[0].given() || !sort[2].is("implied") || ranking_ || !figures_.empty());
    const Expr key = sort[0].given() && !sort[0].is("label") ? read_sort_key(sort[0])
                     : by_age                                ? age_or_time()
                                                             : usual_sort_key(sort[0].is("label"));
    const Field* field = words_.field_of(key);
    const bool largest_first = field != nullptr && !field->concept_name.empty() && adds_up(*field);
    // The oldest has the earliest date, but the highest age.
    const bool is_age = field != nullptr && holds_age(*field);
    const bool descending = by_age ? sort[1].is("oldest") == is_age : sort[1].is("desc");
    sorts_.push_back({key, sort[1].given() ? descending : largest_first});
  }
  require(!sorts || !sorts_.empty());
  if (request_.option("limit").given() && !ranking_) {
    if (sorts_.empty() && head_ && head_->kind == Unit::Kind::key) ask_for_value(request_.head, *head_);
    require(!sorts_.empty());
    step_.limit = std::stoul(request_.option("limit")[0].value());
  }
}

// With no ranking, "by weight" orders a list, or repeats the figure.
void PlanWriter::read_basis(bool ranks, bool sorts) {
  const Meaning& basis = request_.option("basis");
  if (!basis.given() || ranking_) return;
  if (!ranks && !sorts && !lists_head_ && labels_.empty())
    return require(!basis[0].given() || contains(figures_, words_.figure(basis[0])) ||
                   request_.has("of_rows"));
  const bool has_direction = request_.sorts.size() == 1 &&
                             (!request_.sorts.at(0)[0].given() || request_.sorts.at(0)[2].is("implied"));
  const Meaning direction = has_direction ? request_.sorts.at(0)[1] : Meaning{sorts ? "none" : "desc"};
  if (has_direction) request_.sorts.clear();
  request_.sorts.insert(request_.sorts.begin(), {"sort", {basis[0], direction}});
}

// Groups show the figure that orders them.
Expr PlanWriter::read_sort_key(const Meaning& said) {
  if (is_label(said)) return words_.column(said).expr;
  Expr key = words_.figure(said);
  const bool has_groups = head_ ? head_groups_rows() : !labels_.empty();
  if (words_.needs_group(key) ||
      (has_groups && !is_per_row(key) && (base_.shape != TableShape::rows || !base_.lists_things())))
    add_once(figures_, key);
  return key;
}

Expr PlanWriter::usual_sort_key(bool is_label) {
  if (ranking_ && !is_label) return ranking_->by;
  if (!figures_.empty() && !is_label) return figures_.at(0);
  // Holdings and trades come "largest first" by what was tested, or else by their size.
  if (!is_label && base_.shape != TableShape::rows && head_is_own_rows() && labels_.empty())
    return words_.shown.size() == 1 ? words_.shown.at(0) : words_.size_figure();
  if (!labels_.empty()) return labels_.at(0);
  const std::vector<Expr> own = head_ ? words_.keys_of(*head_) : splits_;
  require(!own.empty());
  const auto name = std::ranges::find_if(own, [&](const Expr& key) {
    return words_.field_of(key) != nullptr && words_.field_of(key)->type == FieldType::text;
  });
  return name != own.end() ? *name : own.at(0);
}

}  // namespace fundqa::parse
