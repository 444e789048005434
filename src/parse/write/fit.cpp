// What a request must meet as a whole: every word is used, and the table can bear what is asked of it.
#include "base/text.h"
#include "catalog/concepts/column_concepts.h"
#include "parse/write/plan_writer.h"

namespace fundqa::parse {
namespace {

// These are said for emphasis or to link a question to the last, and need change nothing.
const std::set<std::string> idle_marks = {
    "all",      "same",    "only",        "add",     "ever",     "chart",    "firm",     "total",
    "distinct", "details", "data",        "closes",  "each",     "now",      "combined", "breakdown",
    "then",     "of_rows", "ranked_part", "either",  "which_is", "holds",    "paid",     "within",
    "made",     "worth",   "whole",       "by_size", "traded",   "paid_out", "bought",   "sum",
    "amount",   "of_name", "portfolio",   "manages", "present",  "sold",     "acts",     "came_in",
    "apart",    "beside",  "occasions",   "left",    "one_of",   "pinned"};

}  // namespace

// What was read and then changed nothing would be dropped in silence.
void PlanWriter::require_all_is_used() const {
  require(std::ranges::includes(idle_marks, request_.marks));
  require(!words_.variant.given() || words_.used_variant);
  require(!words_.risk_free.given());
  require(words_.compared_grain.empty() || words_.used_percent);
  require(!request_.has("breakdown") || lists_head_ || !splits_.empty() || !labels_.empty() ||
          figures_.size() != 1);
  // A list of funds does not say how concentrated each is.
  const auto is_concentration = [](const Expr& figure) {
    return figure.is_call("hhi") || figure.is_call("concentration");
  };
  require(!base_.lists_things() || std::ranges::none_of(figures_, is_concentration) ||
          !(ranking_ || is_pinned(base_.subject)));
  // "The largest monthly debits" are no single rows.
  require(!words_.per || words_.per->kind != Unit::Kind::time || words_.per->expr.is_call("day") ||
          is_series(base_) || !lists_rows());
}

// Where the table's figures were not understood, a count of its rows would be given in their place.
void PlanWriter::require_count_is_meant() const {
  const auto asks_count = [](const Meaning& output) { return output.find("count") != nullptr; };
  const bool counts = std::ranges::any_of(figures_, [](const Expr& figure) { return figure.any(is_count); });
  // One order may take several rows.
  require(!counts || !request_.has("distinct") || base_.shape != TableShape::ledger ||
          !head_is(Unit::Kind::rows) || lists_head_);
  if (!counts || !base_.loaded || request_.ask == "whether" ||
      std::ranges::any_of(request_.outputs, asks_count) ||
      std::ranges::any_of(request_.rankings, [](const Meaning& ranking) {
        return ranking[Request::figure].find("count") != nullptr;
      }))
    return;
  require(base_.shape != TableShape::ledger || !base_.size_measure.empty());
  for (const Expr& label : labels_) {
    const Field* field = words_.field_of(label);
    require(field == nullptr || !label.qualifier.empty() || !field->concept_name.empty() ||
            !words_.holds_amounts({Unit::Kind::key, &base_, field}));
  }
  // "Share volume" is no share of the rows.
  require(!ranking_ || !ranking_->by.is_call("share"));
}

// Every figure of holdings rests on which rows are of one date, so that may not be a guess between two ways.
void PlanWriter::require_one_date() const {
  const auto is_guessed = [&](const char* fact) {
    const auto basis = base_.bases.find(fact);
    return basis != base_.bases.end() && basis->second == Basis::guessed;
  };
  if (!is_guessed("shape")) return;
  const auto is_other_date = [&](const Field& field) {
    return field.is_temporal() && field.name != base_.time;
  };
  if (base_.shape == TableShape::snapshots && base_.loaded && is_guessed("time") &&
      std::ranges::any_of(base_.fields, is_other_date))
    throw Misfit(attempt_.lexicon.say("guessed_time", {base_.name, base_.time}), Reason::not_in_data);
  if (base_.shape != TableShape::one_snapshot) return;
  // Those that belong to dated rows of another table, such as filings, may be of many dates.
  for (const Relationship& link : base_.relationships) {
    const Dataset* parent = attempt_.catalog.find(link.dataset);
    if (link.to_one && parent != nullptr && !parent->time.empty() && !contains(base_.item, link.field) &&
        link.field != base_.subject && base_.field(link.field) != nullptr &&
        base_.field(link.field)->concept_name.empty())
      throw Misfit(attempt_.lexicon.say("dated_elsewhere", {base_.name, parent->name}), Reason::not_in_data);
  }
}

// Holdings of several quarters, which only a column of numbers or text tells apart, must not be added up.
void PlanWriter::require_one_period() const {
  // Each filer has a filing date of its own.
  if (base_.snapshots && base_.loaded && contains(words_of(base_.time), "filing") &&
      !is_pinned(base_.subject) && !has_one_subject())
    throw Misfit(attempt_.lexicon.say("guessed_time", {base_.name, base_.time}), Reason::not_in_data);
  if (base_.shape != TableShape::one_snapshot || !base_.time.empty() || base_.lists_things() ||
      (figures_.empty() && !ranking_ && !lists_head_))
    return;
  // A weight is worked out from all the rows.
  const auto is_weight = [&](const Expr& figure) {
    return words_.reaches(figure, [](const Expr& part) { return calls(part, Family::holdings); });
  };
  const bool weighs =
      std::ranges::any_of(figures_, is_weight) || std::ranges::any_of(words_.shown, is_weight);
  for (const Field& field : base_.fields) {
    const bool is_period = field.role == Role::dimension && field.concept_name.empty() &&
                           is_concept_word("period of holdings", field.wording.label);
    const Expr key = Expr::name(field.name);
    const auto picks_several = [&](const Expr& test) {
      return test.any([&](const Expr& part) {
        return (part.is_call("or") || (part.is_call("in") && part.args.size() > 2)) &&
               part.any([&](const Expr& operand) { return operand == key; });
      });
    };
    const bool is_named = (is_pinned(field.name) && std::ranges::none_of(step_.where, picks_several)) ||
                          contains(splits_, key) || contains(labels_, key) || head_is_key(field.name);
    if (is_period && (!is_named || weighs) && attempt_.catalog.first_values(base_, field, 2).size() > 1)
      throw Misfit(attempt_.lexicon.say("undated_periods", {base_.name, field.name}), Reason::not_in_data);
  }
}

// Funds are compared by the names of their holdings, unless a code tells those apart. Two companies may
// differ only in their legal forms, but not several pairs of them.
void PlanWriter::require_one_spelling() const {
  constexpr std::size_t sample = 1000;
  constexpr int most_by_chance = 2;
  const Field* names = base_.item.empty() ? nullptr : base_.field(base_.item.at(0));
  if (!is_held(base_) || names == nullptr || names->concept_name != "security" || !names->counted_by.empty())
    return;
  const auto compares_funds = [&](const Meaning& meaning) {
    const Meaning& what = meaning[0];
    const Meaning* name = what.find("NAME");
    return name != nullptr && name->mention->referents.at(0).field->name == base_.subject &&
           ((what.is_any({"both", "lacks"}) && base_.item.size() == 1) ||
            what[0].is_any({"overlap", "active_share"}));
  };
  if (std::ranges::none_of(request_.filters, compares_funds) &&
      std::ranges::none_of(request_.outputs, compares_funds))
    return;
  std::map<WordList, std::string> first_spelling;
  int respelt = 0;
  for (const std::string& name : attempt_.catalog.first_values(base_, *names, sample)) {
    const auto [known, is_new] = first_spelling.emplace(without_legal_form(name), name);
    if (!is_new && ++respelt > most_by_chance)
      throw Refusal(Reason::not_in_data, attempt_.lexicon.say("respelt", {base_.name, known->second, name}));
  }
}

void PlanWriter::require_words_fit_table() {
  // What is "still held" is in another table than the dividends.
  require(!request_.has("holds") || base_.shape != TableShape::rows || base_.time.empty() ||
          std::ranges::none_of(attempt_.datasets, [](const Dataset* other) { return is_held(*other); }));
  if (request_.has("portfolio"))
    require(base_.shape != TableShape::rows &&
            (!is_series(base_) || (base_.series.empty() && base_.field_of_concept("price") == nullptr)) &&
            (base_.lists_things() || !request_.filters.empty() || has_one_subject()));
  // "The average weight in all quarters" picks no holdings, and "above 5% in every quarter" tests each
  // quarter.
  const auto is_throughout = [](const Meaning& filter) { return filter[0].is("throughout"); };
  const auto is_plain = [](const Meaning& filter) {
    return filter[0].is_any({"throughout", "is", "during"});
  };
  if (std::ranges::any_of(request_.filters, is_throughout))
    require((request_.has_verb || request_.says_held()) && std::ranges::all_of(request_.filters, is_plain));
  // Only what is held has a value "now" in place of that of a period.
  const auto is_stock = [](const Meaning& output) {
    return output[0].is("MEASURE") && output[0].mention->referents.at(0).field->kind == MeasureKind::stock;
  };
  if (take("moved_to_now"))
    require(is_held(base_) || is_series(base_) || request_.has("holds") || request_.has("portfolio") ||
            std::ranges::any_of(request_.outputs, is_stock));
  // "The average daily fall" is no average of the prices on the days that fell.
  const auto is_bare_average = [](const Meaning& output) {
    return output[0][0].is("avg") && !(output[0][1].is("per") ? output[0][1][0] : output[0][1]).given();
  };
  const auto is_move = [](const Meaning& filter) { return filter[0].is("move"); };
  require(std::ranges::none_of(request_.outputs, is_bare_average) ||
          std::ranges::none_of(request_.filters, is_move));
}

void PlanWriter::require_verbs_fit_table() {
  // A ledger tells events apart by its words, so a verb that picks none of them was not understood.
  const bool lists_events =
      request_.ask == "which" && request_.rankings.empty() && !request_.asks_for_figure();
  const bool counts_events = request_.outputs.size() == 1 && request_.outputs.at(0)[0].text() == "count";
  require(base_.shape != TableShape::ledger || !request_.has("acts") || !request_.filters.empty() ||
          !(lists_events || counts_events) || request_.has("traded") || request_.has("paid") ||
          request_.has("bought"));
  // The stocks that we "lost money on" are not all of them.
  require(!request_.has("made") ||
          !(lists_events || (!request_.outputs.empty() && request_.outputs.at(0)[0].is("count"))));
  // Whether something made money shows in how much it made.
  if (request_.has("made") && request_.ask == "whether") {
    require(base_.shape == TableShape::ledger);
    request_.ask = "how_much";
  }
  // What is held "in all four quarters" is not all that is held in any.
  if (take("of_labels")) require(request_.asks_for_figure() || !request_.says_held());
  // What was added to a holding, or sold of it, is not what it holds.
  if (take("added") || request_.has("sold"))
    require(!is_held(base_) || (!base_.snapshots && base_.field_of_concept("quantity") == nullptr));
  // What is "left" of a purchase is no number of trades.
  require(!request_.has("left") || !counts_events || base_.shape != TableShape::ledger);
  // Nor do trades say what a portfolio is worth.
  const auto is_value = [](const Meaning& output) {
    return output.find("size") != nullptr ||
           (output[0].is("MEASURE") && fold(output[0].mention->text) == "value");
  };
  require(base_.shape != TableShape::ledger || base_.item.empty() ||
          !(request_.has("portfolio") || request_.has("now")) || request_.has("same") ||
          std::ranges::none_of(request_.outputs, is_value));
  // Prices do not say what was put in, or how much is held.
  require(!request_.has("bought") || !is_series(base_));
  require(!(request_.has("holds") || request_.has("of_name")) || !is_series(base_) ||
          request_.ask != "how_much" || base_.field_of_concept("market_value") != nullptr);
  // Where some rows are marked Sell, "sold" is no idle word.
  const auto marks_sales = [&](const Field& field) {
    return field.role == Role::dimension && field.type == FieldType::text &&
           std::ranges::any_of(attempt_.catalog.first_values(base_, field, 3),
                               [](const std::string& value) { return fold(value) == "sell"; });
  };
  require(!request_.has("sold") || std::ranges::none_of(base_.fields, marks_sales));
}

}  // namespace fundqa::parse
