// Figures that are asked for in percent, in basis points or in a currency.
#include "parse/write/plan_writer.h"

namespace fundqa::parse {
namespace {

constexpr int cost_of_conversion = 6;

}  // namespace

// What is held is given "in percent" as its weight, and a count for each as its share of all.
Expr PlanWriter::in_percent(const Expr& figure) {
  const Expr size = Expr::name(base_.size_measure);
  if (is_held(base_) && figure == size) return words_.in_unit(words_.figure({"weight"}), "%");
  if (is_held(base_) && is_plain_statistic(figure) && figure.args.at(0) == size)
    return words_.figure({"apply", {{figure.text}, {"weight"}}});
  if (!is_count(figure)) return words_.in_unit(figure, "%");
  require(!splits_.empty());
  return unary("share", figure);
}

void PlanWriter::read_percent() {
  if (take("bps")) {
    require(figures_.size() == 1);
    const bool ranks = ranking_ && ranking_->by == figures_.at(0);
    figures_.at(0) = words_.in_basis_points(figures_.at(0));
    if (ranks) ranking_->by = figures_.at(0);
  }
  if (!take("percent") || words_.used_percent || request_.has("share")) return;
  require(!figures_.empty() || ranking_);
  for (Expr& figure : figures_) {
    const Expr before = figure;
    figure = in_percent(figure);
    if (ranking_ && ranking_->by == before) ranking_->by = figure;
  }
}

void PlanWriter::convert(Expr& amount, const Meaning& wanted) {
  const std::string& currency = wanted[0].value();
  const Field* field = words_.field_of(amount);
  if (field == nullptr || field->role != Role::measure || field->currency == currency) return;
  require(field->kind != MeasureKind::ratio || field->unit != "%");
  if (const Field* twin = in_currency(base_, *field, currency)) return void(amount = Expr::name(twin->name));
  if (field->currency.empty() && field->currency_field.empty()) {
    // "In dollars" may only mean money, and not shares or percent; "in USD" asks for more.
    const bool is_colloquial = wanted[1].is("spoken") && base_.field_of_concept("currency") == nullptr &&
                               base_.shape != TableShape::rows &&
                               base_.field_of_concept("fx_rate") == nullptr &&
                               (base_.intents.empty() || is_held(base_));
    const Field* named = base_.field_of_concept("currency");
    const bool is_only_one =
        named != nullptr && attempt_.catalog.first_values(base_, *named, 2) == std::vector{currency};
    if (is_only_one) return;
    if (is_colloquial && field->kind != MeasureKind::weight) return attempt_.assume("as_stored", {});
    throw Misfit(attempt_.lexicon.say("no_currency", {words_.label(*field), currency}), Reason::not_in_data);
  }
  if (!field->currency_field.empty()) attempt_.cost += cost_of_conversion;
  amount = binary("convert", amount, Expr::string(currency));
}

// Where all amounts are in euros, "in EUR" says that, and picks no rows by the currency of their prices.
void PlanWriter::require_no_currency_as_filter() const {
  const bool picks = request_.has_verb && request_.ask != "how_much" && !ranking_ && !request_.has("same");
  for (const Expr& test : step_.where) {
    const Field* column = test.is_call("=") ? words_.field_of(test.args.at(0)) : nullptr;
    if (picks || column == nullptr || column->concept_name != "currency" || base_.shape != TableShape::ledger)
      continue;
    const auto is_in_it = [&](const Expr& part) {
      return words_.field_of(part) != nullptr && words_.field_of(part)->currency == test.args.at(1).text;
    };
    require(
        std::ranges::none_of(figures_, [&](const Expr& figure) { return words_.reaches(figure, is_in_it); }));
  }
}

void PlanWriter::read_currency() {
  const Meaning& wanted = request_.option("currency");
  if (!wanted.given()) return require_no_currency_as_filter();
  require(!request_.has("share") && (!figures_.empty() || ranking_));
  // A weight "in dollars" is the value that it is the share of.
  const Field* value = base_.field_of_concept("market_value");
  for (Expr& figure : figures_) {
    const Field* field = words_.field_of(figure);
    if (value != nullptr && field != nullptr && field->concept_name == "weight" && !ranking_)
      figure = Expr::name(value->name);
  }
  const auto convert_all = [&](Expr& figure) {
    // A return or a share is no amount of money.
    require(!wanted[1].is("spoken") || !figure.any([](const Expr& part) {
      return calls(part, Family::series) || part.is_call("share");
    }));
    require(figure.any([&](const Expr& part) {
      return words_.field_of(part) != nullptr && words_.field_of(part)->role == Role::measure;
    }));
    figure.rewrite([&](Expr& part) { convert(part, wanted); });
    if (figure.is_call("convert")) figure = unary("sum", figure);
  };
  std::ranges::for_each(figures_, convert_all);
  if (ranking_) convert_all(ranking_->by);
}

}  // namespace fundqa::parse
