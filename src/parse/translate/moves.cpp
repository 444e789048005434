// Filters on what rose or fell, and on what was bought or sold between snapshots.
#include "base/text.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {

// A P&L that is down is below zero; a weight or a revenue that is down has changed.
Meaning moving_figure(const Meaning& way) {
  if (!way[1].is("MEASURE")) return way[1].given() ? way[1] : Meaning{"performance"};
  const Field& field = *way[1].mention->referents.at(0).field;
  const bool is_amount =
      contains(std::array{MeasureKind::stock, MeasureKind::weight, MeasureKind::flow}, field.kind);
  const bool is_result =
      !field.up_words.empty() || !field.in_units.empty() || field.concept_name.starts_with("pl_");
  return is_amount && !is_result ? Meaning{"change", {way[1], {"amount"}}} : way[1];
}

// The move that a percentage measures, as an amount, if the table has that.
Expr Translator::move_in_money(const Expr& move) {
  const Field* level = move.is_call("total_return") ? field_of(move.args.at(0)) : nullptr;
  if (level != nullptr && level->kind == MeasureKind::level)
    return closing_less_opening(move.args.at(0), false);
  const Field* amount = base().field_of_concept("day_change");
  const bool is_days = field_of(move) != nullptr && field_of(move)->concept_name == "day_return";
  return is_days && amount != nullptr ? Expr::name(amount->name) : move;
}

Expr Translator::moved(const Meaning& meaning) {
  const Meaning& way = meaning[0];
  require(!way[0].is("<>"));
  const Meaning outer_variant = variant;
  if (meaning[2].given()) variant = meaning[2];
  // A holding that is "up more than 500" has gained that much money.
  const bool is_amount = meaning[1].find("NUMBER") != nullptr && meaning[1].find("measured") == nullptr;
  const bool outer_in_money = std::exchange(in_money, in_money || (is_amount && is_held(base())));
  Expr left = figure(moving_figure(way));
  in_money = outer_in_money;
  variant = outer_variant;
  // Revenue that is down is not below zero.
  const Field* usual = base().field(base().default_measure);
  if (const Field* field = field_of(left); field != nullptr && !way[1].given())
    require(is_series(base()) || !field->up_words.empty() || (usual != nullptr && !usual->up_words.empty()));
  // A price that is up has risen; it is not merely above zero.
  if (const Field* field = field_of(left); field != nullptr && field->kind == MeasureKind::level)
    left = unary("total_return", left);
  if (meaning[1].find("money") != nullptr) left = move_in_money(left);
  if (!meaning[1].given()) {
    add_once(shown, left);
    return binary(way[0].name, left, Expr::number("0"));
  }
  Expr test = bounded(left, meaning[1], way[0].is("<"));
  // What fell less than 1% did fall.
  const bool is_capped = meaning[1][0].is_any({"<", "<="});
  return is_capped ? binary("and", test, binary(way[0].name, left, Expr::number("0"))) : test;
}

Expr Translator::traded_as_stated(const std::string& kind) {
  if (const Field* change = base().field_of_concept("quantity_change"))
    add_once(shown, Expr::name(change->name));
  if (kind == "buy") return binary("or", concept_condition("new"), concept_condition("add"));
  return kind == "sell" ? binary("or", concept_condition("trim"), concept_condition("exit"))
                        : concept_condition(kind);
}

Expr Translator::traded(const Meaning& meaning) {
  // What a ledger has sold out of, it has a position of nothing in.
  const Field* position = base().field_of_concept("position");
  if (position != nullptr && meaning[0].is("exit") && !times)
    return binary("=", Expr::name(position->name), Expr::number("0"));
  if (condition_of_concept(base(), "trim") != nullptr) return traded_as_stated(meaning[0].name);
  require(base().snapshots && (!tested || tested->field == nullptr || !tested->field->is_temporal()));
  // That a thing came or went shows in any figure of its size; that some of it was bought, only in its
  // quantity.
  const bool comes_or_goes =
      meaning[0].is_any({"new", "exit"}) && base().field_of_concept("quantity") == nullptr;
  const Expr quantity =
      (comes_or_goes ? column(base(), base().size_measure) : concept_column("quantity")).expr;
  const Expr before = unary("opening", quantity);
  const Expr now = unary("closing", quantity);
  change_of_state(quantity, false);
  shown.insert(shown.end(), {before, now});
  const auto is_none = [](const Expr& held, const char* sign) {
    return binary(sign, held, Expr::number("0"));
  };
  const std::string& kind = meaning[0].name;
  if (kind == "new") return binary("and", is_none(before, "="), is_none(now, "<>"));
  if (kind == "exit") return binary("and", is_none(before, "<>"), is_none(now, "="));
  Expr test = binary(kind == "add" || kind == "buy" ? ">" : "<", now, before);
  if (kind == "buy" || kind == "sell") return test;
  return binary("and", test, is_none(kind == "add" ? before : now, "<>"));
}

Expr Translator::of_series(const Expr& test, const Meaning& names) {
  // Braces fix the order, which is that of the figures shown.
  if (names.is("both")) return Expr::call("and", {of_series(test, names[0]), of_series(test, names[1])});
  if (test.is_call("and"))
    return Expr::call("and", {of_series(test.args.at(0), names), of_series(test.args.at(1), names)});
  require(test.args.size() == 2 && test.args.at(1).is_constant());
  Expr own = test;
  own.args.at(0) = binary("filter", test.args.at(0), filter(names));
  add_once(shown, own.args.at(0));
  std::erase(shown, test.args.at(0));
  return own;
}

Expr Translator::earlier(const Meaning& meaning) {
  require(is_series(base()));
  Expr test = filter(meaning[0]);
  const std::function<void(Expr&)> look_back = [&](Expr& part) {
    if (part.is_call("and") || part.is_call("or") || part.is_call("not"))
      return void(std::ranges::for_each(part.args, look_back));
    if (part.args.size() != 2) part = unary("prev", part);
    for (Expr& side : part.args) {
      if (part.is_call("prev") || side.is_constant()) continue;
      side = unary("prev", side);
      add_once(shown, side);
    }
  };
  look_back(test);
  return test;
}

Expr Translator::streak(const Meaning& meaning) {
  require(is_series(base()));
  const std::vector<Expr> before = shown;
  const Expr length = called(unary("streak", filter(meaning[0])), "streak");
  shown = before;
  return bounded(length, meaning[1].given() ? meaning[1] : Meaning{"bound", {{">="}, {"1"}}});
}

}  // namespace fundqa::parse
