// Figures: measures, the usual ones of a table, arithmetic and the named calculations.
#include "base/text.h"
#include "catalog/functions.h"
#include "catalog/inference/naming.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {

bool Translator::is_aggregate(const Expr& expr) const {
  return expr.any([](const Expr& part) { return calls(part, Family::aggregate); });
}

bool Translator::needs_group(const Expr& expr) const {
  return looks_back(expr) || is_aggregate(expr) || reaches(expr, [](const Expr& part) {
           const Function* function = called_by(part);
           return function != nullptr &&
                  (part.is_call("filter") || function->is_calculation() || function->is_window());
         });
}

bool Translator::looks_back(const Expr& expr) const {
  return reaches(
      expr, [](const Expr& part) { return calls(part, Family::history) || calls(part, Family::running); });
}

Expr Translator::called(Expr expr, const std::string& name) {
  names.emplace_back(expr, name);
  return expr;
}

Expr Translator::closing_price(const Meaning& meaning) {
  // In a ledger, "trades over $500" are its rows, and trade at no price.
  require(!meaning[0].is("concept") || base().shape != TableShape::ledger);
  const Column price = column(meaning[0]);
  require(price.field->concept_name == "price" || price.field->concept_name == "balance");
  return price.expr;
}

Expr Translator::figure(const Meaning& meaning) {
  using Reader = Expr (Translator::*)(const Meaning&);
  static const std::map<std::string, Reader> readers = {
      {"apply", &Translator::statistic},   {"compute", &Translator::computed},
      {"call", &Translator::calculation},  {"indicator", &Translator::calculation},
      {"units", &Translator::units_of},    {"worth", &Translator::money},
      {"cash", &Translator::money},        {"sides", &Translator::between_sides},
      {"change", &Translator::change},     {"net_of", &Translator::net_of},
      {"part_of", &Translator::part_of},   {"of_level", &Translator::of_level},
      {"gap", &Translator::gap},           {"ratio", &Translator::ratio},
      {"counted", &Translator::counted},   {"running", &Translator::running},
      {"restated", &Translator::restated}, {"closing", &Translator::closing_price},
      {"weight", &Translator::weight},     {"stake", &Translator::stake}};
  if (const auto reader = readers.find(meaning.name); reader != readers.end())
    return (this->*reader->second)(meaning);
  if (meaning.is_any({"NUMBER", "PERCENT", "WHOLE", "ORDINAL"}) || is_digits(meaning.name))
    return Expr::number(meaning.value());
  // What a purchase cost is its amount, and not its price.
  if (meaning.is("size") ||
      (meaning.is("called") &&
       meaning[0].is_any({"price|cost", "cost|spend|amount", "expense|price|cost|fare|fee"}) &&
       base().shape == TableShape::ledger && (!kinds.empty() || base().item.empty())))
    return size_figure();
  if (meaning.is("in_bps")) return in_basis_points(figure(meaning[0]));
  if (meaning.is("performance")) return performance_figure();
  if (meaning.is("level")) return meaning[0].given() ? adjusted_level() : level_figure();
  if (meaning.is("count")) return count_of(meaning[0]);
  if (meaning.is_any({"loss", "falling"})) return fall(meaning[0]);
  if (meaning.is("measured")) {
    // In a list of towns, the "Asian percentage" is the column called asian.
    const Expr plain = figure(meaning[0]);
    return may_be_percent(plain) ? plain : in_unit(plain, meaning[1].name);
  }
  if (meaning.is("per")) {
    per = unit(meaning[1]);
    return meaning[0].given() ? figure(meaning[0]) : usual_figure();
  }
  if (!meaning.is("where")) return measure(meaning);
  const std::size_t known = sides.size();
  // The kind of row comes first, as it says what their size is.
  Expr test = filter(meaning[1]);
  Expr part = binary("filter", figure(meaning[0]), std::move(test));
  require(sides.size() == known && !needs_group(part.args.at(1)));
  return part;
}

Expr Translator::weight(const Meaning& meaning) {
  // A share "of its sector" is no weight in a fund.
  require(!meaning[1].given() || stands_for(column(meaning[1]).expr, base().subject));
  const Field* stored = base().field_of_concept("weight");
  return stored != nullptr ? Expr::name(stored->name) : called(unary("share", size_figure()), "share");
}

// The part of a sum in a fund that falls to some of its holdings.
Expr Translator::stake(const Meaning& meaning) {
  const Expr percent = in_unit(concept_column("weight").expr, "%");
  return called(binary("/", binary("*", figure(meaning[0]), percent), Expr::number("100")), "amount");
}

// "Profit (revenue less cost)" must be that profit.
Expr Translator::restated(const Meaning& meaning) {
  Expr own = figure(meaning[0]);
  const Field* plain = in_percent ? column(meaning[0]).field : field_of(own);
  require(plain != nullptr && plain->formula == figure(meaning[1]));
  return own;
}

// A figure that is said to be money is no weight and no number of shares.
Expr Translator::money(const Meaning& meaning) {
  // What was made is a ledger's realised gain, and the gain that a list of holdings states.
  if (meaning[1].given() && base().shape == TableShape::ledger) return figure(meaning[1]);
  in_money = in_money || meaning[1].given();
  require(meaning[0].given() ||
          ((meaning.is("cash") || base().shape != TableShape::ledger) && !is_series(base())));
  Expr amount = meaning[0].given() ? figure(meaning[0]) : size_figure();
  const Field* field = field_of(amount);
  require(field != nullptr && field->unit != "%" && field->kind != MeasureKind::weight &&
          !contains(std::array{"volume", "quantity"}, field->concept_name));
  return amount;
}

Expr Translator::measure(const Meaning& meaning) {
  const bool is_varied = meaning.is("varied");
  const Column found = column(is_varied ? meaning[0] : meaning);
  const Meaning& wanted = is_varied ? meaning[1] : variant;
  require(found.field->concept_name != "sale_proceeds" || !contains(kinds, "buy"));
  // From one day's price to the next, to gain or to fall is from close to close.
  if (meaning.is_any({"RISE", "FALL"}) && has_bars(base()) && found.field->name == base().default_measure &&
      time().field->type == FieldType::date)
    return unary("total_return", level_figure());
  // A to-date figure is for the periods that its variants name, and for no others.
  if (!found.field->variants.empty() && times && !wanted.given() &&
      !(times->is_one_day() && !times->listed.at(0).is_relative()))
    return for_period(found);
  // Prices give a return more exactly than rounded changes do. A column of that name need not be each
  // period's.
  const bool is_other_return = found.field->concept_name == "return"
                                   ? !found.field->name.starts_with("return")
                                   : is_series(base()) && found.field->concept_name.empty();
  if (is_other_return && base().field_of_concept("price") != nullptr && meaning.mention &&
      fold(meaning.mention->text).starts_with("return") && words_of(meaning.mention->text).size() == 1) {
    return figure({"call", {{"total_return"}, {"level"}}});
  }
  if (found.field->kind == MeasureKind::period_return && is_series(base()) && times && times->starts_at_end &&
      times->ends)
    change_of_state(found.expr, false);
  if (in_percent && !wanted.given() && found.field->in_units.contains("%")) {
    used_percent = true;
    return in_unit(found.expr, "%");
  }
  if (tested && tested->single && !found.field->adds_as.empty())
    return column(*found.dataset, found.field->adds_as).expr;
  if (!wanted.given() || meaning.is("VARIANT")) return found.expr;
  for (const Referent& referent : wanted.mention->referents) {
    if (referent.dataset != found.dataset || !found.field->variants.contains(referent.field->name)) continue;
    used_variant = used_variant || !is_varied;
    return column(*found.dataset, referent.field->name).expr;
  }
  require(!is_varied);
  return found.expr;
}

Expr Translator::for_period(const Column& to_date) {
  attempt().cost += 3;
  const Period period = times.value_or(Times{}).listed.at(0);
  const Grain grain = period.from.value_or(period.to.value_or(CalendarUnit{})).grain;
  for (const auto& [name, words] : to_date.field->variants) {
    if (period.is_single() && contains(words, "this " + std::string(grain_name(grain))))
      return column(*to_date.dataset, name).expr;
  }
  throw Misfit(attempt().lexicon.say("no_such_period", {label(*to_date.field)}), Reason::not_in_data);
}

Expr Translator::size_figure() {
  const Dataset& dataset =
      described() != nullptr && !described()->size_measure.empty() && base().size_measure.empty()
          ? *described()
          : base();
  // A trade's size is what was traded; that of any other entry of a ledger, its cash.
  const Field* cash = dataset.field_of_concept("amount");
  const auto is_trade = [](const std::string& kind) {
    return contains(std::array{"buy", "sell", "trade", "option", "stock"}, kind);
  };
  const bool is_cash = cash != nullptr && (kinds.empty() ? condition_of_concept(dataset, "trade") != nullptr
                                                         : !std::ranges::all_of(kinds, is_trade));
  const Column found = column(dataset, is_cash ? cash->name : size_measure_of(dataset));
  attempt().assume("default_measure", {label(*found.field)});
  return found.expr;
}

// A file's own weights are what its reader would add up, though they may not come to quite all.
std::optional<Expr> Translator::stored_weight() const {
  const Field* weight = base().field_of_concept("weight");
  const bool is_stored = weight != nullptr && !weight->formula && !weight->fraction && base().subject.empty();
  return is_stored ? std::optional(Expr::name(weight->name)) : std::nullopt;
}

Expr Translator::level_figure() {
  for (const char* name : {"price", "return", "yield", "fx_rate"}) {
    const Field* field = base().field_of_concept(name);
    const bool has_history = !base().time.empty() && base().shape != TableShape::ledger;
    if (field != nullptr && has_history &&
        (is_series(base()) || (base().snapshots && !field->formula && base().subject.empty())))
      return Expr::name(field->name);
  }
  throw Misfit(attempt().lexicon.say("no_prices", {base().name}), Reason::not_in_data);
}

// That of the trades, first in, first out.
Expr Translator::realized_gain() {
  return figure({"call", {{"realized_gain"}, {"concept", {{"quantity"}}}, {"concept", {{"amount"}}}}});
}

// A "payout ratio" is no sum of payouts.
Expr Translator::ratio(const Meaning& meaning) {
  require(!adds_up(*column(meaning[0]).field));
  return figure(meaning[0]);
}

// A total return takes in the dividends, as only an adjusted close does.
Expr Translator::adjusted_level() {
  const auto is_adjusted = [](const Field& field) {
    return field.kind == MeasureKind::level && has_word(field, {"adj", "adjusted"}) &&
           has_word(field, {"close", "price"});
  };
  const auto adjusted = std::ranges::find_if(base().fields, is_adjusted);
  return is_series(base()) && adjusted != base().fields.end() ? Expr::name(adjusted->name) : level_figure();
}

// "Buys minus sells": each by its size, however the ledger signs them.
Expr Translator::net_of(const Meaning& meaning) {
  require(base().shape == TableShape::ledger && kinds.empty());
  std::vector<Expr> each;
  for (const Meaning& kind : meaning.args) {
    const Expr test = filter(kind.is("event") ? kind : Meaning{"is", {kind}});
    const Expr size = binary("filter", unary("sum", unary("abs", size_figure())), test);
    each.push_back(binary("coalesce", size, Expr::number("0")));
    kinds.clear();
  }
  return called(Expr::call("-", each), "difference");
}

Expr Translator::part_of(const Meaning& meaning) {
  const Expr whole = figure(meaning[0]);
  const bool is_share = field_of(whole) != nullptr && field_of(whole)->kind == MeasureKind::weight;
  return is_share ? whole : called(unary("share", whole), "share");
}

// "The volatility of the NAV"
Expr Translator::of_level(const Meaning& meaning) {
  Meaning call = meaning[0];
  Meaning& inner = call.is("loss") ? call.args.at(0) : call;
  require(inner.is("call") && inner[1].is("level"));
  inner.set(1, meaning[1]);
  return figure(call);
}

// How far a price is above or below another, in percent of that.
Expr Translator::gap(const Meaning& meaning) {
  const Expr price = figure(meaning[0]);
  const Expr other = figure(meaning[1]);
  require(field_of(other) != nullptr && field_of(other)->kind == MeasureKind::level && other != price);
  const bool is_above = meaning[2].is("1");
  return called(percent_of(binary("-", is_above ? price : other, is_above ? other : price), other),
                is_above ? "percent_above" : "percent_below");
}

Expr Translator::in_basis_points(const Expr& figure) {
  const Field* field = field_of(figure);
  const bool is_percent = field != nullptr && (field->unit == "%" || field->fraction) && !is_series(base());
  require(holds_yields() || is_percent);
  const char* factor = is_percent && field->fraction ? "10000" : "100";
  return called(binary("*", Expr::number(factor), figure), "basis_points");
}

// The drawdown of a period is its deepest.
Expr Translator::fall(const Meaning& meaning) {
  const bool of_period = meaning.is("call") && meaning[0].is("drawdown") &&
                         ((times && !times->is_one_day()) || (!split_grain.empty() && split_grain != "day"));
  return figure(of_period ? Meaning{"call", {{"max_drawdown"}, meaning[1]}} : meaning);
}

Expr Translator::usual_figure() { return is_series(base()) ? level_figure() : size_figure(); }

// Returns compound, where flows add up.
Expr Translator::running(const Meaning& meaning) {
  const Expr of = figure(meaning[0]);
  const bool is_return = field_of(of) != nullptr && field_of(of)->kind == MeasureKind::period_return;
  return is_return && split_grain.empty() ? figure({"call", {{"total_return"}, meaning[0]}})
                                          : unary("running_total", of);
}

bool Translator::holds_yields() const {
  return is_series(base()) && base().field_of_concept("yield") != nullptr &&
         base().field_of_concept("price") == nullptr && base().field_of_concept("return") == nullptr;
}

Expr Translator::performance_figure() {
  const Field* usual = base().field(base().default_measure);
  // A yield moves by points, and has no return.
  if (holds_yields()) return change_of_state(level_figure(), false);
  const Field* price = base().field_of_concept("price");
  if (base().snapshots && base().subject.empty() && price != nullptr && !price->formula &&
      (usual == nullptr || usual->up_words.empty()))
    return unary("total_return", level_figure());
  if (is_series(base()) && (!has_bars(base()) || time().field->type == FieldType::date))
    return unary("total_return", level_figure());
  // "Up today", where only some other figure has one of the day.
  if (variant.given() && usual != nullptr && !usual->variants.empty()) {
    const Referent& wanted = variant.mention->referents.at(0);
    if (wanted.dataset == &base() &&
        std::ranges::none_of(variant.mention->referents, [&](const Referent& any) {
          return usual->variants.contains(any.field->name);
        })) {
      used_variant = true;
      return Expr::name(wanted.field->name);
    }
  }
  if (usual == nullptr && base().shape == TableShape::ledger)
    usual = base().field_of_concept("realized_gain");
  if (usual == nullptr && base().shape == TableShape::ledger &&
      base().field_of_concept("position") != nullptr && tested && tested->kind == Unit::Kind::key &&
      names_security(tested->field))
    return realized_gain();
  if (in_money && usual != nullptr && usual->unit == "%" && base().field_of_concept("gain") != nullptr)
    usual = base().field_of_concept("gain");
  if (usual == nullptr || usual->kind == MeasureKind::level ||
      (is_held(base()) && usual->name == base().size_measure))
    throw Misfit(attempt().lexicon.say("no_performance", {base().name}), Reason::not_in_data);
  Mention word;
  word.referents = {{&base(), usual}};
  const int cost = attempt().cost;
  const Expr figure = measure({"MEASURE", {}, std::make_shared<const Mention>(std::move(word))});
  attempt().cost = cost;
  attempt().assume("default_measure", {label(*field_of(figure))});
  return figure;
}

// "How many Acme did I buy" asks for shares; "how many bonds did I buy" for trades.
Expr Translator::units_of(const Meaning& meaning) {
  const Referent* name = likeliest(*meaning[0].mention);
  const Field* quantity = base().field_of_concept("quantity");
  const bool is_security = name != nullptr && name->dataset == &base() && base().shape != TableShape::rows &&
                           names_security(name->field);
  return quantity != nullptr && is_security ? Expr::name(quantity->name) : Expr::call("count");
}

Expr Translator::magnitude(const Expr& figure, bool of_amount) const {
  const Field* field = field_of(figure);
  const bool is_signed = field != nullptr && of_amount && base().shape == TableShape::ledger &&
                         field->kind == MeasureKind::flow && field->concept_name != "realized_gain";
  return field != nullptr && (field->outflow || is_signed) ? unary("abs", figure) : figure;
}

// A fraction in a list of things, under one word that says nothing of its kind.
bool Translator::may_be_percent(const Expr& figure) const {
  const Field* field = field_of(figure);
  return field != nullptr && base().shape == TableShape::rows && base().lists_things() &&
         field->unit.empty() && field->type == FieldType::decimal && words_of(field->name).size() == 1 &&
         !is_known(field->name);
}

Expr Translator::in_unit(const Expr& figure, const std::string& unit) {
  if (is_plain_statistic(figure)) return unary(figure.text, in_unit(figure.args.at(0), unit));
  if (figure.is_call("weighted_avg"))
    return binary(figure.text, in_unit(figure.args.at(0), unit), figure.args.at(1));
  const Field* field = field_of(figure);
  if (field == nullptr || field->unit == unit) return figure;
  if (field->fraction && field->kind != MeasureKind::period_return && unit == "%")
    return called(binary("*", Expr::number("100"), figure), field->name + "_in_percent");
  if (const auto other = field->in_units.find(unit); other != field->in_units.end())
    return Expr::name(other->second);
  require(unit == "%" ? !adds_up(*field) || field->kind == MeasureKind::weight : field->unit != "%");
  require(field->kind != MeasureKind::level || unit != "%" ||
          (!is_series(base()) && field->concept_name != "price"));
  return figure;
}

void Translator::require_operands(const Meaning& meaning, const Expr& left, const Expr& right) const {
  const std::string& sign = meaning[0].name;
  require(!left.is_constant() || !right.is_constant());
  require(left != right || sign == "*");
  // "The top ten as a percent of assets" is no share of the number ten.
  require(sign != "%" || !left.is_constant());
  // Only costs are taken off what is said to be "after" them.
  const Field* taken = field_of(right);
  require(!meaning[3].is("of_cost") ||
          (taken != nullptr && contains(std::array{"fee", "commission"}, taken->concept_name) &&
           field_of(left) != nullptr && adds_up(*field_of(left)) &&
           field_of(left)->concept_name != "quantity" && !taken->outflow &&
           field_of(left)->wording.label.starts_with("gross")));
  // "Dividends per share" are no count of dividends.
  require(!meaning[1].is("count") || !meaning[2].is("MEASURE") || is_plural(meaning[2]) || sign != "/");
  require((sign != "+" && sign != "-") || meaning[1].is("count") == meaning[2].is("count") ||
          left.is_constant() || right.is_constant());
  // A figure "per age" or "per rating" is one for each.
  require(!meaning[3].is("per") || taken == nullptr || (taken->role == Role::measure && !holds_age(*taken)));
  // "Gain/loss" is one figure.
  require(sign != "/" || taken == nullptr || field_of(left) == nullptr ||
          !taken->concept_name.ends_with("gain") || !field_of(left)->concept_name.ends_with("gain"));
  // A price is for one unit already.
  require(sign != "/" || field_of(left) == nullptr || field_of(right) == nullptr ||
          field_of(left)->wording.label != "price" || field_of(right)->wording.label != "quantity");
}

Expr Translator::computed(const Meaning& meaning) {
  const std::string& sign = meaning[0].name;
  // "The Acme position" is no count.
  for (const Meaning& side : meaning.args)
    require(!side.is("count") || is_plural(side[0].is("with") ? side[0][0] : side[0]));
  Expr left = figure(meaning[1]);
  Expr right = figure(meaning[2]);
  require_operands(meaning, left, right);
  if (sign == "%" || sign == "bps" || sign == "/") {
    // Fees that are stored with a minus are a positive part of what was traded.
    for (Expr* side : {&left, &right}) {
      Expr& amount = side->is_call("filter") ? side->args.at(0) : *side;
      const Expr size = magnitude(amount, true);
      if (size != amount) amount = unary("sum", size);
    }
  }
  // So is what went out, when it is taken from what came in.
  if (const Field* taken = field_of(right); sign == "-" && taken != nullptr && taken->concept_name == "debit")
    right = unary("sum", unary("abs", right));
  if (sign == "%" || sign == "bps") return percent_of(left, right, sign == "%" ? "100" : "10000");
  const auto is_per_row = [&](const Expr& side) {
    return field_of(side) != nullptr && !adds_up(*field_of(side));
  };
  const bool multiplies_rows = sign == "*" && !is_series(base()) && (is_per_row(left) != is_per_row(right)) &&
                               !left.is_constant() && !right.is_constant();
  const Expr result = binary(sign, std::move(left), std::move(right));
  return multiplies_rows ? unary("sum", result) : result;
}

Expr Translator::calculation(const Meaning& meaning) {
  require(!meaning[0].is("holding_gain") || base().snapshots);
  require(!meaning[0].is("realized_gain") || base().shape == TableShape::ledger);
  // In a list of funds, the "1 year" return is that column.
  if (meaning[0].is("total_return") && meaning[1].is("MEASURE") && !is_series(base()) &&
      base().lists_things()) {
    const Column stated = column(meaning[1]);
    if (stated.field->kind == MeasureKind::period_return) return stated.expr;
  }
  // What the file itself says was realised needs no lots.
  const Field* stored = base().field_of_concept("realized_gain");
  if (meaning[0].is("realized_gain") && stored != nullptr) return Expr::name(stored->name);
  return called_with(meaning);
}

Expr Translator::called_with(const Meaning& meaning) {
  Expr call = Expr::call(meaning[0].name);
  for (std::size_t at = 1; at < meaning.args.size(); ++at) {
    const Meaning& argument = meaning[at];
    if (argument.is_any({"NAME", "ABSENT"})) {
      const Expr test = filter({"is", {argument}});
      require(test.is_call("="));
      call.args.push_back(test.args.at(1));
    } else if (argument.given() || at == 1) {
      call.args.push_back(argument.given() ? figure(argument) : level_figure());
    }
  }
  require(!call.is_call("return_corr") || call.args.size() == 2);
  if (call.is_call("sharpe") && risk_free.given())
    call.args.push_back(figure(std::exchange(risk_free, {"none"})));
  // A price paid is weighted by its quantity, unless a weight is named.
  const Expr price = call.args.at(0).is_call("filter") ? call.args.at(0).args.at(0) : call.args.at(0);
  const Field* priced = field_of(price);
  if (call.is_call("weighted_avg") && meaning[2].is("size") && priced != nullptr &&
      !priced->weighted_by.empty())
    call.args.at(1) = Expr::name(priced->weighted_by, price.qualifier);
  if (call.is_call("concentration") && meaning[1].is("size"))
    call.args.at(0) = stored_weight().value_or(call.args.at(0));
  if (call.is_call("rsi") && call.args.size() == 1) call.args.push_back(Expr::number("14"));
  // Bars within a day are taken by the day's close.
  if (call.is_call("max_drawdown") && has_bars(base()) && time().field->type != FieldType::date) {
    const Expr peak = unary("running_max", call.args.at(0));
    return called(unary("min", percent_of(binary("-", call.args.at(0), peak), peak)), "max_drawdown");
  }
  const Function* function = called_by(call);
  if (function != nullptr && (function->family == Family::series || function->has(Trait::two_dates)))
    span_dates(*function, call.args.at(0));
  return call;
}

void Translator::span_return(const Expr& figure) {
  if (figure.is_call("total_return") && is_series(base())) span_dates(*called_by(figure), figure.args.at(0));
}

void Translator::span_dates(const Function& function, const Expr& of) {
  if (function.family == Family::series) {
    const Field* field = field_of(of);
    require(field != nullptr &&
            (field->kind == MeasureKind::level || field->kind == MeasureKind::period_return));
    // The return "from 2021 to 2023" is that of three years; from one day to another it starts at the close.
    if (times && times->ends && !times->starts_at_end && times->ends->first.to &&
        times->ends->first.to->grain > Grain::day)
      times->ends.reset();
  }
  // Two years or quarters have a return each, where two dates have one between them.
  const auto is_span = [](const Period& period) { return period.from && period.from->grain > Grain::day; };
  if (times && times->apart && !times->starts_at_end && !base().snapshots &&
      std::ranges::all_of(times->listed, is_span))
    return;
  change_of_state(of, false);
}

bool Translator::is_paid_out(const Expr& figure) const {
  const Field* field = field_of(figure);
  return field != nullptr && field->concept_name == "amount" && contains(kinds, "outflow") &&
         !contains(kinds, "inflow");
}

}  // namespace fundqa::parse
