// Questions that hold a part against the whole: shares, and whether some or all rows pass a test.
#include "parse/write/plan_writer.h"

namespace fundqa::parse {

// The conditions that set the part off from the whole.
std::vector<Expr> PlanWriter::read_part() {
  const std::size_t known_sides = words_.sides.size();
  std::vector<Expr> part;
  for (const Meaning& filter : request_.part) part.push_back(read_filter(filter));
  words_.sides.resize(known_sides);
  // In "the days on which Alder beat Birch", the test has taken Alder over.
  require(words_.replaced.empty() || is_series(base_));
  for (const Expr& name : words_.replaced) {
    std::erase(part, name);
    std::erase(step_.where, name);
  }
  const auto move_to_whole = [&](const std::string& field) {
    const auto named = std::ranges::find_if(part, [&](const Expr& test) {
      return test.is_call("=") && words_.stands_for(test.args.at(0), field);
    });
    if (named == part.end()) return;
    step_.where.push_back(*named);
    part.erase(named);
  };
  // In "Alder's bonds as a share of the fund", and "Alder's share by sector", the fund is the whole.
  const bool is_split = !splits_.empty() || !labels_.empty() || lists_head_;
  const bool by_time = splits_.size() == 1 && splits_.at(0).kind == Expr::Kind::call;
  if ((part.size() > 1 || (is_split && !by_time)) && is_held(base_)) move_to_whole(base_.subject);
  move_to_whole(base_.series);
  require(!part.empty() || (is_split && !is_series(base_)));
  // A part that the whole already is would come to all of it.
  require(part.empty() ||
          !std::ranges::all_of(part, [&](const Expr& test) { return contains(step_.where, test); }));
  return part;
}

// Whether the share is of how many there are, and not of what they come to.
bool PlanWriter::is_share_of_things() const {
  if (request_.has("by_size") && !request_.has("of_rows")) return false;
  // "Everything that I spent" is an amount.
  if (request_.head.is("things") && request_.head[0].given() && base_.shape == TableShape::ledger)
    return false;
  // "Buys" are counted, and "buying" is an amount.
  const auto is_mass = [](const Meaning& filter) {
    return filter[0][0].is("CONDITION") && filter[0][0].mention->text.ends_with("ing");
  };
  const bool of_trades = !is_held(base_) && (contains(words_.kinds, "buy") || contains(words_.kinds, "sell"));
  // So are the "sells" that made money, each by itself.
  const auto tests_each = [](const Meaning& filter) { return filter[0].is_any({"test", "move"}); };
  const auto is_counted = [](const Meaning& filter) {
    return filter[0][0].is("NAME") && filter[0][0].mention->plural;
  };
  if (base_.shape == TableShape::rows && !request_.head.given() && request_.outputs.empty() &&
      !request_.has("amount") && std::ranges::any_of(request_.filters, is_counted) &&
      std::ranges::any_of(request_.part, tests_each))
    return true;
  return request_.has("of_rows") || (of_trades && std::ranges::none_of(request_.filters, is_mass)) ||
         (request_.head.given() && is_plural(request_.head) && !lists_head_ && !request_.has("ranked_part"));
}

// "What share of the funds are down": each is tested by its own totals.
void PlanWriter::test_each_for_share(const Expr& test) {
  // The bars of one day are not tested each by itself.
  require(!is_series(base_) || !head_is(Unit::Kind::rows) || words_.time().field->type == FieldType::date);
  hit_ = test;
  stage_ = is_series(base_) ? words_.day() : Unit{Unit::Kind::rows, &base_};
  if (head_groups_rows()) stage_ = head_;
  require(figures_.size() == 1 && figures_.at(0).text.starts_with("count"));
  figures_.at(0) = Expr::call("count");
}

void PlanWriter::turn_into_share(Expr& figure, const std::vector<Expr>& part) {
  const Field* field = words_.field_of(figure);
  require(field != nullptr ? adds_up(*field) : figure.text.starts_with("count") || figure.is_call("sum"));
  require(!words_.may_be_percent(figure));
  // What is left of all that came in and went out is no whole.
  require(field == nullptr || field->concept_name != "amount" || !step_.where.empty() ||
          condition_of_concept(base_, "outflow") == nullptr || !base_.default_measure.empty());
  // All credits come in.
  require(field == nullptr || !contains(std::array{"credit", "debit"}, field->concept_name) ||
          part.size() != 1 || (part[0] != Expr::name("is_inflow") && part[0] != Expr::name("is_outflow")));
  // Amounts in several currencies have no one whole.
  require(field == nullptr || field->currency_field.empty() ||
          std::ranges::none_of(part, [&](const Expr& test) {
            return !test.args.empty() && test.args[0].text == field->currency_field;
          }));
  const Expr whole = figure;
  // Stored weights are shares already, though they may not come to quite all.
  const auto is_of_whole = [&](const Expr& test) {
    return !test.args.empty() && words_.stands_for(test.args.at(0), base_.subject);
  };
  if (field != nullptr && field->kind == MeasureKind::weight && !field->formula && !part.empty() &&
      !ranking_ && splits_.empty() && labels_.empty() && std::ranges::all_of(step_.where, is_of_whole)) {
    figure = binary("filter", whole, joined("and", part));

    return;
  }
  figure =
      part.empty() ? unary("share", whole) : percent_of(binary("filter", whole, joined("and", part)), whole);
  words_.names.emplace_back(figure, "share");
  if (ranking_ && (ranking_->by == whole || ranking_->by == Expr{})) ranking_->by = figure;
}

Expr PlanWriter::usual_basis_of_share() {
  if (!request_.has("by_size"))
    return base_.size_measure.empty() || is_series(base_) ? Expr::call("count") : words_.size_figure();
  const bool is_of_all = step_.where.empty() && splits_.empty() && labels_.empty() && !ranking_;
  // Where the file has weights, the word is that column first.
  if (words_.stored_weight()) ++attempt_.cost;
  const std::optional<Expr> weight = is_of_all ? words_.stored_weight() : std::nullopt;
  return weight ? *weight : words_.size_figure();
}

// A purchase is neither a win nor a loss.
void PlanWriter::count_only_sales() {
  if (const Field* gain = base_.field_of_concept("realized_gain");
      gain != nullptr && contains(words_.shown, Expr::name(gain->name)) && !head_groups_rows()) {
    const Condition* sale = condition_of_concept(base_, "sell");
    add_once(step_.where, sale != nullptr ? Expr::name(sale->name) : is_given(Expr::name(gain->name)));
  }
}

void PlanWriter::apply_share() {
  if (!take("share")) return require(request_.part.empty() || request_.ask == "whether");
  require(std::ranges::none_of(request_.part, [](const Meaning& filter) { return filter[0].is("streak"); }));
  // All rows would pass a test that has picked them.
  require(std::ranges::none_of(request_.part, [&](const Meaning& own) {
    return own[0].is("move") &&
           std::ranges::count(request_.filters, "move",
                              [](const Meaning& filter) { return filter[0].name; }) > 0 &&
           base_.shape != TableShape::rows && !own[0][0][1].given();
  }));
  const Meaning& basis = request_.option("basis")[0];
  if (basis.given() && !ranking_) figures_ = {words_.figure(basis)};
  if (basis.given()) request_.marks.insert("of_rows");
  // The share of a fund that "is in Swiss companies" is none of its number of companies.
  if (take("noun_in_part") && is_held(base_) && !lists_head_ && head_groups_rows()) {
    head_.reset();
    request_.marks.insert("by_size");
  }
  const bool of_things = is_share_of_things();
  words_.describe(request_.head);
  if (figures_.empty()) figures_ = {of_things ? words_.count_of(request_.head) : usual_basis_of_share()};
  totals_ = true;
  std::vector<Expr> part = read_part();
  if (of_things) count_only_sales();
  // The largest stocks of one sector are no sectors.
  require(!ranking_ || !head_is(Unit::Kind::key) || !is_pinned(head_.value_or(Unit{}).expr.text) ||
          names_security(head_.value_or(Unit{}).field) || !is_held(base_));
  // "What share of the top 10 is Acme" ranks nothing by that share.
  require(!ranking_ || ranking_->by != Expr{} || part.empty() || !head_is_own_rows());
  if (!part.empty() && (words_.needs_group(joined("and", part)) || is_series(base_) ||
                        (of_things && head_groups_rows() && words_.shown.size() == 1))) {
    test_each_for_share(joined("and", part));
    part = {Expr::name("hit")};
  }
  // "How much of my spending" may be a share or an amount, so both are given.
  const bool gives_amount = request_.has("amount") && !is_held(base_) && !hit_ && !part.empty() &&
                            !ranking_ && figures_.size() == 1 && words_.field_of(figures_.at(0)) != nullptr;
  const Expr whole = figures_.at(0);
  for (Expr& figure : figures_) turn_into_share(figure, part);
  if (gives_amount) figures_.push_back(binary("filter", whole, joined("and", part)));
  if (!lists_head_ && request_.head.given() && !is_plural(request_.head)) head_.reset();
}

// "Is Alder leveraged?" asks what that column says of it, and not whether there is such a fund.
void PlanWriter::test_flag_asked_about() {
  if (!tests_.empty() || request_.has("there") || !base_.lists_things()) return;
  for (const Expr& label : labels_) {
    const Field* field = words_.field_of(label);
    if (field == nullptr || !label.qualifier.empty() || field->name == base_.subject ||
        contains(base_.item, field->name) || names_security(field) || is_pinned(field->name))
      continue;
    const std::optional<Expr> yes = words_.says_yes({label, &base_, field});
    require(yes.has_value());
    add_once(step_.where, yes.value_or(Expr{}));
  }
}

void PlanWriter::apply_whether() {
  if (request_.ask != "whether" || ranking_ ||
      (figures_.size() == 1 && figures_.at(0).text.ends_with("corr")))
    return;
  require(splits_.empty() && !ranking_ && figures_.empty());
  // "Are they buying or selling" asks which.
  require(std::ranges::none_of(request_.filters, [](const Meaning& filter) {
    return filter[0].is("or") && filter[0][0].is("traded");
  }));
  test_flag_asked_about();
  labels_.clear();
  lists_head_ = false;
  totals_ = true;
  const Expr count = Expr::call("count");
  if (!request_.part.empty()) {
    const Expr test = read_filter(request_.part.at(0));
    require(!words_.needs_group(test) && tests_.empty());
    const Expr passing = binary("filter", count, test);
    figures_ = {binary("and", binary(">", count, Expr::number("0")), binary("=", passing, count)), passing,
                count};
  } else if (tests_.empty()) {
    // A bound on a total is no test of single rows.
    const auto is_of_one_row = [&](const Expr& figure) {
      return is_per_row(figure) || (base_.lists_things() && is_pinned(base_.subject));
    };
    require(!step_.where.empty() && (head_ || std::ranges::all_of(words_.shown, is_of_one_row)));
    require(head_ || words_.shown.empty() || (!is_series(base_) && !base_.snapshots));
    figures_ = {binary(">", count, Expr::number("0")), count};
  } else {
    if (is_series(base_) && request_.has("ever")) {
      require(tests_.size() == 1 && words_.shown.size() == 1);
      words_.test_extreme(tests_.at(0).condition);
    }
    require(!head_ && (!is_series(base_) || words_.times || request_.has("ever")));
    std::vector<Expr> conditions;
    for (const Test& test : std::exchange(tests_, {})) conditions.push_back(test.condition);
    figures_ = words_.shown;
    figures_.insert(figures_.begin(), joined("and", conditions));
  }
  words_.names.emplace_back(figures_.at(0), "holds");
}

}  // namespace fundqa::parse
