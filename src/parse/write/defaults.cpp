// What a question leaves unsaid: a default that the answer states, or a question back.
#include "catalog/inference/naming.h"
#include "parse/write/plan_writer.h"

namespace fundqa::parse {
namespace {

constexpr std::size_t most_suggestions = 8;

// What lost the most money is ranked by its loss. Gives whether the ranking is left without a figure.
bool give_way_to_move(Meaning& ranking) {
  if (ranking[Request::figure].is("cash")) ranking.set(Request::figure, {"none"});
  if (ranking[Request::best][2].is("size")) ranking.args.at(Request::best).args.resize(2);
  return !ranking[Request::figure].given() && !ranking[Request::best][1].is("time") &&
         !ranking[Request::best][2].given();
}

// "At the end of June", "by month end"
bool asks_at_end(const Request& request) {
  return std::ranges::any_of(request.filters,
                             [](const Meaning& filter) { return filter.find("end_of") != nullptr; }) ||
         std::ranges::any_of(request.splits, [](const Meaning& split) { return split[1].is("end"); });
}

// "What was my income" asks for an amount, and "what were my deposits" for rows.
bool is_mass(const Meaning& filter) {
  const Meaning& kind = filter[0][0];
  if (kind.is("NAME")) return is_reader_word("mass noun", fold(kind.mention->text));
  return kind.is("CONDITION") && !is_plural(kind) && !is_reader_word("buying", fold(kind.mention->text)) &&
         contains(std::array{"inflow", "outflow", "income"},
                  kind.mention->referents.at(0).condition->concept_name);
}

}  // namespace

void PlanWriter::ask_for(const std::string& text, const WordList& replies) const {
  throw AskBack({text, attempt_.question.size(), attempt_.question.size(), replies});
}

void PlanWriter::ask_for_measure() const {
  WordList labels;
  for (const std::string& name : {base_.default_measure, base_.size_measure}) {
    if (const Field* field = base_.field(name)) add_once(labels, words_.label(*field));
  }
  for (const Field& field : base_.fields) {
    if (field.role == Role::measure && rolls_up(field) && labels.size() < most_suggestions)
      add_once(labels, words_.label(field));
  }
  if (labels.size() < 2) throw Misfit(attempt_.lexicon.say("incomplete"));
  ask_for(attempt_.lexicon.say("which_measure", {attempt_.either(labels)}), labels);
}

// "The fund" needs no name where there is only one, or one is named.
void PlanWriter::ask_for_value(const Meaning& noun, const Unit& unit) const {
  const Field* field =
      unit.kind == Unit::Kind::rows ? unit.dataset->field(unit.dataset->subject) : unit.field;
  const Meaning* word = noun.find([](const Meaning& part) { return part.mention != nullptr; });
  if (field == nullptr || field->type != FieldType::text || word == nullptr || is_pinned(field->name)) return;
  const WordList values = attempt_.catalog.first_values(*unit.dataset, *field, most_suggestions);
  if (values.size() < 2) return;
  std::size_t begin = word->mention->begin_byte;
  if (request_.option("pointed").given() && begin > 1) begin = attempt_.question.rfind(' ', begin - 2) + 1;
  throw AskBack({attempt_.lexicon.say("which_value", {words_.label(*field)}), begin, word->mention->end_byte,
                 values, word->mention->text + " "});
}

// Of a ticket, "who" may be its customer or its agent.
void PlanWriter::ask_which_person() const {
  const Field* subject = base_.field(base_.subject);
  const std::size_t who = fold(attempt_.question).find("who");
  if (subject == nullptr || base_.lists_things() || subject->priority >= telling_priority ||
      who == std::string::npos)
    return;
  WordList people = {words_.label(*subject)};
  for (const Field& field : base_.fields) {
    const WordList words = words_of(field.wording.label);
    if (field.type == FieldType::text && !words.empty() && is_listed("person", words.back()) &&
        !is_pinned(field.name))
      add_once(people, field.wording.label);
  }
  if (people.size() < 2) return;
  const std::string text = attempt_.lexicon.say("which_name", {"who", attempt_.either(people)});
  for (std::string& person : people) person = attempt_.lexicon.say("which_one", {person});
  throw AskBack({text, who, who + 3, people, attempt_.lexicon.say("which_one", {""})});
}

bool PlanWriter::asks_size_of_move() const {
  return request_.ask == "how_much" || (request_.has("percent") && !request_.head.is("GRAIN")) ||
         (!request_.head.given() && request_.outputs.empty() && request_.ask != "whether" &&
          request_.ask != "when" && request_.ask != "who" && request_.ask != "list" &&
          request_.rankings.empty() &&
          std::ranges::none_of(request_.filters, [](const Meaning& filter) { return filter[0].is("test"); }));
}

// "What went down today" asks for the holdings or the names that did.
bool PlanWriter::asks_what_moved() const {
  const bool has_things =
      is_series(base_)
          ? std::ranges::count_if(request_.filters, std::not_fn(is_period_filter)) == 1 && !has_one_subject()
          : is_held(base_) && request_.filters.size() == 1;
  return (request_.ask == "what" || request_.ask == "which") && !request_.has("percent") && has_things &&
         request_.outputs.empty() && request_.rankings.empty() && !request_.head.given();
}

// "What lost the most" asks for one of the names, and for no day.
void PlanWriter::name_what_moved_most() {
  Meaning& ranking = request_.rankings.at(0);
  const auto is_name = [](const Meaning& filter) { return filter[0].is("is"); };
  if (request_.ask != "what" || !is_series(base_) || request_.head.given() || !request_.splits.empty() ||
      !ranking[Request::best][1].is("count") || std::ranges::any_of(request_.filters, is_name) ||
      has_one_subject())
    return;
  std::tie(request_.head, request_.lists_head) = std::pair(Meaning{"subject"}, true);
  ranking.set(Request::noun, request_.head);
}

// "Its dividend", and what it "pays", are the last one, and not the sum of all that there were.
void PlanWriter::ask_for_latest_dividend() {
  if (!pays_dividends(base_) || !request_.rankings.empty() || !request_.splits.empty() ||
      request_.has("total") || request_.has("ever") || request_.filters.size() != 1 ||
      !request_.filters.at(0)[0][0].is("NAME"))
    return;
  const bool is_one = request_.outputs.size() == 1 && request_.outputs.at(0)[0].is("MEASURE") &&
                      !is_plural(request_.outputs.at(0)[0]) && !request_.head.given();
  require(request_.ask != "how_much" || is_one);
  if (is_one) request_.rankings = {{"ranking", {{"best", {{"desc"}, {"time"}}}, {"1"}}}};
}

// In "how much did it make" and "which lost the most", the verb names the figure and tests nothing.
void PlanWriter::turn_moves_into_figures() {
  std::vector<Meaning>& filters = request_.filters;
  const auto is_bare_move = [](const Meaning& filter) {
    return filter[0].is("move") && !filter[0][1].given();
  };
  const auto move = std::ranges::find_if(filters, is_bare_move);
  // In "how much did the losers lose", one names the figure and the other still tests it.
  const auto is_other_move = [&](const Meaning& filter) {
    return is_bare_move(filter) && &filter != &*move &&
           (request_.ask != "how_much" || filter[0][0][0].name != (*move)[0][0][0].name);
  };
  if (move == filters.end() || std::ranges::any_of(filters, is_other_move) || request_.has("share")) return;
  const Meaning& way = (*move)[0][0];
  Meaning figure = moving_figure(way);
  if (figure.is("MEASURE") && figure.mention->referents.at(0).field->concept_name == "price")
    figure = {"change", {figure, {"percent"}}};
  const bool ranks = request_.rankings.size() == 1 && give_way_to_move(request_.rankings.at(0));
  const bool has_figure = request_.asks_for_figure();
  if (asks_what_moved()) {
    request_.head = {is_series(base_) ? "subject" : "item"};
    request_.lists_head = true;
    return;
  }
  if (request_.outputs.size() == 1 && request_.outputs.at(0)[0].find("performance") != nullptr &&
      !request_.head.given())
    return void(filters.erase(move));
  // "Is it up or down" has no yes or no.
  if (way[0].is("<>")) request_.ask.clear();
  if (!ranks && (has_figure || !asks_size_of_move())) return;
  if ((*move)[0][2].given()) request_.options.push_back({"variant", {(*move)[0][2]}});
  if (words_.variant.given() || (*move)[0][2].given()) words_.variant = request_.option("variant")[0];
  if (ranks) {
    name_what_moved_most();
    rank_by_move(way, figure);
  } else {
    request_.outputs.push_back(about(figure));
  }
  // What "fell the least" did fall, and after a list of the losers, "how much" is what they lost.
  const bool is_of_listed =
      request_.has("same") && request_.head.given() && is_plural(request_.head) && is_held(base_);
  if (ranks ? request_.rankings.at(0)[Request::best][0].is("desc") : !is_of_listed) filters.erase(move);
}

void PlanWriter::rank_by_move(const Meaning& way, Meaning figure) {
  if (!way[1].given() && request_.asks_for_figure())
    figure = {"change", {std::exchange(request_.outputs.back(), about({"none"}))[0], {"amount"}}};
  std::erase_if(request_.outputs, [](const Meaning& output) { return !output[0].given(); });
  request_.rankings.at(0).set(Request::figure,
                              way[0].is("<") && !figure.is("FALL") ? Meaning{"falling", {figure}} : figure);
}

// "MTD and YTD" are figures by themselves.
void PlanWriter::read_bare_variants() {
  if (words_.used_variant) return;
  const Field* usual = base_.field(base_.default_measure);
  const auto is_variant = [&](const Expr& figure) {
    return usual != nullptr && usual->variants.contains(figure.text);
  };
  const auto is_quote = [&](const Expr& figure) {
    const Field* field = words_.field_of(figure);
    return field != nullptr && contains(std::array{"price", "volume"}, field->concept_name);
  };
  for (const Meaning& option : request_.options) {
    if (!option.is("variant")) continue;
    // A list of one date has that day's price and volume.
    words_.used_variant = fold(option[0].mention->text).starts_with("today") && !figures_.empty() &&
                          std::ranges::all_of(figures_, is_quote);
    if (words_.used_variant) continue;
    const Expr varied = words_.column(option[0]).expr;
    require(figures_.empty() || (!totals_ && std::ranges::all_of(figures_, is_variant)));
    // "Today" is not accounted for by showing the day's figure beside a test of another.
    const auto is_other = [&](const Expr& figure) { return is_variant(figure) && figure != varied; };
    require(std::ranges::none_of(words_.shown, is_other) && (!ranking_ || !is_other(ranking_->by)));
    add_once(figures_, varied);
    words_.used_variant = true;
  }
}

// What is "in the account" at some time is its balance.
const Field* PlanWriter::balance_meant() const {
  const bool is_at_one_time =
      !words_.times || words_.times->is_one_day() || asks_at_end(request_) || !request_.rankings.empty();
  const bool is_of_account = request_.has("portfolio") && base_.shape == TableShape::ledger &&
                             base_.item.empty() && step_.where.empty() &&
                             (!request_.has("acts") || !request_.rankings.empty());
  return is_of_account && is_at_one_time ? base_.field_of_concept("balance") : nullptr;
}

// The column that "how much" or "what" asks for, where the verb tells; or null.
const Field* PlanWriter::amount_meant() {
  if (head_ || !labels_.empty() || (request_.ask != "how_much" && request_.ask != "what")) return nullptr;
  if (const Field* balance = balance_meant();
      balance != nullptr && (request_.ask == "how_much" || request_.has_verb))
    return balance;
  // What was put into a holding is not what it is worth.
  const bool asks_cost = request_.has("bought") || request_.has("paid");
  return asks_cost && is_held(base_) ? base_.field_of_concept("cost_basis") : nullptr;
}

void PlanWriter::default_figure() {
  const bool performs = take("perform");
  require(!performs || request_.ask != "whether" || !request_.has("it"));
  const bool compares = take("compare");
  const bool has_sides = !words_.sides.empty() || (words_.times && (words_.times->listed.size() > 1));
  if (compares && !has_sides && splits_.empty() && !lists_head_ && labels_.empty() && figures_.size() < 2 &&
      words_.replaced.empty())
    ask_for(attempt_.lexicon.say("which_other"), {});
  if (take("trend")) split_by_time();
  read_bare_variants();
  // "How much in the first week" is not answered by naming that week.
  require(!figures_.empty() || !ranking_ || request_.ask != "how_much" || !head_is(Unit::Kind::time));
  if (!figures_.empty() || ranking_ || request_.ask == "whether" || request_.has("share")) return;
  const Meaning& basis = request_.option("basis")[0];
  if (basis.given() && (compares || performs || has_sides) && !lists_head_)
    return figures_.push_back(words_.figure(basis));
  if (!words_.compared_grain.empty())
    return figures_.push_back(words_.figure({"change", {{"none"}, {"percent"}}}));
  if (performs || (compares && !base_.default_measure.empty()))
    return figures_.push_back(words_.performance_figure());

  if (is_series(base_))
    return request_.has("manages") && request_.ask == "how_much" ? figures_.push_back(words_.size_figure())
                                                                 : default_for_series();
  if (const Field* amount = amount_meant()) return figures_.push_back(Expr::name(amount->name));
  if (request_.ask == "how_much") return default_amount();
  default_for_rows();
}

// A fund's duration or yield is that of its holdings, weighted by their size.
void PlanWriter::weigh_for_whole() {
  const bool is_of_one = std::ranges::any_of(base_.fields, [&](const Field& field) {
    return (contains(base_.item, field.name) || !field.names.empty() || field.concept_name == "ticker") &&
           is_pinned(field.name);
  });
  if (!is_held(base_) || base_.lists_things() || base_.size_measure.empty() || is_of_one || head_ ||
      ranking_ || !labels_.empty() || !words_.shown.empty() || request_.outputs.size() != 1 ||
      is_plural(request_.outputs.at(0)[0]))
    return;
  const Field* field = figures_.size() == 1 ? words_.field_of(figures_.at(0)) : nullptr;
  const auto is_item = [&](const Expr& key) { return contains(base_.item, key.text); };
  if (field == nullptr || !is_weighted_by_size(*field) || std::ranges::any_of(splits_, is_item)) return;
  figures_.at(0) = binary("weighted_avg", figures_.at(0), Expr::name(base_.size_measure));
}

// So is that of a sector or a country, and not that of its most extreme holding.
Expr PlanWriter::weighed_for(const Expr& figure, const std::optional<Unit>& group) const {
  const Field* field = words_.field_of(figure);
  const bool is_group = group && group->kind == Unit::Kind::key && !names_security(group->field) &&
                        !contains(base_.item, group->field->name) && group->field->names.empty() &&
                        group->field->type == FieldType::text;
  const bool weighs = is_group && field != nullptr && is_weighted_by_size(*field) && is_held(base_) &&
                      !base_.lists_things() && !base_.size_measure.empty();
  return weighs ? binary("weighted_avg", figure, Expr::name(base_.size_measure)) : figure;
}

void PlanWriter::default_amount() {
  const bool is_clear =
      base_.default_measure.empty() || base_.default_measure == base_.size_measure || is_held(base_);
  const bool asks_gain =
      request_.has("made") || (request_.has("came_in") && words_.kinds.empty() &&
                               base_.shape == TableShape::ledger && base_.default_measure.empty());
  if (asks_gain && base_.field_of_concept("quantity") != nullptr) {
    try {
      return figures_.push_back(is_held(base_) ? words_.performance_figure() : words_.realized_gain());
    } catch (const Misfit&) {
      throw Refusal(Reason::not_in_data, attempt_.lexicon.say("no_performance", {base_.name}));
    }
  }
  if (!is_clear) ask_for_measure();
  // "How much is the ticket to Oslo"
  if (base_.shape == TableShape::rows && size_measure_of(base_).empty() && !request_.has("acts") &&
      !step_.where.empty())
    return figures_.push_back(words_.figure({"called", {{"price|fare|fee|cost"}}}));
  figures_.push_back(words_.size_figure());
  // "How much gold did I buy" may ask for its value or its quantity, so both are given.
  const Field* quantity = base_.field_of_concept("quantity");
  if (request_.has("of_name") && quantity != nullptr && base_.shape == TableShape::ledger &&
      !words_.kinds.empty() && !base_.item.empty() && is_pinned(base_.item.at(0)))
    figures_.push_back(Expr::name(quantity->name));
  totals_ = true;
  // "How much did I spend buying stocks" names none.
  if (base_.shape == TableShape::ledger && !words_.kinds.empty() && !request_.has("each") &&
      !request_.has("same"))
    std::erase_if(labels_, [&](const Expr& label) { return names_security(words_.field_of(label)); });
  lists_head_ = lists_head_ && head_groups_rows();
}

void PlanWriter::ask_for_series() const {
  const std::string year = std::to_string(year_of(attempt_.catalog.now(base_)));
  const Field* series = base_.field(base_.series);
  WordList replies;
  if (series != nullptr && step_.where.empty())
    replies = attempt_.catalog.first_values(base_, *series, most_suggestions);
  for (std::string& reply : replies) reply += " " + year;
  if (replies.size() < 2) replies.clear();
  ask_for(attempt_.lexicon.say("which_series", {series != nullptr ? words_.label(*series) : base_.name}),
          replies);
}

bool PlanWriter::asks_for_each_day() const {
  return request_.ask == "list" || words_.holds_yields() ||
         (request_.ask.empty() && std::ranges::any_of(request_.filters, is_few_days));
}

// The level on one day, or how it did over a period.
void PlanWriter::choose_figure_of_series(bool is_of_days) {
  const Field* usual = base_.field(base_.default_measure);
  const bool has_bars = usual != nullptr && usual->formula.has_value();
  const bool has_span = words_.times || !splits_.empty() || !weekdays_.empty() || !words_.sides.empty() ||
                        is_of_days || request_.has("ever");
  if (!has_span && (has_bars || step_.where.empty()) && !request_.has("now")) ask_for_series();
  const bool is_one_day =
      words_.times ? words_.times->is_one_day() : splits_.empty() && !request_.has("ever");
  const bool has_parts = !splits_.empty() || !words_.sides.empty();
  require_figure_of_series(is_of_days, has_parts);
  if (!has_span || asks_at_end(request_) || (!has_bars && is_one_day))
    return figures_.push_back(words_.level_figure());
  const bool is_short = splits_.empty() && std::ranges::any_of(request_.filters, is_few_days) &&
                        std::ranges::none_of(words_.sides, &Sides::compared);
  if (asks_for_each_day() && words_.times && (!has_parts || is_short) && !is_of_days && !has_bars) {
    splits_.push_back(words_.day().expr);
    return figures_.push_back(words_.level_figure());
  }
  figures_.push_back(words_.holds_yields() ? words_.level_figure() : words_.performance_figure());
}

void PlanWriter::default_for_series() {
  // Dividends add up, unless they are to be listed.
  if (pays_dividends(base_) &&
      (!lists_head_ || (head_is_own_rows() && request_.ask.empty() && words_.times && labels_.empty()))) {
    lists_head_ = false;
    return figures_.push_back(Expr::name(base_.default_measure));
  }
  const bool is_of_days =
      head_is(Unit::Kind::time) || std::ranges::count(labels_, Expr::Kind::call, &Expr::kind) > 0;
  if (!tests_.empty() && labels_.empty() && !lists_head_) list(tests_.at(0).unit);
  if (!tests_.empty() ||
      ((lists_head_ || !labels_.empty()) && !is_of_days && splits_.empty() && !words_.times))
    return;
  if (head_is(Unit::Kind::rows) && !step_.where.empty() && lists_head_ && splits_.empty()) return;

  choose_figure_of_series(is_of_days);
}

void PlanWriter::require_figure_of_series(bool is_of_days, bool has_parts) const {
  // A bare "when", or "trading days", asks for no returns.
  require(!is_of_days || request_.ask == "list" || !splits_.empty() || !step_.where.empty() ||
          !weekdays_.empty() || base_.series.empty() || has_one_subject());
  // Nor do "trading days per year".
  require(labels_.empty() || !is_of_days || splits_.empty() || !is_time_key(splits_.at(0)));
  // "Which" asks for things.
  require(request_.ask != "which" || head_ || !labels_.empty() || has_parts || request_.has("same"));
}

// Gives whether the one label that is asked for stands for a count.
bool PlanWriter::count_label() {
  if (labels_.size() != 1) return false;
  const Expr label = labels_.at(0);
  const Field* field = words_.field_of(label);
  // "Total customers" counts them; a column of text has no other total.
  const bool is_totalled = request_.has("total") && splits_.empty() && tests_.empty() &&
                           request_.outputs.size() == 1 && field != nullptr && !request_.has("same");
  require(!is_totalled || (is_plural(request_.outputs.at(0)[0]) && request_.ask != "which"));
  if (is_totalled || (request_.has("distinct") && request_.ask.empty() && tests_.empty() &&
                      field != nullptr && (field->role == Role::identifier || !splits_.empty()))) {
    // "Distinct tickets"
    figures_ = {unary("count_distinct",
                      field->counted_by.empty() ? label : Expr::name(field->counted_by, label.qualifier))};
    lists_head_ = false;
    head_.reset();
  } else if (splits_.size() == 1 && splits_.at(0).args == labels_) {
    // "Hires per year" are the rows that have such a date.
    figures_ = {Expr::call("count")};
  } else {
    return false;
  }
  labels_.clear();
  totals_ = true;
  return true;
}

// Whether a filter says what kind of row is meant, as "dividends" does.
bool PlanWriter::names_kind_of_row() const {
  return std::ranges::any_of(step_.where, [&](const Expr& test) {
    const Field* field = test.args.empty() ? nullptr : words_.field_of(test.args.at(0));
    return test.any([&](const Expr& part) { return base_.condition(part.text) != nullptr; }) ||
           (field != nullptr && field->priority >= telling_priority && field->name != base_.subject);
  });
}

void PlanWriter::default_for_rows() {
  if (count_label()) return;
  const bool totals = request_.has("total") || request_.has("combined") || request_.has("average");
  if (request_.has("breakdown") && splits_.empty()) splits_ = std::exchange(labels_, {});
  // "Market vs limit orders" sets their totals side by side.
  const bool compares = request_.ask.empty() && head_is_own_rows() && base_.shape == TableShape::ledger &&
                        std::ranges::any_of(words_.sides, &Sides::compared);
  const bool lists = !labels_.empty() || (lists_head_ && !compares &&
                                          (splits_.empty() || head_groups_rows() || request_.ask == "list"));
  if ((lists && !totals) || request_.has("details")) {
    if (!head_ && labels_.empty()) list({Unit::Kind::rows, &base_});
    return;
  }
  const bool names_kind = names_kind_of_row();
  const bool asks_amount = request_.ask == "what" && !request_.has_verb && !head_ &&
                           std::ranges::any_of(request_.filters, is_mass);
  const bool asks_for_all = request_.ask.empty() && request_.has("all") && !request_.has("same");
  const bool asks_which = (contains(std::array{"list", "which", "what"}, request_.ask) || asks_for_all) &&
                          !request_.filters.empty() && !asks_amount;
  if (totals || !splits_.empty() || std::ranges::any_of(words_.sides, &Sides::apart) ||
      (names_kind && !asks_which && words_.shown.empty() && !is_held(base_) && base_.default_measure.empty()))
    return default_total(totals);
  // A bank's ledger has one figure.
  if (base_.shape == TableShape::ledger && base_.item.empty() && !asks_which && !head_ &&
      !step_.where.empty() && words_.shown.empty())
    return default_total(false);
  if (!asks_which && !names_kind && !head_is(Unit::Kind::rows) && words_.shown.empty() && tests_.empty())
    ask_for_measure();
  list(head_.value_or(Unit{Unit::Kind::rows, &base_}));
}

void PlanWriter::default_total(bool is_said) {
  const bool names_rows = head_is(Unit::Kind::rows);
  const bool has_one_amount =
      base_.shape == TableShape::ledger && base_.default_measure == size_measure_of(base_);
  if (!names_rows && !has_one_amount && !names_kind_of_row() && !base_.default_measure.empty() &&
      (is_said || (!is_held(base_) && base_.shape != TableShape::ledger)))
    ask_for_measure();
  totals_ = true;
  lists_head_ = lists_head_ && !names_rows;
  // "Dividends by symbol" may mean their number or their amount, so both are given.
  const Field* size = base_.field(size_measure_of(base_));
  const auto is_mix = [](const Meaning& split) { return split[1].is("breakdown"); };
  const bool asks_for_mix = is_held(base_) && std::ranges::any_of(request_.splits, is_mix);
  const bool counts_only = size == nullptr || !rolls_up(*size) ||
                           (names_rows && !base_.intents.empty() && !request_.has("sum") && !asks_for_mix);
  // A sum is no count, where some figure that adds up was not understood.
  require(!counts_only || names_rows || !is_said || !base_.loaded ||
          std::ranges::none_of(base_.fields, adds_up));
  if (!counts_only) figures_.push_back(words_.size_figure());
  if (asks_for_mix && !counts_only) add_once(figures_, words_.figure({"weight"}));
  if (take("average")) {
    require(!counts_only);
    figures_.at(0) = unary("avg", figures_.at(0));
  } else if (counts_only || (names_rows && !request_.has("sum")) || (!is_held(base_) && !is_said)) {
    figures_.push_back(names_rows ? words_.count_of(request_.head) : Expr::call("count"));
  }
}

// A trend over several years is by year; within one, by month; over a few weeks, or of snapshots, by day.
void PlanWriter::split_by_time() {
  if (!words_.split_grain.empty()) return;
  const Column when = words_.time();
  const DateRange known = attempt_.catalog.date_range(*when.dataset, *when.field);
  std::string grain =
      base_.snapshots || (known.first && known.last && *known.last < advance(*known.first, Grain::month, 2))
          ? "day"
          : "month";
  const Period period = words_.times ? words_.times->listed.at(0) : Period{};
  if (period.from && !base_.snapshots) {
    const bool is_run = !period.is_single() && period.to && period.to->grain == period.from->grain;
    grain = is_run ? grain_name(period.from->grain) : period.from->grain >= Grain::quarter ? "month" : "day";
  }
  splits_.push_back(unary(grain, when.expr));
}

}  // namespace fundqa::parse
