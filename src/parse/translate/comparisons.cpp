// Filters that hold a figure against a number, another figure, an average or another thing's.
#include <cmath>

#include "base/text.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {
namespace {

std::string flipped_sign(const std::string& sign) {
  return sign == "<>" || sign == "=" ? sign : (sign[0] == '<' ? ">" : "<") + sign.substr(1);
}

Expr negative(const Expr& number) {
  if (number.is_call("/")) return binary("/", negative(number.args.at(0)), number.args.at(1));
  require(number.kind == Expr::Kind::number);
  return Expr::number(number.text[0] == '-' ? number.text.substr(1) : "-" + number.text);
}

bool is_in_millions(const std::string& number) {
  constexpr std::size_t digits_of_million = 7;
  return split(number, '.').at(0).size() >= digits_of_million;
}

// In "between 10 and 50 billion" both are billions.
Meaning with_scale_of(Meaning low, const Meaning& high) {
  if (low.is("money")) low.set(0, with_scale_of(low[0], high));
  const Meaning* scaled = high.find("NUMBER");
  if (!low.is("NUMBER") || scaled == nullptr) return low;
  const auto number = [](const std::string& text) {
    return std::strtod(replace_all(text, ",", "").c_str(), nullptr);
  };
  const double typed = number(scaled->mention->text);
  if (typed <= 0 || number(low.value()) != number(low.mention->text) || number(low.value()) > typed)
    return low;
  const auto zeros =
      static_cast<std::size_t>(std::max(0L, std::lround(std::log10(number(scaled->value()) / typed))));
  if (zeros == 0) return low;
  require(is_digits(low.value()));
  Mention mention = *low.mention;
  mention.value.append(zeros, '0');
  mention.text = scaled->mention->text;
  low.mention = std::make_shared<const Mention>(std::move(mention));
  return low;
}

}  // namespace

// What a bound with no figure before it is said of: "holdings over 5%".
Expr Translator::bounded_by_default(const Meaning& bound) {
  if (const Meaning* statistic = bound[1].find("apply");
      statistic != nullptr && (*statistic)[1].find("MEASURE") != nullptr)
    return figure(*(*statistic)[1].find("MEASURE"));
  if (bound[1].is("measured") && bound[1][1].is("age")) return figure({"called", {{"age"}}});
  if (bound[1].is("par")) return concept_column("price").expr;
  if (bound[1].is("measured") && bound[1][1].is("shares"))
    return concept_column(is_series(base()) ? "volume" : "quantity").expr;
  const bool in_percent_of = bound.find("PERCENT") != nullptr || bound.find("bps") != nullptr;
  if (bound[1].is("NUMBER") && is_in_millions(bound[1].value()) && !base().size_measure.empty())
    return size_figure();
  // No company or fund is as small as $50, so "stocks under $50" are so by their price.
  constexpr std::size_t digits_of_price = 4;
  if (base().lists_things() && bound[1].is("money") &&
      split(bound[1][0].value(), '.').at(0).size() <= digits_of_price &&
      base().field_of_concept("price") != nullptr && base().field_of_concept("quantity") == nullptr)
    return concept_column("price").expr;
  // So are the stocks that were "bought under $5".
  constexpr std::size_t digits_of_low_price = 2;
  if (base().shape == TableShape::ledger && contains(kinds, "buy") && bound[1].is("money") &&
      bound[0].is("<") && split(bound[1][0].value(), '.').at(0).size() <= digits_of_low_price && tested &&
      names_security(tested->field))
    return concept_column("price").expr;
  if (bound[1].is_any({"MEASURE", "indicator", "call"}) || is_series(base()))
    return in_percent_of && !holds_yields() ? performance_figure() : level_figure();
  if (in_percent_of) return figure({"weight"});
  if (!base().size_measure.empty() || base().shape != TableShape::rows) return size_figure();
  // "People under 40"
  require(bound[1].is("NUMBER") && bound[1].value().size() == 2);
  return figure({"called", {{"age"}}});
}

void Translator::require_comparable(const Meaning& meaning, const Meaning& bound) {
  require(meaning[0].given() || !bound[1].is("0"));
  // Here the things that have no rows at all would be missed.
  require(!meaning[0].is("count") || !holds_for_none(bound) || !tested || tested->dataset == &base());
  // The change "over 2023" is that of the year, and what was "better than 2023" was not above 2,023%.
  require(!meaning[0].is_any({"change", "performance", "call"}) || !bound[1].is("NUMBER") ||
          bound[1].mention->text.size() != 4 || !bound[1].mention->text.starts_with("20"));
  // Where a code tells namesakes apart, each name has one code and one class.
  if (meaning[0].is("count") && meaning[0][0].is("LABEL") && tested && names_security(tested->field))
    require(tested->field->counted_by.empty() ||
            !contains(std::array{"cusip", "isin", "ticker", "share_class"},
                      meaning[0][0].mention->referents.at(0).field->concept_name));
  // "Larger than the average holding" counts no holdings.
  require(!meaning[0].is("count") || !bound[1].is("average") || is_plural(meaning[0][0]));
  require((!bound[0].is("=") && !meaning[0].is("performance")) || is_label(meaning[0]) ||
          !numbers_a_series(bound[1]));
}

Expr Translator::compared(const Meaning& meaning) {
  if (meaning.is("graded"))
    return compared({"test", {meaning[0][1], {"bound", {meaning[0][0], meaning[1]}}}});
  const Meaning& bound = meaning[1];
  require_comparable(meaning, bound);
  Expr left;
  if (is_label(meaning[0])) {
    const Column found = column(meaning[0]);
    require(found.field->is_numeric() || bound[1].is_any({"MEASURE", "LABEL"}));
    require(found.field->role != Role::identifier || !meaning[0].mention || meaning[0].mention->cost < 4 ||
            bound[0].is("="));
    // "A manager of over 4" is no manager whose number is.
    require(bound[0].is("=") || !meaning[0].mention ||
            !is_of_other_table({Unit::Kind::key, &base(), found.field}) ||
            words_of(meaning[0].mention->text).back().starts_with("id"));
    left = found.expr;
  } else if (meaning[0].is("count") && meaning[0][0].is("GRAIN") && counts_things && base().snapshots &&
             is_held(base())) {
    // The things that pass are counted, and not their periods.
    left = periods_held(meaning[0][0]);
  } else {
    left = meaning[0].given() ? figure(meaning[0]) : bounded_by_default(bound);
  }
  // "Two or more films released" were not so in the year 2.
  require(field_of(left) == nullptr || field_of(left)->role != Role::dimension ||
          !contains(words_of(field_of(left)->wording.label), "year") || !bound[1].is("NUMBER") ||
          bound[1].value().size() > 2 || words_of(field_of(left)->wording.label).size() == 1);
  const bool is_positive = std::ranges::all_of(bound.args, [](const Meaning& value) {
    const Meaning* number = value.find("NUMBER");
    return number == nullptr || (number->value()[0] != '-' && number->value() != "0");
  });
  if (is_positive && (bound.find("NUMBER") != nullptr || (bound[1].is("average") && !kind_tests.empty())))
    left = magnitude(left, !meaning[0].is("MEASURE"));
  // A drawdown of 20% is stored as -20.
  const Meaning* percent = bound.find("PERCENT");
  if (meaning[0].is("loss") && percent != nullptr && percent->value()[0] != '-') left = unary("abs", left);
  return bounded(std::move(left), bound);
}

Expr Translator::bounded(Expr left, const Meaning& bound, bool flipped) {
  if (bound.is("between")) {
    const Expr low = threshold(left, with_scale_of(bound[0], bound[1]));
    const Expr high = threshold(left, bound[1]);
    add_once(shown, left);
    return binary("and", binary(">=", left, flipped ? negative(high) : low),
                  binary("<=", left, flipped ? negative(low) : high));
  }
  if (bound[1].is("figure_of")) return against_others(left, bound[1], bound[0].name);
  const Expr right = threshold(left, bound[1]);
  if (const Field* field = field_of(left); field != nullptr && right == Expr::number(field->missing) &&
                                           !contains(std::array{">", "<>"}, bound[0].name))
    throw Refusal(Reason::not_in_data,
                  attempt().lexicon.say("stands_for_none", {label(*field), field->missing}));
  if (base().shape == TableShape::rows && field_of(left) != nullptr && field_of(right) != nullptr)
    attempt().guess(Guess::loose_word, 0);
  // A price is not held against a quantity.
  require(field_of(left) == nullptr || field_of(right) == nullptr ||
          field_of(left)->concept_name != "price" || !adds_up(*field_of(right)));
  require(right != left && !(right.is_call("filter") && right.args.at(0) == left && !needs_group(left)));
  add_once(shown, left);
  return flipped ? binary(flipped_sign(bound[0].name), left, negative(right))
                 : binary(bound[0].name, left, right);
}

// A percentage in the unit of the figure. Returns compound to percent, however they are stored.
Expr Translator::as_stored(Expr& figure, Expr percent) const {
  const Field* field = field_of(figure);
  if (field == nullptr || !field->fraction) return percent;
  if (field->kind != MeasureKind::period_return || !is_series(base()))
    return binary("/", std::move(percent), Expr::number("100"));
  figure = unary("total_return", figure);
  return percent;
}

Expr Translator::in_money_of(const Expr& figure, const Field& field, const std::string& currency) const {
  if (field.currency_field.empty() && (field.currency.empty() || field.currency == currency)) return figure;
  const Field* twin = figure == Expr::name(field.name) ? in_currency(base(), field, currency) : nullptr;
  return twin != nullptr ? Expr::name(twin->name) : binary("convert", figure, Expr::string(currency));
}

// A number with its unit: "100 shares", "25 bps".
Expr Translator::measured_threshold(Expr& left, const Field* field, const Meaning& value) {
  const Expr number = Expr::number(value[0].value());
  if (value[1].is("UNIT")) {
    require(std::ranges::count(value[1].mention->referents, field, &Referent::field) > 0);
  } else if (value[1].is("shares")) {
    require(field != nullptr && contains(std::array{"quantity", "volume", "position"}, field->concept_name));
  } else if (!value[1].is("age")) {
    left = in_unit(left, value[1].is("bps") ? "%" : value[1].name);
  }
  return value[1].is("bps") ? as_stored(left, binary("/", number, Expr::number("100"))) : number;
}

// A column may be in millions without saying so.
void Translator::require_known_scale(const Field& field, const std::string& number) {
  if (field.scale != 0 || !base().lists_things() || !is_in_millions(number)) return;
  const auto basis = field.bases.find("scale");
  if (basis != field.bases.end() && basis->second == Basis::guessed)
    throw Refusal(Reason::not_in_data, attempt().lexicon.say("unknown_scale", {label(field)}));
  attempt().guess(Guess::loose_word, 0);
}

// May put the figure in the unit of the number.
Expr Translator::threshold(Expr& left, const Meaning& value, bool is_money) {
  const bool is_statistic = value.is("NUMBER") && is_plain_statistic(left) &&
                            field_of(left.args[0]) != nullptr && field_of(left.args[0])->scale != 0;
  const Field* field = field_of(left.is_call("abs") || is_statistic ? left.args.at(0) : left);
  if (value.is("money")) {
    require(!left.is_call("total_return") &&
            (field == nullptr || (field->unit != "%" && field->concept_name != "quantity")));
    if (field != nullptr) left = in_money_of(left, *field, value[1].value());
    return threshold(left, value[0], true);
  }
  if (value.is("measured")) return measured_threshold(left, field, value);
  if (value.is("PERCENT")) {
    left = in_unit(left, "%");
    return as_stored(left, Expr::number(value.value()));
  }
  if (value.is("NUMBER") && field != nullptr && field->fraction &&
      field->kind == MeasureKind::period_return && is_series(base()))
    return as_stored(left, binary("*", Expr::number(value.value()), Expr::number("100")));
  if (value.is("NUMBER") && field != nullptr) require_known_scale(*field, value.value());
  // A plain number is in the column's own scale; "2 million" is not.
  const auto is_letter = [](char c) { return c != ',' && c != '.' && c != '-' && (c < '0' || c > '9'); };
  if (value.is("NUMBER") && field != nullptr && field->scale != 0 &&
      (is_money || std::ranges::any_of(value.mention->text, is_letter)))
    return binary("/", Expr::number(value.value()),
                  Expr::number("1" + std::string(static_cast<std::size_t>(std::max(0, field->scale)), '0')));
  if (value.is("par")) {
    require(field != nullptr && field->concept_name == "price" &&
            base().field_of_concept("coupon") != nullptr);
    return Expr::number("100");
  }
  return value.is("average") ? against_average(left, value) : against_figure(left, value);
}

// A statistic beside a row's own figure is that of the whole table.
Expr Translator::against_figure(const Expr& left, const Meaning& value) {
  Expr right = figure(value);
  const bool is_overall = value.find("apply") != nullptr && !needs_group(left);
  // Debits are stored with a minus, and compared by their size.
  require(!is_overall || !is_paid_out(left));
  if (is_overall && value.is("apply") && value[0].is("avg") && tested && groups_rows(*tested) &&
      left.qualifier.empty())
    return unary("overall_avg", right.args.at(0));
  if (!is_overall) return right;
  return right.is_call("filter") ? scalar(right.args.at(0), {right.args.at(1)}) : scalar(right, {});
}

// One figure of the whole table, in the question's period.
Expr Translator::scalar(const Expr& figure, std::vector<Expr> where) {
  Step step;
  step.from = base().name;
  step.where = std::move(where);
  // The average of a figure of another table is over that table's own rows.
  const Dataset* home = figure.args.size() == 1 ? attempt().catalog.find(figure.args[0].qualifier) : nullptr;
  if (home != nullptr && step.where.empty() && base().shape == TableShape::rows) {
    Translator other(attempt(), *home);
    return other.scalar(unary(figure.text, Expr::name(figure.args[0].text)), {});
  }
  for (const Expr& outer : inherited) {
    if (outer.any([](const Expr& part) { return part.is_call("during"); })) step.where.push_back(outer);
  }
  // The average that a debit is held against is that of debits.
  for (const Expr& kind : kind_tests) {
    if (step.where.empty() || step.where[0].is_call("during")) add_once(step.where, kind);
  }
  step.select = {{figure, output_name({figure, {}})}};
  const std::string name = step.select[0].name;
  return Expr::name(name, attempt().add(std::move(step)));
}

Expr Translator::against_others(const Expr& left, const Meaning& others, const std::string& sign) {
  const bool is_name = others[0].is("NAME");
  // "More than 100" is a number, though it be a ticker too.
  require(!is_name || others[0].mention->text.find_first_not_of("0123456789,.") != std::string::npos);
  require(!others[2].given() || figure(others[2]) == left);
  const Expr other = filter(is_name ? Meaning{"is", {others[0]}} : others[0]);
  const auto is_equality = [](const Expr& test) { return test.is_call("="); };
  const bool is_full_name = other.is_call("and") && std::ranges::all_of(other.args, is_equality);
  require((is_equality(other) || is_full_name) && sign != "<=" &&
          (is_name || (base().shape == TableShape::rows && !needs_group(left))));
  // "More than I bought" is of each security, and not of all purchases.
  require(!is_name || others[0].mention->referents.at(0).field->concept_name != "side");
  const Expr own = owner.is("is") ? filter(owner) : Expr{};

  if (own.is_call("=") && !is_full_name &&
      (own.args.at(0) == other.args.at(0) ||
       (names_security(field_of(own.args.at(0))) && names_security(field_of(other.args.at(0)))))) {
    // "Did Alder beat Juniper": both are figures of the same rows.
    replaced.push_back(own);
    const Expr first = binary("filter", left, own);
    const Expr second = binary("filter", left, other);
    shown.insert(shown.end(), {first, second});
    return binary(sign, first, second);
  }
  add_once(shown, left);
  const Field* field = field_of(left);
  const bool is_each_ones = field != nullptr && (!adds_up(*field) || !is_name) && !is_series(base());
  // To be above all is to be above the highest, and above some the lowest.
  const char* extreme = (sign[0] == '<') != others[1].is("some") ? "min" : "max";
  return binary(sign, left, scalar(is_each_ones ? unary(extreme, left) : left, {other}));
}

Expr Translator::against_average(const Expr& left, const Meaning& average) {
  if (needs_group(left) ||
      (tested && groups_rows(*tested) && !names_each_row(*tested) && field_of(left) != nullptr &&
       adds_up(*field_of(left)) && left.qualifier.empty())) {
    require(!average[0].given() && !average[1].given());
    return unary("overall_avg", left);
  }
  if (!average[1].given())
    return scalar(unary("avg", left),
                  average[0].given() ? std::vector{filter(average[0])} : std::vector<Expr>{});
  const Expr key = column(average[1]).expr;
  Step step;
  step.from = base().name;
  step.by = {{key, "group"}};
  step.select = {{unary("avg", left), "average"}};
  const std::string name = attempt().add(std::move(step));
  joins.push_back({StepJoin::Kind::inner, name, {binary("=", key, Expr::name("group", name))}});
  return Expr::name("average", name);
}

}  // namespace fundqa::parse
