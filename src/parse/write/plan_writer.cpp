#include "parse/write/plan_writer.h"

#include "catalog/inference/naming.h"

namespace fundqa::parse {
namespace {

constexpr int cost_of_unnamed_table = 2;

// The one column of people in a table of other things, such as the candidate of each district; or null.
const Field* only_person(const Dataset& table) {
  const auto is_person = [](const Field& field) {
    return field.type == FieldType::text && is_listed("person", field.wording.label);
  };
  if (table.shape != TableShape::rows || lists_people(table) ||
      std::ranges::count_if(table.fields, is_person) != 1)
    return nullptr;
  const Field& person = *std::ranges::find_if(table.fields, is_person);
  return person.name == table.subject || contains(table.item, person.name) || !table.lists_things() ||
                 !table.relationships.empty()
             ? nullptr
             : &person;
}

bool is_of_any_year(const Meaning& filter) {
  return filter[0][0].is("PERIOD") && filter[0][0].mention->lacks_year;
}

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
  note_named_tables();
  ask_for_context();
  read_options();
  list_closed_positions();
  ask_for_latest_dividend();
  turn_moves_into_figures();
  embed_rankings();
  read_head();
  read_splits();
  read_filters();
  read_related();
  read_payer();
  keep_trades_of_shares();
  read_outputs();
  read_ranking();
  default_figure();
  weigh_for_whole();
  read_currency();
  read_percent();
  read_ever();
  check_verbs();
  apply_share();
  apply_whether();
  apply_sides();
  apply_times();
  drop_sign_of_spending();
  settle_per();
  settle_domain();
  read_sorts();
  require_all_is_used();
  // What flows on each day has no value "now".
  require(!request_.has("now") || !is_series(base_) || words_.times || ranking_ ||
          std::ranges::none_of(figures_, [&](const Expr& figure) {
            return words_.field_of(figure) != nullptr && words_.field_of(figure)->kind == MeasureKind::flow;
          }));
  require_count_is_meant();
  require_one_period();
  require_one_spelling();
  require(!words_.is_detour() || base_.shape != TableShape::rows || counts_unnamed_rows() ||
          (request_.ask == "who" && lists_people(base_)));
  if (as_set && head_) {
    const bool is_rows = head_->kind == Unit::Kind::rows;
    labels_.insert(labels_.begin(), is_rows && !ranks_items()
                                        ? words_.column(*head_->dataset, head_->dataset->row_id).expr
                                        : words_.own_key(*head_));
  }
  if (lists_rows()) {
    write_rows();
  } else {
    write_groups();
  }
  require_room();
  return attempt_.add(std::move(step_));
}

// "How many times", "most often": of rows that no noun names.
bool PlanWriter::counts_unnamed_rows() const {
  const auto has_count = [](const Meaning& meaning) {
    return meaning.find([](const Meaning& part) {
      return (part.is("count") && part.args.empty()) || part.is("things");
    }) != nullptr;
  };
  return std::ranges::any_of(std::array{&request_.outputs, &request_.filters, &request_.rankings},
                             [&](const auto* meanings) { return std::ranges::any_of(*meanings, has_count); });
}

bool PlanWriter::take(const std::string& mark) { return request_.marks.erase(mark) > 0; }

void PlanWriter::note_named_tables() {
  const auto name = [&](const Meaning& noun) {
    const Meaning* rows = noun.find("ROWS");
    if (rows == nullptr) return;
    for (const Referent& referent : rows->mention->referents) {
      if (referent.cost == 0) add_once(attempt_.named, referent.dataset);
    }
  };
  name(request_.head);
  for (const auto* meanings : {&request_.related, &request_.outputs, &request_.splits, &request_.rankings})
    std::ranges::for_each(*meanings, name);
  if (request_.ask == "who" && !request_.lists_head && !request_.asks_for_label() &&
      base_.shape == TableShape::rows && lists_people(base_))
    add_once(attempt_.named, &base_);
  if (!attempt_.named.empty() && !contains(attempt_.named, &base_))
    attempt_.guess(Guess::unnamed_table, cost_of_unnamed_table);
}

bool PlanWriter::has_one_subject() const {
  const Field* subject = base_.field(base_.series.empty() ? base_.subject : base_.series);
  return subject == nullptr ||
         (subject->type == FieldType::text && attempt_.catalog.first_values(base_, *subject, 2).size() == 1);
}

// Words that point to an earlier turn, of which there is none.
void PlanWriter::ask_for_context() {
  for (const char* only_in_follow_ups : {"instead_of", "others", "lift"})
    require(!request_.option(only_in_follow_ups).given());
  if (const Meaning& number = request_.option("number"); number.given()) {
    require(!request_.outputs.empty() && request_.filters.empty());
    const Mention& typed = *number[0].mention;
    throw AskBack({attempt_.lexicon.say("which_thing", {typed.text}), typed.begin_byte, typed.end_byte});
  }
  // "These holdings" are all that were loaded.
  if (const Meaning& pointed = request_.option("pointed");
      pointed.given() &&
      !(pointed[0].is("ROWS") && is_plural(pointed[0]) &&
        (base_.shape == TableShape::one_snapshot || (base_.lists_things() && request_.filters.empty())))) {
    require(!pointed[0].is_any({"ORDINAL", "first"}) && request_.filters.empty());
    ask_for_value(pointed[0], words_.unit(pointed[0]));
    ask_for(attempt_.lexicon.say("which_context"), {});
  }
  require(!request_.holds_against_answer());
  for (const char* mark : {"object", "listed", "with", "tests_it", "there"}) take(mark);
  // With one table and nobody else to mean, "it" is that table's fund or series.
  const bool has_one = base_.shape != TableShape::rows && request_.has("it") && has_one_subject();
  take_them_for_series();
  // "Both" are the two series that there are.
  if (const Field* series = base_.field(base_.series);
      series != nullptr && request_.has("both_turns") &&
      attempt_.catalog.first_values(base_, *series, 3).size() == 2)
    take("both_turns");
  if ((take("it") && !has_one) || (request_.has("then") && request_.filters.empty()) ||
      (take("them") && request_.filters.empty() &&
       (!request_.head.given() || base_.shape == TableShape::rows))) {
    ask_for(attempt_.lexicon.say("which_context"), {});
  }
}

void PlanWriter::take_them_for_series() {
  const auto is_name = [](const Meaning& filter) { return filter[0].is("is"); };
  const auto is_contest = [](const Meaning& filter) { return filter.find("figure_of") != nullptr; };
  // "Rank by return" ranks them all.
  const bool ranks_all = request_.has("rank") && request_.option("basis").given() &&
                         request_.outputs.empty() && request_.splits.empty() &&
                         std::ranges::none_of(request_.filters, is_name);
  const bool asks_who_beats =
      request_.outputs.empty() && request_.ask != "when" && request_.ask != "whether" &&
      std::ranges::any_of(request_.filters, is_contest) && std::ranges::none_of(request_.filters, is_name);
  // Of series, "them" and "which one" are all the names.
  const bool ranks_names = !base_.series.empty() && base_.series == base_.subject &&
                           (request_.has("rank") || !request_.rankings.empty() || asks_who_beats);
  if (ranks_names &&
      (request_.head.given() ? request_.head.is("things") : take("them") || asks_who_beats || ranks_all)) {
    std::tie(request_.head, request_.lists_head) = std::pair(Meaning{"subject"}, true);
    for (Meaning& ranking : request_.rankings) ranking.set(Request::noun, request_.head);
    for (Meaning& filter : request_.filters) filter.set(1, request_.head);
  }
}

// With no figure, "paid" and "traded" say that there is such a row in a ledger.
void PlanWriter::read_verb_of_rows() {
  if (request_.has("paid") && pays_dividends(base_) && !request_.head.given()) return;
  require(base_.shape == TableShape::ledger);
  const bool has_trades = base_.field_of_concept("position") != nullptr;
  if (request_.has("traded") && has_trades) {
    const Condition* trade = condition_of_concept(base_, "trade");
    if (trade != nullptr) step_.where.push_back(Expr::name(trade->name));
    return;
  }
  if (request_.has("came_in") && !has_trades && !request_.filters.empty()) return;
  require(request_.has("paid") && !has_trades &&
          (!request_.filters.empty() || request_.has("paid_out") ||
           condition_of_concept(base_, "outflow") == nullptr));
}

void PlanWriter::read_options() {
  if (std::ranges::count(request_.options, "variant", &Meaning::name) == 1)
    words_.variant = request_.option("variant")[0];
  // Where each fund has a table of its own, its name says which.
  for (const Meaning& option : request_.options) {
    if (option.is("title"))
      require(std::ranges::count(option[0].mention->referents, &base_, &Referent::dataset) > 0);
  }
  words_.risk_free = request_.option("risk_free")[0];
  words_.stated_year = stated_year(request_);
  words_.in_percent = request_.has("percent");
  words_.in_money = request_.ask == "how_much" && !words_.in_percent && !request_.head.given();
  words_.counts_things = !request_.outputs.empty() && request_.outputs.at(0)[0].is("count");
  words_.takes_all = request_.has("all") || request_.has("combined");
  if (request_.option("against").given()) words_.compared_grain = request_.option("against")[0].name;
  if (take("year_on_year")) words_.compared_grain = "year";
  if (const Meaning& date = request_.option("date"); date.given()) {
    const auto is_dated = [](const Meaning& part) { return part.is_any({"during", "GRAIN", "ADVERB"}); };
    const auto has_date = [&](const Meaning& meaning) { return meaning.find(is_dated) != nullptr; };
    require(std::ranges::any_of(request_.filters, has_date) ||
            std::ranges::any_of(request_.splits, has_date) || !request_.rankings.empty() ||
            request_.ask == "when");
    words_.dated_by = words_.column(date[0]);
  }
  if (!words_.dated_by) words_.dated_by = date_of_event();
  const auto is_change = [](const Meaning& any) {
    return any.find("traded") != nullptr || any.find("change") != nullptr;
  };
  const auto has_change = [&](const auto* meanings) { return std::ranges::any_of(*meanings, is_change); };
  if (take("since_last"))
    require(base_.snapshots &&
            std::ranges::any_of(std::array{&request_.filters, &request_.outputs, &request_.rankings},
                                has_change) &&
            std::ranges::none_of(request_.filters, is_period_filter));
  // "All history teachers" are not those of all time.
  if (take("dated")) require(base_.shape != TableShape::rows);
  if (take("lacks_figure")) read_verb_of_rows();
  require_one_date();
  require_words_fit_table();
  require_verbs_fit_table();
  // "Current holdings that were also held in 2024" speaks of two dates.
  require(!request_.has("now") || !request_.has("add") || request_.has("same"));
  require(!request_.has("now") || base_.shape != TableShape::rows || request_.has("same"));
  require(!request_.option("currency").given() || !request_.outputs.empty() || !request_.rankings.empty() ||
          request_.ask == "how_much" || base_.shape == TableShape::ledger);
}

// "Resigned in 2024" is a termination reason, so the year is that of the termination date.
std::optional<Column> PlanWriter::date_of_event() {
  const auto root_of = [&](const std::string& text) { return attempt_.lexicon.root(words_of(text).at(0)); };
  const auto date_called = [&](const WordList& roots) -> std::optional<Column> {
    for (const Field& field : base_.fields) {
      if (field.is_temporal() && words_of(field.wording.label).size() > 1 &&
          contains(roots, root_of(field.wording.label)))
        return words_.column(base_, field.name);
    }
    return std::nullopt;
  };
  // "When did it file" asks for the filing date.
  if (request_.ask == "when" && request_.related.size() == 1 && request_.related.at(0).value() == "verb") {
    if (auto date = date_called({root_of(request_.related.at(0).mention->text)})) return date;
  }
  for (const Meaning& filter : request_.filters) {
    const Mention* name =
        filter[0].is("is") && filter[0][0].is("NAME") ? filter[0][0].mention.get() : nullptr;
    const Meaning* noun = filter[1].find("ROWS");
    // "Cancelled orders in March" were placed then.
    if (name == nullptr || !name->text.ends_with("ed") ||
        (noun != nullptr && noun->mention->first > name->first))
      continue;
    if (auto date = date_called({root_of(name->referents.at(0).field->wording.label), root_of(name->text)}))
      return date;
  }
  return std::nullopt;
}

const Unit& PlanWriter::unit_of(const Meaning& noun) {
  const auto known = units_.find(noun.text());
  return known != units_.end() ? known->second : units_.emplace(noun.text(), words_.unit(noun)).first->second;
}

void PlanWriter::read_head() {
  const std::string& ask = request_.ask;
  // In "who wrote the longest book", the book only says whose.
  if (ask == "who" && request_.head.is("ROWS") && request_.outputs.empty() && !request_.lists_head &&
      base_.shape == TableShape::rows && lists_people(base_) && words_.home_of(request_.head) != &base_)
    request_.related.push_back(std::exchange(request_.head, {"none"}));
  lists_head_ = request_.lists_head;
  words_.describe({"none"});
  // In "the average age of the members", the members only say whose.
  if (request_.head.given() && !lists_head_ && words_.is_foreign(request_.head) &&
      std::ranges::none_of(request_.outputs, [](const Meaning& output) { return output[0].is("count"); })) {
    request_.related.push_back(std::exchange(request_.head, {"none"}));
    attempt_.guess(Guess::idle_noun, cost_of_idle_noun);
  }
  if (request_.head.given()) {
    require(!request_.head.is("things") || !request_.has("distinct") || base_.lists_things());
    for (const Meaning& output : request_.outputs) {
      if (output[0].text() == request_.head.text() && output[1].text() != request_.head.text())
        words_.describe(words_.referred(output[1]));
    }
    head_ = unit_of(request_.head);
    // The name of a series' table is that of the series, and not of its rows.
    if (is_series(base_) && request_.head.is("ROWS") && !is_plural(request_.head) &&
        request_.rankings.empty() && (request_.outputs.empty() || lists_head_)) {
      head_.reset();
      lists_head_ = lists_head_ && request_.outputs.empty();
    }
  }
  // "How many are ethical" counts the rows that are.
  if (head_ && !lists_head_ && head_->kind == Unit::Kind::key && head_->field->type == FieldType::boolean) {
    step_.where.push_back(head_->expr);
    head_.reset();
    request_.head = {"none"};
  }
  words_.describe(request_.head);
  leave_out_cash();
  if (ask == "when") read_when();
  if (ask == "who") read_who();
  if (ask == "where") read_where();
}

// The cash of a fund is none of its stocks or companies.
void PlanWriter::leave_out_cash() {
  const Mention* noun = request_.head.mention.get();
  if (noun == nullptr || !is_held(base_) || base_.lists_things() || request_.has("share") ||
      !is_reader_word("no cash", singular(fold(noun->text))))
    return;
  if (const Condition* cash = condition_of_concept(base_, "cash")) {
    // Nor is a line with no quantity, such as that of trades that are yet to settle.
    if (const Field* held = base_.field_of_concept("quantity"))
      step_.where.push_back(is_given(Expr::name(held->name)));
    return step_.where.push_back(unary("not", Expr::name(cash->name)));
  }
  const Field* type = base_.field_of_concept("security_type");
  const bool is_equity_fund = type != nullptr && type->type == FieldType::text && base_.subject.empty() &&
                              attempt_.catalog.is_stored(base_, *type, "Equity") &&
                              !attempt_.catalog.is_stored(base_, *type, "Fixed Income");
  if (is_equity_fund) step_.where.push_back(binary("=", Expr::name(type->name), Expr::string("Equity")));
}

void PlanWriter::read_where() {
  // Where money was spent is in a statement's descriptions.
  if (base_.shape == TableShape::ledger && base_.item.empty() && !head_ && !request_.rankings.empty()) {
    const Column payee = words_.concept_column("description");
    return list({Unit::Kind::key, &base_, payee.field, payee.expr});
  }
  const auto is_other_than_place = [](const Meaning& output) {
    return is_label(output[0]) && (!output[0].mention || !fold(output[0].mention->text).starts_with("locat"));
  };
  if (std::ranges::any_of(request_.outputs, is_other_than_place) && base_.shape == TableShape::rows)
    attempt_.guess(Guess::idle_noun, 0);
  require(!is_series(base_) || request_.rankings.empty() ||
          !request_.rankings.at(0)[Request::best][1].is("time"));
  // "Where did they add the most" asks for no country.
  require(std::ranges::none_of(request_.filters, is_traded_filter));
  // Where a price was is its level.
  if (request_.outputs.empty() && !request_.has("rank") && !is_series(base_))
    request_.outputs.push_back(
        about({"called", {{"location|headquarters|headquarter|venue|address|city|country"}}}, request_.head));
}

void PlanWriter::read_when() {
  // "When was it founded" may be answered by a column of years.
  const auto tells_time = [&](const Meaning& output) {
    return output[0].find("DATE") != nullptr ||
           (base_.time.empty() && output[0].is_any({"MEASURE", "LABEL"}) &&
            output[0].mention->referents.at(0).field->is_numeric() &&
            holds_years(*output[0].mention->referents.at(0).field));
  };
  if (std::ranges::any_of(request_.outputs, tells_time)) return;
  // "When was the high" asks for the day of the highest.
  const Field* edge = request_.outputs.size() == 1 && request_.outputs.at(0)[0].is("MEASURE")
                          ? request_.outputs.at(0)[0].mention->referents.at(0).field
                          : nullptr;
  if (edge != nullptr && request_.rankings.empty() &&
      (edge->rollup == Rollup::max || edge->rollup == Rollup::min))
    request_.rankings = {
        {"ranking", {{"best", {{edge->rollup == Rollup::max ? "desc" : "asc"}, {"value"}}}}}};
  const Column when = words_.time();
  // The biggest expense is one entry, where to spend the most is to do so on one day.
  if (!head_ && base_.shape == TableShape::ledger && request_.rankings.size() == 1 &&
      request_.rankings.at(0)[Request::best][1].is_any({"size", "value"}))
    list({Unit::Kind::rows, &base_});
  if (head_ && head_->kind == Unit::Kind::rows && !is_series(base_) && !base_.snapshots)
    return labels_.push_back(when.expr);
  const bool is_day = when.field->type == FieldType::date && !is_series(base_);
  list({Unit::Kind::time, when.dataset, when.field, is_day ? when.expr : unary("day", when.expr)});
}

// The one table of people that rows of other things refer to, or null.
const Dataset* PlanWriter::only_people_referred() const {
  std::vector<const Dataset*> found;
  for (const Relationship& link : base_.relationships) {
    const Dataset* other = attempt_.catalog.find(link.dataset);
    if (link.to_one && other != nullptr && lists_people(*other)) found.push_back(other);
  }
  return found.size() == 1 && base_.shape == TableShape::rows && !lists_people(base_) ? found[0] : nullptr;
}

void PlanWriter::read_who() {
  const bool has_subject =
      is_rows(request_.head) && base_.shape != TableShape::rows && !base_.subject.empty();
  if (request_.asks_for_label() || (lists_head_ && !has_subject)) return;
  require(!head_ || head_->dataset == &base_);
  // Holdings that have no holder are nobody's.
  require(!is_held(base_) || !base_.subject.empty() || request_.filters.empty() || request_.rankings.empty());
  // A statement says who was paid in its descriptions. A ledger of trades names nobody.
  if (base_.shape == TableShape::ledger && base_.subject.empty() && !head_) {
    const Column payee = words_.concept_column("description");
    require(base_.item.empty());
    return list({Unit::Kind::key, &base_, payee.field, payee.expr});
  }
  ask_which_person();
  if (const Field* person = only_person(base_); person != nullptr && request_.related.empty()) {
    if (!head_) head_ = Unit{Unit::Kind::rows, &base_};
    return labels_.push_back(Expr::name(person->name));
  }
  if (const Dataset* people = only_people_referred();
      people != nullptr && !head_ && !request_.rankings.empty()) {
    add_once(attempt_.named, people);
    return list({Unit::Kind::rows, people});
  }
  const bool lists_rows = base_.lists_things() || base_.subject.empty();
  require_people(lists_rows);
  list(words_.unit({lists_rows ? "things" : "subject"}));
  if (base_.shape == TableShape::rows && !request_.related.empty()) return void(request_.head = {"none"});
  for (Meaning& filter : request_.filters) filter.set(1, {"none"});
  request_.head = {"none"};
}

void PlanWriter::require_people(bool lists_rows) {
  require(!lists_rows || !base_.item.empty());
  // Among related tables, one is of people.
  if (!base_.relationships.empty() && base_.shape == TableShape::rows && !(request_.has("same") && head_)) {
    require(!lists_rows || std::ranges::count(base_.relationships, true, &Relationship::to_one) < 2 ||
            lists_people(base_));
    const auto is_base = [&](const Meaning& noun) {
      return noun.is("ROWS") && words_.home_of(noun) == &base_;
    };
    require(lists_people(base_) || std::ranges::none_of(request_.related, is_base));
    if (lists_rows && !lists_people(base_)) attempt_.guess(Guess::idle_noun, cost_of_idle_noun);
  }
}

void PlanWriter::list(Unit things) {
  head_ = std::move(things);
  lists_head_ = true;
}

bool PlanWriter::head_is(Unit::Kind kind) const { return head_ && head_->kind == kind; }
bool PlanWriter::head_groups_rows() const { return head_ && words_.groups_rows(*head_); }
bool PlanWriter::head_is_own_rows() const { return head_ && !words_.groups_rows(*head_); }

bool PlanWriter::head_is_key(const std::string& field) const {
  return head_ && head_->kind == Unit::Kind::key && head_->field->name == field;
}

// "On which day was the worst daily return" names the days twice.
bool PlanWriter::repeats_head(const Meaning& split, const Unit& unit) const {
  return lists_head_ && head_ == unit && split[1].is("adverb");
}

void PlanWriter::read_split(const Meaning& split) {
  words_.describe(split[2].given() ? split[2] : request_.head);
  // "Each one" of several series is each name.
  const Unit& unit = unit_of(split[0].is("things") && !base_.series.empty() ? Meaning{"subject"} : split[0]);
  if (unit.kind == Unit::Kind::time && parse_grain(unit.expr.text)) words_.split_grain = unit.expr.text;
  // "December of each year" is not the last December.
  require(!unit.expr.is_call("year") || words_.stated_year != 0 ||
          std::ranges::none_of(request_.filters, is_of_any_year));
  if (repeats_head(split, unit) || says_what_concentrates(unit)) return;
  if (is_one_row_each(unit)) {
    require(!head_ || head_ == unit || words_.groups_rows(*head_));
    // "For each student, the name" lists the students.
    if (head_ && head_ != unit) labels_ = words_.keys_of(*head_);
    return list(unit);
  }
  for (const Expr& key : words_.keys_of(unit)) add_once(splits_, key);
  words_.takes_all = words_.takes_all || split[0].is("LABEL");
  if (unit.kind == Unit::Kind::rows && unit.dataset != &base_)
    step_.where.push_back(words_.filter({"some", {split[0]}}));
}

void PlanWriter::read_splits() {
  for (const Meaning& split : request_.splits) read_split(split);
  if (head_ && lists_head_ && head_->kind == Unit::Kind::time && parse_grain(head_->expr.text))
    words_.split_grain = head_->expr.text;
}

// "The HHI by issuer" is one figure, of the issuers' weights.
bool PlanWriter::says_what_concentrates(const Unit& unit) const {
  const auto is_concentration = [](const Meaning& output) {
    return output[0].is("call") && output[0][0].is_any({"hhi", "concentration"});
  };
  return unit.kind == Unit::Kind::key && names_security(unit.field) &&
         std::ranges::any_of(request_.outputs, is_concentration);
}

bool PlanWriter::is_one_row_each(const Unit& unit) const {
  return !words_.groups_rows(unit) &&
         (base_.lists_things() || base_.item.empty() || !request_.rankings.empty() ||
          (base_.shape == TableShape::rows && base_.item == WordList{base_.row_id})) &&
         !is_held(base_);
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

}  // namespace fundqa::parse
