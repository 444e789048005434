// What "hold", "paid" and "spent" ask of a ledger: positions, balances, and money that went one way.
#include "catalog/inference/naming.h"
#include "parse/write/plan_writer.h"

namespace fundqa::parse {
namespace {

// "Options" say what was traded, and not what happened.
bool names_event(const WordList& kinds) { return !kinds.empty() && kinds != WordList{"option"}; }

}  // namespace

bool PlanWriter::asks_for_quantity() const {
  const Field* field = figures_.size() == 1 ? words_.field_of(figures_.at(0)) : nullptr;
  return field != nullptr && field->concept_name == "quantity";
}

// Shares that were traded are another figure than the column of that name.
void PlanWriter::read_quantity() {
  const auto trade = std::ranges::find_if(request_.filters, is_traded_filter);
  if (asks_for_quantity() && trade != request_.filters.end() && !lists_head_) {
    figures_ = {words_.closing_less_opening(figures_.at(0), take("percent"))};
  }
  // The "net shares bought" are those bought less those sold.
  const Field* asked = figures_.size() == 1 ? words_.field_of(figures_.at(0)) : nullptr;
  if (asked != nullptr && asked->concept_name == "signed_quantity" && !words_.kinds.empty()) {
    require(words_.kinds == WordList{"buy"});
    std::erase(step_.where, Expr::name(condition_of_concept(base_, "buy")->name));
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
  const Condition* buy = condition_of_concept(base_, "buy");
  const auto is_price = [&](const Expr& part) {
    return words_.field_of(part) != nullptr && words_.field_of(part)->concept_name == "price";
  };
  const auto says_paid = [](const std::string& word) { return is_reader_word("price paid", word); };
  const bool is_paid = request_.has("paid") || std::ranges::any_of(words_of(attempt_.question), says_paid);
  if (is_paid && !names_event(words_.kinds) && buy != nullptr && figures_.size() == 1 &&
      figures_.at(0).any(is_price))
    step_.where.push_back(Expr::name(buy->name));
}

// "Closed positions" are things, and not their quantities.
void PlanWriter::list_closed_positions() {
  const auto is_position = [](const Meaning& output) {
    return output[0].is("MEASURE") && output[0].mention->referents.at(0).field->concept_name == "position";
  };
  if (request_.head.given() || std::ranges::none_of(request_.filters, is_traded_filter) ||
      std::erase_if(request_.outputs, is_position) == 0)
    return;
  std::tie(request_.head, request_.lists_head) = std::pair(Meaning{"item"}, true);
}

// What a bank account holds is its balance, which no choice among its rows can give.
void PlanWriter::read_balance() {
  const Field* balance = base_.field_of_concept("balance");
  if (balance == nullptr || base_.shape != TableShape::ledger || !base_.item.empty()) return;
  const Expr figure = Expr::name(balance->name);
  if (request_.has("holds") && figures_.empty() && labels_.empty() && !lists_head_) figures_ = {figure};
  const auto is_of_text = [&](const Expr& test) {
    return test.any([&](const Expr& part) {
      const Field* field = words_.field_of(part);
      return field != nullptr && field->type == FieldType::text && field->name != base_.subject &&
             field->concept_name != "currency" && field->concept_name != "side";
    });
  };
  require(figures_ != std::vector{figure} || lists_head_ || !request_.rankings.empty() ||
          std::ranges::none_of(step_.where, is_of_text));
}

// A list of holdings may keep those that were sold.
void PlanWriter::leave_out_sold() {
  if (const Field* held = base_.field_of_concept("quantity");
      held != nullptr && base_.shape == TableShape::one_snapshot && request_.says_held() &&
      (lists_head_ || !labels_.empty() || std::ranges::any_of(figures_, is_count)) && base_.loaded &&
      std::ranges::none_of(request_.filters, is_traded_filter) &&
      attempt_.catalog.is_stored(base_, *held, "0"))
    step_.where.push_back(unary("not", binary("=", Expr::name(held->name), Expr::number("0"))));
}

// What a ledger holds is the sum of its trades.
void PlanWriter::read_positions() {
  leave_out_sold();
  read_balance();
  const Field* position = base_.field_of_concept("position");
  if (position == nullptr) return refuse_unknown_position();
  // The statement of one fund names no security.
  if (base_.item.empty()) {
    if (words_.kinds.empty() && request_.has("holds") && asks_for_quantity())
      figures_ = {Expr::name(position->name)};
    return;
  }
  // What is still held has not been sold out of.
  if (request_.has("holds") && !request_.has("ever") && request_.related.empty() && words_.kinds.empty() &&
      figures_.size() == 1 && is_count(figures_.at(0)) && head_ && head_->kind == Unit::Kind::key &&
      names_security(head_->field))
    return tests_.push_back({binary("<>", Expr::name(position->name), Expr::number("0")), *head_});
  const bool is_named = is_pinned(base_.item.at(0));
  const bool counts_it = is_named && figures_ == std::vector{Expr::call("count")} && !head_;
  if (words_.kinds.empty() && (request_.has("holds") || request_.has("now")) &&
      (asks_for_quantity() || counts_it))
    figures_ = {Expr::name(position->name)};
  const Field* status = base_.field_of_concept("status");
  // "Which accounts do I have" asks for no positions.
  const bool lists_accounts = !is_named && !base_.subject.empty() && !contains(base_.item, base_.subject) &&
                              labels_ == std::vector{Expr::name(base_.subject)} && step_.where.empty();
  if (figures_.empty() && request_.has("holds") && !lists_accounts && !ranking_ && words_.kinds.empty() &&
      (status == nullptr || !is_pinned(status->name)))
    figures_ = {Expr::name(position->name)};
  // "What do I hold, and how many of each"
  if (request_.has("each") && figures_.size() == 2 && figures_.at(0) == Expr::name(position->name))
    std::erase(figures_, Expr::call("count"));
  if (is_named || !splits_.empty() || !contains(figures_, Expr::name(position->name))) return;
  require(figures_.size() == 1 || !labels_.empty() || lists_head_ || ranking_ || !request_.rankings.empty());
  if (figures_.size() > 1) return;
  // An account's "balance" is its cash, which trades alone do not give.
  require(std::ranges::none_of(request_.outputs,
                               [](const Meaning& output) {
                                 return output[0].mention && fold(output[0].mention->text) == "balance";
                               }) ||
          contains(labels_, Expr::name(base_.item.at(0))));
  const Unit item = words_.unit({"item"});
  add_once(labels_, item.expr);
  tests_.push_back({binary("<>", figures_.at(0), Expr::number("0")), item});
}

// The quantity and price of a contract are not those of a share, though both stand under one ticker.
void PlanWriter::leave_out_options() {
  const Condition* option = condition_of_concept(base_, "option");
  if (option == nullptr) return;
  const auto is_per_unit = [&](const Expr& part) {
    const Field* field = words_.field_of(part);
    return field != nullptr && contains(std::array{"quantity", "price", "vwap"}, field->concept_name);
  };
  const bool says_which = contains(words_.kinds, "option") || contains(words_.kinds, "stock") ||
                          is_pinned(base_.field_of_concept("side")->name);
  if (says_which ||
      std::ranges::none_of(figures_, [&](const Expr& figure) { return figure.any(is_per_unit); }))
    return;
  step_.where.push_back(unary("not", Expr::name(option->name)));
}

void PlanWriter::refuse_unknown_position() {
  // Where its trades add up to no position, as with options, their quantities are not what is held.
  const bool asks_what_is_held =
      request_.says_held() && std::ranges::any_of(figures_, [&](const Expr& figure) {
        return figure.any([&](const Expr& part) {
          return words_.field_of(part) != nullptr && words_.field_of(part)->concept_name == "quantity";
        });
      });
  if (base_.shape == TableShape::ledger && asks_what_is_held)
    throw Refusal(Reason::not_in_data, attempt_.lexicon.say("no_position", {base_.name}));
}

// A merchant is paid, and the payments that settle a card are no part of what went on it.
bool PlanWriter::speaks_of_spending() const {
  const auto is_merchant = [](const Meaning& noun) {
    return noun.is("LABEL") && is_reader_word("is paid", singular(fold(noun.mention->text)));
  };
  const auto splits_by_merchant = [&](const Meaning& split) { return is_merchant(split[0]); };
  const bool names_merchants =
      is_merchant(request_.head) || std::ranges::any_of(request_.splits, splits_by_merchant);
  const auto is_count = [](const Meaning& output) { return output[0].is("count"); };
  const bool adds_amounts =
      std::ranges::none_of(request_.outputs, is_count) &&
      (request_.ask == "how_much" || request_.has("total") || request_.asks_for_figure() ||
       (!request_.rankings.empty() && request_.head.is_any({"LABEL", "GRAIN"})));
  return std::ranges::all_of(request_.filters, is_period_filter) && !request_.has("share") &&
         ((names_merchants && !request_.rankings.empty()) ||
          (condition_of_concept(base_, "charge") != nullptr && adds_amounts && !request_.has("came_in")));
}

// What was "put into" a security bought it. In a bank's ledger, what "we paid" went out, and what we "got
// from" someone came in.
void PlanWriter::read_payer() {
  const Condition* buy = condition_of_concept(base_, "buy");
  const auto is_net = [](const Meaning& output) {
    return output[0].is("MEASURE") && is_reader_word("net", words_of(output[0].mention->text).at(0));
  };
  // What we "paid for" a security is what it was bought for.
  const bool pays_for = request_.has("paid_out") && request_.outputs.empty() && !request_.head.given() &&
                        !base_.item.empty() && (is_pinned(base_.item.at(0)) || !words_.kinds.empty());
  if ((request_.has("bought") || pays_for) && !names_event(words_.kinds) && buy != nullptr &&
      std::ranges::none_of(request_.outputs, is_net)) {
    step_.where.push_back(Expr::name(buy->name));
    words_.kinds.emplace_back("buy");
  }
  // The interest that was "earned" is not that which was paid.
  const bool may_go_either_way =
      words_.kinds.empty() || (words_.kinds == WordList{"interest"} && !is_pinned(base_.subject) &&
                               (request_.has("came_in") || request_.has("paid_out")));
  if (!may_go_either_way || base_.field_of_concept("quantity") != nullptr) return;
  const auto is_amount = [](const Meaning& output) {
    const bool is_bare = output[0].is("apply") && output.find("MEASURE") == nullptr;
    return is_figure_output(output) && !output[0].is("count") && output.find("units") == nullptr && !is_bare;
  };
  const auto names_payee = [](const Meaning& filter) {
    return filter[0].is("role") && filter[0][0].is("to");
  };
  const bool asks_sum = !request_.asks_for_figure() && (request_.ask == "how_much" || request_.ask == "who");
  const bool went_out =
      speaks_of_spending() || request_.has("paid_out") || (request_.has("bought") && !step_.where.empty()) ||
      (asks_sum && !request_.has("came_in") && std::ranges::any_of(request_.filters, names_payee));
  const char* way = went_out ? "outflow" : "inflow";
  const Condition* flow = condition_of_concept(base_, way);
  if ((!went_out && !(request_.has("came_in") && asks_sum)) || flow == nullptr ||
      std::ranges::any_of(request_.outputs, is_amount))
    return;
  step_.where.push_back(Expr::name(flow->name));
  words_.kinds.emplace_back(way);
}

// What was spent "on shares" is not all that went out, nor what bought options.
void PlanWriter::keep_trades_of_shares() {
  if (!take("shares")) return;
  require(base_.shape == TableShape::ledger && base_.field_of_concept("quantity") != nullptr &&
          !words_.kinds.empty() && request_.ask == "how_much");
  const Condition* stock = base_.condition("is_stock_trade");
  const Condition* trades = stock != nullptr ? stock : condition_of_concept(base_, "trade");
  if (trades != nullptr) add_once(step_.where, Expr::name(trades->name));
}

// What was spent is told without its minus.
void PlanWriter::drop_sign_of_spending() {
  const bool lists = lists_rows();
  for (Expr& figure : figures_) {
    const Expr before = figure;
    // Where only a side says which way the money went, refunds must not add to what they undo.
    const Field* field = words_.field_of(figure);
    const Field* net = base_.field_of_concept("amount");
    if (field != nullptr && field->concept_name == "gross_amount" && net != nullptr && base_.item.empty() &&
        !lists && !ranking_ && words_.kinds.empty() &&
        std::ranges::any_of(request_.filters, [](const Meaning& filter) { return filter[0].is("is"); })) {
      figure = unary("abs", Expr::name(net->name));
      words_.names.emplace_back(figure, "net_amount");
      continue;
    }
    // Nor does all that came in add to all that went out.
    if (field != nullptr && field->concept_name == "gross_amount" && net != nullptr && base_.item.empty() &&
        !lists && !ranking_ && words_.kinds.empty() && splits_.empty() && labels_.empty() &&
        std::ranges::all_of(request_.filters, is_period_filter))
      figure = Expr::name(net->name);
    if (figure != before) continue;
    if (words_.is_paid_out(figure)) {
      figure = lists ? unary("abs", figure) : unary("sum", unary("abs", figure));
    } else if ((figure.is_call("avg") || figure.is_call("median")) && words_.is_paid_out(figure.args.at(0))) {
      const Expr size = unary("abs", figure.args.at(0));
      figure.args.at(0) = words_.per ? unary("sum", size) : size;
    }
    if (figure != before) words_.names.emplace_back(figure, "spent");
    if (figure != before && ranking_ && ranking_->by == unary("abs", before)) ranking_->by = figure;
  }
}

}  // namespace fundqa::parse
